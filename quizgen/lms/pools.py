"""Shares a pool out among the slots of a quiz.

An LMS fills each slot by itself. So that nobody meets a thing twice and everybody has the same total,
each thing is in one slot only, with others that are worth the same.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import cycle
from typing import Generic, TypeVar

from quizgen.lms.moodle.codes import variant_code
from quizgen.model.question import Question
from quizgen.model.sheet import Sheet, SheetQuestion

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class QuestionVariants:
    """A question of the exam, and its variants by their codes."""

    question: Question
    variants: dict[str, SheetQuestion] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Pool:
    """One entry of the exam, which may have only one question."""

    usual: tuple[QuestionVariants, ...]  # the commonest selection on the sheets
    others: tuple[QuestionVariants, ...]
    unpicked: tuple[str, ...]  # the ids of questions that are on no sheet


@dataclass(frozen=True, slots=True)
class Slot(Generic[T]):
    marks: Fraction
    choices: list[T]


def gather(seed: str, entries: Sequence[Sequence[Question]], sheets: Iterable[Sheet]) -> list[Pool]:
    drawn = [{question.id: QuestionVariants(question) for question in entry} for entry in entries]
    selections: list[Counter[frozenset[str]]] = [Counter() for _ in entries]
    for sheet in sheets:
        picks: dict[int, set[str]] = {}
        for placed in sheet.questions:
            name = placed.variant.question.id
            drawn[placed.entry][name].variants.setdefault(variant_code(seed, placed), placed)
            picks.setdefault(placed.entry, set()).add(name)
        for entry, names in picks.items():
            selections[entry][frozenset(names)] += 1
    pools = []
    for questions, counts in zip(drawn, selections, strict=True):
        usual = counts.most_common(1)[0][0] if counts else frozenset()
        pools.append(
            Pool(
                tuple(x for name, x in questions.items() if name in usual),
                tuple(x for name, x in questions.items() if name not in usual and x.variants),
                tuple(name for name, x in questions.items() if not x.variants),
            )
        )
    return pools


def share_out(
    usual: Iterable[T], others: Iterable[T], marks: Callable[[T], Fraction]
) -> tuple[list[Slot[T]], list[T]]:
    """Returns the slots, and what fits none of them."""
    slots = [Slot(marks(exported), [exported]) for exported in usual]
    turns = {slot.marks: cycle([x for x in slots if x.marks == slot.marks]) for slot in slots}
    spare: list[T] = []
    for exported in others:
        (next(turns[marks(exported)]).choices if marks(exported) in turns else spare).append(exported)
    return slots, spare

"""Extra answers that a teacher accepts after the exam."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from quizgen.formula.parse import Formula, parse_formula
from quizgen.kinds import KINDS
from quizgen.kinds.choice import shows
from quizgen.kinds.kind import FULL_CREDIT, WRONG, Judgement
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key, Option, Variant
from quizgen.model.slots import Phrase
from quizgen.reading import Picks

ACCEPTED = Judgement("correct", FULL_CREDIT, note=Phrase("note", "accepted"))


@dataclass(frozen=True, slots=True)
class Extra:
    """A formula in the question's values, or one of its statements."""

    formula: str | None = None
    statement: int | None = None  # its position in Part.statements
    only_for: str | None = None  # a term is accepted only on sheets that have this key


@lru_cache(maxsize=256)
def extra_formula(source: str) -> Formula:
    return parse_formula(source, "the accepted answer")


def extra_answer(extra: Extra, part: Part, key: Key, variant: Variant) -> Answer | None:
    """Returns an extra answer's value on one sheet, if it has one there."""
    kind = KINDS[part.kind]
    if extra.formula is None or (
        extra.only_for and not kind.confusable(key.answer, Answer(extra.only_for), part)
    ):
        return None
    return kind.answer(extra_formula(extra.formula), part, variant.question.scope(variant.values))


def judge_extras(reading: Any, extras: Sequence[Extra], part: Part, key: Key, variant: Variant) -> Judgement:
    """Judges a reading by the extra answers."""
    answers = [answer for extra in extras if (answer := extra_answer(extra, part, key, variant))]
    if isinstance(reading, Picks):
        return _judge_picks(reading, {extra.statement for extra in extras}, answers, part, key)
    matched = next((answer for answer in answers if KINDS[part.kind].accepts(reading, answer, part)), None)
    return replace(ACCEPTED, unrounded=matched.numbers) if matched else WRONG


def _judge_picks(
    reading: Picks, statements: set[int | None], answers: list[Answer], part: Part, key: Key
) -> Judgement:
    """An accepted option counts as right for those who picked it, and costs nothing to those who did not."""

    def is_accepted(option: Option) -> bool:
        if option.statement is not None:
            return option.statement in statements
        return any(shows(option, answer) for answer in answers)

    options = tuple(
        Option(x.text, True, x.statement) if at in reading.positions and is_accepted(x) else x
        for at, x in enumerate(key.options)
    )
    judgement = KINDS[part.kind].judge(reading, part, Key(key.answer, key.mistakes, options))
    return ACCEPTED if judgement.verdict == "correct" else judgement

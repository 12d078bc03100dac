"""How far marking has come, and where markers have not been consistent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from quizgen.model.results import Item, PartResult
from quizgen.reviewing.hand_marking import Markable, second_result
from quizgen.reviewing.marking_queue import marker_of
from quizgen.store.database import Store
from quizgen.store.marks import mark_class


@dataclass(slots=True)
class PartProgress:
    waiting: int = 0
    given: defaultdict[str, list[Fraction]] = field(default_factory=lambda: defaultdict(list))  # by marker

    @property
    def done(self) -> int:
        return sum(map(len, self.given.values()))

    def add(self, result: PartResult) -> None:
        if result.marks is None:
            self.waiting += 1
        elif result.override and result.override.marks is not None:
            self.given[""].append(result.marks)
        elif result.hand_mark and result.hand_mark.gives_marks:
            self.given[result.hand_mark.marker].append(result.marks)

    def means(self) -> list[tuple[str, int, Fraction]]:
        """Returns each marker, with how many answers they marked and their mean."""
        return [(who, len(x), sum(x, Fraction(0)) / len(x)) for who, x in sorted(self.given.items())]


@dataclass(frozen=True, slots=True)
class MarkedTwice:
    answer: Markable
    second: PartResult
    gap: Fraction


def class_progress(store: Store) -> dict[Item, PartProgress]:
    progress: defaultdict[Item, PartProgress] = defaultdict(PartProgress)
    for sheet in mark_class(store):
        for result in () if sheet.absent else sheet.parts:
            progress[result.item].add(result)
    return progress


def marked_twice(store: Store, answers: Iterable[Markable]) -> list[MarkedTwice]:
    """Returns the answers that have two marks, the furthest apart first."""
    both = []
    for answer in answers:
        first, second = answer.result.marks, second_result(store, answer)
        if second and first is not None and second.marks is not None:
            both.append(MarkedTwice(answer, second, abs(first - second.marks)))
    return sorted(both, key=lambda x: -x.gap)


def uneven_copies(answers: Iterable[Markable]) -> list[tuple[Markable, Markable]]:
    """Returns pairs of answers that are nearly the same, to which people gave different marks."""
    from quizgen.reviewing.similarity import near_copies  # numpy is slow to load

    marked = (x for x in answers if marker_of(x) is not None and x.response.text.strip())
    distinct = list({(x.response.text, x.result.marks): x for x in marked}.values())
    pairs = near_copies([x.response.text for x in distinct], [x.result.marks for x in distinct])
    return [(distinct[one], distinct[other]) for one, other in pairs]

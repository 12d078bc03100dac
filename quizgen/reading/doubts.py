"""How a reader gives up, and how it tries each meaning of an ambiguous text."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

T = TypeVar("T")

DEEPEST = 40
TOO_DEEP = "Its brackets are nested too deeply."
MOST_READINGS = 12
MOST_SUGGESTIONS = 4


class Doubt(Exception):
    """Raised inside a reader, and turned into `Unsure` at its door."""

    def __init__(self, reason: str, *suggestions: str) -> None:
        self.reason = reason
        self.suggestions = suggestions

    def usable_suggestions(self, reads: Callable[[str], object]) -> tuple[str, ...]:
        """Those that `reads` takes without doubt."""
        usable = []
        for suggestion in list(dict.fromkeys(self.suggestions))[:MOST_SUGGESTIONS]:
            try:
                reads(suggestion)
            except Doubt:
                continue
            usable.append(suggestion)
        return tuple(usable)


class NotMathematics(Doubt):
    """The text has a word or symbol that the grammar lacks, so it may be a label."""


class Disagreement(Doubt):
    """The text gives values that differ. This rules out one meaning of an ambiguous text."""


class Ambiguity(NamedTuple):
    reason: str
    meanings: int = 2


class Choices:
    """One meaning for each kind of ambiguity, used throughout one reading of a text."""

    def __init__(self, settled: Iterable[tuple[Ambiguity, int]] = ()) -> None:
        self.taken = dict(settled)

    def meaning(self, ambiguity: Ambiguity) -> int:
        return self.taken.setdefault(ambiguity, 0)


def every_reading(read: Callable[[Choices], T]) -> tuple[list[T], list[Ambiguity]]:
    """Read a text once for each mix of meanings. Gives those that hold together, and what was ambiguous."""
    readings: list[T] = []
    disagreements: list[Disagreement] = []
    met: dict[Ambiguity, int] = {}
    waiting = [Choices()]
    for choices in waiting:
        known = len(choices.taken)
        try:
            readings.append(read(choices))
        except Disagreement as disagreement:
            disagreements.append(disagreement)
        met |= choices.taken
        taken = list(choices.taken.items())
        for index, (ambiguity, _) in enumerate(taken[known:], known):
            waiting += [Choices([*taken[:index], (ambiguity, n)]) for n in range(1, ambiguity.meanings)]
        if len(waiting) > MOST_READINGS:
            raise Doubt("It can be read in many ways. Brackets and * signs would settle it.")
    if not readings:
        raise disagreements[0]
    return readings, list(met)

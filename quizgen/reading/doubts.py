"""The readers' exceptions and limits, and the search through the meanings of an ambiguous text."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

T = TypeVar("T")

MAX_DEPTH = 40
TOO_DEEP = "Its brackets are nested too deeply."
OUT_OF_BOUNDS = "It has a number that is too large or too small to work out."
_MAX_READINGS = 12
_MAX_SUGGESTIONS = 4


class Doubt(Exception):
    """Raised when a text cannot be read for certain. Each `read_` function returns it as `Unsure`."""

    def __init__(self, reason: str, *suggestions: str) -> None:
        self.reason = reason
        self.suggestions = suggestions

    def usable_suggestions(self, reads: Callable[[str], object]) -> tuple[str, ...]:
        """Returns the suggestions that `reads` accepts without raising `Doubt`."""
        usable = []
        for suggestion in list(dict.fromkeys(self.suggestions))[:_MAX_SUGGESTIONS]:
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
    """A notation that has several meanings, such as `1/2x`."""

    reason: str
    meanings: int = 2


class Choices:
    """One meaning for each kind of ambiguity, used throughout one reading of a text."""

    def __init__(self, settled: Iterable[tuple[Ambiguity, int]] = ()) -> None:
        self.taken = dict(settled)

    def meaning(self, ambiguity: Ambiguity) -> int:
        """Returns which meaning this reading takes, counted from 0."""
        return self.taken.setdefault(ambiguity, 0)


def all_readings(read: Callable[[Choices], T]) -> tuple[list[T], list[Ambiguity]]:
    """Reads a text once for each mix of meanings. Returns the consistent readings and the ambiguities."""
    readings: list[T] = []
    disagreements: list[Disagreement] = []
    ambiguities: dict[Ambiguity, int] = {}
    waiting = [Choices()]
    for choices in waiting:
        known = len(choices.taken)
        try:
            readings.append(read(choices))
        except Disagreement as disagreement:
            disagreements.append(disagreement)
        ambiguities |= choices.taken
        taken = list(choices.taken.items())
        for index, (ambiguity, _) in enumerate(taken[known:], known):
            waiting += [Choices([*taken[:index], (ambiguity, n)]) for n in range(1, ambiguity.meanings)]
        if len(waiting) > _MAX_READINGS:
            raise Doubt("It can be read in many ways. Brackets and * signs would settle it.")
    if not readings:
        raise disagreements[0]
    return readings, list(ambiguities)

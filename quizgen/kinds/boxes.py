"""A part as an LMS can ask for it and mark it: boxes that each take one number, or one of a list of texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from quizgen.kinds.tolerance import could_be_accepted
from quizgen.model.question import Tolerance
from quizgen.model.slots import Phrase, Slot
from quizgen.support.numbers import decimal_places

EXACT = Tolerance(absolute=Fraction(0))


@dataclass(frozen=True, slots=True)
class LmsForm:
    """What an LMS shows. Replies to old exports are read by it, so a kind's fields can never change."""

    slots: tuple[Slot, ...]  # those that the LMS marks
    hint: tuple[Phrase, ...] = ()
    is_rounded: bool = False  # whether to state the rounding rule
    unmarked: Phrase | None = None  # asks first for the answer itself, which only quizgen can judge
    caveat: str = ""  # names what the teacher must be told

    @property
    def field_count(self) -> int:
        return len(self.slots) + bool(self.unmarked)


@dataclass(frozen=True, slots=True)
class NumberBox:
    key: Fraction
    tolerance: Tolerance
    mistakes: Mapping[str, Fraction]  # those that can be told from the key
    clashes: tuple[str, ...]  # and those that cannot
    ask: Phrase | None = None  # what to give, if not the part's own answer


@dataclass(frozen=True, slots=True)
class TextBox:
    right: tuple[str, ...]  # the first is the one to show
    mistakes: Mapping[str, tuple[str, ...]]
    clashes: tuple[str, ...]


Box = NumberBox | TextBox


def typeable(tolerance: Tolerance, key: Fraction) -> Tolerance:
    """Returns a tolerance that a decimal can meet: none is within 0 of a third, so rounding decides."""
    if tolerance.allowance(key) == 0 and decimal_places(key) is None:
        return replace(tolerance, absolute=None, relative=None)
    return tolerance


def number_box(
    key: Fraction, tolerance: Tolerance, mistakes: Mapping[str, Fraction], ask: Phrase | None = None
) -> NumberBox:
    tolerance = typeable(tolerance, key)
    clashes = tuple(name for name, value in mistakes.items() if could_be_accepted(tolerance, key, value))
    apart = {name: value for name, value in mistakes.items() if name not in clashes}
    return NumberBox(key, tolerance, apart, clashes, ask)


def number_boxes(
    keys: Sequence[Fraction], tolerance: Tolerance, mistakes: Mapping[str, Sequence[Fraction]]
) -> list[NumberBox]:
    """Returns a box for each number, with the number that each mistake has in the same place."""
    return [
        number_box(key, tolerance, {name: x[at] for name, x in mistakes.items() if at < len(x)})
        for at, key in enumerate(keys)
    ]

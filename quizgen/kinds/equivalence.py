"""Compares formulas by their values: at the points that a key stores, then at others to catch near misses."""

import hashlib
import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from quizgen.model.question import Part
from quizgen.model.sheet import Key
from quizgen.reading import Blank, Context, Expression, Unsure, read_formula
from quizgen.support.numbers import FORMULA_NOISE

NEARLY = Fraction(1, 200)

_POINTS = 8
_GRID = 997  # a prime, so that no point is a round number at which different formulas meet
_SPAN = 10
_WHOLE_POINTS = 200
_WHOLE_SPAN = 40  # small numbers often divide each other, which is where floors and ceilings part


def _extent(low: Fraction | None, high: Fraction | None) -> tuple[Fraction, Fraction]:
    """Returns where the variables start, and how far they go."""
    start = low if low is not None else high - _SPAN if high is not None else Fraction(0)
    return start, high - start if high is not None else Fraction(_SPAN)


@lru_cache(maxsize=256)
def sample_points(
    variables: tuple[str, ...], low: Fraction | None, high: Fraction | None
) -> list[dict[str, Fraction]]:
    """Returns the points to compare formulas at. Stored keys rest on them, so they can never change."""
    start, span = _extent(low, high)

    def coordinate(point: int, position: int) -> Fraction:
        noise = int.from_bytes(hashlib.sha256(bytes([point, position])).digest()[:4], "big")
        # Each variable visits every stretch of its range, so x and |x| differ wherever the range allows.
        stretch = (point * (2 * position + 1) + position) % _POINTS
        return start + span * (stretch + Fraction(1 + noise % (_GRID - 1), _GRID)) / _POINTS

    return [{name: coordinate(point, at) for at, name in enumerate(variables)} for point in range(_POINTS)]


def agree(keys: Sequence[Fraction], values: Sequence[Fraction | None], within: Fraction) -> bool:
    return len(keys) == len(values) and all(
        value is not None and abs(value - key) <= within * (abs(key) or FORMULA_NOISE)
        for key, value in zip(keys, values, strict=True)
    )


def sampled(reading: Expression, part: Part) -> list[Fraction | None]:
    return [reading.at(point) for point in sample_points(part.variables, part.low, part.high)]


@lru_cache(maxsize=1024)
def as_typed(text: str, variables: tuple[str, ...]) -> Blank | Unsure | Expression:
    return read_formula(text, variables, Context())


def doubt_about_right(reading: Expression, part: Part, key: Key) -> str:
    """Returns why an answer that equals the key at its sample points may be wrong, if it may."""
    is_open = part.low is None and part.high is None and part.rules > 1
    if is_open and _differs(reading, part, key, _points_below_zero(part)):
        return "This equals the key only while the symbols are positive."
    if steps_differ(reading, part, key):
        return "This differs from the key for some whole numbers."
    return ""


def further_values(part: Part, key: Key) -> list[tuple[Mapping[str, Fraction], Fraction]]:
    """Returns the key's value at the points where `doubt_about_right` compares an answer with it."""
    is_open = part.low is None and part.high is None and part.rules > 1
    points = list(_points_below_zero(part)) if is_open else []
    points += _whole_points(part) if "floor(" in key.answer.exact or "ceil(" in key.answer.exact else ()
    right = as_typed(key.answer.exact, part.variables)
    values = ((x, right.at(x)) for x in points) if isinstance(right, Expression) else ()
    return [(point, value) for point, value in values if value is not None]


def steps_differ(reading: Expression, part: Part, key: Key) -> bool:
    """Tells ceil(n/s) from floor(n/s) + 1, which are equal at every sample point."""
    has_steps = any(name in key.answer.exact + reading.shown for name in ("floor(", "ceil("))
    return has_steps and _differs(reading, part, key, _whole_points(part))


def doubt_about_wrong(reading: Expression, part: Part, key: Key) -> str:
    """Returns why an answer that differs from the key may be right, if it may."""
    values = sampled(reading, part)
    if agree(key.answer.numbers, values, NEARLY):
        return "This is very nearly the key, as if a constant in it were rounded."
    pairs = zip(key.answer.numbers, values, strict=False)
    if None in values and all(x is None or agree([wanted], [x], FORMULA_NOISE) for wanted, x in pairs):
        return "This could not be worked out for some values of its symbols."
    if any(_agrees_when_whole(reading, part, key, names) for names in _together_and_alone(part)):
        return "This equals the key for whole numbers, but not between them."
    return ""


def _comparisons(
    reading: Expression, part: Part, key: Key, points: Iterable[Mapping[str, Fraction]]
) -> Iterator[tuple[Fraction, bool]]:
    """Yields the key's value and whether the answer has it, at each point where both have a value."""
    right = as_typed(key.answer.exact, part.variables)
    if not isinstance(right, Expression):
        return
    for point in {tuple(point.items()): point for point in points}.values():
        if (value := reading.at(point)) is not None and (wanted := right.at(point)) is not None:
            yield wanted, agree([wanted], [value], FORMULA_NOISE)


def _differs(reading: Expression, part: Part, key: Key, points: Iterable[Mapping[str, Fraction]]) -> bool:
    return not all(agrees for _, agrees in _comparisons(reading, part, key, points))


def _agrees_when_whole(reading: Expression, part: Part, key: Key, names: tuple[str, ...]) -> bool:
    """Detects forms that are equal if these are counts or labels, as floor(n/2) and ceil((n - 1)/2) are."""
    points = (
        {name: Fraction(round(x)) if name in names else x for name, x in point.items()}
        for point in sample_points(part.variables, part.low, part.high)
    )
    values = set()
    for value, agrees in _comparisons(reading, part, key, points):
        if not agrees:
            return False
        values.add(value)
    return len(values) > 2  # a great many formulas meet where they are 0 or 1


def _points_below_zero(part: Part) -> Iterator[dict[str, Fraction]]:
    for names in _together_and_alone(part):
        for point in sample_points(part.variables, None, None)[::2]:
            yield {name: -x if name in names else x for name, x in point.items()}


def _whole_points(part: Part) -> Iterator[dict[str, Fraction]]:
    start, span = _extent(part.low, part.high)
    first, fixed = math.ceil(start), random.Random(0)
    count = min(math.floor(start + span) - first + 1, _WHOLE_SPAN)
    for _ in range(_WHOLE_POINTS if count else 0):
        yield {name: Fraction(first + int(fixed.random() * count)) for name in part.variables}


def _together_and_alone(part: Part) -> list[tuple[str, ...]]:
    return list(dict.fromkeys([part.variables, *((name,) for name in part.variables)]))

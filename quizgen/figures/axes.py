"""Chooses an axis's range, grid lines and numbers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from quizgen.figures.arguments import Point
from quizgen.figures.lettering import text_width
from quizgen.figures.numerals import exact_places, numeral

MAX_DIVISIONS = 20


@dataclass(frozen=True, slots=True)
class Axis:
    title: str
    low: Fraction
    high: Fraction
    step: Fraction  # between grid lines, which lie on its multiples

    def share(self, value: Fraction) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        # In whole numbers, since a figure places hundreds of values and Fractions are slow.
        (a, b), (c, d), (e, f) = (x.as_integer_ratio() for x in (value, self.low, self.high))
        along, length = (a * d - c * b) * f, (e * d - c * f) * b
        if not 0 <= along <= length:
            ends = f"{numeral(self.low)} to {numeral(self.high)}"
            raise ValueError(f"{numeral(value)} lies off the figure's axis, which runs from {ends}.")
        return along / length

    def grid(self) -> list[Fraction]:
        first, last = math.ceil(self.low / self.step), math.floor(self.high / self.step)
        return [index * self.step for index in range(first, last + 1)]

    def describe(self) -> str:
        return f"{self.title} from {numeral(self.low)} to {numeral(self.high)}".strip()


def unit_axis(title: str, divisions: int) -> Axis:
    return Axis(title, Fraction(0), Fraction(1), Fraction(1, divisions))


def fitting_divisions(values: Iterable[Fraction], small: bool) -> int:
    """Divisions of 0 to 1 that put every value on a grid line, if a readable grid can."""
    common = 1
    for value in values:
        common = math.lcm(common, value.denominator)
        if common > MAX_DIVISIONS:
            return 10 if small else MAX_DIVISIONS
    return {1: 5, 2: 4}.get(common, common)


def fitted_axis(title: str, values: Iterable[Fraction], ends: Point | None, most_lines: int) -> Axis:
    """An axis with a round step, between the given ends or else round ones that hold the values."""
    if ends:
        low, high = ends
    else:
        listed = list(values)
        low, high = min(listed), max(listed)
        if low == high:
            low, high = low - (abs(low) or 1), high + (abs(high) or 1)
        if 0 < low <= high / 3:
            low = Fraction(0)
    if high - low < max(abs(low) / 10**5, abs(high) / 10**5, Fraction(1, 10**9)):
        raise ValueError("The values on an axis are too close together to draw. Use another unit or origin.")
    power = Fraction(10) ** math.floor(math.log10((high - low) / most_lines))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * most_lines >= high - low)
    if not ends:
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    return Axis(title, low, high, step)


@lru_cache(maxsize=256)
def ticks(axis: Axis, length: float, size: float, upright: bool) -> tuple[tuple[float, str], ...]:
    """Each grid line's share of the axis, and its number. As many lines are numbered as have room."""
    grid = axis.grid()
    gap = length * float(axis.step / (axis.high - axis.low))
    for every in _strides(axis):
        stride = axis.step * every
        numbers = {value: _number(value, stride) for value in grid if value % stride == 0}
        widest = max((text_width(number, size) for number in numbers.values()), default=0)
        if gap * every >= (1.6 * size if upright else widest + 0.6 * size):
            break
    return tuple((axis.share(value), numbers.get(value, "")) for value in grid)


def _strides(axis: Axis) -> list[int]:
    """Every how many lines a number could stand, so that the numbers are round."""
    if axis.low == 0 and axis.high == 1 and axis.step.numerator == 1:
        return [every for every in range(1, axis.step.denominator + 1) if axis.step.denominator % every == 0]
    return [1, 2, 5, 10]


def _number(value: Fraction, stride: Fraction) -> str:
    if value.denominator == 1 or (exact_places(stride) is not None and stride.denominator not in (8, 16)):
        return numeral(value)
    return f"{value * stride.denominator}/{stride.denominator}"

"""Chooses and draws axes with a grid, and the curves, points and legend that go with them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from quizgen.figures.arguments import Point
from quizgen.figures.drawing import (
    LINE_HEIGHT,
    SMALL_TEXT_SIZE,
    TEXT_SIZE,
    Box,
    Drawing,
    Position,
    block_size,
    text_width,
    wrap,
)
from quizgen.figures.labels import Obstacles, draw_labels
from quizgen.support.numbers import decimal_places, fixed_label, places_to_show, short_label

MAX_DIVISIONS = 20

TICK = 3
MAX_DOTS = 30
_MAX_DESCRIBED_POINTS = 41


@dataclass(frozen=True, slots=True)
class Axis:
    title: str
    low: Fraction
    high: Fraction
    step: Fraction  # between grid lines, which lie on its multiples

    def share(self, value: Fraction) -> float:
        """Returns how far along the axis the value lies, from 0 to 1."""
        # In whole numbers, since a figure places hundreds of values and Fractions are slow.
        (a, b), (c, d), (e, f) = (x.as_integer_ratio() for x in (value, self.low, self.high))
        along, length = (a * d - c * b) * f, (e * d - c * f) * b
        if not 0 <= along <= length:
            ends = f"{short_label(self.low)} to {short_label(self.high)}"
            raise ValueError(f"{short_label(value)} lies off the figure's axis, which runs from {ends}.")
        return along / length

    def grid(self) -> list[Fraction]:
        first, last = math.ceil(self.low / self.step), math.floor(self.high / self.step)
        return [index * self.step for index in range(first, last + 1)]

    def describe(self) -> str:
        return f"{self.title} from {short_label(self.low)} to {short_label(self.high)}".strip()

    def describe_value(self, value: Fraction) -> str:
        """Returns the value as read off the grid: exact on a line, and to a fifth of a step between."""
        places = places_to_show(self.step / 5)
        if value % self.step == 0 or 10**places % value.denominator == 0:
            return short_label(value)
        return f"about {fixed_label(value, places)}"


def unit_axis(title: str, divisions: int) -> Axis:
    """Returns an axis from 0 to 1."""
    return Axis(title, Fraction(0), Fraction(1), Fraction(1, divisions))


def fitting_divisions(values: Iterable[Fraction], small: bool) -> int:
    """Returns the divisions of 0 to 1 that put every value on a grid line, if a readable grid can."""
    common = 1
    for value in values:
        common = math.lcm(common, value.denominator)
        if common > MAX_DIVISIONS:
            return 10 if small else MAX_DIVISIONS
    return {1: 5, 2: 4}.get(common, common)


def fitted_axis(title: str, values: Iterable[Fraction], ends: Point | None, most_lines: int) -> Axis:
    """Returns an axis with a round step, between the given ends or round ones that hold the values."""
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
    """Returns each grid line's share of the axis, and its number if there is room for one."""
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
    """Returns every how many lines a number could stand, so that the numbers are round."""
    if axis.low == 0 and axis.high == 1 and axis.step.numerator == 1:
        return [every for every in range(1, axis.step.denominator + 1) if axis.step.denominator % every == 0]
    return [1, 2, 5, 10]


def _number(value: Fraction, stride: Fraction) -> str:
    if value.denominator == 1 or (
        decimal_places(stride, 14) is not None and stride.denominator not in (8, 16)
    ):
        return short_label(value)
    return f"{value * stride.denominator}/{stride.denominator}"


class Series(NamedTuple):
    name: str
    number: int  # from 0; picks the dashes and the marker
    joined: bool
    dotted: bool


class Plot:
    """Draws in `frame`, with numbers and titles outside it."""

    def __init__(self, drawing: Drawing, frame: Box, x: Axis, y: Axis, small: bool = False) -> None:
        self.drawing, self.frame, self.x, self.y, self._small = drawing, frame, x, y, small
        self.number_size, self.title_size = (7.5, 8.0) if small else (SMALL_TEXT_SIZE, TEXT_SIZE)
        self._lines: list[list[Position]] = []
        self._dots: list[Position] = []
        self._series: list[Series] = []

    def position(self, point: Point) -> Position:
        """Returns where a point of the data lies in the drawing."""
        return self._across(self.x.share(point[0])), self._up(self.y.share(point[1]))

    def draw_axes(self) -> None:
        draw_x_axis(self.drawing, self.frame, self.x, self.number_size, self.title_size)
        self.draw_y_axis()

    def draw_y_axis(self) -> None:
        left, top, right, bottom = self.frame
        size = self.number_size
        lines = [(self._up(share), number) for share, number in ticks(self.y, bottom - top, size, True)]
        self.drawing.lines("fine-grid", [[(left, y), (right, y)] for y, number in lines if not number])
        self.drawing.lines("grid", [[(left, y), (right, y)] for y, number in lines if number])
        self.drawing.lines("axis", [[(left - TICK, y), (left, y)] for y, number in lines if number])
        self.drawing.rectangle("axis", self.frame)
        for y, number in lines:
            self.drawing.text(number, (left - TICK - 2, y), size, "end")
        title = wrap(self.y.title, bottom - top + 10, self.title_size)
        widest = max(text_width(number, size) for _, number in lines)
        x = left - TICK - 5 - widest - block_size(title, self.title_size)[1] / 2
        self.drawing.text(title, (x, (top + bottom) / 2), self.title_size, turned=True)

    def shade_under(self, points: Sequence[Point]) -> None:
        positions = [self.position(point) for point in points]
        feet = [(positions[-1][0], self.frame.bottom), (positions[0][0], self.frame.bottom)]
        self.drawing.lines("shade", [positions + feet], closed=True)

    def line(self, role: str, points: Sequence[Point]) -> None:
        self._lines.append([self.position(point) for point in points])
        self.drawing.lines(role, self._lines[-1:])

    def series(self, name: str, line: Sequence[Point], dots: Sequence[Point], radius: float = 0) -> None:
        """Draws a line and its dots in the next style, and adds them to the legend."""
        number = len(self._series)
        self._series.append(Series(name, number, bool(line), bool(dots)))
        if line:
            self.line(f"curve-{number + 1}", line)
        for position in map(self.position, dots):
            self._dots.append(position)
            self.drawing.marker(
                f"dot-{number + 1}", number, position, radius or (1.7 if self._small else 2.3)
            )

    def mark(self, marks: Mapping[str, Point]) -> None:
        """Draws labelled points. Call it last, so that the labels can keep clear of everything else."""
        self.label([(point, name) for name, point in marks.items()])
        for position in dict.fromkeys(map(self.position, marks.values())):
            self.drawing.circle("mark", position, 2.6 if self._small else 3.3)

    def label(self, texts: Sequence[tuple[Point, str]], gap: float = 0) -> None:
        """Writes each text near its point, and `gap` further off for a large marker."""
        names: dict[Position, list[str]] = {}
        for point, name in texts:
            names.setdefault(self.position(point), []).append(name)
        left, top, right, bottom = self.frame
        area = Box(left + 1, top - 18, right + 22, bottom - 1)
        lines = [*self._lines, [(left, top), (right, top), (right, bottom)]]
        labels = {position: ", ".join(together) for position, together in names.items() if any(together)}
        if labels:
            obstacles = Obstacles(area, [*self._dots, *names], lines, gap)
            draw_labels(self.drawing, labels, self.title_size, obstacles)

    def draw_zero_lines(self) -> None:
        zero = Fraction(0)
        if self.x.low < 0 < self.x.high:
            self.line("zero", [(zero, self.y.low), (zero, self.y.high)])
        if self.y.low < 0 < self.y.high:
            self.line("zero", [(self.x.low, zero), (self.x.high, zero)])

    def draw_legend(self) -> None:
        draw_legend(self.drawing, self.frame, [one for one in self._series if one.name], self.number_size)

    def describe_axes(self) -> str:
        return f"Across: {self.x.describe()}. Up: {self.y.describe()}."

    def describe(self, points: Sequence[Point], thin: bool = True) -> str:
        """Returns the points as read off the grid. Of a long curve, it takes an even sample."""
        if thin and len(points) > _MAX_DESCRIBED_POINTS:
            points = [points[round(Fraction(index * (len(points) - 1), 20))] for index in range(21)]
        return ", ".join(f"({self.x.describe_value(x)}, {self.y.describe_value(y)})" for x, y in points)

    def describe_marks(self, marks: Mapping[str, Point]) -> list[str]:
        return [f"Point {name} is at {self.describe([point])}." for name, point in marks.items()]

    def _across(self, share: float) -> float:
        return self.frame.left + share * (self.frame.right - self.frame.left)

    def _up(self, share: float) -> float:
        return self.frame.bottom - share * (self.frame.bottom - self.frame.top)


def draw_x_axis(drawing: Drawing, frame: Box, axis: Axis, size: float, title_size: float) -> None:
    left, top, right, bottom = frame
    lines = [
        (left + share * (right - left), number) for share, number in ticks(axis, right - left, size, False)
    ]
    drawing.lines("fine-grid", [[(x, top), (x, bottom)] for x, number in lines if not number])
    drawing.lines("grid", [[(x, top), (x, bottom)] for x, number in lines if number])
    drawing.lines("axis", [[(x, bottom), (x, bottom + TICK)] for x, number in lines if number])
    for x, number in lines:
        drawing.text(number, (x, bottom + TICK + 1 + 0.6 * size), size)
    title = wrap(axis.title, right - left + 10, title_size)
    y = bottom + TICK + 3 + size * LINE_HEIGHT + block_size(title, title_size)[1] / 2
    drawing.text(title, ((left + right) / 2, y), title_size)


def draw_legend(drawing: Drawing, frame: Box, entries: Sequence[Series], size: float) -> None:
    """Draws the legend below everything else, where it can hide nothing."""
    room, gap = frame.right - frame.left + 20, 12
    key = 30 if any(entry.joined for entry in entries) else 11
    names = [wrap(entry.name, room - key, size) for entry in entries]
    sizes = [block_size(name, size) for name in names]
    in_a_row = sum(key + width + gap for width, _ in sizes) - gap
    stacked = in_a_row > room
    x = frame.centre[0] - (key + max(width for width, _ in sizes) if stacked else in_a_row) / 2
    top = drawing.bounds.bottom + 4
    for entry, name, (width, height) in zip(entries, names, sizes, strict=True):
        y = top + height / 2
        if entry.joined:
            drawing.lines(f"curve-{entry.number + 1}", [[(x, y), (x + key - 4, y)]])
        if entry.dotted:
            drawing.marker(f"dot-{entry.number + 1}", entry.number, (x + key / 2 - 2, y), 2.6)
        drawing.text(name, (x + key, y), size, "start")
        x, top = (x, top + height + 1) if stacked else (x + key + width + gap, top)

"""A pair of axes with a grid, and the curves, points and legend that go with them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from quizgen.figures.arguments import Point
from quizgen.figures.axes import Axis, ticks
from quizgen.figures.drawing import SMALL_TEXT_SIZE, TEXT_SIZE, Box, Drawing, Spot
from quizgen.figures.labelling import Surroundings, draw_labels
from quizgen.figures.lettering import LINE_HEIGHT, block_size, text_width, wrap
from quizgen.figures.numerals import reading

TICK = 3
MOST_DOTS = 30
_MOST_SPOKEN_POINTS = 41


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
        self._lines: list[list[Spot]] = []
        self._dots: list[Spot] = []
        self._series: list[Series] = []

    def spot(self, point: Point) -> Spot:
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
        spots = [self.spot(point) for point in points]
        feet = [(spots[-1][0], self.frame.bottom), (spots[0][0], self.frame.bottom)]
        self.drawing.lines("shade", [spots + feet], closed=True)

    def line(self, role: str, points: Sequence[Point]) -> None:
        self._lines.append([self.spot(point) for point in points])
        self.drawing.lines(role, self._lines[-1:])

    def series(self, name: str, line: Sequence[Point], dots: Sequence[Point]) -> None:
        number = len(self._series)
        self._series.append(Series(name, number, bool(line), bool(dots)))
        if line:
            self.line(f"curve-{number + 1}", line)
        for spot in map(self.spot, dots):
            self._dots.append(spot)
            self.drawing.marker(f"dot-{number + 1}", number, spot, 1.7 if self._small else 2.3)

    def mark(self, marks: Mapping[str, Point]) -> None:
        """Labelled points. Call it last, so that the labels can keep clear of everything else."""
        if not marks:
            return
        names: dict[Spot, list[str]] = {}
        for name, point in marks.items():
            names.setdefault(self.spot(point), []).append(name)
        left, top, right, bottom = self.frame
        area = Box(left + 1, top - 18, right + 22, bottom - 1)
        lines = [*self._lines, [(left, top), (right, top), (right, bottom)]]
        labels = {spot: ", ".join(together) for spot, together in names.items() if any(together)}
        if labels:
            draw_labels(
                self.drawing, labels, self.title_size, Surroundings(area, [*self._dots, *names], lines)
            )
        for spot in names:
            self.drawing.circle("mark", spot, 2.6 if self._small else 3.3)

    def draw_legend(self) -> None:
        draw_legend(self.drawing, self.frame, [one for one in self._series if one.name], self.number_size)

    def describe_axes(self) -> str:
        return f"Across: {self.x.describe()}. Up: {self.y.describe()}."

    def describe(self, points: Sequence[Point], thin: bool = True) -> str:
        """The points as the eye would read them. Of a long curve, an even sample."""
        if thin and len(points) > _MOST_SPOKEN_POINTS:
            points = [points[round(Fraction(index * (len(points) - 1), 20))] for index in range(21)]
        return ", ".join(f"({reading(x, self.x.step)}, {reading(y, self.y.step)})" for x, y in points)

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
    """Below everything else, where it can hide nothing."""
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

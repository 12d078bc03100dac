"""Collects shapes and words, in points with y running down, and sizes the figure to hold them all.

Each has a role, such as "grid". What a role looks like is up to the template.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple, TypeAlias

from quizgen.figures.figure import Figure
from quizgen.figures.lettering import BOLD_WIDTH, LINE_HEIGHT, block_size

Spot: TypeAlias = tuple[float, float]
Anchor: TypeAlias = Literal["start", "middle", "end"]

MAX_WIDTH = 430
MAX_HEIGHT = 560
MARGIN = 4
TEXT_SIZE = 10.0
SMALL_TEXT_SIZE = 9.0

# The corners of each marker but the first, which is a circle.
_MARKERS = (
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.25), (1.15, 0.8), (-1.15, 0.8)),
    ((0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)),
    ((0, 1.25), (1.15, -0.8), (-1.15, -0.8)),
)
MAX_SERIES = len(_MARKERS) + 1


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(centre: Spot, width: float, height: float) -> "Box":
        x, y = centre
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def centre(self) -> Spot:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Drawing:
    """Shapes are painted in the order given, and words over them."""

    def __init__(self) -> None:
        self._shapes: list[tuple[str, str]] = []
        self._words: list[tuple[tuple[str, float, Anchor], tuple[str, str, bool, str]]] = []
        self._boxes: list[Box] = []

    @property
    def bounds(self) -> Box:
        lefts, tops, rights, bottoms = zip(*self._boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def path(self, role: str, commands: str, box: Box) -> None:
        self._shapes.append((role, commands))
        self._boxes.append(box)

    def lines(self, role: str, lines: Iterable[Sequence[Spot]], closed: bool = False) -> None:
        if drawn := list(lines):
            xs, ys = zip(*(spot for line in drawn for spot in line), strict=True)
            commands = "".join(f"M{'L'.join(map(place, line))}{'Z' if closed else ''}" for line in drawn)
            self.path(role, commands, Box(min(xs), min(ys), max(xs), max(ys)))

    def rectangle(self, role: str, box: Box, rounding: float = 0) -> None:
        left, top, right, bottom = box
        if not rounding:
            self.lines(role, [[(left, top), (right, top), (right, bottom), (left, bottom)]], closed=True)
            return
        r = rounding
        corners = [
            ((right - r, top), (right, top + r)),
            ((right, bottom - r), (right - r, bottom)),
            ((left + r, bottom), (left, bottom - r)),
            ((left, top + r), (left + r, top)),
        ]
        commands = "L".join(place(start) + arc(r, end) for start, end in corners)
        self.path(role, f"M{commands}Z", box)

    def circle(self, role: str, centre: Spot, radius: float) -> None:
        # Relative arcs: rounding each end by itself would make the halves bulge or shrink.
        r = round(radius, 1)
        halves = f"a{r:g} {r:g} 0 0 1 {2 * r:g} 0a{r:g} {r:g} 0 0 1 {-2 * r:g} 0"
        self.path(role, f"M{place((centre[0] - r, centre[1]))}{halves}Z", Box.around(centre, 2 * r, 2 * r))

    def marker(self, role: str, series: int, centre: Spot, radius: float) -> None:
        """Each series, counted from 0, has its own shape."""
        if series == 0:
            self.circle(role, centre, radius)
        else:
            corners = [(centre[0] + x * radius, centre[1] + y * radius) for x, y in _MARKERS[series - 1]]
            self.lines(role, [corners], closed=True)

    def text(
        self,
        lines: str | list[str],
        at: Spot,
        size: float = TEXT_SIZE,
        anchor: Anchor = "middle",
        *,
        role: str = "label",
        turned: bool = False,
    ) -> None:
        """Lines of text, centred on `at` from top to bottom. Turned text reads upwards."""
        lines = [line for line in ([lines] if isinstance(lines, str) else lines) if line]
        if not lines:
            return
        (x, y), (width, height) = at, block_size(lines, size)
        for index, line in enumerate(lines):
            # Renderers disagree about dominant-baseline, so the baseline is worked out here.
            drop = (index + 0.5) * size * LINE_HEIGHT - height / 2 + 0.31 * size
            start = (x + drop, y) if turned else (x, y + drop)
            self._words.append(((role, size, anchor), (_short(start[0]), _short(start[1]), turned, line)))
        width *= BOLD_WIDTH if role == "heading" else 1
        shift = {"start": width / 2, "middle": 0, "end": -width / 2}[anchor]
        centre = (x, y - shift) if turned else (x + shift, y)
        self._boxes.append(Box.around(centre, *((height, width) if turned else (width, height))))

    def fits(self) -> bool:
        _, _, width, height = self._view()
        return width <= MAX_WIDTH and height <= MAX_HEIGHT

    def figure(self, template: str, alt: str) -> Figure:
        if not self.fits():
            raise ValueError("The figure is too large for the page. Shorten its labels, or show less in it.")
        layout = {
            "view": self._view(),
            "shapes": tuple(
                (role, tuple(commands for _, commands in group))
                for role, group in groupby(self._shapes, itemgetter(0))
            ),
            "words": tuple(
                (*look, tuple(word for _, word in group))
                for look, group in groupby(self._words, itemgetter(0))
            ),
        }
        return Figure(f"figures/{template}.svg", alt, layout)

    def _view(self) -> tuple[int, int, int, int]:
        box = self.bounds
        left, top = math.floor(box.left) - MARGIN, math.floor(box.top) - MARGIN
        return left, top, math.ceil(box.right) + MARGIN - left, math.ceil(box.bottom) + MARGIN - top


def place(spot: Spot) -> str:
    return f"{_short(spot[0])} {_short(spot[1])}"


def arc(radius: float, end: Spot, large: bool = False, clockwise: bool = True) -> str:
    return f"A{place((radius, radius))} 0 {large:d} {clockwise:d} {place(end)}"


def _short(length: float) -> str:
    # A tenth of a point is finer than print shows, and too coarse to work a key out from.
    return f"{length:.1f}".removesuffix(".0")

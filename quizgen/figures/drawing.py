"""Collects shapes and text, in points with y running down, and sizes the figure to hold them all.

Each has a role, such as "grid". What a role looks like is up to the template.
"""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple, TypeAlias

from quizgen.figures.figure import Figure

Position: TypeAlias = tuple[float, float]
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

# In ems: the wider of Libertinus Serif, which a PDF uses, and Times, which most browsers fall back on.
_EMS = {
    " .,": 0.25,
    "ijl:;'|!/": 0.3,
    "ftI()[]-J": 0.38,
    "rs": 0.39,
    "acez?": 0.46,
    "0123456789": 0.5,
    "bdghknopquvxy_*$#": 0.545,
    "FPS+−=<>≤≥×": 0.58,
    "BELTZ": 0.67,
    "ACDGHKNOQRUVXYw": 0.75,
    "m&%": 0.84,
}
_WIDTHS = {character: width for characters, width in _EMS.items() for character in characters}
LINE_HEIGHT = 1.2
BOLD_WIDTH = 1.1


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(centre: Position, width: float, height: float) -> "Box":
        x, y = centre
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def centre(self) -> Position:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Drawing:
    """Collects shapes, which are painted in the order given, and text, which goes over them."""

    def __init__(self) -> None:
        self._shapes: list[tuple[str, str]] = []
        self._texts: list[tuple[tuple[str, float, Anchor], tuple[str, str, bool, str]]] = []
        self._boxes: list[Box] = []

    @property
    def bounds(self) -> Box:
        lefts, tops, rights, bottoms = zip(*self._boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def path(self, role: str, commands: str, box: Box) -> None:
        self._shapes.append((role, commands))
        self._boxes.append(box)

    def lines(self, role: str, lines: Iterable[Sequence[Position]], closed: bool = False) -> None:
        if drawn := list(lines):
            xs, ys = zip(*(position for line in drawn for position in line), strict=True)
            commands = "".join(f"M{'L'.join(map(svg_point, line))}{'Z' if closed else ''}" for line in drawn)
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
        commands = "L".join(svg_point(start) + svg_arc(r, end) for start, end in corners)
        self.path(role, f"M{commands}Z", box)

    def circle(self, role: str, centre: Position, radius: float) -> None:
        # Relative arcs: rounding each end by itself would make the halves bulge or shrink.
        r = round(radius, 1)
        halves = f"a{r:g} {r:g} 0 0 1 {2 * r:g} 0a{r:g} {r:g} 0 0 1 {-2 * r:g} 0"
        self.path(
            role, f"M{svg_point((centre[0] - r, centre[1]))}{halves}Z", Box.around(centre, 2 * r, 2 * r)
        )

    def marker(self, role: str, series: int, centre: Position, radius: float) -> None:
        """Draws a point. Each series, counted from 0, has its own shape."""
        if series == 0:
            self.circle(role, centre, radius)
        else:
            corners = [(centre[0] + x * radius, centre[1] + y * radius) for x, y in _MARKERS[series - 1]]
            self.lines(role, [corners], closed=True)

    def text(
        self,
        lines: str | list[str],
        at: Position,
        size: float = TEXT_SIZE,
        anchor: Anchor = "middle",
        *,
        role: str = "label",
        turned: bool = False,
    ) -> None:
        """Draws lines of text, centred on `at` from top to bottom. Turned text reads upwards."""
        lines = [line for line in ([lines] if isinstance(lines, str) else lines) if line]
        if not lines:
            return
        (x, y), (width, height) = at, block_size(lines, size)
        for index, line in enumerate(lines):
            # Renderers disagree about dominant-baseline, so the baseline is worked out here.
            drop = (index + 0.5) * size * LINE_HEIGHT - height / 2 + 0.31 * size
            start = (x + drop, y) if turned else (x, y + drop)
            self._texts.append(
                ((role, size, anchor), (_svg_number(start[0]), _svg_number(start[1]), turned, line))
            )
        width *= BOLD_WIDTH if role == "heading" else 1
        shift = {"start": width / 2, "middle": 0, "end": -width / 2}[anchor]
        centre = (x, y - shift) if turned else (x + shift, y)
        self._boxes.append(Box.around(centre, *((height, width) if turned else (width, height))))

    def fits(self) -> bool:
        """Returns whether the drawing fits the page."""
        _, _, width, height = self._view()
        return width <= MAX_WIDTH and height <= MAX_HEIGHT

    def figure(self, template: str, alt: str) -> Figure:
        """Returns the finished figure, or raises `ValueError` if it is too large for the page."""
        if not self.fits():
            raise ValueError("The figure is too large for the page. Shorten its labels, or show less in it.")
        layout = {
            "view": self._view(),
            "shapes": tuple(
                (role, tuple(commands for _, commands in group))
                for role, group in groupby(self._shapes, itemgetter(0))
            ),
            "words": tuple(
                (*style, tuple(word for _, word in group))
                for style, group in groupby(self._texts, itemgetter(0))
            ),
        }
        return Figure(f"figures/{template}.svg", alt, layout)

    def _view(self) -> tuple[int, int, int, int]:
        box = self.bounds
        left, top = math.floor(box.left) - MARGIN, math.floor(box.top) - MARGIN
        return left, top, math.ceil(box.right) + MARGIN - left, math.ceil(box.bottom) + MARGIN - top


def svg_point(position: Position) -> str:
    return f"{_svg_number(position[0])} {_svg_number(position[1])}"


def svg_arc(radius: float, end: Position, large: bool = False, clockwise: bool = True) -> str:
    return f"A{svg_point((radius, radius))} 0 {large:d} {clockwise:d} {svg_point(end)}"


def _svg_number(length: float) -> str:
    # A tenth of a point is finer than print shows, and too coarse to work a key out from.
    return f"{length:.1f}".removesuffix(".0")


def text_width(text: str, size: float) -> float:
    """Estimates a line's width in points, without loading a font."""
    return _ems(text) * size


def wrap(text: str, width: float, size: float) -> list[str]:
    """Breaks text into lines at spaces only, so a long word may overrun."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def block_size(lines: list[str], size: float) -> tuple[float, float]:
    """Estimates the width and height of some lines."""
    return max((text_width(line, size) for line in lines), default=0), len(lines) * size * LINE_HEIGHT


@lru_cache(maxsize=1024)
def _ems(text: str) -> float:
    return sum(map(_character_width, unicodedata.normalize("NFD", text)))


def _character_width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if unicodedata.combining(character):
        return 0
    if unicodedata.category(character) == "No" and unicodedata.digit(character, None) is not None:
        return 0.4
    return 0.7 if character.islower() else 1

"""Says where everything is on an answer sheet, in millimetres from the top left of its frame.

The printer and the reader both work from this module. Sheets on paper outlive a release, so a change
to any distance here needs a new `FORMAT`, and the old one must stay readable.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec

from quizgen.model.sheet import OPTION_LETTERS

FORMAT = "QG1"
MINUS, POINT, UNDEFINED = "-", ".", "undefined"


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Bubble:
    x: float  # of its centre
    y: float
    symbol: str
    column: int  # bubbles of one column exclude each other


# One frame fits both A4 and Letter, so the reader need not know the paper.
FRAME = Box(0, 0, 190, 261)
HEADER = Box(12, 0, 134, 49)
ANSWERS = Box(0, 50, 190, 201.5)
QR_CODE = Box(150, 11.5, 29, 29)
# A corner mark is a dot inside a ring: the radii of the dot, of the gap and of the ring.
MARK_RADII = (1.0, 2.5, 4.5)
MARK_CENTRES = ((4.5, 4.5), (185.5, 4.5), (185.5, 256.5), (4.5, 256.5))  # clockwise
# Bars along the foot say which way is up. They are irregular, so that a mirror image does not match.
UPRIGHT_PATTERN = (True, True, False, True, False, False, True, False)
UPRIGHT_CELLS = tuple(Box(15 + 7 * position, 254.5, 7, 4) for position in range(len(UPRIGHT_PATTERN)))

_LABEL_HEIGHT = 4.2
_BOX_HEIGHT = 6.4
_COLUMN, _ROW, _OPTION = 4.4, 4.2, 7.0  # distances between bubbles
_MIN_WIDTH = 8 * _COLUMN
_GAP = 0.7
_LINE = 8.0  # of handwriting
_ROWS = POINT + "0123456789"

FieldKind = Literal["number", "choice", "multiple", "written"]


@dataclass(frozen=True, slots=True)
class Shape:
    """The design of the space for one answer. Its boxes and bubbles are measured from its own top left."""

    kind: FieldKind
    size: int = 0  # columns for digits, options, or lines of prose
    undefined: bool = False  # it has a bubble for "undefined"
    scale: float = 1.0  # more for large print

    @property
    def is_grid(self) -> bool:
        return self.kind == "number"

    @property
    def is_for_prose(self) -> bool:
        return self.kind == "written" and self.size > 0

    @property
    def width(self) -> float:
        return self.free_box.width

    @property
    def height(self) -> float:
        return self.free_box.y + self.free_box.height

    @property
    def radius(self) -> float:
        return (1.65 if self.is_grid else 1.9) * self.scale

    @property
    def digit_boxes(self) -> tuple[Box, ...]:
        """Returns the box above each column of a grid. Column 0 is for the sign."""
        columns = range(self.size + 1) if self.is_grid else ()
        return tuple(self._box(column * _COLUMN, _LABEL_HEIGHT, _COLUMN, _BOX_HEIGHT) for column in columns)

    @property
    def bubbles(self) -> tuple[Bubble, ...]:
        return _bubbles(self)

    @property
    def free_box(self) -> Box:
        """Returns the box for handwriting: a written answer, or one that replaces what the bubbles say."""
        if self.is_for_prose:
            most = (ANSWERS.height - 4) / self.scale - _LABEL_HEIGHT
            return self._box(0, _LABEL_HEIGHT, (ANSWERS.width - 4) / self.scale, min(self.size * _LINE, most))
        if self.kind == "written":
            return self._box(0, _LABEL_HEIGHT, 2 * _MIN_WIDTH + 3.5, 16.2)
        if self.is_grid:
            top = _LABEL_HEIGHT + _BOX_HEIGHT + len(_ROWS) * _ROW + 2 * _GAP
            return self._box(0, top, max(_MIN_WIDTH, (self.size + 1) * _COLUMN), _BOX_HEIGHT)
        return self._box(0, 14, max(_MIN_WIDTH, self.size * _OPTION), _BOX_HEIGHT)

    def _box(self, *distances: float) -> Box:
        return Box(*(distance * self.scale for distance in distances))


@cache
def _bubbles(shape: Shape) -> tuple[Bubble, ...]:
    if shape.kind == "written":
        return ()
    if not shape.is_grid:
        return tuple(
            Bubble((position + 0.5) * _OPTION * shape.scale, 9.8 * shape.scale, letter, position)
            for position, letter in enumerate(OPTION_LETTERS[: shape.size])
        )
    cells = [(0, 0, MINUS)]
    if shape.undefined:
        cells.append((0, len(_ROWS) - 1, UNDEFINED))
    cells += [(column + 1, *row) for column in range(shape.size) for row in enumerate(_ROWS)]
    top = _LABEL_HEIGHT + _BOX_HEIGHT + _GAP
    return tuple(
        Bubble(
            (column + 0.5) * _COLUMN * shape.scale, (top + (row + 0.5) * _ROW) * shape.scale, symbol, column
        )
        for column, row, symbol in cells
    )


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    x: float
    y: float
    shape: Shape


Page = tuple[Field, ...]
Layout = tuple[Page, ...]


def layout_id(layout: Layout) -> str:
    return hashlib.sha256(msgspec.json.encode(layout)).hexdigest()[:6].upper()


@dataclass(frozen=True, slots=True)
class PageId:
    """Identifies a printed page, as its QR code does. None of it is secret."""

    exam: str
    sheet: str
    layout: str  # as `layout_id` gives it
    page: int  # from 1

    def __str__(self) -> str:
        return f"{FORMAT}:{self.exam}:{self.sheet}:{self.layout}:{self.page}"

    @classmethod
    def parse(cls, text: str) -> "PageId | None":
        found = re.fullmatch(rf"{FORMAT}:(\w+):([\w-]+):(\w+):([1-9]\d{{0,5}})", text, re.ASCII)
        return cls(found[1], found[2], found[3], int(found[4])) if found else None

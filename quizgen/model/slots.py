"""How a part is answered. Documents, the browser, paper and the LMS writers draw these, whatever the kind."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Literal

from quizgen.support.resources import TEMPLATES


@dataclass(frozen=True, slots=True)
class Axis:
    label: str  # plain text
    low: Fraction
    high: Fraction
    steps: int  # between grid lines
    fractions: int = 0  # a point may also stand at any fraction with a denominator up to this

    @property
    def lines(self) -> list[Fraction]:
        return [self.low + (self.high - self.low) * step / self.steps for step in range(self.steps + 1)]

    @property
    def stops(self) -> list[Fraction]:
        """Returns where a point can be placed, in increasing order."""
        between = (
            Fraction(top, bottom)
            for bottom in range(1, self.fractions + 1)
            for top in range(math.ceil(self.low * bottom), math.floor(self.high * bottom) + 1)
        )
        return sorted({*self.lines, *between})


Point = tuple[Fraction, ...]


@dataclass(frozen=True, slots=True)
class Plot:
    """A grid to place points on."""

    x: Axis
    y: Axis
    given: tuple[Point, ...] = ()  # already placed
    joined: bool = True  # from left to right
    falls: bool = False  # whether points that are one above another are joined downwards
    diagonal: bool = False
    shared: bool = False  # whether it is the grid of the part before

    def in_order(self, points: Sequence[Point]) -> list[Point]:
        """Returns the points, with those that are given, in the order in which they are joined."""
        xs = self.x.stops

        def place(point: Point) -> tuple[Fraction, ...]:
            x, y = point  # 0.33 and 1/3 are one above the other
            return min(xs, key=lambda stop: abs(stop - x)), -y if self.falls else y, x

        return sorted({*points, *self.given}, key=place)


@dataclass(frozen=True, slots=True)
class Slot:
    """One place to answer in. It says nothing about what is right."""

    type: Literal["number", "text", "prose", "options"]
    # The box's name in stylesheets, teachers' own included, which know those of the built-in kinds.
    # A "number" is short, a "term" longer, and a "list" takes the whole line.
    style: str = "list"
    label: str = ""  # plain text
    row: int = 0
    column: int = 0
    lines: int = 1  # of prose
    several: bool = False  # whether more than one option may be picked
    unit: str = ""  # plain text, to stand after the box
    headings: tuple[str, str] | None = None  # in Markdown, of its row and its column, if it is a table's cell
    plot: Plot | None = None  # where to draw the answer, which is still kept as a line of text


LINE = Slot("text")
MAX_PROSE = 10_000  # characters

WORDING_FILE = "wording.toml"

# By table and key. Each text is plain, and safe to call `format` on with the built-in text's fields.
Wording = Mapping[str, Mapping[str, str]]


def as_one(slots: Sequence[Slot]) -> Slot:
    """Returns the slot for a place with room for only one. Any answer can be typed as one line of text."""
    return slots[0] if len(slots) == 1 else LINE


def join_cells(rows: Sequence[Sequence[str]]) -> str:
    """Returns the one text that stands for the texts in a grid of slots. drawn.js writes the same."""
    cells = [[cell.strip() for cell in row] for row in rows]
    return "; ".join(" | ".join(x or "_" for x in row) for row in cells) if any(map(any, cells)) else ""


def in_rows(slots: Sequence[Slot]) -> list[list[Slot]]:
    """Returns the rows of the grid, each from left to right."""
    ordered = sorted(slots, key=lambda slot: slot.column)
    return [[slot for slot in ordered if slot.row == row] for row in sorted({slot.row for slot in slots})]


@dataclass(frozen=True, slots=True)
class Phrase:
    """A text of wording.toml, which a teacher may have translated, and what to fill in."""

    table: str
    key: str
    fields: Mapping[str, object] = field(default_factory=dict)
    with_comma: "Phrase | None" = None  # takes its place where the decimal mark is a comma

    def text(self, wording: Wording) -> str:
        """Returns the phrase in this wording. A field may itself be a phrase."""
        fields = {name: x.text(wording) if isinstance(x, Phrase) else x for name, x in self.fields.items()}
        return wording[self.table][self.key].format(**fields)


@cache
def built_in_wording() -> Wording:
    return tomllib.loads((TEMPLATES / WORDING_FILE).read_text(encoding="utf-8"))


def in_english(text: Phrase | str) -> str:
    """Returns a phrase in the built-in wording, and any other text as it is."""
    return text.text(built_in_wording()) if isinstance(text, Phrase) else text

"""How a part is answered. Documents, the browser, paper and the LMS writers draw these, whatever the kind."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from quizgen.support.resources import TEMPLATES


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


LINE = Slot("text")
MAX_PROSE = 10_000  # characters

WORDING_FILE = "wording.toml"

# By table and key. Each text is plain, and safe to call `format` on with the built-in text's fields.
Wording = Mapping[str, Mapping[str, str]]


def as_one(slots: Sequence[Slot]) -> Slot:
    """Returns the slot for a place with room for only one. Any answer can be typed as one line of text."""
    return slots[0] if len(slots) == 1 else LINE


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

"""A variant's words with its numbers filled in, ready for any layout. All text is Markdown with `$` maths.

What a sheet may show and what gives the answer away are separate types, so a layout cannot leak a key.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from quizgen.figures.figure import Figure, Image
from quizgen.model.question import Tolerance
from quizgen.model.slots import Phrase, Slot

# By the name in the text's `![alt](name)`. A name is a plain file name made from a hash of the picture.
Pictures = Mapping[str, Figure | Image]


@dataclass(frozen=True, slots=True)
class PartText:
    label: str
    kind: str
    marks: Fraction
    ask: str
    options: tuple[str, ...]  # lettered from A; an option may be a picture
    tolerance: Tolerance | None  # None where none applies
    slots: tuple[Slot, ...]
    hint: tuple[Phrase, ...]
    is_calculated: bool  # whether the student needs room to work


@dataclass(frozen=True, slots=True)
class QuestionText:
    number: int
    title: str
    marks: Fraction
    body: str
    parts: tuple[PartText, ...]
    formulas: tuple[str, ...]  # lines for the formula sheet
    pictures: Pictures
    entry: int = 0  # see SheetQuestion
    space: int | None = None  # see Question


@dataclass(frozen=True, slots=True)
class MistakeText:
    name: str
    answer: str
    feedback: str


@dataclass(frozen=True, slots=True)
class RubricText:
    name: str
    text: str
    marks: Fraction  # in this exam; negative for a deduction


@dataclass(frozen=True, slots=True)
class KeyText:
    label: str
    answer: str  # such as "$\frac{27}{28} \approx 0.964$" or "B", or the model answer
    plain: str  # short and without markup, such as "0.964"
    reasons: tuple[str, ...]  # why each option is right or wrong; may be empty strings
    mistakes: tuple[MistakeText, ...]
    rubric: tuple[RubricText, ...] = ()
    cells: tuple[str, ...] = ()  # the answer in each slot of a table


@dataclass(frozen=True, slots=True)
class SolutionText:
    working: str
    keys: tuple[KeyText, ...]
    pictures: Pictures

"""An import of answers, and what making or undoing one did."""

from dataclasses import dataclass
from fractions import Fraction

from quizgen.model.exam import Student


@dataclass(frozen=True, slots=True)
class Import:
    """One class file, text form or Moodle report, or one run of `scan`, as it was stored."""

    number: int
    file: str
    received: str  # ISO 8601 in UTC
    students: int  # whose answers it changed
    answers: int  # that it added, replaced or took back
    undone: bool


@dataclass(frozen=True, slots=True)
class ReplacedAnswer:
    sheet: str
    student: Student | None
    label: str
    before: str
    after: str  # empty if it was taken back


@dataclass(frozen=True, slots=True)
class FallenMark:
    sheet: str
    student: Student | None
    before: Fraction
    after: Fraction | None  # None if the student is now absent
    pending: int  # answers that await review, and may yet earn marks


@dataclass(frozen=True, slots=True)
class Imported:
    """What an import did, or would do, or what undoing it did."""

    number: int | None  # None if nothing was stored
    file: str
    students: int = 0  # whose answers changed
    new_answers: int = 0
    replaced: tuple[ReplacedAnswer, ...] = ()
    fallen: tuple[FallenMark, ...] = ()
    refused: int = 0  # rows, cells or pages; each is among the problems
    warning: str = ""  # if the answers hardly fit the exam

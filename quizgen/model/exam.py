"""An exam, as loaded from its file, and the people who sit it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from quizgen.formula.values import Value
from quizgen.model.question import Question, Tolerance

DecimalMark = Literal[".", ","]


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    # The roster's own header and cell for each identity column, which gradebook imports must repeat.
    columns: tuple[tuple[str, str], ...] = ()
    candidate: str = ""  # the number that stands on their papers, in an exam that has no names on them


def name_of(student: Student | None, code: str) -> str:
    """Returns whose sheet it is, for a message."""
    if student is None:
        return f"sheet {code}"
    return f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id


def as_printed(student: Student | None) -> tuple[str, str]:
    """Returns the name and the id that a paper shows."""
    if student is None:
        return "", ""
    return ("", student.candidate) if student.candidate else (student.name, student.id)


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    instructions: str  # Markdown
    first_entry: int  # it runs from this position in Exam.entries to the next section's


@dataclass(frozen=True, slots=True)
class Paper:
    """What is printed around the questions."""

    title: str
    course: str = ""
    date: str = ""
    time_allowed: str = ""
    instructions: str = ""  # Markdown
    size: Literal["a4", "letter"] = "a4"
    large_print: bool = False
    formula_sheet: bool = False
    practice: bool = False  # for self-study: comes with a form to type answers into
    sections: tuple[Section, ...] = ()
    candidate_numbers: bool | str = False  # or the heading of the roster's column that has them

    def section_of(self, entry: int) -> Section | None:
        return next((x for x in reversed(self.sections) if x.first_entry <= entry), None)


@dataclass(frozen=True, slots=True)
class Entry:
    """One place in the exam: a single question, or `count` picked for each student from a pool."""

    questions: tuple[Question, ...]  # with the exam's marks and tolerances applied
    count: int = 1
    pinned: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Exam:
    paper: Paper
    entries: tuple[Entry, ...]
    tolerance: Tolerance = field(default_factory=Tolerance)  # the default; each part holds its own
    shuffle: bool = False
    decimal_mark: DecimalMark | None = None
    boundaries: Mapping[str, Fraction] = field(default_factory=dict)  # grade: least percentage
    templates: Mapping[str, str] = field(default_factory=dict)  # the teacher's own, by name
    fonts: tuple[str, ...] = ()  # folders

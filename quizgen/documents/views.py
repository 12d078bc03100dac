"""What the templates are handed. Every text is already written in the template's format, so is safe as it is.

A sheet's views are made from `QuestionText` alone, so no template of a sheet can print a key.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from quizgen.model.results import Verdict
from quizgen.model.slots import Slot

ItemState = Literal["", "earned", "missed", "applied"]  # empty unless a marker has ticked the items


@dataclass(frozen=True, slots=True)
class SectionView:
    title: str
    instructions: str
    marks: str


@dataclass(frozen=True, slots=True)
class PaperView:
    title: str
    course: str
    details: tuple[str, ...]  # the date, the time allowed and the total marks
    instructions: str  # the teacher's own
    rules: tuple[str, ...]  # the standing instructions, with the rounding rule
    name: str
    student: str  # the id, or the candidate number
    code: str
    practice: bool
    candidate_numbers: bool = False  # so the paper has no place for a name
    sections: Mapping[int, SectionView] = field(default_factory=dict)  # by their first question's number


@dataclass(frozen=True, slots=True)
class OptionView:
    letter: str
    text: str


@dataclass(frozen=True, slots=True)
class TableView:
    """The headings of a part's `grid`. A table of one row or one column may lack one side's."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    blank: str  # the whole table, with a line to write on in each cell


@dataclass(frozen=True, slots=True)
class PlotView:
    picture: str  # the empty grid
    json: str  # for drawn.js; not written in the template's format
    shared: bool  # the part before has the same grid


@dataclass(frozen=True, slots=True)
class PartView:
    label: str
    kind: str
    marks: str
    ask: str
    hint: str
    options: tuple[OptionView, ...]
    option_columns: int  # how many options fit side by side
    picture_options: bool
    slot: Slot  # takes the whole answer
    grid: tuple[tuple[Slot, ...], ...]  # rows of labelled slots to draw in its place, if there are several
    rounded: bool  # a rounding rule applies
    table: TableView | None = None
    plot: PlotView | None = None


@dataclass(frozen=True, slots=True)
class QuestionView:
    heading: str
    title: str
    marks: str
    body: str
    parts: tuple[PartView, ...]
    working_lines: int  # room to leave for the student's working
    long: bool  # it may not fit on one page
    space: int = 0  # lines of room that the teacher asked for, in place of `working_lines`


@dataclass(frozen=True, slots=True)
class ReasonView:
    letter: str
    text: str
    correct: bool
    why: str


@dataclass(frozen=True, slots=True)
class MistakeView:
    answers: tuple[tuple[str, str], ...]  # each part that it can be made in, and the answer that it gives
    feedback: str
    short: bool  # there is one answer, and it fits a narrow column


@dataclass(frozen=True, slots=True)
class ResultView:
    """How a student did on one part."""

    label: str
    typed: str
    read_as: str
    verdict: Verdict
    outcome: str  # the verdict in words
    marks: str
    mistake: str
    notes: tuple[str, ...]
    brief: str = ""  # the start of `typed`, for a table
    lines: tuple[str, ...] = ()  # `typed` line by line, if it is prose
    cells: str = ""  # `typed` as a table, with each cell ticked or crossed


@dataclass(frozen=True, slots=True)
class RubricView:
    name: str
    text: str
    marks: str  # with its sign, such as "+1"
    state: ItemState = ""
    outcome: str = ""  # the state in words


@dataclass(frozen=True, slots=True)
class KeyView:
    part: PartView
    answer: str
    long: bool  # the answer needs a line of its own
    options: tuple[ReasonView, ...]
    result: ResultView | None  # in feedback only
    rubric: tuple[RubricView, ...] = ()
    drawn: str = ""  # the answer as a table, or on its grid with the student's over it


@dataclass(frozen=True, slots=True)
class SolutionView:
    question: QuestionView
    keys: tuple[KeyView, ...]
    working: str
    mistakes: tuple[MistakeView, ...]
    long: bool  # the question with its keys may not fit on one page

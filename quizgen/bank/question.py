"""A question, as loaded from its file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from quizgen.formula.graph import Graph
    from quizgen.formula.parse import Formula
    from quizgen.formula.values import Value

Kind = Literal["number", "count", "choice", "multiple", "term", "list", "formula"]
LogBase = Literal["e", 2, 10]


@dataclass(frozen=True, slots=True)
class Tolerance:
    """How close a number must be. `absolute` or `relative` replaces the rules of places and figures."""

    places: int = 3
    figures: int | None = None  # significant figures, asked for in place of decimal places
    absolute: Fraction | None = None
    relative: Fraction | None = None


@dataclass(frozen=True, slots=True)
class Text:
    """Markdown with `<< >>` fields, and where it was written."""

    source: str
    place: str  # a key such as "parts.f1.ask", or "" for the body
    first_line: int = 1


@dataclass(frozen=True, slots=True)
class Mistake:
    name: str
    answer: Formula
    feedback: Text
    credit: Fraction  # the share of the part's marks


@dataclass(frozen=True, slots=True)
class Statement:
    """An option that a choice part may show."""

    text: Text
    correct: Formula
    why: Text
    group: str | None  # a sheet shows at most one statement of a group
    mistake: str | None  # the name under which picking it wrongly is recorded


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    kind: Kind
    ask: Text
    answer: Formula | None  # None where `statements` say what is right
    marks: Fraction
    tolerance: Tolerance
    follow_through: Fraction  # the share of the marks for a right step from a wrong start
    mistakes: tuple[Mistake, ...]
    low: Fraction | None  # the range of sensible answers; for a formula, of its variables
    high: Fraction | None
    allow_undefined: bool
    log_base: LogBase | None  # what a bare `log` means, if the question says
    statements: tuple[Statement, ...]
    show: int  # how many options a sheet shows
    shuffle: bool
    synonyms: Mapping[str, tuple[str, ...]]  # term: other accepted wordings
    ordered: bool  # list: whether order matters
    variables: tuple[str, ...]  # formula: the symbols that the answer is written in


@dataclass(frozen=True, slots=True)
class Example:
    given: Mapping[str, Value]
    expect: Mapping[str, Formula]


@dataclass(frozen=True, slots=True)
class Source:
    """Everything a question is made from. exam.db freezes this."""

    id: str
    file: str  # for messages
    text: str
    images: Mapping[str, bytes]


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    source: Source
    title: str
    topic: str
    difficulty: int
    stories: Mapping[str, Mapping[str, Value]]
    data: Mapping[str, Value]
    draws: tuple[str, ...]  # the names that are drawn at random, each after those it uses
    graph: Graph  # the formula of every drawn value, named value and part
    symbols: Mapping[str, str]  # name: LaTeX
    require: tuple[Formula, ...]
    invariants: tuple[Formula, ...]
    parts: tuple[Part, ...]
    examples: tuple[Example, ...]
    formulas: tuple[str, ...]  # Markdown lines for the exam's formula sheet
    body: Text
    solution: Text

    @property
    def id(self) -> str:
        return self.source.id

    @property
    def marks(self) -> Fraction:
        return sum((part.marks for part in self.parts), Fraction(0))

"""A question, as loaded from its file."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula, Graph
from quizgen.formula.values import FormulaError, Value
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import leading_place

LogBase = Literal["e", 2, 10]


@dataclass(frozen=True, slots=True)
class Tolerance:
    """How close a number must be. `absolute` or `relative` replaces the rules of places and figures."""

    places: int = 3
    figures: int | None = None  # significant figures, asked for in place of decimal places
    absolute: Fraction | None = None
    relative: Fraction | None = None

    def allowance(self, key: Fraction) -> Fraction | None:
        """Returns the error that `absolute` or `relative` allows, if either is set."""
        if self.absolute is None and self.relative is None:
            return None
        return max(self.absolute or Fraction(0), (self.relative or 0) * abs(key))

    def places_for(self, key: Fraction) -> int:
        """Returns the decimal places to which this key is asked for, printed and judged."""
        places = self.places
        if key and self.figures:
            places = leading_place(key) + self.figures - 1
        elif key and abs(key.numerator) * 10**places < key.denominator:
            places = leading_place(key) + max(places, 2) - 1
        if allowance := self.allowance(key):
            places = max(places, leading_place(allowance))
        return places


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
    needs: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Statement:
    """An option that a choice part may show."""

    text: Text
    correct: Formula
    why: Text
    group: str | None  # a sheet shows at most one statement of a group
    mistake: str | None  # the name under which picking it wrongly is recorded
    needs: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class RubricItem:
    """Something that a marker looks for in an answer."""

    name: str
    text: Text
    credit: Fraction  # the share of the part's marks, so that it follows them; negative for a deduction


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    kind: str  # its name in KINDS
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
    variables: tuple[str, ...]  # formula: the symbols that the answer is written in
    own: Any  # the values of the file keys that only its kind knows
    # The settings that its file gives, which an exam's defaults leave alone.
    stated: frozenset[str] = frozenset()
    routes: tuple[Formula, ...] = ()  # other ways to the key, for follow-through and rounded working
    keep_digits: bool = False  # whether the sheet warns that it is sensitive to rounding
    unit: str = ""  # printed beside the answer box
    nouns: frozenset[str] = frozenset()  # the question's words, which may follow a number if it has no unit
    in_percent: bool = False  # the key is a percentage, so 54% is 54
    rules: int = 2  # the edition of the marking rules; an exam keeps those that it was issued under
    model_answer: Text | None = None
    rubric: tuple[RubricItem, ...] = ()
    needs: frozenset[str] = frozenset()
    labels: tuple[Text, ...] = ()  # what its kind prints round the slots, such as a table's headings

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """Returns the formulas that decide what is right."""
        return (self.answer,) if self.answer else tuple(statement.correct for statement in self.statements)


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
    data_files: Mapping[str, bytes] = field(default_factory=dict)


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
    needs: frozenset[str] = frozenset()  # what a course must have covered, besides the topic
    without: tuple[str, ...] = ()  # what the exam's course has not covered
    omitted: Mapping[int, Part] = field(default_factory=dict)  # not in `parts`; by their place in the file
    space: int | None = None  # lines of room to work, if the exam says
    data_rows: Mapping[str, Sequence[Value]] = field(default_factory=dict)  # of CSV files, for draws only

    @property
    def all_parts(self) -> tuple[Part, ...]:
        """Returns the parts in the order of the file, with those that the exam omits."""
        if not self.omitted:
            return self.parts
        asked = iter(self.parts)
        return tuple(self.omitted.get(at) or next(asked) for at in range(len(self.parts) + len(self.omitted)))

    @property
    def omitted_names(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.omitted.values())

    @property
    def id(self) -> str:
        return self.source.id

    @property
    def marks(self) -> Fraction:
        return sum((part.marks for part in self.parts), Fraction(0))

    def scope(
        self, values: Mapping[str, Value], stream: Stream | None = None, with_variables: bool = True
    ) -> Scope:
        """Returns everything that follows from the values. Any draw that they lack comes from the stream."""
        known = {**self.data, **(self.data_rows if stream else {}), **values}
        for name, value in (("without", self.without), ("omitted", self.omitted_names)):
            if name not in self.graph.formulas:  # a question's own name comes first
                known.setdefault(name, value)
        if self.stories:
            known["story"] = self.stories[values["story"]]
        if variables := [name for part in self.all_parts for name in part.variables if with_variables]:
            from quizgen.formula import irrational

            known |= {name: irrational.symbol(name) for name in variables}
        return Scope(self.graph.formulas, known, stream)

    def any_story(self, stream: Stream) -> dict[str, Value]:
        """Returns the value that picks a story, if the question has any."""
        return {"story": list(self.stories)[stream.below(len(self.stories))]} if self.stories else {}

    @contextmanager
    def blamed(self, pinned: Collection[str] = ()) -> Iterator[None]:
        """Turns a formula's error into one that names this question's file."""
        try:
            yield
        except FormulaError as error:
            cure = f" Check the values set for {', '.join(pinned)}." if pinned else ""
            raise QuizgenError(f"{error}{cure}", self.source.file, error.place) from None

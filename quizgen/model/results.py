"""Verdicts and marks. Marks are exact fractions until they are printed."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from quizgen.model.exam import Student, name_of
from quizgen.model.slots import Phrase, in_english
from quizgen.model.submission import HandMark, Override
from quizgen.support.html_table import html_table

Verdict = Literal["correct", "follow_through", "partial", "wrong", "blank", "review"]


@dataclass(frozen=True, slots=True)
class Item:
    """A part of the exam, whatever label shuffling or a pool gave it on one sheet."""

    entry: int  # its position in Exam.entries
    question: str  # the id
    part: str  # the name

    @property
    def name(self) -> str:
        """Returns what a teacher calls it in a command."""
        return f"{self.question}.{self.part}"


@dataclass(frozen=True, slots=True)
class PartResult:
    label: str
    item: Item
    typed: str
    read_as: str | None
    verdict: Verdict
    marks: Fraction | None  # None while it awaits review
    out_of: Fraction
    mistake: str | None = None
    note: str = ""  # why it is in review, or how the verdict was reached
    suggestions: tuple[str, ...] = ()  # for review: what the student may have meant
    override: Override | None = None
    note_phrase: Phrase | None = field(default=None, compare=False, repr=False)  # the note, for translating
    hand_mark: HandMark | None = None  # if a person has marked or commented on this very answer


def part_row(part: PartResult) -> dict[str, Any]:
    """Returns a part's result in plain types. The names are public."""
    return {
        "label": part.label,
        "question": part.item.question,
        "part": part.item.part,
        "typed": part.typed,
        "read_as": part.read_as,
        "verdict": part.verdict,
        "marks": None if part.marks is None else float(part.marks),
        "out_of": float(part.out_of),
        "mistake": part.mistake,
    }


def total_row(result: "SheetResult | Score") -> dict[str, Any]:
    """Returns a sheet's total in plain types. The names are public."""
    total = None if result.total is None else float(result.total)
    return _whose(result) | {"total": total, "out_of": float(result.out_of), "pending": result.pending}


def _whose(result: "SheetResult | Score") -> dict[str, Any]:
    who = result.student
    return {"student": who and who.id, "name": who and who.name, "sheet": result.sheet}


def with_marks(result: PartResult, marks: Fraction, phrase: Phrase | None = None) -> PartResult:
    """Gives the result these marks, with the verdict that goes with them."""
    if not result.out_of:  # 0 of 0 says nothing about the answer
        return result
    verdict: Verdict = "wrong" if not marks else "correct" if marks == result.out_of else "partial"
    mistake = None if verdict == "correct" else result.mistake
    return replace(
        result,
        verdict=verdict,
        marks=marks,
        mistake=mistake,
        note=in_english(phrase or ""),
        note_phrase=phrase,
        suggestions=(),
    )


@dataclass(frozen=True, slots=True)
class SheetResult:
    sheet: str  # the code
    student: Student | None
    parts: tuple[PartResult, ...]
    total: Fraction | None  # None for an absent student, who is not given zero
    out_of: Fraction
    pending: int  # answers awaiting review; while there are any, the total is provisional

    @property
    def absent(self) -> bool:
        return self.total is None

    def rows(self) -> list[dict[str, Any]]:
        """Returns a row for each part, as `pandas.DataFrame` takes them. An absent student has none."""
        return [] if self.absent else [_whose(self) | part_row(part) for part in self.parts]

    def _repr_html_(self) -> str:
        total = "absent" if self.total is None else f"{float(self.total):g} of {float(self.out_of):g}"
        caption = f"{name_of(self.student, self.sheet)}: {total}{', provisional' * bool(self.pending)}."
        return html_table(caption, [] if self.absent else list(map(part_row, self.parts)))


@dataclass(frozen=True, slots=True, eq=False)
class Place:
    """Where a part is on a sheet, and what it is worth. Sheets share these, so identity is enough."""

    label: str
    item: Item
    out_of: Fraction


@dataclass(frozen=True, slots=True)
class Score:
    """A sheet's marks without its answers, which is much quicker to read for a whole class."""

    sheet: str
    student: Student | None
    places: tuple[Place, ...]
    marks: tuple[Fraction | None, ...]  # one for each place
    verdicts: tuple[Verdict, ...]
    total: Fraction | None
    out_of: Fraction
    pending: int

    @classmethod
    def of(cls, result: SheetResult) -> "Score":
        return cls(
            result.sheet,
            result.student,
            tuple(Place(x.label, x.item, x.out_of) for x in result.parts),
            tuple(x.marks for x in result.parts),
            tuple(x.verdict for x in result.parts),
            result.total,
            result.out_of,
            result.pending,
        )

    @property
    def absent(self) -> bool:
        return self.total is None

"""Lays a class's results out as arrays, with a row for each student who sat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from quizgen.model.exam import Exam
from quizgen.model.question import Part, Question
from quizgen.model.results import Item, PartResult, SheetResult

Floats = NDArray[np.float64]
Outcome = Literal["full", "follow_through", "partial", "wrong", "blank", "pending", "dropped"]

# Marks are exact, but their sums as floats are not: closer than this is the same.
EPSILON = 1e-9
Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Column:
    """Holds one item and every answer given to it."""

    item: Item
    question: Question
    part: Part
    rows: tuple[int, ...]  # the student who gave each answer
    answers: tuple[PartResult, ...]
    outcomes: tuple[Outcome, ...]

    def count(self) -> Counter[Outcome]:
        return Counter(self.outcomes)

    @property
    def is_unmarked(self) -> bool:
        """Whether only its blanks have marks so far, which say nothing of how the class did."""
        return "pending" in self.outcomes and set(self.outcomes) <= {"pending", "blank"}


@dataclass(frozen=True, slots=True)
class Tally:
    """Each student's marks on some of the exam. Answers that await a person are in neither array."""

    earned: Floats
    possible: Floats

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(self.earned - other.earned, self.possible - other.possible)

    @property
    def known(self) -> NDArray[np.bool_]:
        """Returns whether each student has any decided marks."""
        return self.possible > EPSILON

    @property
    def shares(self) -> Floats:
        """Returns each student's share from 0 to 1, or NaN if unknown. Rounded so that equal marks tie."""
        shares = np.full(len(self.earned), np.nan)
        np.divide(self.earned, self.possible, out=shares, where=self.known)
        return shares.round(12)


@dataclass(frozen=True, slots=True)
class Scores:
    """A class's marks as a table, with a row for each student who sat and a column for each item."""

    sheets: tuple[SheetResult, ...]
    columns: tuple[Column, ...]  # in the order of the exam file; only items that somebody was set
    earned: Floats  # students by columns
    possible: Floats  # 0 where the part was not set, was dropped or awaits a person
    total: Tally

    def tally(self, columns: Sequence[int]) -> Tally:
        """Adds up each student's marks in these columns."""
        return Tally(self.earned[:, columns].sum(axis=1), self.possible[:, columns].sum(axis=1))


@dataclass(frozen=True, slots=True)
class Estimate:
    """A statistic and its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Withheld:
    """Stands in for a statistic that these results cannot support."""

    reason: Literal["too_few", "no_spread", "nothing_else"]
    students: int  # how many it would have rested on


def tabulate(exam: Exam, results: Sequence[SheetResult]) -> Scores:
    """Builds the table of marks, leaving out absent students."""
    sheets = tuple(result for result in results if not result.absent)
    columns = _columns(exam, sheets)
    earned = np.zeros((len(sheets), len(columns)), order="F")
    possible = np.zeros_like(earned)
    for index, column in enumerate(columns):
        for row, answer in zip(column.rows, column.answers, strict=True):
            if answer.marks is not None and answer.out_of:
                earned[row, index] = float(answer.marks)
                possible[row, index] = float(answer.out_of)
    return Scores(sheets, columns, earned, possible, Tally(earned.sum(axis=1), possible.sum(axis=1)))


def varies(values: Floats) -> bool:
    return bool(np.ptp(values) > EPSILON)


def _columns(exam: Exam, sheets: Sequence[SheetResult]) -> tuple[Column, ...]:
    parts = {
        Item(position, question.id, part.name): (question, part)
        for position, entry in enumerate(exam.entries)
        for question in entry.questions
        for part in question.parts
    }
    given: dict[Item, tuple[list[int], list[PartResult]]] = {item: ([], []) for item in parts}
    for row, sheet in enumerate(sheets):
        for answer in sheet.parts:
            rows, answers = given[answer.item]
            rows.append(row)
            answers.append(answer)
    return tuple(
        Column(item, *parts[item], tuple(rows), tuple(answers), tuple(map(_outcome, answers)))
        for item, (rows, answers) in given.items()
        if rows
    )


def _outcome(answer: PartResult) -> Outcome:
    """Classifies an answer, by its marks before its verdict, because an override changes the marks only."""
    if not answer.out_of:
        return "dropped"
    if answer.marks is None:
        return "pending"
    if answer.verdict == "follow_through" and answer.override is None:
        return "follow_through"
    if not answer.marks:
        return "blank" if answer.verdict == "blank" else "wrong"
    return "full" if answer.marks >= answer.out_of else "partial"

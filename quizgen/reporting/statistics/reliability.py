"""Measures how far the totals can be trusted: Cronbach's alpha and the standard error of measurement."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from quizgen.model.results import SheetResult
from quizgen.reporting.statistics.scores import Z_95, Estimate, Floats, Scores, Withheld, varies

MIN_FOR_RELIABILITY = 20


@dataclass(frozen=True, slots=True)
class Reliability:
    alpha: Estimate  # over whole questions, because one slip can cost several parts of a question
    standard_error: float  # as a share of full marks
    students: int
    questions: int
    alpha_by_part: float | None  # the usual, inflated figure; None if students were set different parts


def measure_reliability(scores: Scores) -> Reliability | Withheld:
    rows = [row for row, sheet in enumerate(scores.sheets) if not sheet.pending and sheet.out_of]
    students = len(rows)
    if students < MIN_FOR_RELIABILITY:
        return Withheld("too_few", students)
    by_question = _shares_by_question([scores.sheets[row] for row in rows])
    questions = by_question.shape[1]
    if questions < 2:
        return Withheld("nothing_else", students)
    totals = by_question.sum(axis=1)
    if not varies(totals):
        return Withheld("no_spread", students)
    alpha = _cronbach_alpha(by_question)
    # Bonett's interval: log(1 - alpha) is close to normal.
    factor = math.exp(Z_95 * math.sqrt(2 * questions / ((questions - 1) * (students - 2))))
    # A negative alpha means that all of the spread is error; there cannot be more than that.
    error = float(totals.std(ddof=1)) * math.sqrt(1 - max(alpha, 0))
    return Reliability(
        alpha=Estimate(alpha, 1 - (1 - alpha) * factor, 1 - (1 - alpha) / factor),
        standard_error=error,
        students=students,
        questions=questions,
        alpha_by_part=_alpha_by_part(scores, rows),
    )


def _cronbach_alpha(marks: Floats) -> float:
    count = marks.shape[1]
    ratio = float(marks.var(axis=0).sum() / marks.sum(axis=1).var())
    return min(count / (count - 1) * (1 - ratio), 1.0)


def _alpha_by_part(scores: Scores, rows: list[int]) -> float | None:
    possible = scores.possible[rows]
    if (possible != possible[0]).any():
        return None
    counted = possible[0] > 0
    return _cronbach_alpha(scores.earned[rows][:, counted]) if counted.sum() > 1 else None


def _shares_by_question(sheets: list[SheetResult]) -> Floats:
    """Returns what each question adds to each student's share of the marks.

    A column is a place in the exam file, so questions picked from one pool share columns. Within a pool
    they are taken in order of id, so that the order on the sheet makes no difference.
    """
    columns: dict[tuple[int, int], Floats] = defaultdict(lambda: np.zeros(len(sheets)))
    for row, sheet in enumerate(sheets):
        earned: dict[tuple[int, str], float] = defaultdict(float)
        for part in sheet.parts:
            if part.out_of:
                earned[part.item.entry, part.item.question] += float(part.marks or 0)
        picks: dict[int, int] = defaultdict(int)
        out_of = float(sheet.out_of)
        for (entry, _), marks in sorted(earned.items()):
            columns[entry, picks[entry]][row] = marks / out_of
            picks[entry] += 1
    return np.column_stack(list(columns.values()))

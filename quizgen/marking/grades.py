"""Turns totals into grades. Exact, so that a total on a boundary gets the higher grade."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from quizgen.kinds import KINDS
from quizgen.model.exam import Exam
from quizgen.model.results import Item, Score, SheetResult


@dataclass(frozen=True, slots=True)
class GradeBand:
    name: str | None  # None for totals below every boundary
    least: Fraction  # percentage
    students: int


@dataclass(frozen=True, slots=True)
class Grades:
    bands: tuple[GradeBand, ...]  # highest first
    undecided: int  # students whose grade depends on an answer that awaits review


def grade_of(total: Fraction, out_of: Fraction, boundaries: Mapping[str, Fraction]) -> str | None:
    """Returns the highest grade whose least percentage the total reaches, if there is one."""
    reached = [name for name, least in boundaries.items() if out_of and 100 * total >= least * out_of]
    return max(reached, key=boundaries.__getitem__, default=None)


def marks_at_stake(result: SheetResult | Score) -> Fraction:
    """Returns what the answers that await review are worth."""
    if not result.pending:
        return Fraction(0)
    score = Score.of(result) if isinstance(result, SheetResult) else result
    return sum(
        (x.out_of for x, mark in zip(score.places, score.marks, strict=True) if mark is None), Fraction(0)
    )


def possible_grades(
    result: SheetResult | Score, boundaries: Mapping[str, Fraction]
) -> tuple[str | None, str | None]:
    """Returns the worst and the best grade that review could leave a student who sat the exam with."""
    total = result.total or Fraction(0)
    best = total + marks_at_stake(result)
    return grade_of(total, result.out_of, boundaries), grade_of(best, result.out_of, boundaries)


def count_grades(results: Sequence[SheetResult], boundaries: Mapping[str, Fraction]) -> Grades | None:
    """Counts the students with each grade. Returns None if the exam has no boundaries."""
    if not boundaries:
        return None
    counts: Counter[str | None] = Counter()
    undecided = 0
    for result in results:
        if result.total is None or not result.out_of:
            continue
        worst, best = possible_grades(result, boundaries)
        if worst == best:
            counts[worst] += 1
        else:
            undecided += 1
    highest_first = sorted(boundaries, key=boundaries.__getitem__, reverse=True)
    bands = [GradeBand(name, boundaries[name], counts[name]) for name in highest_first]
    if bands[-1].least > 0:
        bands.append(GradeBand(None, Fraction(0), counts[None]))
    return Grades(tuple(bands), undecided)


def count_unmarked(exam: Exam, scores: Iterable[Score]) -> int:
    """Counts the written answers that nobody has marked yet. They are among those pending."""
    written = {
        Item(at, question.id, part.name)
        for at, entry in enumerate(exam.entries)
        for question in entry.questions
        for part in question.parts
        if KINDS[part.kind].is_marked_by_hand
    }
    return sum(
        mark is None and place.item in written
        for score in scores
        if score.pending
        for place, mark in zip(score.places, score.marks, strict=True)
    )

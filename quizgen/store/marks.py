"""Marks what exam.db holds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from quizgen.marking.amendments import Amendment, NewTolerance, amended
from quizgen.marking.counting import answers_that_count, overrides_in_force, standing
from quizgen.marking.mark import mark_sheet
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.model.submission import Override, Response
from quizgen.store.database import Store
from quizgen.store.moodle import attempt_codes
from quizgen.store.sheets import all_sheets, sheet_codes
from quizgen.store.submissions import overrides_of, submissions_of, submitted_codes
from quizgen.support.errors import Problem
from quizgen.support.progress import Progress, tracked


@dataclass(frozen=True, slots=True)
class Graded:
    students: tuple[SheetResult, ...]  # all for whom anything came in, if only an empty row
    absent: tuple[SheetResult, ...]  # all who gave no answer; their total is None
    problems: tuple[Problem, ...]  # input that was refused
    notices: tuple[Problem, ...]
    own: SheetResult | None = None  # if one student's text form was marked, or the exam has one sheet


def stored_answers(store: Store, code: str) -> dict[str, Response]:
    """Returns the answers that count, by label."""
    return answers_that_count(standing(submissions_of(store, code)))


def stored_overrides(store: Store, code: str) -> dict[str, Override]:
    """Returns the decisions in force, by label."""
    return overrides_in_force(override for _, override in overrides_of(store, code))


def mark_stored(store: Store, sheet: Sheet) -> SheetResult:
    answers, overrides = stored_answers(store, sheet.code), stored_overrides(store, sheet.code)
    return mark_sheet(sheet, answers, overrides, store.exam.decimal_mark)


def mark_class(store: Store) -> Iterator[SheetResult]:
    """Marks every sheet, in the order of the roster, absent students included."""
    with store.transaction(write=False):
        yield from mark_sheets(store, all_sheets(store))


def mark_sheets(store: Store, sheets: Iterable[Sheet]) -> Iterator[SheetResult]:
    """Marks the sheets. Copies that nobody answered are left out once Moodle has used their variants."""
    has_attempts = bool(attempt_codes(store))
    for sheet in sheets:
        result = mark_stored(store, sheet)
        if sheet.student or not (has_attempts and result.absent):
            yield result


def grade_store(store: Store, tolerance: Fraction | None = None, progress: Progress | None = None) -> Graded:
    """Marks the whole class. A `tolerance` applies to this marking alone."""
    notices: tuple[Problem, ...] = ()
    with store.transaction(write=False):
        exam = store.exam
        if tolerance is not None:
            exam = amended(exam, [Amendment("tolerance", tolerance=NewTolerance(absolute=tolerance))])
            notices = (
                Problem("That tolerance is for this run only. `quizgen regrade --tolerance` keeps one."),
            )
        sheets = tracked(all_sheets(store, exam), len(sheet_codes(store)), "Marking", progress)
        results = list(mark_sheets(store, sheets))
        submitted = submitted_codes(store)
    students = tuple(result for result in results if result.sheet in submitted or not result.absent)
    return Graded(students, tuple(result for result in results if result.absent), (), notices)

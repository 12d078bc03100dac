"""Reads the marks that stand, of one sheet or of the class."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from quizgen.marking.amendments import Amendment, NewTolerance, amended
from quizgen.marking.mark import mark_sheet
from quizgen.model.imports import Imported
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.store.database import Store
from quizgen.store.moodle import attempt_codes
from quizgen.store.recording import marked_sheets
from quizgen.store.recording import stored_answers as stored_answers
from quizgen.store.recording import stored_overrides as stored_overrides
from quizgen.store.sheets import all_sheets, sheet_codes
from quizgen.store.submissions import submitted_codes
from quizgen.support.errors import Problem
from quizgen.support.progress import Progress, tracked
from quizgen.support.text import count


@dataclass(frozen=True, slots=True)
class Graded:
    students: tuple[SheetResult, ...]  # all for whom anything came in, if only an empty row
    absent: tuple[SheetResult, ...]  # all who gave no answer; their total is None
    problems: tuple[Problem, ...]  # input that was refused
    notices: tuple[Problem, ...]
    own: SheetResult | None = None  # if one student's text form was marked, or the exam has one sheet
    imports: tuple[Imported, ...] = ()  # what each file did


def mark_stored(store: Store, sheet: Sheet) -> SheetResult:
    """Returns a sheet's marks, including any that the open transaction has changed."""
    return next(marked_sheets(store, [sheet])).result


def mark_class(store: Store) -> Iterator[SheetResult]:
    """Yields every sheet's marks, in the order of the roster, absent students included."""
    with store.transaction(write=False):
        yield from mark_sheets(store, all_sheets(store))


def mark_sheets(store: Store, sheets: Iterable[Sheet]) -> Iterator[SheetResult]:
    """Yields the sheets' marks. Unanswered copies are left out once Moodle has used their variants."""
    return _listed(store, (marked.result for marked in marked_sheets(store, sheets)))


def _listed(store: Store, results: Iterable[SheetResult]) -> Iterator[SheetResult]:
    has_attempts = bool(attempt_codes(store))
    return (x for x in results if x.student or not (has_attempts and x.absent))


def grade_store(store: Store, tolerance: Fraction | None = None, progress: Progress | None = None) -> Graded:
    """Returns the marks of the whole class. A `tolerance` applies to this marking alone."""
    with store.transaction(write=False):
        total = len(sheet_codes(store))
        if tolerance is None:
            marked = list(marked_sheets(store, tracked(all_sheets(store), total, "Marking", progress)))
            results = [x.result for x in marked]
            notices = _about_differences([x.differing for x in marked])
        else:
            exam = amended(store.exam, [Amendment("tolerance", tolerance=NewTolerance(absolute=tolerance))])
            results = [
                mark_sheet(
                    x, stored_answers(store, x.code), stored_overrides(store, x.code), exam.decimal_mark
                )
                for x in tracked(all_sheets(store, exam), total, "Marking", progress)
            ]
            notices = (
                Problem("That tolerance is for this run only. `quizgen regrade --tolerance` keeps one."),
            )
        results = list(_listed(store, results))
        submitted = submitted_codes(store)
    students = tuple(result for result in results if result.sheet in submitted or not result.absent)
    return Graded(students, tuple(result for result in results if result.absent), (), notices)


def _about_differences(differing: Iterable[int]) -> tuple[Problem, ...]:
    if not (sheets := [marks for marks in differing if marks]):
        return ()
    message = (
        f"This release of quizgen would give {count(sum(sheets), 'mark')} differently, on "
        f"{count(len(sheets), 'sheet')}. The recorded marks stand. `quizgen regrade DIR --remark` shows them."
    )
    return (Problem(message),)


def take_upgrade_notices(store: Store) -> tuple[Problem, ...]:
    """Returns, once, what the upgrade from format 1 found in results/marks.csv."""
    if messages := store.connection.execute("SELECT message FROM upgrade_notices").fetchall():
        with store.if_writable():
            store.connection.execute("DELETE FROM upgrade_notices")
    return tuple(Problem(message) for (message,) in messages)

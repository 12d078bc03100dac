"""Exports the marks: as a spreadsheet, and as files for the gradebooks of Moodle and Canvas."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

from quizgen.analysis.grades import marks_at_stake
from quizgen.bank.exam import Student
from quizgen.errors import Problem, QuizgenError, suggest
from quizgen.marking.results import SheetResult
from quizgen.operations.exports.request import Exported, ExportRequest
from quizgen.operations.marks import mark_class
from quizgen.operations.phrases import first_few
from quizgen.operations.results import RESULTS_FOLDER, SPREADSHEET_FILE
from quizgen.output.files import write_file
from quizgen.output.spreadsheets.gradebooks import Gradebook, canvas_gradebook, moodle_gradebook
from quizgen.output.spreadsheets.marks import marks_xlsx
from quizgen.output.spreadsheets.writing import rounded
from quizgen.store.database import Store

# What each choice does to a student with answers that await review.
PENDING = {"skip": "left out", "zero": "given no marks for them", "full": "given full marks for them"}
_MOST_NAMED = 10

Marks = Sequence[tuple[Student, Fraction]]


def export_xlsx(store: Store, request: ExportRequest) -> Exported:
    wanted = set(request.codes)
    results = [each for each in mark_class(store) if each.sheet in wanted]
    path = request.file(store.folder / SPREADSHEET_FILE)
    write_file(path, marks_xlsx(results, store.exam))
    waiting = [each.student or Student(each.sheet) for each in results if each.pending]
    return Exported((path,), _about(waiting, "Provisional, as answers await review"))


def export_moodle_grades(store: Store, request: ExportRequest) -> Exported:
    return _export_gradebook(store, request, "Moodle", moodle_gradebook)


def export_canvas_grades(store: Store, request: ExportRequest) -> Exported:
    return _export_gradebook(store, request, "Canvas", canvas_gradebook)


def _export_gradebook(
    store: Store, request: ExportRequest, system: str, write: Callable[[str, Marks], Gradebook]
) -> Exported:
    everyone, wanted = list(mark_class(store)), set(request.codes)
    results = [each for each in everyone if each.sheet in wanted]
    students = [(each.student, each) for each in results if each.student]
    if not students:
        raise QuizgenError(
            f"this exam has no roster, so {system} could not tell whose marks they are. Use --format xlsx."
        )
    waiting = [student for student, each in students if each.pending]
    treatment = _treatment(request.pending, waiting, store.folder)
    # A gradebook has one maximum, but dropping a pooled part leaves sheets with different ones.
    most = max((each.out_of for each in everyone if each.student and not each.absent), default=Fraction(0))
    marks = [
        (student, mark * most / each.out_of)
        for student, each in students
        if each.out_of and (mark := _mark(each, request.pending)) is not None
    ]
    book = write(store.exam.paper.title, marks)
    if len(book.left_out) == len(marks):
        cause = (
            f"the roster has no email or id by which {system} could find a student"
            if marks
            else "nobody has a final mark yet"
        )
        raise QuizgenError(f"there is nothing to export: {cause}.", store.folder)
    path = request.file(store.folder / RESULTS_FOLDER / f"{request.format}.csv")
    write_file(path, book.content)
    sat = [(student, each.out_of) for student, each in students if not each.absent]
    notices = (
        *_about([student for student, each in students if each.absent], "Absent, and so left out"),
        *_about(waiting, f"With answers that await review, and {treatment}"),
        *_about(
            book.left_out,
            f"Left out, as {system} could not find them by {book.matched_by}; enter them by hand",
        ),
        *_about(
            [Student(each.sheet) for each in results if not each.student and not each.absent],
            "Left out, as they are on no roster",
        ),
        *_about(
            [student for student, out_of in sat if not out_of], "Left out, as none of their parts counts"
        ),
        *_about(
            [student for student, out_of in sat if 0 < out_of < most],
            "Scaled up to the same percentage, as they were marked out of less than the others",
        ),
        Problem(
            f"Marks are out of {rounded(most)}: set that maximum in {system} first. "
            f"Students are matched by {book.matched_by}."
        ),
    )
    return Exported((path,), notices)


def _treatment(pending: str | None, waiting: Sequence[Student], folder: Path) -> str:
    if pending is not None and pending not in PENDING:
        raise QuizgenError(
            f"there is no way '{pending}' to treat pending answers. {suggest(pending, PENDING)}"
        )
    if pending is None and waiting:
        raise QuizgenError(
            f"these marks are not final, as answers await review: {_names(waiting)}. Decide them with "
            f"`quizgen review {folder}`, or add --pending skip (leave those students out), zero or full "
            "(what those answers earn)."
        )
    return PENDING.get(pending or "", "")


def _mark(result: SheetResult, pending: str | None) -> Fraction | None:
    if result.total is None or (result.pending and pending == "skip"):
        return None
    return result.total + (marks_at_stake(result) if pending == "full" else 0)


def _about(students: Sequence[Student], what: str) -> tuple[Problem, ...]:
    return (Problem(f"{what}: {_names(students)}."),) if students else ()


def _names(students: Sequence[Student]) -> str:
    return first_few([student.id for student in students], _MOST_NAMED)

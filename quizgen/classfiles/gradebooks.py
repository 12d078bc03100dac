"""Exports the marks as a spreadsheet, and for the gradebooks of Moodle and Canvas.

Neither gradebook file ever has a blank mark, which would erase the one that is there.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from quizgen.classfiles.headings import is_canvas, simplify
from quizgen.classfiles.marks import RESULTS_FOLDER, SPREADSHEET_FILE, marks_xlsx
from quizgen.classfiles.matching import fold
from quizgen.classfiles.tables.output import csv_bytes, escape
from quizgen.documents.options import Exported, ExportRequest
from quizgen.marking.grades import marks_at_stake
from quizgen.model.exam import Student
from quizgen.model.results import SheetResult
from quizgen.store.database import Store
from quizgen.store.marks import mark_class
from quizgen.support.errors import Problem, QuizgenError, suggest
from quizgen.support.files import write_file
from quizgen.support.numbers import rounded_decimal
from quizgen.support.text import first_few

_CANVAS_COLUMNS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")
_CANVAS_KEYS = ("ID", "SIS User ID", "SIS Login ID", "Student")
_CANVAS_OPTIONAL = ("Integration ID", "Root Account")
_CANVAS_TOTAL = re.compile(r"\b(Current|Final|Override) (?=Score|Points|Grade)")

# What each choice does to a student with answers that await review.
PENDING = {"skip": "left out", "zero": "given no marks for them", "full": "given full marks for them"}
_MAX_NAMED = 10

Marks = Sequence[tuple[Student, Fraction]]


@dataclass(frozen=True, slots=True)
class Gradebook:
    content: bytes
    matched_by: str  # the column by which the gradebook will find each student
    left_out: tuple[Student, ...] = ()  # those whom it could not find
    advice: tuple[Problem, ...] = ()


def moodle_gradebook(title: str, marks: Sequence[tuple[Student, Fraction]]) -> Gradebook:
    """Returns the gradebook for Moodle.

    Moodle finds students by one column, and abandons the whole import if it misses any of them.
    """
    fields: dict[str, Callable[[Student], str]] = {
        "Email address": lambda student: student.email,
        "Username": lambda student: _column(student, "Username"),
        "ID number": _moodle_id_number,
    }
    keys = {field: _usable([key(student) for student, _ in marks]) for field, key in fields.items()}
    field = max(keys, key=lambda field: sum(map(bool, keys[field])))
    rows = [
        [key, str(rounded_decimal(mark))] for key, (_, mark) in zip(keys[field], marks, strict=True) if key
    ]
    left_out = tuple(student for key, (student, _) in zip(keys[field], marks, strict=True) if not key)
    return Gradebook(csv_bytes([[field, _one_line(title)], *rows]), field, left_out)


def canvas_gradebook(title: str, marks: Sequence[tuple[Student, Fraction]]) -> Gradebook:
    """Returns the gradebook for Canvas.

    There is no `Points Possible` row, as it would change the maximum of the assignment.
    """
    from_canvas = any(_canvas_identity(student)["ID"] for student, _ in marks)
    headings = [
        heading
        for heading in _CANVAS_COLUMNS
        if heading not in _CANVAS_OPTIONAL or any(_column(student, heading) for student, _ in marks)
    ]
    rows, left_out = [], []
    for student, mark in marks:
        cells = _canvas_identity(student)
        if any(cells[key] and escape(cells[key]) == cells[key] for key in _CANVAS_KEYS):
            rows.append(
                [cells["Student"], *(cells[heading] for heading in headings), str(rounded_decimal(mark))]
            )
        else:
            left_out.append(student)
    content = csv_bytes([["Student", *headings, _canvas_title(title)], *rows], byte_order_mark=False)
    advice = f"Canvas looks for a published assignment titled exactly '{_canvas_title(title)}'."
    if _canvas_title(title) != _one_line(title):
        advice += f" It would misread '{_one_line(title)}', so rename the assignment first."
    return Gradebook(
        content,
        "ID" if from_canvas else "SIS User ID, SIS Login ID or name",
        tuple(left_out),
        (Problem(advice),),
    )


def is_gradebook_header(cells: Sequence[str], title: str) -> bool:
    """Returns whether these head a gradebook file that was written for an exam of this title."""
    if len(cells) == 2:
        return cells[1] == _one_line(title)
    is_canvas_file = list(cells[:1]) == ["Student"] and set(cells[1:-1]) <= set(_CANVAS_COLUMNS)
    return is_canvas_file and cells[-1] == _canvas_title(title)


def _column(student: Student, heading: str) -> str:
    wanted = simplify(heading)
    return next((cell for own, cell in student.columns if simplify(own) == wanted), "")


def _own_id(student: Student) -> str:
    """Returns the id, unless the email or the name only stands in for one."""
    return "" if student.id in (student.email, student.name) else student.id


def _moodle_id_number(student: Student) -> str:
    return "" if student.id == _column(student, "Username") else _own_id(student)


def _usable(keys: Sequence[str]) -> list[str]:
    """Blanks any key that is shared, or that must be escaped and would then match nobody."""
    counts = Counter(map(fold, keys))
    return [key if escape(key) == key and counts[fold(key)] == 1 else "" for key in keys]


def _from_canvas(student: Student) -> bool:
    return is_canvas([heading for heading, _ in student.columns])


def _canvas_identity(student: Student) -> dict[str, str]:
    cells = {heading: _column(student, heading) for heading in _CANVAS_COLUMNS}
    if any(simplify(heading) == "studentsisid" for heading, _ in student.columns):  # Canvas's class roster
        cells |= {"ID": _column(student, "Student ID"), "SIS User ID": _column(student, "Student SIS ID")}
    elif not _from_canvas(student):
        # `ID` is Canvas's own number. Any other there could hand the mark to a different student.
        login = cells["SIS Login ID"] or student.email
        cells |= {"ID": "", "SIS User ID": _own_id(student), "SIS Login ID": login}
    return {"Student": student.name or student.id, **cells}


def _canvas_title(title: str) -> str:
    """Returns a column title that Canvas accepts.

    Canvas skips a column named like one of its totals, and takes `(2026)` for an assignment's id.
    """
    return re.sub(r"\((\d+)\)", r"\1", _CANVAS_TOTAL.sub(r"\1 exam ", _one_line(title)))


def _one_line(title: str) -> str:
    return " ".join(title.split()) or "Exam"


def export_xlsx(store: Store, request: ExportRequest) -> Exported:
    wanted = set(request.codes)
    results = [result for result in mark_class(store) if result.sheet in wanted]
    path = request.file(store.folder / SPREADSHEET_FILE)
    write_file(path, marks_xlsx(results, store.exam))
    waiting = [result.student or Student(result.sheet) for result in results if result.pending]
    return Exported((path,), _about(waiting, "Provisional, as answers await review or marking"))


def export_moodle_grades(store: Store, request: ExportRequest) -> Exported:
    return _export_gradebook(store, request, "Moodle", moodle_gradebook)


def export_canvas_grades(store: Store, request: ExportRequest) -> Exported:
    return _export_gradebook(store, request, "Canvas", canvas_gradebook)


def _export_gradebook(
    store: Store, request: ExportRequest, system: str, write: Callable[[str, Marks], Gradebook]
) -> Exported:
    everyone, wanted = list(mark_class(store)), set(request.codes)
    results = [result for result in everyone if result.sheet in wanted]
    students = [(result.student, result) for result in results if result.student]
    if not students:
        raise QuizgenError(
            f"this exam has no roster, so {system} could not tell whose marks they are. Use --format xlsx."
        )
    waiting = [student for student, result in students if result.pending]
    treatment = _treatment(request.pending, waiting, store.folder)
    # A gradebook has one maximum, but dropping a pooled part leaves sheets with different ones.
    most = max(
        (result.out_of for result in everyone if result.student and not result.absent), default=Fraction(0)
    )
    marks = [
        (student, mark * most / result.out_of)
        for student, result in students
        if result.out_of and (mark := _mark(result, request.pending)) is not None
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
    sat = [(student, result.out_of) for student, result in students if not result.absent]
    notices = (
        *_about([student for student, result in students if result.absent], "Absent, and so left out"),
        *_about(waiting, f"With answers that await review or marking, and {treatment}"),
        *_about(
            book.left_out,
            f"Left out, as {system} could not find them by {book.matched_by}; enter them by hand",
        ),
        *_about(
            [Student(result.sheet) for result in results if not result.student and not result.absent],
            "Left out, as they are on no roster",
        ),
        *_about(
            [student for student, out_of in sat if not out_of], "Left out, as none of their parts counts"
        ),
        *_about(
            [student for student, out_of in sat if 0 < out_of < most],
            "Scaled up to the same percentage, as they were marked out of less than the others",
        ),
        *book.advice,
        Problem(
            f"Marks are out of {rounded_decimal(most)}: set that maximum in {system} first. "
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
            f"`quizgen review {folder}` (written ones with `quizgen mark`), or add --pending skip (leave "
            "those students out), zero or full (what those answers earn)."
        )
    return PENDING.get(pending or "", "")


def _mark(result: SheetResult, pending: str | None) -> Fraction | None:
    if result.total is None or (result.pending and pending == "skip"):
        return None
    return result.total + (marks_at_stake(result) if pending == "full" else 0)


def _about(students: Sequence[Student], what: str) -> tuple[Problem, ...]:
    return (Problem(f"{what}: {_names(students)}."),) if students else ()


def _names(students: Sequence[Student]) -> str:
    return first_few([student.id for student in students], _MAX_NAMED)

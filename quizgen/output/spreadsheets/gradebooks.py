"""Files of marks for the gradebooks of Moodle and Canvas.

Neither file ever has a blank mark, which would erase the one in the gradebook.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from quizgen.bank.exam import Student
from quizgen.intake.headings import is_canvas, simplify
from quizgen.intake.matching import fold
from quizgen.intake.tables.escaping import escape
from quizgen.output.spreadsheets.writing import csv_bytes, rounded

_CANVAS_COLUMNS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")
_CANVAS_KEYS = ("ID", "SIS User ID", "SIS Login ID", "Student")
_CANVAS_OPTIONAL = ("Integration ID", "Root Account")
_CANVAS_TOTAL = re.compile(r"\b(Current|Final|Override) (?=Score|Points|Grade)")


@dataclass(frozen=True, slots=True)
class Gradebook:
    content: bytes
    matched_by: str  # the column by which the gradebook will find each student
    left_out: tuple[Student, ...] = ()  # those whom it could not find


def moodle_gradebook(title: str, marks: Sequence[tuple[Student, Fraction]]) -> Gradebook:
    """Moodle finds students by one column, and abandons the whole import if it misses any of them."""
    fields: dict[str, Callable[[Student], str]] = {
        "Email address": lambda student: student.email,
        "Username": lambda student: _column(student, "Username"),
        "ID number": _moodle_id_number,
    }
    keys = {field: _usable([key(student) for student, _ in marks]) for field, key in fields.items()}
    field = max(keys, key=lambda field: sum(map(bool, keys[field])))
    rows = [[key, str(rounded(mark))] for key, (_, mark) in zip(keys[field], marks, strict=True) if key]
    left_out = tuple(student for key, (student, _) in zip(keys[field], marks, strict=True) if not key)
    return Gradebook(csv_bytes([[field, _one_line(title)], *rows]), field, left_out)


def canvas_gradebook(title: str, marks: Sequence[tuple[Student, Fraction]]) -> Gradebook:
    """There is no `Points Possible` row, as it would change the maximum of the assignment."""
    from_canvas = any(_from_canvas(student) for student, _ in marks)
    headings = [
        heading
        for heading in _CANVAS_COLUMNS
        if heading not in _CANVAS_OPTIONAL or any(_column(student, heading) for student, _ in marks)
    ]
    rows, left_out = [], []
    for student, mark in marks:
        cells = _canvas_identity(student)
        if any(cells[key] and escape(cells[key]) == cells[key] for key in _CANVAS_KEYS):
            rows.append([cells["Student"], *(cells[heading] for heading in headings), str(rounded(mark))])
        else:
            left_out.append(student)
    content = csv_bytes([["Student", *headings, _canvas_title(title)], *rows], byte_order_mark=False)
    return Gradebook(content, "ID" if from_canvas else "SIS User ID, SIS Login ID or name", tuple(left_out))


def _column(student: Student, heading: str) -> str:
    wanted = simplify(heading)
    return next((cell for own, cell in student.columns if simplify(own) == wanted), "")


def _own_id(student: Student) -> str:
    """The id, unless the email or the name only stands in for one."""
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
    if not _from_canvas(student):
        # `ID` is Canvas's own number. Any other there could hand the mark to a different student.
        login = cells["SIS Login ID"] or student.email
        cells |= {"ID": "", "SIS User ID": _own_id(student), "SIS Login ID": login}
    return {"Student": student.name or student.id, **cells}


def _canvas_title(title: str) -> str:
    """Canvas skips a column named like one of its totals, and takes `(2026)` for an assignment's id."""
    return re.sub(r"\((\d+)\)", r"\1", _CANVAS_TOTAL.sub(r"\1 exam ", _one_line(title)))


def _one_line(title: str) -> str:
    return " ".join(title.split()) or "Exam"

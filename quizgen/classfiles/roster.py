"""Reads a list of students, as a registry, an LMS or a teacher saved it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from quizgen.classfiles.headings import Role, columns_by_role, is_canvas, simplify
from quizgen.classfiles.matching import fold
from quizgen.classfiles.tables.files import read_tables
from quizgen.classfiles.tables.table import Mangled, Row, Table, excerpt
from quizgen.model.exam import Student
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.text import first_few

LONGEST_CELL = 200
_IDENTITY: tuple[Role, ...] = ("id", "student", "email", "name", "first", "last")
_CANVAS_EXTRAS = ("section", "integrationid", "rootaccount")
_CANVAS_TEST_STUDENT = ("studenttest", "teststudent")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)
_MARKUP = re.compile(r"[<>{}\[\]%]| = ")  # a file of some other kind, not a bare list of names
_SUMMARY = re.compile(r"(?:grand |overall )?(?:total|average)\b[^@]*|\d+ (?:students|rows)", re.I)
_MAX_FAULTS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Roster:
    students: tuple[Student, ...]
    notices: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class _Layout:
    """Which columns hold what."""

    id: int | None
    email: int | None
    name: tuple[int, ...]
    kept: tuple[tuple[str, int], ...] = ()  # for Student.columns


def read_roster(path: Path) -> Roster:
    tables = read_tables(path)
    headed = ((table, header) for table in tables if (header := _header(table)))
    table, header = next(headed, (tables[0], None))
    rows = list(table.below(header) if header else table.rows())
    _refuse(table, [(row, row.fault) for row in rows if row.fault])
    notices = [f"Only the worksheet '{table.worksheet}' was read."] if table.worksheet else []
    if header:
        if is_canvas(header.cells):
            rows = [row for row in rows if _is_canvas_student(row, header)]
        layout = _layout_from_header(header, rows, notices)
    else:
        rows = list(dropwhile(_is_title, rows)) if not _is_title(rows[-1]) else rows
        layout = _layout_from_cells(table, rows)
        first = excerpt(" ".join(rows[0].cells))
        notices.append(f"No header was found, so every row from {first} down was taken as a student.")
    students = _students(table, rows, layout, notices)
    if not students:
        raise QuizgenError("This roster has no students. Put one on each row under the header.", table.file)
    odd = [excerpt(student.name) for student in students if not student.name.isascii()]
    if table.legacy_encoding and odd:
        notices.append(
            f"This file is not UTF-8 and was read as {table.legacy_encoding}. "
            f"If a name is misspelt ({first_few(odd, 5)}), save it as CSV in UTF-8, or as xlsx."
        )
    return Roster(students, tuple(Problem(notice, table.file) for notice in notices))


def _header(table: Table) -> Row | None:
    """Returns the first row that names the most columns; a title such as `Students` names just one."""

    def fitness(row: Row) -> tuple[int, int]:
        roles = columns_by_role(row.cells)
        return sum(role in roles for role in _IDENTITY), min(2, sum(map(bool, row.cells)))

    best = max(table.head(), key=fitness)
    return best if fitness(best)[0] else None


def _is_canvas_student(row: Row, header: Row) -> bool:
    """Returns whether a Canvas row is a student's.

    The rows about posting and points have no ID, whatever their language.
    """
    id = [simplify(heading) for heading in header.cells].index("id")
    return bool(row.cell(id).strip()) and simplify("".join(row.cells[:id])) not in _CANVAS_TEST_STUDENT


def _layout_from_header(header: Row, rows: Sequence[Row], notices: list[str]) -> _Layout:
    roles = columns_by_role(header.cells)
    identity = {column for role in _IDENTITY for column in roles.get(role, ())}
    extras = {at for at, heading in enumerate(header.cells) if simplify(heading) in _CANVAS_EXTRAS}
    kept = tuple((header.cells[column].strip(), column) for column in sorted(identity | extras))
    people = [row for row in rows if any(row.cell(column).strip() for column in identity)]

    def filled(column: int) -> list[str]:
        return [cell for row in people if (cell := row.cell(column).strip())]

    used = {role: [column for column in roles.get(role, []) if filled(column)] for role in _IDENTITY}
    name = (*used["first"][:1], *(used["last"] or used["name"])[:1])
    if used["name"] and not used["first"]:
        name = (used["name"][0],)
    ids = used["id"]
    for column in used["student"][:1]:  # Canvas puts names under this heading, and quizgen ids
        if name or (not ids and _mostly(filled(column), _is_id)):
            ids = [*ids, column]
        else:
            name = (column,)
    emails = used["email"] or [column for column in ids if _mostly(filled(column), _is_email)]
    if not ids and (guess := _unnamed_id_column(header, people, identity)) is not None:
        ids = [guess]
        notices.append(f"The column {excerpt(header.cells[guess])} was taken as the student id.")
    complete = [column for column in ids if len(filled(column)) == len(people)]
    return _Layout(next(iter(complete or ids), None), next(iter(emails), None), name, kept)


def _unnamed_id_column(header: Row, rows: Sequence[Row], known: set[int]) -> int | None:
    """Returns a column under a heading such as `UCAS no.` or `Banner ID`, with a different id on each row."""
    for column, heading in enumerate(header.cells):
        if column not in known and re.search(r"(?i)\b(id|no|nr|number)\b|(?-i:ID)", heading):
            cells = {row.cell(column).strip() for row in rows}
            phone = re.search("(?i)phone|mobile|tel", heading)
            if not phone and len(cells) == len(rows) and all(len(c) > 3 and _is_id(c) for c in cells):
                return column
    return None


def _is_title(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell.strip()]
    return len(filled) == 1 and not _is_id(filled[0].strip()) and not _is_email(filled[0])


def _layout_from_cells(table: Table, rows: Sequence[Row]) -> _Layout:
    width = max(len(row.cells) for row in rows[:1000])
    sample = {at: [cell for row in rows[:1000] if (cell := row.cell(at).strip())] for at in range(width)}
    columns = {at: cells for at, cells in sample.items() if cells}
    emails = [at for at, cells in columns.items() if _mostly(cells, _is_email)]
    ids = [at for at, cells in columns.items() if _mostly(cells, _is_id) and at not in emails]
    names = tuple(at for at in columns if at not in emails + ids)
    # A first row that lacks the id or the email of the others is a title, or headings that are not known.
    odd_first = any(not _is_id(rows[0].cell(at).strip()) for at in ids[:1]) or any(
        not _is_email(rows[0].cell(at)) for at in emails[:1]
    )
    markup = any(_MARKUP.search(cell) for cells in columns.values() for cell in cells)
    if odd_first or markup or len(ids) > 1 or len(names) > 2:
        raise QuizgenError(
            "No header was recognised. Head the columns with 'id', 'name' and 'email'; any one is enough.",
            table.file,
            table.place(rows[0]),
        )
    return _Layout(next(iter(ids), None), next(iter(emails), None), names)


def _is_id(cell: str) -> bool:
    return " " not in cell and any(map(str.isdigit, cell))


def _is_email(cell: str) -> bool:
    return "@" in cell[1:]


def _mostly(cells: Sequence[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, cells)) >= len(cells)


def _students(table: Table, rows: Iterable[Row], layout: _Layout, notices: list[str]) -> tuple[Student, ...]:
    students, faults, without_id = [], [], []
    seen: dict[str, Row] = {}
    for row in rows:
        given_id, email = ("" if at is None else _tidy(row.cell(at)) for at in (layout.id, layout.email))
        name = _tidy(" ".join(row.cell(column) for column in layout.name))
        if _SUMMARY.fullmatch(given_id or name) or not any(map(str.isalnum, given_id + name + email)):
            notices.append(f"There is no student on {table.place(row)}, so it was passed over.")
            continue
        given_id = given_id if any(map(str.isalnum, given_id)) else ""  # a dash stands for none
        id = given_id or email or name
        if fault := _fault(row, layout, (id, name, email)):
            faults.append((row, fault))
        elif (earlier := seen.setdefault(fold(id), row)) is not row:
            cure = "Remove one of them, or give each an id of their own."
            faults.append((row, f"{excerpt(id)} is also on row {earlier.number}. {cure}"))
        if layout.id is not None and not given_id:
            without_id.append(f"{excerpt(id)} ({table.place(row)})")
        columns = tuple((heading, row.cell(column).strip()) for heading, column in layout.kept)
        students.append(Student(id, name, email, columns))
    _refuse(table, faults)
    if without_id:
        shown = ", ".join(without_id[:_MAX_FAULTS_SHOWN])
        notices.append(f"{len(without_id)} student(s) have no id, so the email or name stands in: {shown}.")
    return tuple(students)


def _fault(row: Row, layout: _Layout, texts: Iterable[str]) -> str:
    if max(map(len, texts)) > LONGEST_CELL:
        return f"An id, a name or an email may have at most {LONGEST_CELL} characters. Shorten it."
    cell = "" if layout.id is None else row.cell(layout.id)
    if isinstance(cell, Mangled) or _ROUNDED_NUMBER.fullmatch(cell):
        return (
            f"A spreadsheet has changed the id into {excerpt(cell)}. Format the column as text and retype it."
        )
    return ""


def _tidy(text: str) -> str:
    if formula := re.fullmatch(r'="([^"]*)"', text):  # how some exports protect leading zeros
        text = formula[1]
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text)).split()).strip(
        "\ufeff\u200b"
    )


def _refuse(table: Table, faults: Sequence[tuple[Row, str]]) -> None:
    if faults:
        (first, message), *others = faults[:_MAX_FAULTS_SHOWN]
        lines = [message, *(f"{table.place(row)}: {fault}" for row, fault in others)]
        if len(faults) > _MAX_FAULTS_SHOWN:
            lines.append(f"... and {len(faults) - _MAX_FAULTS_SHOWN:,} more rows.")
        raise QuizgenError("\n".join(lines), table.file, table.place(first))

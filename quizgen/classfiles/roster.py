"""Reads a list of students, as a registry, an LMS or a teacher saved it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

from quizgen.classfiles.cells import LONGEST_CELL, is_email, is_id, is_name, mostly
from quizgen.classfiles.headings import columns_by_role, is_canvas, simplify
from quizgen.classfiles.matching import fold
from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.roster_columns import Layout, find_header, find_layout
from quizgen.classfiles.tables.files import read_tables_with
from quizgen.classfiles.tables.table import Mangled, Row, Table, excerpt
from quizgen.model.exam import Student
from quizgen.support.errors import Problem, QuizgenError

MAX_SHEETS = 200_000
_CANVAS_TEST_STUDENT = ("studenttest", "teststudent")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)
_MARKUP = re.compile(r"[<>{}\[\]%]| = ")  # a file of some other kind, not a bare list of names
_SUMMARY = re.compile(r"(?:grand |overall )?(?:total|average)\b[^@]*|\d+ (?:students|rows)", re.I)
_CAPTION = re.compile(r"[^\W\d]{3} |:")  # such as "Group 2", where an id should be
_NO_STUDENTS = "This roster has no students. Put one on each row under the header."
_SPARE_ROWS = 1000  # that are no students
_MAX_FAULTS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Roster:
    students: tuple[Student, ...]
    notices: tuple[Problem, ...] = ()
    reading: str = ""  # which columns were taken as what, and the first student


def read_roster(path: Path, options: ReadOptions | None = None) -> Roster:
    table, header = _choose(read_tables_with(path, options))
    rows = list(islice(table.below(header) if header else table.rows(), MAX_SHEETS + _SPARE_ROWS + 1))
    _check_size(len(rows) - _SPARE_ROWS, table)
    _refuse(table, [(row, row.fault) for row in rows if row.fault])
    notices = [f"Only the worksheet '{table.worksheet}' was read."] if table.worksheet else []
    if header and is_canvas(header.cells):
        rows = [row for row in rows if _is_canvas_student(row, header)]
    if not header:
        rows = list(dropwhile(_is_title, rows)) if not _is_title(rows[-1]) else rows
        first = excerpt(" ".join(rows[0].cells))
        notices.append(f"No header was found, so every row from {first} down was taken as a student.")
    if not rows:
        raise QuizgenError(_NO_STUDENTS, table.file)
    width = len(header.cells) if header else max(len(row.cells) for row in rows[:1000])
    cells = [[_tidy(row.cell(at)) for at in range(width)] for row in rows]
    layout = find_layout(table, header, cells)
    is_known = header and (columns_by_role(header.cells) or table.options.is_header(header.cells))
    is_markup = not is_known and any(_MARKUP.search(row[0]) for row in cells)
    if is_markup or (layout.id is None and layout.email is None and not layout.name):
        raise QuizgenError(
            "No header was recognised, and no column holds ids, names or emails. Head the columns with 'id', "
            "'name' and 'email' (any one is enough), or use --id-column, --name-column or --email-column.",
            table.file,
            table.place(header or rows[0]),
        )
    headings = [(header.cell(at).strip() if header else "") or f"column {at + 1}" for at in range(width)]
    students = _students(table, _people(table, rows, cells, layout, notices), layout, headings, notices)
    if not students:
        raise QuizgenError(_NO_STUDENTS, table.file)
    _check_size(len(students), table)
    notices += filter(None, [table.encoding_notice()])
    reading = _reading(layout, headings, students[0])
    return Roster(students, tuple(Problem(notice, table.file) for notice in notices), reading)


def _choose(tables: Sequence[Table]) -> tuple[Table, Row | None]:
    """Returns the first table with a header, by preference one whose headings are known."""
    headed = [(table, header) for table in tables if (header := find_header(table))]
    known = (pair for pair in headed if columns_by_role(pair[1].cells))
    return next(known, headed[0] if headed else (tables[0], None))


def _check_size(students: int, table: Table) -> None:
    if students > MAX_SHEETS:
        raise QuizgenError(
            f"An exam has at most {MAX_SHEETS:,} sheets. Split this roster between exams.", table.file
        )


def _reading(layout: Layout, headings: Sequence[str], first: Student) -> str:
    columns = {"id": [layout.id], "name": layout.name, "email": [layout.email]}
    taken = {
        role: " + ".join(excerpt(headings[at]) for at in ats if at is not None)
        for role, ats in columns.items()
    }
    said = ", ".join(f"{role} from {text}" if text else f"no {role}" for role, text in taken.items())
    shown = ", ".join(excerpt(text) for text in dict.fromkeys((first.id, first.name, first.email)) if text)
    rivals = " or ".join(excerpt(headings[at]) for at in layout.rivals[:3])
    cure = (
        f"To take the id from {rivals}, use --id-column."
        if rivals
        else ("If that is wrong, use --id-column, --name-column or --email-column.")
    )
    return f"Roster: {said}.\nThe first student is {shown}.\n{cure}"


def _is_canvas_student(row: Row, header: Row) -> bool:
    """Returns whether a Canvas row is a student's.

    The rows about posting and points have no ID, whatever their language.
    """
    id = [simplify(heading) for heading in header.cells].index("id")
    return bool(row.cell(id).strip()) and simplify("".join(row.cells[:id])) not in _CANVAS_TEST_STUDENT


def _is_title(row: Row) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    return len(filled) == 1 and not is_id(filled[0]) and not is_email(filled[0])


def _people(
    table: Table, rows: Sequence[Row], cells: Sequence[list[str]], layout: Layout, notices: list[str]
) -> list[tuple[Row, list[str]]]:
    """Returns the rows that are people, and names the others: groups, totals, dates and rules."""
    ids = [row[layout.id] for row in cells if row[layout.id]] if layout.id is not None else []
    has_keys = layout.id is not None or layout.email is not None
    are_numbered, are_spaced = mostly(ids, is_id), 2 * sum(" " in id for id in ids) > len(ids)

    def is_person(row: list[str]) -> bool:
        id, email = ("" if at is None else row[at] for at in (layout.id, layout.email))
        halves = [row[at] for at in layout.name]
        name = " ".join(halves).strip()
        if "@" in email:
            return True
        if _SUMMARY.fullmatch(id or name) or not any(map(str.isalnum, id + name + email)):
            return False
        if any(map(str.isalnum, id)):
            fits = any(map(str.isdigit, id)) if are_numbered else True
            return (fits and (are_spaced or not _CAPTION.search(id))) or is_name(name)
        return not has_keys or (all(halves) and is_name(name))

    people = []
    for row, tidied in zip(rows, cells, strict=True):
        if is_person(tidied):
            people.append((row, tidied))
        else:
            text = excerpt(" ".join(filter(None, tidied)))
            notices.append(f"There is no student on {table.place(row)} ({text}), so it was passed over.")
    return people


def _students(
    table: Table,
    people: Iterable[tuple[Row, list[str]]],
    layout: Layout,
    headings: Sequence[str],
    notices: list[str],
) -> tuple[Student, ...]:
    students, faults, without_id = [], [], []
    seen: dict[str, Row] = {}
    for row, cells in people:
        given_id, email = ("" if at is None else cells[at] for at in (layout.id, layout.email))
        name = " ".join(filter(None, (cells[at] for at in layout.name)))
        given_id = given_id if any(map(str.isalnum, given_id)) else ""  # a dash stands for none
        id = given_id or email or name
        if fault := _fault(row, layout, (id, name, email)):
            faults.append((row, fault))
        elif (earlier := seen.setdefault(fold(id), row)) is not row:
            cure = "Remove one of them, or give each an id of their own."
            faults.append((row, f"{excerpt(id)} is also on row {earlier.number}. {cure}"))
        if layout.id is not None and not given_id:
            without_id.append(f"{excerpt(id)} ({table.place(row)})")
        students.append(Student(id, name, email, tuple((headings[at], cells[at]) for at in layout.kept)))
    _refuse(table, faults)
    if without_id:
        shown = ", ".join(without_id[:_MAX_FAULTS_SHOWN])
        notices.append(f"{len(without_id)} student(s) have no id, so the email or name stands in: {shown}.")
    return tuple(students)


def _fault(row: Row, layout: Layout, texts: Iterable[str]) -> str:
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
    text = text.strip().removeprefix("#")  # which Brightspace puts before ids and usernames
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

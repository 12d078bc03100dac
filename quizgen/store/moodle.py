"""Moodle attempts in exam.db. Each is a sheet, and a student's other sheets are set aside."""

from collections.abc import Sequence
from dataclasses import replace

from quizgen.marking.counting import standing
from quizgen.model.sheet import Sheet
from quizgen.model.submission import Submission
from quizgen.store.database import Store
from quizgen.store.sheets import add_sheet
from quizgen.store.submissions import submissions_of


def issued_codes(store: Store) -> list[str]:
    """Returns the codes of the sheets that quizgen drew, whether or not they have been set aside."""
    query = "SELECT code FROM sheets WHERE code NOT IN (SELECT sheet FROM moodle_attempts) ORDER BY position"
    return [code for (code,) in store.connection.execute(query)]


def attempt_codes(store: Store) -> set[str]:
    """Returns the codes of the attempts that are in force."""
    query = "SELECT sheet FROM moodle_attempts EXCEPT SELECT sheet FROM set_aside"
    return {code for (code,) in store.connection.execute(query)}


def attempt_students(store: Store) -> dict[str, str]:
    """Returns whose each attempt is, by its code."""
    return dict(store.connection.execute("SELECT sheet, student FROM moodle_attempts"))


def sheet_of(store: Store, student: str) -> str | None:
    """Returns the code of the student's sheet in force."""
    row = store.connection.execute("SELECT code FROM sheets WHERE student = ?", (student,)).fetchone()
    return str(row[0]) if row else None


def sheets_in_force(store: Store, codes: Sequence[str]) -> list[str]:
    """Returns those of the codes that have not been set aside."""
    set_aside = set_aside_codes(store)
    return [code for code in codes if code not in set_aside]


def issued_sheet(store: Store, student: str) -> str | None:
    """Returns the code of the sheet that the student's attempts set aside, if they were issued one."""
    query = "SELECT sheet FROM set_aside WHERE student = ? EXCEPT SELECT sheet FROM moodle_attempts"
    row = store.connection.execute(query, (student,)).fetchone()
    return str(row[0]) if row else None


def set_aside_codes(store: Store) -> set[str]:
    return {code for (code,) in store.connection.execute("SELECT sheet FROM set_aside")}


def attempt_sheet(store: Store, student: str, variants: Sequence[str]) -> str | None:
    query = "SELECT sheet FROM moodle_attempts WHERE student = ? AND variants = ?"
    row = store.connection.execute(query, (student, " ".join(variants))).fetchone()
    return str(row[0]) if row else None


def add_attempt_sheet(store: Store, sheet: Sheet, variants: Sequence[str]) -> None:
    """Stores an attempt's sheet, set aside until `put_in_force` is called for it."""
    assert sheet.student is not None
    student = sheet.student.id
    add_sheet(store, replace(sheet, student=replace(sheet.student, id="")))
    store.connection.execute("INSERT INTO set_aside VALUES (?, ?)", (sheet.code, student))
    store.connection.execute(
        "INSERT INTO moodle_attempts VALUES (?, ?, ?)", (sheet.code, student, " ".join(variants))
    )


def attempts_of(store: Store, student: str) -> list[Submission]:
    """Returns a student's attempts, oldest first."""
    codes = store.connection.execute("SELECT sheet FROM moodle_attempts WHERE student = ?", (student,))
    return standing(received for (code,) in codes.fetchall() for received in submissions_of(store, code))


def put_in_force(store: Store, student: str, code: str | None) -> None:
    """Makes this the student's sheet. With None, they have no sheet."""
    connection = store.connection
    connection.execute("INSERT INTO set_aside SELECT code, student FROM sheets WHERE student = ?", (student,))
    connection.execute("UPDATE sheets SET student = NULL WHERE student = ?", (student,))
    connection.execute("DELETE FROM set_aside WHERE sheet = ?", (code,))
    connection.execute("UPDATE sheets SET student = ? WHERE code = ?", (student, code))

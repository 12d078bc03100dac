"""Moodle attempts in exam.db. Each is a sheet, and a student's other sheets are set aside."""

from collections.abc import Sequence
from dataclasses import replace

from quizgen.model.sheet import Sheet
from quizgen.store.database import Store
from quizgen.store.sheets import add_sheet


def issued_codes(store: Store) -> list[str]:
    """Of the sheets that quizgen drew, whether or not they have been set aside."""
    query = "SELECT code FROM sheets WHERE code NOT IN (SELECT sheet FROM moodle_attempts) ORDER BY position"
    return [code for (code,) in store.connection.execute(query)]


def attempt_codes(store: Store) -> set[str]:
    return {code for (code,) in store.connection.execute("SELECT sheet FROM moodle_attempts")}


def set_aside_codes(store: Store) -> set[str]:
    return {code for (code,) in store.connection.execute("SELECT sheet FROM set_aside")}


def attempt_sheet(store: Store, student: str, variants: Sequence[str]) -> str | None:
    query = "SELECT sheet FROM moodle_attempts WHERE student = ? AND variants = ?"
    row = store.connection.execute(query, (student, " ".join(variants))).fetchone()
    return str(row[0]) if row else None


def add_attempt_sheet(store: Store, sheet: Sheet, variants: Sequence[str]) -> None:
    """It is set aside until `put_in_force` says otherwise."""
    assert sheet.student is not None
    student = sheet.student.id
    add_sheet(store, replace(sheet, student=replace(sheet.student, id="")))
    store.connection.execute("INSERT INTO set_aside VALUES (?, ?)", (sheet.code, student))
    store.connection.execute(
        "INSERT INTO moodle_attempts VALUES (?, ?, ?)", (sheet.code, student, " ".join(variants))
    )


def attempts_of(store: Store, student: str) -> list[tuple[str, str | None]]:
    """The sheet and the time of each, oldest first, in the order that `submissions_of` has."""
    rows = store.connection.execute(
        """SELECT sheet, submitted FROM moodle_attempts JOIN submissions USING (sheet) WHERE student = ?
        ORDER BY min(coalesce(submitted, received), received), submitted, id""",
        (student,),
    )
    return list(rows)


def put_in_force(store: Store, student: str, code: str) -> None:
    """Makes this the student's sheet."""
    connection = store.connection
    connection.execute("INSERT INTO set_aside SELECT code, student FROM sheets WHERE student = ?", (student,))
    connection.execute("UPDATE sheets SET student = NULL WHERE student = ?", (student,))
    connection.execute("DELETE FROM set_aside WHERE sheet = ?", (code,))
    connection.execute("UPDATE sheets SET student = ? WHERE code = ?", (student, code))

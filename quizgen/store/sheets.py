"""The issued sheets in exam.db."""

import itertools
import sqlite3
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from quizgen.model.exam import Exam, Student
from quizgen.model.question import Question
from quizgen.model.results import Item
from quizgen.model.sheet import Sheet, SheetQuestion, Variant, part_labels
from quizgen.store.database import Store
from quizgen.store.records import DRAWN, ROSTER_COLUMNS, decode_keys, encode_keys
from quizgen.store.values import decode_values, encode_values

_SHEETS_AND_VARIANTS = """
    SELECT code, student, name, email, roster_columns, number, entry, question{}
    FROM sheets LEFT JOIN variants ON sheet = code {} ORDER BY position, number
"""
_IN_FORCE = "WHERE code NOT IN (SELECT sheet FROM set_aside)"  # a Moodle attempt has replaced those


def add_sheet(store: Store, sheet: Sheet) -> None:
    student = sheet.student or Student("")
    store.connection.execute(
        "INSERT INTO sheets (code, student, name, email, roster_columns) VALUES (?, ?, ?, ?, ?)",
        (sheet.code, student.id or None, student.name, student.email, ROSTER_COLUMNS.encode(student.columns)),
    )
    store.connection.executemany(
        "INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?)",
        [
            (
                sheet.code,
                x.number,
                x.entry,
                x.variant.question.id,
                DRAWN.encode(encode_values(x.variant.values)),
                encode_keys(x.variant.keys),
            )
            for x in sheet.questions
        ],
    )


def sheet_codes(store: Store) -> list[str]:
    """Returns the codes in the order of the roster."""
    query = f"SELECT code FROM sheets {_IN_FORCE} ORDER BY position"
    return [code for (code,) in store.connection.execute(query)]


def all_sheets(store: Store, exam: Exam | None = None, *, set_aside_too: bool = False) -> Iterator[Sheet]:
    """Yields the sheets one at a time, to spare memory. `exam` replaces the one in force."""
    store.check_all()
    query = _SHEETS_AND_VARIANTS.format(", drawn, keys", "" if set_aside_too else _IN_FORCE)
    return _sheets(exam or store.exam, store.connection.execute(query))


def one_sheet(store: Store, code: str, exam: Exam | None = None) -> Sheet:
    store.check_sheet(code)
    rows = store.connection.execute(_SHEETS_AND_VARIANTS.format(", drawn, keys", "WHERE code = ?"), (code,))
    (sheet,) = _sheets(exam or store.exam, rows)
    return sheet


def sheet_rows(store: Store) -> Iterator[tuple[str, Student | None, list[str]]]:
    """Yields each sheet's code, student and labels, without the cost of reading or checking its keys."""
    questions = questions_by_place(store.exam)
    query = _SHEETS_AND_VARIANTS.format("", _IN_FORCE)
    for code, student, rows in _by_sheet(store.connection.execute(query)):
        try:
            labels = [x for number, entry, name in rows for x in part_labels(number, questions[entry, name])]
        except KeyError:
            raise sqlite3.DatabaseError("a question of a sheet is missing") from None
        yield code, student, labels


def item_labels(store: Store) -> dict[Item, set[str]]:
    """Returns the labels that each part has on the sheets."""
    store.check_all()
    questions = questions_by_place(store.exam)
    labels: dict[Item, set[str]] = {}
    for number, entry, name in store.connection.execute(
        f"SELECT DISTINCT number, entry, question FROM variants JOIN sheets ON sheet = code {_IN_FORCE}"
    ):
        question = questions[entry, name]
        for label, part in zip(part_labels(number, question), question.parts, strict=True):
            labels.setdefault(Item(entry, name, part.name), set()).add(label)
    return labels


def questions_by_place(exam: Exam) -> dict[tuple[int, str], Question]:
    """Returns the questions by the position of their entry and their id."""
    return {(at, x.id): x for at, entry in enumerate(exam.entries) for x in entry.questions}


def _by_sheet(rows: Iterable[Any]) -> Iterator[tuple[str, Student | None, list[Any]]]:
    for (code, student_id, name, email, columns), group in itertools.groupby(rows, itemgetter(slice(5))):
        student = (
            None if student_id is None else Student(student_id, name, email, ROSTER_COLUMNS.decode(columns))
        )
        yield code, student, [row[5:] for row in group]


def _sheets(exam: Exam, rows: Iterable[Any]) -> Iterator[Sheet]:
    questions = questions_by_place(exam)
    for code, student, variants in _by_sheet(rows):
        placed = (
            SheetQuestion(
                number,
                entry,
                Variant(questions[entry, name], decode_values(DRAWN.decode(drawn)), decode_keys(keys)),
            )
            for number, entry, name, drawn, keys in variants
        )
        yield Sheet(code, student, tuple(placed))

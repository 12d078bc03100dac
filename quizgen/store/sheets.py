"""The issued sheets in exam.db."""

import itertools
import json
import sqlite3
from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import Any

from quizgen.model.exam import Exam, Student
from quizgen.model.question import Question
from quizgen.model.results import Item
from quizgen.model.sheet import Sheet, SheetQuestion, Variant, part_labels
from quizgen.store.database import Store
from quizgen.store.records import CANDIDATE, DRAWN, ROSTER_COLUMNS, JsonColumn, decode_keys, encode_keys
from quizgen.store.values import StoredValues, encode_values

_SHEETS_AND_VARIANTS = """
    SELECT code, student, name, email, roster_columns, number, entry, question{}
    FROM sheets LEFT JOIN variants ON sheet = code {} ORDER BY position, number
"""
_IN_FORCE = "WHERE code NOT IN (SELECT sheet FROM set_aside)"  # a Moodle attempt has replaced those
_OUTLINE = JsonColumn(list[tuple[int, int, str]])

Outline = tuple[tuple[int, int, Question], ...]  # each question's number, and the position of its entry


def add_sheet(store: Store, sheet: Sheet) -> None:
    student = sheet.student or Student("")
    columns = (*student.columns, (CANDIDATE, student.candidate)) if student.candidate else student.columns
    store.connection.execute(
        "INSERT INTO sheets (code, student, name, email, roster_columns) VALUES (?, ?, ?, ?, ?)",
        (sheet.code, student.id or None, student.name, student.email, ROSTER_COLUMNS.encode(columns)),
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


def sheet_checksums(store: Store) -> dict[str, int]:
    """Returns a number for each sheet, which changes whenever anything is stored about it."""
    return dict(
        store.connection.execute(f"SELECT code, total FROM sheets JOIN checksums ON owner = code {_IN_FORCE}")
    )


def is_in_force(store: Store, code: str) -> bool:
    query = f"SELECT 1 FROM sheets {_IN_FORCE} AND code = ?"
    return store.connection.execute(query, (code,)).fetchone() is not None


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


def sheet_outlines(store: Store) -> Iterator[tuple[str, Student | None, Outline]]:
    """Yields each sheet's code, student and questions, without the cost of reading or checking its keys."""
    questions = questions_by_place(store.exam)

    @cache  # most sheets share one
    def outline(text: str) -> Outline:
        try:
            placed = [
                (number, entry, questions[entry, name]) for number, entry, name in _OUTLINE.decode(text)
            ]
        except KeyError:
            placed = []
        if not placed:
            raise sqlite3.DatabaseError("a question of a sheet is missing")
        return tuple(sorted(placed, key=itemgetter(0)))

    query = f"""SELECT code, student, name, email, roster_columns,
        (SELECT json_group_array(json_array(number, entry, question)) FROM variants WHERE sheet = code)
        FROM sheets {_IN_FORCE} ORDER BY position"""
    for code, *student, text in store.connection.execute(query):
        yield code, _student(*student), outline(text)


def sheet_rows(store: Store) -> Iterator[tuple[str, Student | None, list[str]]]:
    """Yields each sheet's code, student and labels."""
    for code, student, questions in sheet_outlines(store):
        yield code, student, [x for number, _, question in questions for x in part_labels(number, question)]


def drawn_sheets(store: Store) -> Iterator[Sheet]:
    """Yields enough of every sheet to tell its variants apart: unchecked, and with keys only for options."""
    has_options = {
        x.id for x in questions_by_place(store.exam).values() if any(p.statements for p in x.parts)
    }
    keys = ", drawn, iif(question IN (SELECT value FROM json_each(?)), keys, '[]')"
    rows = store.connection.execute(_SHEETS_AND_VARIANTS.format(keys, ""), (json.dumps([*has_options]),))
    try:
        yield from _sheets(store.exam, rows)
    except KeyError:
        raise sqlite3.DatabaseError("a question of a sheet is missing") from None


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


def _student(id: str | None, name: str, email: str, columns: str) -> Student | None:
    if id is None:
        return None
    cells = ROSTER_COLUMNS.decode(columns)
    if cells and cells[-1][0] == CANDIDATE:
        return Student(id, name, email, cells[:-1], cells[-1][1])
    return Student(id, name, email, cells)


def _by_sheet(rows: Iterable[Any]) -> Iterator[tuple[str, Student | None, list[Any]]]:
    for (code, *student), group in itertools.groupby(rows, itemgetter(slice(5))):
        yield code, _student(*student), [row[5:] for row in group]


def _sheets(exam: Exam, rows: Iterable[Any]) -> Iterator[Sheet]:
    questions = questions_by_place(exam)
    for code, student, variants in _by_sheet(rows):
        placed = (
            SheetQuestion(
                number,
                entry,
                Variant(questions[entry, name], StoredValues(DRAWN.decode(drawn)), decode_keys(keys)),
            )
            for number, entry, name, drawn, keys in variants
        )
        yield Sheet(code, student, tuple(placed))

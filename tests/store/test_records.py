"""The stored JSON is pinned here. A text below may gain a field, but must never lose or rename one."""

import dataclasses
import json
import sqlite3
from contextlib import closing
from fractions import Fraction
from zlib import crc32

import pytest

from quizgen.marking.accepting import Extra
from quizgen.marking.amendments import Amendment, NewTolerance
from quizgen.model.exam import Paper
from quizgen.model.question import RubricItem, Source, Text, Tolerance
from quizgen.model.results import Item
from quizgen.model.sheet import Answer, Key, Option
from quizgen.model.submission import Response
from quizgen.paper.geometry import Field, Shape
from quizgen.paper.storage import _decode_layout, _field_record
from quizgen.store import exams, records
from quizgen.store.integrity import Checksums

HALF, TENTH = Fraction(1, 2), Fraction(1, 10)
POINT = Answer("(1, 2)", ("1", "2"), 2)
EXTRA = Extra("a / b", 1, "recall")

PINNED = [
    (
        records.KeyRecord,
        Key(POINT, {"swapped": Answer("2")}, (Option("Yes", True, 3, "swapped"),)),
        """{"answer": {"exact": "(1, 2)", "digits": ["1", "2"], "width": 2},
        "mistakes": {"swapped": {"exact": "2"}},
        "options": [{"text": "Yes", "correct": true, "statement": 3, "mistake": "swapped"}]}""",
    ),
    (
        records.ToleranceRecord,
        Tolerance(2, 4, HALF, TENTH),
        '{"places": 2, "figures": 4, "absolute": "1/2", "relative": "1/10"}',
    ),
    (
        records.PaperRecord,
        Paper("Test", "ML", "May", "1 hour", "Be brief", "letter", True, False, True),
        """{"title": "Test", "course": "ML", "date": "May", "time_allowed": "1 hour", "size": "letter",
        "instructions": "Be brief", "large_print": true, "formula_sheet": false, "practice": true}""",
    ),
    (
        records.AmendmentRecord,
        Amendment(
            "accept",
            (Item(1, "f1-score", "recall"),),
            NewTolerance(2, 4, HALF, TENTH),
            Source("f1-score", "f1-score.md", "text", {"a.png": b"png"}),
            EXTRA,
            (("A", Fraction(70)),),
            (RubricItem("method", Text("Shown", "here"), HALF),),
            ("old",),
        ),
        """{"action": "accept", "items": [{"entry": 1, "question": "f1-score", "part": "recall"}],
        "tolerance": {"places": 2, "figures": 4, "absolute": "1/2", "relative": "1/10"},
        "source": {"id": "f1-score", "file": "f1-score.md", "text": "text", "images": {"a.png": "cG5n"}},
        "extra": {"formula": "a / b", "statement": 1, "only_for": "recall"}, "boundaries": [["A", "70"]],
        "rubric": [{"name": "method", "text": "Shown", "place": "here", "credit": "1/2"}],
        "removed": ["old"]}""",
    ),
    (
        records.ResponseRecord,
        Response("Q1a", "0,5", "Faint", ",", b"png"),
        '{"label": "Q1a", "text": "0,5", "doubt": "Faint", "decimal_mark": ",", "picture": "cG5n"}',
    ),
]


@pytest.mark.parametrize(("record", "value", "text"), PINNED, ids=[x[0].__name__ for x in PINNED])
def test_a_value_is_stored_as_pinned(record, value, text):
    column = records.JsonColumn(record)
    assert json.loads(column.encode(record.of(value))) == json.loads(text)
    assert column.decode(text).load() == value


def test_a_layout_is_stored_as_pinned():
    field = Field("Q1a", 1.5, 2.0, Shape("number", 5, True, 1.25))
    shape = '{"kind":"number","size":5,"undefined":true,"scale":1.25}'
    text = f'[[{{"label":"Q1a","x":1.5,"y":2.0,"shape":{shape}}}]]'
    assert records.PAGES.encode([[_field_record(field)]]) == text
    assert _decode_layout(text) == ((field,),)


def test_released_settings_are_stored_again_unchanged(data):
    address = f"{(data / 'format-1/exam/exam.db').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        query = "SELECT settings FROM exam UNION SELECT earlier_settings FROM revisions"
        for (text,) in connection.execute(query).fetchall():
            assert exams._settings(exams.load(connection, text)) == text


STORED_TYPES = [Answer, Option, Key, Tolerance, NewTolerance, Extra, Paper, Item, Source, Amendment]


@pytest.mark.parametrize("kind", [*STORED_TYPES, Response, Shape, Field], ids=lambda kind: kind.__name__)
def test_no_field_is_left_out_of_its_record(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else kind.__struct_fields__
    # A correction keeps the exam's own data files, so a stored one has none.
    fields = [field for field in fields if getattr(field, "name", field) != "data_files"]
    assert len(fields) == len(getattr(records, f"{kind.__name__}Record").__struct_fields__)


def test_the_checksum_of_a_row_is_pinned():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("""
            CREATE TABLE checksums (owner PRIMARY KEY, total);
            CREATE TABLE t (sheet NOT NULL, a, b, c, d);
            INSERT INTO t VALUES ('S', 'é', 7, 0.5, x'00'), ('S', NULL, NULL, NULL, NULL);
        """)
        Checksums(connection).recompute()
        total = connection.execute("SELECT total FROM checksums WHERE owner = 'S'").fetchone()[0]
    # In MessagePack: the owner, the table and the five columns.
    rows = ("97 a153 a174 a153 a2c3a9 07 cb3fe0000000000000 c40100", "97 a153 a174 a153 c0 c0 c0 c0")
    assert total == sum(crc32(bytes.fromhex(row)) for row in rows)

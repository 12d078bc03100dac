"""An Exam in exam.db: the source of each question, and the settings as JSON."""

import hashlib
import sqlite3
from dataclasses import replace
from fractions import Fraction
from typing import Any

import msgspec

from quizgen.bank.question_file import parse_question
from quizgen.generation.stored_values import decode_values, encode_values
from quizgen.marking.accepting import Extra
from quizgen.marking.amendments import rules_of, with_rules
from quizgen.model.exam import DecimalMark, Entry, Exam, Paper
from quizgen.model.question import Question, Source, Tolerance

_REMEMBERED_EXAMS = 8


class _StoredPart(msgspec.Struct, omit_defaults=True):
    marks: Fraction
    tolerance: Tolerance
    follow_through: Fraction
    stated: tuple[str, ...]
    is_credited: bool = False
    extras: tuple[Extra, ...] = ()


class _StoredQuestion(msgspec.Struct):
    source: str  # the digest
    parts: tuple[_StoredPart, ...]


class _StoredEntry(msgspec.Struct):
    questions: tuple[_StoredQuestion, ...]
    count: int
    pinned: dict[str, Any]


class _StoredExam(msgspec.Struct):
    paper: Paper
    entries: tuple[_StoredEntry, ...]
    tolerance: Tolerance
    shuffle: bool
    decimal_mark: DecimalMark | None
    boundaries: dict[str, Fraction]
    templates: dict[str, str]
    fonts: tuple[str, ...]


_ENCODER = msgspec.json.Encoder(enc_hook=str)
_DECODER = msgspec.json.Decoder(_StoredExam, dec_hook=lambda kind, text: kind(text))

# By their settings, which name each source by its digest. A server opens the store on every request.
_remembered: dict[str, Exam] = {}


def save(connection: sqlite3.Connection, exam: Exam) -> str:
    """Stores the sources, and returns the settings that `load` takes."""
    for entry in exam.entries:
        for question in entry.questions:
            _save_source(connection, question.source)
    return _settings(exam)


def is_same(exam: Exam, other: Exam) -> bool:
    return _settings(exam) == _settings(other)


def _settings(exam: Exam) -> str:
    entries = tuple(
        _StoredEntry(
            tuple(_stored_question(x) for x in entry.questions),
            entry.count,
            encode_values(entry.pinned),
        )
        for entry in exam.entries
    )
    stored = _StoredExam(
        paper=exam.paper,
        entries=entries,
        tolerance=exam.tolerance,
        shuffle=exam.shuffle,
        decimal_mark=exam.decimal_mark,
        boundaries=dict(exam.boundaries),
        templates=dict(exam.templates),
        fonts=exam.fonts,
    )
    return _ENCODER.encode(stored).decode("utf-8")


def load(connection: sqlite3.Connection, settings: str) -> Exam:
    if exam := _remembered.get(settings):
        return exam
    stored = _DECODER.decode(settings)
    entries = tuple(
        Entry(
            tuple(_load_question(connection, x) for x in entry.questions),
            entry.count,
            decode_values(entry.pinned),
        )
        for entry in stored.entries
    )
    fields: dict[str, Any] = {**msgspec.structs.asdict(stored), "entries": entries}
    exam = Exam(**fields)
    if len(_remembered) >= _REMEMBERED_EXAMS:
        _remembered.clear()
    _remembered[settings] = exam
    return exam


def _digest(source: Source) -> str:
    content = (source.id, source.text, sorted(source.images.items()))
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()


def _save_source(connection: sqlite3.Connection, source: Source) -> None:
    digest = _digest(source)
    connection.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", (digest, source.id, source.text))
    connection.executemany(
        "INSERT OR IGNORE INTO images VALUES (?, ?, ?)", [(digest, *image) for image in source.images.items()]
    )


def _stored_question(question: Question) -> _StoredQuestion:
    parts = (
        _StoredPart(x.marks, x.tolerance, x.follow_through, tuple(sorted(x.stated)), *rules_of(x))
        for x in question.parts
    )
    return _StoredQuestion(_digest(question.source), tuple(parts))


def _load_question(connection: sqlite3.Connection, stored: _StoredQuestion) -> Question:
    row = connection.execute(
        "SELECT question, text FROM sources WHERE digest = ?", (stored.source,)
    ).fetchone()
    images = dict(connection.execute("SELECT name, data FROM images WHERE source = ?", (stored.source,)))
    source = row and Source(row[0], f"{row[0]}.md (the exam's copy)", row[1], images)
    if not source or _digest(source) != stored.source:
        raise sqlite3.DatabaseError("a question is missing or has been altered")
    question = parse_question(source)
    parts = (
        replace(
            with_rules(part, x.is_credited, x.extras),
            marks=x.marks,
            tolerance=x.tolerance,
            follow_through=x.follow_through,
            stated=frozenset(x.stated),
        )
        for part, x in zip(question.parts, stored.parts, strict=True)
    )
    return replace(question, parts=tuple(parts))

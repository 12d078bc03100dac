"""An Exam in exam.db: the source of each question, and the settings as JSON."""

import hashlib
import sqlite3
from dataclasses import replace

import msgspec

from quizgen.bank.fitting import narrowed
from quizgen.bank.question_file import parse_question
from quizgen.marking.amendments import rules_of, with_rules
from quizgen.model.exam import Entry, Exam
from quizgen.model.question import Question, Source
from quizgen.store.records import (
    SETTINGS,
    EntryRecord,
    ExamRecord,
    ExtraRecord,
    PaperRecord,
    PartRecord,
    QuestionRecord,
    RubricRecord,
    ToleranceRecord,
)
from quizgen.store.values import decode_values, encode_values

_REMEMBERED_EXAMS = 8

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
        EntryRecord(
            tuple(_question_record(x) for x in entry.questions),
            entry.count,
            encode_values(entry.pinned),
        )
        for entry in exam.entries
    )
    stored = ExamRecord(
        paper=PaperRecord.of(exam.paper),
        entries=entries,
        tolerance=ToleranceRecord.of(exam.tolerance),
        shuffle=exam.shuffle,
        decimal_mark=exam.decimal_mark,
        boundaries=dict(exam.boundaries),
        templates=dict(exam.templates),
        fonts=exam.fonts,
    )
    return SETTINGS.encode(stored)


def load(connection: sqlite3.Connection, settings: str) -> Exam:
    if exam := _remembered.get(settings):
        return exam
    stored = SETTINGS.decode(settings)
    entries = tuple(
        Entry(
            tuple(_load_question(connection, x) for x in entry.questions),
            entry.count,
            decode_values(entry.pinned),
        )
        for entry in stored.entries
    )
    exam = Exam(
        paper=stored.paper.load(),
        entries=entries,
        tolerance=stored.tolerance.load(),
        shuffle=stored.shuffle,
        decimal_mark=stored.decimal_mark,
        boundaries=stored.boundaries,
        templates=stored.templates,
        fonts=stored.fonts,
    )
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
    for content in source.data_files.values():
        connection.execute("INSERT OR IGNORE INTO data_files VALUES (?, ?)", (_file_digest(content), content))


def _file_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _load_file(connection: sqlite3.Connection, digest: str) -> bytes:
    row = connection.execute("SELECT content FROM data_files WHERE digest = ?", (digest,)).fetchone()
    if not row:
        raise sqlite3.DatabaseError("a question's data is missing")
    return bytes(row[0])


def _question_record(question: Question) -> QuestionRecord:
    parts = []
    for part in question.parts:
        is_credited, extras = rules_of(part)
        settings = (ToleranceRecord.of(part.tolerance), part.follow_through, tuple(sorted(part.stated)))
        amendments = (is_credited, tuple(map(ExtraRecord.of, extras)))
        rubric = tuple(map(RubricRecord.of, part.rubric))
        parts.append(PartRecord(part.marks, *settings, *amendments, part.rules, rubric))
    fit = (question.omitted_names, question.without, question.space)
    files = {name: _file_digest(content) for name, content in question.source.data_files.items()}
    return QuestionRecord(_digest(question.source), tuple(parts), *fit, files)


def _load_question(connection: sqlite3.Connection, stored: QuestionRecord) -> Question:
    row = connection.execute(
        "SELECT question, text FROM sources WHERE digest = ?", (stored.source,)
    ).fetchone()
    images = dict(connection.execute("SELECT name, data FROM images WHERE source = ?", (stored.source,)))
    files = {name: _load_file(connection, digest) for name, digest in stored.data_files.items()}
    source = row and Source(row[0], f"{row[0]}.md (the exam's copy)", row[1], images, files)
    if not source or _digest(source) != stored.source:
        raise sqlite3.DatabaseError("a question is missing or has been altered")
    question = narrowed(parse_question(source, check=False), stored.without, stored.omitted)
    parts = (
        replace(
            with_rules(part, x.is_credited, tuple(map(ExtraRecord.load, x.extras))),
            marks=x.marks,
            tolerance=x.tolerance.load(),
            follow_through=x.follow_through,
            stated=frozenset(x.stated),
            rules=x.rules,
            rubric=tuple(map(RubricRecord.load, x.rubric)),
        )
        for part, x in zip(question.parts, stored.parts, strict=True)
    )
    return replace(question, parts=tuple(parts), space=stored.space)

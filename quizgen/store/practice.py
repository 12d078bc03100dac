"""What each browser has practised. This is a database of its own, apart from any exam."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from quizgen.store import schema
from quizgen.store.migrations import open_database
from quizgen.store.records import ATTEMPT, AttemptRecord

MAX_PER_BROWSER = 500
MAX_IN_ALL = 50_000


class PracticeAttempt(msgspec.Struct, frozen=True):
    """The work on one variant."""

    question: str
    seed: str
    answers: dict[str, str] = {}  # by label, as last checked
    first_tries: dict[str, tuple[float, float]] = {}  # by label: marks, and what they are out of
    revealed: bool = False  # the solution has been shown
    ticks: dict[str, tuple[str, ...]] = {}  # by label: the rubric items that the student gave themselves


def _encode(attempt: PracticeAttempt) -> str:
    return ATTEMPT.encode(
        AttemptRecord(
            attempt.question,
            attempt.seed,
            attempt.answers,
            attempt.first_tries,
            attempt.revealed,
            attempt.ticks,
        )
    )


def _decode(text: str) -> PracticeAttempt:
    record = ATTEMPT.decode(text)
    return PracticeAttempt(
        record.question, record.seed, record.answers, record.first_tries, record.revealed, record.ticks
    )


@contextmanager
def open_progress(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_database(path, schema.PRACTICE, create=True) as connection:
        yield connection


def attempts_of(connection: sqlite3.Connection, browser: str) -> list[PracticeAttempt]:
    """Returns a browser's attempts, oldest first."""
    rows = connection.execute("SELECT attempt FROM attempts WHERE browser = ? ORDER BY id", (browser,))
    return [_decode(text) for (text,) in rows]


def one_attempt(connection: sqlite3.Connection, browser: str, question: str, seed: str) -> PracticeAttempt:
    row = connection.execute(
        "SELECT attempt FROM attempts WHERE browser = ? AND question = ? AND seed = ?",
        (browser, question, seed),
    ).fetchone()
    return _decode(row[0]) if row else PracticeAttempt(question, seed)


def save_attempt(connection: sqlite3.Connection, browser: str, attempt: PracticeAttempt) -> None:
    """Stores an attempt, and deletes the oldest ones beyond the limits."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        connection.execute(
            "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?) "
            "ON CONFLICT (browser, question, seed) DO UPDATE SET attempt = excluded.attempt",
            (browser, attempt.question, attempt.seed, _encode(attempt)),
        )
        connection.execute(
            "DELETE FROM attempts WHERE id IN "
            "(SELECT id FROM attempts WHERE browser = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (browser, MAX_PER_BROWSER),
        )
        connection.execute(
            "DELETE FROM attempts WHERE id <= (SELECT max(id) FROM attempts) - ?", (MAX_IN_ALL,)
        )


def forget(connection: sqlite3.Connection, browser: str) -> None:
    connection.execute("DELETE FROM attempts WHERE browser = ?", (browser,))

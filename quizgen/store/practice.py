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
    # The first release stored neither of these.
    variant: str = ""  # a digest of the numbers and keys, which a seed no longer gives once its file changes
    worth: dict[str, float] = {}  # by label: the marks of every part, tried or not


def _encode(attempt: PracticeAttempt) -> str:
    return ATTEMPT.encode(
        AttemptRecord(
            attempt.question,
            attempt.seed,
            attempt.answers,
            attempt.first_tries,
            attempt.revealed,
            attempt.ticks,
            attempt.variant,
            attempt.worth,
        )
    )


def _decode(text: str) -> PracticeAttempt:
    record = ATTEMPT.decode(text)
    return PracticeAttempt(
        record.question,
        record.seed,
        record.answers,
        record.first_tries,
        record.revealed,
        record.ticks,
        record.variant,
        record.worth,
    )


@contextmanager
def open_progress(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_database(path, schema.PRACTICE, create=True) as connection:
        yield connection


def attempts_of(connection: sqlite3.Connection, browser: str) -> list[PracticeAttempt]:
    """Returns a browser's attempts, in the order in which they last counted for something."""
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
    where, key = "browser = ? AND question = ? AND seed = ?", (browser, attempt.question, attempt.seed)
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        before = one_attempt(connection, *key)
        if before.variant != attempt.variant:  # work on other numbers still counts, but gives up its address
            connection.execute(f"UPDATE attempts SET seed = seed || '-' || id WHERE {where}", key)
        elif before.first_tries != attempt.first_tries:  # it becomes the newest
            connection.execute(f"DELETE FROM attempts WHERE {where}", key)
        connection.execute(
            "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?) "
            "ON CONFLICT (browser, question, seed) DO UPDATE SET attempt = excluded.attempt",
            (*key, _encode(attempt)),
        )
        connection.execute(
            "DELETE FROM attempts WHERE id IN "
            "(SELECT id FROM attempts WHERE browser = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (browser, MAX_PER_BROWSER),
        )
        connection.execute(
            "DELETE FROM attempts WHERE id <= (SELECT id FROM attempts ORDER BY id DESC LIMIT 1 OFFSET ?)",
            (MAX_IN_ALL,),
        )


def forget(connection: sqlite3.Connection, browser: str) -> None:
    connection.execute("DELETE FROM attempts WHERE browser = ?", (browser,))

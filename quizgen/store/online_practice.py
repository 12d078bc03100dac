"""What each browser has practised. This is a database of its own, apart from any exam."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from quizgen.store.database import connected
from quizgen.support.errors import QuizgenError

MOST_PER_BROWSER = 500
MOST_IN_ALL = 50_000

_APPLICATION_ID = int.from_bytes(b"qpra", "big")
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = 1;
    CREATE TABLE IF NOT EXISTS attempts (
        id INTEGER PRIMARY KEY,
        browser TEXT NOT NULL,
        question TEXT NOT NULL,
        seed TEXT NOT NULL,
        attempt TEXT NOT NULL,  -- JSON
        UNIQUE (browser, question, seed)
    );
    COMMIT;
"""


class Attempt(msgspec.Struct, frozen=True):
    """The work on one variant. The field names are part of the stored format."""

    question: str
    seed: str
    answers: dict[str, str] = {}  # by label, as last checked
    first_tries: dict[str, tuple[float, float]] = {}  # by label: marks, and what they are out of
    revealed: bool = False  # the solution has been shown


_DECODER = msgspec.json.Decoder(Attempt)


@contextmanager
def open_progress(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with connected(path, "rwc") as connection:
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise QuizgenError("holds something other than practice. Give --progress another file.", path)
            connection.executescript(_SCHEMA)
        yield connection


def attempts_of(connection: sqlite3.Connection, browser: str) -> list[Attempt]:
    """Oldest first."""
    rows = connection.execute("SELECT attempt FROM attempts WHERE browser = ? ORDER BY id", (browser,))
    return [_DECODER.decode(text) for (text,) in rows]


def one_attempt(connection: sqlite3.Connection, browser: str, question: str, seed: str) -> Attempt:
    row = connection.execute(
        "SELECT attempt FROM attempts WHERE browser = ? AND question = ? AND seed = ?",
        (browser, question, seed),
    ).fetchone()
    return _DECODER.decode(row[0]) if row else Attempt(question, seed)


def save_attempt(connection: sqlite3.Connection, browser: str, attempt: Attempt) -> None:
    """The oldest attempts make way, so the file cannot grow without end."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        connection.execute(
            "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?) "
            "ON CONFLICT (browser, question, seed) DO UPDATE SET attempt = excluded.attempt",
            (browser, attempt.question, attempt.seed, msgspec.json.encode(attempt).decode("utf-8")),
        )
        connection.execute(
            "DELETE FROM attempts WHERE id IN "
            "(SELECT id FROM attempts WHERE browser = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (browser, MOST_PER_BROWSER),
        )
        connection.execute(
            "DELETE FROM attempts WHERE id <= (SELECT max(id) FROM attempts) - ?", (MOST_IN_ALL,)
        )


def forget(connection: sqlite3.Connection, browser: str) -> None:
    connection.execute("DELETE FROM attempts WHERE browser = ?", (browser,))

"""Connects to an SQLite file, and turns SQLite's failures into messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from quizgen.support.errors import QuizgenError

DAMAGED = "is damaged, or was not made by quizgen. It has been left as it is. Restore it from a backup."

_BUSY_SECONDS = 60
_FAILURES = {
    sqlite3.SQLITE_BUSY: "is in use by another command. Try again when that has finished.",
    sqlite3.SQLITE_FULL: "cannot be written because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "is read-only. Make it and its folder writable, or work on a copy.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Make it and its folder writable, or work on a copy.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that the disk has space, and try again.",
}


@contextmanager
def connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """Yields a connection in SQLite's mode "ro", "rw", "rwc" (create) or "memory"."""
    # SQLite takes the server of a Windows share as part of the path, not as the address's host.
    address = path.resolve().as_uri()
    address = address if address.startswith("file:///") else address.replace("file://", "file:////", 1)
    try:
        connection = sqlite3.connect(
            f"{address}?mode={mode}", timeout=_BUSY_SECONDS, isolation_level=None, uri=True
        )
        with closing(connection):
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA trusted_schema = OFF")
            _read_schema(connection)
            connection.execute("PRAGMA wal_autocheckpoint = 0")  # see online.writer._checkpoint
            yield connection
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise  # a bug in quizgen, which must not be passed off as damage
    except sqlite3.DatabaseError as error:
        raise QuizgenError(_FAILURES.get(error_code(error), f"{DAMAGED} ({error})"), path) from None
    except msgspec.MsgspecError as error:
        raise QuizgenError(f"{DAMAGED} ({error})", path) from None


def error_code(error: sqlite3.Error) -> int:
    """Returns SQLite's primary result code, or 0 for an error that SQLite did not raise."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _read_schema(connection: sqlite3.Connection) -> None:
    try:
        connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
    except UnicodeDecodeError:  # SQLite's own complaint quotes the garbled bytes
        raise sqlite3.DatabaseError("the list of tables cannot be read") from None

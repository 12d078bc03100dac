"""Opens and creates exam.db, and turns SQLite's failures into messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import msgspec

from quizgen.model.exam import Exam
from quizgen.store import exams, integrity
from quizgen.support.errors import QuizgenError

FILE_NAME = "exam.db"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"quiz", "big")
_BUSY_SECONDS = 60
_SCHEMA = Path(__file__).parent / "schema"

_DAMAGED = "is damaged, or was not made by quizgen. It has been left as it is. Restore it from a backup."
_FAILURES = {
    sqlite3.SQLITE_BUSY: "is in use by another command. Try again when that has finished.",
    sqlite3.SQLITE_FULL: "cannot be written because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "is read-only. Make it and its folder writable, or work on a copy.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Make it and its folder writable, or work on a copy.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that the disk has space, and try again.",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Store:
    """An open exam.db, for one thread. The other modules of this package read and write through it."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.connection = connection
        self.folder = folder

    @cached_property
    def exam(self) -> Exam:
        return exams.load(self.connection, self.connection.execute("SELECT settings FROM exam").fetchone()[0])

    @cached_property
    def seed(self) -> str:
        """Secret: whoever has it can work out every key."""
        return str(self.connection.execute("SELECT seed FROM exam").fetchone()[0])

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing, and one unchanging view of the exam. An inner transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        self.__dict__.pop("exam", None)  # a regrade may have changed it
        with self.connection:
            yield


@contextmanager
def open_store(folder: Path, verify: bool = True) -> Iterator[Store]:
    """`verify` reads the whole file for damage, which a server need do only once."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise QuizgenError(
            f"there is no {FILE_NAME} here. Give the folder that `quizgen generate` made.", folder
        )
    with connected(path, "rw") as connection:
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise QuizgenError(_DAMAGED, path)
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            message = (
                f"has format {version}, from a newer quizgen. It has been left as it is. Upgrade quizgen."
            )
            raise QuizgenError(message, path)
        store = Store(connection, folder)
        if verify:
            with store.transaction(write=False):
                if version < 1 or not integrity.is_sound(connection, path):
                    raise QuizgenError(_DAMAGED, path)
        yield store


@contextmanager
def create_store(folder: Path, exam: Exam, seed: str) -> Iterator[Store]:
    with connected(folder / FILE_NAME, "rwc") as connection:
        schema = "".join(path.read_text(encoding="utf-8") for path in sorted(_SCHEMA.glob("*.sql")))
        versions = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        connection.executescript(f"BEGIN; {versions} {schema}\nCOMMIT;")
        store = Store(connection, folder)
        with store.transaction():
            integrity.add_mirrors(connection)
            connection.execute(
                "INSERT INTO exam VALUES (?, ?, ?)", (seed, exams.save(connection, exam), now())
            )
        yield store


@contextmanager
def connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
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
            yield connection
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise  # a bug in quizgen, which must not be passed off as damage
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise QuizgenError(_FAILURES.get(code, f"{_DAMAGED} ({error})"), path) from None
    except msgspec.MsgspecError as error:
        raise QuizgenError(f"{_DAMAGED} ({error})", path) from None


def _read_schema(connection: sqlite3.Connection) -> None:
    try:
        connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
    except UnicodeDecodeError:  # SQLite's own complaint quotes the garbled bytes
        raise sqlite3.DatabaseError("the list of tables cannot be read") from None

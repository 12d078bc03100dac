"""Opens a database in the newest format, creating or upgrading it by the steps in store/schema."""

import filecmp
import itertools
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from quizgen.store.connection import DAMAGED, connected, error_code
from quizgen.support.errors import QuizgenError

Action = Callable[[sqlite3.Connection, Path], None]  # given the file's path; it must not commit


@dataclass(frozen=True, slots=True)
class Step:
    sql: Path
    then: tuple[Action, ...] = ()  # run after the SQL, also on a new file, whose tables are then empty


@dataclass(frozen=True, slots=True)
class Schema:
    application_id: bytes
    steps: tuple[Step, ...]  # the newest format is the number of these
    refusal: str  # of a file that belongs to another program
    before: Action | None = None  # checks an old file, before it is backed up
    after: Action | None = None  # follows the last step


@contextmanager
def open_database(
    path: Path, schema: Schema, create: bool = False, is_trial: bool = False
) -> Iterator[sqlite3.Connection]:
    """Yields a connection to the file, in the newest format.

    An old file that cannot be written is left alone. The connection is then to an upgraded copy in memory,
    which has `PRAGMA query_only` set, as whatever was stored in it would be lost.
    A trial gets such a copy of any old file, and may write to it.
    """
    with connected(path, "rwc" if create else "rw") as connection:
        version = _version(connection, path, schema, create)
        if version == len(schema.steps) or (
            not is_trial and _upgrade_in_place(connection, path, schema, version)
        ):
            yield connection
            return
        with connected(path, "memory") as copy:
            connection.backup(copy)
            with _schema_change(copy):
                if schema.before:
                    schema.before(copy, path)
                _run_steps(copy, path, schema, _version(copy, path, schema, create))
            copy.execute(f"PRAGMA query_only = {not is_trial}")
            yield copy


def _version(connection: sqlite3.Connection, path: Path, schema: Schema, may_be_new: bool) -> int:
    """Returns the file's format, or 0 if it is new. Refuses a file that this release cannot use."""
    application_id, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if may_be_new and not tables:
        return 0
    if application_id != int.from_bytes(schema.application_id):
        raise QuizgenError(schema.refusal, path)
    if version < 1:
        raise QuizgenError(DAMAGED, path)
    if version > len(schema.steps):
        message = f"has format {version}, from a newer quizgen. It has been left as it is. Upgrade quizgen."
        raise QuizgenError(message, path)
    return int(version)


def _upgrade_in_place(connection: sqlite3.Connection, path: Path, schema: Schema, version: int) -> bool:
    """Backs the file up and upgrades it in one transaction. Returns False for a read-only old file."""
    try:
        # This is refused while an older release is serving the file, and would go on writing its own format.
        connection.execute("PRAGMA journal_mode = DELETE")
        with _schema_change(connection):
            version = _version(connection, path, schema, not version)  # another process may have been first
            if 0 < version < len(schema.steps):
                connection.execute(f"PRAGMA user_version = {version}")  # fails now if the file is read-only
                if schema.before:
                    schema.before(connection, path)
                _back_up(path, version)
            _run_steps(connection, path, schema, version)
    except sqlite3.OperationalError as error:
        if version and error_code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return False
        raise
    return True


@contextmanager
def _schema_change(connection: sqlite3.Connection) -> Iterator[None]:
    """Holds a transaction with foreign keys off, so that a step may rebuild a table that others refer to."""
    connection.execute("PRAGMA foreign_keys = OFF")
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield
    connection.execute("PRAGMA foreign_keys = ON")


def _run_steps(connection: sqlite3.Connection, path: Path, schema: Schema, version: int) -> None:
    if version == len(schema.steps):
        return
    for step in schema.steps[version:]:
        for statement in _statements(step.sql.read_text(encoding="utf-8")):
            connection.execute(statement)
        for action in step.then:
            action(connection, path)
    if schema.after:
        schema.after(connection, path)
    if broken := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.IntegrityError(f"a migration broke a reference from {broken[0]}")
    connection.execute(f"PRAGMA application_id = {int.from_bytes(schema.application_id)}")
    connection.execute(f"PRAGMA user_version = {len(schema.steps)}")


def _statements(script: str) -> Iterator[str]:
    """Splits a script, since `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement


def _back_up(path: Path, version: int) -> None:
    """Copies exam.db to exam.format-1.db, say. If that holds something else, the name gets a number."""
    partial = path.with_name(f".{path.name}.partial")  # only the holder of the write lock gets here
    try:
        partial.unlink(missing_ok=True)
        partial.touch()
        shutil.copymode(path, partial)  # it is as secret as the original
        # Through SQLite, because closing any other handle on the file would release this process's locks.
        with connected(path, "ro") as original, connected(partial, "rw") as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            original.backup(copy)
        for number in itertools.count(1):
            ending = f"-{number}" if number > 1 else ""
            backup = path.with_stem(f"{path.stem}.format-{version}{ending}")
            if not backup.exists() or filecmp.cmp(backup, partial, shallow=False):
                partial.replace(backup)
                return
    except QuizgenError as error:
        raise QuizgenError(error.problem.message, path) from None
    finally:
        partial.unlink(missing_ok=True)

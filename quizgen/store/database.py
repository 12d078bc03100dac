"""Opens and creates exam.db."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from quizgen.model.exam import Exam
from quizgen.store import exams, schema
from quizgen.store.connection import error_code
from quizgen.store.integrity import Checksums
from quizgen.store.migrations import open_database
from quizgen.support.errors import QuizgenError

FILE_NAME = "exam.db"

# A write to any other table with a sheet's rows in it, a new one included, has that sheet marked again.
_NO_BEARING_ON_MARKS = ("online_", "paper_", "earlier_marks", "variants")
_SHEETS_WORTH_CHECKING_ALL = 300
_is_dry_run = ContextVar("is_dry_run", default=False)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class _TrialEnded(Exception):
    pass


class Store:
    """An open exam.db, for one thread. Every write must be inside `transaction()`."""

    def __init__(self, connection: sqlite3.Connection, folder: Path, checksums: Checksums | None) -> None:
        """Wraps a connection. Without `checksums` nothing is checked or summed, as suits a migration."""
        self.connection = connection
        self.folder = folder
        self.records_marks = True  # a server's saves do not wait for marking
        self._checksums = checksums
        self._is_copy = connection.execute("PRAGMA query_only").fetchone() == (1,)  # see open_database
        if checksums:
            connection.execute("PRAGMA query_only = ON")  # a write that the sums missed would pass for damage

    @cached_property
    def exam(self) -> Exam:
        return exams.load(self.connection, self.connection.execute("SELECT settings FROM exam").fetchone()[0])

    @cached_property
    def seed(self) -> str:
        """The secret seed: whoever has it can work out every key."""
        return str(self.connection.execute("SELECT seed FROM exam").fetchone()[0])

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """Stores all or nothing, with one unchanging view of the exam. An inner one joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        write = write and not self._is_copy
        if write and self._checksums:
            self._checksums.allow_writes()
        self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        self.__dict__.pop("exam", None)  # a regrade may have changed it
        if self._checksums:
            self._checksums.written.clear()  # of a transaction that was rolled back
        with self.connection:
            yield
            if write and self._checksums:
                if (codes := self.note_changed_sheets()) and self.records_marks:
                    from quizgen.store.recording import record_marks  # which is built on this class

                    record_marks(self, codes)
                self._checksums.update()

    @contextmanager
    def if_writable(self) -> Iterator[None]:
        """Holds a transaction for bookkeeping that a read-only exam can do without."""
        try:
            with self.transaction():
                yield
        except sqlite3.OperationalError as error:
            if error_code(error) not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise

    def note_changed_sheets(self) -> list[str]:
        """Notes as unrecorded, and returns, the sheets whose marks this transaction may have changed."""
        if not self._checksums:
            return []
        self._checksums.update()
        written = self._checksums.written
        codes = {code for code, table in written if code and not table.startswith(_NO_BEARING_ON_MARKS)}
        if ("", "revisions") in written:
            self.__dict__.pop("exam", None)
            codes.update(code for (code,) in self.connection.execute("SELECT code FROM sheets"))
        self.connection.executemany(
            "INSERT OR IGNORE INTO unrecorded SELECT code FROM sheets WHERE code = ?", [(x,) for x in codes]
        )
        return sorted(codes)

    @contextmanager
    def trial(self, keep: Callable[[], bool] = lambda: False) -> Iterator[None]:
        """Holds a transaction whose writes are taken back at its end, unless `keep` then says otherwise."""
        is_inner = self.connection.in_transaction  # which leaves that to the outer one
        with suppress(_TrialEnded), self.transaction():
            yield
            if not is_inner and not keep():
                raise _TrialEnded

    def check_sheet(self, code: str) -> None:
        """Refuses damage to a sheet, its answers or its decisions. Whatever reads those calls this first."""
        if self._checksums and not self._checksums.is_checked(code):
            with self.transaction(write=False):
                self._checksums.check_sheet(code)

    def check_sheets(self, codes: Collection[str]) -> None:
        """Checks the whole file at once, if that is quicker than checking these sheets as they are read."""
        if len(codes) >= _SHEETS_WORTH_CHECKING_ALL:
            self.check_all()

    def check_all(self) -> None:
        """Refuses damage anywhere. It reads the whole file, so it is for work on the whole class."""
        if self._checksums:
            with self.transaction(write=False):
                self._checksums.check_all()


@contextmanager
def without_upkeep(is_dry_run: bool) -> Iterator[None]:
    """Stops `open_store` from upgrading a file or recording marks in it, for the length of a dry run."""
    before = _is_dry_run.set(is_dry_run or _is_dry_run.get())
    try:
        yield
    finally:
        _is_dry_run.reset(before)


@contextmanager
def open_store(folder: Path, verify: bool = True) -> Iterator[Store]:
    """Yields the exam in a folder, upgrading an old one first.

    `verify` checks the settings and the roster for damage, which a server or a worker need not do again.
    It also records the marks of answers saved online. Each sheet is checked when it is first read.
    """
    path = folder / FILE_NAME
    if not path.is_file():
        raise QuizgenError(
            f"there is no {FILE_NAME} here. Give the folder that `quizgen generate` made.", folder
        )
    with open_database(path, schema.EXAM, is_trial=_is_dry_run.get()) as connection:
        checksums = Checksums(connection)
        store = Store(connection, folder, checksums)
        if verify:
            with store.transaction(write=False):
                checksums.check_exam(path)
        if verify and not _is_dry_run.get():
            from quizgen.store.recording import catch_up

            catch_up(store)
        yield store


@contextmanager
def create_store(folder: Path, exam: Exam, seed: str) -> Iterator[Store]:
    with open_database(folder / FILE_NAME, schema.EXAM, create=True) as connection:
        store = Store(connection, folder, Checksums(connection))
        with store.transaction():
            connection.execute(
                "INSERT INTO exam (seed, settings, created) VALUES (?, ?, ?)",
                (seed, exams.save(connection, exam), now()),
            )
        yield store

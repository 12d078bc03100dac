"""A server's one connection for saving answers.

Saves that arrive together share a commit, so a whole class costs the disk little more than one student.
None of them returns until that commit is on the disk.
"""

import itertools
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from quizgen.store.connection import connected
from quizgen.store.database import FILE_NAME, Store, open_store
from quizgen.store.recording import catch_up
from quizgen.support.errors import QuizgenError

T = TypeVar("T")
_Job = tuple[Callable[[Store], Any], Future[Any]]
_COMMITS_PER_CHECKPOINT = 200


class AnswerWriter:
    """Saves answers. While it is entered, exam.db is in WAL mode, so commands can read as students write."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="writer", daemon=True)

    def __enter__(self) -> Self:
        with open_store(self._folder) as store:
            store.check_all()
            store.connection.execute("PRAGMA journal_mode = WAL")
        self._thread.start()
        self.run(lambda store: store.exam)  # connects now, or each page would set up the log afresh
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        self._thread.join()
        # This fails only while a command has the exam open, and that command then folds the log in.
        with suppress(QuizgenError), open_store(self._folder, verify=False) as store:
            store.connection.execute("PRAGMA busy_timeout = 2000")
            catch_up(store)
            store.connection.execute("PRAGMA journal_mode = DELETE")

    def run(self, job: Callable[[Store], T]) -> T:
        """Runs a job on the writing thread and returns its result. All of it is stored, or none."""
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future.result()

    def _work(self) -> None:
        commits = itertools.count(1)
        batch = self._next_batch()
        while batch:
            try:
                with open_store(self._folder, verify=False) as store:
                    store.records_marks = False
                    store.connection.execute("PRAGMA synchronous = FULL")
                    store.connection.execute("PRAGMA fullfsync = ON")  # macOS otherwise stops at the cache
                    while batch:
                        _commit(store, batch)
                        if next(commits) % _COMMITS_PER_CHECKPOINT == 0:
                            _checkpoint(store)
                        batch = self._next_batch()
            except Exception as error:  # such as a full disk: the next batch tries a new connection
                for _, future in batch:
                    future.set_exception(error)
                batch = self._next_batch()

    def _next_batch(self) -> list[_Job]:
        """Returns the jobs that are waiting, or none when it is time to stop."""
        batch: list[_Job] = []
        with suppress(Empty):
            while job := self._jobs.get(block=not batch):
                batch.append(job)
            self._jobs.put(None)
        return batch


def _checkpoint(store: Store) -> None:
    """Folds the log into exam.db, holding the write lock meanwhile. If it fails, the log just grows.

    Up to SQLite 3.51.2, a checkpoint that races another connection's write can lose commits ("The WAL-Reset
    Bug" in its manual). So no connection makes checkpoints of its own accord.
    """
    with (
        suppress(QuizgenError, sqlite3.Error),
        store.transaction(),
        connected(store.folder / FILE_NAME, "rw") as other,
    ):
        other.execute("PRAGMA checkpoint_fullfsync = ON")
        other.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _commit(store: Store, batch: list[_Job]) -> None:
    outcomes: list[tuple[Callable[[Any], None], Any]] = []
    with store.transaction():
        for job, future in batch:
            store.connection.execute("SAVEPOINT job")
            try:
                outcomes.append((future.set_result, job(store)))
            except sqlite3.OperationalError:
                raise
            except Exception as error:  # one student's refusal must not cost the others their save
                store.connection.execute("ROLLBACK TO job")
                outcomes.append((future.set_exception, error))
    for settle, outcome in outcomes:
        settle(outcome)

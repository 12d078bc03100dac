"""Runs a command in a process of its own, and makes something go wrong there.

A step is a change to the file system, which Python's audit events report, or a statement that writes to
a database. Nothing in quizgen knows of any of this.
"""

import ctypes
import errno
import multiprocessing
import os
import signal
import sqlite3
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from quizgen.cli import main
from quizgen.store import connection

_CHANGES = {"os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir"}
_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE", "DROP", "CREATE TABLE", "COMMIT")

if "forkserver" in multiprocessing.get_all_start_methods():  # only to save importing for every run
    _PROCESSES = multiprocessing.get_context("forkserver")
    _OPERATIONS = [f"quizgen.api.{name}" for name in ("generate", "grade", "review", "scan")]
    _LATE = ["quizgen.cli.marks", "quizgen.formula.irrational", "numpy.random", "xlsxwriter"]
    _PROCESSES.set_forkserver_preload([*_OPERATIONS, *_LATE, __name__])
else:
    _PROCESSES = multiprocessing.get_context("spawn")


@dataclass(frozen=True)
class Ended:
    status: int
    output: str
    steps: tuple[str, ...] = ()


def command(*arguments):
    """Runs it in this process. What would be a traceback is given as the output."""
    result = CliRunner().invoke(main, list(map(str, arguments)))
    if not isinstance(result.exception, SystemExit | None):
        return Ended(-1, f"Traceback: {result.exception!r}")
    return Ended(result.exit_code, result.output)


def suffer(folder, arguments, *, first=None, step=None, fault=None):
    """Calls `first` at the start, and `fault` just before a step. Gives None if the process died."""
    receiver, sender = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=_suffer, args=(sender, folder, arguments, first, step, fault))
    with receiver:
        with sender:
            process.start()
        try:
            return receiver.recv()
        except EOFError:
            return None
        finally:
            process.join()
            assert process.exitcode != 1, "the fault could not be set up"


def _suffer(sender, folder, arguments, first, step, fault):
    os.chdir(folder)
    sys.dont_write_bytecode = True
    steps = []

    def reach(name):
        steps.append(name)
        if len(steps) - 1 == step:
            fault()

    def audit(event, details):
        if event in _CHANGES or (event == "open" and details[2] & os.O_WRONLY):
            reach(event)

    sqlite3.connect = partial(sqlite3.connect, factory=_watched_connection(reach))
    if first:
        first()
    sys.addaudithook(audit)
    ended = command(*arguments)
    sender.send(Ended(ended.status, ended.output, tuple(steps)))


def _watched_connection(reach):
    def watch(statement):
        if statement.startswith(_WRITES):
            reach(" ".join(statement.split()[:5]).partition(" (")[0])

    class Connection(sqlite3.Connection):
        is_writing = False

        def execute(self, statement, *values):
            if statement == "BEGIN IMMEDIATE":
                self.is_writing = True
                super().execute("PRAGMA cache_size = 1")  # so that half-made changes reach the file
            watch(statement)
            return super().execute(statement, *values)

        def executemany(self, statement, rows):
            watch(statement)
            return super().executemany(statement, rows)

        def __exit__(self, kind, *details):
            if kind is None and self.is_writing:
                watch("COMMIT")
            self.is_writing = False
            return super().__exit__(kind, *details)

    return Connection


def die():
    os._exit(9)


def press_ctrl_c():
    raise KeyboardInterrupt


def fill_the_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def let_in(*arguments):
    """Runs another command from start to end, unless it would have to wait."""
    patience, connection._BUSY_SECONDS = connection._BUSY_SECONDS, 0
    ended = command(*arguments)
    connection._BUSY_SECONDS = patience
    Path("rival.txt").write_text(f"{ended.status} {ended.output}", encoding="utf-8")


def limit_files(size, is_fatal):
    """The system itself then fails, or kills, a write past that size, even in the middle of a commit."""
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_fatal else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def obey_permissions():
    """Root on Linux may write anywhere, until it gives up its capabilities."""
    if os.geteuid() == 0:
        version_3, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3, none) == 0


def forbid_links():
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    Path.hardlink_to = refuse

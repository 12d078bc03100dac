"""Commands that change an exam, each with the state before it and after it."""

import re
import shutil
import sqlite3
from contextlib import chdir, closing
from dataclasses import dataclass
from pathlib import Path

from quizgen.store.integrity import Checksums
from tests.faults.victims import command, suffer

EXAM = '[[questions]]\nid = "f1-score"\nset = { tp = 27, fn = 4, fp = 1, tn = 18 }\n'
ROSTER = "id,name\ns1,Invented One\ns2,Invented Two\n"
HEADINGS = "student,Q1a,Q1b,Q1c\n"
GENERATE = ("generate", "exam.toml", "--roster", "roster.csv", "--seed", "1", "--format", "md", "-o", "e")
ALREADY_ISSUED = "already holds an issued exam"


def rows(work):
    """All that exam.db holds, but for the times. It reads a copy, so that recovery is left to quizgen."""
    if not (work / "e" / "exam.db").exists():
        return None
    copy = work.with_name(f"{work.name}-copy")
    copy.mkdir()
    for path in (work / "e").glob("exam.db*"):
        shutil.copy(path, copy)
    with closing(sqlite3.connect(copy / "exam.db")) as connection:
        Checksums(connection).check_all()
        connection.execute("UPDATE checksums SET total = 0")  # they cover the times too
        lines = [re.sub(r"\d{4}-\d\d-\d\dT[\d:.+]+", "TIME", line) for line in connection.iterdump()]
    shutil.rmtree(copy)
    return lines


def files(work):
    """Every name, hidden or not, with the content of those that are text."""
    return {
        path.relative_to(work).as_posix(): path.suffix in (".md", ".csv") and path.read_bytes()
        for path in work.rglob("*")
    }


@dataclass
class Job:
    start: Path  # the working folder beforehand; the exam is in e/
    arguments: tuple[str, ...]

    def __post_init__(self):
        work = self.copy(self.start.with_name(f"{self.start.name}-done"))
        ended = suffer(work, self.arguments)
        assert ended.status == 0, ended.output
        self.steps, self.old, self.new, self.files = ended.steps, rows(self.start), rows(work), files(work)
        self.size = (work / "e" / "exam.db").stat().st_size
        assert self.old != self.new

    def copy(self, work):
        return shutil.copytree(self.start, work)

    def telling_steps(self):
        """The first and the last of each kind, and all of the ending, where files are put in place."""
        first = {self.steps.index(name) for name in self.steps}
        last = {name: at for at, name in enumerate(self.steps)}.values()
        ending = self.steps.index("os.link") if "os.link" in self.steps else len(self.steps)
        return sorted({*first, *last, *range(ending, len(self.steps))})

    def check_recovery(self, work):
        """Says whether the change had been made."""
        found = rows(work)
        assert found in (self.old, self.new)
        with chdir(work):
            again = command(*self.arguments)
        if self.old is None and found == self.new:
            assert ALREADY_ISSUED in again.output
        else:
            assert again.status == 0, again.output
        assert files(work) == self.files
        assert rows(work) == self.new
        return found == self.new

"""Works out the imports of a format-1 exam, which kept only each submission's file and time."""

import sqlite3
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from quizgen.store.records import RESPONSES

_ONE_RUN = timedelta(seconds=2)  # no command paused longer between two rows


@dataclass(slots=True)
class _Run:
    source: tuple[str, str]  # the route, and what tells its files apart
    origin: str | None
    received: str
    last: str
    files: dict[str, None] = field(default_factory=dict)
    ids: list[int] = field(default_factory=list)
    answers: set[tuple[str, str]] = field(default_factory=set)  # sheet and label

    def goes_on(self, source: tuple[str, str], at: str) -> bool:
        # The rows of a class file share one time. Scans and Moodle reports were stored a student at a time.
        return source == self.source and (at == self.last or (not self.origin and _is_close(self.last, at)))


def _is_close(earlier: str, later: str) -> bool:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier) < _ONE_RUN


def number_old_imports(connection: sqlite3.Connection, path: Path) -> None:
    runs = _runs(connection)
    series: dict[str, int] = {}
    for number, run in enumerate(runs, 1):
        first = series.setdefault(run.origin, number) if run.origin else number
        file, students = next(filter(None, run.files), "scans"), len({sheet for sheet, _ in run.answers})
        connection.execute(
            "INSERT INTO imports VALUES (?, ?, ?, ?, ?, NULL, ?, NULL, ?)",
            (number, file, run.received, students, len(run.answers), first, run.origin),
        )
        connection.executemany(
            "UPDATE submissions SET import_number = ? WHERE id = ?", [(number, id) for id in run.ids]
        )
    _carry_withdrawals(connection)
    _carry_scans(connection, runs)
    for table in ("imported", "old_withdrawals", "old_scans"):
        connection.execute(f"DROP TABLE {table}")


def _runs(connection: sqlite3.Connection) -> list[_Run]:
    runs: list[_Run] = []
    for id, sheet, route, file, at, responses, origin in connection.execute(
        """SELECT id, sheet, route, file, received, responses, origin
        FROM submissions LEFT JOIN imported ON submission = id WHERE route != 'web' ORDER BY id"""
    ):
        source = (route, "" if route == "scan" else origin or file)
        if not runs or not runs[-1].goes_on(source, at):
            runs.append(_Run(source, origin, at, at))
        run = runs[-1]
        run.last, run.files[file] = at, None
        run.ids.append(id)
        run.answers |= {(sheet, x.label) for x in RESPONSES.decode(responses) if x.text.strip() or x.picture}
    return runs


def _carry_withdrawals(connection: sqlite3.Connection) -> None:
    """Gives each withdrawal to the version of its file that was stored just after it, if there is one."""
    for id, at, origin in connection.execute(
        "SELECT submission, withdrawn, origin FROM old_withdrawals LEFT JOIN imported USING (submission)"
    ).fetchall():
        following = "SELECT number, received FROM imports WHERE origin = ? AND received >= ? ORDER BY number"
        row = connection.execute(following, (origin, at)).fetchone()
        number = row[0] if row and _is_close(at, row[1]) else None
        connection.execute("INSERT INTO withdrawals VALUES (?, ?, ?, NULL)", (id, at, number))


def _carry_scans(connection: sqlite3.Connection, runs: list[_Run]) -> None:
    """Gives each picture to the run that stored answers from it, or else from its file."""
    scans = [(number, run) for number, run in enumerate(runs, 1) if run.source[0] == "scan"]
    by_file = {file: number for number, run in scans for file in run.files}
    query = "SELECT file, place, sheet, import_number FROM submissions WHERE route = 'scan' ORDER BY id"
    by_page = {row[:3]: row[3] for row in connection.execute(query)}
    for row in connection.execute("SELECT * FROM old_scans").fetchall():
        file = row[2]
        if file not in by_file:  # none of its pages changed an answer
            by_file[file] = (
                connection.execute(
                    """INSERT INTO imports (file, received, series)
                SELECT ?, coalesce(max(received), (SELECT created FROM exam)), count(*) + 1 FROM imports""",
                    (file,),
                ).lastrowid
                or 0
            )
        number = by_page.get(row[2:5], by_file[file])
        connection.execute("INSERT INTO paper_scans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '')", (*row, number))

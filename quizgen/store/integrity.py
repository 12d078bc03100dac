"""Finds damage in exam.db, down to one changed digit or one lost row, without reading the whole file.

SQLite checks the structure of its file but not the values in it. So every row has an owner, and the table
`checksums` holds the sum of the CRCs of each owner's rows. A row with a `sheet` column belongs to that sheet,
a row with a `submission` column to that submission's sheet, and any other row to the exam.

A write adjusts the sums by just the rows that it changed. It never recomputes one, which would hide damage.
"""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

import msgspec

_EXAM = ""  # the owner of rows that belong to no sheet
# These are read for the whole class at once, so they belong to the exam.
_CLASS_LISTS = ("set_aside", "moodle_attempts", "marks", "unrecorded")
_TABLES = "sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
_UNSUMMED = "('checksums', 'pictures')"  # a picture is checked when it is read
_pack = msgspec.msgpack.Encoder().encode  # the same bytes in every version of Python and of SQLite


@dataclass(frozen=True, slots=True)
class _Table:
    name: str
    columns: tuple[str, ...]
    link: str | None  # the column that leads to a row's sheet

    def values(self, row: str) -> str:
        """Returns the SQL for what is summed of a row: its owner, the table's name and every column."""
        owner = {
            "sheet": f"{row}.sheet",
            "submission": f"(SELECT sheet FROM submissions WHERE id = {row}.submission)",
            None: f"'{_EXAM}'",
        }[self.link]
        return ", ".join((owner, f"'{self.name}'", *(f'{row}."{column}"' for column in self.columns)))

    @property
    def all_rows(self) -> str:
        return f"SELECT {self.values('t')} FROM {self.name} AS t"

    @property
    def rows_of_sheet(self) -> str:
        if self.link == "sheet":
            return f"{self.all_rows} WHERE sheet = ?"
        return f"{self.all_rows} WHERE submission IN (SELECT id FROM submissions WHERE sheet = ?)"


class Checksums:
    """Checks and maintains the sums through one connection. Each check is made once, in a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._is_logging = False
        self._checked: set[str] = set()
        self._is_all_checked = False
        self.written: set[tuple[str, str]] = set()  # each owner and table that `update` has seen change

    @cached_property
    def tables(self) -> list[_Table]:
        names = self._connection.execute(f"SELECT name FROM {_TABLES} AND name NOT IN {_UNSUMMED}").fetchall()
        tables = []
        for (name,) in names:
            columns = self._connection.execute(
                'SELECT name, "notnull" OR pk FROM pragma_table_info(?)', (name,)
            ).fetchall()
            links = [x for x in ("sheet", "submission") if (x, True) in columns and name not in _CLASS_LISTS]
            tables.append(_Table(name, tuple(column for column, _ in columns), links[0] if links else None))
        return tables

    def check_exam(self, path: Path) -> None:
        """Checks the rows that belong to no sheet, such as the settings and the roster."""
        tables = [table for table in self.tables if not table.link]
        self._compare(_EXAM, self._sums(tables)[_EXAM])
        _check_length(self._connection, path)
        for table in tables:
            _check_structure(self._connection, table.name)

    def is_checked(self, code: str) -> bool:
        return self._is_all_checked or code in self._checked

    def check_sheet(self, code: str) -> None:
        """Checks one sheet's rows, finding them by the same indexes as their readers do."""
        self.update()
        queries = [table.rows_of_sheet for table in self.tables if table.link]
        rows = (row for query in queries for row in self._connection.execute(query, (code,)))
        self._compare(code, sum(crc32(_pack(row)) for row in rows))
        self._checked.add(code)

    def check_all(self) -> None:
        """Checks the whole file, apart from its pictures."""
        if self._is_all_checked:
            return
        self.update()
        has_pictures = self._connection.execute(f"SELECT 1 FROM {_TABLES} AND name = 'pictures'").fetchone()
        if has_pictures and self._connection.execute("SELECT 1 FROM pictures").fetchone():
            for name in ("checksums", *(table.name for table in self.tables)):
                _check_structure(self._connection, name)
        else:
            _check_structure(self._connection)
        if self._sums(self.tables) != Counter(dict(self._connection.execute("SELECT * FROM checksums"))):
            raise sqlite3.DatabaseError("a checksum does not match")
        self._is_all_checked = True

    def allow_writes(self) -> None:
        """Lifts `query_only`, and has SQLite note each row added or removed. Call it before BEGIN."""
        if self._is_logging:
            return
        execute = self._connection.execute
        execute("PRAGMA query_only = OFF")
        execute("PRAGMA recursive_triggers = ON")  # or the rows that REPLACE removes would not be noted
        columns = [f"value_{n}" for n in range(2 + max(len(table.columns) for table in self.tables))]
        execute(f"CREATE TEMP TABLE IF NOT EXISTS changed_rows (sign, width, {', '.join(columns)})")
        for table in self.tables:
            width = 2 + len(table.columns)
            note = f"INSERT INTO changed_rows (sign, width, {', '.join(columns[:width])}) VALUES"
            added = f"{note} (1, {width}, {table.values('NEW')});"
            removed = f"{note} (-1, {width}, {table.values('OLD')});"
            for event, notes in {"INSERT": added, "DELETE": removed, "UPDATE": removed + added}.items():
                trigger = f"{table.name}_{event} AFTER {event} ON main.{table.name}"
                execute(f"CREATE TEMP TRIGGER IF NOT EXISTS {trigger} BEGIN {notes} END")
        self._is_logging = True

    def update(self) -> None:
        """Adjusts the stored sums by the rows noted since the last update."""
        if not self._is_logging:
            return
        changes: Counter[str] = Counter()
        for row in self._connection.execute("SELECT * FROM changed_rows"):
            changes[row[2]] += row[0] * crc32(_pack(row[2 : 2 + row[1]]))
            self.written.add(row[2:4])
        if changes:
            self._add(changes)
            self._connection.execute("DELETE FROM changed_rows")

    def recompute(self) -> None:
        self._connection.execute("DELETE FROM checksums")
        self._add(self._sums(self.tables))

    def _add(self, sums: Counter[str]) -> None:
        self._connection.executemany(
            "INSERT INTO checksums VALUES (?1, ?2) ON CONFLICT (owner) DO UPDATE SET total = total + ?2",
            sums.items(),
        )

    def _sums(self, tables: list[_Table]) -> Counter[str]:
        """Returns each owner's sum over these tables. The exam's includes the definitions of all tables."""
        sums: Counter[str] = Counter()
        for query in (f"SELECT '{_EXAM}', sql FROM {_TABLES}", *(table.all_rows for table in tables)):
            for row in self._connection.execute(query):
                sums[row[0]] += crc32(_pack(row))
        return sums

    def _compare(self, owner: str, total: int) -> None:
        stored = self._connection.execute("SELECT total FROM checksums WHERE owner = ?", (owner,)).fetchone()
        if stored != (total,):
            raise sqlite3.DatabaseError("a checksum does not match")


def check_old_file(connection: sqlite3.Connection, path: Path) -> None:
    """Checks all of a file before it is upgraded, since new checksums would vouch for any damage in it."""
    _check_length(connection, path)
    if connection.execute("PRAGMA user_version").fetchone()[0] > 1:
        Checksums(connection).check_all()
        return
    _check_structure(connection)  # format 1 has a second copy of every value in an index
    has_exam = connection.execute("SELECT count(*) FROM exam").fetchone() == (1,)
    if not has_exam or connection.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.DatabaseError("rows are missing")


def write_checksums(connection: sqlite3.Connection, path: Path) -> None:
    """Sums every row afresh, at the end of a migration."""
    Checksums(connection).recompute()


def _check_structure(connection: sqlite3.Connection, table: str | None = None) -> None:
    """Has SQLite check a table against its indexes, or else the whole file."""
    if connection.execute(f"PRAGMA main.integrity_check({table or 1})").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("SQLite's own check failed")


def _check_length(connection: sqlite3.Connection, path: Path) -> None:
    """Refuses a file that ends within a page, which SQLite would fill with zeros unless a log has it."""
    has_log = connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
    if not has_log and path.stat().st_size % connection.execute("PRAGMA page_size").fetchone()[0]:
        raise sqlite3.DatabaseError("its end is missing")

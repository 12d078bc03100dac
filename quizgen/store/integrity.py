"""Finds damage in exam.db, down to one changed digit.

SQLite checks the structure of its file but not the values in it. It does compare each index with its
table, so an index of every column is a second copy that it keeps up to date and checks by itself.
"""

import sqlite3
from pathlib import Path

# The blobs are pictures, which are large, and which marking does not read.
_MIRRORED_COLUMNS = """
    SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.type != 'BLOB' ORDER BY tables.name, columns.cid
"""


def add_mirrors(connection: sqlite3.Connection) -> None:
    columns: dict[str, list[str]] = {}
    for table, column in connection.execute(_MIRRORED_COLUMNS).fetchall():
        columns.setdefault(table, []).append(f'"{column}"')
    for table, names in columns.items():
        connection.execute(f"CREATE INDEX {table}_mirror ON {table} ({', '.join(names)})")


def is_sound(connection: sqlite3.Connection, path: Path) -> bool:
    """Reads the whole file."""
    return (
        not _ends_within_a_page(connection, path)
        and connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        and connection.execute("SELECT count(*) FROM exam").fetchall() == [(1,)]
        and connection.execute("PRAGMA foreign_key_check").fetchone() is None
    )


def _ends_within_a_page(connection: sqlite3.Connection, path: Path) -> bool:
    """SQLite would fill in the rest with zeros. With a log beside it, the log has the whole page."""
    has_log = connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
    return not has_log and bool(path.stat().st_size % connection.execute("PRAGMA page_size").fetchone()[0])

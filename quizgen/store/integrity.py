"""Finds damage in exam.db, down to one changed digit.

SQLite checks the structure of its file but not the values in it. It does compare each index with its
table, so an index of every column is a second copy that it keeps up to date and checks by itself.
"""

import sqlite3

_CHECKED_BY_DIGEST = ("sources", "images")  # as they are loaded: see exams.py
_MIRRORED_COLUMNS = """
    SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.type != 'BLOB' ORDER BY tables.name, columns.cid
"""  # The blobs are pictures, which are large, and which marking does not read.


def add_mirrors(connection: sqlite3.Connection) -> None:
    columns: dict[str, list[str]] = {}
    for table, column in connection.execute(_MIRRORED_COLUMNS).fetchall():
        columns.setdefault(table, []).append(f'"{column}"')
    for table, names in columns.items():
        if table not in _CHECKED_BY_DIGEST:
            connection.execute(f"CREATE INDEX {table}_mirror ON {table} ({', '.join(names)})")


def is_sound(connection: sqlite3.Connection) -> bool:
    """Reads the whole file."""
    return (
        connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        and connection.execute("SELECT count(*) FROM exam").fetchall() == [(1,)]
        and connection.execute("PRAGMA foreign_key_check").fetchone() is None
    )

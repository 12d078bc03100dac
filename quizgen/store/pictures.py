"""Scanned pages and blank scripts in exam.db.

They are most of the file, so the checksums leave them out. Each is kept under the digest of its own bytes
instead, and checked against that when it is read.
"""

import hashlib
import sqlite3

from quizgen.store.database import Store


def key_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def add_picture(store: Store, content: bytes) -> str:
    """Returns its key. The caller holds the transaction."""
    key = key_of(content)
    store.connection.execute(
        "INSERT INTO pictures VALUES (?1, ?2) ON CONFLICT DO UPDATE SET content = ?2 WHERE content != ?2",
        (key, content),
    )
    return key


def picture_of(store: Store, key: str) -> bytes:
    row = store.connection.execute("SELECT content FROM pictures WHERE key = ?", (key,)).fetchone()
    if row is None or not isinstance(row[0], bytes) or key_of(row[0]) != key:
        raise sqlite3.DatabaseError("a picture of a page does not match its digest")
    return row[0]

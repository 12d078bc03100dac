"""The formats of exam.db and practice.db. Step N makes format N, of a new file and of an old one alike.

To add a table or a column, write it in the last step's SQL file, or add a step if that one is released.
What SQL cannot do goes in a function at the end of the step's `then`. A new table gets checksums by itself:
give it an indexed, NOT NULL `sheet` or `submission` column if it grows with the class (see integrity.py).
"""

import sqlite3
from itertools import starmap
from pathlib import Path

from quizgen.store import integrity
from quizgen.store.connection import DAMAGED
from quizgen.store.migrations import Schema, Step
from quizgen.store.records import RESPONSES, ResponseRecord
from quizgen.store.schema.old_imports import number_old_imports

_HERE = Path(__file__).parent


def _gather_responses(connection: sqlite3.Connection, path: Path) -> None:
    query = """SELECT label, text, doubt, decimal_mark, picture FROM responses
        WHERE submission = ? ORDER BY position"""
    for (id,) in connection.execute("SELECT id FROM submissions").fetchall():
        responses = RESPONSES.encode(list(starmap(ResponseRecord, connection.execute(query, (id,)))))
        connection.execute("UPDATE submissions SET responses = ? WHERE id = ?", (responses, id))
    connection.execute("DROP TABLE responses")


def _finish_upgrade(connection: sqlite3.Connection, path: Path) -> None:
    """Follows the last step, since marking reads the newest format."""
    if connection.execute("PRAGMA user_version").fetchone() == (1,):
        from quizgen.store.database import Store  # which opens files by this schema
        from quizgen.store.old_marks import record_old_marks

        record_old_marks(Store(connection, path.parent, None))
    integrity.write_checksums(connection, path)


EXAM = Schema(
    application_id=b"quiz",
    steps=(
        Step(_HERE / "exam-1.sql"),
        Step(
            _HERE / "exam-2.sql",
            then=(
                _gather_responses,
                number_old_imports,
            ),
        ),
    ),
    refusal=DAMAGED,
    before=integrity.check_old_file,
    after=_finish_upgrade,
)

PRACTICE = Schema(
    application_id=b"qpra",
    steps=(Step(_HERE / "practice-1.sql"),),
    refusal="holds something other than practice. Give --progress another file.",
)

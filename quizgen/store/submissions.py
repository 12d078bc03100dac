"""Students' answers and teachers' overrides in exam.db. Nothing is ever changed or deleted."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import starmap

from quizgen.model.submission import Override, Response, Submission
from quizgen.store.database import Store, now


@dataclass(frozen=True, slots=True)
class Received:
    id: int
    at: str
    submission: Submission


def add_submissions(store: Store, submissions: Iterable[Submission]) -> None:
    with store.transaction():
        received = now()
        for each in submissions:
            row = store.connection.execute(
                "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (each.sheet, each.route, each.file, each.place, each.submitted, received),
            ).lastrowid
            store.connection.executemany(
                "INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    (row, at, x.label, x.text, x.doubt, x.decimal_mark, x.picture)
                    for at, x in enumerate(each.responses)
                ],
            )


def submissions_of(store: Store, code: str) -> list[Received]:
    """Oldest first: by when each was submitted, or failing that received.

    A form's clock may be in any time zone, so nothing counts as submitted after it was received.
    """
    rows = store.connection.execute(
        """SELECT id, received, route, file, place, submitted FROM submissions WHERE sheet = ?
        ORDER BY min(coalesce(submitted, received), received), submitted, id""",
        (code,),
    ).fetchall()
    return [
        Received(row, received, Submission(code, route, file, place, _responses(store, row), submitted))
        for row, received, route, file, place, submitted in rows
    ]


def _responses(store: Store, submission: int) -> tuple[Response, ...]:
    rows = store.connection.execute(
        "SELECT label, text, doubt, decimal_mark, picture FROM responses "
        "WHERE submission = ? ORDER BY position",
        (submission,),
    )
    return tuple(starmap(Response, rows))


def add_override(store: Store, override: Override) -> None:
    marks = None if override.marks is None else str(override.marks)
    store.connection.execute(
        "INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (override.sheet, override.label, override.reason, override.typed, marks, override.read_as, now()),
    )


def overrides_of(store: Store, code: str) -> list[tuple[str, Override]]:
    """Every decision with its time, oldest first."""
    rows = store.connection.execute(
        "SELECT decided, label, reason, typed, marks, read_as FROM overrides WHERE sheet = ? ORDER BY id",
        (code,),
    )
    return [
        (decided, Override(code, label, reason, typed, None if marks is None else Fraction(marks), read_as))
        for decided, label, reason, typed, marks, read_as in rows
    ]


def submitted_codes(store: Store) -> set[str]:
    return {code for (code,) in store.connection.execute("SELECT DISTINCT sheet FROM submissions")}

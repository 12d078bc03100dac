"""Students' answers and teachers' overrides in exam.db. Nothing is ever changed or deleted."""

from collections.abc import Iterable
from fractions import Fraction

from quizgen.marking.counting import in_time_order
from quizgen.model.submission import Override, Received, Submission
from quizgen.store.database import Store, now
from quizgen.store.records import decode_responses, encode_responses


def add_submissions(store: Store, submissions: Iterable[Submission], origin: str | None = None) -> None:
    """Stores submissions. `origin` names the class file that they came from, if any."""
    with store.transaction():
        received = now()
        for new in submissions:
            responses = encode_responses(new.responses)
            id = store.connection.execute(
                """INSERT INTO submissions (sheet, route, file, place, submitted, received, responses)
                VALUES (?, ?, ?, ?, ?, ?, ?)""",
                (new.sheet, new.route, new.file, new.place, new.submitted, received, responses),
            ).lastrowid
            if origin:
                store.connection.execute("INSERT INTO imported VALUES (?, ?)", (id, origin))


def withdraw(store: Store, submissions: Iterable[int]) -> None:
    """Stops the submissions with these ids from counting."""
    store.connection.executemany("INSERT INTO withdrawals VALUES (?, ?)", [(id, now()) for id in submissions])


def submissions_of(store: Store, code: str) -> list[Received]:
    """Returns a sheet's submissions oldest first, withdrawn ones included."""
    store.check_sheet(code)
    rows = store.connection.execute(
        """SELECT id, received, route, file, place, responses, submitted, withdrawn
        FROM submissions LEFT JOIN withdrawals ON submission = id WHERE sheet = ?""",
        (code,),
    )
    return in_time_order(
        Received(id, at, Submission(code, route, file, place, decode_responses(text), submitted), withdrawn)
        for id, at, route, file, place, text, submitted, withdrawn in rows
    )


def origins_of(store: Store, code: str) -> dict[int, str]:
    """Returns the class file that each of a sheet's imported submissions came from, by id, in order of id."""
    store.check_sheet(code)
    query = "SELECT id, origin FROM submissions JOIN imported ON submission = id WHERE sheet = ? ORDER BY id"
    return dict(store.connection.execute(query, (code,)))


def add_override(store: Store, override: Override) -> None:
    marks = None if override.marks is None else str(override.marks)
    with store.transaction():
        store.connection.execute(
            "INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (override.sheet, override.label, override.reason, override.typed, marks, override.read_as, now()),
        )


def overrides_of(store: Store, code: str) -> list[tuple[str, Override]]:
    """Returns every decision on a sheet with its time, oldest first."""
    store.check_sheet(code)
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

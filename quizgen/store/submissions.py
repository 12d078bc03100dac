"""Students' answers and teachers' overrides in exam.db. None is deleted, and only drafts.py changes one."""

from collections.abc import Iterable
from fractions import Fraction

from quizgen.marking.counting import in_time_order
from quizgen.model.submission import Override, Received, Submission, Withdrawal
from quizgen.store.database import Store, now
from quizgen.store.records import decode_responses, encode_responses


def add_submissions(
    store: Store, submissions: Iterable[Submission], import_number: int | None = None
) -> None:
    with store.transaction():
        received = now()
        for new in submissions:
            source = (new.sheet, new.route, new.file, new.place, import_number)
            store.connection.execute(
                """INSERT INTO submissions
                (sheet, route, file, place, import_number, submitted, received, responses, is_whole)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (*source, new.submitted, received, encode_responses(new.responses), new.is_whole),
            )


def withdraw(store: Store, submissions: Iterable[int], import_number: int) -> None:
    """Stops the submissions with these ids from counting, for as long as that import stands."""
    rows = [(id, now(), import_number) for id in submissions]
    store.connection.executemany("INSERT INTO withdrawals VALUES (?, ?, ?, NULL)", rows)


def submissions_of(store: Store, code: str) -> list[Received]:
    """Returns a sheet's submissions oldest first, withdrawn ones included."""
    store.check_sheet(code)
    rows = store.connection.execute(
        """SELECT id, received, route, file, place, responses, submitted, is_whole,
            (SELECT min(withdrawn) FROM withdrawals WHERE submission = id AND restored IS NULL), import_number
        FROM submissions WHERE sheet = ?""",
        (code,),
    )
    return in_time_order(
        Received(
            id, at, Submission(code, route, file, place, decode_responses(text), sent, bool(whole)), *rest
        )
        for id, at, route, file, place, text, sent, whole, *rest in rows
    )


def withdrawals_of(store: Store, code: str) -> list[Withdrawal]:
    """Returns every withdrawal of a sheet's submissions, oldest first."""
    store.check_sheet(code)
    rows = store.connection.execute(
        """SELECT id, withdrawn, withdrawals.import_number, restored
        FROM submissions JOIN withdrawals ON submission = id WHERE sheet = ? ORDER BY withdrawn, id""",
        (code,),
    )
    return [Withdrawal(*row) for row in rows]


def add_override(store: Store, override: Override) -> None:
    marks = None if override.marks is None else str(override.marks)
    about = (override.sheet, override.label, override.reason, override.typed)
    with store.transaction():
        store.connection.execute(
            "INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*about, marks, override.read_as, now(), override.scan),
        )


def overrides_of(store: Store, code: str) -> list[tuple[str, Override]]:
    """Returns every decision on a sheet with its time, oldest first."""
    store.check_sheet(code)
    rows = store.connection.execute(
        "SELECT decided, label, reason, typed, marks, read_as, scan FROM overrides "
        "WHERE sheet = ? ORDER BY id",
        (code,),
    )
    return [
        (decided, Override(code, label, reason, typed, None if marks is None else Fraction(marks), *rest))
        for decided, label, reason, typed, marks, *rest in rows
    ]


def submitted_codes(store: Store) -> set[str]:
    """Returns the sheets for which anything came in, other than by an import that was undone."""
    rows = store.connection.execute(
        """SELECT DISTINCT sheet FROM submissions LEFT JOIN imports ON number = import_number
        WHERE undone IS NULL"""
    )
    return {code for (code,) in rows}


def scanned_codes(store: Store) -> set[str]:
    """Returns the sheets for which a scan has ever come in."""
    return {
        code for (code,) in store.connection.execute("SELECT sheet FROM submissions WHERE route = 'scan'")
    }

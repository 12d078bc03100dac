"""Which class file each submission in exam.db came from, and which were withdrawn by an edit of it."""

from collections.abc import Iterable

from quizgen.model.submission import Submission
from quizgen.store.database import Store, now
from quizgen.store.submissions import Received, add_submissions, submissions_of


def add_imported(store: Store, origin: str, submissions: Iterable[Submission]) -> None:
    with store.transaction():
        (last,) = store.connection.execute("SELECT coalesce(max(id), 0) FROM submissions").fetchone()
        add_submissions(store, submissions)
        store.connection.execute(
            "INSERT INTO imported SELECT id, ? FROM submissions WHERE id > ?", (origin, last)
        )


def standing_imports(store: Store, code: str) -> dict[int, str]:
    """The origin of each of a sheet's imported submissions that has not been withdrawn, in order of id."""
    rows = store.connection.execute(
        """SELECT id, origin FROM submissions JOIN imported ON submission = id
        WHERE sheet = ? AND id NOT IN (SELECT submission FROM withdrawals) ORDER BY id""",
        (code,),
    )
    return dict(rows)


def withdrawals_of(store: Store, code: str) -> dict[int, str]:
    """When each of a sheet's submissions stopped counting, by its id."""
    query = "SELECT id, withdrawn FROM submissions JOIN withdrawals ON submission = id WHERE sheet = ?"
    return dict(store.connection.execute(query, (code,)))


def standing_submissions(store: Store, code: str) -> list[Received]:
    """Those of `submissions_of` that have not been withdrawn."""
    withdrawn = withdrawals_of(store, code)
    return [each for each in submissions_of(store, code) if each.id not in withdrawn]


def withdraw(store: Store, submissions: Iterable[int]) -> None:
    store.connection.executemany("INSERT INTO withdrawals VALUES (?, ?)", [(id, now()) for id in submissions])

"""Regrades in exam.db, and the exam as it stood before each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from quizgen.marking.amendments import Amendment
from quizgen.model.exam import Exam
from quizgen.model.sheet import Key, Sheet
from quizgen.store import exams
from quizgen.store.database import Store, now
from quizgen.store.records import AMENDMENT, AmendmentRecord, decode_keys, encode_keys
from quizgen.store.sheets import one_sheet

NewKeys = tuple[str, int, tuple[Key, ...]]  # a sheet's code, a question's number on it, and its keys


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    made: str
    summary: str
    reason: str
    amendment: Amendment | None  # None for an undo
    undoes: int | None


def all_revisions(store: Store) -> list[Revision]:
    """Returns the regrades, oldest first."""
    rows = store.connection.execute(
        "SELECT number, made, summary, reason, amendment, undoes FROM revisions ORDER BY number"
    )
    return [
        Revision(number, made, summary, reason, AMENDMENT.decode(text).load() if text else None, undoes)
        for number, made, summary, reason, text, undoes in rows
    ]


def amendments_in_force(store: Store, before: int | None = None) -> dict[int, Amendment]:
    """Returns the amendments that have not been undone, by number, oldest first.

    With `before`, they are as they stood before that regrade.
    """
    revisions = [x for x in all_revisions(store) if before is None or x.number < before]
    undone = {revision.undoes for revision in revisions}
    return {x.number: x.amendment for x in revisions if x.amendment and x.number not in undone}


def exam_before(store: Store, revision: int = 1) -> Exam:
    """Returns the exam as it stood before that regrade. Before the first, it is as it was issued."""
    query = "SELECT earlier_settings FROM revisions WHERE number = ?"
    row = store.connection.execute(query, (revision,)).fetchone()
    return exams.load(store.connection, row[0]) if row else store.exam


def first_revision_of(store: Store, code: str) -> int:
    """Returns the number of the first regrade, made or yet to be made, after this sheet was issued."""
    query = "SELECT count(*) FROM revisions WHERE last_sheet < (SELECT position FROM sheets WHERE code = ?)"
    return 1 + int(store.connection.execute(query, (code,)).fetchone()[0])


def sheet_before(store: Store, code: str, revision: int) -> Sheet:
    sheet = one_sheet(store, code, exam_before(store, revision))
    query = "SELECT number, keys FROM earlier_keys WHERE sheet = ? AND revision >= ? ORDER BY revision DESC"
    earlier = dict(store.connection.execute(query, (code, revision)))
    questions = (
        replace(x, variant=replace(x.variant, keys=decode_keys(earlier[x.number])))
        if x.number in earlier
        else x
        for x in sheet.questions
    )
    return replace(sheet, questions=tuple(questions))


def add_revision(
    store: Store, change: Amendment | int, summary: str, reason: str, exam: Exam, keys: Iterable[NewKeys]
) -> None:
    """Stores an amendment, or the undoing of the one with that number, and the resulting exam and keys."""
    connection = store.connection
    amendment, undoes = (
        (None, change) if isinstance(change, int) else (AMENDMENT.encode(AmendmentRecord.of(change)), None)
    )
    with store.transaction():
        revision = connection.execute(
            """INSERT INTO revisions SELECT NULL, ?, ?, ?, ?, ?, settings, (SELECT max(position) FROM sheets)
            FROM exam""",
            (now(), summary, reason, amendment, undoes),
        ).lastrowid
        connection.execute("UPDATE exam SET settings = ?", (exams.save(connection, exam),))
        for code, number, new in keys:
            connection.execute(
                """INSERT INTO earlier_keys SELECT sheet, number, ?, keys FROM variants
                WHERE sheet = ? AND number = ?""",
                (revision, code, number),
            )
            connection.execute(
                "UPDATE variants SET keys = ? WHERE sheet = ? AND number = ?",
                (encode_keys(new), code, number),
            )

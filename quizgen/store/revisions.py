"""Regrades in exam.db, and the exam as it stood before each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import msgspec

from quizgen.marking.amendments import Amendment
from quizgen.model.exam import Exam
from quizgen.model.sheet import Key, Sheet
from quizgen.store import exams
from quizgen.store.database import Store, now
from quizgen.store.sheets import one_sheet

_ENCODER = msgspec.json.Encoder(enc_hook=str)
_AMENDMENT = msgspec.json.Decoder(Amendment, dec_hook=lambda kind, text: kind(text))
_KEYS = msgspec.json.Decoder(tuple[Key, ...])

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
    """Oldest first."""
    rows = store.connection.execute(
        "SELECT number, made, summary, reason, amendment, undoes FROM revisions ORDER BY number"
    )
    return [
        Revision(number, made, summary, reason, _AMENDMENT.decode(amendment) if amendment else None, undoes)
        for number, made, summary, reason, amendment, undoes in rows
    ]


def amendments_in_force(store: Store) -> dict[int, Amendment]:
    """By number, oldest first."""
    revisions = all_revisions(store)
    undone = {each.undoes for each in revisions}
    return {x.number: x.amendment for x in revisions if x.amendment and x.number not in undone}


def exam_before(store: Store, revision: int = 1) -> Exam:
    """As it stood before that regrade. Before the first, it is as it was issued."""
    query = "SELECT earlier_settings FROM revisions WHERE number = ?"
    row = store.connection.execute(query, (revision,)).fetchone()
    return exams.load(store.connection, row[0]) if row else store.exam


def first_revision_of(store: Store, code: str) -> int:
    """The number of the first regrade that was, or will be, made after this sheet was issued."""
    query = "SELECT count(*) FROM revisions WHERE last_sheet < (SELECT position FROM sheets WHERE code = ?)"
    return 1 + int(store.connection.execute(query, (code,)).fetchone()[0])


def sheet_before(store: Store, code: str, revision: int) -> Sheet:
    sheet = one_sheet(store, code, exam_before(store, revision))
    query = "SELECT number, keys FROM earlier_keys WHERE sheet = ? AND revision >= ? ORDER BY revision DESC"
    earlier = dict(store.connection.execute(query, (code, revision)))
    questions = (
        replace(x, variant=replace(x.variant, keys=_KEYS.decode(earlier[x.number])))
        if x.number in earlier
        else x
        for x in sheet.questions
    )
    return replace(sheet, questions=tuple(questions))


def add_revision(
    store: Store, change: Amendment | int, summary: str, reason: str, exam: Exam, keys: Iterable[NewKeys]
) -> None:
    """`change` is an amendment, or the number of one to undo. `exam` and `keys` are what comes of it."""
    connection = store.connection
    amendment, undoes = (
        (None, change) if isinstance(change, int) else (_ENCODER.encode(change).decode(), None)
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
                (_ENCODER.encode(new).decode(), code, number),
            )

"""Keeps the record of marks up to date.

Nothing that stores answers or decisions calls this. `Store.transaction` notes which sheets were written to,
in the table `unrecorded`, and records their marks before it commits. Only a server's saves leave them there,
for the next command. Until then such a sheet is marked whenever it is read.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from quizgen.marking.amendments import Amendment
from quizgen.marking.counting import answers_that_count, overrides_in_force, standing
from quizgen.marking.recorded import Mark, Marked, mark_with_record
from quizgen.model.sheet import Sheet
from quizgen.model.submission import Override, Response
from quizgen.store.database import Store
from quizgen.store.hand_marks import stored_hand_marks
from quizgen.store.mark_records import decode_marks, encode_marks, encode_row
from quizgen.store.revisions import amendments_in_force
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import overrides_of, submissions_of
from quizgen.support.release import this_release

_SHEETS_AT_ONCE = 50  # students' saves wait for each transaction


def stored_answers(store: Store, code: str) -> dict[str, Response]:
    """Returns the answers that count, by label."""
    return answers_that_count(standing(submissions_of(store, code)))


def stored_overrides(store: Store, code: str) -> dict[str, Override]:
    """Returns the decisions in force, by label."""
    return overrides_in_force(override for _, override in overrides_of(store, code))


def record_of(store: Store, code: str) -> dict[str, Mark]:
    """Returns every mark that a sheet has had, by basis."""
    store.check_sheet(code)
    query = (
        "SELECT parts FROM earlier_marks WHERE sheet = ?1 UNION ALL SELECT parts FROM marks WHERE sheet = ?1"
    )
    rows = store.connection.execute(query, (code,))
    return {mark.basis: mark for (text,) in rows for mark in decode_marks(text, code)}


def marked_sheets(store: Store, sheets: Iterable[Sheet]) -> Iterator[Marked]:
    """Marks sheets from their stored answers. Recorded marks stand."""
    regrades: Mapping[int, Amendment] = amendments_in_force(store)
    for sheet in sheets:
        answers, overrides = stored_answers(store, sheet.code), stored_overrides(store, sheet.code)
        record, by_hand = record_of(store, sheet.code), stored_hand_marks(store, sheet.code)
        yield mark_with_record(sheet, answers, overrides, store.exam.decimal_mark, regrades, record, by_hand)


def record_marks(store: Store, codes: Collection[str]) -> None:
    """Records the marks of these sheets, inside a transaction."""
    store.check_sheets(codes)
    for marked in marked_sheets(store, (one_sheet(store, code) for code in codes)):
        save_marks(store, marked)


def save_marks(store: Store, marked: Marked) -> None:
    """Stores a sheet's marks, and keeps those that they replace."""
    execute, code = store.connection.execute, marked.result.sheet
    if row := execute("SELECT parts FROM marks WHERE sheet = ?", (code,)).fetchone():
        bases = {mark.basis for mark in marked.marks}
        if replaced := [mark for mark in decode_marks(row[0], code) if mark.basis not in bases]:
            execute("INSERT INTO earlier_marks VALUES (?, ?)", (code, encode_marks(replaced)))
    if marked.marks:
        columns = (code, this_release(), marked.differing, *encode_row(marked.result, marked.marks))
        execute("REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)", columns)
    else:
        execute("DELETE FROM marks WHERE sheet = ?", (code,))
    execute("DELETE FROM unrecorded WHERE sheet = ?", (code,))


def outdated_codes(store: Store) -> list[str]:
    """Returns the sheets that have changed since they were recorded, or that this release has not marked."""
    query = "SELECT sheet FROM unrecorded UNION SELECT sheet FROM marks WHERE compared_by != ?"
    with store.transaction(write=False):
        store.note_changed_sheets()
        return [code for (code,) in store.connection.execute(query, (this_release(),))]


def catch_up(store: Store) -> None:
    """Records what a server's saves left unrecorded. A read-only exam is left as it is."""
    codes = outdated_codes(store)
    store.check_sheets(codes)
    for start in range(0, len(codes), _SHEETS_AT_ONCE):
        with store.if_writable():
            record_marks(store, codes[start : start + _SHEETS_AT_ONCE])

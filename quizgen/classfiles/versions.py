"""Tells a new version of a class file from another file, and finds the rows that an edit has changed.

Only a new version can take back what a file said before. Another file can only add answers or replace them.
"""

from collections.abc import Iterable, Mapping, Sequence

from quizgen.model.submission import Received, Submission
from quizgen.store.database import Store
from quizgen.store.imports import Source, has_moved, series_at, series_of, submissions_in_series
from quizgen.store.submissions import submissions_of

Rows = Mapping[str, Sequence[Submission]]  # a file's, by sheet


def earlier_series(store: Store, source: Source, rows: Rows) -> int | None:
    """Returns the series of imports that this file is a new version of, if any.

    That is one from the same place, unless a different file has been saved over it. Failing that, it is one
    of the same name that is gone from its place, and that has a row of answers in common with this.
    """
    for series in series_at(store, source):
        held = [x.submission for old in stored_by(store, series).values() for x in old if not x.withdrawn]
        if _is_edit(held, [row for own in rows.values() for row in own]):
            return series
    for code, own in rows.items():
        number = repeated_import(store, submissions_of(store, code), own)
        if number and has_moved(store, series := series_of(store, number)):
            return series
    return None


def stored_by(store: Store, series: int) -> dict[str, list[Received]]:
    """Returns what the versions of a file stored for each sheet, in the order of storing."""
    return {
        code: sorted((x for x in submissions_of(store, code) if x.id in ids), key=lambda x: x.id)
        for code, ids in submissions_in_series(store, series).items()
    }


def _is_edit(held: Sequence[Submission], rows: Sequence[Submission]) -> bool:
    """Returns whether the rows answer any cell that was answered, or hold no answers but those, moved."""
    cells = {(old.sheet, label) for old in held for label in _given(old)}
    if not cells or any((row.sheet, label) in cells for row in rows for label in _given(row)):
        return True
    texts = {tuple(_given(old).values()) for old in held}
    return all(tuple(_given(row).values()) in texts for row in rows if not row.is_empty)


def repeated_import(store: Store, history: Iterable[Received], rows: Sequence[Submission]) -> int | None:
    """Returns the import by which a file of the same name last answered these parts, if it said the same."""
    labels = {label for row in rows for label in _given(row)}
    namesakes = {
        x: series_of(store, x.import_number)
        for x in sorted(history, key=lambda x: x.id)
        if x.import_number and not x.withdrawn and x.submission.file == rows[0].file
    }
    last = next((x for x in reversed(namesakes) if labels & _given(x.submission).keys()), None)
    held = [x for x, series in namesakes.items() if last and series == namesakes[last]]
    return last.import_number if last and len(held) == len(rows) == _rows_in_common(held, rows) else None


def edits(before: Sequence[Received], rows: Sequence[Submission]) -> tuple[list[Submission], list[Received]]:
    """Returns which of one sheet's rows are new since the last version, and the submissions they replace.

    What it gave for parts that it no longer mentions still stands: it may be filled in by stages.
    """
    labels = _labels(*rows)
    held = [old for old in before if _labels(old.submission) <= labels]
    others = (old for old in before if old not in held and _labels(old.submission) & labels)
    overwritten = held and any(other.id > held[0].id for other in others)
    same = 0 if overwritten else _rows_in_common(held, rows)
    return list(rows[same:]), held[same:]


def renamed_row(old: Submission, new_rows: Sequence[Submission]) -> Submission | None:
    """Returns the new row that is `old` under another student's id, if there is one.

    It has the same answers, or has most of them and is in the same place.
    """
    given = _given(old).items()
    for row in sorted(new_rows, key=lambda row: row.place != old.place):
        shared = len(given & _given(row).items())
        is_alike = given == _given(row).items() or (row.place == old.place and 2 * shared > len(given))
        if is_alike and row.submitted == old.submitted:
            return row
    return None


def _given(submission: Submission) -> dict[str, str]:
    return {x.label: x.text.strip() for x in submission.responses if x.is_given}


def _labels(*submissions: Submission) -> set[str]:
    return {response.label for submission in submissions for response in submission.responses}


def _rows_in_common(held: Sequence[Received], rows: Sequence[Submission]) -> int:
    """Returns how many rows say the same from the start, wherever in the file they now are."""
    for count, (old, row) in enumerate(zip(held, rows, strict=False)):
        if (set(old.submission.responses), old.submission.submitted) != (set(row.responses), row.submitted):
            return count
    return min(len(held), len(rows))

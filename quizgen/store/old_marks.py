"""Records the marks of a format-1 exam, whose only record of them was results/marks.csv."""

import csv
import logging
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

from quizgen.marking.mark import sheet_result
from quizgen.marking.recorded import Mark, Marked
from quizgen.model.exam import name_of
from quizgen.model.results import PartResult, with_marks
from quizgen.model.sheet import Sheet
from quizgen.store.database import Store
from quizgen.store.recording import marked_sheets, save_marks
from quizgen.store.sheets import all_sheets
from quizgen.support.numbers import rounded_decimal
from quizgen.support.text import first_few

_RELEASE = "0.1.0"  # the only one that wrote format 1
_FILE, _COPY = "results/marks.csv", "results/marks.format-1.csv"
_ROUNDING = Fraction(1, 100)  # the file has four decimal places, in each of many cells
_LAST_CHANGE = """SELECT coalesce(max(time), '') FROM (
    SELECT received AS time FROM submissions WHERE sheet = ?1
    UNION ALL SELECT withdrawn FROM withdrawals JOIN submissions ON submission = id WHERE sheet = ?1
    UNION ALL SELECT decided FROM overrides WHERE sheet = ?1
    UNION ALL SELECT made FROM revisions)"""

_log = logging.getLogger(__name__)


def record_old_marks(store: Store) -> None:
    """Records each sheet's marks from marks.csv if its row is current, and otherwise by today's rules."""
    path = store.folder / _FILE
    rows, written = _read(path)
    notices, names = [], []
    if path.exists() and not rows:
        notices.append(
            f"{_FILE} could not be read, so no totals were compared with it. It is kept as {_COPY}."
        )
    for sheet in all_sheets(store, set_aside_too=True):
        (fresh,) = marked_sheets(store, [sheet])
        row, old = rows.get(sheet.code), None
        if row and store.connection.execute(_LAST_CHANGE, (sheet.code,)).fetchone()[0] <= written:
            old = _as_in_file(sheet, fresh, row)
        save_marks(store, old or fresh)
        total = fresh.result.total
        if row and _number(row["total"]) != (None if total is None else Fraction(rounded_decimal(total))):
            names.append(name_of(sheet.student, sheet.code))
            outcome = (
                "The earlier marks stand."
                if old
                else "That row was out of date or had been edited, so this release's marks are recorded."
            )
            notices.append(
                f"{names[-1]} has {row['total'][:20] or 'no total'} in {_COPY}, from before the upgrade, and "
                f"this release gives {'no total' if total is None else rounded_decimal(total)}. {outcome}"
            )
    store.connection.executemany("INSERT INTO upgrade_notices VALUES (?)", [(x,) for x in notices])
    is_on_disk = store.connection.execute("PRAGMA database_list").fetchone()[2]  # and not a copy in memory
    if is_on_disk and path.exists() and not (store.folder / _COPY).exists():
        with suppress(PermissionError):  # then marks.csv cannot be replaced either
            shutil.copy2(path, store.folder / _COPY)
    if names:
        _log.warning(
            f"This release's totals differ from {path} for {first_few(names, 10)}. See `quizgen grade`."
        )


def _read(path: Path) -> tuple[dict[str, dict[str, str]], str]:
    """Returns the rows by sheet code, and when they were written."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = {x["sheet"]: x for x in csv.DictReader(file, restval="") if "total" in x}
        return rows, datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="microseconds")
    except (OSError, KeyError, csv.Error):
        return {}, ""


def _number(cell: str) -> Fraction | None:
    whole, _, decimals = cell.partition(".")
    return Fraction(cell) if whole.isdecimal() and (decimals or "0").isdecimal() and len(cell) < 30 else None


def _as_in_file(sheet: Sheet, fresh: Marked, row: Mapping[str, str]) -> Marked | None:
    """Returns the marks in a row, unless they cannot be the marks of these answers."""
    marks = []
    for mark in fresh.marks:
        part, item = mark.result, mark.result.item
        cell = row.get(part.label) or row.get(f"{item.entry + 1}. {item.question}: {item.part}", "")
        if (old := _old_result(part, cell)) is None:
            return None
        marks.append(Mark(mark.basis, _RELEASE, old))
    result, total = sheet_result(sheet, tuple(mark.result for mark in marks), True), _number(row["total"])
    if not marks or total is None or abs(total - (result.total or 0)) > _ROUNDING:
        return None
    differing = sum(a.marks != b.marks for a, b in zip(result.parts, fresh.result.parts, strict=True))
    return Marked(result, marks, differing)


def _old_result(part: PartResult, cell: str) -> PartResult | None:
    marks = _number(cell)
    if part.marks is None and cell == "review":
        return part
    if part.marks is not None and marks == Fraction(rounded_decimal(part.marks)):
        return part
    if part.verdict == "blank" or (part.override and part.override.marks is not None):
        return None  # no rule bears on these
    if cell == "review":
        note = f"quizgen {_RELEASE} left this for a person to decide."
        return replace(part, verdict="review", marks=None, mistake=None, note=note, note_phrase=None)
    if marks == Fraction(rounded_decimal(part.out_of)):
        marks = part.out_of
    return None if marks is None or marks > part.out_of else with_marks(part, marks)

"""Marks what exam.db holds."""

from collections.abc import Iterable, Iterator

from quizgen.marking.mark import answers_that_count, mark_sheet, overrides_in_force
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.model.submission import Override, Response
from quizgen.store.database import Store
from quizgen.store.imports import standing_submissions
from quizgen.store.moodle import attempt_codes
from quizgen.store.sheets import all_sheets
from quizgen.store.submissions import overrides_of


def stored_answers(store: Store, code: str) -> dict[str, Response]:
    """The answers that count, by label."""
    return answers_that_count(each.submission for each in standing_submissions(store, code))


def stored_overrides(store: Store, code: str) -> dict[str, Override]:
    """The decisions in force, by label."""
    return overrides_in_force(override for _, override in overrides_of(store, code))


def mark_stored(store: Store, sheet: Sheet) -> SheetResult:
    answers, overrides = stored_answers(store, sheet.code), stored_overrides(store, sheet.code)
    return mark_sheet(sheet, answers, overrides, store.exam.decimal_mark)


def mark_class(store: Store) -> Iterator[SheetResult]:
    """Every sheet, in the order of the roster, absent students included."""
    with store.transaction(write=False):
        yield from mark_sheets(store, all_sheets(store))


def mark_sheets(store: Store, sheets: Iterable[Sheet]) -> Iterator[SheetResult]:
    """Once Moodle has dealt out their variants, copies that nobody answered stand for no absent student."""
    has_attempts = bool(attempt_codes(store))
    for sheet in sheets:
        result = mark_stored(store, sheet)
        if sheet.student or not (has_attempts and result.absent):
            yield result

"""Finds sheets by what a teacher calls them."""

from collections.abc import Iterable

from quizgen.intake.matching import Directory
from quizgen.operations.arguments import listed
from quizgen.store.database import Store
from quizgen.store.moodle import set_aside_codes
from quizgen.store.sheets import sheet_codes, sheet_rows


def directory_of(store: Store) -> Directory:
    return Directory(sheet_rows(store), set_aside_codes(store))


def find_sheets(store: Store, students: Iterable[str]) -> list[str]:
    """The codes for some ids, emails or sheet codes. With none, every code."""
    if not (wanted := listed(students)):
        return sheet_codes(store)
    directory = directory_of(store)
    return list(dict.fromkeys(directory.find(student=each).code for each in wanted))

"""Looks for answers that fit another student's numbers. Nothing is stored, and no mark changes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.model.exam import Exam
from quizgen.model.results import SheetResult
from quizgen.reviewing.copying import Resemblance, find_copying
from quizgen.reviewing.fitting import keys_of
from quizgen.store.database import open_store
from quizgen.store.marks import mark_class
from quizgen.store.sheets import all_sheets, sheet_codes
from quizgen.support.errors import Problem
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress, tracked


@refusing_os_errors
def copying(folder: AnyPath, *, progress: Progress | None = None) -> tuple[Resemblance, ...]:
    """Returns the students whose answers fit another's sheet too well for coincidence, strongest first.

    It is evidence for a person to weigh, and no proof.
    """
    with open_store(Path(folder)) as store, store.transaction(write=False):
        results = list(tracked(mark_class(store), len(sheet_codes(store)), "Marking", progress))
        keys = {sheet.code: keys_of(sheet) for sheet in all_sheets(store)}
        return tuple(find_copying(store.exam, results, [keys[result.sheet] for result in results]))


def copying_notices(exam: Exam, results: Sequence[SheetResult]) -> Iterator[Problem]:
    """Yields a notice, with no names, if marks that are already at hand show a resemblance."""
    if find_copying(exam, results):
        yield Problem(
            "Some answers fit another student's numbers and not their own. "
            "`quizgen copying` shows the evidence. No mark is affected."
        )

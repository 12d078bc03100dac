"""Looks for answers that fit another student's numbers. Nothing is stored, and no mark changes."""

from collections.abc import Sequence
from pathlib import Path

from quizgen.model.results import SheetResult
from quizgen.reviewing.copying import Resemblance, find_copying
from quizgen.reviewing.fitting import keys_of
from quizgen.store.database import Store, open_store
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


def copying_notices(store: Store, at_hand: Sequence[SheetResult], changed: int | None) -> tuple[Problem, ...]:
    """Returns `grade`'s notice, which has no names. `changed` counts the students whom an import changed.

    To stay cheap it reads no keys, and passes over a small correction.
    """
    if changed is not None and (changed < 2 or 10 * changed < len(sheet_codes(store))):
        return ()
    if not find_copying(store.exam, at_hand or list(mark_class(store))):
        return ()
    message = "Some answers seem to fit another student's numbers, and not their own."
    return (Problem(f"{message} `quizgen copying` shows the evidence. No mark is affected."),)

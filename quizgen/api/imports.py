"""Lists an exam's imports, and undoes one."""

from dataclasses import replace
from pathlib import Path

from quizgen.classfiles.marks import update_marks
from quizgen.lms.moodle.attempts import restore_sheets
from quizgen.model.imports import Import, Imported
from quizgen.paper.store_scans import follow_remaining_scans
from quizgen.store import imports as stored
from quizgen.store.database import open_store
from quizgen.store.import_effects import Answers, compare
from quizgen.store.marks import Graded, stored_answers
from quizgen.store.moodle import sheets_in_force
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress


@refusing_os_errors
def imports(folder: AnyPath) -> list[Import]:
    """Returns the imports, oldest first, with those that were undone."""
    with open_store(Path(folder)) as store:
        return stored.all_imports(store)


@refusing_os_errors
def undo_import(folder: AnyPath, number: int, *, progress: Progress | None = None) -> Graded:
    """Takes back what an import stored, and restores what it replaced. `Graded.imports` says what changed."""
    with open_store(Path(folder)) as store:
        with store.transaction():
            file = stored.standing_import(store, number).file
            codes = stored.sheets_of_import(store, number)
            before = [Answers(code, stored_answers(store, code)) for code in sheets_in_force(store, codes)]
            stored.undo_import(store, number)
            successors = restore_sheets(store, codes)
            follow_remaining_scans(store, codes)
            after = (successors.get(x.sheet, x.sheet) for x in before)
            changes = zip(before, (Answers(code, stored_answers(store, code)) for code in after), strict=True)
            undone = compare(store, Imported(number, file), changes)
        return replace(update_marks(store, progress=progress), imports=(undone,))

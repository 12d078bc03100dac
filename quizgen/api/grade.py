"""Takes in class files, marks the class and writes results/marks.csv."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from quizgen.classfiles.importing import Imported, import_files
from quizgen.classfiles.marks import update_marks
from quizgen.reviewing.answered_sheet import read_amount
from quizgen.store.database import open_store
from quizgen.store.marks import Graded
from quizgen.store.sheets import sheet_codes
from quizgen.support.files import AnyPath, refusing_os_errors, write_file
from quizgen.support.progress import Progress

UPLOADS_FOLDER = "uploads"
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")


@refusing_os_errors
def grade(
    folder: AnyPath,
    *files: AnyPath,
    tolerance: Fraction | float | str | None = None,
    progress: Progress | None = None,
) -> Graded:
    """Stores the answers in the files, then marks everything stored.

    A `tolerance` is tried for this run alone, on every number that has no explicit tolerance of its own.
    """
    allowance = None if tolerance is None else read_amount(tolerance, "the tolerance")
    with open_store(Path(folder)) as store:
        store.check_all()
        imported = import_files(store, [Path(file) for file in files]) if files else Imported()
        graded = update_marks(store, allowance, progress)
        codes = sheet_codes(store)
    code = codes[0] if len(codes) == 1 else imported.form_sheet
    return replace(
        graded,
        problems=imported.problems + graded.problems,
        notices=imported.notices + graded.notices,
        own=next((result for result in graded.students if result.sheet == code and not result.absent), None),
    )


def safe_name(name: str) -> str:
    """A plain file name, whatever the browser sent."""
    last = re.split(r"[/\\]", name)[-1]
    plain = re.sub(r"[^\w .()-]", "_", last)[-50:].strip(". ") or "upload"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain


@refusing_os_errors
def grade_upload(folder: Path, name: str, content: bytes) -> Graded:
    """The file is kept under its name, so that a corrected copy is recognised as one."""
    path = folder / UPLOADS_FOLDER / safe_name(name)
    write_file(path, content)
    return grade(folder, path)

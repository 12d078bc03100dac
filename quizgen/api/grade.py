"""Takes in class files, marks the class and writes results/marks.csv."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from quizgen.classfiles.importing import import_files
from quizgen.classfiles.marks import MARKS_FILE, marks_csv, write_or_report
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.form import read_form
from quizgen.classfiles.tables.files import read_tables
from quizgen.marking.amendments import Amendment, NewTolerance, amended
from quizgen.model.results import SheetResult
from quizgen.reviewing.answered_sheet import read_amount
from quizgen.store.database import Store, open_store
from quizgen.store.marks import mark_sheets
from quizgen.store.sheets import all_sheets, sheet_codes, sheet_rows
from quizgen.store.submissions import submitted_codes
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors, write_file
from quizgen.support.progress import Progress, tracked

_LARGEST_FORM = 50_000  # bytes

UPLOADS_FOLDER = "uploads"
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")


@dataclass(frozen=True, slots=True)
class Graded:
    students: tuple[SheetResult, ...]  # all for whom anything came in, if only an empty row
    absent: tuple[SheetResult, ...]  # all who gave no answer; their total is None
    problems: tuple[Problem, ...]  # input that was refused
    notices: tuple[Problem, ...]
    own: SheetResult | None = None  # if one student's text form was marked, or the exam has one sheet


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
        paths = [Path(file) for file in files]
        problems, notices = import_files(store, paths) if paths else ((), ())
        graded = grade_store(store, allowance, progress)
        codes = sheet_codes(store)
        code = codes[0] if len(codes) == 1 else _form_owner(store, paths)
    own = next((each for each in graded.students if each.sheet == code and not each.absent), None)
    return replace(graded, problems=problems + graded.problems, notices=notices + graded.notices, own=own)


def grade_store(store: Store, tolerance: Fraction | None = None, progress: Progress | None = None) -> Graded:
    """Brings results/marks.csv up to date. Whatever changes a mark ends with this."""
    notices: tuple[Problem, ...] = ()
    with store.transaction(write=False):
        exam = store.exam
        if tolerance is not None:
            exam = amended(exam, [Amendment("tolerance", tolerance=NewTolerance(absolute=tolerance))])
            notices = (
                Problem("That tolerance is for this run only. `quizgen regrade --tolerance` keeps one."),
            )
        sheets = tracked(all_sheets(store, exam), len(sheet_codes(store)), "Marking", progress)
        results = list(mark_sheets(store, sheets))
        submitted = submitted_codes(store)
        # Within the transaction, or these marks could replace the newer ones of another command.
        problems = write_or_report(store.folder / MARKS_FILE, marks_csv(results, store.exam))
    students = tuple(each for each in results if each.sheet in submitted or not each.absent)
    return Graded(students, tuple(each for each in results if each.absent), problems, notices)


def _form_owner(store: Store, files: Sequence[Path]) -> str | None:
    """The code of the sheet, if the files are one student's text form."""
    if len(files) != 1 or not files[0].is_file() or files[0].stat().st_size > _LARGEST_FORM:
        return None
    try:
        form = read_form(read_tables(files[0])[0], Directory(sheet_rows(store)))
    except QuizgenError:  # importing it has said why
        return None
    return form.submissions[0].sheet if form and form.submissions else None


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

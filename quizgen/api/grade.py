"""Takes in class files, marks the class and writes results/marks.csv."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from quizgen.classfiles.class_file import SHAPES, read_class_file
from quizgen.classfiles.importing import import_submissions
from quizgen.classfiles.marks import update_marks
from quizgen.classfiles.matching import directory_of
from quizgen.classfiles.read_options import ReadOptions
from quizgen.lms.moodle.attempts import import_attempts
from quizgen.lms.moodle.report import read_report
from quizgen.reviewing.answered_sheet import read_amount
from quizgen.store.database import Store, open_store
from quizgen.store.marks import Graded, take_upgrade_notices
from quizgen.store.sheets import sheet_codes
from quizgen.support.errors import Problem
from quizgen.support.files import AnyPath, refusing_os_errors, write_file
from quizgen.support.progress import Progress

UPLOADS_FOLDER = "uploads"
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")


@dataclass(frozen=True, slots=True)
class _Imported:
    problems: tuple[Problem, ...] = ()  # input that was refused
    notices: tuple[Problem, ...] = ()
    form_sheet: str | None = None  # the code, if all that was given is one student's text form


@refusing_os_errors
def grade(
    folder: AnyPath,
    *files: AnyPath,
    tolerance: Fraction | float | str | None = None,
    encoding: str | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    email_column: str | None = None,
    progress: Progress | None = None,
) -> Graded:
    """Stores the answers in the files, then marks everything stored.

    A `tolerance` is tried for this run alone, on every number that has no explicit tolerance of its own.
    """
    allowance = None if tolerance is None else read_amount(tolerance, "the tolerance")
    options = ReadOptions(encoding, id_column, name_column, email_column)
    with open_store(Path(folder)) as store:
        store.check_all()
        imported = _import_files(store, [Path(file) for file in files], options) if files else _Imported()
        graded = update_marks(store, allowance, progress)
        codes = sheet_codes(store)
        graded = replace(graded, notices=take_upgrade_notices(store) + graded.notices)
    code = codes[0] if len(codes) == 1 else imported.form_sheet
    return replace(
        graded,
        problems=imported.problems + graded.problems,
        notices=imported.notices + graded.notices,
        own=next((result for result in graded.students if result.sheet == code and not result.absent), None),
    )


def _import_files(store: Store, paths: Sequence[Path], options: ReadOptions) -> _Imported:
    """Stores the answers in class files and Moodle reports, in one transaction."""
    directory = directory_of(store)
    intakes = [read_class_file(path, directory, (read_report, *SHAPES), options) for path in paths]
    problems = [problem for intake in intakes for problem in intake.problems]
    notices = [notice for intake in intakes for notice in intake.notices]
    with store.transaction():
        outcomes = [import_submissions(store, directory, list(zip(paths, intakes, strict=True)))]
        if attempts := [attempt for intake in intakes for attempt in intake.attempts]:
            outcomes.append(import_attempts(store, attempts))
    for refused, assumed in outcomes:
        problems += refused
        notices += assumed
    form = intakes[0].submissions if len(intakes) == 1 and intakes[0].is_form else ()
    return _Imported(tuple(problems), tuple(notices), form[0].sheet if form else None)


def safe_name(name: str) -> str:
    """Returns a plain file name, whatever the browser sent."""
    last = re.split(r"[/\\]", name)[-1]
    plain = re.sub(r"[^\w .()-]", "_", last)[-50:].strip(". ") or "upload"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain


@refusing_os_errors
def grade_upload(folder: Path, name: str, content: bytes) -> Graded:
    """Grades a file sent from the desk. It is kept under its name, so that a correction is known as one."""
    path = folder / UPLOADS_FOLDER / safe_name(name)
    write_file(path, content)
    return grade(folder, path)

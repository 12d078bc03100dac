"""Takes in class files, marks the class and writes results/marks.csv."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from quizgen.api.copying import copying_notices
from quizgen.classfiles.class_file import SHAPES, read_class_file
from quizgen.classfiles.grids import refuse_marks_by_cells
from quizgen.classfiles.importing import awaiting_marks, import_rows, rows_by_sheet
from quizgen.classfiles.marks import write_marks_file
from quizgen.classfiles.matching import Directory, directory_of
from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.shapes.collector import Intake
from quizgen.classfiles.versions import Rows, earlier_series
from quizgen.lms.moodle.attempts import import_attempts
from quizgen.lms.moodle.report import read_report
from quizgen.model.imports import Imported
from quizgen.model.results import SheetResult
from quizgen.reviewing.answered_sheet import read_amount
from quizgen.store.database import Store, open_store, without_upkeep
from quizgen.store.import_effects import finish_import, misfit_notices
from quizgen.store.imports import Source, begin_import
from quizgen.store.marks import Graded, compared_afresh, grade_store, mark_stored, take_upgrade_notices
from quizgen.store.sheets import one_sheet, sheet_codes
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress
from quizgen.support.text import valid_text


@dataclass(frozen=True, slots=True)
class Stored:
    """The outcome of storing one file."""

    imported: Imported
    problems: tuple[Problem, ...]  # input that was refused
    notices: tuple[Problem, ...]


@refusing_os_errors
def grade(
    folder: AnyPath,
    *files: AnyPath,
    tolerance: Fraction | float | str | None = None,
    encoding: str | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    email_column: str | None = None,
    dry_run: bool = False,
    with_parts: bool = True,
    progress: Progress | None = None,
) -> Graded:
    """Stores the answers in the files, then marks everything stored.

    A `tolerance` is tried for this run alone, on every number that has no explicit tolerance of its own.
    A `dry_run` returns the same, but stores and writes nothing. Without `with_parts`, a large class is
    quicker: the marks are in `scores` alone, and `students` and `absent` are empty.
    """
    allowance = None if tolerance is None else read_amount(tolerance, "the tolerance")
    options = ReadOptions(encoding, id_column, name_column, email_column)
    with without_upkeep(dry_run), open_store(Path(folder)) as store:
        if not files:
            store.check_all()
        paths = [Path(file) for file in files]
        directory = directory_of(store) if paths else Directory(())
        intakes = [read_answers(path, directory, options) for path in paths]
        form = intakes[0].submissions if len(intakes) == 1 and intakes[0].is_form else ()
        with store.trial() if dry_run else nullcontext():
            stored = _store_all(store, directory, paths, intakes)
            with store.transaction(write=False):
                graded = grade_store(store, allowance, progress, with_parts)
                if not files and allowance is None:
                    graded = compared_afresh(store, graded, progress)
                if not dry_run:  # marks by a trial tolerance are shown, and never written
                    problems = write_marks_file(store, graded.scores if allowance is None else None)
                    graded = replace(graded, problems=problems)
                own = _own_result(store, graded, form[0].sheet if form else None)
            changed = sum(x.imported.students for x in stored) if files else None
            notices = graded.notices + copying_notices(store, graded.students + graded.absent, changed)
            graded = replace(graded, notices=take_upgrade_notices(store) + notices)
    return replace(
        graded,
        imports=tuple(replace(x.imported, number=None) if dry_run else x.imported for x in stored),
        problems=(*(problem for x in stored for problem in x.problems), *graded.problems),
        notices=(*(notice for x in stored for notice in x.notices), *graded.notices),
        own=own,
    )


def _own_result(store: Store, graded: Graded, form_sheet: str | None) -> SheetResult | None:
    codes = sheet_codes(store)
    code = codes[0] if len(codes) == 1 else form_sheet
    if code is None or code not in codes:
        return None
    result = next((x for x in graded.students if x.sheet == code), None)
    result = result or mark_stored(store, one_sheet(store, code))
    return None if result.absent else result


def read_answers(path: Path, directory: Directory, options: ReadOptions | None = None) -> Intake:
    """Reads a class file, a text form or a Moodle report."""
    return read_class_file(path, directory, (read_report, *SHAPES), options)


def _store_all(
    store: Store, directory: Directory, paths: Sequence[Path], intakes: Sequence[Intake]
) -> list[Stored]:
    """Stores each file as an import, in one transaction. If nothing is new, exam.db is not touched."""
    stored: list[Stored] = []
    if paths:
        with store.trial(keep=lambda: any(x.imported.number for x in stored)):
            stored += [store_intake(store, directory, *file) for file in zip(paths, intakes, strict=True)]
    return stored


def store_intake(
    store: Store,
    directory: Directory,
    path: Path,
    intake: Intake,
    find_series: Callable[[Store, Source, Rows], int | None] = earlier_series,
) -> Stored:
    """Stores what was read from one file. `find_series` says which earlier file it is a version of."""
    store.check_sheets({submission.sheet for submission in intake.submissions})
    if intake.may_be_marks:
        try:
            refuse_marks_by_cells(
                store, [x for x in intake.submissions if not directory.is_set_aside(x.sheet)]
            )
        except QuizgenError as error:
            intake = Intake(problems=(error.problem,))
    source = Source.of(path, store.folder)
    name = valid_text(path.name)
    rows, refused = rows_by_sheet(store, directory, intake.submissions)
    rows = rows if intake.is_form else awaiting_marks(store, rows)
    series = find_series(store, source, rows)
    number = begin_import(store, name, source, series)
    problems = [*intake.problems, *refused]
    notices = [*intake.notices, *import_rows(store, directory, number, series, rows)]
    earlier_sheets: dict[str, str] = {}
    if intake.attempts:
        refused, assumed, earlier_sheets = import_attempts(store, number, intake.attempts)
        problems += refused
        notices += assumed
    imported = finish_import(store, number, name, len(problems), earlier_sheets)
    return Stored(imported, tuple(problems), (*misfit_notices(imported), *notices))

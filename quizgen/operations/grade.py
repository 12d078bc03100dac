"""Takes in class files, marks the class and writes results/marks.csv."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from quizgen.bank.question import Question, Tolerance
from quizgen.errors import Problem, QuizgenError
from quizgen.marking.reading import Context, Number, read_number
from quizgen.marking.results import SheetResult
from quizgen.marking.sheet import Sheet
from quizgen.operations.importing import import_files
from quizgen.operations.marks import mark_stored
from quizgen.operations.paths import AnyPath, os_refusal, refusing_os_errors
from quizgen.operations.progress import Progress, tracked
from quizgen.output.files import write_file
from quizgen.output.spreadsheets.marks import marks_csv
from quizgen.store.database import Store, open_store
from quizgen.store.sheets import all_sheets, sheet_codes
from quizgen.store.submissions import submitted_codes

MARKS_FILE = Path("results", "marks.csv")


@dataclass(frozen=True, slots=True)
class Graded:
    students: tuple[SheetResult, ...]  # all for whom anything came in, if only an empty row
    absent: tuple[SheetResult, ...]  # all who gave no answer; their total is None
    problems: tuple[Problem, ...]  # input that was refused
    notices: tuple[Problem, ...]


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
        problems, notices = import_files(store, [Path(file) for file in files]) if files else ((), ())
        graded = grade_store(store, allowance, progress)
    return replace(graded, problems=problems + graded.problems, notices=notices + graded.notices)


def grade_store(store: Store, tolerance: Fraction | None = None, progress: Progress | None = None) -> Graded:
    """Brings results/marks.csv up to date. Whatever changes a mark ends with this."""
    notices: tuple[Problem, ...] = ()
    with store.transaction(write=False):
        sheets: Iterable[Sheet] = tracked(all_sheets(store), len(sheet_codes(store)), "Marking", progress)
        if tolerance is not None:
            sheets = _under_tolerance(sheets, tolerance, store.exam.tolerance)
            notices = (
                Problem("That tolerance is for this run only. `quizgen regrade --tolerance` keeps one."),
            )
        results = [mark_stored(store, sheet) for sheet in sheets]
        submitted = submitted_codes(store)
    problems: tuple[Problem, ...] = ()
    try:
        write_file(store.folder / MARKS_FILE, marks_csv(results, store.exam))
    except OSError as error:  # often the file is open in a spreadsheet, and the marks can still be shown
        problems = (replace(os_refusal(error).problem, file=str(store.folder / MARKS_FILE)),)
    students = tuple(each for each in results if each.sheet in submitted or not each.absent)
    return Graded(students, tuple(each for each in results if each.absent), problems, notices)


def read_amount(written: Fraction | float | str, what: str) -> Fraction:
    """A number of at least 0, exactly as written: 0.1 is one tenth."""
    reading = read_number(str(written), Context())
    if not isinstance(reading, Number) or reading.value is None or reading.value < 0:
        raise QuizgenError(f"{what} must be a number of at least 0, such as 0.01, not '{written}'.")
    return reading.value


def _under_tolerance(sheets: Iterable[Sheet], absolute: Fraction, default: Tolerance) -> Iterator[Sheet]:
    @cache
    def changed(question: Question) -> Question:
        parts = (
            part
            if part.tolerance != default and part.tolerance.allowance(absolute) is not None
            else replace(part, tolerance=Tolerance(part.tolerance.places, part.tolerance.figures, absolute))
            for part in question.parts
        )
        return replace(question, parts=tuple(parts))

    for sheet in sheets:
        questions = (
            replace(x, variant=replace(x.variant, question=changed(x.variant.question)))
            for x in sheet.questions
        )
        yield replace(sheet, questions=tuple(questions))

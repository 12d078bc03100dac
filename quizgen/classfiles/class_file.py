"""Reads a file of answers, in whichever shape it has."""

from collections.abc import Callable, Sequence
from pathlib import Path

from quizgen.classfiles.grids import refuse_marks_by_heading
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.shapes.collector import Intake
from quizgen.classfiles.shapes.form import read_form
from quizgen.classfiles.shapes.long import read_long
from quizgen.classfiles.shapes.wide import read_wide
from quizgen.classfiles.tables.files import read_tables_with
from quizgen.classfiles.tables.table import Table, excerpt
from quizgen.support.errors import Problem, QuizgenError

Shape = Callable[[Table, Directory], Intake | None]  # returns None for a table that is not its own

SHAPES: tuple[Shape, ...] = (read_long, read_wide, read_form)  # tried in order, the most particular first


def read_class_file(
    path: Path, directory: Directory, shapes: Sequence[Shape] = SHAPES, options: ReadOptions | None = None
) -> Intake:
    """Reads what it can of a file. Anything refused, even the whole file, is among the problems."""
    try:
        return _read(read_tables_with(path, options), directory, shapes)
    except QuizgenError as error:
        return Intake(problems=(error.problem,))


def _read(tables: list[Table], directory: Directory, shapes: Sequence[Shape]) -> Intake:
    intakes, skipped = [], []
    for table in tables:
        refuse_marks_by_heading(table)
        if intake := next(filter(None, (shape(table, directory) for shape in shapes)), None):
            intakes.append(intake)
        else:
            skipped.append(Problem(f"The worksheet '{table.worksheet}' has no answers.", table.file))
    skipped += [Problem(text, table.file) for table in tables if (text := table.encoding_notice())]
    if not intakes:
        raise _unrecognised(tables[0], directory)
    return Intake(
        tuple(submission for intake in intakes for submission in intake.submissions),
        tuple(problem for intake in intakes for problem in intake.problems),
        (*skipped, *(notice for intake in intakes for notice in intake.notices)),
        tuple(attempt for intake in intakes for attempt in intake.attempts),
        intakes[0].is_form,
        all(intake.may_be_marks for intake in intakes),
    )


def _unrecognised(table: Table, directory: Directory) -> QuizgenError:
    first = next(table.rows())
    if first.fault:
        return QuizgenError(first.fault, table.file, table.place(first))
    return QuizgenError(
        f"No header was recognised; the file starts {excerpt(', '.join(first.cells))}. It needs a column "
        f"of ids, emails or sheet codes (see --id-column), and then either a column for each part "
        f"({', '.join(directory.all_labels[:2])}, ...) or the columns 'part' and 'answer'.",
        table.file,
    )

"""The commands for writing exams and questions: init, new, preview and check."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from quizgen.authoring.check import Checked, _check_file
from quizgen.authoring.files import EXAM_FILE, ROSTER_FILE, STARTER, question_files
from quizgen.bank.library import check_id, load_question
from quizgen.documents.formats import FORMATS
from quizgen.documents.options import Exported
from quizgen.documents.printer import Printer
from quizgen.formula.chance import Stream, new_seed
from quizgen.generation.draw import DistinctVariants
from quizgen.model.exam import Entry, Exam, Paper
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.store.database import FILE_NAME
from quizgen.support.arguments import check_format, in_range, listed
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors, write_file
from quizgen.support.progress import Progress, tracked
from quizgen.support.workers import in_parallel


@refusing_os_errors
def new(question_id: str = "my-question", folder: AnyPath = ".") -> Path:
    """Writes a commented question that works as it stands. Returns its path."""
    path = Path(folder, question_id.removesuffix(".md") + ".md")
    check_id(path)
    if path.exists():
        raise QuizgenError("already exists, and has been left alone. Choose another id.", path)
    write_file(path, (STARTER / "question.md").read_bytes())
    return path


@refusing_os_errors
def preview(
    questions: Iterable[AnyPath] = (),
    out: AnyPath = "preview",
    *,
    draws: int = 3,
    format: str = "pdf",
    seed: str | int | None = None,
    banks: Iterable[AnyPath] = (),
) -> Exported:
    """Writes some variants of each question as one sheet, and again with solutions."""
    draws, format = in_range(draws, "draws", 1, 100), check_format(format, FORMATS)
    if Path(out, FILE_NAME).exists():
        raise QuizgenError(
            "holds an issued exam, whose sheets/ must not get previews. Give another folder.", out
        )
    paths: list[Path] = []
    notices: list[Problem] = []
    for question in map(load_question, question_files(listed(questions), listed(banks))):
        variants = DistinctVariants(question)
        stream = Stream(new_seed() if seed in (None, "") else str(seed), question.id)
        placed = tuple(
            SheetQuestion(number, 0, variants.draw(stream).variant) for number in range(1, draws + 1)
        )
        exam = Exam(Paper(f"Preview of {question.id}"), (Entry((question,)),) * draws)
        printed = Printer(exam).files(Sheet(question.id, None, placed), [format])
        for name, content in printed.files.items():
            write_file(Path(out, name), content)
        paths += [Path(out, name) for name in printed.files if name.endswith(f".{format}")]
        notices += printed.notices
    return Exported(tuple(paths), tuple(notices))


@refusing_os_errors
def init(folder: AnyPath = ".") -> tuple[Path, ...]:
    """Writes a commented exam.toml, and a roster.csv of invented students. Returns their paths."""
    paths = tuple(Path(folder, name) for name in (EXAM_FILE, ROSTER_FILE))
    for path in paths:
        if path.exists():
            raise QuizgenError("already exists, and has been left alone. Give another folder.", path)
    for path in paths:
        write_file(path, (STARTER / path.name).read_bytes())
    return paths


@refusing_os_errors
def check(
    questions: Iterable[AnyPath] = (),
    *,
    draws: int = 200,
    banks: Iterable[AnyPath] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> list[Checked]:
    """Checks questions, given by id or by path. With none, all in the banks, or else all built-in ones."""
    draws = in_range(draws, "draws", 1, 100_000)
    paths = question_files(listed(questions), listed(banks))
    checked = in_parallel(partial(_checker, draws), paths, min(jobs, len(paths)))
    return list(tracked(checked, len(paths), "Checking", progress))


def _checker(draws: int) -> Callable[[Path], Checked]:
    return partial(_check_file, draws=draws)

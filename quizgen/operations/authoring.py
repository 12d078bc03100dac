"""Starts a new question, and shows a few variants of one."""

from collections.abc import Iterable
from pathlib import Path

from quizgen.bank.exam import Entry, Exam, Paper
from quizgen.bank.library import Library, check_id, load_question
from quizgen.errors import Problem, QuizgenError
from quizgen.formula.chance import Stream, new_seed
from quizgen.generation.draw import Dealer
from quizgen.marking.sheet import Sheet, SheetQuestion
from quizgen.operations.exports.request import Exported
from quizgen.operations.paths import AnyPath, refusing_os_errors
from quizgen.operations.starter import STARTER
from quizgen.output.documents import Printer
from quizgen.output.files import write_file
from quizgen.store.database import FILE_NAME


def question_files(questions: Iterable[AnyPath], banks: Iterable[AnyPath]) -> list[Path]:
    """Each is a file, a folder, or an id: of a file in the working folder, or else in the banks."""
    wanted, folders = list(map(Path, questions)), list(map(Path, banks))
    library = Library(folders)
    paths = [] if wanted else list((library.own_paths if folders else library.paths).values())
    for each in wanted:
        if each.suffix == ".md":
            paths.append(each)
        elif Path(f"{each}.md").is_file() and str(each) not in library.own_paths:
            paths.append(Path(f"{each}.md"))
        elif each.is_dir() and str(each) not in library.paths:
            paths += Library([each]).own_paths.values()
        else:
            paths.append(library.path(str(each)))
    if not paths:
        raise QuizgenError("there is no question file there. `quizgen new` writes one.")
    return paths


@refusing_os_errors
def new_question(question_id: str, folder: AnyPath = ".") -> Path:
    """Writes a commented question that works as it stands."""
    path = Path(folder, question_id.removesuffix(".md") + ".md")
    check_id(path)
    if path.exists():
        raise QuizgenError("already exists, and has been left alone. Choose another id.", path)
    write_file(path, (STARTER / "question.md").read_bytes())
    return path


@refusing_os_errors
def preview(
    questions: Iterable[AnyPath],
    out: AnyPath,
    *,
    draws: int,
    format: str,
    seed: str | None = None,
    banks: Iterable[AnyPath] = (),
) -> Exported:
    """Writes some variants of each question as one sheet, and again with solutions."""
    if Path(out, FILE_NAME).exists():
        raise QuizgenError(
            "holds an issued exam, whose sheets/ must not get previews. Give another folder.", out
        )
    paths: list[Path] = []
    notices: list[Problem] = []
    for question in map(load_question, question_files(questions, banks)):
        dealer, stream = Dealer(question), Stream(seed or new_seed(), question.id)
        placed = tuple(
            SheetQuestion(number, 0, dealer.deal(stream).variant) for number in range(1, draws + 1)
        )
        exam = Exam(Paper(f"Preview of {question.id}"), (Entry((question,)),) * draws)
        printed = Printer(exam).files(Sheet(question.id, None, placed), [format])
        for name, content in printed.files.items():
            write_file(Path(out, name), content)
        paths += [Path(out, name) for name in printed.files if name.endswith(f".{format}")]
        notices += printed.notices
    return Exported(tuple(paths), tuple(notices))

"""Issues an exam: draws every sheet, freezes them in exam.db and writes the documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from quizgen.api.python_values import exam_source
from quizgen.authoring.printing import Proofreader
from quizgen.bank.exam_file import load_exam
from quizgen.bank.library import Library
from quizgen.classfiles.answer_files import answer_files
from quizgen.classfiles.candidates import CANDIDATES_FILE, numbered
from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.roster import MAX_SHEETS, read_roster
from quizgen.documents.export import write_documents
from quizgen.documents.formats import FORMATS
from quizgen.documents.options import PrintOptions
from quizgen.formula.chance import new_seed
from quizgen.generation.assemble import Assembler
from quizgen.generation.practice import practice_exam
from quizgen.generation.timing import minutes
from quizgen.model.exam import Exam, Student
from quizgen.model.sheet import Sheet
from quizgen.store.database import FILE_NAME, create_store
from quizgen.store.sheets import add_sheet, sheet_codes, sheet_rows
from quizgen.support.arguments import check_format, listed, listed_paths
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, optional_path, refusing_os_errors, unused_name, write_file
from quizgen.support.progress import Progress, tracked
from quizgen.support.staging import staged
from quizgen.support.text import valid_text

_TIMED_SHEETS = 100


@dataclass(frozen=True, slots=True)
class Generated:
    folder: Path
    sheets: tuple[str, ...]  # the codes, in the order of the roster
    notices: tuple[Problem, ...]
    roster_reading: str = ""  # which columns were taken as id, name and email, and the first student
    marks: Fraction = Fraction(0)  # of each sheet
    minutes: int = 0  # an estimate for the longest sheet
    candidates: Path | None = None  # the list of who has which candidate number


@refusing_os_errors
def generate(
    exam_file: AnyPath | Mapping[str, object] | None = None,
    out: AnyPath | None = None,
    *,
    topics: Iterable[str] = (),
    questions: int | None = None,
    without: Iterable[str] = (),
    roster: AnyPath | None = None,
    encoding: str | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    email_column: str | None = None,
    copies: int | None = None,
    seed: str | int | None = None,
    formats: Iterable[str] = ("md", "pdf"),
    banks: Iterable[AnyPath] = (),
    templates: AnyPath | None = None,
    fonts: Iterable[AnyPath] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> Generated:
    """Makes a new exam folder, with a sheet for each student of the roster, or some copies, or one.

    In place of an exam file, a dict can hold its keys. Its paths then start from the working folder.
    Without either it sets a practice sheet on the topics. The seed defaults to a secret random one.
    """
    topics, bank_folders = listed(topics), listed_paths(banks)
    formats = [check_format(name, FORMATS) for name in listed(formats)]
    seed = new_seed() if seed is None else valid_text(str(seed))
    if exam_file is None:
        exam = practice_exam(Library(bank_folders), topics, questions, seed, listed(without))
        folder = unused_name("practice") if out is None else Path(out)
    elif topics or questions is not None:
        file = "" if isinstance(exam_file, Mapping) else exam_file
        raise QuizgenError("the exam file says which questions to set. Give either it or topics.", file)
    else:
        source = exam_source(exam_file)
        exam = load_exam(source, bank_folders, listed(without))
        usual = source.stem if isinstance(source, Path) else unused_name("exam")
        folder = Path(usual if out is None else out)
    exam = PrintOptions(optional_path(templates), listed_paths(fonts)).applied(exam)
    options = ReadOptions(encoding, id_column, name_column, email_column)
    students, notices, reading = students_for(optional_path(roster), copies, options)
    students = numbered(students, exam.paper.candidate_numbers, seed)
    if exam.paper.candidate_numbers and any(students) and (folder / CANDIDATES_FILE).exists():
        _refuse_if_taken(folder)
        raise QuizgenError(f"already has '{CANDIDATES_FILE}' in it. Give another folder with -o.", folder)
    with staged(folder, FILE_NAME, _refuse_if_taken) as stage:
        codes, warnings, sample = _issue(stage, exam, seed, students, formats, jobs, progress)
    return Generated(
        folder,
        codes,
        notices + warnings + _unprinted(exam),
        reading,
        sum((placed.variant.question.marks for placed in sample[0].questions), Fraction(0)),
        max(map(minutes, sample)),
        folder / CANDIDATES_FILE if exam.paper.candidate_numbers and any(students) else None,
    )


def _unprinted(exam: Exam) -> tuple[Problem, ...]:
    """Warns of a teacher's own sheet template that would silently lose what the exam asks for."""
    asked = {
        "paper.sections": exam.paper.sections,
        "question.space": any(x.space for entry in exam.entries for x in entry.questions),
    }
    return tuple(
        Problem(f"does not print {name}. Copy those lines from the built-in template.", file)
        for file, text in exam.templates.items()
        for name, is_used in asked.items()
        if is_used and Path(file).stem == "sheet" and name not in text
    )


def _issue(
    folder: Path,
    exam: Exam,
    seed: str,
    students: Sequence[Student | None],
    formats: Sequence[str],
    jobs: int = 1,
    progress: Progress | None = None,
) -> tuple[tuple[str, ...], tuple[Problem, ...], list[Sheet]]:
    """Fills an empty folder. Returns the sheets' codes, warnings, and the first few sheets."""
    sample: list[Sheet] = []
    assembler, proofreader = Assembler(exam, seed), Proofreader(exam)
    with create_store(folder, exam, seed) as store:
        with store.transaction():
            for student in tracked(students, len(students), "Drawing numbers", progress):
                sheet = proofreader.passed(assembler.sheet(student))
                add_sheet(store, sheet)
                if len(sample) < _TIMED_SHEETS:
                    sample.append(sheet)
        for name, content in answer_files(list(sheet_rows(store)), exam.paper.practice):
            write_file(folder / name, content)
        codes = sheet_codes(store)
        notices = (
            write_documents(store, codes, formats, folder, PrintOptions(), jobs, progress) if formats else ()
        )
    return tuple(codes), assembler.warnings + proofreader.notices + notices, sample


def students_for(
    roster: Path | None, copies: int | None, options: ReadOptions
) -> tuple[Sequence[Student | None], tuple[Problem, ...], str]:
    """Returns who gets a sheet (None for a copy), what was assumed of the roster, and how it was read."""
    if roster is not None and copies is not None:
        raise QuizgenError("a roster has one sheet for each student. Give either it or a number of copies.")
    if roster is not None:
        read = read_roster(roster, options)
        return read.students, read.notices, read.reading
    if options != ReadOptions():
        raise QuizgenError("an encoding or a column describes a roster. Give one with --roster.")
    if copies is not None and not 1 <= copies <= MAX_SHEETS:
        raise QuizgenError(f"ask for 1 to {MAX_SHEETS:,} copies.")
    return [None] * (copies or 1), (), ""


def _refuse_if_taken(folder: Path) -> None:
    if (folder / FILE_NAME).exists():
        raise QuizgenError(
            "already holds an issued exam, which is never overwritten. Give another folder with -o, "
            "or use `quizgen export` to print this one again.",
            folder,
        )
    if folder.is_file():
        raise QuizgenError("is a file. Give a folder with -o.", folder)
    for name in ("sheets", "solutions", "answers.csv", "answers.xlsx", "answers.txt"):
        if (folder / name).exists():
            raise QuizgenError(f"already has '{name}' in it. Give another folder with -o.", folder)

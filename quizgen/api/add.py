"""Adds sheets to an issued exam, and leaves all that is there alone."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen.api.generate import students_for
from quizgen.classfiles.answer_files import answer_form, answers_csv, answers_xlsx
from quizgen.classfiles.candidates import candidates_csv, numbered
from quizgen.classfiles.cells import LONGEST_CELL
from quizgen.classfiles.marks import MARKS_FILE, write_marks_file
from quizgen.classfiles.matching import SheetRow, fold
from quizgen.classfiles.read_options import ReadOptions
from quizgen.documents.export import write_documents
from quizgen.documents.formats import FORMATS
from quizgen.documents.options import Exported, ExportRequest, PrintOptions
from quizgen.generation.assemble import Assembler
from quizgen.marking.amendments import amended
from quizgen.model.exam import Student
from quizgen.online.links import refresh_links
from quizgen.paper.printer import export_answer_sheets
from quizgen.paper.scripts.printer import export_scripts
from quizgen.paper.storage import load_printed
from quizgen.reviewing.extra_answers import check_extras
from quizgen.store.database import Store, open_store
from quizgen.store.moodle import attempt_codes
from quizgen.store.revisions import amendments_in_force, exam_before
from quizgen.store.sheets import add_sheet, drawn_sheets, one_sheet, sheet_rows
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, optional_path, refusing_os_errors, write_file
from quizgen.support.progress import Progress, tracked
from quizgen.support.text import valid_text

_TABLE_FILE = re.compile(r"\.(?:csv|tsv|txt|xlsx?|ods)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Added:
    sheets: tuple[tuple[str, Student | None], ...]  # each new code, and whose it is
    formats: tuple[str, ...]  # of the documents that were written
    answers: Path | None  # a new CSV file for their answers, with an xlsx beside it
    answer_sheets: tuple[Path, ...]  # and scripts, if the others were printed any
    links: Path | None  # the students' links, if the exam is sat online
    notices: tuple[Problem, ...]
    problems: tuple[Problem, ...]
    roster_reading: str = ""  # see Generated


@refusing_os_errors
def add(
    folder: AnyPath,
    student: str | Student | None = None,
    *,
    name: str = "",
    email: str = "",
    roster: AnyPath | None = None,
    encoding: str | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    email_column: str | None = None,
    copies: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Added:
    """Adds one student by their id, those of a roster who have no sheet yet, or some copies."""
    options = ReadOptions(encoding, id_column, name_column, email_column)
    one = student if student is None or isinstance(student, Student) else Student(str(student), name, email)
    if one is student and (name or email):
        raise QuizgenError("a name and an email go with a student's id. Give one.")
    wanted, notices, reading = _wanted(one, roster, copies, options)
    with open_store(Path(folder)) as store:
        formats = tuple(x for x in FORMATS if any(store.folder.glob(f"sheets/*.{x}")))
        with store.transaction():
            newcomers, known, problems = _sort_out(wanted, list(sheet_rows(store)))
            new, warnings = _issue(store, newcomers, progress) if newcomers else ([], ())
        # A student's sheet may be stored without its files, if the run that added it was cut short.
        attempts = attempt_codes(store)  # which were never on paper
        unprinted = [
            x
            for x in known
            if x not in attempts and not all((store.folder / f"sheets/{x}.{f}").exists() for f in formats)
        ]
        codes = dict.fromkeys([*new, *unprinted])
        rows = [row for row in sheet_rows(store) if row[0] in codes]
        answers = _write_answer_files(store, rows) if rows else None
        printed = _print_answer_sheets(store, list(codes), answers, jobs, progress)
        links = refresh_links(store) if rows else None
        notices += warnings + printed.notices
        if rows and formats:
            notices += write_documents(
                store, list(codes), formats, store.folder, PrintOptions(), jobs, progress
            )
        if one and known and not rows:
            problems.append(Problem(f"{one.id} already has a sheet, {known[0]}. Nothing was added."))
        if rows and (store.folder / MARKS_FILE).exists():
            problems += write_marks_file(store)
    return Added(
        tuple((code, who) for code, who, _ in rows),
        formats,
        answers,
        printed.paths,
        links,
        notices,
        tuple(problems),
        reading,
    )


def _wanted(
    student: Student | None, roster: AnyPath | None, copies: int | None, options: ReadOptions
) -> tuple[Sequence[Student | None], tuple[Problem, ...], str]:
    if sum(given is not None for given in (student, roster, copies)) != 1:
        raise QuizgenError("give one student, a roster or a number of copies.")
    if student is None:
        return students_for(optional_path(roster), copies, options)
    fields = [" ".join(valid_text(text).split()) for text in (student.id, student.name, student.email)]
    if not fields[0] or any(len(text) > LONGEST_CELL for text in fields):
        raise QuizgenError(f"give an id. An id, a name or an email has at most {LONGEST_CELL} characters.")
    if _TABLE_FILE.search(fields[0]):
        raise QuizgenError(
            f"'{fields[0]}' is a file's name, not an id. To add those on a list, put --roster before it."
        )
    return [Student(fields[0], fields[1], fields[2])], (), ""


def _sort_out(
    wanted: Sequence[Student | None], rows: Sequence[SheetRow]
) -> tuple[list[Student | None], list[str], list[Problem]]:
    """Returns the newcomers, the codes of those who have a sheet, and those of whom that is in doubt."""
    issued = [(code, who) for code, who, _ in rows if who]
    by_id = {fold(who.id): (code, who) for code, who in issued}
    alike = {clue: (code, who) for code, who in issued for clue in _clues(who)}
    newcomers: list[Student | None] = []
    known, problems = [], []
    for student in wanted:
        exact = student and by_id.get(fold(student.id))
        near = exact or (student and next((alike[x] for x in _clues(student) if x in alike), None))
        if student and student.columns and not near:  # their id may once have been another column
            same = (by_id.get(fold(cell)) for cell in (student.name, *(cell for _, cell in student.columns)))
            near = next((x for x in same if x and student.name and x[1].name == student.name), None)
        if not student or not near:
            newcomers.append(student)
        elif exact or (student.name and fold(student.name) == fold(near[1].name)):
            known.append(near[0])
        else:
            message = (
                f"{student.id} was not added, as {near[1].id} has a sheet and the same email, or the same id "
                "but for leading zeros. If they are two people, give another id or email."
            )
            problems.append(Problem(message))
    return newcomers, known, problems


def _clues(student: Student) -> Iterator[str]:
    yield fold(student.id).lstrip("#0")
    if student.email:
        yield fold(student.email)


def _issue(
    store: Store, students: Sequence[Student | None], progress: Progress | None
) -> tuple[list[str], tuple[Problem, ...]]:
    # Drawn as the others were: a dropped part must not change what a pool picks, nor a wide tolerance
    # rule out every draw. All amendments apply once the sheet is stored.
    corrections = (amendment for amendment in amendments_in_force(store).values() if amendment.source)
    issued = drawn_sheets(store)
    assembler = Assembler(amended(exam_before(store), corrections), store.seed, issued)
    if setting := store.exam.paper.candidate_numbers:
        students = numbered(students, setting, store.seed, [who for _, who, _ in sheet_rows(store)])
    codes = []
    for student in tracked(students, len(students), "Drawing numbers", progress):
        sheet = assembler.sheet(student)
        add_sheet(store, sheet)
        for placed in one_sheet(store, sheet.code).questions:
            check_extras(placed)
        codes.append(sheet.code)
    return codes, assembler.warnings


def _print_answer_sheets(
    store: Store, codes: Sequence[str], answers: Path | None, jobs: int, progress: Progress | None
) -> Exported:
    """Prints answer sheets and scripts, each if the rest of the class has them."""
    if answers is None:
        return Exported(())
    printed = load_printed(store)
    everything = {(code, layout) for code, layouts in printed.layouts.items() for layout in layouts}
    request = ExportRequest("answer-sheets", codes, answers.with_suffix(".pdf"), jobs=jobs, progress=progress)
    exports = [export_answer_sheets(store, request)] if everything - printed.scripts else []
    if printed.scripts:
        out = answers.with_name(f"{answers.stem.replace('answers', 'scripts')}.pdf")
        exports.append(export_scripts(store, replace(request, format="scripts", out=out)))
    return Exported(sum((x.paths for x in exports), ()), sum((x.notices for x in exports), ()))


def _write_answer_files(store: Store, rows: Sequence[SheetRow]) -> Path:
    names = (store.folder / f"answers-late{f'-{n}' if n > 1 else ''}.csv" for n in itertools.count(1))
    path = next(x for x in names if not x.exists() and not x.with_suffix(".xlsx").exists())
    write_file(path, answers_csv(rows))
    write_file(path.with_suffix(".xlsx"), answers_xlsx(rows))
    if any(who and who.candidate for _, who, _ in rows):
        write_file(path.with_name(path.name.replace("answers", "candidates")), candidates_csv(rows))
    for code, _, labels in rows if store.exam.paper.practice else ():
        if not (form := store.folder / "sheets" / f"{code}.txt").exists():
            write_file(form, answer_form(code, labels))
    return path

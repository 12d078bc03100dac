"""Turns an exam file into an Exam."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from quizgen.bank.library import Library
from quizgen.bank.one_off import one_off
from quizgen.bank.part_table import MAX_MARKS
from quizgen.bank.question_file import check_pins
from quizgen.bank.settings import Settings
from quizgen.bank.toml import Table, amount, in_file, literals, parse_toml, read_table, read_text
from quizgen.kinds import has_written_part
from quizgen.model.exam import DecimalMark, Entry, Exam, Paper
from quizgen.model.question import Part, Question, Tolerance
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.resources import TEMPLATES

MAX_QUESTIONS = 200


class _PartTable(Settings, kw_only=True):
    marks: Any = None


class _EntryTable(Settings, kw_only=True):
    id: str | None = None
    topic: str | None = None
    pool: tuple[str, ...] = ()
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_QUESTIONS)] = 1
    difficulty: Annotated[int, msgspec.Meta(ge=1, le=3)] | None = None
    written: bool | None = None
    marks: Any = None
    set: Table = msgspec.field(default_factory=dict)
    parts: Table = msgspec.field(default_factory=dict)


class _ExamTable(Settings, kw_only=True):
    questions: Annotated[tuple[Any, ...], msgspec.Meta(min_length=1)]
    title: str = "Exam"
    course: str = ""
    date: Any = ""
    time_allowed: str = ""
    instructions: str = ""
    paper: Literal["a4", "letter"] = "a4"
    large_print: bool = False
    formula_sheet: bool = False
    practice: bool = False
    shuffle: bool = False
    decimal_mark: DecimalMark | None = None
    grades: Table = msgspec.field(default_factory=dict)
    bank: str | tuple[str, ...] = ()
    fonts: str | tuple[str, ...] = ()
    templates: str | None = None


def load_exam(path: Path, banks: Sequence[Path] = ()) -> Exam:
    with in_file(path):
        raw = parse_toml(read_text(path))
        if isinstance(raw.get("paper"), str):
            raw["paper"] = raw["paper"].lower()
        table = read_table(raw, _ExamTable, "")
        library = Library([*_folders(table.bank, path, "bank"), *banks])
        _refuse_misplaced_keys(table)
        tables = [_entry_table(raw, n, path, library) for n, raw in enumerate(table.questions, 1)]
        if sum(entry.count for entry in tables) > MAX_QUESTIONS:
            raise QuizgenError(
                f"an exam can have at most {MAX_QUESTIONS} questions. Split it.", place="questions"
            )
        named = {entry.id for entry in tables if entry.id}
        entries: list[Entry] = []
        for number, entry in enumerate(tables, 1):
            place = f"questions[{number}]"
            entries += _entries(entry, _candidates(entry, library, named, place), table, place)
        templates = _folders(table.templates or (), path, "templates")
        return Exam(
            paper=_paper(table),
            entries=tuple(entries),
            tolerance=table.stated_tolerance("", Tolerance()) or Tolerance(),
            shuffle=table.shuffle,
            decimal_mark=table.decimal_mark,
            boundaries=read_boundaries(table.grades),
            templates=read_templates(templates[0]) if templates else {},
            fonts=tuple(str(folder.resolve()) for folder in _folders(table.fonts, path, "fonts")),
        )


def _entry_table(raw: Any, number: int, path: Path, library: Library) -> _EntryTable:
    """Reads an entry. One that holds a question of its own puts that in the library, and names it."""
    place = f"questions[{number}]"
    if isinstance(raw, dict) and raw.keys() & {"ask", "model_answer", "rubric"}:
        question = one_off(raw, number, path)
        if question.id in library:
            raise QuizgenError(f"'{question.id}' is taken. Give this question another id.", place=place)
        library.add(question)
        return _EntryTable(id=question.id)
    return read_table(raw, _EntryTable, place)


def _refuse_misplaced_keys(table: _ExamTable) -> None:
    """Raises if an exam's key stands in another table.

    In TOML, a key that is added at the foot of the file belongs to the last table.
    """
    own = set(_ExamTable.__struct_fields__)
    places = [f"grades.{key}" for key in table.grades if key in own]
    for number, entry in enumerate(table.questions, 1):
        strays = entry.keys() & (own - set(_EntryTable.__struct_fields__)) if isinstance(entry, dict) else ()
        places += [f"questions[{number}].{key}" for key in sorted(strays)]
    if places:
        raise QuizgenError(
            "this is a key of the whole exam. Move it above the first [table].", place=places[0]
        )


def read_boundaries(grades: Table) -> dict[str, Fraction]:
    boundaries = {grade: amount(least, f"grades.{grade}", 100) for grade, least in grades.items()}
    if 0 < max(boundaries.values(), default=0) <= 1:
        raise QuizgenError("boundaries are percentages. Write 70, not 0.7.", place="grades")
    return boundaries


def read_templates(folder: Path) -> dict[str, str]:
    """Returns a teacher's layouts, by their names under templates/."""
    if not folder.is_dir():
        raise QuizgenError("there is no such folder. Check the path of the templates.", folder)
    files = {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not path.name.startswith("._")  # what macOS leaves beside each file in a zip or on a shared disk
    }
    built_in = {path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*") if path.is_file()}
    suffixes = {Path(name).suffix for name in built_in}
    if not files.keys() & built_in:
        example = next(iter(files), "")
        raise QuizgenError(
            f"no file here has the name of a built-in template. {suggest(example, built_in)}", folder
        )
    return {name: read_text(path) for name, path in files.items() if path.suffix in suffixes}


def _folders(written: str | tuple[str, ...], exam_file: Path, key: str) -> list[Path]:
    folders = [exam_file.parent / name for name in ((written,) if isinstance(written, str) else written)]
    for folder in folders:
        if not folder.is_dir():
            raise QuizgenError(
                f"there is no folder {folder}. Write its path from the exam file's folder.", place=key
            )
    return folders


def _paper(table: _ExamTable) -> Paper:
    if not isinstance(table.date, str | datetime.date):
        raise QuizgenError("write a date, such as 2027-03-04, or text in quotes.", place="date")
    return Paper(
        title=table.title,
        course=table.course,
        date=str(table.date),
        time_allowed=table.time_allowed,
        instructions=table.instructions,
        size=table.paper,
        large_print=table.large_print,
        formula_sheet=table.formula_sheet,
        practice=table.practice,
    )


def _candidates(entry: _EntryTable, library: Library, named: set[str], place: str) -> list[Question]:
    if sum(map(bool, (entry.id, entry.topic, entry.pool))) != 1:
        raise QuizgenError("give exactly one of 'id', 'topic' and 'pool'.", place=place)
    for key in ("difficulty", "written"):
        if getattr(entry, key) is not None and not entry.topic:
            raise QuizgenError(f"'{key}' narrows a 'topic'. Remove it here.", place=place)
    try:
        ids = [entry.id] if entry.id else sorted(set(entry.pool))
        if entry.topic:
            found = library.summaries([entry.topic])
            ids = [info.id for info in found if entry.difficulty in (None, info.difficulty)]
            # Marking by hand is work that a teacher must have asked for.
            wanted = [x for x in ids if has_written_part(library.question(x)) == bool(entry.written)]
            if ids and not wanted and entry.written is not None:
                raise QuizgenError(f"no question on '{entry.topic}' fits 'written'. Remove it.")
            ids = wanted or ids
            unused = [question_id for question_id in ids if question_id not in named]
            ids = unused if len(unused) >= entry.count else ids
        if not ids:
            raise QuizgenError(f"no question on '{entry.topic}' has this difficulty. Choose another.")
        return [library.question(question_id) for question_id in ids]
    except QuizgenError as error:
        raise error if error.problem.file else QuizgenError(error.problem.message, place=place) from None


def _entries(entry: _EntryTable, candidates: list[Question], exam: _ExamTable, place: str) -> list[Entry]:
    pinned = literals(entry.set, f"{place}.set")
    for question in candidates:
        check_pins(question, pinned, f"{place}.set")
    names = {part.name for question in candidates for part in question.parts}
    for name in sorted(entry.parts.keys() - names):
        raise QuizgenError(f"there is no part '{name}'. {suggest(name, names)}", place=f"{place}.parts")
    questions = tuple(_as_set(question, entry, exam, place) for question in candidates)
    return spread(Entry(questions, entry.count, pinned))


def spread(entry: Entry) -> list[Entry]:
    """Returns the entries for a pool.

    Asking for more questions than a pool holds sets all of them, as often as it takes.
    """
    rounds, rest = divmod(entry.count, len(entry.questions))
    singles = [Entry((question,), 1, entry.pinned) for question in entry.questions]
    return singles * rounds + ([replace(entry, count=rest)] if rest else [])


def _as_set(question: Question, entry: _EntryTable, exam: _ExamTable, place: str) -> Question:
    def as_set(part: Part) -> Part:
        part = entry.applied(exam.applied(part, "", as_default=True), place)
        own_place = f"{place}.parts.{part.name}"
        own = read_table(entry.parts.get(part.name, {}), _PartTable, own_place)
        marks = part.marks if own.marks is None else amount(own.marks, f"{own_place}.marks", MAX_MARKS)
        return replace(own.applied(part, own_place), marks=marks)

    question = replace(question, parts=tuple(map(as_set, question.parts)))
    if entry.marks is None:
        return question
    scale = amount(entry.marks, f"{place}.marks", MAX_MARKS) / (question.marks or Fraction(1))
    return replace(question, parts=tuple(replace(part, marks=part.marks * scale) for part in question.parts))

"""Turns an exam file into an Exam."""

import datetime
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from quizgen.bank.fitting import fitted, lacking
from quizgen.bank.library import Library
from quizgen.bank.one_off import one_off
from quizgen.bank.part_table import MAX_MARKS
from quizgen.bank.question_file import check_pins
from quizgen.bank.settings import Settings
from quizgen.bank.toml import (
    Table,
    amount,
    check_values,
    in_file,
    inside,
    literals,
    parse_toml,
    read_table,
    read_text,
)
from quizgen.formula.values import Value
from quizgen.kinds import has_written_part
from quizgen.model.exam import DecimalMark, Entry, Exam, Paper, Section
from quizgen.model.question import Part, Question, Tolerance
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.numbers import marks_number
from quizgen.support.resources import TEMPLATES

MAX_QUESTIONS = 200

_Space = Annotated[int, msgspec.Meta(ge=0, le=100)] | None  # lines


class _PartTable(Settings, kw_only=True):
    marks: Any = None
    omit: bool = False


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
    space: _Space = None


class _SectionTable(msgspec.Struct, kw_only=True):
    title: str = ""
    instructions: str = ""
    marks: Any = None
    space: _Space = None
    questions: tuple[Any, ...] = ()


class _ExamTable(Settings, kw_only=True):
    questions: tuple[Any, ...] = ()
    sections: tuple[Any, ...] = ()
    without: tuple[str, ...] = ()
    space: _Space = None
    candidate_numbers: bool | str = False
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


def load_exam(source: Path | Table, banks: Sequence[Path] = (), without: Sequence[str] = ()) -> Exam:
    """Returns the exam in a file, or in its table. `without` adds to the words that it gives."""
    # A table's paths start from the working folder.
    path = source if isinstance(source, Path) else Path("exam")
    with in_file(path):
        raw = parse_toml(read_text(path), check=False) if isinstance(source, Path) else source
        check_values(raw, "")
        if isinstance(raw.get("paper"), str):
            raw["paper"] = raw["paper"].lower()
        table = read_table(raw, _ExamTable, "")
        library = Library([*_folders(table.bank, path, "bank"), *banks])
        _refuse_misplaced_keys(table.grades, "grades")
        table.without = tuple({*table.without, *without})
        library.check_words(table.without)
        entries, sections = _contents(table, path, library)
        templates = _folders(table.templates or (), path, "templates")
        return Exam(
            paper=_paper(table, sections),
            entries=tuple(entries),
            tolerance=table.stated_tolerance("", Tolerance()) or Tolerance(),
            shuffle=table.shuffle,
            decimal_mark=table.decimal_mark,
            boundaries=read_boundaries(table.grades),
            templates=read_templates(templates[0]) if templates else {},
            fonts=tuple(str(folder.resolve()) for folder in _folders(table.fonts, path, "fonts")),
        )


def _section_tables(exam: _ExamTable) -> dict[str, _SectionTable]:
    """Returns the sections by their places. An exam that has none is one section, whose place is empty."""
    if not exam.sections:
        if not exam.questions:
            raise QuizgenError("'questions' is missing or empty. Add some [[questions]].")
        return {"": _SectionTable(questions=exam.questions)}
    cure = "Write [[sections.questions]] for each question, below its section."
    if exam.questions:
        raise QuizgenError(f"this exam has sections, and these are in none. {cure}", place="questions")
    places = (f"sections[{number}]" for number in range(1, len(exam.sections) + 1))
    sections = {x: read_table(raw, _SectionTable, x) for x, raw in zip(places, exam.sections, strict=True)}
    for place, section in sections.items():
        if not section.title.strip():
            raise QuizgenError("'title' is missing. Add it.", place=place)
        if not section.questions:
            raise QuizgenError(f"this section has no questions. {cure}", place=place)
    return sections


def _contents(exam: _ExamTable, path: Path, library: Library) -> tuple[list[Entry], list[Section]]:
    section_tables, numbers = _section_tables(exam), itertools.count(1)
    tables: dict[str, dict[str, _EntryTable]] = {within: {} for within in section_tables}
    for within, section in section_tables.items():
        for at, raw in enumerate(section.questions, 1):
            place = inside(within, f"questions[{at}]")
            tables[within][place] = _entry_table(raw, next(numbers), place, path, library)
    every = [entry for own in tables.values() for entry in own.values()]
    if sum(entry.count for entry in every) > MAX_QUESTIONS:
        raise QuizgenError(
            f"an exam can have at most {MAX_QUESTIONS} questions. Split it.", place="questions"
        )
    named = {entry.id for entry in every if entry.id}
    entries: list[Entry] = []
    sections = []
    for within, section in section_tables.items():
        if within:
            sections.append(Section(section.title, section.instructions, len(entries)))
        share = _share(section, tables[within], within)
        for place, entry in tables[within].items():
            marks = share if entry.marks is None else amount(entry.marks, f"{place}.marks", MAX_MARKS)
            space = next((x.space for x in (entry, section, exam) if x.space is not None), None)
            candidates = _candidates(entry, library, named, exam.without, place)
            pinned = _checked_pins(entry, candidates, place)
            questions = (replace(_as_set(x, entry, exam, marks, place), space=space) for x in candidates)
            entries += spread(Entry(tuple(questions), entry.count, pinned))
    return entries, sections


def _share(section: _SectionTable, entries: dict[str, _EntryTable], within: str) -> Fraction | None:
    """Returns what the section's marks, if it states them, leave for each question that states none."""
    if section.marks is None:
        return None
    place = f"{within}.marks"
    stated = {at: x for at, x in entries.items() if x.marks is not None}
    given = sum(
        (x.count * amount(x.marks, f"{at}.marks", MAX_MARKS) for at, x in stated.items()), Fraction(0)
    )
    left = amount(section.marks, place, MAX_MARKS) - given
    sharing = sum(x.count for at, x in entries.items() if at not in stated)
    if left <= 0 if sharing else left:
        raise QuizgenError(
            f"the marks that its questions state come to {marks_number(given)}"
            f"{', which leaves none for the others' if sharing else ''}. Change them, or this.",
            place=place,
        )
    return left / sharing if sharing else None


def _entry_table(raw: Any, number: int, place: str, path: Path, library: Library) -> _EntryTable:
    """Reads an entry. One that holds a question of its own puts that in the library, and names it."""
    keys = set(raw) if isinstance(raw, dict) else set()
    is_one_off = bool(keys & {"ask", "model_answer", "rubric"})
    _refuse_misplaced_keys(keys.difference(_EntryTable.__struct_fields__, ["title"] * is_one_off), place)
    if is_one_off:
        question = one_off({key: x for key, x in raw.items() if key != "space"}, number, place, path)
        if question.id in library:
            raise QuizgenError(f"'{question.id}' is taken. Give this question another id.", place=place)
        library.add(question)
        raw = {"id": question.id} | {key: raw[key] for key in ("marks", "space") if key in raw}
    return read_table(raw, _EntryTable, place)


def _refuse_misplaced_keys(keys: Iterable[str], place: str) -> None:
    """Raises if one of another table's keys is the exam's.

    In TOML, a key that is added at the foot of the file belongs to the last table.
    """
    for key in sorted(set(keys).intersection(_ExamTable.__struct_fields__)):
        raise QuizgenError(
            "this is a key of the whole exam. Move it above the first [table].", place=f"{place}.{key}"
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


def _paper(table: _ExamTable, sections: Sequence[Section]) -> Paper:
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
        sections=tuple(sections),
        candidate_numbers=table.candidate_numbers,
    )


def _candidates(
    entry: _EntryTable, library: Library, named: set[str], without: Sequence[str], place: str
) -> list[Question]:
    """Returns the questions that an entry picks from."""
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
            ids = _covered(ids, library, without)
            # Marking by hand is work that a teacher must have asked for.
            wanted = [x for x in ids if has_written_part(library.question(x)) == bool(entry.written)]
            if ids and not wanted and entry.written is not None:
                raise QuizgenError(f"no question on '{entry.topic}' fits 'written'. Remove it.")
            ids = wanted or ids
            unused = [question_id for question_id in ids if question_id not in named]
            ids = unused if len(unused) >= entry.count else ids
        if not ids:
            raise QuizgenError(f"no question on '{entry.topic}' has this difficulty. Choose another.")
        return [library.question(question_id) for question_id in _covered(ids, library, without)]
    except QuizgenError as error:
        raise error if error.problem.file else QuizgenError(error.problem.message, place=place) from None


def _covered(ids: list[str], library: Library, without: Sequence[str]) -> list[str]:
    """Returns those of the questions that the course can set. Raises if that is none of them."""
    if not without:
        return ids
    covered = [x for x in ids if fitted(library.question(x), without)]
    if ids and not covered:
        needs = (
            word for x in library.summaries() if x.id in ids for word in (x.topic, *x.needs, *x.partly_needs)
        )
        words = " or ".join(f"'{word}'" for word in lacking(frozenset(needs), without))
        what, cure = (ids[0], "Set another") if len(ids) == 1 else ("every question in this pool", "Widen it")
        raise QuizgenError(f"{what} needs {words}, which the exam is without. {cure}, or change 'without'.")
    return covered


def _checked_pins(entry: _EntryTable, candidates: list[Question], place: str) -> dict[str, Value]:
    """Returns the values that an entry sets, having checked them and the names of its parts."""
    pinned = literals(entry.set, f"{place}.set")
    for question in candidates:
        check_pins(question, pinned, f"{place}.set")
    names = {part.name for question in candidates for part in question.parts}
    for name in sorted(entry.parts.keys() - names):
        raise QuizgenError(f"there is no part '{name}'. {suggest(name, names)}", place=f"{place}.parts")
    return pinned


def spread(entry: Entry) -> list[Entry]:
    """Returns the entries for a pool.

    Asking for more questions than a pool holds sets all of them, as often as it takes.
    """
    rounds, rest = divmod(entry.count, len(entry.questions))
    singles = [Entry((question,), 1, entry.pinned) for question in entry.questions]
    return singles * rounds + ([replace(entry, count=rest)] if rest else [])


def _as_set(
    question: Question, entry: _EntryTable, exam: _ExamTable, total: Fraction | None, place: str
) -> Question:
    tables = {name: read_table(raw, _PartTable, f"{place}.parts.{name}") for name, raw in entry.parts.items()}

    def as_set(part: Part) -> Part:
        part = entry.applied(exam.applied(part, "", as_default=True), place)
        own_place = f"{place}.parts.{part.name}"
        own = tables.get(part.name, _PartTable())
        marks = part.marks if own.marks is None else amount(own.marks, f"{own_place}.marks", MAX_MARKS)
        return replace(own.applied(part, own_place), marks=marks)

    try:
        question = fitted(question, exam.without, [name for name, x in tables.items() if x.omit]) or question
    except QuizgenError as error:
        raise QuizgenError(error.problem.message, place=f"{place}.parts") from None
    question = replace(question, parts=tuple(map(as_set, question.parts)))
    if total is None:
        return question
    scale = total / (question.marks or Fraction(1))
    return replace(question, parts=tuple(replace(part, marks=part.marks * scale) for part in question.parts))

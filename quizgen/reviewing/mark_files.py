"""Marking in a spreadsheet: a row for each answer, with columns for rubric items, a mark and a comment."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen.classfiles.headings import columns_by_role, simplify
from quizgen.classfiles.matching import Directory, directory_of
from quizgen.classfiles.shapes.collector import Collector
from quizgen.classfiles.shapes.identity import Identity
from quizgen.classfiles.tables.files import read_tables
from quizgen.classfiles.tables.output import Cell, add_worksheet, csv_bytes, workbook, write_row
from quizgen.classfiles.tables.table import Mangled, Number, Row, Table, excerpt
from quizgen.documents.explanations import plain_key, plain_rubric
from quizgen.generation.render import write_question, write_solution
from quizgen.model.exam import as_printed
from quizgen.model.submission import HandMark
from quizgen.reviewing.answered_sheet import AnsweredSheet
from quizgen.reviewing.hand_marking import (
    Conflict,
    Markable,
    markings_since,
    one_answer,
    read_marking,
    save_mark,
)
from quizgen.reviewing.part_names import label_on
from quizgen.store.database import Store
from quizgen.store.hand_marks import hand_marks_of, not_undone
from quizgen.store.sheets import one_sheet
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.numbers import marks_number, rounded_decimal
from quizgen.support.text import first_few

NOTHING = "-"  # under `rubric`: it earned no item
CLEAR = "clear"  # under `mark`: takes the marking back
_WIDTHS = {
    **{"student": 12, "sheet": 9, "part": 6, "answer": 55, "rubric": 22, "mark": 7, "comment": 32},
    **{"out_of": 7, "now": 9, "items": 50, "key": 50, "question": 24, "version": 13},
}
_TO_FILL = ("rubric", "mark", "comment")
_LONGEST_CELL = 32_000  # that a spreadsheet holds


@dataclass(frozen=True, slots=True)
class StoredMarks:
    answers: int  # how many got a new marking
    problems: tuple[Problem, ...]  # rows that were refused
    notices: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class _Filled:
    """A row that says something."""

    place: str
    code: str
    label: str
    rubric: str
    mark: str
    comment: str
    version: str


def mark_file_bytes(store: Store, answers: Sequence[Markable], as_workbook: bool) -> bytes:
    rows = [_row(store, answer) for answer in answers]
    if not as_workbook:
        return csv_bytes([list(_WIDTHS), *rows])
    stream = io.BytesIO()
    with workbook(stream) as book:
        sheet = add_worksheet(book, "Marking", list(_WIDTHS), 3)
        # As text, or a spreadsheet would make a date of the mark 1/2.
        style = {"num_format": "@", "text_wrap": True, "valign": "top"}
        plain, to_fill = book.add_format(style), book.add_format(style | {"bg_color": "#FFF9E5"})
        for column, (heading, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(column, column, width, to_fill if heading in _TO_FILL else plain)
        for number, row in enumerate(rows, 1):
            write_row(sheet, number, row)
    return stream.getvalue()


def _row(store: Store, answer: Markable) -> list[Cell]:
    result, sheet = answer.result, one_sheet(store, answer.sheet)
    placed = next(x for x in sheet.questions if answer.label[:-1] == f"Q{x.number}")
    key = next(x for x in write_solution(placed).keys if x.label == answer.label)
    part = next(x for x in write_question(placed).parts if x.label == answer.label)
    rubric, mark, comment = _cells(result.hand_mark)
    now = "absent" if answer.is_absent else "waits" if result.marks is None else rounded_decimal(result.marks)
    typed = result.typed[:_LONGEST_CELL] + "…" * (len(result.typed) > _LONGEST_CELL)
    return [
        *(as_printed(answer.student)[1], answer.sheet, answer.label, typed),
        *(rubric, mark, comment, rounded_decimal(result.out_of), now),
        *("\n".join(plain_rubric(key)), plain_key(key, part), result.item.name, answer.version),
    ]


def _cells(mark: HandMark | None) -> tuple[str, str, str]:
    if mark is None:
        return "", "", ""
    rubric = "" if mark.rubric is None else " ".join(mark.rubric) or NOTHING
    return rubric, "" if mark.marks is None else str(marks_number(mark.marks)), mark.comment


def store_mark_file(store: Store, path: Path, marker: str) -> StoredMarks:
    """Stores each row that can be, and says why the others cannot."""
    tables = [(table, header) for table in read_tables(path) if (header := _header(table))]
    if not tables:
        raise QuizgenError(
            "this needs the columns 'student' (or 'sheet') and 'part', and 'rubric', 'mark' or 'comment'. "
            "`quizgen mark DIR -o FILE` writes such a file.",
            path,
        )
    file, stored, newcomers = tables[0][0].file, 0, []
    problems: list[Problem] = []
    notices: list[Problem] = []
    by_answer: dict[tuple[str, str], list[_Filled]] = {}
    with store.transaction():
        directory = directory_of(store)
        for table, header in tables:
            collector = Collector(table, directory)
            for row in _filled_rows(store, directory, table, header, collector):
                by_answer.setdefault((row.code, row.label), []).append(row)
            problems += collector.problems
            notices += collector.notices
            notices += [Problem(text, file) for text in [table.encoding_notice()] if text]
        for (code, label), (row, *others) in by_answer.items():
            whose = f"{label} of {directory.describe(code)}"
            try:
                if other := next((x for x in others if replace(x, place=row.place) != row), None):
                    raise QuizgenError(f"{other.place} marks it differently. Keep one of the two.")
                before = one_answer(store, code, label)
                after = _store_row(store, before, row, marker, file)
            except QuizgenError as error:
                problems.append(Problem(f"{whose}: {error.problem.message}", file, row.place))
                continue
            if after.version != before.version:
                stored += 1
                newcomers += [directory.describe(code)] * (before.is_absent and not after.is_absent)
                notices += (Problem(f"{whose}: {x}", file, row.place) for x in _doubts(store, after))
    if newcomers:
        message = "These had no answers, and now have a total. Their parts without a mark count as blank:"
        notices.append(Problem(f"{message} {first_few(newcomers, 10)}.", file))
    return StoredMarks(stored, tuple(problems), tuple(notices))


def _names(header: Row) -> list[str]:
    return [simplify(cell).removesuffix("s") for cell in header.cells]


def _check_columns(table: Table, header: Row, known: set[int], collector: Collector) -> None:
    """Refuses two columns for one thing, and warns of cells that may not be read as they were meant."""
    names, columns, rows = _names(header), _columns(header), list(table.below(header))
    for at, name in enumerate(names):
        if at in columns.values() or not any(row.cell(at).strip() for row in rows):
            continue
        if name in _TO_FILL:
            message = f"two columns are headed '{name}'. Rename or remove the one that is not to count."
            raise QuizgenError(message, table.file, table.place(header))
        if at not in known:
            message = f"The column {excerpt(header.cells[at])} was passed over. Only 'rubric', 'mark' and"
            collector.notices.append(Problem(f"{message} 'comment' are stored.", table.file))
    # A workbook's cell that shows 50% holds 0.5, and its format is not read.
    marks = ((row, row.cell(columns["mark"])) for row in rows if "mark" in columns)
    if small := next(((row, x) for row, x in marks if isinstance(x, Number) and 0 < float(x) < 1), None):
        message = (
            f"{small[1]} was taken as that part of one mark. If the marks are shown as percentages, format "
            "their cells as text and type them again."
        )
        collector.notices.append(Problem(message, table.file, table.place(small[0])))


def _columns(header: Row) -> dict[str, int]:
    names = _names(header)
    return {name: names.index(name) for name in (*_TO_FILL, "version") if name in names}


def _header(table: Table) -> Row | None:
    for row in table.head():
        if "part" in columns_by_role(row.cells) and _columns(row).keys() & _TO_FILL:
            return row
    return None


def _filled_rows(
    store: Store, directory: Directory, table: Table, header: Row, collector: Collector
) -> Iterator[_Filled]:
    columns, roles = _columns(header), columns_by_role(header.cells)
    ours = [at for at, cell in enumerate(header.cells) if cell in list(_WIDTHS)[2:]]
    identity = Identity(header, table, directory, {*columns.values(), *roles["part"], *ours})
    part_column = min(roles["part"], key=lambda at: simplify(header.cells[at]) != "part")
    _check_columns(table, header, {*identity.columns, *roles["part"], *ours}, collector)
    for row in table.below(header):
        place = table.place(row)
        cells = [row.cell(columns[name]) if name in columns else "" for name in (*_TO_FILL, "version")]
        if fault := row.fault or next((x.doubt for x in cells[:2] if isinstance(x, Mangled)), ""):
            collector.refuse(place, fault)
        elif "".join(cells[:3]).strip() and (code := collector.sheet(place, identity.clues(row))):
            try:
                if directory.is_set_aside(code):
                    raise QuizgenError("a Moodle attempt has taken this sheet's place. Write a new file.")
                label = label_on(one_sheet(store, code), row.cell(part_column))
            except QuizgenError as error:
                collector.refuse(place, error.problem.message)
            else:
                yield _Filled(place, code, label, *(x.replace("\r\n", "\n").strip() for x in cells))


def _store_row(store: Store, answer: Markable, row: _Filled, marker: str, file: str) -> Markable:
    """Stores what a row changes. It replaces only what its marker has seen, or gave in this same file."""
    standing = answer.result.hand_mark
    if row.version:
        seen, later = markings_since(store, answer, row.version)
        unseen = [x for x in later if (x.mark.marker, x.file) != (marker, file)]
        if unseen and (row.rubric, row.mark, row.comment) == _cells(seen):
            return answer  # the row is as it was written
    else:
        given = [x for x in not_undone(hand_marks_of(store, row.code)) if x.mark == standing]
        unseen = [x for x in given[-1:] if x.mark.marker != marker]
    if (row.rubric, row.mark, row.comment) == _cells(standing):
        return answer
    new = _marking(AnsweredSheet.load(store, one_sheet(store, row.code)), row, standing, marker)
    if standing and replace(new, marker=standing.marker) == standing:
        return answer
    if not (standing or new.gives_marks or new.comment):
        return answer
    if unseen:
        who = unseen[-1].mark.marker or "the teacher"
        raise Conflict(
            f"{who} has marked it, which this file does not show. To change that, write a new file with -o."
        )
    return save_mark(
        store,
        row.code,
        row.label,
        answer.version,
        rubric=new.rubric,
        marks=new.marks,
        comment=new.comment,
        marker=marker,
        file=file,
    )


def _marking(answered: AnsweredSheet, row: _Filled, standing: HandMark | None, marker: str) -> HandMark:
    """Reads a row. Empty cells leave the marks as they stand, and also a comment that the file never had."""
    comment = row.comment or (standing.comment if standing and not row.version else "")
    if row.mark.lower() == CLEAR:
        return read_marking(answered, row.label, None, None, row.comment, marker)
    if standing and (row.rubric, row.mark) in (("", ""), _cells(standing)[:2]):
        only_comment = read_marking(answered, row.label, None, None, comment, marker)
        return replace(only_comment, rubric=standing.rubric, marks=standing.marks)
    names = [] if row.rubric == NOTHING else row.rubric.replace(",", " ").replace(";", " ").split()
    return read_marking(answered, row.label, names if row.rubric else None, row.mark or None, comment, marker)


def _doubts(store: Store, answer: Markable) -> Iterator[str]:
    mark, given = answer.result.hand_mark, answer.result.marks
    if mark is None or mark.rubric is None:
        return
    if given is None:
        yield "the answer is unclear, so its items wait. Give a mark, or run `quizgen review`."
    elif mark.marks is not None:
        answered = AnsweredSheet.load(store, one_sheet(store, answer.sheet))
        ticks = answered.hand_marks | {answer.label: replace(mark, marks=None)}
        ticked = next(
            x for x in replace(answered, hand_marks=ticks).marked().parts if x.label == answer.label
        )
        if ticked.marks is not None and ticked.marks != given:
            yield f"the mark {marks_number(given)} counts, not the items' {marks_number(ticked.marks)}."

"""The marks files in an exam's results/ folder, with a row for each sheet."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from quizgen.classfiles.headings import label_order
from quizgen.classfiles.tables.output import Cell, add_worksheet, csv_bytes, workbook, write_row
from quizgen.marking.grades import Grades, count_grades, possible_grades
from quizgen.model.exam import Exam
from quizgen.model.results import Item, Place, Score, SheetResult
from quizgen.store.database import Store
from quizgen.store.marks import Graded, class_scores, grade_store
from quizgen.support.errors import Problem
from quizgen.support.files import os_refusal, write_file
from quizgen.support.numbers import rounded_decimal
from quizgen.support.progress import Progress

RESULTS_FOLDER = Path("results")
MARKS_FILE = RESULTS_FOLDER / "marks.csv"
SPREADSHEET_FILE = RESULTS_FOLDER / "marks.xlsx"
REPORT_FILE = RESULTS_FOLDER / "report.html"


def update_marks(store: Store, progress: Progress | None = None) -> Graded:
    """Returns the class's marks in full, and writes results/marks.csv."""
    with store.transaction(write=False):
        graded = grade_store(store, progress=progress)
        return replace(graded, problems=write_marks_file(store, graded.scores))


def write_marks_file(store: Store, scores: Sequence[Score] | None = None) -> tuple[Problem, ...]:
    """Writes results/marks.csv, or reports why it cannot. Whatever changes a mark ends with this."""
    # In one transaction, or these marks could replace the newer ones of another command.
    with store.transaction(write=False):
        return write_or_report(
            store.folder / MARKS_FILE, _scores_csv(scores or class_scores(store), store.exam)
        )


def write_or_report(path: Path, content: bytes) -> tuple[Problem, ...]:
    """Writes a file, or reports why it cannot.

    This is for a file that is often open in a spreadsheet, which should not cost the rest of the work.
    """
    try:
        write_file(path, content)
    except OSError as error:
        return (replace(os_refusal(error).problem, file=str(path)),)
    return ()


def marks_csv(results: Sequence[SheetResult], exam: Exam) -> bytes:
    return _scores_csv(list(map(Score.of, results)), exam)


def _scores_csv(scores: Sequence[Score], exam: Exam) -> bytes:
    columns = _part_columns(scores)
    return csv_bytes([_headings(exam, columns), *_rows(scores, exam, columns)])


def marks_xlsx(results: Sequence[SheetResult], exam: Exam) -> bytes:
    scores = list(map(Score.of, results))
    columns = _part_columns(scores)
    headings = _headings(exam, columns)
    stream = io.BytesIO()
    with workbook(stream) as book:
        sheet = add_worksheet(book, "Marks", headings, 2)
        sheet.set_column(0, 0, 14)
        sheet.set_column(1, 1, 26)
        for column, heading in enumerate(headings[2:], 2):
            sheet.set_column(column, column, max(12, len(heading) + 3))
        sheet.autofilter(0, 0, len(results), len(headings) - 1)
        styles = {
            "absent": book.add_format({"font_color": "#666666", "italic": True}),
            "provisional": book.add_format({"bg_color": "#FFF2CC"}),
        }
        for row, (result, cells) in enumerate(zip(scores, _rows(scores, exam, columns), strict=True), 1):
            write_row(sheet, row, cells, styles.get(_status(result)))

        sheet = add_worksheet(book, "Parts", ["column", "question", "part", "out_of"])
        sheet.set_column(0, 2, 30)
        worth = {part.item: part.out_of for result in results for part in result.parts}
        for row, (item, heading) in enumerate(columns.items(), 1):
            write_row(sheet, row, [heading, item.question, item.part, rounded_decimal(worth[item])])

        if grades := count_grades(results, exam.boundaries):
            _add_grades(book, grades)
    return stream.getvalue()


def _add_grades(book: Any, grades: Grades) -> None:
    sheet = add_worksheet(book, "Grades", ["grade", "least percent", "students"])
    sheet.set_column(0, 2, 16)
    rows: list[list[Cell]] = [
        [band.name or "no grade", rounded_decimal(band.least), band.students] for band in grades.bands
    ]
    if grades.undecided:
        rows.append(["awaiting review", None, grades.undecided])
    for row, cells in enumerate(rows, 1):
        write_row(sheet, row, cells)


def _part_columns(scores: Sequence[Score]) -> dict[Item, str]:
    """Returns a heading for each part. It is the label only if that means the same part on every sheet."""
    layouts = dict.fromkeys(score.places for score in scores)
    places = dict.fromkeys(place for layout in layouts for place in layout)
    labelled = dict.fromkeys((place.item, place.label) for place in places)
    items = dict(labelled.keys())
    if len(labelled) == len(items) == len(set(items.values())):
        return dict(sorted(items.items(), key=lambda pair: label_order(pair[1])))
    in_order = sorted(items, key=lambda item: (item.entry, item.question, items[item][-1]))
    return {item: f"{item.entry + 1}. {item.question}: {item.part}" for item in in_order}


def _headings(exam: Exam, columns: Mapping[Item, str]) -> list[str]:
    grade = ["grade"] if exam.boundaries else []
    return [
        "student",
        "name",
        "sheet",
        "status",
        "total",
        "out_of",
        "percent",
        *grade,
        "pending",
        *columns.values(),
    ]


def _rows(results: Sequence[Score], exam: Exam, columns: Mapping[Item, str]) -> Iterator[list[Cell]]:
    @cache
    def positions(places: tuple[Place, ...]) -> list[int | None]:
        by_item = {place.item: at for at, place in enumerate(places)}
        return [by_item.get(item) for item in columns]

    for result in results:
        who = (result.student.id, result.student.name) if result.student else ("", "")
        total = None if result.total is None else rounded_decimal(result.total)
        grade = [_grade(result, exam.boundaries)] if exam.boundaries else []
        marks: list[Cell] = ["review" if x is None else rounded_decimal(x) for x in result.marks]
        cells = (
            [] if result.absent else [None if at is None else marks[at] for at in positions(result.places)]
        )
        summary = [_status(result), total, rounded_decimal(result.out_of), _shown_percent(result), *grade]
        yield [*who, result.sheet, *summary, result.pending, *(cells or [None] * len(columns))]


def _status(result: Score) -> str:
    return "absent" if result.absent else "provisional" if result.pending else "final"


def _shown_percent(result: Score) -> Decimal | None:
    """Returns the percentage rounded down, so it never shows a boundary that the student did not reach."""
    if result.total is None or not result.out_of:
        return None
    return Decimal(10_000 * result.total // result.out_of) / 100


def _grade(result: Score, boundaries: Mapping[str, Fraction]) -> str:
    """Returns the grade.

    There is none below the lowest boundary, nor while the answers awaiting review could still change it.
    """
    if result.total is None or not result.out_of:
        return ""
    worst, best = possible_grades(result, boundaries)
    return worst if worst and worst == best else ""

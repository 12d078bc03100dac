"""Empty files for a teacher or a student to type answers into."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from quizgen.classfiles.candidates import CANDIDATES_FILE, candidates_csv
from quizgen.classfiles.headings import label_order
from quizgen.classfiles.matching import SheetRow
from quizgen.classfiles.shapes.collector import NOT_ON_SHEET
from quizgen.classfiles.tables.output import add_worksheet, csv_bytes, workbook, write_row
from quizgen.documents.options import Exported, ExportRequest
from quizgen.model.exam import as_printed
from quizgen.store.database import Store
from quizgen.store.sheets import sheet_rows
from quizgen.support.errors import QuizgenError
from quizgen.support.files import write_file

_IDENTITY = ("student", "name", "sheet")
_ANONYMOUS = ("candidate number", "sheet")


def answers_csv(rows: Iterable[SheetRow]) -> bytes:
    return csv_bytes(_table(rows))


def answers_xlsx(rows: Iterable[SheetRow]) -> bytes:
    """Returns an empty workbook for answers.

    Whole columns are formatted as text, or a spreadsheet would turn 3/4 into a date.
    """
    headings, *body = _table(rows)
    identity = headings.index("sheet") + 1
    stream = io.BytesIO()
    with workbook(stream) as book:
        sheet = add_worksheet(book, "Answers", headings, identity)
        text = book.add_format({"num_format": "@"})
        absent = book.add_format({"num_format": "@", "bg_color": "#E4E4E4", "font_size": 8})
        sheet.set_column(0, 0, 14, text)
        sheet.set_column(1, 1, 26 if "name" in headings else 13, text)
        sheet.set_column(2, len(headings) - 1, 13, text)
        for row, cells in enumerate(body, 1):
            write_row(sheet, row, cells[:identity], text)
            for column in range(identity, len(cells)):
                if cells[column]:
                    sheet.write_string(row, column, cells[column], absent)
                else:
                    sheet.write_blank(row, column, None, text)
    return stream.getvalue()


def answer_form(code: str, labels: Sequence[str]) -> str:
    lines = [
        "# Type each answer after its label, such as 0.75 or 3/4, and save this file.",
        "# Type a table row by row, as in 5 7; 11 15, and a curve as its points, as in (0, 0), (0.5, 1).",
        "# To have it marked, run: quizgen grade EXAM_FOLDER THIS_FILE",
        "",
        f"Sheet: {code}",
        "",
        *(f"{label}: " for label in labels),
    ]
    return "\n".join(lines) + "\n"


def _table(rows: Iterable[SheetRow]) -> list[list[str]]:
    sheets = list(rows)
    labels = sorted({label for _, _, own in sheets for label in own}, key=label_order)
    is_anonymous = any(student and student.candidate for _, student, _ in sheets)
    table = [[*(_ANONYMOUS if is_anonymous else _IDENTITY), *labels]]
    for code, student, own in sheets:
        name, id = as_printed(student)
        who = [id] if is_anonymous else [id, name]
        table.append([*who, code, *("" if label in own else NOT_ON_SHEET for label in labels)])
    return table


def answer_files(rows: Sequence[SheetRow], with_forms: bool) -> Iterator[tuple[str, bytes | str]]:
    yield "answers.csv", answers_csv(rows)
    yield "answers.xlsx", answers_xlsx(rows)
    if any(student and student.candidate for _, student, _ in rows):
        yield CANDIDATES_FILE, candidates_csv(rows)
    for code, _, labels in rows if with_forms else ():
        yield "answers.txt" if len(rows) == 1 else f"sheets/{code}.txt", answer_form(code, labels)


def export_answer_files(store: Store, request: ExportRequest) -> Exported:
    wanted = set(request.codes)
    rows = [row for row in sheet_rows(store) if row[0] in wanted]
    out = request.out or store.folder
    files: dict[Path, bytes | str] = {
        out / name: x for name, x in answer_files(rows, store.exam.paper.practice)
    }
    for path in files:
        if path.exists():
            raise QuizgenError("exists, and may have answers in it. Give another folder with -o.", path)
    for path, content in files.items():
        write_file(path, content)
    return Exported(tuple(files)[:3])

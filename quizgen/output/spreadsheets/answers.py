"""Empty files for a teacher or a student to type answers into."""

import io
from collections.abc import Iterable, Sequence

from quizgen.intake.headings import label_order
from quizgen.intake.matching import SheetRow
from quizgen.intake.shapes.collecting import NOT_ON_SHEET
from quizgen.output.spreadsheets.writing import add_worksheet, csv_bytes, workbook, write_row

_IDENTITY = ("student", "name", "sheet")


def answers_csv(rows: Iterable[SheetRow]) -> bytes:
    return csv_bytes(_table(rows))


def answers_xlsx(rows: Iterable[SheetRow]) -> bytes:
    """Whole columns are formatted as text, or a spreadsheet would turn 3/4 into a date."""
    headings, *body = _table(rows)
    stream = io.BytesIO()
    with workbook(stream) as book:
        sheet = add_worksheet(book, "Answers", headings, len(_IDENTITY))
        text = book.add_format({"num_format": "@"})
        absent = book.add_format({"num_format": "@", "bg_color": "#E4E4E4", "font_size": 8})
        sheet.set_column(0, 0, 14, text)
        sheet.set_column(1, 1, 26, text)
        sheet.set_column(2, len(headings) - 1, 13, text)
        for row, cells in enumerate(body, 1):
            write_row(sheet, row, cells[: len(_IDENTITY)], text)
            for column in range(len(_IDENTITY), len(cells)):
                if cells[column]:
                    sheet.write_string(row, column, cells[column], absent)
                else:
                    sheet.write_blank(row, column, None, text)
    return stream.getvalue()


def answer_form(code: str, labels: Sequence[str]) -> str:
    lines = [
        "# Type each answer after its label, such as 0.75 or 3/4, and save this file.",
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
    table = [[*_IDENTITY, *labels]]
    for code, student, own in sheets:
        who = (student.id, student.name) if student else ("", "")
        table.append([*who, code, *("" if label in own else NOT_ON_SHEET for label in labels)])
    return table

"""Writes rows as CSV or xlsx, so that text stays text and is never run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from typing import Any

# Text that already starts with apostrophes gains one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")

Cell = str | int | Decimal | None


def escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_bytes(rows: Iterable[Sequence[Cell]], *, byte_order_mark: bool = True) -> bytes:
    """Returns rows as CSV. Without the byte order mark, Excel garbles every accented name."""
    stream = io.StringIO()
    csv.writer(stream).writerows(
        [escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return stream.getvalue().encode("utf-8-sig" if byte_order_mark else "utf-8")


@contextmanager
def workbook(stream: io.BytesIO) -> Iterator[Any]:
    """Yields an XlsxWriter workbook.

    Its rows must be written in order, as each is let go once it is written.
    """
    import xlsxwriter

    # Numbers and words share columns, so all are set to the left, under their heading.
    options = {"constant_memory": True, "default_format_properties": {"align": "left"}}
    with xlsxwriter.Workbook(stream, options) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same exam gives the same bytes
        yield book


def add_worksheet(book: Any, name: str, headings: Sequence[str], frozen_columns: int = 0) -> Any:
    sheet = book.add_worksheet(name)
    style = book.add_format(
        {"bold": True, "bottom": 1, "num_format": "@", "text_wrap": True, "valign": "top"}
    )
    write_row(sheet, 0, headings, style)
    sheet.freeze_panes(1, frozen_columns)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return sheet


def write_row(sheet: Any, row: int, cells: Iterable[Cell], style: Any = None) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            if cell:
                write_text(sheet, row, column, cell, style)
        elif cell is not None:
            sheet.write_number(row, column, float(cell), style)


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this through as raw XML
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *([style] if style else []))
    else:
        sheet.write_string(row, column, text, style)

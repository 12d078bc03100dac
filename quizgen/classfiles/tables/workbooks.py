"""Reads the visible worksheets of xlsx, ods and xls files, and turns their cells back into text."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import TYPE_CHECKING

from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.archives import FAILED, prepare_archive
from quizgen.classfiles.tables.table import Mangled, Number, Row, Table
from quizgen.support.errors import QuizgenError

if TYPE_CHECKING:
    import xlrd
    from python_calamine import CalamineSheet

Cell = str | bool | int | float | date | time | timedelta
Worksheets = dict[str, Callable[[], Iterator[Row]]]

_CURE = "Format the cells as text before typing."


def read_workbook(content: bytes, file: str) -> list[Table]:
    try:
        worksheets = _xlsx_or_ods(content, file) if content.startswith(b"PK") else _xls(content, file)
    except QuizgenError:
        raise
    except Exception as error:  # the parsers raise anything at all on a damaged file
        raise QuizgenError(
            "This cannot be read as an xlsx, xls or ods spreadsheet: it is damaged, has a password, or is "
            "another kind of file. Open it and save it again as xlsx or CSV, with no password.",
            file,
        ) from error
    filled = {name: rows for name, rows in worksheets.items() if next(rows(), None)}
    return [Table(file, rows, name if len(filled) > 1 else "") for name, rows in filled.items()]


def _xlsx_or_ods(content: bytes, file: str) -> Worksheets:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with CalamineWorkbook.from_filelike(prepare_archive(content, file)) as book:
        return {
            about.name: partial(_xlsx_or_ods_rows, book.get_sheet_by_name(about.name))
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }


def _xlsx_or_ods_rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.start:
        margin = [""] * sheet.start[
            1
        ]  # calamine returns the empty rows above, but not the columns to the left
        yield from _filled_rows([*margin, *cells] for cells in sheet.iter_rows())


def _xls(content: bytes, file: str) -> Worksheets:
    """Reads with xlrd, since calamine would hide failed formulas and here they cannot be marked."""
    import xlrd

    _refuse_endless_chain(content)
    book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), on_demand=True, ragged_rows=True)
    worksheets: Worksheets = {}
    cells = 0
    for sheet in book:
        cells += sheet.nrows * sheet.ncols
        limits.CELLS.check(cells, file)
        if not sheet.visibility:
            worksheets[sheet.name] = partial(_xls_rows, sheet, book.datemode)
    return worksheets


def _refuse_endless_chain(content: bytes) -> None:
    """Raises if a chain of small sectors loops, which xlrd would follow until memory ran out."""
    from xlrd.compdoc import CompDoc

    document = CompDoc(content, logfile=io.StringIO())
    for stream in document.dirlist:
        if stream.name.lower() in ("workbook", "book") and stream.tot_size < document.min_size_std_stream:
            sector, seen = stream.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise ValueError("a chain of sectors loops")
                seen.add(sector)
                sector = document.SSAT[sector]


def _xls_rows(sheet: "xlrd.sheet.Sheet", epoch: int) -> Iterator[Row]:
    rows = ([_xls_cell(cell, epoch) for cell in row] for row in sheet.get_rows())
    return _filled_rows(cells + [""] * (sheet.ncols - len(cells)) for cells in rows)


def _xls_cell(cell: "xlrd.sheet.Cell", epoch: int) -> Cell:
    import xlrd

    value: Cell = cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return _failed_formula(xlrd.error_text_from_code.get(value, "#ERROR"))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(value)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:  # up to the year 9999
        value = timedelta(days=cell.value) if cell.value < 61 else xlrd.xldate_as_datetime(value, epoch)
    return value


def _filled_rows(rows: Iterable[Sequence[Cell]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if cells.count("") < len(cells):
            texts = [_cell_text(cell) for cell in cells]
            if "".join(texts).strip():
                yield Row(number, texts)


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return _failed_formula(*cell[1:].split(FAILED, 1)) if cell.startswith(FAILED) else cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # A spreadsheet keeps 15 digits. Any more are noise: 96.4% may be stored as 0.9640000000000001.
        return Number(f"{cell:.15g}")
    if isinstance(cell, date):
        return _from_date(cell)
    return _from_time(cell)


def _failed_formula(error: str, formula: str = "") -> Mangled:
    if not error:
        return Mangled(f"={formula}", "This formula was never calculated. Open the file and save it again.")
    doubt = f"The spreadsheet took this for a formula, which failed with {error}. {_CURE}"
    return Mangled(f"={formula}" if formula else error, doubt)


def _from_date(day: date) -> Mangled:
    if isinstance(day, datetime) and day.time() != time():
        return Mangled(day.isoformat(" ", "seconds"), f"The spreadsheet turned this into a date. {_CURE}")
    guesses = [f"{day.month}/{day.day}", f"{day.day}/{day.month}", f"{day.day}.{day.month:02}"]
    if day.day == 1:  # 3/40 becomes the first of March 1940
        guesses.append(f"{day.month}/{day.year % 100}")
    typed = " or ".join(dict.fromkeys(guesses))
    doubt = f"The spreadsheet turned this into a date; it may have been typed as {typed}. {_CURE}"
    return Mangled(day.isoformat()[:10], doubt)


def _from_time(span: time | timedelta) -> Mangled:
    if isinstance(span, time):
        span = timedelta(hours=span.hour, minutes=span.minute, seconds=span.second)
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    text = f"{hours}:{minutes:02}" + (f":{seconds:02}" if seconds else "")
    doubt = f"The spreadsheet turned this into a time; it may have been typed as {hours}:{minutes}. {_CURE}"
    return Mangled(text, doubt)

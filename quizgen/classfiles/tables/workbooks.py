"""The visible worksheets of xlsx, ods and xls files."""

import io
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING
from zipfile import ZipFile

from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.cells import Cell, cell_text, error_cell
from quizgen.classfiles.tables.survey import Errors, survey
from quizgen.classfiles.tables.table import Row, Table
from quizgen.support.errors import QuizgenError

if TYPE_CHECKING:
    import xlrd
    from python_calamine import CalamineSheet

Worksheets = dict[str, Callable[[], Iterator[Row]]]


def read_workbook(content: bytes, file: str) -> list[Table]:
    try:
        worksheets = _zipped(content, file) if content.startswith(b"PK") else _xls(content, file)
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


def _zipped(content: bytes, file: str) -> Worksheets:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with ZipFile(io.BytesIO(content)) as archive:
        errors = survey(archive, file)
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        return {
            about.name: partial(_zipped_rows, book.get_sheet_by_name(about.name), errors.get(about.name, {}))
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }


def _zipped_rows(sheet: "CalamineSheet", errors: Errors) -> Iterator[Row]:
    (_, left), (_, right) = sheet.start or (0, 0), sheet.end or (0, 0)
    margin = [""] * left  # calamine returns the empty rows above, but not the columns to the left
    width = max([right, *(column for _, column in errors)]) + 1
    rows_with_errors = {row for row, _ in errors}
    rows = sheet.iter_rows() if sheet.start else ()
    for index, (values, _) in enumerate(zip_longest(rows, range(max(rows_with_errors, default=-1) + 1))):
        cells: list[Cell] = [*margin, *(values or ())]
        cells += [""] * (width - len(cells))
        if index in rows_with_errors:
            cells = [errors.get((index, column), cell) for column, cell in enumerate(cells)]
        yield from _row(index, cells)


def _xls(content: bytes, file: str) -> Worksheets:
    """Read with xlrd, since calamine would hide failed formulas and this format cannot be surveyed simply."""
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
    """A damaged file's chain of small sectors may loop, and xlrd would follow it until memory ran out."""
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
    for index, row in enumerate(sheet.get_rows()):
        cells = [_xls_cell(cell, epoch) for cell in row]
        yield from _row(index, cells + [""] * (sheet.ncols - len(cells)))


def _xls_cell(cell: "xlrd.sheet.Cell", epoch: int) -> Cell:
    import xlrd

    value: Cell = cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return error_cell(xlrd.error_text_from_code.get(value, ""))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(value)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:  # up to the year 9999
        value = timedelta(days=cell.value) if cell.value < 61 else xlrd.xldate_as_datetime(value, epoch)
    return value


def _row(index: int, cells: Sequence[Cell]) -> Iterator[Row]:
    if cells.count("") < len(cells):
        texts = [cell_text(cell) for cell in cells]
        if "".join(texts).strip():
            yield Row(index + 1, texts)

"""A table's answer that a class file gives a cell at a time, under headings such as `Q1a[2,1]`."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from quizgen.classfiles.shapes.collector import NOT_ON_SHEET, one_response, response
from quizgen.model.slots import join_cells
from quizgen.model.submission import Response

Position = tuple[int, int]  # row and column, as numbered in the file

_CELL = re.compile(
    r"(?i)\W*q\d{1,4}[a-z]?"
    r"(?:[\W_]*r(?:ow)?\W?(?P<r>\d\d?)[\W_]*c(?:ol|olumn)?\W?(?P<c>\d\d?)"
    r"|[ ._\[(-]+(?P<row>\d\d?)(?:[ ,;._-]+|\]\[)(?P<column>\d\d?)"
    r"|(?:[._\[(]| ?\[| cell )(?P<nth>\d\d?))"
    r"(?:[\])](?:[ :].*)?|:.*|\s*)"
)


@lru_cache(maxsize=1024)
def cell_in(heading: str) -> Position | None:
    """Returns the cell in `Q1a[2,1]`, `Q1a r2c1` or `Q1a_2_1`. `Q1a[3]` is in one long row."""
    if not (found := _CELL.fullmatch(heading[:200])):
        return None
    row, column = found["r"] or found["row"] or "1", found["c"] or found["column"] or found["nth"]
    return int(row), int(column)


def with_cells(label: str, columns: Sequence[tuple[str, str]]) -> Response:
    """Returns the answer in several columns, given with their headings. Some may each hold one cell."""
    places = [cell_in(heading) for heading, _ in columns]
    cells = {at: text for at, (_, text) in zip(places, columns, strict=True) if at}
    whole = [text for at, (_, text) in zip(places, columns, strict=True) if not at and text.strip()]
    if not cells or len(cells) < len(places) - places.count(None):
        return one_response(label, (text for _, text in columns))
    grid = grid_response(label, cells)
    return one_response(label, [*whole, grid.text]) if whole else grid


def grid_response(label: str, cells: Mapping[Position, str]) -> Response:
    """Returns the one answer that the cells make. A cell that the file lacks is left empty."""
    filled = {at: cell for at, cell in cells.items() if cell.strip() not in ("", NOT_ON_SHEET)}
    if filled.keys() <= {min(cells)}:  # the whole answer may be there, as on a sheet with no table here
        return response(label, filled.get(min(cells), ""))
    rows, columns = (range(min(1, *side), max(side) + 1) for side in zip(*cells, strict=True))
    text = join_cells([[filled.get((row, column), "") for column in columns] for row in rows])
    each = [response(label, cell) for cell in filled.values()]
    doubt = next((x.doubt for x in each if x.doubt), "")
    return Response(label, text, doubt, "." if all(x.decimal_mark for x in each) else None)

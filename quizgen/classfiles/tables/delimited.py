"""Reads CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from quizgen.classfiles.headings import is_heading, role_of
from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.output import unescape
from quizgen.classfiles.tables.table import HEADER_ROWS, Row, Table
from quizgen.support.text import count, decode_text

_SEPARATORS = "\t;,|"
_SAMPLE = 200_000  # characters from which the separator is chosen
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")  # the last match is empty, so an open quote always spans two
# How no row starts: with a bracket, a sum, a bullet or more words than a name has.
_PROSE = re.compile(r"[\[($]|[-*•] |[^=]*=|(?:\S++\s++){5}|.{60}")


def read_delimited(content: bytes, file: str, encoding: str | None = None) -> Table:
    decoded = decode_text(content, file, encoding)
    text = decoded.text
    lines = max(text.count("\n"), text.count("\r"))
    limits.ROWS.check(lines, file)
    # Not csv.Sniffer, which title rows and decimal commas mislead.
    separator = max(_SEPARATORS, key=partial(_separator_rank, text[:_SAMPLE]))
    limits.CELLS.check(text.count(separator) + lines, file)
    legacy = "" if decoded.is_unicode else decoded.encoding
    return Table(
        file, partial(_rows, text, separator), separator=separator, text=text, legacy_encoding=legacy
    )


def _separator_rank(sample: str, separator: str) -> tuple[int, int]:
    """Returns how many known headings a separator finds, and how many rows it gives the same width."""
    rows = [row.cells for row in islice(_rows(sample, separator), HEADER_ROWS)]
    widths = Counter(map(len, rows))
    headings, width = max(((_headings(cells), len(cells)) for cells in rows), default=(0, 0))
    if headings:
        return headings, widths[width]
    return 0, max((alike for width, alike in widths.items() if width > 1), default=0)


def _headings(cells: list[str]) -> int:
    """Counts known headings. A line that was not split is none just for having a label in it."""
    return sum(map(is_heading if len(cells) > 1 else lambda cell: bool(role_of(cell)), cells))


def _rows(text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES.most))
    lines: list[str] = []  # of the row being read

    def recorded_lines() -> Iterator[str]:
        for line in _LINE.finditer(text):
            lines.append(line[0])
            yield line[0]

    number = width = 0
    for cells in csv.reader(recorded_lines(), delimiter=separator, skipinitialspace=True):
        number += 1
        if len(lines) > 1 and _has_stray_quote(lines, separator, width if width > 1 else len(cells)):
            enclosed = sum(map(bool, lines[1:]))
            yield Row(number, [], _stray_quote_fault(enclosed))
            number += enclosed
        elif len(cells) > limits.COLUMNS.most:
            yield Row(number, [], f"This row is past the limit of {limits.COLUMNS.most:,} cells. Shorten it.")
        elif (joined := "".join(cells)).strip():
            width = len(cells)
            yield Row(number, [unescape(cell) for cell in cells] if "'" in joined else cells)
        lines.clear()


def _has_stray_quote(lines: list[str], separator: str, width: int) -> bool:
    """Returns whether a row of several lines is broken CSV, or holds what look like rows of their own.

    A line looks like a row if it starts with no prose and has enough separators. One that is followed by
    a space (or LaTeX's) is punctuation, unless every one on the first line is.
    """
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    is_spaced = lines[0].count(f"{separator} ") == lines[0].count(separator) > 0
    boundary = re.compile(re.escape(separator) + ("" if is_spaced else r"(?![ \\])"))
    starts = (line for line in lines[1:] if not _PROSE.match(line.partition(separator)[0].lstrip()))
    return sum(len(boundary.findall(line)) >= width - 1 for line in (lines[0], *starts)) > 1


def _stray_quote_fault(enclosed: int) -> str:
    # The enclosed lines are not read as rows: a student could then hand in work under a classmate's name.
    if not enclosed:
        return 'A quote (") opens a cell in this row and does not close it. Remove it, or close it.'
    return (
        f'A quote (") in this row encloses the next {count(enclosed, "line")}, so none of these rows was '
        "read. Close or remove the quote, or remove the line breaks inside the cell."
    )

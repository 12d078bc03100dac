"""CSV and TSV files: their encoding, their separator, and quotes that were never closed."""

import codecs
import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from quizgen.classfiles.headings import is_heading
from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.table import HEADER_ROWS, Row, Table
from quizgen.classfiles.tables.writing import unescape
from quizgen.lms.moodle.codes import VARIANT_CODE
from quizgen.support.errors import QuizgenError

_SEPARATORS = "\t;,|"
_SAMPLE = 200_000  # characters from which the separator is chosen
_MOST_OPEN_QUOTES = 100  # each may cost a search to the end of the file
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")
_LEGACY_ENCODINGS = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 mac_roman cp850 "
    "cp932 gb18030 cp949 cp950 utf_16 utf_16_le utf_16_be utf_32"
)
_OPEN_QUOTE = 'A quote (") opens a cell in this row and does not close it. Remove it, or close it.'


def read_delimited(content: bytes, file: str) -> Table:
    text, guessed = _decode(content, file)
    lines = max(text.count("\n"), text.count("\r"))
    limits.ROWS.check(lines, file)
    separator = max(_SEPARATORS, key=partial(_fitness, text[:_SAMPLE], file))
    limits.CELLS.check(text.count(separator) + lines, file)
    rows = partial(_rows, text, separator, file)
    return Table(file, rows, separator=separator, text=text, guessed_encoding=guessed)


def _decode(content: bytes, file: str) -> tuple[str, str]:
    """The text, and its encoding if that had to be guessed."""
    try:
        if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            return content.decode("utf-32"), ""
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return content.decode("utf-16"), ""
        if b"\0" not in content[:16]:
            return content.decode("utf-8-sig"), ""
    except UnicodeDecodeError:
        pass
    from charset_normalizer import from_bytes

    # Answers can look like noise, so only a file that may be binary is held to the library's usual threshold.
    threshold = 0.2 if b"\0" in content else math.inf
    matches = from_bytes(content, threshold=threshold, cp_isolation=_LEGACY_ENCODINGS.split())
    if (best := matches.best()) is None:
        raise QuizgenError("This is not text or a spreadsheet. Save it as CSV in UTF-8, or as xlsx.", file)
    # A few names are too little to tell Latin code pages apart, so the commonest wins a tie.
    western = (m for m in matches if "cp1252" in m.could_be_from_charset and m.chaos <= best.chaos)
    best = next(western, best)
    return str(best), best.encoding


def _fitness(sample: str, file: str, separator: str) -> tuple[int, int]:
    """How many headings a separator brings to light, and then how many rows it cuts alike."""
    try:
        rows = [row.cells for row in islice(_rows(sample, separator, file), HEADER_ROWS)]
    except QuizgenError:
        return -1, 0
    widths = Counter(map(len, rows))
    headings, width = max(((sum(map(is_heading, cells)), len(cells)) for cells in rows), default=(0, 0))
    if headings:
        return headings, widths[width]
    return 0, max((count for width, count in widths.items() if width > 1), default=0)


def _rows(text: str, separator: str, file: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES.most))
    position = number = width = open_quotes = 0
    while line := _LINE.match(text, position):
        number += 1
        if '"' not in line[1]:
            cells, fault, position = line[1].split(separator), "", line.end()
        else:
            cells, fault, position = _quoted_row(text, line, separator, width)
        if fault:
            if (open_quotes := open_quotes + 1) > _MOST_OPEN_QUOTES:
                raise QuizgenError(f"{fault} Many rows above have the same fault.", file, f"row {number}")
            yield Row(number, [], fault)
            number += len(_LINE.findall(text, line.end(), position))
        elif len(cells) > limits.COLUMNS.most:
            yield Row(number, [], f"This row is past the limit of {limits.COLUMNS.most:,} cells. Shorten it.")
        elif (joined := "".join(cells)).strip():
            width = len(cells)
            yield Row(number, [unescape(cell) for cell in cells] if "'" in joined else cells)


def _quoted_row(text: str, first: re.Match[str], separator: str, width: int) -> tuple[list[str], str, int]:
    """The cells of a row that has quotes, or else its fault; and where the next row starts."""
    reader = csv.reader(
        (line[0] for line in _LINE.finditer(text, first.start())),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    try:
        cells = next(reader)
    except csv.Error:
        cells = next(csv.reader([first[1] + "\n"], delimiter=separator, skipinitialspace=True))
        return ([], _OPEN_QUOTE, first.end()) if cells[-1].endswith("\n") else (cells, "", first.end())
    if reader.line_num == 1:
        return cells, "", first.end()
    lines = list(islice(_LINE.finditer(text, first.start()), reader.line_num))
    separators = (width if width > 1 else len(cells)) - 1
    if sum(line[1].count(separator) >= separators for line in lines) < 2:
        return cells, "", lines[-1].end()
    if all(VARIANT_CODE.search(cell[:200]) for cell in cells if "\n" in cell or "\r" in cell):
        return cells, "", lines[-1].end()  # the text of Moodle's questions, which may be full of commas
    # Two stray quotes, or a student who typed rows into an answer: reading them as rows would let the
    # second hand in work under a classmate's name.
    fault = (
        f'A quote (") in this row encloses the next {len(lines) - 1} line(s), which look like rows of '
        "their own. None of them was read. Remove the stray quotes, or the line breaks inside the cell."
    )
    return [], fault, lines[-1].end()

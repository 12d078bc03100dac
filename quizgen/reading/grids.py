"""Reads an answer that should fill a table. Its shape is on the sheet, which settles most spellings."""

import re

from quizgen.reading.characters import MAX_LENGTH, is_blank, normalise_unicode
from quizgen.reading.lists import read_numbers
from quizgen.reading.number import read_number
from quizgen.reading.remarks import outside_brackets
from quizgen.reading.types import Blank, Context, Grid, Number, Numbers, Unsure

Rows = list[list[str]]

_LONGEST = 4 * MAX_LENGTH
_LATEX = re.compile(r"(?s).*?\\begin\{\w+\}(?:\{[lcr| ]+\})?(.*)\\end\{\w+\}[\s$]*(?:\\right\W)?[\s$]*")
_NAMED = re.compile(r"^[^\W\d][\w' ]{0,30}= ?(?=[\[(a-z])")
_CALL = re.compile(r"^(?:(?:np|numpy|torch)\.)?(?:array|matrix|tensor)(?=\()")
_BRACKETED = re.compile(r"(?s)\[(.*)\]|\((.*)\)|\{(.*)\}")
_ROWS = (
    re.compile(r"[;\n]\s*"),
    re.compile("\n"),
    re.compile(r"(?<=[\])}])[\s,;]*(?=[\[({])"),
    re.compile(" / "),
)
_BAR = re.compile(r"[|\t]")
_CELLS = (_BAR, re.compile(";"), re.compile(", "), re.compile(" +"), re.compile(","))


def read_grid(text: str, context: Context, height: int, width: int) -> Blank | Unsure | Grid:
    if len(text) > _LONGEST:
        return Unsure(f"It is longer than {_LONGEST} characters.")
    if is_blank(re.sub("[|;]", "", text)):
        return Blank()
    doubts = []
    for rows in _layouts(text, context, height, width):
        if isinstance(grid := _grid(rows, context), Grid):
            return grid
        doubts.append(grid)
    if doubts:
        return doubts[0]
    flat = None if _BAR.search(text) else read_numbers(text, context, 1)
    # Numbers in one run can only be meant row by row, but rows of another length may be its columns.
    is_one_run = 1 in (height, width) or len(_rows_of(_inside(text.strip()))) == 1
    if isinstance(flat, Numbers) and len(flat.items) == height * width and is_one_run:
        texts = [str(x) if x.denominator < 1000 else f"{float(x):.10g}" for (x,) in flat.items]
        return Grid(
            tuple(Number(x, text) for (x,), text in zip(flat.items, texts, strict=True)),
            _joined(texts, width),
        )
    if isinstance(flat, Unsure) and 1 in (height, width):
        return flat
    return Unsure(f"The table needs {height} × {width} numbers, row by row, as in 1 2; 3 4.")


def _layouts(text: str, context: Context, height: int, width: int) -> list[Rows]:
    """Returns each way to cut the text into a table of this shape, the likeliest first."""
    if latex := _LATEX.fullmatch(text):
        text = re.sub(r"\s+", " ", latex[1]).replace("\\\\", ";").replace("&", "|")
    text = normalise_unicode(text.replace("\t", "|").replace("\r", "")).strip()
    if "|" in text:  # as the browser writes it: a bracket left open must not swallow the next cell
        cut = [row.split("|") for row in re.split(r"[;\n]+", text.rstrip(";"))]
        if [len(row) for row in cut] == [width] * height and _inside(text) == text:
            return [[[cell.strip() for cell in row] for row in cut]]
        if [len(row) for row in cut] == [height * width]:
            return [[[x.strip() for x in cut[0][at : at + width]] for at in range(0, height * width, width)]]
    text = _CALL.sub("", _NAMED.sub("", text))
    found = []
    for whole in dict.fromkeys((_inside(_inside(text)), _inside(text), text)):
        for between in _ROWS:
            rows = [row for row in _split(between, whole.rstrip(";, ")) if row]
            for separator in _CELLS if len(rows) == height else ():
                if separator.pattern == "," and context.decimal_mark == "," and _inside(rows[0]) == rows[0]:
                    continue
                cells = [_split(separator, _inside(row.rstrip(",")).strip("| ")) for row in rows]
                if all(len(row) == width for row in cells) and cells not in found:
                    found.append(cells)
    return found


def _rows_of(text: str) -> list[str]:
    return max((_split(between, text) for between in _ROWS), key=len)


def _split(pattern: re.Pattern[str], text: str) -> list[str]:
    ends = [0, *(end for match in outside_brackets(pattern, text) for end in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(ends[::2], ends[1::2], strict=True)]


def _inside(text: str) -> str:
    """Returns the text without a pair of brackets that holds all of it."""
    depth = 0
    for character in text[:-1]:
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            return text
    return text[1:-1].strip() if _BRACKETED.fullmatch(text) else text


def _grid(rows: Rows, context: Context) -> Grid | Unsure:
    width = len(rows[0])
    texts = [text or "_" for row in rows for text in row]
    cells: list[Number | None] = []
    for at, text in enumerate(texts):
        cell = read_number(text, context)
        if isinstance(cell, Unsure):
            repairs = tuple(
                _joined([*texts[:at], other, *texts[at + 1 :]], width) for other in cell.suggestions
            )
            is_last = not any(isinstance(read_number(x, context), Unsure) for x in texts[at + 1 :])
            return Unsure(f"“{text[:30]}” in the table: {cell.reason}", repairs if is_last else ())
        cells.append(None if isinstance(cell, Blank) else cell)
    return Grid(tuple(cells), _joined([cell.shown if cell else "_" for cell in cells], width))


def _joined(texts: list[str], width: int) -> str:
    return "; ".join(" | ".join(texts[at : at + width]) for at in range(0, len(texts), width))

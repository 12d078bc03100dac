"""Prepares an xlsx or ods file, which is a zip archive of XML, for calamine.

Calamine returns a failed formula as an empty cell, so such cells are rewritten as marked text. It also lays
each worksheet out as a full rectangle, with a copy of every text, so that size is checked first.
"""

import io
import re
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from quizgen.classfiles.tables import limits

# A rewritten cell holds FAILED, the error (empty if it was never calculated), FAILED and the formula.
FAILED = "\ue000"

_XLSX_FORMULA_OR_ERROR = re.compile(
    r"""<(?P<prefix>(?:\w++:)?)c(?=[^<>]*?\st=["']e["']|[^<>]*+>\s*+<(?P=prefix)f\b)
    (?P<attributes>(?:\s[^<>]*+)?)(?<!/)>\s*+
    (?:<(?P=prefix)f\b[^<>]*+>\s*+(?P<formula>[^<]*+)(?:</(?P=prefix)f>)?)?\s*+
    (?:<(?P=prefix)v\b[^<>]*+>(?P<value>[^<]*+)(?:</(?P=prefix)v>)?)?""",
    re.VERBOSE,
)
_XLSX_TYPE = re.compile(r"""\st=["'](\w+)["']""")
_XLSX_CELL = r"<(?:\w++:)?c(?=\s)"
_XLSX_FILLED_CELL = re.compile(
    _XLSX_CELL + r"""(?>[^<>]*?\sr=["']([A-Za-z]{1,9})(\d++))[^<>]*+(?<!/)>(?!</)"""
)
_XLSX_SHARED_STRING = re.compile(_XLSX_CELL + r"""(?>[^<>]*?\st=["']s["'])[^<>]*+>\s*+<(?:\w++:)?v>(\d+)""")
_ODS_FORMULA = re.compile(
    r'<table:table-cell(?P<attributes>(?>\s[^<>]*?table:formula=")[^"=]*+=?(?P<formula>[^"]*+)"[^<>]*?)'
    r"(?:/>|>(?P<content>(?:(?!<table:).)*?)</table:table-cell>)",
    re.DOTALL,
)

Extent = tuple[int, int, int]  # rows, columns, characters


def prepare_archive(content: bytes, file: str) -> io.BytesIO:
    """Returns a copy with failed formulas marked. Raises `QuizgenError` if the file is past a limit."""
    parts = _unpack(content, file)
    cells = characters = 0
    is_xlsx = any(name.lower().endswith("workbook.xml") for name in parts)
    for rows, columns, text in _xlsx_extents(parts) if is_xlsx else _ods_extents(parts["content.xml"]):
        limits.ROWS.check(rows, file)
        limits.COLUMNS.check(columns, file)
        limits.CELLS.check(cells := cells + rows * columns, file)
        limits.UNPACKED_BYTES.check(characters := characters + text, file)
    formulas, mark = (_XLSX_FORMULA_OR_ERROR, _mark_xlsx) if is_xlsx else (_ODS_FORMULA, _mark_ods)
    copy = io.BytesIO()
    with ZipFile(copy, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, formulas.sub(mark, xml).encode("utf-8", "surrogateescape"))
    copy.seek(0)
    return copy


def _unpack(content: bytes, file: str) -> dict[str, str]:
    """Returns each part's text by its name. The bytes of a picture survive the round trip."""
    with ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        limits.UNPACKED_BYTES.check(unpacked, file)
        if unpacked > limits.SMALL_UNPACKED_BYTES:
            limits.COMPRESSION.check(unpacked // sum(part.compress_size for part in parts), file)
        return {part.filename: archive.read(part).decode("utf-8", "surrogateescape") for part in parts}


def _xlsx_extents(parts: Mapping[str, str]) -> Iterator[Extent]:
    strings = "".join(xml for name, xml in parts.items() if name.lower().endswith("sharedstrings.xml"))
    lengths = [len(xml) for xml in re.split(r"<(?:\w+:)?si\b", strings)[1:]]
    for xml in parts.values():
        if "sheetData>" in xml:
            rows, letters = 0, {"A"}
            for cell in _XLSX_FILLED_CELL.finditer(xml):
                rows = max(rows, int(cell[2]))
                letters.add(cell[1])
            shared = sum(lengths[int(use[1])] for use in _XLSX_SHARED_STRING.finditer(xml))
            yield rows, max(map(_column_number, letters)), shared


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _ods_extents(xml: str) -> Iterator[Extent]:
    """Yields each worksheet's size, given that a row, a cell or a space may repeat any number of times."""
    for table in re.split(r"<table:table(?![\w-])", xml)[1:]:
        rows = columns = characters = bottom = 0
        for row in re.split(r"<table:table-row(?![\w-])", table)[1:]:
            height, right = _repeats("number-rows-repeated", row), 0
            bottom += height
            for cell in re.split(r"<table:(?:covered-)?table-cell", row)[1:]:
                right += (width := _repeats("number-columns-repeated", cell))
                if re.search(r"office:[\w-]*value|table:formula", cell):
                    rows, columns = bottom, max(columns, right)
                    characters += (len(cell) + _repeats("text:c", cell)) * height * width
        yield rows, columns, characters


def _repeats(attribute: str, xml: str) -> int:
    return sum(map(int, re.findall(rf"""{attribute}=["'](\d+)""", xml))) or 1


def _mark_xlsx(cell: re.Match[str]) -> str:
    """Returns the start of the cell, up to its value, as marked text if its formula failed."""
    kind, value = _XLSX_TYPE.findall(cell["attributes"]), (cell["value"] or "").strip()
    if kind == ["e"]:
        value = value or "#ERROR"
    elif value or kind in (["str"], ["inlineStr"]):
        return cell[0]
    prefix, attributes = cell["prefix"], _XLSX_TYPE.sub("", cell["attributes"])
    text = f"{FAILED}{value}{FAILED}{cell['formula'] or ''}"
    return f'<{prefix}c{attributes} t="str"><{prefix}v>{text}</{prefix}v>'


def _mark_ods(cell: re.Match[str]) -> str:
    attributes = cell["attributes"]
    shown = "".join(re.findall(r"<text:p>([^<]*)", cell["content"] or "")[-1:])
    if 'calcext:value-type="error"' in attributes:
        shown = shown or "#ERROR"
    elif shown or "office:value-type" in attributes:
        return cell[0]
    repeats = _repeats("number-columns-repeated", attributes)
    return (
        f'<table:table-cell table:number-columns-repeated="{repeats}" office:value-type="string">'
        f"<text:p>{FAILED}{shown}{FAILED}{cell['formula']}</text:p></table:table-cell>"
    )

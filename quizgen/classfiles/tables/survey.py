"""A streaming look through an xlsx or ods file before calamine loads it.

Calamine lays each worksheet out as a full rectangle, so a small file can ask it for more memory than the
machine has. It also returns a failed formula as an empty cell. The survey checks the limits and finds
those cells.
"""

import posixpath
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping
from xml.parsers import expat
from zipfile import ZipFile

from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.cells import error_cell, uncalculated_cell
from quizgen.classfiles.tables.table import Mangled

Attributes = Mapping[str, str]
Errors = dict[tuple[int, int], Mangled]  # by row and column, from 0

_REFERENCE = re.compile(r"([A-Za-z]{1,9})(\d{1,12})")


def survey(archive: ZipFile, file: str) -> Mapping[str, Errors]:
    """The failed formulas of each worksheet, by its name."""
    # Calamine finds parts whatever their case or kind of slash.
    parts = {part.filename.replace("\\", "/").lower(): part for part in archive.infolist()}
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.UNPACKED_BYTES.check(unpacked, file)
    if unpacked > limits.SMALL_UNPACKED_BYTES:
        limits.COMPRESSION.check(unpacked // sum(part.compress_size for part in archive.infolist()), file)
    if len(parts) < len(archive.infolist()):
        raise ValueError("two parts have one name")

    def walk(name: str, walker: _Walker) -> None:
        with archive.open(parts[name.lower()]) as stream:
            walker.walk(stream.read)

    size = _Size(file)
    if "xl/workbook.xml" not in parts:
        walk("content.xml", ods := _OdsContent(size))
        return ods.errors
    index, strings = _XlsxIndex(), _XlsxStrings(size)
    walk("xl/_rels/workbook.xml.rels", index)
    walk("xl/workbook.xml", index)
    if "xl/sharedstrings.xml" in parts:
        walk("xl/sharedstrings.xml", strings)
    errors = {}
    for name, part in index.worksheets.items():
        size.next_worksheet()
        walk(part, worksheet := _XlsxWorksheet(size, strings.lengths))
        errors[name] = worksheet.errors
    return errors


class _Size:
    """The cells and the text that loading the workbook will take."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.earlier_cells = self.rows = self.columns = self.characters = 0

    def next_worksheet(self) -> None:
        self.earlier_cells += self.rows * self.columns
        self.rows = self.columns = 0

    def reach(self, rows: int, columns: int) -> None:
        if rows > self.rows or columns > self.columns:
            self.rows, self.columns = max(rows, self.rows), max(columns, self.columns)
            limits.ROWS.check(self.rows, self.file)
            limits.COLUMNS.check(self.columns, self.file)
            limits.CELLS.check(self.earlier_cells + self.rows * self.columns, self.file)

    def add_text(self, characters: int) -> None:
        self.characters += characters
        limits.UNPACKED_BYTES.check(self.characters, self.file)


class _Walker:
    """Visits the elements of one XML part. Tags come without their prefix."""

    def walk(self, read: Callable[[int], bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, attributes: self.start(tag.rpartition(":")[2], attributes)
        parser.EndElementHandler = lambda tag: self.end(tag.rpartition(":")[2])
        parser.CharacterDataHandler = self.text
        parser.EntityDeclHandler = self._refuse_entity
        while chunk := read(1 << 22):
            parser.Parse(chunk, False)
        parser.Parse(b"", True)

    def _refuse_entity(self, *declaration: object) -> None:
        raise ValueError("it declares XML entities")

    def start(self, tag: str, attributes: Attributes) -> None:
        pass

    def end(self, tag: str) -> None:
        pass

    def text(self, text: str) -> None:
        pass


class _XlsxIndex(_Walker):
    def __init__(self) -> None:
        self.targets: dict[str, str] = {}
        self.worksheets: dict[str, str] = {}  # name: part

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "Relationship":
            target = attributes["Target"]
            folder = "/" if target.startswith("xl/") else "/xl"
            self.targets[attributes["Id"]] = posixpath.join(folder, target).lstrip("/")
        elif tag == "sheet":
            if attributes["name"] in self.worksheets:
                raise ValueError("two worksheets have one name")
            link = next((value for key, value in attributes.items() if key.endswith(":id")), "")
            self.worksheets[attributes["name"]] = self.targets[link]


class _XlsxStrings(_Walker):
    """Shared strings are stored once, and copied into every cell that uses them."""

    def __init__(self, size: _Size) -> None:
        self.size = size
        self.lengths = array("q")

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "si":
            self.lengths.append(0)
            limits.CELLS.check(len(self.lengths), self.size.file)
        elif tag == "sst":
            limits.CELLS.check(int(attributes.get("uniqueCount", 0)), self.size.file)

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _XlsxWorksheet(_Walker):
    def __init__(self, size: _Size, string_lengths: "array[int]") -> None:
        self.size, self.string_lengths = size, string_lengths
        self.errors: Errors = {}
        self.row = self.column = self.filled = 0
        self.kind = self.inside = ""
        self.content: dict[str, str] = {}  # of the cell: its value (v), formula (f) or inline string (is)

    def start(self, tag: str, attributes: Attributes) -> None:
        self.inside = tag
        if tag == "c":
            self.kind, self.content = attributes.get("t", "n"), {}
            self.row, self.column = (
                _position(attributes["r"]) if "r" in attributes else (self.row, self.column + 1)
            )
        elif tag in ("v", "f", "is"):
            self.content[tag] = ""
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0

    def text(self, text: str) -> None:
        if self.inside in self.content:
            self.content[self.inside] = (self.content[self.inside] + text)[:1000]

    def end(self, tag: str) -> None:
        self.inside = ""
        if tag != "c" or not self.content:
            return
        self.size.reach(self.row, self.column)
        self.filled += 1
        limits.CELLS.check(self.filled, self.size.file)
        value = self.content.get("v", "")
        if self.kind == "s" and value:
            self.size.add_text(self.string_lengths[int(value)])
        elif self.kind == "e":
            self.errors[self.row - 1, self.column - 1] = error_cell(value, self.content.get("f", ""))
        elif "f" in self.content and not value and self.kind != "str":
            self.errors[self.row - 1, self.column - 1] = uncalculated_cell(self.content["f"])


def _position(reference: str) -> tuple[int, int]:
    if not (match := _REFERENCE.fullmatch(reference)):
        raise ValueError("a cell has no proper address")
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("@")
    return int(match[2]), column


class _OdsContent(_Walker):
    """An ods file may say that a cell or a row repeats any number of times."""

    def __init__(self, size: _Size) -> None:
        self.size = size
        self.errors: defaultdict[str, Errors] = defaultdict(dict)
        self.name = self.shown = ""
        self.row = self.column = self.height = self.width = 0
        self.cell: Attributes = {}

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table":
            self.size.next_worksheet()
            self.name, self.row = attributes.get("table:name", ""), 0
        elif tag == "table-row":
            self.column, self.height = 0, _count(attributes, "table:number-rows-repeated")
        elif tag in ("table-cell", "covered-table-cell"):
            self.cell, self.shown = attributes, ""
            self.width = _count(attributes, "table:number-columns-repeated")
            self._add_text(len(attributes.get("office:string-value", "")))
        elif tag == "s":
            self._add_text(_count(attributes, "text:c"))

    def text(self, text: str) -> None:
        self.shown = text[:100]
        self._add_text(len(text))

    def end(self, tag: str) -> None:
        if tag == "table-row":
            self.row += self.height
        elif tag in ("table-cell", "covered-table-cell"):
            if any(key.startswith("office:") or key == "table:formula" for key in self.cell):
                self.size.reach(self.row + self.height, self.column + self.width)
                self._note_error()
            self.column += self.width
            self.width = 0

    def _add_text(self, characters: int) -> None:
        self.size.add_text(characters * self.height * self.width)

    def _note_error(self) -> None:
        formula = self.cell.get("table:formula", "").partition("=")[2][:1000]
        if self.cell.get("calcext:value-type") == "error":
            error = error_cell(self.shown, formula)
        elif formula and "office:value-type" not in self.cell and not self.shown:
            error = uncalculated_cell(formula)
        else:
            return
        self.size.add_text(100 * self.height * self.width)  # what it costs to remember each
        for row in range(self.row, self.row + self.height):
            for column in range(self.column, self.column + self.width):
                self.errors[self.name][row, column] = error


def _count(attributes: Attributes, key: str) -> int:
    return max(1, int(attributes.get(key, 1)))

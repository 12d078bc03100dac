"""Rows of text, whatever kind of file they came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import NamedTuple

from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.tables.joined import Headers

HEADER_ROWS = 50  # how far down a header may lie, not counting empty rows
_SPLIT_DECIMAL = re.compile(r", ?-?[0-9]+,[0-9]+ ?%?,")
_SPLIT_SHARE = re.compile(r", ?-?0,[0-9]{2,},")


class Number(str):
    """The text of a spreadsheet's number cell. Its decimal mark is certainly a point."""

    __slots__ = ()


class Mangled(str):
    """The text of a cell in which a spreadsheet did not keep what was typed."""

    doubt: str

    def __new__(cls, text: str, doubt: str) -> "Mangled":
        cell = super().__new__(cls, text)
        cell.doubt = doubt
        return cell


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]
    fault: str = ""  # why the row cannot be read; it then has no cells
    missing: int = 0  # how many cells it has fewer than its header

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Table:
    file: str  # its name, without the folder
    rows: Callable[[], Iterator[Row]]  # those that are not empty, read afresh at each call
    worksheet: str = ""  # its name, if the workbook has several
    separator: str = ""
    text: str = ""  # the whole of a text file
    legacy_encoding: str = ""  # what a text file was read as, if that is not Unicode
    options: ReadOptions = field(default_factory=ReadOptions)

    def head(self) -> list[Row]:
        """Returns the rows among which to look for a header."""
        return list(islice(self.rows(), HEADER_ROWS))

    def below(self, header: Row) -> Iterator[Row]:
        """Yields the rows under a header. One that overruns it has a fault: its cells may have moved.

        Joined files repeat their header. Rows under a later one are put in the first's order.
        """
        headers, width = Headers(header.cells), len(header.cells)
        order: list[int | None] | None = None
        unread = ""
        widths = Counter(len(row.cells) for row in self.head() if row.number > header.number)
        for row in dropwhile(lambda row: row.number <= header.number, self.rows()):
            if row.cells == header.cells:
                order, width, unread = None, len(header.cells), ""
            elif later := headers.order(row.cells):
                order, width, new = later, len(row.cells), ", ".join(headers.new_labels(row.cells))
                unread = new and (
                    f"The header on row {row.number} has {new}, which the first header lacks. "
                    "Put the rows under it in a file of their own."
                )
            elif unread:
                yield Row(row.number, [], unread)
            elif len(row.cells) > width and (
                "".join(row.cells[width:]).strip() or self._has_split_number(row, widths)
            ):
                fault = (
                    f"This row has {len(row.cells)} cells and the header has {width}. Put quotes round any "
                    f"cell that holds {self.separator!r}, or give every column a heading."
                )
                yield Row(row.number, [], fault)
            elif order and not row.fault:
                cells = ["" if at is None else row.cell(at) for at in order]
                yield Row(row.number, cells, missing=max(0, width - len(row.cells)))
            else:
                yield row._replace(missing=width - len(row.cells)) if len(row.cells) < width else row

    def _has_split_number(self, row: Row, widths: Counter[int]) -> bool:
        """Returns whether a decimal comma made a row too long, rather than a comma that ends most rows."""
        if self.separator != ",":
            return False
        is_usual = 2 * widths[len(row.cells)] > widths.total()
        return (_SPLIT_SHARE if is_usual else _SPLIT_DECIMAL).search(",".join(row.cells)) is not None

    def encoding_notice(self) -> str:
        """Returns a warning, with a sample as it was read, if the file's encoding had to be guessed."""
        if not self.legacy_encoding or self.options.encoding:
            return ""
        odd = (cell for row in self.rows() for cell in row.cells if not cell.isascii())
        sample = ", ".join(map(excerpt, dict.fromkeys(islice(odd, 5)))) or excerpt(self.text)
        return (
            f"This file is not UTF-8 and was read as {self.legacy_encoding}: {sample}. If that is misspelt, "
            "name the encoding, as in --encoding cp1250, or save the file as CSV in UTF-8, or as xlsx."
        )

    def place(self, row: Row) -> str:
        return f"worksheet '{self.worksheet}', row {row.number}" if self.worksheet else f"row {row.number}"


def excerpt(text: str) -> str:
    """Returns a user's text, made fit to quote in a one-line message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60]).strip()
    return f"'{shown}...'" if len(text) > 60 else f"'{shown}'"

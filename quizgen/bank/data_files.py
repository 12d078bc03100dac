"""Reads the CSV files that a question's [data] names, from which each sheet draws its own rows."""

import csv
import io
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from quizgen.bank.images import path_inside
from quizgen.bank.toml import Table, literals, read_table
from quizgen.formula.values import Value, from_decimal
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.text import first_few

MAX_BYTES = 20_000_000  # of a question's files together
MAX_ROWS = 200_000
MAX_CELL = 1_000
USAGE = '{ file = "results.csv", numbers = ["score"], texts = ["label"] }'

# Bounded, so that every number is within the limits of formulas.
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,50}\.?[0-9]{0,50}|\.[0-9]{1,50})(?:[eE][-+]?0*[0-4]?[0-9]{1,2})?")


class _Declaration(msgspec.Struct):
    file: str
    numbers: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    where: Table = msgspec.field(default_factory=dict)


def _declarations(data: Table) -> dict[str, Table]:
    """Returns the entries of [data] that name a file and its columns. Any other table is just a value."""
    tables = {name: raw for name, raw in data.items() if isinstance(raw, dict)}
    return {
        name: raw
        for name, raw in tables.items()
        if str(raw.get("file")).lower().endswith((".csv", ".tsv")) and raw.keys() & {"numbers", "texts"}
    }


def read_data_files(data: Table, folder: Path) -> dict[str, bytes]:
    """Returns the content of each file that [data] names."""
    files: dict[str, bytes] = {}
    for name, raw in _declarations(data).items():
        file, place = read_table(raw, _Declaration, f"data.{name}").file, f"data.{name}.file"
        if (path := path_inside(file, folder)) is None:
            message = f"'{file}' is outside the question's folder. Copy it there, and write its path with /."
            raise QuizgenError(message, place=place)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises an error for a name that is too long)
            raise QuizgenError(f"'{file}' does not exist. Put it beside the question file.", place=place)
        if file not in files:
            if sum(map(len, files.values())) + path.stat().st_size > MAX_BYTES:
                raise QuizgenError(
                    f"'{file}' takes this question's data past the limit of {MAX_BYTES // 10**6} MB. "
                    "Remove columns or rows.",
                    place=place,
                )
            files[file] = path.read_bytes()
    return files


class DataRows(Sequence[Value]):
    """A file's rows, each a table by column. They are read when first needed, which marking never does."""

    def __init__(self, raw: Table, content: bytes, folder: Path, place: str) -> None:
        self._declared = read_table(raw, _Declaration, place)
        self._content = content
        self._file = folder / self._declared.file
        self._columns = (*self._declared.numbers, *self._declared.texts)
        self._where = literals(self._declared.where, f"{place}.where")
        if not self._columns or len(set(self._columns)) < len(self._columns):
            raise QuizgenError("list each column once, in 'numbers' or in 'texts'.", place=place)
        for column in self._where.keys() - set(self._columns):
            raise QuizgenError("list this column in 'numbers' or 'texts'.", place=f"{place}.where.{column}")

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, position: Any) -> Value:
        return dict(zip(self._columns, map(self._value, self._columns, self._rows[position]), strict=True))

    def _value(self, column: str, cell: str) -> Value:
        return from_decimal(Decimal(cell)) if column in self._declared.numbers else " ".join(cell.split())

    @cached_property
    def _rows(self) -> list[list[str]]:
        records = _records(self._content, self._file)
        _, header = next(records, (1, []))
        positions = [self._position(column, [name.strip() for name in header]) for column in self._columns]
        rows: list[list[str]] = []
        bad_cells: list[tuple[str, str]] = []
        for number, record in records:
            if len(record) != len(header):
                raise QuizgenError(
                    f"this has {len(record)} cells, but the header has {len(header)}. Give it as many, and "
                    "put quotes round a cell that holds the separator.",
                    self._file,
                    f"row {number}",
                )
            if len(rows) == MAX_ROWS:
                raise QuizgenError(f"is past the limit of {MAX_ROWS:,} rows. Remove some.", self._file)
            rows.append([record[position].strip() for position in positions])
            bad_cells += self._bad_cells(number, rows[-1])
        if bad_cells:
            place, message = bad_cells[0]
            others = first_few([place for place, _ in bad_cells[1:]], 3)
            raise QuizgenError(message + f" See also {others}." * bool(others), self._file, place)
        for at, column in enumerate(self._declared.numbers):
            if _ends_in_total([float(row[at]) for row in rows]):
                message = "this is the sum of the rows above. Remove it, or move it up if it is not a total."
                raise QuizgenError(message, self._file, f"row {number} column '{column}'")
        for column, wanted in self._where.items():
            at = self._columns.index(column)
            rows = [row for row in rows if self._value(column, row[at]) == wanted]
        if not rows:
            cure = "that fit 'where'. Check its values" if self._where else "below its header. Add some"
            raise QuizgenError(f"has no rows {cure}.", self._file)
        return rows

    def _position(self, column: str, header: list[str]) -> int:
        found = [at for at, name in enumerate(header) if name == column]
        found = found or [at for at, name in enumerate(header) if name.casefold() == column.casefold()]
        if not found:
            cure = suggest(column, filter(None, header))
            raise QuizgenError(
                f"the first row must name the columns, and has no '{column}'. {cure}", self._file
            )
        if len(found) > 1:
            raise QuizgenError(f"two columns are named '{column}'. Rename one.", self._file)
        return found[0]

    def _bad_cells(self, number: int, cells: list[str]) -> Iterator[tuple[str, str]]:
        for column, cell in zip(self._columns, cells, strict=True):
            if column in self._declared.numbers:
                if _NUMBER.fullmatch(cell):
                    continue
                found = f"{cell[:30]!r} is not a number" if cell else "the cell is empty"
                message = f"{found}. Write a plain number, such as -1234.5, or remove the row."
            elif len(cell) > MAX_CELL:
                message = f"the cell is past the limit of {MAX_CELL:,} characters. Shorten it."
            elif re.search(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufffe\uffff]", cell):
                message = "the cell holds a control character. Remove it."
            else:
                continue
            yield f"row {number} column '{column}'", message


def _ends_in_total(column: Sequence[float]) -> bool:
    """Returns whether the last number is the sum of the others, in a way that is hardly chance."""
    above = [number for number in column[:-1] if number]
    return len(above) > 3 and min(above) > 0 and math.isclose(column[-1], sum(above), rel_tol=1e-6)


def _records(content: bytes, file: Path) -> Iterator[tuple[int, list[str]]]:
    """Yields each row that is not blank, with its number in a spreadsheet."""
    try:
        text = content.decode("utf-8-sig")  # not detected, as an issued exam must read it the same for ever
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise QuizgenError("this is not UTF-8. Save the file as CSV UTF-8.", file, f"line {line}") from None
    header = re.sub(r'"[^"]*"', "", re.split(r"[\r\n]", text.lstrip(), maxsplit=1)[0])
    separator = max(",;\t", key=header.count)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, record in enumerate(reader, 1):
            if "".join(record).strip():
                yield number, record
    except csv.Error:
        message = 'a quote (") is not closed, or a cell is far too long. Correct it.'
        raise QuizgenError(message, file, f"row {number + 1}") from None


def data_rows(data: Table, files: Mapping[str, bytes], folder: Path) -> dict[str, DataRows]:
    """Returns the rows that each name stands for. `folder` is only for messages."""
    return {
        name: DataRows(raw, files[raw["file"]], folder, f"data.{name}")
        for name, raw in _declarations(data).items()
        if raw["file"] in files
    }

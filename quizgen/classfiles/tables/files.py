"""Opens a file by what it holds, since its ending is often wrong."""

from dataclasses import replace
from pathlib import Path

from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.delimited import read_delimited
from quizgen.classfiles.tables.table import Table
from quizgen.support.errors import QuizgenError
from quizgen.support.text import valid_text

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_tables(path: Path, encoding: str | None = None) -> list[Table]:
    """Returns the one table of a text file, or a table for each visible worksheet that is not empty."""
    content, name = _read_bytes(path), valid_text(path.name)
    if content.startswith(_WORKBOOK_SIGNATURES):
        from quizgen.classfiles.tables.workbooks import read_workbook

        tables = read_workbook(content, name)
    else:
        tables = [read_delimited(content, name, encoding)]
    if not any(next(table.rows(), None) for table in tables):
        raise QuizgenError("This file is empty. Check that it was saved.", name)
    return tables


def read_tables_with(path: Path, options: ReadOptions | None) -> list[Table]:
    """Returns a file's tables, each carrying what the teacher said about its columns."""
    options = options or ReadOptions()
    return [replace(table, options=options) for table in read_tables(path, options.encoding)]


def _read_bytes(path: Path) -> bytes:
    content = bytearray()
    try:
        limits.FILE_BYTES.check(path.stat().st_size, path.name)
        with path.open("rb") as stream:
            while chunk := stream.read(1 << 24):  # a pipe does not tell its size beforehand
                content += chunk
                limits.FILE_BYTES.check(len(content), path.name)
    except OSError as error:
        raise QuizgenError(f"This file cannot be opened: {error.strerror}. Check its path.", path) from error
    return bytes(content)

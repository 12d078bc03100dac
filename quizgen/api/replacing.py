"""Keeps an export from replacing anything but an earlier export, which is known by what it holds."""

import zipfile
from pathlib import Path

from quizgen.classfiles.gradebooks import is_gradebook_header
from quizgen.classfiles.tables.files import read_tables
from quizgen.support.errors import QuizgenError

_HEADERS = (
    ("student", "name", "sheet", "status", "total", "out_of"),
    ("student", "name", "email", "sheet", "link"),
)


def refuse_to_replace(path: Path, title: str) -> None:
    """Refuses a file that has something in it, unless that is an export. `title` is the exam's."""
    if path.is_file() and path.stat().st_size and not _is_export(path, title):
        message = "exists and is not an earlier export, so it has been left alone. Choose another name."
        raise QuizgenError(message, path)


def _is_export(path: Path, title: str) -> bool:
    with path.open("rb") as stream:
        start = stream.read(200)
    if start.startswith(b"%PDF"):
        return _is_typeset(path)
    if start.startswith(b'{"sheets": [') or (start.startswith(b"<?xml") and b"<quiz>" in start):
        return True
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if "imsmanifest.xml" in archive.namelist():  # a Canvas quiz
                    return True
        first = next(read_tables(path)[0].rows(), None)
    except (QuizgenError, zipfile.BadZipFile):
        return False
    cells = tuple(first.cells) if first else ()
    return any(cells[: len(header)] == header for header in _HEADERS) or is_gradebook_header(cells, title)


def _is_typeset(path: Path) -> bool:
    """Returns whether a PDF comes from the libraries that quizgen uses, and has text, as a scan has not."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as pdf:
            is_ours = pdf.get_metadata_value("Creator").startswith(("Typst", "PDFium"))
            return bool(is_ours and pdf[0].get_textpage().count_chars())
    except pypdfium2.PdfiumError:
        return False

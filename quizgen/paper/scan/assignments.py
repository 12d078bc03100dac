"""Reads `--assign`, which names a page whose QR code is damaged, as in `scans.pdf:3=K7M3PXD/1`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from quizgen.classfiles.matching import Directory
from quizgen.paper.scan.types import PageSource, PrintedCode, PrintedLayouts
from quizgen.support.errors import QuizgenError


def read_assignments(
    texts: Iterable[str], sources: Sequence[PageSource], directory: Directory, printed: PrintedLayouts
) -> dict[PageSource, PrintedCode]:
    """Returns the printed code that the teacher gave for each page."""
    assigned: dict[PageSource, PrintedCode] = {}
    for text in texts:
        where, _, code = text.rpartition("=")
        try:
            if not where or not code:
                raise QuizgenError("Write FILE:PAGE=CODE, such as scans.pdf:3=K7M3PXD/1.")
            source, printed_code = _find_source(where, sources), find_printed_code(code, directory, printed)
            if assigned.setdefault(source, printed_code) != printed_code:
                raise QuizgenError(f"That page is also assigned to {assigned[source]}. Give it one code.")
        except QuizgenError as error:
            raise QuizgenError(error.problem.message, place=f"--assign {text}") from None
    return assigned


def _find_source(where: str, sources: Sequence[PageSource]) -> PageSource:
    """Finds the page that FILE:PAGE names. Either may be left out where there is only one."""
    name, _, number = where.rpartition(":")
    if not number.isdecimal():
        name, number = where, ""
    found = [
        source
        for source in sources
        if (not name or name == source.path.name or Path(name) == source.path)
        and number.lstrip("0") in ("", str(source.number))
    ]
    if not found:
        raise QuizgenError("There is no such page among the files to scan. Check the name and the number.")
    if len(found) > 1:
        raise QuizgenError(
            f"That could be any of {len(found)} pages. Write the file's path, a colon and the page."
        )
    return found[0]


def find_printed_code(text: str, directory: Directory, printed: PrintedLayouts) -> PrintedCode:
    typed, _, number = text.partition("/")
    sheet = directory.find(code=typed or text).code
    if sheet not in printed.layouts:
        raise QuizgenError(
            f"No answer sheet or script was exported for {directory.describe(sheet)}. Check the code."
        )
    if question := re.fullmatch(r"[Qq](\d{1,4})", number.strip()):
        if not any((sheet, layout) in printed.scripts for layout in printed.layouts[sheet]):
            raise QuizgenError(f"No script was exported for {directory.describe(sheet)}. Check the code.")
        return PrintedCode(sheet, -int(question[1]))
    codes = [PrintedCode(sheet, page + 1) for page in range(max(map(len, printed.layouts[sheet].values())))]
    found = [code for code in codes if number.strip() in ("", str(code.page))]
    if len(found) != 1:
        raise QuizgenError(f"Give the whole code at the foot of the page: {' or '.join(map(str, codes))}.")
    return found[0]

"""What a cell looks like, in any language."""

import re
import unicodedata
from collections.abc import Callable, Sequence

LONGEST_CELL = 200  # of an id, a name or an email

_EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
_DATE = r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}"
_NUMBER = re.compile(r"[-−+]?(?:\d+(?:[.,/]\d+)?|\.\d+) ?%?")
_MEASURE = re.compile(rf"[-−+]\d+|[-−+]?\d{{0,4}}[.,]\d{{1,4}} ?%?|\d+ ?%|{_DATE}(?:[ T].*)?")
_TIME = re.compile(rf"(?:{_DATE}|(?<!\d)(?:19|20)\d\d)\D.*?(?<!\d)(?!00:00)\d\d?[:.h]\d\d")


def is_email(cell: str) -> bool:
    return len(cell) <= LONGEST_CELL and _EMAIL.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return len(cell) <= LONGEST_CELL and _NUMBER.fullmatch(cell) is not None


def is_measure(cell: str) -> bool:
    """Returns whether a cell is a date, a percentage or a number with a sign or decimals."""
    return _MEASURE.fullmatch(cell[:LONGEST_CELL]) is not None


def is_id(cell: str) -> bool:
    """Returns whether a cell is one word with a digit in it, and no measure or address."""
    return " " not in cell and "@" not in cell and any(map(str.isdigit, cell)) and not is_measure(cell)


def is_name(cell: str) -> bool:
    """Returns whether a cell holds only the letters and punctuation of a name."""
    return (
        len(cell) <= LONGEST_CELL
        and any(map(str.isalpha, cell))
        and all(unicodedata.category(x)[0] in "LMZ" or x in ".,'’-‐·・()\"\u200c\u200d" for x in cell)
    )


def is_time(cell: str) -> bool:
    """Returns whether a cell has a date and then a time of day."""
    return len(cell) <= 80 and _TIME.search(cell) is not None


def mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    """Returns whether there are cells, and at least half of them pass the test."""
    return bool(cells) and 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)

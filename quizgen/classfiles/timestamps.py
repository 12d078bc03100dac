"""Reads a column of submission times. The order of day and month is never assumed."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from dateutil import parser

_LONGEST = 80
_NUMERIC_DATE = re.compile(r"(\d{1,4})[-/.] ?(\d\d?)[-/.] ?\d")
# What dateutil would not read, or would misread: it takes GMT+5 to be five hours behind.
_RESPELLINGS = (
    (r"(?<=\d )(\d\d?)\.(\d\d)\.(\d\d)", r"\1:\2:\3"),
    (r"(?<=\d )(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2"),
    (r"([AP])\.? ?M\b\.?", r"\1M"),
    (r"\b(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]+", r"\1"),  # such as MARS and OCTOBRE
    ("−", "-"),
    (r"(?:GMT|UTC) ?(?=[-+])", ""),
)
# Hours ahead of UTC. A zone that is not listed is the same throughout a file, so the order holds.
_ZONES = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11},
}

Times = dict[str, datetime]


def possible_times(cells: Iterable[str]) -> list[Times]:
    """Returns each cell's time in UTC: one reading if the column settles day and month, otherwise both.

    A cell that is no time is left out. A time without a zone is taken to be in this computer's.
    """
    by_cell = {cell: _read(cell) for cell in set(cells)}
    readings = [{cell: time for cell, times in by_cell.items() if (time := times[at])} for at in (0, 1)]
    readable = readings[0].keys() | readings[1].keys()
    complete = [reading for reading in readings if len(reading) == len(readable)]
    return complete[:1] if readings[0] == readings[1] else complete or readings


def _read(cell: str) -> tuple[datetime | None, datetime | None]:
    """Returns the time if days come before months, and the time if they come after."""
    text = " ".join(cell[:_LONGEST].upper().split())
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    numeric = _NUMERIC_DATE.search(text)
    if numeric and len(numeric[1]) < 4:
        return _parse(text, [numeric[1]], day_first=True), _parse(text, [numeric[2]], day_first=False)
    time = _parse(text, re.findall(r"\d+", text), day_first=False)
    return time, time


def _parse(text: str, days: list[str], day_first: bool) -> datetime | None:
    """Returns the time, if its day is one of `days`: dateutil swaps or invents fields to get a date."""
    try:
        time = parser.parse(text, dayfirst=day_first, default=datetime.min, tzinfos=_offset)
        return time.astimezone(UTC) if time.year > 1 and time.day in map(int, days) else None
    except (ValueError, ArithmeticError, OSError):
        return None


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone is None and seconds is None:
        return None
    return 3600 * _ZONES.get(zone or "", 0) if seconds is None else seconds

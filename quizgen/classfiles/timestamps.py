"""Reads a column of submission times. The order of day and month is never assumed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

_TIMESTAMP = re.compile(
    r"(?P<a>\d{1,4})[-/.] ?(?P<b>\d{1,2})[-/.] ?(?P<c>\d{1,4})"
    r"(?:[T ,]+(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:\.\d+)?)?"
    r" ?(?:(?P<half>[AP])\.? ?M\.?)?"
    r" ?(?P<zone>[A-Z]{1,5})? ?(?:(?P<sign>[-+−])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?)?"
)
# Hours ahead of UTC. A zone that is not listed is the same throughout a file, so the order holds.
_ZONES = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11},
}
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_WORDED_DATE = re.compile(r"(?:(\d\d?)[ -]([A-Z]{3})[A-Z]*|([A-Z]{3})[A-Z]* (\d\d?)),?[ -](\d{4})")

Times = dict[str, datetime]


def possible_times(cells: Iterable[str]) -> list[Times]:
    """Each cell's time in UTC: one reading if the column settles day and month, otherwise both.

    A cell that is no time is left out. A time without a zone is taken as UTC.
    """
    matches = {cell: match for cell in set(cells) if (match := _match(cell))}
    readings = [_read_all(matches, day_first) for day_first in (True, False)]
    readable = readings[0].keys() | readings[1].keys()
    complete = [reading for reading in readings if len(reading) == len(readable)]
    return complete[:1] if readings[0] == readings[1] else complete or readings


def _match(cell: str) -> re.Match[str] | None:
    text = " ".join(cell[:80].upper().split())
    if (worded := _WORDED_DATE.search(text)) and (month := worded[2] or worded[3]) in _MONTHS:
        text = f"{worded[5]}-{_MONTHS.index(month) + 1}-{worded[1] or worded[4]}{text[worded.end() :]}"
    return _TIMESTAMP.fullmatch(text)


def _read_all(matches: dict[str, re.Match[str]], day_first: bool) -> Times:
    times = {}
    for cell, match in matches.items():
        with suppress(ValueError, OverflowError):
            times[cell] = _read(match, day_first)
    return times


def _read(match: re.Match[str], day_first: bool) -> datetime:
    a, b, c = int(match["a"]), int(match["b"]), int(match["c"])
    if len(match["a"]) == 4:
        year, month, day = a, b, c
    else:
        year = c if c > 99 else 2000 + c
        month, day = (b, a) if day_first else (a, b)
    hour, minute, second = (int(match[unit] or 0) for unit in ("hour", "minute", "second"))
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "P" else 0)
    offset = timedelta(hours=_ZONES.get(match["zone"], 0))
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        offset *= 1 if match["sign"] == "+" else -1
    return datetime(year, month, day, hour, minute, second, tzinfo=UTC) - offset

"""Recognises what a spreadsheet has made of an answer: a date, a time or an error."""

import re
import unicodedata
from datetime import date, timedelta

from quizgen.reading.doubts import Doubt

DATE = "It looks like a date. A spreadsheet may have changed a fraction or a decimal into one."
TIME = "It looks like a time. A spreadsheet may have changed a ratio into one."
DATE_SERIALS = range(43831, 54789)  # 2020 to 2049, as a date shows in a cell formatted as a number

# How each month starts in the languages of Europe, Turkish and Indonesian, without accents.
_MONTHS = (
    "jan ene gen янв січ sty led oca tammi ιαν ian",
    "feb fev фев лют lut uno sub helmi φεβ",
    "mar mrz mrt maa мар бер bre μαρ",
    "apr avr abr апр кві kwi dub nis huhti απρ",
    "may mai mag mei maj май мая тра kve touko μαι",
    "jun juin giu июн чер cze cvn haz kesa ιουν",
    "jul juil lug июл лип lip cvc tem heina ιουλ iul",
    "aug aou ago agu авг сер sie srp elo αυγ",
    "sep set сен вер wrz zar eyl syys σεπ",
    "oct okt ott out окт жов paz rij eki loka οκτ",
    "nov ноя лис lis kas νοε",
    "dec dez dic des дек гру gru pro ara joulu δεκ",
)
_MONTH_NUMBERS = {start: number for number, starts in enumerate(_MONTHS, 1) for start in starts.split()}
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?[ap]\.?m\.?)?"
_THEN_CLOCK = rf"(?:,?[ t]{_CLOCK}(?:z|[-+][0-9:]+)?)?"
_YEAR_FIRST = re.compile(rf"(?:19|20)[0-9]{{2}}([-/.]) ?([0-9]{{1,2}})\1 ?([0-9]{{1,2}})\.?{_THEN_CLOCK}")
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.]) ?([0-9]{{1,2}})\2 ?(?:19|20)?[0-9]{{2}}{_THEN_CLOCK}")
_PADDED = re.compile(r"(0[1-9])[-/]([0-9]{2})|([0-9]{2})[-/](0[1-9])|(0[1-9])\.([0-9]{2})\.")
_EAST_ASIAN = re.compile(r"(?:[0-9]+ ?[年년] ?)?([0-9]{1,2}) ?[月월] ?(?:([0-9]{1,2}) ?[日일]?)?")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_YEAR = rf"(?:\.?,?[-/ .](?:de )?[0-9]{{2,4}})?\.?{_THEN_CLOCK}"
_DAY_FIRST = re.compile(rf"{_WEEKDAY}([0-9]{{1,2}})(?:st|nd|rd|th)?([-/ .]+)(?:de )?([^\W\d]{{3,12}}){_YEAR}")
_MONTH_FIRST = re.compile(rf"{_WEEKDAY}([^\W\d]{{3,12}})([-/ .]+)([0-9]{{1,4}})(?:st|nd|rd|th)?{_YEAR}")
_TIME = re.compile(
    r"(?:1 day, )?([0-9]+):([0-9]{2})(?::[0-9]{2}(?: ?[ap]\.?m\.?)?| ?[ap]\.?m\.?)|(0[0-9]):([0-9]{2})"
    r"|([0-9]+):(0[0-9])"
)
_ERROR = re.compile(r"#[^\s0-9][^\s]*[!?]|#n/[ad]|#nv|#н/д|#{3,}|err:[0-9]{3}", re.IGNORECASE)
# Words that start like a month but stand beside numbers for other reasons.
_NOT_MONTHS = re.compile(r"decim|mark|marg|pro(?!s|$)|out.|sub.|sets|gene|magn|maybe|desc|list")


def refuse_errors(text: str) -> None:
    """Raises `Doubt` for an error value such as `#DIV/0!`."""
    if _ERROR.fullmatch(text):
        raise Doubt("It is a spreadsheet's error message. What was typed may have been lost.")


def refuse_dates(text: str) -> None:
    """Raises `Doubt` for a date or a time, and suggests the fraction that may have been typed."""
    text = text.lower()
    if not text.isascii():
        decomposed = unicodedata.normalize("NFD", text.replace("й", "\0"))
        text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed)).replace("\0", "й")
    if time := _TIME.fullmatch(text):
        hours, minutes = (int(group) for group in time.groups() if group)
        raise Doubt(TIME, f"{hours}/{minutes}")
    if pair := _day_and_month(text):
        raise date_doubt(*pair)


def date_doubt(first: int, second: int) -> Doubt:
    """Returns the `Doubt` for a date that has this day and month, in either order."""
    low, high = sorted((first, second))
    return Doubt(DATE, f"{low}/{high}", f"{high}/{low}") if low else Doubt(DATE)


def serial_doubt(serial: int) -> Doubt:
    """Returns the `Doubt` for a date that is shown as its serial number."""
    day = date(1899, 12, 30) + timedelta(days=serial)
    return date_doubt(day.day, day.month)


def _day_and_month(text: str) -> tuple[int, int] | None:
    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[2]), int(match[3])
    if match := _YEAR_LAST.fullmatch(text):
        pair = int(match[1]), int(match[3])
        return pair if 1 <= min(pair) <= 12 and max(pair) <= 31 else None
    if match := _PADDED.fullmatch(text) or _EAST_ASIAN.fullmatch(text):
        first, second, *_ = [int(group) for group in match.groups() if group] + [0]
        return first, second
    if match := _DAY_FIRST.fullmatch(text):
        day, separator, word = match.groups()
    elif match := _MONTH_FIRST.fullmatch(text):
        word, separator, day = match.groups()
    else:
        return None
    month = next((_MONTH_NUMBERS[word[:n]] for n in (5, 4, 3) if word[:n] in _MONTH_NUMBERS), None)
    return (int(day) % 100, month) if month and (separator != " " or not _NOT_MONTHS.match(word)) else None

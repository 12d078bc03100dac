"""Turns the typed cells of a spreadsheet back into text."""

from datetime import date, datetime, time, timedelta

from quizgen.classfiles.tables.table import Mangled, Number

Cell = str | bool | int | float | date | time | timedelta

_CURE = "Format the cells as text before typing."


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # A spreadsheet keeps 15 digits. Any more are noise: 96.4% may be stored as 0.9640000000000001.
        return Number(f"{cell:.15g}")
    if isinstance(cell, date):
        return _from_date(cell)
    return _from_time(cell)


def error_cell(shown: str, formula: str = "") -> Mangled:
    shown = shown or "#ERROR"
    doubt = f"The spreadsheet took this for a formula, which failed with {shown}. {_CURE}"
    return Mangled(f"={formula}" if formula else shown, doubt)


def uncalculated_cell(formula: str) -> Mangled:
    return Mangled(f"={formula}", "This formula was never calculated. Open the file and save it again.")


def _from_date(day: date) -> Mangled:
    if isinstance(day, datetime) and day.time() != time():
        return Mangled(day.isoformat(" ", "seconds"), f"The spreadsheet turned this into a date. {_CURE}")
    guesses = [f"{day.month}/{day.day}", f"{day.day}/{day.month}", f"{day.day}.{day.month:02}"]
    if day.day == 1:  # 3/40 becomes the first of March 1940
        guesses.append(f"{day.month}/{day.year % 100}")
    typed = " or ".join(dict.fromkeys(guesses))
    doubt = f"The spreadsheet turned this into a date; it may have been typed as {typed}. {_CURE}"
    return Mangled(day.isoformat()[:10], doubt)


def _from_time(span: time | timedelta) -> Mangled:
    if isinstance(span, time):
        span = timedelta(hours=span.hour, minutes=span.minute, seconds=span.second)
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    text = f"{hours}:{minutes:02}" + (f":{seconds:02}" if seconds else "")
    doubt = f"The spreadsheet turned this into a time; it may have been typed as {hours}:{minutes}. {_CURE}"
    return Mangled(text, doubt)

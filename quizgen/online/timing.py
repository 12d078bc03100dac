"""Who may write when. Every rule is checked against the server's clock, in the save's own transaction."""

import time
from datetime import datetime
from functools import cache
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from quizgen.online.storage import Seat, Sitting
from quizgen.support.errors import QuizgenError

# "ready" is a student who may start their own clock, and has not yet.
State = Literal["waiting", "ready", "open", "handed_in", "closed", "released"]

_LOCAL_TIME = "%Y-%m-%dT%H:%M"  # as a browser's date and time box sends it


def clock() -> float:
    return time.time()


def deadline(sitting: Sitting, seat: Seat) -> float | None:
    """Returns when a student's exam ends: at the close, or when their own minutes run out if that is sooner.

    Extra time runs from then, or from when it was given if that was later.
    """
    ends = sitting.closes
    if sitting.minutes_each and seat.started is not None:
        own = seat.started + 60 * sitting.minutes_each
        ends = own if ends is None else min(ends, own)
    if ends is None or not seat.extra_minutes:
        return ends
    return max(ends, seat.extra_given) + 60 * seat.extra_minutes


def exam_state(sitting: Sitting, now: float) -> State:
    return _state(sitting, sitting.closes, now)


def seat_state(sitting: Sitting, seat: Seat, now: float) -> State:
    if seat.handed_in is not None and not sitting.released:
        return "handed_in"
    state = _state(sitting, deadline(sitting, seat), now)
    return "ready" if state == "open" and sitting.minutes_each and seat.started is None else state


def has_time(sitting: Sitting, seat: Seat, now: float) -> bool:
    """Returns whether the student is writing, or could start now."""
    return seat_state(sitting, seat, now) in ("ready", "open")


def _state(sitting: Sitting, ends: float | None, now: float) -> State:
    if sitting.released:
        return "released"
    if sitting.opened is None or now < sitting.opened:
        return "waiting"
    return "open" if ends is None or now < ends else "closed"


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def local_text(moment: float | None, zone: str) -> str:
    """Returns what the clocks of a time zone show at a moment, or "" for no moment."""
    return "" if moment is None else datetime.fromtimestamp(moment, ZoneInfo(zone)).strftime(_LOCAL_TIME)


def read_local(text: str, zone: str, current: float | None) -> float | None:
    """Returns the moment at which a zone's clocks show `text`. If that is `current`, its seconds are kept."""
    if zone not in zone_names():
        raise QuizgenError(f"There is no time zone '{zone[:40]}'. Choose one such as Europe/London.")
    if not text:
        return None
    if text == local_text(current, zone):
        return current
    try:
        local = datetime.strptime(text, _LOCAL_TIME).replace(tzinfo=ZoneInfo(zone))
    except ValueError:
        local = None
    if local is None or not 2000 <= local.year < 3000:
        raise QuizgenError(f"'{text[:40]}' is not a date and time. Write it like 2030-05-17T09:30.")
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise QuizgenError(
            f"The clocks change in {zone} on {local:%d %B}, so {local:%H:%M} comes twice or not at all. "
            "Choose another time, or give it in UTC."
        )
    return local.timestamp()

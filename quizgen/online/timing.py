"""Who may write when. Every rule is checked against the server's clock, in the save's own transaction."""

import time
from typing import Literal

from quizgen.online.storage import Seat, Sitting

State = Literal["waiting", "open", "handed_in", "closed", "released"]


def clock() -> float:
    return time.time()


def deadline(sitting: Sitting, seat: Seat) -> float | None:
    """Returns when a student's exam ends.

    Extra time runs from the close, or from when it was given if that was later.
    """
    if sitting.closes is None or not seat.extra_minutes:
        return sitting.closes
    return max(sitting.closes, seat.extra_given) + 60 * seat.extra_minutes


def exam_state(sitting: Sitting, now: float) -> State:
    return _state(sitting, sitting.closes, now)


def seat_state(sitting: Sitting, seat: Seat, now: float) -> State:
    if seat.handed_in is not None and not sitting.released:
        return "handed_in"
    return _state(sitting, deadline(sitting, seat), now)


def _state(sitting: Sitting, ends: float | None, now: float) -> State:
    if sitting.released:
        return "released"
    if sitting.opened is None:
        return "waiting"
    return "open" if ends is None or now < ends else "closed"

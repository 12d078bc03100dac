"""What the teacher decides: when the exam is open, who has longer, and when feedback goes out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from quizgen.model.exam import Student
from quizgen.online import storage as online
from quizgen.online import timing
from quizgen.online.links import current_sitting, new_secret, refresh_links, seats
from quizgen.online.storage import Seat, Sitting
from quizgen.store.database import Store
from quizgen.store.sheets import sheet_rows
from quizgen.support.errors import QuizgenError

MAX_MINUTES = 60 * 24 * 60

_SOLUTIONS_SEEN = (
    "Feedback was released earlier, so students may have the solutions. "
    "Any answer that they change now will count."
)

# Is given the warnings about a change before it is stored, and raises to stop it.
Warn = Callable[[list[str]], None]


def _go_ahead(warnings: list[str]) -> None:
    """Lets a change through, whatever the warnings."""


@dataclass(frozen=True, slots=True)
class Attendance:
    student: Student | None
    seat: Seat
    state: timing.State
    deadline: float | None
    answered: int  # in the browser
    parts: int
    answered_elsewhere: bool

    @property
    def has_started(self) -> bool:
        """Returns whether they have saved an answer or handed in."""
        return self.seat.last_saved is not None or self.seat.handed_in is not None

    @property
    def is_present(self) -> bool:
        return self.has_started or self.seat.started is not None


def attendance(store: Store) -> list[Attendance]:
    """Returns each student's attendance, in the order of the roster."""
    rows = list(sheet_rows(store))
    seated, sitting, now = seats(store), current_sitting(store), timing.clock()
    answered, elsewhere = online.answered_counts(store), online.answered_elsewhere(store)
    return [
        Attendance(
            student,
            seated[code],
            timing.seat_state(sitting, seated[code], now),
            timing.deadline(sitting, seated[code]),
            answered.get(code, 0),
            len(labels),
            code in elsewhere,
        )
        for code, student, labels in rows
    ]


def open_exam(store: Store, minutes: int | None = None, warn: Warn = _go_ahead) -> None:
    """Opens the exam for so many minutes from now, or until it is closed. It also moves an open exam's end.

    An exam that is opened ahead of its set times, with no minutes, keeps its close.
    """
    if minutes is not None:
        _check_minutes(minutes, least=1)
    with store.transaction():
        sitting, now = _unreleased(store), timing.clock()
        closes = None if minutes is None else now + 60 * minutes
        if closes is None and timing.exam_state(sitting, now) == "waiting" and (sitting.closes or 0) > now:
            closes = sitting.closes
        _retime(store, sitting, replace(sitting, opened=min(sitting.opened or now, now), closes=closes), warn)


def set_times(
    store: Store, opens: str, closes: str, zone: str, minutes_each: int | None, warn: Warn = _go_ahead
) -> None:
    """Sets when the exam opens and closes, by the clocks of `zone`, and how long each student has.

    A time that is empty is left to the teacher's hand.
    """
    if minutes_each is not None:
        _check_minutes(minutes_each, least=1)
    with store.transaction():
        sitting, now = _unreleased(store), timing.clock()
        start = timing.read_local(opens, zone, sitting.opened)
        end = timing.read_local(closes, zone, sitting.closes)
        if start is None and timing.exam_state(sitting, now) != "waiting":
            start = sitting.opened
        if end is not None and end != sitting.closes and end <= now:
            there = timing.local_text(now, zone).replace("T", " ")
            raise QuizgenError(f"That close has passed: it is {there} in {zone}. Check the date and zone.")
        if start is not None and end is not None and end <= start:
            raise QuizgenError("The exam must close after it opens. Check both dates.")
        changed = replace(sitting, opened=start, closes=end, zone=zone, minutes_each=minutes_each)
        _retime(store, sitting, changed, warn)


def _retime(store: Store, before: Sitting, after: Sitting, warn: Warn) -> None:
    warn(list(_timing_warnings(before, after, list(seats(store).values()), timing.clock())))
    online.save_sitting(store, after)


def _timing_warnings(before: Sitting, after: Sitting, seated: list[Seat], now: float) -> Iterator[str]:
    was, will_be = timing.exam_state(before, now), timing.exam_state(after, now)
    if before.was_released and was != "open" and will_be != "closed":
        yield _SOLUTIONS_SEEN
    if was == "waiting" and will_be == "open" and after.zone:  # perhaps by a slip of date or zone
        yield "This opens the exam at once."
    if before.closes is not None and before.closes > now and after.closes is None:
        yield "This clears the time limit. The exam will stay open until you close it."
    if before.minutes_each and not after.minutes_each:
        yield "This clears each student's time limit. Anyone who has not handed in can write until the close."
    stopped = sum(
        timing.seat_state(before, seat, now) == "open" and timing.seat_state(after, seat, now) != "open"
        for seat in seated
        if seat.started or seat.last_saved
    )
    if stopped:
        yield f"This interrupts {stopped:,} of the class, who are writing now. What they have saved is kept."


def close_exam(store: Store) -> None:
    """Closes the exam. Those with extra time carry on for that long."""
    with store.transaction():
        sitting, now = current_sitting(store), timing.clock()
        if timing.exam_state(sitting, now) == "open":
            online.save_sitting(store, replace(sitting, closes=now))


def set_released(store: Store, released: bool) -> None:
    with store.transaction():
        sitting, now = current_sitting(store), timing.clock()
        if released:
            _check_finished(sitting, list(seats(store).values()), now)
        was_released = sitting.was_released or released
        online.save_sitting(store, replace(sitting, released=released, was_released=was_released))


def _check_finished(sitting: Sitting, seated: list[Seat], now: float) -> None:
    state = timing.exam_state(sitting, now)
    if state == "open":
        raise QuizgenError("The exam is still open. Close it before you release feedback.")
    if state == "waiting" and sitting.opened is not None:
        raise QuizgenError("The exam is set to open later. Clear that time before you release feedback.")
    if writing := sum(timing.has_time(sitting, seat, now) for seat in seated):
        raise QuizgenError(
            f"Extra time is still running for {writing:,} of the class. Wait for it to end, or remove it."
        )


def give_extra_time(store: Store, code: str, minutes: int, warn: Warn = _go_ahead) -> None:
    """Sets a student's extra minutes, replacing any given before. One who handed in gets their sheet back."""
    _check_minutes(minutes, least=0)
    with store.transaction():
        sitting, seat = _unreleased(store), _seat(store, code)
        warn([_SOLUTIONS_SEEN] if minutes and sitting.was_released else [])
        handed_in = None if minutes else seat.handed_in
        seat = replace(seat, extra_minutes=minutes, extra_given=timing.clock(), handed_in=handed_in)
        online.update_seat(store, seat)


def can_hand_back(sitting: Sitting, seat: Seat) -> bool:
    """Returns whether a student would have time left, were their hand-in undone."""
    return timing.has_time(sitting, replace(seat, handed_in=None), timing.clock())


def hand_back(store: Store, code: str, warn: Warn = _go_ahead) -> None:
    """Lets a student who handed in carry on, for as long as the exam is open to them."""
    with store.transaction():
        sitting, seat = _unreleased(store), _seat(store, code)
        if not can_hand_back(sitting, seat):
            raise QuizgenError("They have no time left, so nothing was changed. Give them extra minutes.")
        warn([_SOLUTIONS_SEEN] if sitting.was_released else [])
        online.update_seat(store, replace(seat, handed_in=None))


def replace_link(store: Store, code: str) -> None:
    with store.transaction():
        online.update_seat(store, replace(_seat(store, code), secret=new_secret()))
    refresh_links(store)


def replace_desk_secret(store: Store) -> Sitting:
    with store.transaction():
        sitting = replace(current_sitting(store), desk_secret=new_secret())
        online.save_sitting(store, sitting)
    return sitting


def _unreleased(store: Store) -> Sitting:
    if (sitting := current_sitting(store)).released:
        raise QuizgenError("Feedback is out, and it shows the solutions. Withdraw it first.")
    return sitting


def _seat(store: Store, code: str) -> Seat:
    if (seat := seats(store).get(code)) is None:
        raise QuizgenError(f"There is no sheet '{code}' in this exam. Choose one from the class list.")
    return seat


def _check_minutes(minutes: int, least: int) -> None:
    if not least <= minutes <= MAX_MINUTES:
        raise QuizgenError(f"Give a whole number of minutes from {least} to {MAX_MINUTES:,}.")

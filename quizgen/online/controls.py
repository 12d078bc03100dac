"""What the teacher decides: when the exam is open, who has longer, and when feedback goes out."""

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
        return self.seat.last_saved is not None or self.seat.handed_in is not None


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


def open_exam(store: Store, minutes: int | None = None) -> None:
    """Opens the exam for so many minutes from now, or until it is closed.

    This also moves the end of an open exam.
    """
    if minutes is not None:
        _check_minutes(minutes, least=1)
    with store.transaction():
        sitting, now = _unreleased(store), timing.clock()
        closes = None if minutes is None else now + 60 * minutes
        online.save_sitting(store, replace(sitting, opened=sitting.opened or now, closes=closes))


def close_exam(store: Store) -> None:
    """Closes the exam. Those with extra time carry on for that long."""
    with store.transaction():
        sitting, now = current_sitting(store), timing.clock()
        if timing.exam_state(sitting, now) == "open":
            online.save_sitting(store, replace(sitting, closes=now))


def set_released(store: Store, released: bool) -> None:
    with store.transaction():
        sitting, now = current_sitting(store), timing.clock()
        if released and timing.exam_state(sitting, now) == "open":
            raise QuizgenError("The exam is still open. Close it before you release feedback.")
        writing = sum(timing.seat_state(sitting, seat, now) == "open" for seat in seats(store).values())
        if released and writing:
            raise QuizgenError(
                f"Extra time is still running for {writing:,} of the class. Wait for it to end, or remove it."
            )
        online.save_sitting(store, replace(sitting, released=released))


def give_extra_time(store: Store, code: str, minutes: int) -> None:
    """Sets a student's extra minutes, replacing any given before."""
    _check_minutes(minutes, least=0)
    with store.transaction():
        _unreleased(store)
        seat = replace(_seat(store, code), extra_minutes=minutes, extra_given=timing.clock())
        online.update_seat(store, seat)


def hand_back(store: Store, code: str) -> None:
    """Lets a student who handed in carry on, for as long as the exam is open to them."""
    with store.transaction():
        _unreleased(store)
        online.update_seat(store, replace(_seat(store, code), handed_in=None))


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

"""The state of an exam that is sat in the browser."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass

import msgspec

from quizgen.store.database import Store
from quizgen.store.records import RESPONSES

_SITTING = "desk_secret, address, opened, closes, released, was_released, minutes_each, zone"
_SEATS = """SELECT sheet, secret, extra_minutes, extra_given, handed_in, last_saved, changes, started
    FROM online_seats"""


@dataclass(frozen=True, slots=True)
class Sitting:
    desk_secret: str
    address: str
    opened: float | None = None  # in the future, if it is set to open by itself
    closes: float | None = None
    released: bool = False
    was_released: bool = False  # ever, so that students may have the solutions
    minutes_each: int | None = None  # from when each student starts
    zone: str = ""  # the time zone in which the teacher gave the times


@dataclass(frozen=True, slots=True)
class Seat:
    """One student's place at the exam."""

    sheet: str  # the code
    secret: str
    extra_minutes: int = 0
    extra_given: float = 0
    handed_in: float | None = None
    last_saved: float | None = None
    changes: int = 0
    started: float | None = None  # their own clock


class Typed(msgspec.Struct, frozen=True):
    text: str
    stamp: int  # when it was typed, in milliseconds by the server's clock


def load_sitting(store: Store) -> Sitting | None:
    row = store.connection.execute(f"SELECT {_SITTING} FROM online_exam").fetchone()
    return Sitting(row[0], row[1], row[2], row[3], bool(row[4]), bool(row[5]), *row[6:]) if row else None


def save_sitting(store: Store, sitting: Sitting) -> None:
    store.connection.execute(
        f"REPLACE INTO online_exam (rowid, {_SITTING}) VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?)",
        astuple(sitting),
    )


def seat_by_secret(store: Store, secret: str) -> Seat | None:
    """Returns the seat, unless a Moodle attempt has replaced its sheet, whose answers would not count."""
    query = f"{_SEATS} WHERE secret = ? AND sheet NOT IN (SELECT sheet FROM set_aside)"
    row = store.connection.execute(query, (secret,)).fetchone()
    return Seat(*row) if row else None


def all_seats(store: Store) -> dict[str, Seat]:
    """Returns the seats by sheet code."""
    return {row[0]: Seat(*row) for row in store.connection.execute(_SEATS)}


def unseated_codes(store: Store) -> list[str]:
    query = "SELECT code FROM sheets WHERE code NOT IN (SELECT sheet FROM online_seats)"
    return [code for (code,) in store.connection.execute(query)]


def add_seats(store: Store, seats: Iterable[Seat]) -> None:
    store.connection.executemany(
        "INSERT INTO online_seats (sheet, secret) VALUES (?, ?)", [(x.sheet, x.secret) for x in seats]
    )


def update_seat(store: Store, seat: Seat) -> None:
    store.connection.execute(
        """UPDATE online_seats SET secret = ?, extra_minutes = ?, extra_given = ?, handed_in = ?,
        last_saved = ?, changes = ?, started = ? WHERE sheet = ?""",
        (
            seat.secret,
            seat.extra_minutes,
            seat.extra_given,
            seat.handed_in,
            seat.last_saved,
            seat.changes,
            seat.started,
            seat.sheet,
        ),
    )


def typed_answers(store: Store, code: str) -> dict[str, Typed]:
    store.check_sheet(code)
    rows = store.connection.execute("SELECT label, text, stamp FROM online_answers WHERE sheet = ?", (code,))
    return {label: Typed(text, stamp) for label, text, stamp in rows}


def put_answers(store: Store, code: str, answers: Mapping[str, Typed]) -> None:
    store.connection.executemany(
        "REPLACE INTO online_answers VALUES (?, ?, ?, ?)",
        [(code, label, x.text, x.stamp) for label, x in answers.items()],
    )


def answered_count(store: Store, code: str) -> int:
    query = "SELECT count(*) FROM online_answers WHERE sheet = ? AND trim(text) != ''"
    return int(store.connection.execute(query, (code,)).fetchone()[0])


def answered_counts(store: Store) -> dict[str, int]:
    query = "SELECT sheet, count(*) FROM online_answers WHERE trim(text) != '' GROUP BY sheet"
    return dict(store.connection.execute(query))


def has_other_routes(store: Store, code: str) -> bool:
    """Returns whether anything ever came in for a sheet from a file, Moodle or a scan."""
    query = "SELECT 1 FROM submissions WHERE sheet = ? AND route != 'web'"
    return store.connection.execute(query, (code,)).fetchone() is not None


def answered_elsewhere(store: Store) -> set[str]:
    """Returns the codes of the sheets with answers from a file, Moodle or a scan."""
    rows = store.connection.execute("SELECT sheet, responses FROM submissions WHERE route != 'web'")
    return {code for code, text in rows if any(x.text.strip() or x.doubt for x in RESPONSES.decode(text))}

"""The secret addresses: a link for each student, and the teacher's desk."""

import secrets
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from quizgen.classfiles.tables.output import csv_bytes
from quizgen.documents.options import Exported, ExportRequest
from quizgen.model.exam import Student
from quizgen.online import storage as online
from quizgen.online.storage import Seat, Sitting
from quizgen.store.database import Store
from quizgen.store.sheets import sheet_rows
from quizgen.support.errors import QuizgenError
from quizgen.support.files import write_file

LINKS_FILE = "links.csv"


def new_secret() -> str:
    # Not drawn from the exam's seed, which a teacher may choose. Hex survives any mail program.
    return secrets.token_hex(16)


def sheet_link(sitting: Sitting, seat: Seat) -> str:
    return f"{sitting.address}/sheet/{seat.secret}"


def desk_link(sitting: Sitting) -> str:
    return f"{sitting.address}/desk/enter/{sitting.desk_secret}"


def current_sitting(store: Store) -> Sitting:
    if (sitting := online.load_sitting(store)) is None:
        raise QuizgenError(
            "has never been served, so it has no links. Run `quizgen serve` on it.", store.folder
        )
    return sitting


def publish(store: Store, address: str) -> Sitting:
    """Makes the links begin with `address`, and writes them out. Secrets are kept from the last time."""
    with store.transaction():
        sitting = replace(online.load_sitting(store) or Sitting(new_secret(), address), address=address)
        online.save_sitting(store, sitting)
    refresh_links(store)
    return sitting


def seats(store: Store) -> dict[str, Seat]:
    """Returns the seats by sheet code. A student who was added late gets a seat now."""
    if online.unseated_codes(store):
        with store.transaction():
            online.add_seats(store, [Seat(code, new_secret()) for code in online.unseated_codes(store)])
    return online.all_seats(store)


def links_csv(store: Store, codes: Collection[str] | None = None) -> bytes:
    sitting = current_sitting(store)
    with store.transaction():
        seated, sheets = seats(store), list(sheet_rows(store))
    rows = [("student", "name", "email", "sheet", "link")]
    for code, student, _ in sheets:
        who = student or Student("")
        if codes is None or code in codes:
            rows.append((who.id, who.name, who.email, code, sheet_link(sitting, seated[code])))
    return csv_bytes(rows)


def refresh_links(store: Store) -> Path | None:
    """Brings links.csv up to date, if the exam has ever been served."""
    if online.load_sitting(store) is None:
        return None
    path, content = store.folder / LINKS_FILE, links_csv(store)
    if not path.exists() or path.read_bytes() != content:  # Windows cannot replace a file that Excel has open
        write_file(path, content)
    return path


def export_links(store: Store, request: ExportRequest) -> Exported:
    path = request.file(store.folder / LINKS_FILE)
    write_file(path, links_csv(store, set(request.codes)))
    return Exported((path,))

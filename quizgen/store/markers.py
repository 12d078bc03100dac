"""The people who mark beside the teacher, and how many answers to each part are marked twice."""

from dataclasses import dataclass

from quizgen.model.results import Item
from quizgen.store.database import Store, now
from quizgen.store.records import JsonColumn

_ENTRIES = JsonColumn(tuple[int, ...])


@dataclass(frozen=True, slots=True)
class Marker:
    name: str  # as history gives it; empty for the teacher
    secret: str = ""
    entries: tuple[int, ...] = ()  # the questions they may mark, by position in Exam.entries; none for all

    def may_mark(self, item: Item) -> bool:
        return not self.entries or item.entry in self.entries


TEACHER = Marker("")


def all_markers(store: Store) -> list[Marker]:
    """Returns those whose links work, oldest first."""
    rows = store.connection.execute(
        "SELECT name, secret, entries FROM markers WHERE withdrawn IS NULL ORDER BY id"
    )
    return [Marker(name, secret, _ENTRIES.decode(entries)) for name, secret, entries in rows]


def add_marker(store: Store, marker: Marker) -> None:
    row = (marker.name, marker.secret, _ENTRIES.encode(marker.entries), now())
    with store.transaction():
        store.connection.execute("INSERT INTO markers VALUES (NULL, ?, ?, ?, ?, NULL)", row)


def withdraw_marker(store: Store, name: str) -> None:
    """Stops a marker's link from working. Their marks stand."""
    with store.transaction():
        store.connection.execute(
            "UPDATE markers SET withdrawn = ? WHERE name = ? AND withdrawn IS NULL", (now(), name)
        )


def sample_sizes(store: Store) -> dict[Item, int]:
    rows = store.connection.execute("SELECT entry, question, part, size FROM second_samples")
    return {Item(entry, question, part): size for entry, question, part, size in rows}


def set_sample_size(store: Store, item: Item, size: int) -> None:
    with store.transaction():
        store.connection.execute(
            "REPLACE INTO second_samples VALUES (?, ?, ?, ?)", (item.entry, item.question, item.part, size)
        )

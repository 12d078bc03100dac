"""Marks given by people, in exam.db. None is ever changed or deleted."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from quizgen.model.submission import HandMark
from quizgen.store.database import Store, now


@dataclass(frozen=True, slots=True)
class GivenMark:
    """A marking that has been stored, or the undoing of one."""

    id: int
    at: str
    mark: HandMark  # of an undo, only the answer and the marker matter
    is_second: bool  # a second marking, which never counts
    undoes: int | None
    file: str  # the name of the spreadsheet that it came from


def add_hand_mark(
    store: Store, mark: HandMark, is_second: bool = False, undoes: int | None = None, file: str = ""
) -> None:
    rubric = None if mark.rubric is None else " ".join(mark.rubric)
    marks = None if mark.marks is None else str(mark.marks)
    decision = (mark.sheet, mark.label, mark.answer, rubric, marks, mark.comment, mark.marker)
    with store.transaction():
        store.connection.execute(
            "INSERT INTO hand_marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*decision, now(), is_second, undoes, file),
        )


def hand_marks_of(store: Store, code: str) -> list[GivenMark]:
    """Returns every marking of a sheet, oldest first."""
    store.check_sheet(code)
    rows = store.connection.execute(
        """SELECT id, given, is_second, undoes, file, label, answer, rubric, marks, comment, marker
        FROM hand_marks WHERE sheet = ? ORDER BY id""",
        (code,),
    )
    given = []
    for id, at, is_second, undoes, file, label, answer, rubric, marks, *words in rows:
        ticked = None if rubric is None else tuple(rubric.split())
        mark = HandMark(code, label, answer, ticked, None if marks is None else Fraction(marks), *words)
        given.append(GivenMark(id, at, mark, bool(is_second), undoes, file))
    return given


def not_undone(history: Iterable[GivenMark]) -> list[GivenMark]:
    history = list(history)
    undone = {x.undoes for x in history}
    return [x for x in history if x.undoes is None and x.id not in undone]


def marks_in_force(history: Iterable[GivenMark], is_second: bool = False) -> dict[str, HandMark]:
    """Returns the latest marking for each label, unless it is one that clears the mark."""
    latest = {x.mark.label: x.mark for x in not_undone(history) if x.is_second == is_second}
    return {label: x for label, x in latest.items() if x.gives_marks or x.comment}


def stored_hand_marks(store: Store, code: str) -> dict[str, HandMark]:
    """Returns the markings that count, by label."""
    return marks_in_force(hand_marks_of(store, code))

"""The command `mark`: a spreadsheet to mark in, out and back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen.api.review import unmarked_answers
from quizgen.classfiles.marks import write_marks_file
from quizgen.kinds import KINDS
from quizgen.reviewing.hand_marking import answers_to, marker_name
from quizgen.reviewing.mark_files import StoredMarks, mark_file_bytes, store_mark_file
from quizgen.reviewing.part_names import exam_parts, find_items
from quizgen.store.database import open_store
from quizgen.store.sheets import item_labels
from quizgen.support.arguments import listed
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors, write_file


@dataclass(frozen=True, slots=True)
class HandMarked:
    answers: int  # rows written to `out`, or answers that `file` gave a new marking
    unmarked: int  # written answers that still await marking
    problems: tuple[Problem, ...] = ()  # rows that were refused
    notices: tuple[Problem, ...] = ()


def mark(
    folder: AnyPath,
    file: AnyPath | None = None,
    *,
    marker: str = "",
    out: AnyPath | None = None,
    parts: Iterable[str] = (),
) -> HandMarked:
    """Writes `out`, a spreadsheet to mark `parts` or the written answers in. Or stores such a `file`."""
    parts = listed(parts)
    if out is not None and file is None:
        return HandMarked(write_mark_file(folder, out, parts), unmarked_answers(folder))
    if file is None or out is not None or parts:
        raise QuizgenError("give out= and any parts to write a spreadsheet, or else the filled-in file.")
    stored = read_mark_file(folder, file, marker)
    return HandMarked(stored.answers, unmarked_answers(folder), stored.problems, stored.notices)


@refusing_os_errors
def write_mark_file(folder: AnyPath, out: AnyPath, parts: Iterable[str] = ()) -> int:
    """Writes a row for each answer to these parts, or else to the written ones. Returns how many."""
    path = Path(out)
    if path.exists():
        raise QuizgenError("exists, and may have marks in it. Give another name.", out)
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise QuizgenError("end the name with .csv or .xlsx.", out)
    with open_store(Path(folder)) as store, store.transaction(write=False):
        labels = item_labels(store)
        items = [item for name in parts for item in find_items(store.exam, labels, name)] or [
            item
            for item, part in exam_parts(store.exam).items()
            if KINDS[part.kind].is_marked_by_hand and part.marks
        ]
        if not items:
            raise QuizgenError("this exam has no written part. Name the parts to mark, such as Q2c.", folder)
        answers = sorted(answers_to(store, set(items)), key=lambda x: items.index(x.result.item))
        content = mark_file_bytes(store, answers, path.suffix.lower() == ".xlsx")
    write_file(path, content)
    return len(answers)


@refusing_os_errors
def read_mark_file(folder: AnyPath, file: AnyPath, marker: str = "") -> StoredMarks:
    """Stores the marks in a spreadsheet, and brings marks.csv up to date."""
    with open_store(Path(folder)) as store:
        stored = store_mark_file(store, Path(file), marker_name(marker))
        return replace(stored, problems=stored.problems + write_marks_file(store))

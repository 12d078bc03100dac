"""Stores the answers in class files.

Each sheet's rows are compared with what the same file said when it was last imported. Rows that are the
same change nothing, whatever has come in since. Rows that differ replace the old ones, which are kept.
"""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.classfiles.matching import FROM_MOODLE, Directory
from quizgen.classfiles.shapes.collector import Intake
from quizgen.marking.counting import standing
from quizgen.model.submission import Received, Submission
from quizgen.store.database import Store
from quizgen.store.moodle import attempt_codes, set_aside_codes
from quizgen.store.submissions import add_submissions, origins_of, submissions_of, submitted_codes, withdraw
from quizgen.support.errors import Problem


def import_submissions(
    store: Store, directory: Directory, files: Sequence[tuple[Path, Intake]]
) -> tuple[list[Problem], list[Problem]]:
    """Stores the submissions read from each file. Returns what was refused, and notices."""
    problems: list[Problem] = []
    notices: list[Problem] = []
    with store.transaction():
        # Their numbers are not those that were issued, which a class file would be answering.
        from_moodle = attempt_codes(store) | set_aside_codes(store)
        contested: dict[str, None] = {}  # the sheets that may now have more than one submission
        for path, intake in files:
            sheets: dict[str, list[Submission]] = {}
            for submission in intake.submissions:
                if submission.sheet not in from_moodle:
                    sheets.setdefault(submission.sheet, []).append(submission)
                elif not submission.is_empty:
                    message = f"{directory.describe(submission.sheet)} has a Moodle attempt. {FROM_MOODLE}"
                    problems.append(Problem(message, submission.file, submission.place))
            known = submitted_codes(store)
            contested |= {code: None for code, rows in sheets.items() if code in known or len(rows) > 1}
            origin, fresh = _origin(path, store.folder), []
            for code, rows in sheets.items():
                new, replaced = _changes(store, origin, rows) if code in known else (rows, [])
                fresh += new
                if replaced:
                    withdraw(store, [old.id for old in replaced])
                    notices += _edit_notice(directory, rows, replaced)
            add_submissions(store, fresh, origin)
        for code in contested:
            notices += _repeat_notice(store, directory, code)
    return problems, notices


def _origin(path: Path, folder: Path) -> str:
    """Returns a digest of the file's path, as two tutors may each send an answers.csv.

    The path of a file in the exam's folder is relative, so that the folder can be moved.
    """
    path, folder = path.resolve(), folder.resolve()
    place = path.relative_to(folder) if path.is_relative_to(folder) else path
    return hashlib.sha256(place.as_posix().encode("utf-8", "surrogatepass")).hexdigest()[:24]


def _changes(store: Store, origin: str, rows: list[Submission]) -> tuple[list[Submission], list[Received]]:
    """Returns which of one sheet's rows are new, and which stored submissions they replace."""
    stored = {old.id: old for old in submissions_of(store, rows[0].sheet)}
    by_origin: dict[str, list[Received]] = {}
    last_namesake = None
    for id, its_origin in origins_of(store, rows[0].sheet).items():
        if stored[id].withdrawn:
            continue
        by_origin.setdefault(its_origin, []).append(stored[id])
        if stored[id].submission.file == rows[0].file:
            last_namesake = its_origin
    if origin not in by_origin:
        moved = by_origin[last_namesake] if last_namesake else []
        is_same = len(moved) == len(rows) == _rows_in_common(moved, rows)
        return ([] if is_same else rows), []
    return _edits(by_origin[origin], rows)


def _edits(before: list[Received], rows: list[Submission]) -> tuple[list[Submission], list[Received]]:
    """Returns the new rows of a file that was imported before, and the submissions that they replace.

    What it gave for parts that it no longer mentions still stands: it may be filled in by stages.
    """
    labels = _labels(*rows)
    held = [old for old in before if _labels(old.submission) <= labels]
    others = (old for old in before if old not in held and _labels(old.submission) & labels)
    overwritten = held and any(other.id > held[0].id for other in others)
    same = 0 if overwritten else _rows_in_common(held, rows)
    return rows[same:], held[same:]


def _labels(*submissions: Submission) -> set[str]:
    return {response.label for submission in submissions for response in submission.responses}


def _rows_in_common(held: Sequence[Received], rows: Sequence[Submission]) -> int:
    """Returns how many rows say the same from the start, wherever in the file they now are."""
    for count, (old, row) in enumerate(zip(held, rows, strict=False)):
        if (set(old.submission.responses), old.submission.submitted) != (set(row.responses), row.submitted):
            return count
    return min(len(held), len(rows))


def _edit_notice(
    directory: Directory, rows: Sequence[Submission], replaced: Sequence[Received]
) -> Iterator[Problem]:
    before = {x.label: x.text for old in replaced for x in old.submission.responses}
    after = {x.label: x.text for row in rows for x in row.responses}
    if changed := [label for label, text in before.items() if text.strip() and text != after[label]]:
        yield Problem(
            f"{directory.describe(rows[-1].sheet)} has changed in {', '.join(changed)} since this file was "
            "last graded. The latest answers count, and the earlier ones are kept.",
            rows[-1].file,
            rows[-1].place,
        )


def _repeat_notice(store: Store, directory: Directory, code: str) -> Iterator[Problem]:
    given = [x for x in standing(submissions_of(store, code)) if not x.is_empty]
    labels = [response.label for submission in given for response in submission.responses]
    if len(set(labels)) == len(labels):  # one submission, or several for different parts
        return
    *earlier, latest = given
    blank = {x.label for x in latest.responses if not x.text.strip() and not x.doubt}
    lost = dict.fromkeys(
        x.label for old in earlier for x in old.responses if x.label in blank and x.text.strip()
    )
    message = (
        f"{directory.describe(code)} has {len(given)} submissions. This one is the latest and counts; "
        f"the one before ({', '.join(filter(None, (earlier[-1].file, earlier[-1].place)))}) is kept."
    )
    if lost:
        message += f" It leaves {', '.join(lost)} blank, where an earlier one had an answer."
        message += " If that is a slip, empty this row and grade the file again."
    yield Problem(message, latest.file, latest.place)

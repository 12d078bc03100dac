"""Stores the answers in a class file.

Each sheet's rows are compared with what the same file said when it was last imported. Rows that are the
same change nothing, whatever has come in since. Rows that differ replace the old ones, which are kept.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from quizgen.classfiles.matching import FROM_MOODLE, Directory
from quizgen.classfiles.versions import Rows, edits, renamed_row, repeated_import, stored_by
from quizgen.kinds import KINDS, has_written_part
from quizgen.marking.counting import standing
from quizgen.model.submission import ON_PAPER, Received, Response, Submission
from quizgen.store.database import Store
from quizgen.store.moodle import attempt_codes, set_aside_codes
from quizgen.store.sheets import one_sheet, questions_by_place
from quizgen.store.submissions import add_submissions, submissions_of, withdraw
from quizgen.support.errors import Problem


def rows_by_sheet(
    store: Store, directory: Directory, submissions: Sequence[Submission]
) -> tuple[Rows, list[Problem]]:
    """Returns the rows that can be stored, and why the others are refused."""
    # Their numbers are not those that were issued, which a class file would be answering.
    from_moodle = attempt_codes(store) | set_aside_codes(store)
    rows: dict[str, list[Submission]] = {}
    problems = []
    for submission in submissions:
        if submission.sheet not in from_moodle:
            rows.setdefault(submission.sheet, []).append(submission)
        elif not submission.is_empty:
            message = f"{directory.describe(submission.sheet)} has a Moodle attempt. {FROM_MOODLE}"
            problems.append(Problem(message, submission.file, submission.place))
    return rows, problems


def awaiting_marks(store: Store, rows: Rows) -> Rows:
    """Returns a teacher's rows with each empty written part waiting for its mark, as it may be on paper."""
    if not any(map(has_written_part, questions_by_place(store.exam).values())):
        return rows

    def completed(row: Submission) -> Submission:
        if row.is_whole or row.is_empty:
            return row
        responses = {response.label: response for response in row.responses}
        for label, part, _ in one_sheet(store, row.sheet).parts():
            if KINDS[part.kind].is_marked_by_hand and (label not in responses or responses[label].is_blank):
                responses[label] = Response(label, "", ON_PAPER)
        return replace(row, responses=tuple(responses.values()))

    return {code: list(map(completed, own)) for code, own in rows.items()}


def import_rows(
    store: Store, directory: Directory, number: int, series: int | None, rows: Rows
) -> list[Problem]:
    """Stores the rows as import `number`, a new version of `series` if there is one. Returns notices."""
    earlier = stored_by(store, series) if series else {}
    fresh: list[Submission] = []
    notices: list[Problem] = []
    contested = []  # the sheets that may now have more than one submission
    for code, own in rows.items():
        history = [x for x in submissions_of(store, code) if not x.withdrawn]
        if held := [x for x in earlier.get(code, ()) if not x.withdrawn]:
            new, replaced = edits(held, own)
            _withdraw(store, number, replaced, earlier[code])
            notices += _edit_notice(directory, own, replaced)
        elif history and (all(row.is_empty for row in own) or repeated_import(store, history, own)):
            new = []
        else:
            new = list(own)
        fresh += new
        contested += [code] * bool(history or len(own) > 1)
    gone = {code: old for code, old in earlier.items() if code not in rows}
    newcomers = [
        row
        for row in fresh
        if not any(not x.withdrawn and not x.submission.is_empty for x in earlier.get(row.sheet, ()))
    ]
    if rows:
        notices += _follow_corrected_ids(store, directory, number, gone, newcomers)
    add_submissions(store, fresh, number)
    return notices + [notice for code in contested for notice in _repeat_notice(store, directory, code)]


def _withdraw(store: Store, number: int, replaced: Sequence[Received], versions: Sequence[Received]) -> None:
    # What those had replaced is withdrawn again, or undoing a version in between would bring it back.
    older = [x for x in versions if x.withdrawn] if replaced else []
    withdraw(store, [x.id for x in (*older, *replaced)], number)


def _follow_corrected_ids(
    store: Store,
    directory: Directory,
    number: int,
    gone: Mapping[str, Sequence[Received]],
    newcomers: list[Submission],
) -> Iterator[Problem]:
    """Takes back the answers of students who have left the file, if their rows now name somebody else."""
    set_aside = set_aside_codes(store)
    for code, versions in gone.items():
        for old in versions:
            if old.withdrawn or old.submission.is_empty or code in set_aside:
                continue
            if row := renamed_row(old.submission, newcomers):
                newcomers.remove(row)
                _withdraw(store, number, [old], versions)
                message = (
                    f"These answers were {directory.describe(code)}'s, and are now "
                    f"{directory.describe(row.sheet)}'s alone. If both gave them, list both in the file."
                )
                yield Problem(message, row.file, row.place)
            else:
                message = (
                    f"{directory.describe(code)} is no longer read from this file, but keeps the answers "
                    "that it gave. To take them back, give the student an empty row."
                )
                yield Problem(message, old.submission.file)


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
    """Yields a notice if rows of class files compete. What the browser or a scan stored is no rival."""
    given = [x for x in standing(submissions_of(store, code)) if x.route == "file" and not x.is_empty]
    labels = [{y.label for y in x.responses if y.is_given or x.is_whole} for x in given]
    clashing = [its for n, its in enumerate(labels) if any(its & before for before in labels[:n])]
    if not clashing:  # one submission, or several for different parts
        return
    rivals = [x for x, its in zip(given, labels, strict=True) if its & clashing[-1]]
    *earlier, latest = rivals
    blank = {x.label for x in latest.responses if latest.is_whole and not x.is_given}
    lost = dict.fromkeys(
        x.label for old in earlier if old.is_whole for x in old.responses if x.label in blank and x.is_given
    )
    message = (
        f"{directory.describe(code)} has {len(rivals)} submissions. This one is the latest and counts; "
        f"the one before ({', '.join(filter(None, (earlier[-1].file, earlier[-1].place)))}) is kept."
    )
    if lost:
        message += f" It leaves {', '.join(lost)} blank, where an earlier one had an answer."
        message += " If that is a slip, empty this row and grade the file again."
    yield Problem(message, latest.file, latest.place)

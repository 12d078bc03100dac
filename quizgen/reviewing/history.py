"""Every event behind a mark, replayed in the order in which they happened."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal

from quizgen.marking.counting import answers_that_count, overrides_in_force
from quizgen.marking.mark import mark_sheet
from quizgen.marking.recorded import mark_with_record
from quizgen.model.exam import Student
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import Sheet
from quizgen.model.submission import HandMark, Override, Submission
from quizgen.reviewing.part_names import items_on, label_on
from quizgen.store.database import Store
from quizgen.store.hand_marks import GivenMark, hand_marks_of, marks_in_force
from quizgen.store.recording import record_of
from quizgen.store.revisions import all_revisions, amendments_in_force, first_revision_of, sheet_before
from quizgen.store.submissions import overrides_of, submissions_of, withdrawals_of
from quizgen.support.numbers import json_number

Kind = Literal["submission", "withdrawal", "regrade", "override", "mark"]


@dataclass(frozen=True, slots=True)
class Event:
    at: str  # ISO 8601 in UTC
    kind: Kind
    summary: str
    reason: str
    after: SheetResult
    changed: tuple[PartResult, ...]  # the parts whose answer or mark it changed, as they then stood
    # By label, the release that gave each mark. One that was never recorded is worked out by this release.
    releases: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class History:
    sheet: str
    student: Student | None
    label: str | None  # if it is of one part
    events: tuple[Event, ...]


@dataclass(frozen=True, slots=True)
class _Step:
    at: str
    kind: Kind
    number: int  # among those of its kind
    summary: str
    labels: frozenset[str]  # the parts that it is about
    reason: str = ""
    is_draft: bool = False
    is_restored: bool = False  # it is the end of a withdrawal


def history_of(store: Store, code: str, part: str | None = None) -> History:
    """Returns the events that concern a sheet, or one part of it."""
    sheet = sheet_before(store, code, first_revision_of(store, code))
    label = None if part is None else label_on(sheet, part)
    events = tuple(
        event
        for event, labels in _replay(store, sheet)
        if (concerned := labels | {result.label for result in event.changed}) and label in {None, *concerned}
    )
    return History(code, sheet.student, label, events)


def _replay(store: Store, sheet: Sheet) -> Iterator[tuple[Event, frozenset[str]]]:
    submissions = {received.id: received.submission for received in submissions_of(store, sheet.code)}
    overrides = [override for _, override in overrides_of(store, sheet.code)]
    record, given = record_of(store, sheet.code), hand_marks_of(store, sheet.code)
    by_hand: dict[str, HandMark] = {}
    regrades = amendments_in_force(store, before=first_revision_of(store, sheet.code))
    standing: set[int] = set()
    withdrawn: Counter[int] = Counter()  # each edit of its file, and an undo, may withdraw a submission
    decided, before = 0, mark_sheet(sheet, {})
    steps, labels = sorted(_steps(store, sheet), key=lambda step: step.at), frozenset[str]()
    for step, following in zip_longest(steps, steps[1:]):
        if step.kind == "submission":
            standing.add(step.number)
        elif step.kind == "withdrawal":
            withdrawn[step.number] += -1 if step.is_restored else 1
        elif step.kind == "override":
            decided = max(decided, step.number)
        elif step.kind == "mark":
            by_hand = marks_in_force(x for x in given if x.id <= step.number)
        else:
            sheet = sheet_before(store, sheet.code, step.number + 1)
            regrades = amendments_in_force(store, before=step.number + 1)
        labels |= step.labels
        # A web page saves an answer many times as it is typed. A run of such saves is shown as one.
        if following and step.is_draft and following.is_draft:
            continue
        if (
            following
            and step.kind == "withdrawal"
            and (step.at, step.summary) == (following.at, following.summary)
        ):
            continue
        answers = answers_that_count(
            submission for id, submission in submissions.items() if id in standing and not withdrawn[id]
        )
        decisions = overrides_in_force(overrides[:decided])
        marked = mark_with_record(
            sheet, answers, decisions, store.exam.decimal_mark, regrades, record, by_hand
        )
        after = marked.result
        releases = {x.result.label: x.release for x in marked.marks if x.basis in record}
        changed = tuple(
            b
            for a, b in zip(before.parts, after.parts, strict=True)
            if _without_notes(a) != _without_notes(b)
        )
        yield Event(step.at, step.kind, step.summary, step.reason, after, changed, releases), labels
        before, labels = after, frozenset()


def _without_notes(result: PartResult) -> PartResult:
    return replace(result, note="", mistake=None, override=None, hand_mark=None)


def _steps(store: Store, sheet: Sheet) -> Iterator[_Step]:
    items = dict(items_on(sheet))
    for received in sorted(submissions_of(store, sheet.code), key=lambda received: received.id):
        labels, origin = (
            frozenset(x.label for x in received.submission.responses),
            _origin(received.submission),
        )
        is_draft = received.submission.route == "web" and len(labels) < len(items)
        yield _Step(received.at, "submission", received.id, f"Answers: {origin}", labels, is_draft=is_draft)
    yield from _withdrawal_steps(store, sheet.code)
    revisions = all_revisions(store)
    for revision in revisions[first_revision_of(store, sheet.code) - 1 :]:
        amendment = revisions[revision.undoes - 1].amendment if revision.undoes else revision.amendment
        named = amendment.items if amendment else ()
        labels = frozenset(label for label, item in items.items() if not named or item in named)
        summary = f"Regrade {revision.number}: {revision.summary}"
        yield _Step(revision.made, "regrade", revision.number, summary, labels, revision.reason)
    for number, (at, override) in enumerate(overrides_of(store, sheet.code), 1):
        yield _Step(at, "override", number, _decision(override), frozenset({override.label}), override.reason)
    for given in hand_marks_of(store, sheet.code):
        yield _Step(given.at, "mark", given.id, _marking(given), frozenset({given.mark.label}))


def _withdrawal_steps(store: Store, code: str) -> Iterator[_Step]:
    stored = {received.id: received for received in submissions_of(store, code)}
    withdrawals = withdrawals_of(store, code)
    for at, x in enumerate(withdrawals):
        old = stored[x.submission]
        is_again = any(
            y.submission == x.submission and not (y.restored and y.restored < x.at) for y in withdrawals[:at]
        )
        labels = frozenset(response.label for response in old.submission.responses)
        undone = f"Import {x.import_number} undone"
        if x.import_number and x.import_number == old.import_number:
            yield _Step(x.at, "withdrawal", old.id, undone, labels)
        else:
            edited = f"Replaced by an edit of the file: {_origin(old.submission)}"
            yield _Step(x.at, "withdrawal", old.id, edited, frozenset() if is_again else labels)
        if x.restored:
            yield _Step(x.restored, "withdrawal", old.id, undone, labels, is_restored=True)


def _origin(submission: Submission) -> str:
    where = ", ".join(filter(None, (submission.file, submission.place)))
    route = "" if submission.route == "file" else submission.route
    when = f", submitted {submission.submitted[:16].replace('T', ' ')} UTC" if submission.submitted else ""
    return (f"{where} ({route})" if where and route else where or route) + when


def _decision(override: Override) -> str:
    if override.marks is not None:
        return f"{override.label} set to {json_number(override.marks):g} by hand"
    if override.read_as is not None:
        return f"{override.label} read as '{override.read_as}'"
    return f"{override.label} left to the rules again"


def _marking(given: GivenMark) -> str:
    mark = given.mark
    who = (mark.marker or "the teacher") + (f" in {given.file}" if given.file else "")
    said = [] if mark.marks is None else [f"{json_number(mark.marks):g}"]
    said += [] if mark.rubric is None else [", ".join(mark.rubric) or "no rubric item"]
    said += [f"comment '{' '.join(mark.comment.split())}'"] if mark.comment else []
    what = "second marking" if given.is_second else "marking"
    if not said:
        return f"{mark.label} {what} {'undone' if given.undoes else 'cleared'} by {who}"
    done = "marked again, for comparison only," if given.is_second else "marked"
    return f"{mark.label} {done} by {who}: {'; '.join(said)}"

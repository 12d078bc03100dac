"""Changes how an issued exam is marked, having first shown what that would do."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from quizgen.generation.invariants import require_invariants
from quizgen.generation.render import write_question, write_solution
from quizgen.marking.amendments import Amendment, amended
from quizgen.marking.corrections import reissued
from quizgen.marking.grades import grade_of
from quizgen.model.exam import Exam, Student
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import SheetQuestion
from quizgen.reviewing.answered_sheet import AnsweredSheet
from quizgen.reviewing.extra_answers import check_extras
from quizgen.reviewing.proposals import Proposal
from quizgen.reviewing.readings import needs_its_digits
from quizgen.store import exams
from quizgen.store.database import Store
from quizgen.store.marks import mark_class
from quizgen.store.moodle import set_aside_codes
from quizgen.store.revisions import NewKeys, all_revisions, amendments_in_force, exam_before
from quizgen.store.sheets import all_sheets, questions_by_place, sheet_codes
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.progress import Progress, tracked
from quizgen.support.text import first_few

_MAX_NAMED = 30
_TEXTS_COMPARED = 50  # of a corrected question; filling in every sheet's would take longer than the rest


@dataclass(frozen=True, slots=True)
class Change:
    """What a regrade does to one student who sat the exam."""

    sheet: str
    student: Student | None
    before: SheetResult
    after: SheetResult
    parts: tuple[tuple[PartResult, PartResult], ...]  # before and after, where the marks differ


@dataclass(frozen=True, slots=True)
class Regraded:
    summary: str
    number: int | None  # by which it can be undone; None if it was not applied
    is_redundant: bool  # the exam is marked that way already
    changes: tuple[Change, ...]
    notices: tuple[Problem, ...]
    problems: tuple[Problem, ...] = ()  # it was applied, but marks.csv could not be written


def exam_after(store: Store, proposal: Proposal) -> Exam:
    """Returns the exam as it would stand after the regrade."""
    return amended(exam_before(store), _regrades_after(store, proposal).values())


def _regrades_after(store: Store, proposal: Proposal) -> dict[int, Amendment]:
    regrades = amendments_in_force(store)
    if isinstance(proposal.change, int):
        return {number: x for number, x in regrades.items() if number != proposal.change}
    return regrades | {len(all_revisions(store)) + 1: proposal.change}


def compare_marks(
    store: Store, exam: Exam, proposal: Proposal, progress: Progress | None
) -> tuple[Regraded, list[NewKeys]]:
    """Returns what marking by `exam` would change, and the keys that it would replace."""
    questions, regrades = questions_by_place(exam), _regrades_after(store, proposal)
    changes: list[Change] = []
    keys: list[NewKeys] = []
    corrected: list[tuple[SheetQuestion, SheetQuestion]] = []
    held: list[str] = []
    to_read: list[str] = []
    doubts: list[Problem] = []
    aside = set_aside_codes(store)  # Moodle may yet draw their variants, so their keys are corrected too
    sheets = all_sheets(store, set_aside_too=True)
    for sheet in tracked(sheets, len(sheet_codes(store)) + len(aside), "Regrading", progress):
        placed = [
            replace(x, variant=reissued(x.variant, questions[x.entry, x.variant.question.id]))
            for x in sheet.questions
        ]
        for old, new in zip(sheet.questions, placed, strict=True):
            check_extras(new)
            if new.variant.keys != old.variant.keys:
                keys.append((sheet.code, new.number, new.variant.keys))
            is_corrected = new.variant.question.source.text != old.variant.question.source.text
            if is_corrected and len(corrected) < _TEXTS_COMPARED:
                corrected.append((old, new))
            if is_corrected and not doubts:
                doubts += _about_invariants(new)
        if sheet.code in aside:
            continue
        answered = AnsweredSheet.load(store, sheet)
        after = replace(answered, sheet=replace(sheet, questions=tuple(placed)), regrades=regrades)
        for change in _change(answered, after):
            changes.append(change)
            to_read += (after.describe(x.label) for _, x in change.parts if needs_its_digits(after, x))
        held += _held_by_hand(answered, after)
    notices = [*proposal.notices, *doubts, *_about_texts(corrected), *_about_mistakes(changes, proposal)]
    if held:
        notices.append(
            Problem(
                f"These would have changed, but keep the mark set by hand: {', '.join(held)}. "
                "`quizgen override --withdraw`, or clearing a marker's mark, lets the rules decide."
            )
        )
    if to_read:
        notices.append(
            Problem(
                "These were confirmed from a script as rounded, and the student's own digits may still pass: "
                f"{first_few(to_read, _MAX_NAMED)}. Afterwards, read them again at the desk."
            )
        )
    if exam.boundaries != store.exam.boundaries:
        notices += _about_grades(store, exam)
    if _splits_a_pool(exam, proposal):
        notices.append(Problem("Sheets may now be out of different totals. Compare percentages."))
    if isinstance(proposal.change, int):
        is_redundant = False
    else:
        is_redundant = not changes if proposal.change.action == "remark" else exams.is_same(exam, store.exam)
    return Regraded(
        proposal.summary, None, is_redundant, () if is_redundant else tuple(changes), tuple(notices)
    ), keys


def _about_grades(store: Store, exam: Exam) -> Iterator[Problem]:
    moves: dict[tuple[str | None, str | None], list[str]] = {}
    for result in mark_class(store):
        if result.total is not None:
            old, new = (grade_of(result.total, result.out_of, x.boundaries) for x in (store.exam, exam))
            moves.setdefault((old, new), []).append(result.student.id if result.student else result.sheet)
    for (old, new), who in moves.items():
        if old != new:
            yield Problem(f"From {old or 'no grade'} to {new or 'no grade'}: {first_few(who, _MAX_NAMED)}.")


def _splits_a_pool(exam: Exam, proposal: Proposal) -> bool:
    change = proposal.change
    if isinstance(change, int) or change.action != "drop":
        return False
    return any(len(exam.entries[item.entry].questions) > 1 for item in change.items)


def _differences(answered: AnsweredSheet, regraded: AnsweredSheet) -> Change:
    before, after = answered.marked(), regraded.marked()
    pairs = zip(before.parts, after.parts, strict=True)
    parts = tuple((a, b) for a, b in pairs if (a.marks, a.out_of) != (b.marks, b.out_of))
    return Change(before.sheet, before.student, replace(before, parts=()), replace(after, parts=()), parts)


def _change(answered: AnsweredSheet, regraded: AnsweredSheet) -> Iterator[Change]:
    if (change := _differences(answered, regraded)).parts and not change.after.absent:
        yield change


def _held_by_hand(answered: AnsweredSheet, regraded: AnsweredSheet) -> Iterator[str]:
    by_hand = {label: x.marks for label, x in answered.overrides.items() if x.marks is not None}
    by_hand = {label: x.marks for label, x in answered.hand_marks.items() if x.marks is not None} | by_hand
    if not by_hand:
        return
    readings = {label: replace(x, marks=None) for label, x in answered.overrides.items()}
    ticks = {label: replace(x, marks=None) for label, x in answered.hand_marks.items()}
    by_rules = (replace(x, overrides=readings, hand_marks=ticks) for x in (answered, regraded))
    for before, after in _differences(*by_rules).parts:
        if before.out_of == after.out_of and by_hand.get(after.label, after.marks) != after.marks:
            yield answered.describe(after.label)


def _about_mistakes(changes: Iterable[Change], proposal: Proposal) -> Iterator[Problem]:
    if isinstance(proposal.change, int) or not proposal.change.tolerance:
        return
    passing = Counter(
        f"'{before.mistake}' in {before.item.name}"
        for change in changes
        for before, after in change.parts
        if before.mistake and after.verdict == "correct"
    )
    for mistake, answers in passing.items():
        yield Problem(f"This is wide enough to pass the mistake {mistake}, in {answers:,} of the answers.")


def _about_invariants(corrected: SheetQuestion) -> Iterator[Problem]:
    """Warns of broken invariants. The sheets have been sat, so the correction is not refused."""
    try:
        require_invariants(corrected.variant)
    except QuizgenError as error:
        yield error.problem


def _about_texts(corrected: list[tuple[SheetQuestion, SheetQuestion]]) -> Iterator[Problem]:
    if not corrected:
        return
    for _, new in corrected:
        write_solution(new)  # refuses a solution that cannot be filled in
    if any(_wording(old) != _wording(new) for old, new in corrected):
        yield Problem(
            "This also changes what the question says. Check that the keys answer what students were asked."
        )
    yield Problem("Solutions that are already written do not change. `quizgen export` writes them again.")


def _wording(placed: SheetQuestion) -> list[str]:
    text = write_question(placed)
    options = (
        statement.text.source for part in placed.variant.question.parts for statement in part.statements
    )
    return [text.body, *(part.ask for part in text.parts), *options]

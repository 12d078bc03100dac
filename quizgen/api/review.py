"""The commands that change or trace marks: review, override, regrade and history."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from quizgen.classfiles.marks import update_marks
from quizgen.classfiles.matching import find_sheets
from quizgen.model.results import SheetResult
from quizgen.model.submission import Override
from quizgen.reviewing.answered_sheet import AnsweredSheet, read_amount
from quizgen.reviewing.history import History, _replay
from quizgen.reviewing.part_names import label_on
from quizgen.reviewing.proposals import Request, propose
from quizgen.reviewing.regrade import Regraded, _compare, _exam_after
from quizgen.store.database import open_store
from quizgen.store.revisions import Revision, add_revision, all_revisions, first_revision_of, sheet_before
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import add_override
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress


@refusing_os_errors
def regrades(folder: AnyPath) -> list[Revision]:
    with open_store(Path(folder)) as store:
        return all_revisions(store)


@refusing_os_errors
def history(folder: AnyPath, student: str, part: str | None = None) -> History:
    with open_store(Path(folder)) as store, store.transaction(write=False):
        (code,) = find_sheets(store, [student])
        sheet = sheet_before(store, code, first_revision_of(store, code))
        label = None if part is None else label_on(sheet, part)
        events = tuple(
            event
            for event, labels in _replay(store, sheet)
            if (concerned := labels | {each.label for each in event.changed}) and label in {None, *concerned}
        )
    return History(code, sheet.student, label, events)


@dataclass(frozen=True, slots=True)
class Overridden:
    label: str
    before: SheetResult
    after: SheetResult
    problems: tuple[Problem, ...]  # the mark was stored, but marks.csv could not be written


@refusing_os_errors
def override(
    folder: AnyPath, student: str, part: str, marks: Fraction | float | str | None, reason: str
) -> Overridden:
    """`student` is an id, an email or a sheet code. `marks=None` withdraws a mark or a reading."""
    if not (reason := reason.strip()):
        raise QuizgenError("give a reason. It is kept with the mark.")
    with open_store(Path(folder)) as store:
        store.check_all()
        with store.transaction():
            (code,) = find_sheets(store, [student])
            script = AnsweredSheet.load(store, one_sheet(store, code))
            label = label_on(script.sheet, part)
            if marks is not None:
                decision = script.with_mark(label, read_amount(marks, "a mark"), reason)
            elif label in script.overrides:
                decision = Override(code, label, reason, script.response(label).text)
            else:
                raise QuizgenError(
                    f"nothing was set by hand for {label} of {student}, so nothing is withdrawn."
                )
            if script.overrides.get(label) != decision:
                add_override(store, decision)
            after = AnsweredSheet.load(store, script.sheet).marked()
        return Overridden(label, script.marked(), after, update_marks(store).problems)


@refusing_os_errors
def regrade(
    folder: AnyPath,
    request: Request,
    *,
    apply: bool = False,
    previewed: Regraded | None = None,
    progress: Progress | None = None,
) -> Regraded:
    """Without `apply`, nothing is stored. With `previewed`, it is refused unless it still does just that."""
    with open_store(Path(folder)) as store:
        if apply and request.undo and any(each.undoes == request.undo for each in all_revisions(store)):
            update_marks(store)  # this will be refused, but a killed run may have left marks.csv behind
        with store.transaction(write=apply):
            proposal = propose(store, request)
            exam = _exam_after(store, proposal)
            regraded, keys = _compare(store, exam, proposal, progress)
            if previewed and previewed.changes != regraded.changes:
                raise QuizgenError("marks have changed since this regrade was shown. Run it again.", folder)
            if apply and not regraded.is_redundant:
                add_revision(store, proposal.change, proposal.summary, request.reason.strip(), exam, keys)
                regraded = replace(regraded, number=len(all_revisions(store)))
        # Even when there was nothing to store: a run that was killed may have left marks.csv behind.
        return (
            replace(regraded, problems=update_marks(store, progress=progress).problems) if apply else regraded
        )

"""Works out what an import, or undoing one, did to answers and marks. Only its own sheets are read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from quizgen.marking.counting import answers_that_count
from quizgen.marking.mark import mark_sheet
from quizgen.marking.recorded import mark_with_record
from quizgen.model.imports import FallenMark, Imported, ReplacedAnswer
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.model.submission import Response
from quizgen.store.database import Store
from quizgen.store.hand_marks import stored_hand_marks
from quizgen.store.imports import end_import, sheets_of_import, withdrawn_by
from quizgen.store.marks import stored_overrides
from quizgen.store.moodle import sheets_in_force
from quizgen.store.recording import record_of
from quizgen.store.revisions import amendments_in_force
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import submissions_of
from quizgen.support.errors import Problem

_SHEETS_TRIED = 40  # for fit: enough to tell, and far cheaper than marking a class twice
_FEWEST_ANSWERS = 10
_LEAST_FIT = 0.25


@dataclass(frozen=True, slots=True)
class Answers:
    """The answers that count on one sheet, at some moment."""

    sheet: str
    by_label: Mapping[str, Response]

    def given(self) -> dict[str, Response]:
        return {label: x for label, x in self.by_label.items() if x.text.strip() or x.is_pictured}

    def marked(self, store: Store) -> SheetResult:
        sheet, overrides = one_sheet(store, self.sheet), stored_overrides(store, self.sheet)
        rules = (store.exam.decimal_mark, amendments_in_force(store), record_of(store, self.sheet))
        return mark_with_record(
            sheet, self.by_label, overrides, *rules, stored_hand_marks(store, self.sheet)
        ).result


def finish_import(
    store: Store, number: int, file: str, refused: int, earlier_sheets: Mapping[str, str] | None = None
) -> Imported:
    """Records and returns what the newest import did.

    `earlier_sheets` gives, for each sheet that it put in force, the sheet whose place that took.
    """
    codes = sheets_in_force(store, sheets_of_import(store, number))
    changes = _changes(store, number, codes, earlier_sheets or {})
    imported = compare(store, Imported(number, file, refused=refused), changes)
    return end_import(store, replace(imported, warning=_misfit(store, number, codes)))


def _changes(
    store: Store, number: int, codes: Iterable[str], earlier_sheets: Mapping[str, str]
) -> Iterator[tuple[Answers, Answers]]:
    withdrawn = withdrawn_by(store, number)
    for code in codes:
        history, earlier = submissions_of(store, code), earlier_sheets.get(code, code)
        before = answers_that_count(
            x.submission
            for x in (history if earlier == code else submissions_of(store, earlier))
            if x.import_number != number and (not x.withdrawn or x.id in withdrawn)
        )
        after = answers_that_count(x.submission for x in history if not x.withdrawn)
        yield Answers(earlier, before), Answers(code, after)


def compare(store: Store, imported: Imported, changes: Iterable[tuple[Answers, Answers]]) -> Imported:
    """Fills in `imported` from each student's answers before and after."""
    students = new_answers = 0
    replaced: list[ReplacedAnswer] = []
    fallen: list[FallenMark] = []
    for before, after in changes:
        old, new = before.given(), after.given()
        added = len(new.keys() - old.keys())
        texts = {label: new[label].text if label in new else "" for label in old}
        labels = [x for x in old if x not in new or texts[x].strip() != old[x].text.strip()]
        students += bool(added or labels)
        new_answers += added
        if before == after or not (
            before.by_label or stored_overrides(store, before.sheet) or stored_hand_marks(store, before.sheet)
        ):
            continue
        was, now = before.marked(store), after.marked(store)
        student = now.student or was.student
        replaced += [ReplacedAnswer(after.sheet, student, x, old[x].text, texts[x]) for x in labels]
        if was.total is not None and (now.total is None or now.total < was.total):
            fallen.append(FallenMark(after.sheet, student, was.total, now.total, now.pending))
    return replace(
        imported, students=students, new_answers=new_answers, replaced=tuple(replaced), fallen=tuple(fallen)
    )


def misfit_notices(imported: Imported) -> list[Problem]:
    return [Problem(imported.warning, imported.file)] if imported.warning else []


def _misfit(store: Store, number: int, codes: list[str]) -> str:
    """Returns a warning if the answers seem to have been worked from other numbers than these sheets have."""
    fits: list[bool] = []
    for code in codes[:: len(codes) // _SHEETS_TRIED + 1]:
        history = [x for x in submissions_of(store, code) if not x.withdrawn]
        own = {y.label for x in history if x.import_number == number for y in x.submission.responses}
        answers = answers_that_count(x.submission for x in history)
        fits += _fits(store, one_sheet(store, code), answers, own)
    if len(fits) < _FEWEST_ANSWERS or sum(fits) >= _LEAST_FIT * len(fits):
        return ""
    return (
        f"These answers hardly fit this exam: of {len(fits)} tried, {sum(fits)} are right or a known "
        "mistake. They may belong to another exam, or be in the wrong rows or columns, and still earn marks "
        "by follow-through. If so, `quizgen imports --undo` takes them back."
    )


def _fits(store: Store, sheet: Sheet, answers: Mapping[str, Response], labels: set[str]) -> list[bool]:
    """Returns whether the sheet's own numbers explain each answer. Options are left out, as guesses fit."""
    typed = {label for question in sheet.questions for label, _, key in question.parts() if not key.options}
    return [
        part.verdict in ("correct", "partial") or (part.verdict == "wrong" and part.mistake is not None)
        for part in mark_sheet(sheet, answers, {}, store.exam.decimal_mark).parts
        if part.label in typed & labels and part.verdict not in ("blank", "review")
    ]

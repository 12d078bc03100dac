"""Turns what a teacher asks of a regrade into an amendment, and says it in words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from quizgen.bank.exam_file import read_boundaries
from quizgen.bank.library import load_question
from quizgen.formula.printing import plain
from quizgen.kinds import KINDS
from quizgen.marking.amendments import Amendment, NewTolerance, has_own_allowance
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.reviewing.answered_sheet import read_amount
from quizgen.reviewing.extra_answers import issued_parts, read_extra
from quizgen.reviewing.part_names import describe_items, exam_parts, find_items
from quizgen.store.database import Store
from quizgen.store.revisions import all_revisions
from quizgen.store.sheets import all_sheets, item_labels
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath
from quizgen.support.release import this_release
from quizgen.support.text import count, valid_text

Amount = Fraction | float | str


@dataclass(frozen=True, slots=True)
class Request:
    """One change. The four tolerance fields together count as one."""

    parts: tuple[str, ...] = ()  # labels or names, of parts or questions
    tolerance: Amount | None = None
    relative_tolerance: Amount | None = None
    places: int | None = None
    significant_figures: int | None = None
    corrected: AnyPath | None = None
    accept: str | None = None
    drop: bool = False
    credit: bool = False
    grades: str | None = None  # such as "A=70,B=50,F=0"
    undo: int | None = None
    reason: str = ""
    remark: bool = False  # by this release's rules, in place of the recorded marks

    @property
    def has_tolerance(self) -> bool:
        rules = (self.tolerance, self.relative_tolerance, self.places, self.significant_figures)
        return any(rule is not None for rule in rules)

    def misuse(self) -> str:
        """Returns why it makes no sense, whatever the exam; or nothing."""
        needs_parts = [self.accept is not None, self.drop, self.credit]
        takes_no_parts = [self.grades is not None, self.undo is not None]
        if (
            sum([self.has_tolerance, self.corrected is not None, self.remark, *needs_parts, *takes_no_parts])
            != 1
        ):
            return (
                "Give one change: a tolerance, --corrected, --accept, --drop, --credit, --grades, --remark "
                "or --undo."
            )
        if self.places is not None and self.significant_figures is not None:
            return "Give --places or --significant-figures, not both."
        if any(needs_parts) and not self.parts:
            return "Name the part, such as Q2c or f1-score.f1."
        return "With --grades or --undo, name no part." if any(takes_no_parts) and self.parts else ""


@dataclass(frozen=True, slots=True)
class Proposal:
    change: Amendment | int  # or the number of the regrade to undo
    summary: str
    notices: tuple[Problem, ...] = ()


def propose(store: Store, request: Request) -> Proposal:
    if misuse := request.misuse():
        raise QuizgenError(misuse)
    if request.undo is not None:
        return _undo(store, request.undo)
    if request.grades is not None:
        return _new_boundaries(request.grades)
    exam, labels = store.exam, item_labels(store)
    items = tuple(dict.fromkeys(x for name in request.parts for x in find_items(exam, labels, name)))
    if request.corrected is not None:
        amendment = _correction(exam, Path(request.corrected), items)
        named = describe_items(amendment.items, exam, labels)
        return Proposal(amendment, f"Correct {named} from {Path(request.corrected).name}")
    named = describe_items(items, exam, labels)
    if request.remark:
        summary = f"Mark {named or 'the exam'} again by the rules of quizgen {this_release()}"
        return Proposal(Amendment("remark", items), summary)
    if request.has_tolerance:
        rule, parts = _new_tolerance(request), exam_parts(exam)
        if items and not any(KINDS[parts[item].kind].is_rounded for item in items):
            raise QuizgenError(f"a tolerance does nothing to {named}: only numbers and lists have one.")
        kept = "" if items else describe_items(filter(lambda x: _keeps_own(parts[x]), parts), exam, labels)
        notices = (
            (Problem(f"These keep a tolerance of their own, unless you name them: {kept}."),) if kept else ()
        )
        summary = f"Mark {named or 'the exam'} {' and '.join(_in_words(rule))}"
        return Proposal(Amendment("tolerance", items, tolerance=rule), summary, notices)
    if request.accept is not None:
        if len({item.name for item in items}) > 1:
            raise QuizgenError(f"an answer is accepted for one part, and {named} is several. Name one.")
        if not (issued := issued_parts(all_sheets(store), items)):
            raise QuizgenError(f"{named} is on no sheet, so there is nothing to accept.")
        amendment = Amendment("accept", items, extra=read_extra(request.accept, issued))
        return Proposal(amendment, f"Accept '{request.accept}' for {named}")
    if request.drop:
        return Proposal(Amendment("drop", items), f"Drop {named}")
    return Proposal(Amendment("credit", items), f"Credit {named} to all who sat the exam")


def _keeps_own(part: Part) -> bool:
    return KINDS[part.kind].is_rounded and has_own_allowance(part)


def _undo(store: Store, number: int) -> Proposal:
    revisions = {revision.number: revision for revision in all_revisions(store)}
    if number not in revisions:
        raise QuizgenError(f"there is no regrade {number}. `quizgen history` lists them.", store.folder)
    if revisions[number].undoes:
        raise QuizgenError(f"regrade {number} is itself an undo. Make the first change again instead.")
    if any(revision.undoes == number for revision in revisions.values()):
        raise QuizgenError(f"regrade {number} has been undone already.")
    return Proposal(number, f"Undo regrade {number}: {revisions[number].summary}")


def _new_boundaries(written: str) -> Proposal:
    pairs = [pair.rpartition("=") for pair in written.split(",")]
    grades = {name.strip(): least.strip().removesuffix("%") for name, _, least in pairs}
    if "" in grades or len(grades) < len(pairs):
        raise QuizgenError('write each grade once, with its least percentage: --grades "A=70,B=50,F=0".')
    boundaries = read_boundaries({name: read_amount(least, "a boundary") for name, least in grades.items()})
    words = ", ".join(f"{name} from {plain(least)}%" for name, least in boundaries.items())
    return Proposal(Amendment("grades", boundaries=tuple(boundaries.items())), f"Give the grades {words}")


def _correction(exam: Exam, path: Path, named: tuple[Item, ...]) -> Amendment:
    source, parts = load_question(path).source, exam_parts(exam)
    ids = {item.question for item in named} or {source.id}
    places = {(item.entry, item.question) for item in named or parts if item.question in ids}
    if not places or len(ids) > 1:
        known = ", ".join(sorted({item.question for item in parts}))
        raise QuizgenError(f"name the one question that this corrects. The exam has {known}.", path)
    items = tuple(item for item in parts if (item.entry, item.question) in places)
    if named and set(named) != set(items):
        raise QuizgenError("a file corrects a whole question. Name the question, not a part of it.", path)
    return Amendment("correction", items, source=replace(source, id=ids.pop(), file=valid_text(path.name)))


def _new_tolerance(request: Request) -> NewTolerance:
    absolute, relative = (
        None if written is None else read_amount(written, "a tolerance")
        for written in (request.tolerance, request.relative_tolerance)
    )
    if relative is not None and relative > 1:
        raise QuizgenError("a relative tolerance is a share of the key. Write 2% as 0.02, or as 2%.")
    return NewTolerance(request.places, request.significant_figures, absolute, relative)


def _in_words(rule: NewTolerance) -> Iterator[str]:
    if rule.places is not None:
        yield f"to {count(rule.places, 'decimal place')}"
    if rule.figures is not None:
        yield f"to {count(rule.figures, 'significant figure')}"
    allowances = [] if rule.absolute is None else [plain(rule.absolute)]
    allowances += [] if rule.relative is None else [f"{plain(100 * rule.relative)}%"]
    if allowances:
        yield f"to within {' or '.join(allowances)}"

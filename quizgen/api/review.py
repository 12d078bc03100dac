"""The commands that change or trace marks: review, override and history."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import overload

from quizgen.classfiles.marks import write_marks_file
from quizgen.classfiles.matching import find_sheets
from quizgen.documents.explanations import plain_key
from quizgen.marking.grades import count_unmarked
from quizgen.model.exam import Student
from quizgen.model.results import Score, SheetResult
from quizgen.reviewing.answered_sheet import AnsweredSheet, read_mark
from quizgen.reviewing.history import History, history_of
from quizgen.reviewing.part_names import label_on
from quizgen.reviewing.queue import Decided, Decision, Group, find_pending, store_decisions
from quizgen.reviewing.spreadsheet import read_decision, read_decisions, write_review_file
from quizgen.store.database import Store, open_store
from quizgen.store.marks import class_scores
from quizgen.store.revisions import Revision, all_revisions
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import add_override
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.text import valid_text


@dataclass(frozen=True, slots=True)
class PendingAnswer:
    id: str  # names this answer, as it now stands, in `decisions`
    student: Student | None
    sheet: str
    label: str
    typed: str
    doubt: str
    suggestions: tuple[str, ...]  # what the student may have meant
    key: str
    out_of: Fraction
    picture: bytes | None = field(repr=False)  # a PNG, if it was scanned


@dataclass(frozen=True, slots=True)
class Reviewed:
    decided: int
    pending: tuple[PendingAnswer, ...]  # those that still await review
    unmarked: int  # written answers, which await `mark`
    problems: tuple[Problem, ...]  # decisions that were refused


@refusing_os_errors
def review(
    folder: AnyPath,
    file: AnyPath | None = None,
    *,
    decisions: Mapping[str, str] | None = None,
    reason: str = "",
    out: AnyPath | None = None,
) -> Reviewed:
    """Stores any decisions, and returns the answers that still await review. `out` lists those in a CSV file.

    Decisions come in such a `file`, or by each answer's id: "right", "wrong", "blank", "read 0.75" or
    "mark 0.5". The `reason` goes with the latter.
    """
    if file is not None and decisions:
        raise QuizgenError("give either a file or decisions.")
    decided = Decided(0, ())
    if file is not None:
        decided = read_review_file(folder, file)
    elif decisions:
        reason = valid_text(reason)
        read = [read_decision([x], valid_text(str(words)).strip(), reason) for x, words in decisions.items()]
        decided = decide(folder, read)
    groups = pending_groups(folder)
    if out is not None and groups:
        write_review_file(folder, groups, out)
    pending = tuple(answer for group in groups for answer in _pending_answers(group))
    return Reviewed(decided.answers, pending, unmarked_answers(folder), decided.problems)


def _pending_answers(group: Group) -> Iterator[PendingAnswer]:
    for case in group.cases:
        suggestions, key = tuple(x.text for x in case.suggestions), plain_key(case.key, case.part)
        about = (group.typed, group.reason, suggestions, key, case.part.marks, group.picture)
        yield from (PendingAnswer(x.token, x.student, x.sheet, x.label, *about) for x in case.answers)


@refusing_os_errors
def pending_groups(
    folder: AnyPath, sheets: Iterable[str] | None = None, *, check_all: bool = True, pictures: bool = True
) -> tuple[Group, ...]:
    """Returns the answers that await review, of the whole class or of the sheets with these codes.

    Without `pictures`, none is cut from a script, which is much quicker.
    """
    with open_store(Path(folder), verify=sheets is None) as store:
        if check_all and sheets is None:
            store.check_all()
        groups = find_pending(store, sheets)
        return tuple(with_script_picture(store, x) for x in groups) if pictures else groups


def with_script_picture(store: Store, group: Group) -> Group:
    if not group.is_on_script:
        return group
    from quizgen.paper.scripts.pictures import answer_picture  # which loads the image libraries

    return replace(group, picture=answer_picture(store, group.answers[0].sheet, group.answers[0].label))


@refusing_os_errors
def unmarked_answers(folder: AnyPath, scores: Iterable[Score] | None = None) -> int:
    """Counts the written answers that await marking, in the whole class or in these scores."""
    with open_store(Path(folder), verify=False) as store:
        return count_unmarked(store.exam, class_scores(store) if scores is None else scores)


@refusing_os_errors
def decide(folder: AnyPath, decisions: Iterable[Decision], *, write_marks: bool = True) -> Decided:
    """Stores decisions on answers in review, and brings marks.csv up to date unless told not to."""
    with open_store(Path(folder), verify=write_marks) as store:
        if not write_marks:
            return store_decisions(store, decisions)
        decided = store_decisions(store, decisions)
        return replace(decided, problems=decided.problems + write_marks_file(store))


@refusing_os_errors
def read_review_file(folder: AnyPath, file: AnyPath) -> Decided:
    """Stores the decisions in a file that `review -o` wrote."""
    decisions, refused = read_decisions(Path(file))
    decided = decide(folder, decisions)
    return replace(decided, problems=(*refused, *decided.problems))


@refusing_os_errors
def regrades(folder: AnyPath) -> list[Revision]:
    """Returns the regrades, oldest first."""
    with open_store(Path(folder)) as store:
        return all_revisions(store)


@overload
def history(folder: AnyPath) -> list[Revision]: ...
@overload
def history(folder: AnyPath, student: str, part: str | None = None) -> History: ...
@refusing_os_errors
def history(folder: AnyPath, student: str | None = None, part: str | None = None) -> History | list[Revision]:
    """Returns every event behind a student's marks, or behind one part's. With no student, the regrades."""
    if student is None:
        if part is not None:
            raise QuizgenError("a part's history is one student's. Name the student.")
        return regrades(folder)
    with open_store(Path(folder)) as store, store.transaction(write=False):
        (code,) = find_sheets(store, [str(student)])
        return history_of(store, code, part)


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
    """Sets a mark by hand, for an id, an email or a sheet code. `marks=None` withdraws what was set."""
    if not (reason := valid_text(reason).strip()):
        raise QuizgenError("give a reason. It is kept with the mark.")
    with open_store(Path(folder)) as store:
        with store.transaction():
            (code,) = find_sheets(store, [str(student)])
            answered = AnsweredSheet.load(store, one_sheet(store, code))
            label = label_on(answered.sheet, part)
            if marks is not None:
                decision = answered.with_mark(label, read_mark(marks, answered.find(label)[1].marks), reason)
            elif label in answered.overrides:
                decision = answered.withdrawal(label, reason)
            else:
                raise QuizgenError(
                    f"nothing was set by hand for {label} of {student}, so nothing is withdrawn."
                )
            if answered.overrides.get(label) != decision:
                add_override(store, decision)
            after = AnsweredSheet.load(store, answered.sheet).marked()
        return Overridden(label, answered.marked(), after, write_marks_file(store))

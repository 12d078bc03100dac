"""Marking by people: what a marker is shown of an answer, and the storing of what they decide."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from quizgen.marking.by_hand import is_overridden
from quizgen.model.exam import Student
from quizgen.model.question import Part
from quizgen.model.results import Item, PartResult, SheetResult
from quizgen.model.submission import HandMark, Response
from quizgen.reviewing.answered_sheet import AnsweredSheet, read_mark
from quizgen.reviewing.queue import FULL
from quizgen.store.database import Store
from quizgen.store.hand_marks import GivenMark, add_hand_mark, hand_marks_of, marks_in_force, not_undone
from quizgen.store.marks import mark_class
from quizgen.store.recording import stored_answers
from quizgen.store.sheets import is_in_force, one_sheet
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.numbers import marks_number
from quizgen.support.text import valid_text

MAX_COMMENT = 5_000  # characters
MAX_MARKER = 100
_OUT_OF = re.compile(r"(?i)\s*([0-9.,]+)\s*(/|(?:out )?of)\s*([0-9.,]+)\s*")


class Conflict(QuizgenError):
    """The answer or its mark has changed since the marker saw it."""


@dataclass(frozen=True, slots=True)
class Markable:
    """One student's answer to one part, as it now stands."""

    sheet: str
    student: Student | None
    result: PartResult
    response: Response
    version: str  # which a save must name
    second: HandMark | None  # a second marking of this same answer
    second_version: str
    is_absent: bool

    @property
    def label(self) -> str:
        return self.result.label

    @property
    def is_overridden(self) -> bool:
        return is_overridden(self.result)


def answers_to(store: Store, items: Collection[Item]) -> list[Markable]:
    """Returns the class's answers to these parts in the order of the roster, with blanks and absences."""
    with store.transaction(write=False):
        return [
            answer
            for marked in mark_class(store)
            for answer in answers_on(store, marked, [x for x in marked.parts if x.item in items])
        ]


def one_answer(store: Store, code: str, label: str) -> Markable:
    with store.transaction(write=False):
        return _markable(store, _load(store, code), label)


def answers_on(store: Store, marked: SheetResult, results: Sequence[PartResult]) -> list[Markable]:
    """Returns some of the answers on one marked sheet."""
    if not results:
        return []
    responses, history = stored_answers(store, marked.sheet), hand_marks_of(store, marked.sheet)
    answers, seconds = [], marks_in_force(history, is_second=True)
    for result in results:
        response = responses.get(result.label) or Response(result.label, "")
        first, again = (_version(response, result, _of(history, result.label, x)) for x in (False, True))
        second = seconds.get(result.label)
        second = second if second and second.answer == response.digest else None
        answers.append(
            Markable(marked.sheet, marked.student, result, response, first, second, again, marked.absent)
        )
    return answers


def save_mark(
    store: Store,
    code: str,
    label: str,
    version: str,
    *,
    rubric: Iterable[str] | None = None,
    marks: Fraction | str | None = None,
    comment: str = "",
    marker: str = "",
    is_second: bool = False,
    file: str = "",
) -> Markable:
    """Stores a marking in place of the one in `version`. With nothing given, it clears that one."""
    with store.transaction():
        answered = _load(store, code)
        answer = _markable(store, answered, label)
        mark = read_marking(answered, label, rubric, marks, comment, marker)
        before = answer.second if is_second else answer.result.hand_mark
        if mark == before:  # as when a save is sent twice
            return answer
        _require_version(store, answer, version, is_second)
        if answer.is_overridden and mark.gives_marks and not is_second and not _same_marks(mark, before):
            raise QuizgenError(
                "the teacher has set this mark, so only a comment can be added. "
                "`quizgen override --withdraw` frees it."
            )
        add_hand_mark(store, mark, is_second, file=file)
        return _markable(store, AnsweredSheet.load(store, answered.sheet), label)


def undo_mark(
    store: Store, code: str, label: str, version: str, *, marker: str = "", is_second: bool = False
) -> Markable:
    """Takes back the latest marking of an answer, so that the one before it stands again."""
    with store.transaction():
        answer = one_answer(store, code, label)
        _require_version(store, answer, version, is_second)
        if not (standing := not_undone(_of(hand_marks_of(store, code), label, is_second))):
            raise QuizgenError("this answer has no mark to undo.")
        undo = HandMark(code, label, answer.response.digest, marker=marker_name(marker))
        add_hand_mark(store, undo, is_second, undoes=standing[-1].id)
        return one_answer(store, code, label)


def second_result(store: Store, answer: Markable) -> PartResult | None:
    """Returns what the second marking would give the answer, if it has one."""
    if answer.second is None:
        return None
    answered, label = _load(store, answer.sheet), answer.label
    readings = {at: replace(x, marks=None) if at == label else x for at, x in answered.overrides.items()}
    trial = replace(answered, overrides=readings, hand_marks=answered.hand_marks | {label: answer.second})
    return next(part for part in trial.marked().parts if part.label == label)


def read_marking(
    answered: AnsweredSheet,
    label: str,
    rubric: Iterable[str] | None,
    marks: Fraction | str | None,
    comment: str,
    marker: str,
) -> HandMark:
    """Checks what a marker gave, and returns it as it would be stored."""
    _, part, _ = answered.find(label)
    if marks is not None:
        _refuse_out_of(marks, part)
        amount = part.marks if marks == FULL else read_mark(marks, part.marks)
        marks = answered.with_mark(label, amount, "").marks
    comment = valid_text(comment).replace("\r\n", "\n").strip()
    if len(comment) > MAX_COMMENT:
        raise QuizgenError(f"a comment may have {MAX_COMMENT:,} characters. Shorten this one.")
    ticked = None if rubric is None else _item_names(part, rubric)
    answer = answered.response(label).digest
    return HandMark(answered.sheet.code, label, answer, ticked, marks, comment, marker_name(marker))


def _refuse_out_of(marks: Fraction | str, part: Part) -> None:
    """Refuses "2/3" for a part that is out of 3: it may be two marks, or two thirds of one."""
    if isinstance(marks, str) and (found := _OUT_OF.fullmatch(marks)):
        whole = marks_number(part.marks)
        if found[2] != "/" or (found[3].replace(",", ".") == whole != "1"):
            raise QuizgenError(
                f"'{marks.strip()[:40]}' could be a fraction of one mark, or a share of the part's {whole}. "
                "Give the mark alone, such as 2 or 0.5."
            )


def lapsed_mark(store: Store, answer: Markable) -> HandMark | None:
    """Returns what a person gave this answer on a script before its pages changed, if that is the latest."""
    mark = marks_in_force(hand_marks_of(store, answer.sheet)).get(answer.label)
    return mark if answer.response.scan and mark and mark.answer != answer.response.digest else None


def marker_name(written: str) -> str:
    name = " ".join(valid_text(written).split())
    if len(name) > MAX_MARKER:
        raise QuizgenError(f"a marker's name may have {MAX_MARKER} characters. Shorten this one.")
    return name


def markings_since(store: Store, answer: Markable, version: str) -> tuple[HandMark | None, list[GivenMark]]:
    """Returns the marking that stood in an earlier version of this same answer, and all that came after."""
    number, _, facts = version.removeprefix("v").partition("-")
    if facts != answer.version.partition("-")[2] or not (number.isdecimal() and len(number) < 9):
        raise Conflict("the answer has changed, or the teacher has decided it, since you saw it.")
    history = _of(hand_marks_of(store, answer.sheet), answer.label, False)
    return marks_in_force(history[: int(number)]).get(answer.label), history[int(number) :]


def _item_names(part: Part, written: Iterable[str]) -> tuple[str, ...]:
    """Returns the ticked items in the rubric's order. Capitals matter only where they tell items apart."""
    names = [item.name for item in part.rubric]
    spellings = {name.lower(): name for name in names} | {name: name for name in names}
    ticked = set()
    for word in written:
        if not (name := spellings.get(word) or spellings.get(word.lower())):
            cure = suggest(word, names) if names else "Give a mark instead."
            raise QuizgenError(f"this part has no rubric item '{word[:40]}'. {cure}")
        ticked.add(name)
    return tuple(name for name in names if name in ticked)


def _same_marks(mark: HandMark, other: HandMark | None) -> bool:
    return other is not None and (mark.rubric, mark.marks) == (other.rubric, other.marks)


def _load(store: Store, code: str) -> AnsweredSheet:
    if not is_in_force(store, code):
        raise QuizgenError(f"'{code[:40]}' is not a sheet of this exam.")
    return AnsweredSheet.load(store, one_sheet(store, code))


def _markable(store: Store, answered: AnsweredSheet, label: str) -> Markable:
    question, _, _ = answered.find(label)  # marking the others too would double the time of a save
    marked = replace(answered, sheet=replace(answered.sheet, questions=(question,))).marked()
    return answers_on(store, marked, [part for part in marked.parts if part.label == label])[0]


def _of(history: Iterable[GivenMark], label: str, is_second: bool) -> list[GivenMark]:
    return [x for x in history if (x.mark.label, x.is_second) == (label, is_second)]


def _version(response: Response, result: PartResult, history: Sequence[GivenMark]) -> str:
    """Names how often an answer has been marked, the answer itself, and the teacher's decision on it."""
    decision = result.override if result.override and result.override.typed == result.typed else None
    facts = f"{result.item} {response.digest} {decision and (decision.marks, decision.read_as)}"
    return f"v{len(history)}-{hashlib.sha256(facts.encode(errors='replace')).hexdigest()[:8]}"


def _require_version(store: Store, answer: Markable, version: str, is_second: bool) -> None:
    if version == (answer.second_version if is_second else answer.version):
        return
    later = [] if is_second else markings_since(store, answer, version)[1]
    who = (later[-1].mark.marker or "the teacher") if later else "someone"
    raise Conflict(f"{who} has marked this answer since you saw it. Look at it again.")

"""The answers that await a person's decision, and the decisions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import KeyText, PartText, QuestionText
from quizgen.kinds import KINDS
from quizgen.marking.follow_through import parents
from quizgen.marking.grades import count_unmarked
from quizgen.model.exam import Student
from quizgen.model.results import PartResult, SheetResult, Verdict
from quizgen.model.submission import Override
from quizgen.reviewing.answered_sheet import AnsweredSheet, read_mark
from quizgen.store.database import Store
from quizgen.store.marks import class_scores
from quizgen.store.sheets import one_sheet, sheet_codes
from quizgen.store.submissions import add_override
from quizgen.support.errors import Problem, QuizgenError

BLANK = "-"  # the reading that says that no answer was given
FULL = "full"  # the mark that gives all that the part is worth
_USUAL_REASON = "Decided in review."


@dataclass(frozen=True, slots=True)
class Pending:
    sheet: str
    student: Student | None
    label: str
    token: str  # names this answer, as it now stands, in a Decision


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    verdict: Verdict  # what it would get
    marks: Fraction | None


@dataclass(frozen=True, slots=True)
class Case:
    """Answers with the same text and the same key, for which one mark is fair."""

    question: QuestionText  # as the first of them was asked
    part: PartText
    key: KeyText
    earlier: tuple[PartResult, ...]  # the first one's answers to the parts that this one builds on
    suggestions: tuple[Suggestion, ...]
    answers: tuple[Pending, ...]

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(answer.token for answer in self.answers)


@dataclass(frozen=True, slots=True)
class Group:
    """Answers with the same text for the same part, for which one reading is fair."""

    name: str  # such as "f1-score.recall"
    typed: str
    reason: str
    picture: bytes | None  # a PNG, if it was scanned
    cases: tuple[Case, ...]
    is_on_script: bool = False  # then it is one answer, whose picture is cut out when it is shown

    @property
    def answers(self) -> tuple[Pending, ...]:
        return tuple(answer for case in self.cases for answer in case.answers)

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(answer.token for answer in self.answers)


@dataclass(frozen=True, slots=True)
class Decision:
    """Either a reading or a mark."""

    tokens: Sequence[str]
    read_as: str | None = None
    marks: Fraction | str | None = None
    reason: str = ""
    file: str = ""  # where it was written, for messages
    place: str = ""


@dataclass(frozen=True, slots=True)
class Decided:
    answers: int  # how many were decided; one that already had that decision is not counted
    problems: tuple[Problem, ...]


def find_pending(store: Store, sheets: Iterable[str] | None = None) -> tuple[Group, ...]:
    """Groups the answers in review, of all sheets or some. A part comes before those that build on it.

    Written answers are left out: they are not doubtful readings, but await marking.
    """
    groups: dict[tuple[object, ...], Group] = {}
    cases: dict[tuple[object, ...], dict[object, tuple[Case, list[Pending]]]] = {}
    order: dict[tuple[object, ...], tuple[int, str, str]] = {}
    with store.transaction(write=False):
        if sheets is None:
            sheets = (x.sheet for x in class_scores(store) if x.pending > count_unmarked(store.exam, [x]))
        codes = list(sheets)
        store.check_sheets(codes)
        for sheet in (one_sheet(store, code) for code in codes):
            answered = AnsweredSheet.load(store, sheet)
            marked = answered.marked()
            for result in (part for part in marked.parts if part.marks is None):
                if KINDS[answered.find(result.label)[1].kind].is_marked_by_hand:
                    continue
                same, item = _group_key(answered, result), result.item
                given, decision = answered.response(result.label), result.override
                typed = (decision.read_as if decision and decision.scan else None) or result.typed
                group = Group(item.name, typed, result.note, given.picture, (), bool(given.scan))
                groups.setdefault(same, group)
                order.setdefault(same, (item.entry, item.question, result.label[-1]))
                _add_to_case(cases.setdefault(same, {}), answered, marked, result)
    return tuple(
        replace(groups[same], cases=tuple(replace(x, answers=tuple(its)) for x, its in cases[same].values()))
        for same in sorted(groups, key=order.__getitem__)
    )


def _group_key(answered: AnsweredSheet, result: PartResult) -> tuple[object, ...]:
    """Returns what answers must share to be grouped. A letter means the same only among the same options."""
    response, (_, _, key) = answered.response(result.label), answered.find(result.label)
    options = tuple(option.text for option in key.options)
    return (
        result.item,
        result.typed,
        result.note,
        result.suggestions,
        response.picture,
        response.scan,
        options,
    )


def _add_to_case(
    cases: dict[object, tuple[Case, list[Pending]]],
    answered: AnsweredSheet,
    marked: SheetResult,
    result: PartResult,
) -> None:
    placed, part, _ = answered.find(result.label)
    uses = parents(placed.variant.question)[part.name]
    labels = {label for label, other, _ in placed.parts() if other.name in uses}
    earlier = tuple(other for other in marked.parts if other.label in labels)
    suggestions, seen = tuple(_suggestions(answered, result)), answered.seen(result.label)
    same = (seen, suggestions, tuple(other.verdict == "correct" or other.typed for other in earlier))
    if same not in cases:
        at, question = placed.variant.question.parts.index(part), write_question(placed)
        key = write_solution(placed).keys[at]
        cases[same] = Case(question, question.parts[at], key, earlier, suggestions, ()), []
    code = answered.sheet.code
    cases[same][1].append(
        Pending(code, answered.sheet.student, result.label, f"{code}:{result.label}:{seen}")
    )


def _suggestions(answered: AnsweredSheet, result: PartResult) -> Iterator[Suggestion]:
    # An answer that changed after its mark was set by hand may be perfectly clear as it stands.
    as_typed = (
        (result.typed.strip() or BLANK,) if result.override and result.override.marks is not None else ()
    )
    for text in dict.fromkeys((*result.suggestions, *as_typed)):
        try:
            then = answered.with_values(answered.with_reading(result.label, text, ""))
        except QuizgenError:
            continue
        yield Suggestion(text, then.verdict, then.marks)


def store_decisions(store: Store, decisions: Iterable[Decision]) -> Decided:
    """Stores each decision for all its answers or refuses it for all, whatever becomes of the others."""
    count, problems = 0, []
    with store.transaction():
        codes = set(sheet_codes(store))
        for decision in decisions:
            try:
                overrides = list(_overrides(store, codes, decision))
            except QuizgenError as error:
                problems.append(Problem(error.problem.message, decision.file, decision.place))
                continue
            for override in overrides:
                add_override(store, override)
            count += len(overrides)
    return Decided(count, tuple(problems))


def _overrides(store: Store, codes: set[str], decision: Decision) -> Iterator[Override]:
    if (decision.read_as is None) == (decision.marks is None):
        raise QuizgenError("give either a reading or a mark.")
    reason, keys = decision.reason.strip() or _USUAL_REASON, set()
    for token in dict.fromkeys(decision.tokens):
        code, _, rest = token.partition(":")
        label, _, seen = rest.partition(":")
        if code not in codes:
            raise QuizgenError(f"'{token[:40]}' is not an answer to this exam. List the answers again.")
        answered = AnsweredSheet.load(store, one_sheet(store, code))
        if answered.seen(label) != seen:
            raise QuizgenError(
                f"{answered.describe(label)}, or its key, has changed since you saw it. Review it again."
            )
        if decision.marks is None:
            override = answered.with_reading(label, (decision.read_as or "").strip() or BLANK, reason)
        else:
            keys.add(seen)
            if len(keys) > 1:
                raise QuizgenError(
                    "these answers have different keys. Give a reading, or a mark for each key."
                )
            marks = answered.find(label)[1].marks if decision.marks == FULL else decision.marks
            override = answered.with_mark(label, read_mark(marks, answered.find(label)[1].marks), reason)
        if (before := answered.overrides.get(label)) and replace(before, reason=reason) == override:
            continue
        # Or an old file, or a colleague's page, would silently undo a later decision.
        if answered.is_decided(label):
            raise QuizgenError(
                f"{answered.describe(label)} has been decided otherwise. Change it with `quizgen override`."
            )
        yield override

"""Stores what people read in the boxes of scanned scripts. The ordinary rules then mark each reading."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from quizgen.kinds import KINDS
from quizgen.marking.judge import read_response
from quizgen.model.question import Part
from quizgen.model.results import Item, PartResult
from quizgen.model.sheet import Answer, Key, Variant
from quizgen.model.submission import Override, Response
from quizgen.reading import Blank, Unsure
from quizgen.reviewing.answered_sheet import AnsweredSheet
from quizgen.reviewing.hand_marking import Conflict, Markable, answers_on, one_answer
from quizgen.store.database import Store
from quizgen.store.marks import mark_stored, stored_answers
from quizgen.store.sheets import is_in_force, one_sheet
from quizgen.store.submissions import add_override, scanned_codes
from quizgen.support.errors import QuizgenError
from quizgen.support.text import valid_text

MAX_READING = 1_000  # characters


class UnclearReadingError(QuizgenError):
    """The rules would send this reading to review."""


@dataclass(frozen=True, slots=True)
class Reading:
    sheet: str
    label: str
    version: str  # of the Markable that was shown
    text: str | None  # None takes the reading back


@dataclass(frozen=True, slots=True)
class SavedReading:
    before: Override
    after: Override


def reading_of(result: PartResult) -> str | None:
    """Returns what a person read in this answer, if anyone has."""
    return result.override.read_as if result.override and result.override.typed == result.typed else None


def is_unread(answer: Markable) -> bool:
    """Whether it is on a script, and has neither a reading nor a person's mark."""
    mark = answer.result.hand_mark
    is_marked = answer.is_overridden or bool(mark and mark.marks is not None)
    return bool(answer.response.scan) and reading_of(answer.result) is None and not is_marked


def reading_progress(store: Store) -> dict[Item, tuple[int, int]]:
    """Returns, for each part with answers on scripts, how many are dealt with and how many are unread."""
    unread: defaultdict[Item, list[bool]] = defaultdict(list)
    for code in scanned_codes(store):
        if is_in_force(store, code) and any(x.scan for x in stored_answers(store, code).values()):
            marked = mark_stored(store, one_sheet(store, code))
            for answer in answers_on(store, marked, marked.parts):
                if answer.response.scan:
                    unread[answer.result.item].append(is_unread(answer))
    return {item: (len(x) - sum(x), sum(x)) for item, x in unread.items()}


def likely_readings(variant: Variant, part: Part, key: Key) -> dict[str | None, str]:
    """Returns the key, under None, and each named mistake, as a student would write them."""
    if key.options:
        return {None: key.answer.exact}
    kind, scope = KINDS[part.kind], variant.question.scope(variant.values)
    formulas = {x.name: x.answer for x in part.mistakes}
    answers: dict[str | None, Answer] = {None: key.answer}
    answers.update(key.mistakes.items())

    def spellings(name: str | None) -> Iterator[str]:
        if formula := part.answer if name is None else formulas.get(name):
            yield kind.display(answers[name], scope.evaluate(formula), part)[1]
        yield answers[name].exact

    def is_read_back(text: str, name: str | None) -> bool:
        reading = read_response(Response("", text), part, key)
        if isinstance(reading, Blank | Unsure) or not kind.accepts(reading, answers[name], part):
            return False
        return name is None or not kind.accepts(reading, key.answer, part)

    found = {name: next((x for x in spellings(name) if is_read_back(x, name)), "") for name in answers}
    return {name: text for name, text in found.items() if text}


def save_readings(
    store: Store, readings: Iterable[Reading], marker: str, how: str = "", keep_unclear: bool = False
) -> list[SavedReading]:
    """Stores all the readings or none, and returns those that changed anything."""
    saved = []
    with store.transaction():
        for reading in readings:
            answered = AnsweredSheet.load(store, one_sheet(store, reading.sheet))
            before, text = _standing(answered, reading.label), _tidied(reading.text)
            if text == before.read_as:  # as when a form is sent twice
                continue
            _require_readable(answered, one_answer(store, reading.sheet, reading.label), reading.version)
            reason = f"Reading taken back by {_who(marker)}."
            if text is not None:
                reason = f"Read from the script by {_who(marker)}, {how}with the key in view."
                _require_clear(answered, reading.label, text, keep_unclear)
            saved.append(SavedReading(before, replace(before, read_as=text, reason=reason)))
            add_override(store, saved[-1].after)
    return saved


def undo_readings(store: Store, saved: Iterable[SavedReading], marker: str) -> None:
    """Puts back what stood before these readings, unless any of them has been changed since."""
    with store.transaction():
        for x in saved:
            now = _standing(AnsweredSheet.load(store, one_sheet(store, x.after.sheet)), x.after.label)
            if replace(now, reason="") != replace(x.after, reason=""):
                raise Conflict(f"sheet {now.sheet} has been read, marked or scanned again since.")
            add_override(
                store, replace(x.before, reason=f"Undo by {_who(marker)}. {x.before.reason}".strip())
            )


def _standing(answered: AnsweredSheet, label: str) -> Override:
    """Returns the decision on the answer as it now is, or an empty one."""
    response, decision = answered.response(label), answered.overrides.get(label)
    if decision and decision.typed == response.text:
        return replace(decision, scan=response.scan)
    return Override(answered.sheet.code, label, "", response.text, scan=response.scan)


def _who(marker: str) -> str:
    return marker or "the teacher"


def _tidied(text: str | None) -> str | None:
    if text is None:
        return None
    if not (text := " ".join(valid_text(text).split())):
        raise QuizgenError("type what is written, or - if there is no answer.")
    if len(text) > MAX_READING:
        raise QuizgenError(f"a reading may have {MAX_READING:,} characters. Give a mark instead.")
    return text


def _require_readable(answered: AnsweredSheet, answer: Markable, version: str) -> None:
    if answer.version != version:
        raise Conflict(f"sheet {answer.sheet} has been read, marked or scanned since you saw it. Look again.")
    if not answer.response.scan or KINDS[answered.find(answer.label)[1].kind].is_marked_by_hand:
        raise QuizgenError("this is not a short answer on a script.")
    if answer.is_overridden:
        raise QuizgenError("the teacher has set this mark. `quizgen override --withdraw` frees it.")


def _require_clear(answered: AnsweredSheet, label: str, text: str, keep_unclear: bool) -> None:
    try:
        answered.with_reading(label, text, "")
    except QuizgenError as error:
        if not keep_unclear:
            raise UnclearReadingError(error.problem.message) from None

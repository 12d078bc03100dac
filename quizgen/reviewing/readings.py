"""Stores what people read in the boxes of scanned scripts. The ordinary rules then mark each reading."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from quizgen.kinds import KINDS, tolerance
from quizgen.kinds.numeric import short
from quizgen.marking.follow_through import built_on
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
from quizgen.store.sheets import is_in_force, one_sheet, questions_by_place
from quizgen.store.submissions import add_override, scanned_codes
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import place_unit
from quizgen.support.text import valid_text

MAX_READING = 1_000  # characters
_CONFIRMED = " It was confirmed, not typed."  # ends the reason. It is stored, so it must stay the same.
_NUMBER = re.compile(r"-?[0-9]+(?:\.([0-9]+))?(?:e-([0-9]{1,3}))?")


class UnclearReadingError(QuizgenError):
    """The rules would send this reading to review."""


@dataclass(frozen=True, slots=True)
class Reading:
    sheet: str
    label: str
    version: str  # of the Markable that was shown
    text: str | None  # None takes the reading back
    is_confirmed: bool = False  # chosen from the screen, so the student's last digits may differ


@dataclass(frozen=True, slots=True)
class SavedReading:
    before: Override
    after: Override


def reading_of(result: PartResult) -> str | None:
    """Returns what a person read in this answer, if anyone has."""
    return result.override.read_as if result.override and result.override.typed == result.typed else None


def is_unread(store: Store, answer: Markable) -> bool:
    """Whether it is on a script, and a mark may turn on what nobody has yet read there."""
    result = answer.result
    if not answer.response.scan or answer.is_overridden:
        return False
    if reading_of(result) is not None:
        return is_outdated(store, answer)
    is_settled = not result.out_of or (result.hand_mark and result.hand_mark.marks is not None)
    return not is_settled or is_built_on(store, result.item)


def is_built_on(store: Store, item: Item) -> bool:
    """Whether later parts follow through from it, and so need its reading whatever its own mark."""
    return item.part in built_on(questions_by_place(store.exam)[item.entry, item.question])


def is_outdated(store: Store, answer: Markable) -> bool:
    """Whether it was confirmed, and since a regrade fails where the student's own digits may not."""
    if (text := _failing(answer.result)) is None:
        return False
    sheet = one_sheet(store, answer.sheet)
    part, key = next((part, key) for label, part, key in sheet.parts() if label == answer.label)
    # The first test is quick, and spares a whole class the second after a key is corrected.
    return bool(_other_digits(text, part, key)) and turns_on_digits(
        AnsweredSheet.load(store, sheet), answer.label, text
    )


def needs_its_digits(answered: AnsweredSheet, result: PartResult) -> bool:
    """Whether it was confirmed, and has lost marks that the student's own digits might keep."""
    text = _failing(result)
    return text is not None and turns_on_digits(answered, result.label, text)


def _failing(result: PartResult) -> str | None:
    """Returns a confirmed reading that neither has full marks nor is a named mistake."""
    return None if result.mistake or result.marks == result.out_of else _confirmed(result.override)


def turns_on_digits(answered: AnsweredSheet, label: str, text: str) -> bool:
    """Whether some part would do better if the student had written this reading to other digits."""
    question, part, key = answered.find(label)
    if not (others := _other_digits(text, part, key)):
        return False
    alone = replace(answered, sheet=replace(answered.sheet, questions=(question,)))

    @cache
    def worth(*readings: tuple[str, str]) -> dict[str, Fraction]:
        overrides = alone.overrides | {at: replace(_standing(alone, at), read_as=x) for at, x in readings}
        parts = replace(alone, overrides=overrides).marked().parts
        # A review is better than nothing, and worse than any mark.
        return {x.label: place_unit(9) if x.marks is None else x.marks for x in parts}

    confirmed = {
        at: _other_digits(_confirmed(_standing(alone, at)) or "", its_part, its_key)
        for at, its_part, its_key in question.parts()
        if at != label
    }
    now = worth((label, text))
    for style, other in others.items():
        # A student who shortens one number is likely to shorten the rest.
        for rest in ([], [(at, x[style]) for at, x in confirmed.items() if style in x]):
            same, changed = worth((label, text), *rest), worth((label, other), *rest)
            if changed[label] >= now[label] and any(changed[at] > max(now[at], same[at]) for at in now):
                return True
    return False


def _other_digits(text: str, part: Part, key: Key) -> dict[str, str]:
    """Returns, by style, other ways to write the key or the mistake that the text is a rounding of."""
    written = list(_NUMBER.finditer(text))
    if not (written and KINDS[part.kind].is_rounded) or _is_drawn(part, key):
        return {}

    def spelt(numbers: Iterable[Fraction]) -> str:
        texts = (short(x, part) for x in numbers)
        return _NUMBER.sub(lambda _: next(texts), text)

    units = [place_unit(len(x[1] or "") + int(x[2] or 0)) for x in written]
    for answer in (key.answer, *key.mistakes.values()):
        rows = list(zip(answer.numbers, written, units, strict=False))
        is_near = all(2 * abs(number - Fraction(x[0])) <= unit for number, x, unit in rows)
        if is_near and len(answer.numbers) == len(written):
            styles = {
                "exact": answer.exact,
                "a place fewer": spelt(tolerance.roundings(part.tolerance, x)[1] for x in answer.numbers),
                "rounded twice": spelt(
                    tolerance.roundings(part.tolerance, Fraction(x[0]))[1] for x in written
                ),
                "cut short": spelt(math.trunc(number / unit) * unit for number, _, unit in rows),
            }
            return {style: other for style, other in styles.items() if other != text}
    return {}


def _is_drawn(part: Part, key: Key) -> bool:
    return KINDS[part.kind].slots(part, key)[0].plot is not None


def _confirmed(decision: Override | None) -> str | None:
    return decision.read_as if decision and decision.reason.endswith(_CONFIRMED) else None


def reading_progress(store: Store) -> dict[Item, tuple[int, int]]:
    """Returns, for each part with answers on scripts, how many are dealt with and how many are unread."""
    unread: defaultdict[Item, list[bool]] = defaultdict(list)
    for code in scanned_codes(store):
        if is_in_force(store, code) and any(x.scan for x in stored_answers(store, code).values()):
            marked = mark_stored(store, one_sheet(store, code))
            for answer in answers_on(store, marked, marked.parts):
                if answer.response.scan:
                    unread[answer.result.item].append(is_unread(store, answer))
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
        formula = part.answer if name is None else formulas.get(name)
        if formula and not _is_drawn(part, key):  # a point on a grid is not rounded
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
    """Stores all the readings or none, and returns what changed, with any earlier part that waits again."""
    saved = []
    with store.transaction():
        for reading in readings:
            answered = AnsweredSheet.load(store, one_sheet(store, reading.sheet))
            before, text = _standing(answered, reading.label), _tidied(reading.text)
            if text == before.read_as and (reading.is_confirmed or _confirmed(before) is None):
                continue  # as when a form is sent twice
            _require_readable(answered, one_answer(store, reading.sheet, reading.label), reading.version)
            reason = f"Reading taken back by {_who(marker)}."
            if text is not None:
                reason = f"Read from the script by {_who(marker)}, {how}with the key in view."
                reason += _CONFIRMED * reading.is_confirmed
                _require_clear(answered, reading.label, text, keep_unclear)
                if reading.is_confirmed and turns_on_digits(answered, reading.label, text):
                    raise Conflict(f"a mark on sheet {reading.sheet} depends on the exact digits. Type them.")
            saved.append(SavedReading(before, replace(before, read_as=text, reason=reason)))
            add_override(store, saved[-1].after)
            saved += _take_back_confirmed(store, answered, saved[-1].after)
    return saved


def _take_back_confirmed(store: Store, answered: AnsweredSheet, new: Override) -> Iterator[SavedReading]:
    """Has a confirmed part read again, if the new reading may follow from other digits in it."""
    answered = replace(answered, overrides=answered.overrides | {new.label: new})
    for label, _, _ in answered.find(new.label)[0].parts():
        before = _standing(answered, label)
        if label != new.label and (text := _confirmed(before)) and turns_on_digits(answered, label, text):
            reason = f"Reading taken back, as the mark for {new.label} may depend on the exact digits."
            add_override(store, after := replace(before, read_as=None, reason=reason))
            yield SavedReading(before, after)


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

"""Reads one answer and gives it a verdict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from quizgen.kinds import KINDS
from quizgen.kinds.context import reading_context
from quizgen.kinds.kind import WRONG, Judgement
from quizgen.marking.accepting import ACCEPTED, extra_formula, judge_extras
from quizgen.marking.amendments import AmendedPart
from quizgen.marking.by_cell import judge_by_cell
from quizgen.marking.follow_through import (
    Earlier,
    Numbers,
    attempts,
    attempts_by,
    follow_through,
    numeric_kind,
    unless_unread,
)
from quizgen.marking.rounding import judge_rounding
from quizgen.model.exam import DecimalMark
from quizgen.model.question import Part
from quizgen.model.sheet import Key, Variant
from quizgen.model.submission import Response
from quizgen.reading import Blank, Number, Unsure, read_number

_BLANK = Judgement("blank")


def judge_response(
    response: Response,
    part: Part,
    key: Key,
    variant: Variant,
    earlier: Sequence[Earlier],
    decimal_mark: DecimalMark | None,
) -> tuple[Any, Judgement]:
    """Reads an answer, and judges it by the key, then by earlier answers, then by what a regrade accepts."""
    kind, reading = KINDS[part.kind], read_response(response, part, key, decimal_mark)
    if isinstance(reading, Unsure) and key.mistakes and kind.is_rounded and kind.is_one_number(part, key):
        reading = _plain_mistake(response, reading, part, key, variant, earlier) or reading
    judgement = _judge(reading, part, key)
    if earlier and not (kind.is_rounded or judgement.credit or response.doubt):
        # A count is read as a whole number, but the student's own numbers may not give one.
        context = reading_context(replace(part, low=None, high=None), response.decimal_mark or decimal_mark)
        plain = read_number(response.text, context)
        if isinstance(plain, Number) and plain != reading and kind.is_one_number(part, key):
            followed = _second_look(plain, part, key, variant, earlier, WRONG)
            if followed.verdict == "follow_through":
                return plain, followed
    if judgement.verdict == "correct" or isinstance(reading, Blank | Unsure):
        return reading, judgement
    judgement = _second_look(reading, part, key, variant, earlier, judgement)
    if isinstance(part, AmendedPart):
        also = _judge_extras(reading, part, key, variant, earlier)
        judgement = max(judgement, also, key=lambda outcome: outcome.credit)
    return reading, unless_unread(judgement, earlier)


def _second_look(
    reading: Any, part: Part, key: Key, variant: Variant, earlier: Sequence[Earlier], direct: Judgement
) -> Judgement:
    """Looks for an honest cause of an answer that misses the key: an earlier slip, or rounded working."""
    tried = attempts(part, variant, earlier) if earlier else []
    followed = follow_through(reading, part, key, variant, tried, direct)
    whole = judge_rounding(reading, part, key, variant, tried, followed)
    return judge_by_cell(reading, part, key, variant, tried, whole)


def read_response(response: Response, part: Part, key: Key, decimal_mark: DecimalMark | None = None) -> Any:
    """Returns Blank, Unsure, or a reading of the part's kind, whether or not the answer is right."""
    context = reading_context(part, response.decimal_mark or decimal_mark)
    reading = KINDS[part.kind].read(response.text, part, key, context)
    if not response.doubt:
        return reading
    if isinstance(reading, Unsure):
        return Unsure(response.doubt, reading.suggestions)
    return Unsure(response.doubt, () if isinstance(reading, Blank) else (response.text,))


def _judge(reading: Any, part: Part, key: Key) -> Judgement:
    if isinstance(reading, Blank):
        return _BLANK
    if isinstance(reading, Unsure):
        return Judgement("review", note=reading.reason, suggestions=reading.suggestions)
    return KINDS[part.kind].judge(reading, part, key)


def _plain_mistake(
    response: Response, unsure: Unsure, part: Part, key: Key, variant: Variant, earlier: Sequence[Earlier]
) -> Number | None:
    """Returns a number past the part's range as it stands, if it is a known mistake and not a percentage.

    It is taken so only if no other reading could earn anything.
    """
    plain = read_response(response, replace(part, low=None, high=None), key)
    if not isinstance(plain, Number) or not _judge(plain, part, key).mistake:
        return None
    for other in (read_response(Response("", text), part, key) for text in unsure.suggestions):
        if other == plain:
            continue
        if _judge(other, part, key).verdict != "wrong":
            return None
        if _second_look(other, part, key, variant, earlier, WRONG).verdict != "wrong":
            return None
        if isinstance(part, AmendedPart) and _judge_extras(other, part, key, variant, earlier).credit:
            return None
    return plain


def _judge_extras(
    reading: Any, part: AmendedPart, key: Key, variant: Variant, earlier: Sequence[Earlier]
) -> Judgement:
    """Judges by the extra accepted answers, whose formulas earn follow-through as the key's does."""
    best = judge_extras(reading, part.extras, part, key, variant)
    formulas = [extra_formula(x.formula) for x in part.extras if x.formula and earlier and best != ACCEPTED]
    ways = (replace(part, answer=formula, routes=()) for formula in formulas)
    followed = (
        follow_through(reading, x, key, variant, list(attempts_by(x, variant, earlier))) for x in ways
    )
    return max((best, *followed), key=lambda outcome: outcome.credit)


def carried_forward(reading: Any, judgement: Judgement, part: Part, key: Key) -> tuple[Numbers, ...]:
    """Returns the `candidates` of an answer that a later part builds on."""
    unrounded = judgement.unrounded
    kind = numeric_kind(part)
    assert kind is not None  # only these are parents
    if isinstance(reading, Unsure):
        meanings = (read_response(Response("", text), part, key) for text in reading.suggestions)
        return tuple(kind.numbers(meant) for meant in meanings if not isinstance(meant, Blank | Unsure))
    if isinstance(reading, Blank):
        return ()
    if not unrounded and judgement.verdict == "correct":
        unrounded = key.answer.numbers
    elif not unrounded and judgement.mistake in key.mistakes:
        unrounded = key.mistakes[judgement.mistake].numbers
    typed = kind.numbers(reading)
    return (typed, unrounded) if unrounded and unrounded != typed else (typed,)

"""Marks a sheet. Every route (file, browser, paper) ends here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from quizgen.bank.exam import DecimalMark
from quizgen.bank.question import Part
from quizgen.marking.follow_through import Earlier, Numbers, follow_through, numeric_kind, parents
from quizgen.marking.kinds import KINDS
from quizgen.marking.kinds.kind import Judgement
from quizgen.marking.reading.readings import Blank, Context, Unsure
from quizgen.marking.results import Item, PartResult, SheetResult, Verdict
from quizgen.marking.sheet import Key, Sheet, SheetQuestion
from quizgen.marking.submission import Override, Response, Submission

_BLANK = Judgement("blank")
_item = lru_cache(maxsize=4096)(Item)  # one object for the whole class


def answers_that_count(submissions: Iterable[Submission]) -> dict[str, Response]:
    """By label, from submissions given oldest first. An untouched row of a class file says nothing."""
    return {
        response.label: response
        for submission in submissions
        if submission.route != "file" or not submission.is_empty
        for response in submission.responses
    }


def overrides_in_force(decisions: Iterable[Override]) -> dict[str, Override]:
    """By label, from decisions given oldest first."""
    latest = {decision.label: decision for decision in decisions}
    return {label: x for label, x in latest.items() if x.marks is not None or x.read_as is not None}


def mark_sheet(
    sheet: Sheet,
    responses: Mapping[str, Response],
    overrides: Mapping[str, Override] | None = None,
    decimal_mark: DecimalMark | None = None,
) -> SheetResult:
    """`responses` and `overrides` are those in force, by label. With neither, the student is absent."""
    overrides = overrides or {}
    parts = tuple(
        result
        for question in sheet.questions
        for result in _mark_question(question, responses, overrides, decimal_mark)
    )
    total = _total(part.marks for part in parts) if responses or overrides else None
    pending = sum(part.marks is None for part in parts)
    return SheetResult(
        sheet.code, sheet.student, parts, total, _total(part.out_of for part in parts), pending
    )


def _total(marks: Iterable[Fraction | None]) -> Fraction:
    # Whole marks are added as ints, which is many times quicker.
    return Fraction(sum(each.numerator if each.denominator == 1 else each for each in marks if each))


def read_response(response: Response, part: Part, key: Key, decimal_mark: DecimalMark | None = None) -> Any:
    """Blank, Unsure, or a reading of the part's kind. It says nothing about whether the answer is right."""
    context = Context(
        response.decimal_mark or decimal_mark, part.low, part.high, part.log_base, part.kind == "count"
    )
    reading = KINDS[part.kind].read(response.text, part, key, context)
    if not response.doubt:
        return reading
    if isinstance(reading, Unsure):
        return Unsure(response.doubt, reading.suggestions)
    return Unsure(response.doubt, () if isinstance(reading, Blank) else (response.text,))


def _mark_question(
    question: SheetQuestion,
    responses: Mapping[str, Response],
    overrides: Mapping[str, Override],
    decimal_mark: DecimalMark | None,
) -> Iterator[PartResult]:
    variant = question.variant
    uses = parents(variant.question)
    earlier: dict[str, Earlier] = {}
    for label, part, key in question.parts():
        given = responses.get(label) or Response(label, "")
        override = overrides.get(label)
        is_reread = override is not None and override.read_as is not None and override.typed == given.text
        response = Response(label, override.read_as or "") if override and is_reread else given
        reading = read_response(response, part, key, decimal_mark)
        judgement = _judge(reading, part, key)
        unrounded: Numbers = ()
        if judgement.verdict in ("wrong", "partial") and uses[part.name]:
            followed, unrounded = follow_through(
                reading, part, variant, [earlier[x] for x in uses[part.name]]
            )
            judgement = _better(judgement, followed)
        if any(part.name in names for names in uses.values()):
            earlier[part.name] = Earlier(
                label, part, key, judgement, _candidates(reading, part, key, judgement, unrounded)
            )
        result = PartResult(
            label=label,
            item=_item(question.entry, variant.question.id, part.name),
            typed=given.text,
            read_as=getattr(reading, "shown", None),
            verdict=judgement.verdict,
            marks=None if judgement.verdict == "review" else _share(part.marks, judgement.credit),
            out_of=part.marks,
            mistake=judgement.mistake,
            note=judgement.note,
            suggestions=judgement.suggestions,
        )
        yield _overridden(result, override) if override else result


def _share(marks: Fraction, credit: Fraction) -> Fraction:
    return credit if not credit else marks if credit == 1 else marks * credit


def _judge(reading: Any, part: Part, key: Key) -> Judgement:
    if isinstance(reading, Blank):
        return _BLANK
    if isinstance(reading, Unsure):
        return Judgement("review", note=reading.reason, suggestions=reading.suggestions)
    return KINDS[part.kind].judge(reading, part, key)


def _better(direct: Judgement, followed: Judgement) -> Judgement:
    if followed.verdict in ("correct", "follow_through", "review"):
        return followed if followed.verdict == "review" or followed.credit >= direct.credit else direct
    return direct if direct.mistake or direct.note else followed


def _candidates(
    reading: Any, part: Part, key: Key, judgement: Judgement, unrounded: Numbers
) -> tuple[Numbers, ...]:
    kind = numeric_kind(part)
    assert kind is not None  # only these are parents
    if isinstance(reading, Unsure):
        meanings = (read_response(Response("", text), part, key) for text in reading.suggestions)
        return tuple(kind.numbers(each) for each in meanings if not isinstance(each, Blank | Unsure))
    if isinstance(reading, Blank):
        return ()
    if not unrounded and judgement.verdict == "correct":
        unrounded = key.answer.numbers
    elif not unrounded and judgement.mistake in key.mistakes:
        unrounded = key.mistakes[judgement.mistake].numbers
    typed = kind.numbers(reading)
    return (typed, unrounded) if unrounded and unrounded != typed else (typed,)


def _overridden(result: PartResult, override: Override) -> PartResult:
    is_current = override.typed == result.typed
    if override.marks is None:
        return replace(result, override=override) if is_current else result
    marks = min(override.marks, result.out_of)
    if not is_current and marks != result.marks:
        note = f"The answer has changed since its mark was set by hand; it was '{override.typed[:60]}'."
        return replace(result, verdict="review", marks=None, note=note, override=override)
    verdict: Verdict = "wrong" if not marks else "correct" if marks == result.out_of else "partial"
    mistake = None if verdict == "correct" else result.mistake
    return replace(
        result, verdict=verdict, marks=marks, mistake=mistake, note="", suggestions=(), override=override
    )

"""Marks a sheet. Every route (file, browser, paper) ends here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from quizgen.bank.exam import DecimalMark
from quizgen.bank.question import Part
from quizgen.marking.accepting import ACCEPTED, extra_formula, judge_extras
from quizgen.marking.amendments import AmendedPart
from quizgen.marking.follow_through import Earlier, Numbers, follow_through, numeric_kind, parents
from quizgen.marking.kinds import KINDS
from quizgen.marking.kinds.kind import WRONG, Judgement
from quizgen.marking.reading.readings import Blank, Context, Number, Unsure
from quizgen.marking.results import Item, PartResult, SheetResult, Verdict
from quizgen.marking.sheet import Key, Sheet, SheetQuestion, Variant
from quizgen.marking.submission import Override, Response, Submission

_BLANK = Judgement("blank")
_item = lru_cache(maxsize=4096)(Item)  # one object for the whole class


def answers_that_count(submissions: Iterable[Submission]) -> dict[str, Response]:
    """By label, from submissions given oldest first.

    An untouched row of a class file says nothing. Nor does an empty cell about what came by another route:
    a teacher may type in only the answers of a page that was lost.
    """
    answers: dict[str, Response] = {}
    by_other_routes: dict[str, Response] = {}
    for submission in submissions:
        if submission.route != "file":
            by_other_routes |= {each.label: each for each in submission.responses}
            answers |= {each.label: each for each in submission.responses}
        elif not submission.is_empty:
            for each in submission.responses:
                is_given = each.text.strip() or each.doubt
                answers[each.label] = each if is_given else by_other_routes.get(each.label, each)
    return answers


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
        response.decimal_mark or decimal_mark, part.low, part.high, part.log_base, part.is_whole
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
        if isinstance(reading, Unsure) and part.kind == "number" and key.mistakes:
            built_on = [earlier[x] for x in uses[part.name]]
            if plain := _plain_mistake(response, reading, part, key, variant, built_on):
                reading, judgement = plain, _judge(plain, part, key)
        if judgement.verdict in ("wrong", "partial") and uses[part.name]:
            followed, unrounded = follow_through(
                reading, part, variant, [earlier[x] for x in uses[part.name]]
            )
            judgement = _better(judgement, followed)
        if isinstance(part, AmendedPart) and judgement.credit < 1 and not isinstance(reading, Blank | Unsure):
            also, matched = _judge_extras(reading, part, key, variant, [earlier[x] for x in uses[part.name]])
            if also.credit > judgement.credit:
                judgement, unrounded = also, matched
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
        if isinstance(part, AmendedPart) and part.is_credited and (responses or overrides):
            result = _settled(result, part.marks, "Everyone has full marks for this part.")
        if override:
            result = _overridden(result, override)
        if not part.marks and result.marks is None:
            result = replace(result, marks=part.marks, note="This part does not count.", suggestions=())
        if any(part.name in names for names in uses.values()):
            candidates = _candidates(reading, part, key, judgement, unrounded)
            # An unclear answer that has its mark anyway must not keep later parts waiting.
            is_settled = judgement.verdict == "review" and result.marks is not None
            earlier[part.name] = Earlier(label, part, key, WRONG if is_settled else judgement, candidates)
        yield result


def _plain_mistake(
    response: Response, unsure: Unsure, part: Part, key: Key, variant: Variant, earlier: Sequence[Earlier]
) -> Number | None:
    """A number past the part's range may be a percentage, but not if it is a known mistake as it stands.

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
        if earlier and follow_through(other, part, variant, earlier)[0].verdict != "wrong":
            return None
        if isinstance(part, AmendedPart) and _judge_extras(other, part, key, variant, earlier)[0].credit:
            return None
    return plain


def _judge_extras(
    reading: Any, part: AmendedPart, key: Key, variant: Variant, earlier: Sequence[Earlier]
) -> tuple[Judgement, Numbers]:
    """An accepted formula earns follow-through just as the key's does."""
    best = judge_extras(reading, part.extras, part, key, variant)
    formulas = [
        extra_formula(x.formula) for x in part.extras if x.formula and earlier and best[0] != ACCEPTED
    ]
    followed = (follow_through(reading, replace(part, answer=x), variant, earlier) for x in formulas)
    return max((best, *followed), key=lambda each: each[0].credit)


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
    return replace(_settled(result, marks, ""), override=override)


def _settled(result: PartResult, marks: Fraction, note: str) -> PartResult:
    if not result.out_of:  # 0 of 0 says nothing about the answer
        return result
    verdict: Verdict = "wrong" if not marks else "correct" if marks == result.out_of else "partial"
    mistake = None if verdict == "correct" else result.mistake
    return replace(result, verdict=verdict, marks=marks, mistake=mistake, note=note, suggestions=())

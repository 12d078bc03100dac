"""Marks a sheet. Every route (file, browser, paper) ends here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from quizgen.kinds.kind import FULL_CREDIT, NO_CREDIT, WRONG, Judgement
from quizgen.marking.amendments import AmendedPart
from quizgen.marking.by_hand import with_hand_mark
from quizgen.marking.follow_through import Earlier, built_on, parents
from quizgen.marking.judge import carried_forward, judge_response
from quizgen.model.exam import DecimalMark
from quizgen.model.question import Part
from quizgen.model.results import Item, PartResult, SheetResult, with_marks
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.model.slots import Phrase, in_english
from quizgen.model.submission import HandMark, Override, Response

_item = lru_cache(maxsize=4096)(Item)  # one object for the whole class


def mark_sheet(
    sheet: Sheet,
    responses: Mapping[str, Response],
    overrides: Mapping[str, Override] | None = None,
    decimal_mark: DecimalMark | None = None,
    hand_marks: Mapping[str, HandMark] | None = None,
) -> SheetResult:
    """Marks a sheet, given what is in force by label. With no answer and no mark, it is an absence."""
    overrides, hand_marks = overrides or {}, hand_marks or {}
    is_present = bool(responses or overrides) or any(x.gives_marks for x in hand_marks.values())
    parts = tuple(
        result
        for question in sheet.questions
        for result in _mark_question(question, responses, overrides, decimal_mark, hand_marks, is_present)
    )
    return sheet_result(sheet, parts, is_present)


def sheet_result(sheet: Sheet, parts: tuple[PartResult, ...], is_present: bool) -> SheetResult:
    """Adds up a sheet's marks."""
    total = _total(part.marks for part in parts) if is_present else None
    pending = sum(part.marks is None for part in parts)
    return SheetResult(
        sheet.code, sheet.student, parts, total, _total(part.out_of for part in parts), pending
    )


def _total(marks: Iterable[Fraction | None]) -> Fraction:
    # Whole marks are added as ints, which is many times quicker.
    return Fraction(sum(mark.numerator if mark.denominator == 1 else mark for mark in marks if mark))


def _mark_question(
    question: SheetQuestion,
    responses: Mapping[str, Response],
    overrides: Mapping[str, Override],
    decimal_mark: DecimalMark | None,
    hand_marks: Mapping[str, HandMark],
    is_present: bool,
) -> Iterator[PartResult]:
    variant = question.variant
    uses, used = parents(variant.question), built_on(variant.question)
    earlier: dict[str, Earlier] = {}
    for label, part, key in question.parts():
        given = response = responses.get(label) or Response(label, "")
        override = overrides.get(label)
        if override and override.read_as is not None and override.typed == given.text:
            response = Response(label, override.read_as)
        reading, judgement = judge_response(
            response, part, key, variant, [earlier[x] for x in uses[part.name]], decimal_mark
        )
        result = _result(
            given, _item(question.entry, variant.question.id, part.name), part, reading, judgement
        )
        result = _apply_override(result, part, override, is_present)
        if label in hand_marks:
            result = with_hand_mark(result, part, given, hand_marks[label])
        if part.name in used:
            # An unclear answer that has its mark anyway must not keep later parts waiting.
            is_settled = judgement.verdict == "review" and result.marks is not None
            candidates = carried_forward(reading, judgement, part, key)
            carried = WRONG if is_settled else judgement
            earlier[part.name] = Earlier(label, part, key, carried, candidates, response.is_unread)
        yield result


def _result(given: Response, item: Item, part: Part, reading: object, judgement: Judgement) -> PartResult:
    return PartResult(
        label=given.label,
        item=item,
        typed=given.text,
        read_as=getattr(reading, "shown", None),
        verdict=judgement.verdict,
        marks=None if judgement.verdict == "review" else _share(part.marks, judgement.credit),
        out_of=part.marks,
        mistake=judgement.mistake,
        note=in_english(judgement.note),
        note_phrase=judgement.note if isinstance(judgement.note, Phrase) else None,
        suggestions=judgement.suggestions,
    )


def _apply_override(
    result: PartResult, part: Part, override: Override | None, is_present: bool
) -> PartResult:
    """Applies the teacher's decisions: full marks for all, a mark set by hand, or a dropped part."""
    if isinstance(part, AmendedPart) and part.is_credited and is_present:
        result = with_marks(result, part.marks, Phrase("note", "credited"))
    if override:
        result = _with_override(result, override)
    if result.marks is None and not part.marks:
        result = replace(
            result, marks=part.marks, note="This part does not count.", note_phrase=None, suggestions=()
        )
    return result


def _share(marks: Fraction, credit: Fraction) -> Fraction:
    return marks if credit is FULL_CREDIT else credit if credit is NO_CREDIT else marks * credit


def _with_override(result: PartResult, override: Override) -> PartResult:
    is_current = override.typed == result.typed
    if override.marks is None:
        return replace(result, override=override) if is_current else result
    marks = min(override.marks, result.out_of)
    if not is_current and marks != result.marks:
        note = f"The answer has changed since its mark was set by hand; it was '{override.typed[:60]}'."
        return replace(result, verdict="review", marks=None, note=note, note_phrase=None, override=override)
    return replace(with_marks(result, marks), override=override)

"""Lays a person's marking of an answer over what the rules gave it."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from quizgen.kinds import KINDS
from quizgen.marking.amendments import rules_of
from quizgen.model.question import Part
from quizgen.model.results import PartResult, with_marks
from quizgen.model.submission import HandMark, Response

_CHANGED = "The answer has changed since it was marked by hand."


def with_hand_mark(result: PartResult, part: Part, given: Response, mark: HandMark) -> PartResult:
    """Applies a marking to the answer that it was given for. An override, or credit for all, outranks it."""
    is_outranked = is_overridden(result) or rules_of(part)[0] or not part.marks
    if mark.answer != given.digest:
        is_read_anew = result.override is not None and result.override.typed == result.typed
        if is_outranked or is_read_anew or not mark.gives_marks:
            return result
        as_typed = () if KINDS[part.kind].is_marked_by_hand else (result.typed.strip() or "-",)
        waiting = replace(result, verdict="review", marks=None, note=_CHANGED, note_phrase=None)
        return replace(waiting, suggestions=result.suggestions or as_typed)
    marks = mark.marks
    if marks is None and mark.rubric is not None:
        marks = ticked_marks(part, mark.rubric, result.marks)
    if marks is None or is_outranked:
        return replace(result, hand_mark=mark)
    marks = max(Fraction(0), min(marks, part.marks))
    if marks != result.marks or KINDS[part.kind].is_marked_by_hand:
        result = with_marks(result, marks)
    if result.override and result.override.typed != result.typed:
        result = replace(result, override=None)
    return replace(result, hand_mark=mark)


def is_overridden(result: PartResult) -> bool:
    """Whether the teacher has set this very answer's mark with an override."""
    override = result.override
    return override is not None and override.marks is not None and override.typed == result.typed


def ticked_items(result: PartResult) -> tuple[str, ...] | None:
    """Returns the names of the ticked items, if a marker ticked them and that marking counts."""
    mark = result.hand_mark
    has_counted = mark and result.out_of and result.marks is not None and not is_overridden(result)
    return mark.rubric if mark and has_counted else None


def ticked_marks(part: Part, names: Collection[str], by_rules: Fraction | None) -> Fraction | None:
    """Adds the ticked items to the rules' mark. A written answer starts from 0, or from full marks
    if its rubric can only take marks away."""
    start = by_rules
    if KINDS[part.kind].is_marked_by_hand:
        credits = [item.credit for item in part.rubric]
        start = part.marks if credits and max(credits) <= 0 > min(credits) else Fraction(0)
    if start is None:
        return None
    return start + part.marks * sum(item.credit for item in part.rubric if item.name in names)

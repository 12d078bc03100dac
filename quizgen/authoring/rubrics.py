"""Finds rubrics that are missing, or that do not fit their part's marks."""

from collections.abc import Iterator
from fractions import Fraction

from quizgen.authoring.samples import Finding
from quizgen.kinds import KINDS
from quizgen.model.question import Part, Question
from quizgen.support.numbers import marks_number


def rubric_findings(question: Question) -> Iterator[Finding]:
    for part in question.parts:
        if KINDS[part.kind].is_marked_by_hand:
            yield from _part_findings(part)


def _part_findings(part: Part) -> Iterator[Finding]:
    place = f"parts.{part.name}"
    if not part.model_answer:
        yield Finding(place, "there is no 'model_answer' for markers and students. Add one.", is_fault=False)
    most = sum((item.credit for item in part.rubric if item.credit > 0), Fraction(0))
    given = f"its items give {marks_number(most * part.marks)} of the part's {marks_number(part.marks)} marks"
    if not part.rubric:
        yield Finding(place, "there is no 'rubric', so markers may differ. Add one.", is_fault=False)
    elif 0 < most < 1:
        yield Finding(f"{place}.rubric", f"{given}, so no answer can earn them all. Change one or the other.")
    elif most > 1:
        yield Finding(f"{place}.rubric", f"{given}. No answer will get more than the part's.", is_fault=False)
    elif not any(item.credit for item in part.rubric):
        yield Finding(f"{place}.rubric", "no item gives or takes marks. Add one that does.")

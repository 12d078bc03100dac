"""Estimates how long a paper takes, by a rule of thumb."""

import math

from quizgen.kinds import KINDS
from quizgen.model.question import Part
from quizgen.model.sheet import Key, Sheet

RULE = (
    "1 to read each question, 1 to 3 for a calculation by the question's level, "
    "1 for each two lines of writing, and 1 for any other part"
)
_FURTHER_NUMBER = 0.25  # of a calculation, since a list repeats one method


def minutes(sheet: Sheet) -> int:
    parts = (
        _minutes(part, key, placed.variant.question.difficulty)
        for placed in sheet.questions
        for _, part, key in placed.parts()
    )
    return math.ceil(len(sheet.questions) + sum(parts))


def _minutes(part: Part, key: Key, difficulty: int) -> float:
    kind = KINDS[part.kind]
    if lines := sum(slot.lines for slot in kind.slots(part, key) if slot.type == "prose"):
        return lines / 2
    if not kind.is_calculated:
        return 1
    further = 0 if part.variables else max(len(key.answer.digits) - 1, 0)
    return difficulty * (1 + _FURTHER_NUMBER * further)

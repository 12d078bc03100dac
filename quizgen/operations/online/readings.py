"""Tells a student how an answer is being read. Nothing here is judged, so nothing depends on the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from quizgen.bank.exam import DecimalMark
from quizgen.marking.judge import read_response
from quizgen.marking.reading.readings import Blank, Unsure
from quizgen.marking.sheet import Sheet
from quizgen.marking.submission import Response

LONGEST_ANSWER = 1_000  # characters; past the reader's limit, so that the student is told why it is too long


@dataclass(frozen=True, slots=True)
class Reading:
    state: Literal["blank", "read", "unsure"]
    text: str = ""  # what was read, or why nothing could be
    suggestions: tuple[str, ...] = ()


def read_answers(
    sheet: Sheet, answers: Mapping[str, str], decimal_mark: DecimalMark | None = None
) -> dict[str, Reading]:
    """By label. It uses no sympy, so any thread may call it."""
    return {
        label: _described(read_response(Response(label, answers[label]), part, key, decimal_mark))
        for label, part, key in sheet.parts()
        if label in answers
    }


def _described(reading: object) -> Reading:
    if isinstance(reading, Blank):
        return Reading("blank")
    if isinstance(reading, Unsure):
        return Reading("unsure", reading.reason, reading.suggestions)
    return Reading("read", getattr(reading, "shown", ""))

"""Which boxes of a cloze question belong to which part, and the answer that they make together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from quizgen.bank.question import Part, Tolerance
from quizgen.formula.printing import decimal_places
from quizgen.marking.sheet import OPTION_LETTERS, Key, SheetQuestion
from quizgen.marking.submission import Response

# Moodle reports a choice by its text, so each option's text starts with its letter.
OPTION_MARK = "({})"
_PICK = re.compile(r"(?:^|; )\(([A-Z])\)")
FIRST_BOX = re.compile(r"(\D{1,30})1(\s?[:：])")  # "part 1:", in the student's language
_NO_REPLY = ("", "-")


def typeable(tolerance: Tolerance, key: Fraction) -> Tolerance:
    """No decimal is within 0 of a third, so such a key is judged by its rounding instead."""
    if tolerance.allowance(key) == 0 and decimal_places(key) is None:
        return replace(tolerance, absolute=None, relative=None)
    return tolerance


def is_typed_whole(part: Part, key: Key) -> bool:
    """Whether a list has one box for all its numbers: a box for each would say how many there are."""
    numbers = key.answer.numbers
    return not numbers or (
        not part.ordered and key.answer.width == 1 and all(x.denominator == 1 for x in numbers)
    )


def box_count(part: Part, key: Key) -> int:
    if part.kind == "list" and not is_typed_whole(part, key):
        return len(key.answer.numbers)
    return 2 if part.kind == "formula" else 1


def read_reply(reply: str, placed: SheetQuestion) -> list[Response]:
    """From a cell such as `part 1: 0.75; part 2: ; part 3: (A) One; (C) Three`."""
    parts = list(placed.parts())
    boxes = _boxes(reply.strip(), sum(box_count(part, key) for _, part, key in parts))
    if boxes is None:
        doubt = "Moodle's reply does not have the boxes that this question was exported with."
        return [Response(label, reply, doubt) for label, _, _ in parts]
    unread = iter(boxes)
    return [_response(x, part, key, list(islice(unread, box_count(part, key)))) for x, part, key in parts]


def _boxes(reply: str, count: int) -> list[str] | None:
    if reply in _NO_REPLY:
        return [""] * count
    if not (first := FIRST_BOX.match(reply)):
        return None
    pieces = re.split(rf"(?:^|; ){re.escape(first[1])}(\d{{1,4}}){re.escape(first[2])}", reply)
    if pieces[1::2] != [str(number) for number in range(1, count + 1)]:
        return None
    return [box.strip() for box in pieces[2::2]]


def _response(label: str, part: Part, key: Key, boxes: Sequence[str]) -> Response:
    if not any(boxes):
        return Response(label, "")
    if key.options:
        return _picks(label, key, boxes[0])
    if part.kind == "formula":
        formula, value = boxes
        doubt = "" if formula else "The formula is missing, but its value is given."
        return Response(label, formula or value, doubt)
    text = _joined(boxes, key.answer.width) if len(boxes) > 1 else boxes[0]
    is_rounded = any(typeable(part.tolerance, x) != part.tolerance for x in key.answer.numbers)
    doubt = "Moodle asked for a rounded answer, but this part's tolerance is 0." if is_rounded else ""
    # The question asks for a decimal point, whatever the exam's own decimal mark is.
    return Response(label, text, doubt, decimal_mark=None if "," in text else ".")


def _picks(label: str, key: Key, box: str) -> Response:
    letters = _PICK.findall(box)
    is_clear = letters and letters == [x for x in OPTION_LETTERS[: len(key.options)] if x in letters]
    quoted = {letter for option in key.options for letter in _PICK.findall(f" {option.text}")}
    if not is_clear or quoted.intersection(letters[1:]):
        return Response(label, box, "It is not clear from Moodle's reply which options were chosen.")
    return Response(label, ",".join(letters))


def _joined(boxes: Sequence[str], width: int) -> str:
    if width == 1:
        return "; ".join(boxes)
    return "; ".join(f"({'; '.join(boxes[at : at + width])})" for at in range(0, len(boxes), width))

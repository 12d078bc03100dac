"""Which boxes of a cloze question belong to which part, and the answer that they make together."""

import re
from collections.abc import Sequence
from itertools import islice

from quizgen.kinds import KINDS, has_written_part
from quizgen.lms.moodle.essays import read_essay
from quizgen.model.question import Part
from quizgen.model.sheet import OPTION_LETTERS, Key, SheetQuestion
from quizgen.model.submission import Response

# Moodle reports a choice by its text, so each option's text starts with its letter.
OPTION_MARK = "({})"
_PICK = re.compile(r"(?:^|; )\(([A-Z])\)")
FIRST_BOX = re.compile(r"(\D{1,30})1(\s?[:：])")  # "part 1:", in the student's language
_NO_REPLY = ("", "-")


def read_reply(reply: str, placed: SheetQuestion) -> list[Response]:
    """Reads the responses from a cell such as `part 1: 0.75; part 2: ; part 3: (A) One; (C) Three`."""
    if has_written_part(placed.variant.question):
        return read_essay(reply, placed)
    parts = list(placed.parts())
    counts = {label: KINDS[part.kind].lms_form(part, key).field_count for label, part, key in parts}
    boxes = _boxes(reply.strip(), sum(counts.values()))
    if boxes is None:
        doubt = "Moodle's reply does not have the boxes that this question was exported with."
        return [Response(label, reply, doubt) for label, _, _ in parts]
    unread = iter(boxes)
    return [_response(x, part, key, list(islice(unread, counts[x]))) for x, part, key in parts]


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
    return KINDS[part.kind].lms_response(label, boxes, part, key)


def _picks(label: str, key: Key, box: str) -> Response:
    letters = _PICK.findall(box)
    is_clear = letters and letters == [x for x in OPTION_LETTERS[: len(key.options)] if x in letters]
    quoted = {letter for option in key.options for letter in _PICK.findall(f" {option.text}")}
    if not is_clear or quoted.intersection(letters[1:]):
        return Response(label, box, "It is not clear from Moodle's reply which options were chosen.")
    return Response(label, ",".join(letters))

"""A question with a written part as one Moodle essay, and the reply to it.

A cloze question cannot hold an essay, and Moodle would draw a separate essay with other numbers. So all the
parts share one box, each after its letter, and quizgen parts them again when the responses come back.
"""

import re
from collections.abc import Sequence

from quizgen.model.sheet import SheetQuestion
from quizgen.model.submission import Response

_MOST_LINES, _LINES_STEP = 40, 5  # Moodle's form offers these heights
_UNCLEAR = "The reply does not have each part's letter once, as in [a], so all of it is shown."


def response_template(letters: Sequence[str]) -> str:
    """Returns what the box holds at first."""
    return "".join(f"[{letter}] \n\n" for letter in letters) if len(letters) > 1 else ""


def box_lines(lines: int) -> int:
    return min(_MOST_LINES, -(-lines // _LINES_STEP) * _LINES_STEP)


def read_essay(reply: str, placed: SheetQuestion) -> list[Response]:
    """Reads the responses from a cell such as `[a] 0.75 [b] Because ...`."""
    labels, reply = [label for label, _, _ in placed.parts()], reply.strip()
    if reply in ("", "-"):
        return [Response(label, "") for label in labels]
    if len(labels) == 1:
        return [Response(labels[0], reply)]
    letters = [label[-1] for label in labels]
    letter = rf"\[([a-{letters[-1]}])\]"
    # An answer may speak of "[a]" within a line, but some downloads run all the lines together.
    for pattern in (rf"(?m)^[ \t]*{letter}", letter):
        before, *pieces = re.split(pattern, reply)
        if not before and pieces[::2] == letters:
            return [Response(label, text.strip()) for label, text in zip(labels, pieces[1::2], strict=True)]
    return [Response(label, reply, _UNCLEAR) for label in labels]

"""Checks the names that a student put on a list's numbers, which are marked by position alone."""

import re
from itertools import pairwise

from quizgen.reading.doubts import Doubt

_NAME = r"[^\W\d]\w*"
_LABEL = re.compile(
    rf"\(((?:{_NAME}[,;] ?)+{_NAME})\) ?[=≈:]"  # (FPR, TPR) = ...
    rf"|({_NAME})\)? ?[=≈:]"
    rf"|(?<=[0-9%] )({_NAME})(?=[,;)]|$)"  # 0.25 FPR
)
_NUMBERED = re.compile(r"([^\W\d]+)([0-9]+)")


def _simplified(text: str) -> str:
    return re.sub(r"[_{}]", "", text).casefold()


def refuse_disorder(text: str, asked: str) -> None:
    """Labels must count up, as in `w1, w2` and `x, y`, or be in the order in which `asked` names them."""
    labels = [
        name for match in _LABEL.findall(text) for name in re.findall(_NAME, _simplified("".join(match)))
    ]
    names = list(dict.fromkeys(labels))
    if len(names) < 2:
        return
    last_named = {name: at for at, name in enumerate(re.findall(_NAME, _simplified(asked)))}

    def follows(first: str, second: str) -> bool:
        a, b = _NUMBERED.fullmatch(first), _NUMBERED.fullmatch(second)
        if a and b and a[1] == b[1]:
            return int(a[2]) < int(b[2])
        if first in last_named and second in last_named:
            return last_named[first] < last_named[second]
        return len(first) == len(second) == 1 and ord(second) - ord(first) == 1

    is_regular = labels == names * (len(labels) // len(names))  # each point names its coordinates alike
    if not (is_regular and all(follows(*pair) for pair in pairwise(names))):
        raise Doubt("Its labels may not be in the order that the question asks for.")

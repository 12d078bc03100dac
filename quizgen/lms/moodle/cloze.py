"""Moodle's cloze fields, such as {2:NUMERICAL:=0.75:0.001~%0%0.6:0.001#That is recall}.

Moodle imports a malformed field without complaint and shows it to students, key and all.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from quizgen.kinds.boxes import NumberBox, TextBox
from quizgen.kinds.tolerance import accepts
from quizgen.lms.bands import Band, bands, decimal_text, places_needed
from quizgen.support.numbers import round_half_away

_SPARE_PLACES = 6  # beyond those asked for, up to which an answer is judged exactly as quizgen would
_PERCENT_PLACES = 5  # as many as Moodle stores
# Moodle makes a box as wide as its longest answer. These match nothing new, and hide the key's length.
_NUMBER_PADDING = "%0%-0.987654321012:0"
_TEXT_PADDING = f"%0%{'*' * 30}"


class Outcome(NamedTuple):
    credit: Fraction
    feedback: str = ""  # HTML


_RIGHT = Outcome(Fraction(1))


def escape(html: str) -> str:
    """Escapes an option or its feedback. Moodle decodes entities once, and unescapes only # and }."""
    text = re.sub(r"\\\Z", "&#92;", without_emoticons(html).replace("&", "&amp;").replace("~", "&#126;"))
    return text.replace("#", r"\#").replace("}", r"\}")


def outside_fields(html: str) -> str:
    """Returns the same HTML, with nothing that Moodle would take for a field or for its placeholder."""
    return re.sub(r"\{(?=\d*:|#)", "&#123;", without_emoticons(html))


def without_emoticons(html: str) -> str:
    """Stops Moodle from showing text as emoticons.

    By default Moodle shows (h) as a heart, and P(y) and f(n) outside maths with a thumb.
    """
    return re.sub(r"(?<!\\)\((?=[hyn ]\))", "&#40;", html)


def number_field(weight: int, box: NumberBox, outcomes: Mapping[str, Outcome]) -> str:
    """Returns a numerical field.

    The first alternative that matches wins, and the first that is right is shown as the answer.
    """
    shown = round_half_away(box.key, places_needed(box.tolerance, box.key))
    right = [Band(shown, shown)] if accepts(box.tolerance, box.key, shown) else []
    right += _bands(box, box.key)
    wrong = [(band, outcomes[name]) for name, value in box.mistakes.items() for band in _bands(box, value)]
    ranked = [*((band, _RIGHT) for band in dict.fromkeys(right)), *_overlaps(wrong), *wrong]
    alternatives = [
        _alternative(f"{decimal_text((low + high) / 2)}:{decimal_text((high - low) / 2)}", outcome)
        for (low, high), outcome in ranked
    ]
    return _field(weight, "NUMERICAL", [*alternatives, _NUMBER_PADDING])


def _bands(box: NumberBox, value: Fraction) -> list[Band]:
    return bands(box.tolerance, value, places_needed(box.tolerance, value) + _SPARE_PLACES)


def _overlaps(wrong: Sequence[tuple[Band, Outcome]]) -> Iterator[tuple[Band, Outcome]]:
    """Yields the ranges where two mistakes overlap.

    An answer that fits two mistakes is blamed on neither, and has the lesser credit.
    """
    for (one, first), (other, second) in combinations(sorted(wrong, key=lambda pair: pair[1].credit), 2):
        shared = Band(max(one.low, other.low), min(one.high, other.high))
        if shared.low <= shared.high and first != second:
            yield shared, Outcome(first.credit)


def text_field(weight: int, box: TextBox, outcomes: Mapping[str, Outcome]) -> str:
    ranked = [(text, _RIGHT) for text in box.right]
    for name in sorted(box.mistakes, key=lambda name: outcomes[name].credit):
        ranked += [(text, outcomes[name]) for text in box.mistakes[name]]
    alternatives = [_alternative(_pattern(text), outcome) for text, outcome in ranked]
    return _field(weight, "SHORTANSWER", [*alternatives, _TEXT_PADDING])


def unmarked_field(answer: str, note: str) -> str:
    """Returns a box that is worth nothing in Moodle.

    What is typed in it still reaches the responses report.
    """
    return _field(0, "SHORTANSWER", [f"={_pattern(answer)}", f"{_TEXT_PADDING}#{escape(note)}"])


def _pattern(text: str) -> str:
    """Escapes a short answer's pattern.

    Unlike an option, this is compared with what is typed, so no entity may be left in it.
    """
    text = text.replace("&", "&amp;").replace("*", r"\*").replace("#", r"\#").replace("}", r"\}")
    text = text.replace("~", "&#126;")
    return f"{text} " if text.endswith(("\\", "&amp;")) else text  # or it would escape what follows


def choice_field(weight: int, options: Iterable[tuple[str, Outcome]]) -> str:
    """Returns a field of radio buttons, since a drop-down list cannot show maths."""
    return _field(weight, "MULTICHOICE_V", [_alternative(escape(html), outcome) for html, outcome in options])


def multiple_field(weight: int, options: Sequence[tuple[str, Outcome]], cost: Fraction) -> str:
    """Returns a field of tick boxes.

    Moodle shares the marks among the right ticks, and a wrong one takes off `cost`. The wrong ones together
    must cost them all, or ticking everything would score.
    """
    cost = max(cost, Fraction(1, max(1, sum(outcome.credit != 1 for _, outcome in options))))
    alternatives = [
        _alternative(escape(html), outcome if outcome.credit == 1 else Outcome(-cost, outcome.feedback))
        for html, outcome in options
    ]
    return _field(weight, "MULTIRESPONSE", alternatives)


def _alternative(answer: str, outcome: Outcome) -> str:
    percent = Fraction(math.floor(outcome.credit * 100 * 10**_PERCENT_PLACES), 10**_PERCENT_PLACES)
    credit = "=" if outcome.credit == 1 else f"%{decimal_text(percent)}%"
    return f"{credit}{answer}#{escape(outcome.feedback)}" if outcome.feedback else f"{credit}{answer}"


def _field(weight: int, kind: str, alternatives: Iterable[str]) -> str:
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"

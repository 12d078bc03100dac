"""Finds in a question's own wording what may follow a number in an answer: its nouns, and the % sign."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from quizgen.model.question import Part

_MATHS = re.compile(r"\$\$.*?\$\$|\$[^\s$][^$]*(?<!\s)\$(?!\d)", re.DOTALL)
_FIELD = re.compile(r"<<(?:(?!<<).)*?>>|<%(?:(?!<%).)*?%>", re.DOTALL)
_QUOTED = re.compile(r"""(["'])(.*?)\1""")
_UPRIGHT = re.compile(r"\\(?:text|mathrm)\{([^{}]*)\}")
# A single letter is more likely a symbol than a unit, unless it follows a number, "in" or a slash.
_NOUN = re.compile(r"[^\W\d_]-[^\W\d_]+|[^\W\d_]{2,}|(?:(?<=[0-9] )|(?<=\bin )|(?<=[a-z]/))(?!a)[^\W\d_]")
_PERCENT = re.compile(r"(?i)per ?cent(?!ile)|(?<![0-9])(?<![0-9] )%")
_LOGARITHM_UNITS = {"e": {"nats"}, "2": {"bits", "shannons"}}


def words_in(*sources: object) -> frozenset[str]:
    """Returns the words of some texts, which may be inside lists and tables."""
    return frozenset(word for text in _texts(sources) for word in _NOUN.findall(_prose(text)))


def with_units(part: Part, question_words: frozenset[str]) -> Part:
    """Returns the part with the words that may follow its answer, and whether it asks for a percentage."""
    if part.unit and part.unit != "%":
        return part
    nouns = question_words | words_in(part.ask.source) | _LOGARITHM_UNITS.get(str(part.log_base), set())
    in_percent = part.unit == "%" or (part.high == 100 and asks_for_percentage(part))
    return replace(part, nouns=nouns, in_percent=in_percent)


def asks_for_percentage(part: Part) -> bool:
    return part.unit == "%" or _PERCENT.search(_prose(part.ask.source)) is not None


def _prose(source: str) -> str:
    """Returns a text with a 0 for each field and formula, followed by any words that those print."""
    text = _FIELD.sub(lambda field: " ".join(["0", *(x for _, x in _QUOTED.findall(field[0]))]), source)
    return _MATHS.sub(lambda maths: " ".join(["0", *map(str.strip, _UPRIGHT.findall(maths[0]))]), text)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item)

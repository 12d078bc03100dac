"""Tells the readers what they may know about a part. It is all on the sheet, and none of it is the key."""

from functools import lru_cache

from quizgen.model.exam import DecimalMark
from quizgen.model.question import Part
from quizgen.reading import Context

# The first rules passed over these whatever the question said. Exams issued under them still do.
_FIRST_RULES_UNITS = (
    "bit nat shannon pair point sample example instance item case message email patient image observation "
    "parameter param weight neuron unit layer node step epoch iteration update batch fold model fit class "
    "cluster feature token symbol pixel px channel prediction error mistake degree deg radian rad people "
    "row time true false positive negative ordered trainable dollar euro pound leaf word line"
)


def reading_context(part: Part, decimal_mark: DecimalMark | None = None) -> Context:
    nouns = part.nouns if part.rules > 1 else _with_first_units(part.nouns)
    unit = "" if part.in_percent else part.unit
    return Context(decimal_mark, part.low, part.high, part.log_base, False, unit, nouns, part.in_percent)


@lru_cache(maxsize=256)
def _with_first_units(nouns: frozenset[str]) -> frozenset[str]:
    return nouns.union(_FIRST_RULES_UNITS.split())

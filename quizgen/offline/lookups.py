"""Writes a part's lookup as the JSON that checking.js reads."""

from collections.abc import Mapping
from decimal import Context
from fractions import Fraction
from typing import Any

from quizgen.documents.wording import Wording
from quizgen.kinds import KINDS
from quizgen.kinds.kind import Judgement
from quizgen.kinds.lookup import Known, Lookup, Pattern, Ranges, accepted_ranges
from quizgen.marking.follow_through import Numbers, parents
from quizgen.marking.margins import carried_margins, working_margins
from quizgen.model.exam import DecimalMark
from quizgen.model.question import Part
from quizgen.model.sheet import Key, Variant
from quizgen.model.slots import Phrase

_DIGITS = Context(prec=14)  # as many as reading.js keeps, so that an end of a range stays inside it
_LARGEST = 1e308
_NOISE = Fraction(1, 10**11)  # what a browser's arithmetic may lose


def part_json(
    part: Part, key: Key, variant: Variant, words: Wording, decimal_mark: DecimalMark | None
) -> dict[str, Any]:
    """Returns how to read an answer, what is known, and which answers the page cannot decide."""
    lookup = KINDS[part.kind].lookup(part, key)
    outcomes: list[Judgement] = []

    def index(judgement: Judgement) -> int:
        if judgement not in outcomes:
            outcomes.append(judgement)
        return outcomes.index(judgement)

    def known(x: Known) -> dict[str, Any]:
        spare = {} if x.spare is None else {"spare": _pattern(x.spare)}
        return {"outcome": index(x.judgement), "pattern": _pattern(x.pattern), **spare}

    uses = parents(variant.question)[part.name]
    return {
        "marks": float(part.marks),
        "reader": lookup.reader,
        "context": {
            "mark": decimal_mark,
            "log": part.log_base,
            "unit": part.unit,
            "percent": part.in_percent,
            "whole": lookup.whole,
            "share": part.high == 1 and not lookup.points,
        },
        "texts": [[text, index(judgement)] for text, judgement in lookup.texts.items()],
        "known": list(map(known, lookup.known)),
        "clues": list(map(known, lookup.clues)),
        "otherwise": index(lookup.otherwise),
        "outcomes": [_outcome(judgement, part, words) for judgement in outcomes],
        "ordered": lookup.ordered,
        "shares": lookup.shares,
        "points": [{name: float(x) for name, x in point.items()} for point in lookup.points],
        "needed": lookup.needed,
        "stops": [list(map(_number, axis)) for axis in lookup.stops],
        "exact": [list(map(_number, item)) for item in lookup.right],
        "parents": [at for at, x in enumerate(variant.question.parts) if x.name in uses],
        **(_margins(lookup, part, key, variant, bool(uses)) if lookup.right else {}),
    }


def _margins(lookup: Lookup, part: Part, key: Key, variant: Variant, has_parents: bool) -> dict[str, Any]:
    """Returns patterns of the answers that rounded working may explain, and rounded earlier answers too."""
    working = working_margins(part, key, variant)
    found = {"near": _around(lookup, part, key, working)}
    if has_parents:
        carried = carried_margins(part, key, variant)
        if carried is None:
            return found | {"carried": [[[] for _ in item] for item in lookup.right]}
        whole = 0 if KINDS[part.kind].is_rounded else Fraction(1, 2)  # a count may be rounded to a whole
        both = tuple(a + b + (whole if b else 0) for a, b in zip(working, carried, strict=True))
        found["carried"] = _around(lookup, part, key, both)
    return found


def _around(lookup: Lookup, part: Part, key: Key, margins: Numbers) -> list[Any]:
    by_number: Mapping[Fraction, Fraction] = dict(sorted(zip(key.answer.numbers, margins, strict=True)))

    def ranges(number: Fraction) -> Ranges:
        margin = by_number.get(number, Fraction(0))
        wide = max(margin, abs(number) * _NOISE, _NOISE * (not number))
        ends = {number - margin, number + margin} if KINDS[part.kind].is_rounded else ()
        return [
            (number - wide, number + wide),
            *(x for end in ends for x in accepted_ranges(part.tolerance, end)),
        ]

    return _pattern([list(map(ranges, item)) for item in lookup.right])


def _outcome(judgement: Judgement, part: Part, words: Wording) -> dict[str, Any]:
    note = judgement.note
    return {
        "verdict": judgement.verdict,
        "marks": float(part.marks * judgement.credit),
        "mistake": judgement.mistake,
        "note": note.text(words) if isinstance(note, Phrase) else note,
    }


def _pattern(pattern: Pattern) -> list[Any]:
    return [[[(_number(low), _number(high)) for low, high in x] for x in item] for item in pattern]


def _number(number: Fraction) -> float:
    return max(-_LARGEST, min(_LARGEST, float(_DIGITS.divide(number.numerator, number.denominator))))

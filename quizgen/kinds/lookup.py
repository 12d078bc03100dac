"""A part's answers with their judgements, worked out in advance for a page that can only look them up."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from quizgen.kinds.tolerance import accepts
from quizgen.model.question import Tolerance
from quizgen.support.numbers import place_unit

if TYPE_CHECKING:
    from quizgen.kinds.kind import Judgement

Ranges = Sequence[tuple[Fraction, Fraction]]  # both ends are included; with none, anything fits
Pattern = Sequence[Sequence[Ranges]]  # for each item of an answer, for each of its numbers
Items = Sequence[tuple[Fraction, ...]]

_TINY = Fraction(1, 10**300)  # as near to 0 as a browser's numbers safely go


@dataclass(frozen=True, slots=True)
class Known:
    judgement: "Judgement"
    pattern: Pattern
    spare: Pattern | None = None  # items that may be given as well, and count for nothing


@dataclass(frozen=True, slots=True)
class Lookup:
    """The first text, or else the first pattern, that fits an answer decides it."""

    reader: Literal["text", "number", "list", "cells", "formula"]  # its name in reading.js
    otherwise: "Judgement"
    texts: Mapping[str, "Judgement"] = field(default_factory=dict)
    known: Sequence[Known] = ()
    right: Items = ()  # the key's numbers, if an answer near them may come of rounding
    ordered: bool = True
    shares: bool = False  # whether each item that fits the first pattern earns its share
    clues: Sequence[Known] = ()  # name the mistake in an answer that earns such shares
    points: Sequence[Mapping[str, Fraction]] = ()  # a formula is read as its values at these
    needed: int = 0  # how many of the points it must have a value at
    stops: Sequence[Sequence[Fraction]] = ()  # on each axis; nothing is known of points between them
    whole: bool = False  # whether its numbers are counts, in which 1.040 may be over a thousand


def accepted_ranges(tolerance: Tolerance, key: Fraction) -> Ranges:
    """Returns just the numbers that `accepts` takes for this key."""
    places = tolerance.places_for(key)
    reach = tolerance.allowance(key)
    reach = place_unit(places) if reach is None else reach
    low, high = key - reach, key + reach
    found = [(low, high)]
    if key and low <= 0 <= high:
        found = [(a, b) for a, b in ((low, -_TINY), (_TINY, high)) if a <= b]
    for unit in map(place_unit, {places - 1, min(tolerance.places, places - 1)}):
        below = math.floor(key / unit) * unit
        found += [
            (x, x) for x in (below, below + unit) if not low <= x <= high and accepts(tolerance, key, x)
        ]
    return found


def pattern_of(items: Items, tolerance: Tolerance) -> Pattern:
    return [[accepted_ranges(tolerance, number) for number in item] for item in items]


def zones(
    ranges: Iterable[tuple[Fraction, Fraction]], judge: Callable[[Fraction], "Judgement"]
) -> Iterator[Known]:
    """Cuts ranges of one number where they overlap, and judges each piece. Single numbers come first."""
    ranges = list(ranges)
    cuts = sorted({end for ends in ranges for end in ends})
    places = {cut: at for at, cut in enumerate(cuts)}
    covered = {at for low, high in ranges for at in range(places[low], places[high])}
    pieces = {at: judge((a + b) / 2) for at, (a, b) in enumerate(pairwise(cuts)) if at in covered}
    for at, cut in enumerate(cuts):
        judgement, beside = judge(cut), [pieces[x] for x in (at - 1, at) if x in pieces]
        if not beside or any(other != judgement for other in beside):
            yield Known(judgement, [[[(cut, cut)]]])
    yield from (Known(judgement, [[[(cuts[at], cuts[at + 1])]]]) for at, judgement in pieces.items())

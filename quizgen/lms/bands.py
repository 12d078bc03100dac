"""The answers that a tolerance accepts, as ranges between decimals, which is all that an LMS can test."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from quizgen.kinds.tolerance import accepts
from quizgen.model.question import Tolerance
from quizgen.support.numbers import decimal_places, fixed, place_unit

_MAX_PLACES = 400  # past the smallest number that an LMS can hold


class Band(NamedTuple):
    """Both ends are included."""

    low: Fraction
    high: Fraction


def places_needed(tolerance: Tolerance, key: Fraction) -> int:
    """Returns the decimal places that a student must be able to type."""
    return decimal_places(key) or 0 if tolerance.allowance(key) == 0 else tolerance.places_for(key)


def bands(tolerance: Tolerance, key: Fraction, places: int, barred: Iterable[Fraction] = ()) -> list[Band]:
    """Returns the accepted ranges.

    Of the decimals with so many places, they hold just those that quizgen accepts, less any barred.
    """
    step, asked = place_unit(places), tolerance.places_for(key)
    reach = tolerance.allowance(key)
    reach = place_unit(asked) if reach is None else reach
    low, high = math.ceil((key - reach) / step) * step, math.floor((key + reach) / step) * step
    found = [Band(low, high)]
    for unit in (place_unit(asked - 1), place_unit(tolerance.places)):
        for rounded in (math.floor(key / unit) * unit, math.ceil(key / unit) * unit):
            if not low <= rounded <= high and accepts(tolerance, key, rounded):
                found.append(Band(rounded, rounded))
    for hole in {*barred, Fraction(0)} if key else barred:
        sides = (
            (Band(x.low, min(x.high, hole - step)), Band(max(x.low, hole + step), x.high)) for x in found
        )
        found = [band for side in sides for band in side]
    return sorted({band for band in found if band.low <= band.high})


def decimal_text(number: Fraction) -> str:
    """Returns a decimal in full, and never in scientific notation."""
    places = next((n for n in range(_MAX_PLACES) if 10**n % number.denominator == 0), _MAX_PLACES)
    return fixed(number, places)

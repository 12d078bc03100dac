"""Whether a number is close enough to a key. All comparisons are exact, and include the ends."""

import math
from fractions import Fraction

from quizgen.model.question import Tolerance
from quizgen.support.numbers import DIGIT_NOISE, place_unit, round_half_away


def accepts(tolerance: Tolerance, key: Fraction, answer: Fraction) -> bool:
    # In whole numbers until the rare close call, because Fractions take most of the time of marking.
    (a, b), (c, d) = answer.as_integer_ratio(), key.as_integer_ratio()
    gap, scale = abs(a * d - c * b), b * d
    if not gap or not a:
        return not gap
    if (allowance := tolerance.allowance(key)) is not None:
        return Fraction(gap, scale) <= (allowance or abs(key) * DIGIT_NOISE)
    places = tolerance.places_for(key)
    up, down = place_unit(places).as_integer_ratio()
    if gap * down <= scale * up:
        return True
    if gap * down > 5 * scale * up and places <= tolerance.places:
        return False
    error = Fraction(gap, scale)
    if tolerance.figures:
        return tolerance.figures > 1 and _is_rounding(answer, error, places - 1)
    # The second case is a tiny key rounded just as the sheet asked: 0.001 for 0.0007.
    return (places > 0 and _is_rounding(answer, error, places - 1)) or (
        places > tolerance.places and _is_rounding(answer, error, tolerance.places)
    )


def _is_rounding(answer: Fraction, error: Fraction, places: int) -> bool:
    """Returns whether the answer is the key rounded to these places, on either side of a tie."""
    unit = place_unit(places)
    return 2 * error <= unit and answer % unit == 0


def roundings(tolerance: Tolerance, value: Fraction) -> tuple[Fraction, Fraction, Fraction]:
    """Returns a value as the sheet asks for it, then to one place fewer with a tie going each way."""
    places = tolerance.places_for(value)
    fewer = places - 1 if places else 0
    coarse = round_half_away(value, fewer)
    is_tie = 2 * abs(coarse - value) == place_unit(fewer)
    return round_half_away(value, places), coarse, 2 * value - coarse if is_tie else coarse


def could_be_accepted(tolerance: Tolerance, key: Fraction, value: Fraction) -> bool:
    """Returns whether `value` might score, if it is written exactly, rounded or cut short."""
    places = tolerance.places_for(value)
    # Most mistakes are far off, and this check runs on every one in every draw.
    (a, b), (c, d) = value.as_integer_ratio(), key.as_integer_ratio()
    up, down = place_unit(min(places, tolerance.places_for(key))).as_integer_ratio()
    if abs(a * d - c * b) * down > 12 * b * d * up and tolerance.allowance(key) is None:
        return False
    cut_short = math.trunc(value / place_unit(places)) * place_unit(places)
    return any(accepts(tolerance, key, typed) for typed in (value, cut_short, *roundings(tolerance, value)))

"""Writes the numbers that figures and their descriptions show."""

import math
from fractions import Fraction

from quizgen.formula.printing import fixed

_MOST_PLACES = 15


def decimal(value: Fraction, places: int) -> str:
    """Rounded half away from zero, with a true minus sign."""
    return fixed(value, places).replace("-", "−")


def exact_places(value: Fraction) -> int | None:
    """How many decimal places write the value in full, if a few do."""
    return next((places for places in range(_MOST_PLACES) if 10**places % value.denominator == 0), None)


def numeral(value: Fraction) -> str:
    """A short decimal or a simple fraction if one is exact, or else three places or figures."""
    places = exact_places(value)
    # A longer decimal is an irrational number's stand-in, and would only clutter the figure.
    if places is not None and (places <= 4 or abs(value) * 10**places < 10**8):
        return decimal(value, places)
    if value.denominator <= 30:
        return str(value).replace("-", "−")
    return decimal(value, max(3, _places_to_show(abs(value) / 100)))


def reading(value: Fraction, step: Fraction) -> str:
    """What the eye reads off a grid: exact on a line, and to a fifth of a step between lines."""
    if (value / step).denominator == 1:
        return numeral(value)
    places = _places_to_show(step / 5)
    return numeral(value) if 10**places % value.denominator == 0 else f"about {decimal(value, places)}"


def _places_to_show(unit: Fraction) -> int:
    size = math.log10(unit.numerator) - math.log10(unit.denominator)
    return min(_MOST_PLACES, max(0, math.ceil(-size - 1e-9)))

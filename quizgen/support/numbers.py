"""Rounds, compares and formats rational numbers. Rounding to places takes a half away from zero."""

import math
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

# The relative differences within which two numbers count as equal.
DIGIT_NOISE = Fraction(1, 10**27)  # an irrational number is kept to 30 digits, and the last few may differ
FORMULA_NOISE = Fraction(1, 10**12)  # a formula worked out from such numbers may lose many more

_MAX_PLACES = 15
_PLACES_BY_DENOMINATOR = {
    2**twos * 5**fives: max(twos, fives) for twos in range(_MAX_PLACES) for fives in range(_MAX_PLACES)
}
_SIX_FIGURES = Context(prec=6)


def is_close(value: Fraction, reference: Fraction, noise: Fraction = DIGIT_NOISE) -> bool:
    """Returns whether the two differ by at most `noise` times the reference."""
    return abs(value - reference) <= noise * abs(reference)


@lru_cache(maxsize=64)
def place_unit(places: int) -> Fraction:
    """Returns one unit of a decimal place: 0.01 for 2, and 10 for -1."""
    return Fraction(10) ** -places


def leading_place(value: Fraction) -> int:
    """Returns the decimal place of the first significant digit: 1 for 0.3, 2 for 0.03, 0 for 3, -1 for 30."""
    above, below = abs(value.numerator), value.denominator
    place = math.floor(math.log10(below) - math.log10(above)) - 1
    while above * 10 ** max(place, 0) < below * 10 ** max(-place, 0):
        place += 1
    return place


def decimal_places(value: int | Fraction, most: int = 12) -> int | None:
    """Returns how many places show the value in full, or None if `most` (up to 14) are not enough."""
    places = _PLACES_BY_DENOMINATOR.get(value.denominator)
    return places if places is not None and places <= most else None


def places_to_show(unit: Fraction) -> int:
    """Returns how many decimal places, from 0 to 15, show a difference of this size."""
    return min(_MAX_PLACES, max(0, leading_place(unit)))


def _rounded_units(value: Fraction, places: int) -> int:
    """Returns the value as a whole number of units of that decimal place."""
    above, below = value.as_integer_ratio()
    above, below = (above * 10**places, below) if places >= 0 else (above, below * 10**-places)
    units = (2 * abs(above) + below) // (2 * below)
    return units if above >= 0 else -units


def round_half_away(value: Fraction, places: int) -> Fraction:
    """Rounds to some decimal places. Negative places round to tens, hundreds and so on."""
    units = _rounded_units(value, places)
    return Fraction(units, 10**places) if places >= 0 else Fraction(units * 10**-places)


def rounded_decimal(value: Fraction, places: int = 4) -> Decimal:
    """Rounds to a Decimal without trailing zeros, for a spreadsheet's cell."""
    if value.denominator == 1:
        return Decimal(value.numerator)
    return Decimal(_rounded_units(value, places)) / int(10**places)


def json_number(value: Fraction) -> int | float:
    """Returns an int if the value is whole, and otherwise the nearest float."""
    return value.numerator if value.denominator == 1 else float(value)


def fixed(value: Fraction, places: int) -> str:
    """Formats to some decimal places, keeping trailing zeros."""
    units = _rounded_units(value, places)
    if places <= 0:
        return str(units * 10**-places)
    digits = str(abs(units)).zfill(places + 1)
    return f"{'-' if units < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def rounded_text(value: Fraction, places: int) -> str:
    """Formats as `fixed` does, but in scientific notation where that would be mostly zeros."""
    units = _rounded_units(value, places)
    lead = places - len(str(abs(units))) + 1
    if lead <= 5 or not units:
        return fixed(value, places)
    return f"{fixed(value * 10**lead, places - lead)}e-{lead}"


def marks_number(marks: Fraction) -> str:
    """Formats marks in full, or to two places if they need more."""
    places = decimal_places(marks, 2)
    return fixed(marks, 2 if places is None else places)


def six_figures(value: Fraction) -> tuple[str, bool]:
    """Formats to six significant figures, or a whole number in full. Also returns whether that is exact."""
    above, below = value.as_integer_ratio()
    if below == 1 and abs(above) < 10**15:
        return str(above), True
    rounded = _SIX_FIGURES.divide(above, below).normalize(_SIX_FIGURES)
    text = format(rounded, "f" if -6 <= rounded.adjusted() < 6 else "e").replace("e+", "e")
    return text, rounded.as_integer_ratio() == (above, below)


def fixed_label(value: Fraction, places: int) -> str:
    """Formats as `fixed` does, with a true minus sign."""
    return fixed(value, places).replace("-", "−")


def short_label(value: Fraction) -> str:
    """Formats as a short decimal or a simple fraction if one is exact, or else to three places or figures."""
    places = decimal_places(value, 14)
    # A longer decimal stands for an irrational number, and would only clutter a figure.
    if places is not None and (places <= 4 or abs(value) * 10**places < 10**8):
        return fixed_label(value, places)
    if value.denominator <= 30:
        return str(value).replace("-", "−")
    return fixed_label(value, max(3, places_to_show(value / 100)))

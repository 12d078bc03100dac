"""Chooses how each number of a worked solution is written, and keeps to that choice."""

from fractions import Fraction

from quizgen.formula.arithmetic import approximate
from quizgen.formula.printing import fraction_latex, plain, rounded_latex
from quizgen.formula.values import Value, is_irrational, is_number
from quizgen.support.numbers import decimal_places, leading_place, round_half_away

_SPARE_PLACES = 2  # so that the working as printed leads to the answer as printed
_MAX_DENOMINATOR = 999  # past this, a person would have turned to decimals
_MAX_EXACT_FIGURES = 7


def has_symbols(value: Value) -> bool:
    """Returns whether the value, or one in a list, holds the variables of a formula part."""
    if type(value) is tuple:
        return any(map(has_symbols, value))
    return is_irrational(value) and bool(value.free_symbols)


def is_numeric(value: Value) -> bool:
    return is_number(value) and type(value) is not bool and not has_symbols(value)


def is_simple_fraction(value: Value) -> bool:
    return type(value) is Fraction and 1 < value.denominator <= _MAX_DENOMINATOR


def is_short_decimal(value: Value) -> bool:
    """Returns whether a calculator would show the number in full, and a person would copy it all."""
    if is_irrational(value) or (places := decimal_places(value)) is None:
        return False
    return not places or abs(value) * 10**places < 10**_MAX_EXACT_FIGURES


def decimal(value: Value, places: int) -> tuple[str, bool]:
    """Returns LaTeX for a number to at most `places`, and whether that is exact."""
    number = approximate(value)
    if not is_irrational(value) and round_half_away(number, places) == number:
        return plain(number), True
    return rounded_latex(number, places), False


def _leading_zeros(number: Fraction) -> int:
    """Counts the zeros after the point, past the first: each costs a small number one of its digits."""
    return max(leading_place(number) - 2, 0) if number else 0


class ShownNumbers:
    """The numbers of one solution, whose answers are asked for to `places`."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._decimals: dict[Fraction, int] = {}  # the numbers shown as decimals so far, and their places

    def note(self, value: Value, places: int) -> None:
        """Records that the author's text gave a number, or each in a list, to some places.

        Working carries it on in that form, unless it has no digit to spare.
        """
        if type(value) is tuple:
            for item in value:
                self.note(item, places)
        elif is_numeric(value) and places > self._places + _leading_zeros(approximate(value)):
            self.keep(value, places)

    def keep(self, value: Value, places: int) -> None:
        """Has a number written to these places from now on."""
        self._decimals[approximate(value)] = places

    def is_fraction(self, value: Value) -> bool:
        """Returns whether a number is carried as a fraction, for want of a short decimal."""
        return is_simple_fraction(value) and value not in self._decimals and decimal_places(value, 4) is None

    def carried(self, value: Value, as_decimal: bool = False, as_fraction: bool = False) -> tuple[str, bool]:
        """Returns LaTeX for a number that is worked with further, and whether that is exact."""
        if type(value) is int:
            return plain(value), True
        number = approximate(value)
        if number in self._decimals:
            return decimal(value, self._decimals[number])
        if not as_decimal and (self.is_fraction(value) or (as_fraction and is_simple_fraction(value))):
            return fraction_latex(value), True
        return decimal(value, self.places_for(value))

    def places_for(self, value: Value) -> int:
        """Returns the places to which a number is carried as a decimal."""
        number = approximate(value)
        if not number or is_short_decimal(value):
            return decimal_places(number) or 0
        places = self._places + _SPARE_PLACES + _leading_zeros(number)
        # 0.59750 must not stand for a number that rounds to 0.597.
        answer = round_half_away(number, self._places)
        return places + (round_half_away(round_half_away(number, places), self._places) != answer)

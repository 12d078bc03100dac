"""Rounding and formatting agree with the standard library's `decimal`."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.support import numbers

decimals = st.builds(
    lambda n, places: Decimal(5 * n).scaleb(-places), st.integers(-(10**7), 10**7), st.integers(0, 9)
)


@given(decimals, st.integers(0, 8))
def test_every_rounding_takes_a_half_away_from_zero(value, places):
    expected = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert numbers.round_half_away(Fraction(value), places) == expected
    assert numbers.rounded_decimal(Fraction(value), places) == expected
    assert numbers.fixed(Fraction(value), places) == f"{expected:zf}"


@given(decimals.filter(bool))
def test_the_first_and_last_places_are_found(value):
    assert numbers.leading_place(Fraction(value)) == -value.adjusted()
    assert numbers.decimal_places(Fraction(value)) == max(0, -value.normalize().as_tuple().exponent)


@pytest.mark.parametrize(
    ("value", "marks", "label", "figures"),
    [
        ("3", "3", "3", ("3", True)),
        ("3/8", "0.38", "0.375", ("0.375", True)),
        ("-2/3", "-0.67", "−2/3", ("-0.666667", False)),
        ("1/70000000", "0.00", "0.0000000143", ("1.42857e-8", False)),
    ],
)
def test_each_format(value, marks, label, figures):
    value = Fraction(value)
    assert numbers.marks_number(value) == marks
    assert numbers.short_label(value) == label
    assert numbers.six_figures(value) == figures

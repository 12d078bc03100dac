from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.kinds.tolerance import accepts, could_be_accepted
from quizgen.model.question import Tolerance


@pytest.mark.parametrize(
    ("rule", "key", "right", "wrong"),
    [
        (Tolerance(), "0.375", "0.374 0.376 0.37 0.38", "0.37399 0.37601 0.4 -0.375"),
        (Tolerance(), "27/28", "0.964 0.965 0.96", "0.963 0.97 0.961 1"),
        (Tolerance(), "0.996", "1 0.995", "0.99"),
        (Tolerance(), "-4.805", "-4.8 -4.81 -4.804", "4.805 -4.82"),
        (Tolerance(), "0", "0 0.001 -0.001", "0.0011 0.01"),
        (Tolerance(), "0.001", "0.001 0.002", "0"),
        (Tolerance(), "0.004", "0.004 0.003", "0 0.01"),
        (Tolerance(), "4.54e-5", "4.53e-5 4.55e-5 4.5e-5", "0 0.001 5e-5 4.6e-5 1e-4"),
        (Tolerance(), "0.000712", "0.000712 0.00071 0.001", "0 0.0008 0.0015"),
        (Tolerance(places=0), "47.3", "47 48", "46 50"),
        (Tolerance(figures=3), "12345", "12300 12400 12000", "12200 13000 10000"),
        (Tolerance(figures=1), "0.034", "0.03 0.04", "0 0.1"),
        (Tolerance(absolute=F("0.002")), "0.375", "0.373 0.377", "0.38 0.3771"),
        (Tolerance(absolute=F("0.1")), "0.05", "0.15 -0.05", "0"),
        (Tolerance(absolute=F(0)), "1/3", "1/3", "0.333333333"),
        (Tolerance(relative=F("0.01")), "-200", "-198 -202", "-197.99 -203"),
        (Tolerance(absolute=F(5), relative=F("0.01")), "200", "195 205", "206"),
    ],
)
def test_the_rule_at_its_edges(rule, key, right, wrong):
    answers = [*right.split(), *wrong.split()]
    assert [each for each in answers if accepts(rule, F(key), F(each))] == right.split()


RULES = st.sampled_from(
    [
        Tolerance(),
        Tolerance(1),
        Tolerance(0),
        Tolerance(figures=2),
        Tolerance(absolute=F(1, 10**5)),
        Tolerance(relative=F(1, 1000)),
    ]
)


@given(RULES, st.fractions(-100, 100, max_denominator=10**7))
def test_a_key_rounded_as_it_is_printed_is_accepted(rule, key):
    assert accepts(rule, key, round(key, rule.places_for(key)))


@given(st.integers(100, 9999), st.integers(-200, 200))
def test_a_mistake_that_cannot_be_accepted_is_not_however_it_is_rounded(key, offset):
    key, mistake = F(key, 10**4), Decimal(key + offset) / 10**4
    ways = [("0.0001", ROUND_DOWN), ("0.001", ROUND_DOWN), ("0.001", ROUND_HALF_UP)]
    ways += [("0.01", ROUND_HALF_UP), ("0.01", ROUND_HALF_DOWN)]
    scores = any(accepts(Tolerance(), key, F(mistake.quantize(Decimal(unit), way))) for unit, way in ways)
    assert could_be_accepted(Tolerance(), key, F(mistake)) == scores

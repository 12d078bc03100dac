from fractions import Fraction

import pytest

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import parse_formula
from quizgen.formula.steps import steps

KNOWN = {"a": 6, "b": -2, "c": Fraction(1, 3), "w": (1, -3), "x": (2, 4)}


def working(source, **options):
    return steps("y", Scope({"y": parse_formula(source)}, KNOWN), {"c": r"\gamma"}, 3, **options)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a / (a + 10)", r"y = \frac{a}{a + 10} = \frac{6}{6 + 10} = \frac{6}{16} = \frac{3}{8} = 0.375"),
        ("1 - c", r"y = 1 - \gamma = 1 - \frac{1}{3} = \frac{2}{3} \approx 0.667"),
        (
            "(a + 45) / 64 * 2",
            r"y = \frac{a + 45}{64} \cdot 2 = \frac{6 + 45}{64} \times 2 = \frac{51}{32} \approx 1.594",
        ),
        ("a - b", "y = a - b = 6 - (-2) = 8"),
        ("a - (b + 1)", "y = a - (b + 1) = 6 - (-2 + 1) = 7"),
        ("b^2", "y = b^{2} = (-2)^{2} = 4"),
        ("-b^2", "y = -b^{2} = -(-2)^{2} = -4"),
        ("(-b)^2", "y = (-b)^{2} = (-(-2))^{2} = 4"),
        ("(a^2)^3", "y = (a^{2})^{3} = (6^{2})^{3} = 46656"),
        ("c^2", r"y = \gamma^{2} = \left(\frac{1}{3}\right)^{2} = \frac{1}{9} \approx 0.111"),
        ("2 * (a + 1)", r"y = 2 \cdot (a + 1) = 2 \times (6 + 1) = 14"),
        ("dot(w, x)", r"y = w_{1} \cdot x_{1} + w_{2} \cdot x_{2} = 1 \times 2 + (-3) \times 4 = -10"),
        ("2 * sum(v for v in x)", r"y = 2 \cdot (x_{1} + x_{2}) = 2 \times (2 + 4) = 12"),
        ("a if b > 0 else a + 1", "y = a + 1 = 6 + 1 = 7"),
        ("exp(b)", r"y = e^{b} = e^{-2} \approx 0.135"),
        ("a / 0", r"y = \frac{a}{0} = \frac{6}{0} = \text{undefined}"),
    ],
)
def test_working_shows_formula_numbers_and_result(source, expected):
    assert working(source) == expected


def test_working_can_start_from_the_numbers():
    assert working("a + 1", in_symbols=False) == "y = 6 + 1 = 7"

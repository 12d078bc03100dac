"""Irrational answers have the right digits, whatever other threads are working out."""

import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest
import sympy

from quizgen.reading import Context, read_number

HARD = [
    "1 - 1/(1 + exp(-{n}))",
    "ln(1 + exp(-{n}))",
    "1 - tanh({n}/5)",
    "ln(1 + exp(-10*{n}))",
    "sinh(1/{n}) - sin(1/{n})",
    "cos({n}) + tan(pi/{n})",
    "sqrt({n})^pi",
]


def is_right(text):
    expected = sympy.sympify(text, evaluate=False).evalf(1500)
    return abs(read_number(text, Context()).value - expected) <= abs(expected) / 10**29


@pytest.mark.parametrize("text", HARD)
def test_digits_survive_cancellation(text):
    assert is_right(text.format(n=150))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ln(e^2)", 2),
        ("log2(8)", 3),
        ("sin(pi)", 0),
        ("ln(10*sqrt(0.01))", 0),
        ("0.04^0.5", Fraction(1, 5)),
        ("(-8)^(1/3)", -2),
        ("(-2)^sqrt(9)", -8),
        ("(10*sqrt(0.09))!", 6),
    ],
)
def test_a_rational_result_is_exact(text, value):
    assert read_number(text, Context()).value == value


@pytest.mark.parametrize(
    "text", ["exp(2600)", "exp(-2600)", "pi^(1e1000)", "sin(1e7)", "exp(2000)*exp(2000)"]
)
def test_a_result_past_the_limit_is_refused(text):
    assert "too large or too small" in read_number(text, Context()).reason


def test_threads_do_not_share_a_precision():
    texts = [text.format(n=n) for n in range(20, 60) for text in HARD]

    def read(text):
        return read_number(text, Context()).value

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:  # sympy changes the global precision so
            values = list(pool.map(read, texts))
    finally:
        sys.setswitchinterval(interval)
    assert values == list(map(read, texts))
    assert all(map(is_right, texts[::11]))

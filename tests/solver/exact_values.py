"""Carries plain Python values to the solver, and its results back."""

from fractions import Fraction

import numpy as np
import sympy
from hypothesis import strategies as st

tenths = st.integers(-50, 50).map(lambda n: n / 10)


def exact(value):
    if isinstance(value, list | tuple):
        return tuple(map(exact, value))
    return value if isinstance(value, str | bool) else sympy.Rational(Fraction(str(value)))


def call(function, *arguments):
    return function(*exact(arguments))


def floats(result):
    if isinstance(result, tuple):
        return [floats(item) for item in result]
    assert isinstance(result, sympy.Expr)
    assert not result.has(sympy.Float)
    return float(result)


def assert_close(result, expected):
    """An undefined result matches only an undefined expectation."""
    np.testing.assert_allclose(floats(result), expected, rtol=1e-9, atol=1e-11)

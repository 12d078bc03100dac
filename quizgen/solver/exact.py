"""Exact arithmetic that stays small and quick, and leaves 0/0 undefined."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from math import lcm

import sympy

from quizgen.solver.arguments import Number, Numbers

MAX_EXPONENT = 10_000
MAX_BITS = 20_000
_ORDER_DIGITS = 50


def ratio(top: Number, bottom: Number) -> Number:
    if bottom == 0:
        return sympy.nan
    return sympy.Rational(top, bottom) if isinstance(top, int) and isinstance(bottom, int) else top / bottom


def total(terms: Iterable[Number]) -> Number:
    listed, denominator = list(terms), 1
    for term in listed:
        denominator = lcm(denominator, term.as_coeff_Mul(rational=True)[0].q)
        if denominator.bit_length() > MAX_BITS:
            raise ValueError("The sum has too many digits to work out exactly. Use fewer or rounder numbers.")
    # One Add of all the terms: adding them in turn takes quadratic time.
    return sympy.Add(*listed)


def dot(left: Numbers, right: Numbers) -> Number:
    return total(a * b for a, b in zip(left, right, strict=True))


def product(powers: Iterable[tuple[Number, int]]) -> Number:
    """Multiplies factors, each given with the number of times that it occurs."""
    listed = list(powers)
    if sum(_bits(factor) * times for factor, times in listed) > MAX_BITS:
        raise ValueError("The product has too many digits to work out exactly. Use fewer factors.")
    return sympy.Mul(*(factor**times for factor, times in listed))


def exp(power: Number) -> Number:
    if power is sympy.nan:
        return power
    if abs(power if power.is_Rational else power.evalf(5)) > MAX_EXPONENT:
        raise ValueError(f"An exponent is too large. Keep it between -{MAX_EXPONENT:,} and {MAX_EXPONENT:,}.")
    for term in sympy.Add.make_args(power):
        # sympy turns exp(n * ln(x)) into x ** n, and expands it.
        times, rest = term.as_coeff_Mul()
        if rest.has(sympy.log) and abs(times.p) * _bits(rest) > MAX_BITS:
            raise ValueError("A power has too many digits to work out exactly. Use a smaller exponent.")
    return sympy.exp(power)


def ln(value: Number) -> Number:
    return sympy.nan if value == 0 else sympy.log(value)


def order_keys(values: Numbers, name: str) -> list[int | Fraction | Decimal]:
    """Returns keys that sort and tie as the values do, many times faster than sympy compares.

    Rationals are compared exactly. If any value is irrational, those that agree to 50 digits tie.
    """
    if all(value.is_Rational for value in values):
        return [value.p if value.q == 1 else Fraction(value.p, value.q) for value in values]
    if any(value is sympy.nan for value in values):
        raise ValueError(f"'{name}' holds an undefined number, which cannot be put in order.")
    context = Context(prec=_ORDER_DIGITS)
    return [context.create_decimal(str(value.evalf(_ORDER_DIGITS + 15))) for value in values]


def _bits(value: Number) -> int:
    return sum(max(part.p.bit_length(), part.q.bit_length()) for part in value.atoms(sympy.Rational))

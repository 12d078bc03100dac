"""Exact arithmetic and comparison, with every result's size checked."""

import operator
from collections.abc import Callable
from fractions import Fraction

from quizgen.formula.precision import estimate
from quizgen.formula.values import (
    MAX_BITS,
    MAX_ITEMS,
    RATIONAL,
    TOO_LARGE,
    UNDEFINED,
    Budget,
    FormulaError,
    Value,
    describe,
    is_irrational,
    is_number,
    rational,
)
from quizgen.support.numbers import is_close

_OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_DIVISIONS = ("/", "//", "%")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def approximate(value: Value) -> Fraction:
    """Returns a rational number as it is, and an irrational one to 30 digits."""
    if type(value) in RATIONAL:
        return value if type(value) is Fraction else Fraction(value)
    if not is_irrational(value):
        raise FormulaError(f"a number is needed here, not {describe(value)}.")
    from quizgen.formula import irrational

    return irrational.approximate(value)


def calculate(sign: str, left: Value, right: Value, budget: Budget) -> Value:
    """Applies an arithmetic operator, such as `+` or `**`."""
    if type(left) in RATIONAL and type(right) in RATIONAL and sign != "**":
        if sign in _DIVISIONS and not right:
            return UNDEFINED
        return rational(Fraction(left, right) if sign == "/" else _OPERATORS[sign](left, right))
    if left is UNDEFINED or right is UNDEFINED:
        return UNDEFINED
    if not (is_number(left) and is_number(right)):
        return budget.charge_for(_concatenate(sign, left, right))
    if sign == "**":
        return _power(left, right, budget)
    if sign in ("//", "%"):
        raise FormulaError(f"'{sign}' needs rational numbers. Round them first.")
    from quizgen.formula import irrational

    budget.check_time()
    budget.spend(10 * len(getattr(left, "args", ())))  # sympy goes through a long sum again for each new term
    return irrational.combine(_OPERATORS[sign], _exact(left), _exact(right))


def _exact(number: Value) -> Value:
    from quizgen.formula import irrational

    return irrational.to_sympy(int(number) if type(number) is bool else number)


def _concatenate(sign: str, left: Value, right: Value) -> Value:
    if sign == "+" and type(left) is type(right) and type(left) in (tuple, str):
        return left + right
    if sign == "*" and type(left) is tuple and type(right) is int:
        # One repeat past the limit is enough to be refused.
        return left * max(0, min(right, MAX_ITEMS // max(len(left), 1) + 1))
    raise FormulaError(f"'{sign}' cannot join {describe(left)} and {describe(right)}.")


def _power(base: Value, exponent: Value, budget: Budget) -> Value:
    if type(base) in RATIONAL and type(exponent) in RATIONAL:
        if base == 0 and exponent < 0:
            return UNDEFINED
        bits = max(base.numerator.bit_length(), base.denominator.bit_length())
        if max(bits - 1, 1) * abs(exponent) > MAX_BITS:
            raise FormulaError(TOO_LARGE)
        if exponent.denominator == 1:
            return rational(Fraction(base) ** int(exponent))
        if not budget.is_exact:
            return estimate("sqrt", base) if 2 * exponent == 1 else estimate("power", base, exponent)
    elif type(exponent) in RATIONAL and abs(exponent) > MAX_BITS:
        raise FormulaError(TOO_LARGE)
    from quizgen.formula import irrational

    budget.check_time()
    if base is irrational.CONSTANTS["e"]:
        return irrational.apply("exp", exponent)
    return irrational.power(_exact(base), _exact(exponent))


def equal(left: Value, right: Value) -> bool:
    """Compares rational numbers exactly, and irrational ones to all but their last digits."""
    if type(left) is tuple and type(right) is tuple:
        return len(left) == len(right) and all(map(equal, left, right))
    if not (is_irrational(left) or is_irrational(right)):
        return bool(left == right)
    if not (is_number(left) and is_number(right)):
        return False
    return is_close(approximate(right), approximate(left))


def sort_key(value: Value) -> Value:
    """Returns a key by which Python can order the value."""
    if type(value) is tuple:
        return tuple(map(sort_key, value))
    return value if type(value) is str or type(value) in RATIONAL else approximate(value)


def compare(sign: str, left: Value, right: Value, budget: Budget) -> Value:
    """Applies a comparison operator, such as `<=` or `in`."""
    if type(left) is tuple or type(left) is dict:
        budget.charge_for(left)
    if sign in ("==", "!="):
        return equal(left, right) == (sign == "==")
    if sign in ("in", "not in"):
        return _contains(budget.charge_for(right), left) == (sign == "in")
    if left is UNDEFINED or right is UNDEFINED:
        return UNDEFINED
    if (is_irrational(left) or is_irrational(right)) and equal(left, right):
        return "=" in sign
    try:
        return _ORDERS[sign](sort_key(left), sort_key(right))
    except TypeError:
        raise FormulaError(f"'{sign}' cannot compare {describe(left)} and {describe(right)}.") from None


def _contains(container: Value, item: Value) -> bool:
    if type(container) is tuple:
        return any(equal(item, other) for other in container)
    if type(container) in (str, dict) and type(item) is str:
        return item in container
    raise FormulaError(f"'in' cannot look for {describe(item)} in {describe(container)}.")

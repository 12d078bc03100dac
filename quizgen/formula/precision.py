"""Works out irrational numbers to a chosen number of digits. Nothing else imports mpmath.

`decimal` does what it can, because marking is about 5% slower with mpmath's arithmetic. mpmath does the rest.
"""

import decimal
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from quizgen.formula.values import TOO_LARGE, UNDEFINED, FormulaError, Value, from_decimal

KEY_DIGITS = 30  # stored for an irrational key
SPARE_DIGITS = 6  # worked out and then left off, so that ln(e^2) is exactly 2
MAX_EXPONENT = 1_100  # of ten
_MAX_DECIMAL_LN_DIGITS = 100  # near 1, `decimal` is very slow to give a thousand digits of a logarithm


@lru_cache(maxsize=64)
def decimal_context(digits: int) -> decimal.Context:
    """Returns arithmetic at this precision, which raises a `DecimalException` past MAX_EXPONENT."""
    traps = [decimal.Overflow, decimal.Underflow, decimal.InvalidOperation, decimal.DivisionByZero]
    return decimal.Context(digits, decimal.ROUND_HALF_EVEN, -MAX_EXPONENT, MAX_EXPONENT, traps=traps)


@lru_cache(maxsize=64)
def mp_context(digits: int) -> Any:
    """Returns mpmath's functions and constants at this precision.

    Threads share these contexts, so never change one's precision: ask for another. mpmath's global context
    is unsafe, because sympy changes it.
    """
    import mpmath  # most marking never needs it

    context = mpmath.MPContext()
    context.dps = digits
    return context


def to_decimal(value: int | Fraction, digits: int) -> Decimal:
    """Rounds a rational number to some significant digits."""
    return decimal_context(digits).divide(*value.as_integer_ratio())


@lru_cache(maxsize=4096)  # a class's answers repeat the same few arguments
def compute(name: str, digits: int, *arguments: Decimal) -> Decimal:
    """Returns a function or constant, by its name in mpmath, to some significant digits."""
    context = decimal_context(digits)
    if name in ("exp", "sqrt", "power") or (name == "ln" and digits <= _MAX_DECIMAL_LN_DIGITS):
        return context.plus(getattr(context, name)(*arguments))
    mp = mp_context(2 * digits)  # near a function's zero, rounding its argument to binary can cost half
    return context.create_decimal(str(getattr(mp, name)(*(mp.mpf(str(x)) for x in arguments))))


def estimate(name: str, *arguments: int | Fraction) -> Value:
    """Returns exp, ln, sqrt or power as a rational number, for a value that is compared but never stored.

    Marking recomputes many parts from students' own numbers, and sympy would be a hundred times slower.
    """
    digits = KEY_DIGITS + SPARE_DIGITS
    try:
        result = compute(name, digits, *(to_decimal(x, digits) for x in arguments))
    except decimal.InvalidOperation:
        return UNDEFINED
    except decimal.DecimalException:
        raise FormulaError(TOO_LARGE) from None
    if not result.is_finite():
        return UNDEFINED
    return from_decimal(decimal_context(KEY_DIGITS).plus(result) if name == "power" else result)


def round_estimate(value: Value) -> Value:
    """Drops the spare digits of a ratio of estimates, so that ln 8 / ln 2 is 3."""
    return value if value is UNDEFINED else from_decimal(to_decimal(value, KEY_DIGITS))

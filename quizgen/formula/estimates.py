"""Irrational functions to 30 digits, for values that are only compared and never printed or stored.

Marking recomputes many parts from students' own numbers, and sympy would be a hundred times slower.
"""

from decimal import Context, Decimal, DecimalException, InvalidOperation
from fractions import Fraction

from quizgen.formula.values import MAX_DIGITS, TOO_LARGE, UNDEFINED, FormulaError, Value, from_decimal

_WORKING = Context(prec=36, Emax=MAX_DIGITS, Emin=-MAX_DIGITS)
_KEPT = Context(prec=30)


def _decimal(x: int | Fraction) -> Decimal:
    return _WORKING.divide(x.numerator, x.denominator)


def estimate(name: str, *arguments: int | Fraction) -> Value:
    """exp, ln, sqrt or power."""
    try:
        result = getattr(_WORKING, name)(*map(_decimal, arguments))
    except InvalidOperation:
        return UNDEFINED
    except DecimalException:
        raise FormulaError(TOO_LARGE) from None
    return (
        from_decimal(_KEPT.plus(result) if name == "power" else result) if result.is_finite() else UNDEFINED
    )


def tidied(x: Value) -> Value:
    """Without the error in its last digits, so that ln 8 / ln 2 is 3."""
    return x if x is UNDEFINED else from_decimal(_KEPT.divide(x.numerator, x.denominator))

"""Constants and functions to any precision, including those that `decimal` lacks."""

import decimal
from decimal import Context, Decimal, localcontext
from functools import lru_cache

from quizgen.reading.doubts import Doubt
from quizgen.reading.numerals import LARGEST_EXPONENT, OUT_OF_BOUNDS

LOGARITHMS = frozenset({"ln", "log2", "log10"})
_LARGEST_ANGLE = 10**6
_GUARD_DIGITS = 12
_JUST_BELOW_ONE = Decimal("0.99999999999999999999")
_JUST_ABOVE_ONE = Decimal("1.00000000000000000001")


@lru_cache(maxsize=32)
def precision_of(digits: int) -> Context:
    traps = [decimal.Overflow, decimal.Underflow, decimal.InvalidOperation, decimal.DivisionByZero]
    return Context(digits, decimal.ROUND_HALF_EVEN, -LARGEST_EXPONENT, LARGEST_EXPONENT, traps=traps)


@lru_cache(maxsize=32)
def constant(name: str, digits: int) -> Decimal:
    precision = precision_of(digits)
    return precision.exp(1) if name == "e" else precision.plus(_pi(digits + _GUARD_DIGITS))


# A class's answers repeat the same few arguments, and each logarithm costs more than reading the text.
@lru_cache(maxsize=4096)
def apply(name: str, x: Decimal, digits: int) -> Decimal:
    precision = precision_of(digits)
    if name == "exp":
        return precision.exp(x)
    if name == "ln":
        return _ln_near_one(x, digits) if _JUST_BELOW_ONE < x < _JUST_ABOVE_ONE else precision.ln(x)
    if name == "sqrt":
        return precision.sqrt(x)
    if name in LOGARITHMS:
        return precision.divide(apply("ln", x, digits), apply("ln", Decimal(name[3:]), digits))
    with localcontext(Context(digits + _GUARD_DIGITS, traps=precision.traps)):
        value = _hyperbolic(name, x) if name.endswith("h") else _circular(name, x, digits)
    return precision.plus(value)


def _ln_near_one(x: Decimal, digits: int) -> Decimal:
    """By its series: `decimal` is very slow here when it has to give a thousand digits."""
    with localcontext(Context(digits + _GUARD_DIGITS)):
        gap = 1 - x
        terms = digits // -gap.adjusted() + 2 if gap else 0
        total = -sum((gap**n / n for n in range(1, terms + 1)), Decimal(0))
    return precision_of(digits).plus(total)


def _hyperbolic(name: str, x: Decimal) -> Decimal:
    cosh = (x.exp() + (-x).exp()) / 2
    sinh = _series(x, 1, x * x) if abs(x) < 1 else (x.exp() - (-x).exp()) / 2
    return cosh if name == "cosh" else sinh if name == "sinh" else sinh / cosh


def _circular(name: str, x: Decimal, digits: int) -> Decimal:
    if abs(x) > _LARGEST_ANGLE:
        raise Doubt(OUT_OF_BOUNDS)
    noise = abs(x).scaleb(3 - digits)  # sin(pi) is zero, though pi was rounded
    x = x.remainder_near(2 * _pi(digits + _GUARD_DIGITS))
    sine, cosine = (
        value if abs(value) > noise else Decimal(0)
        for value in (_series(x, 1, -x * x), _series(Decimal(1), 0, -x * x))
    )
    return sine if name == "sin" else cosine if name == "cos" else sine / cosine


def _series(term: Decimal, power: int, square: Decimal) -> Decimal:
    """The Taylor series that starts at `term` and has every second power."""
    total = term
    while True:
        power += 2
        term = term * square / (power * (power - 1))
        if total + term == total:
            return total
        total += term


@lru_cache(maxsize=32)
def _pi(digits: int) -> Decimal:
    """By the Gauss-Legendre method, which doubles the digits at each step."""
    with localcontext(Context(digits + 5)):
        a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
        for step in range(digits.bit_length()):
            a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**step * ((a - b) / 2) ** 2
        return (a + b) ** 2 / (4 * t)

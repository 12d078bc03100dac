"""Evaluates a tree in bounded time: exactly while it is rational, and to a fixed precision after that."""

import decimal
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from quizgen.formula.precision import MAX_EXPONENT, SPARE_DIGITS, compute, decimal_context, to_decimal
from quizgen.reading.doubts import OUT_OF_BOUNDS, Doubt
from quizgen.reading.tree import Binary, Node, Numeral, Symbol

Real: TypeAlias = Fraction | Decimal

_DIGITS = 40
_MAX_BITS = 3600  # of an exact numerator or denominator: about 1e1083
_MAX_EFFORT = 10 * 1000**2  # each function costs the square of the digits it is worked to
_MAX_FACTORIAL = 450
_MAX_ANGLE = 10**6  # the argument of a trigonometric or hyperbolic function
_EXACT: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_NO_VALUE = "It has no value among the real numbers."
_NO_VARIABLES: Mapping[str, Fraction] = {}


class ZeroOverZero(Doubt):
    """The text divides zero by zero, which a student may rightly call undefined."""

    def __init__(self) -> None:
        super().__init__("It divides zero by zero.", "undefined")


def evaluate(node: Node, variables: Mapping[str, Fraction] = _NO_VARIABLES) -> Fraction:
    """Returns a tree's value, to 34 digits if it is irrational. Raises `Doubt` if it has none."""
    if isinstance(node, Numeral):
        return node.value
    try:
        evaluator = _Evaluator(variables, _DIGITS)
        value = evaluator.attempt(node)
        if value is None:
            # As in 1 - 1/(1 + exp(-100)): the subtraction lost the digits that matter.
            digits = 2 * _DIGITS + min(evaluator.spread, MAX_EXPONENT)
            value = _Evaluator(variables, digits).value(node)
        if isinstance(value, Fraction):
            return value
        return Fraction(*decimal_context(_DIGITS - SPARE_DIGITS).plus(value).as_integer_ratio())
    except (decimal.Overflow, decimal.Underflow):
        raise Doubt(OUT_OF_BOUNDS) from None
    except decimal.DecimalException:
        raise Doubt(_NO_VALUE) from None


class _Evaluator:
    """Evaluates at one precision, and records whether that was too low."""

    def __init__(self, variables: Mapping[str, Fraction], digits: int) -> None:
        self.variables = variables
        self.digits = digits
        self.context = decimal_context(digits)
        self.effort = 0
        self.cancelled = False  # whether nearly equal numbers were subtracted
        self.spread = 0  # the most orders of magnitude between two numbers that were added

    def attempt(self, node: Node) -> Real | None:
        """Returns the value, or None if it needs more digits."""
        try:
            value = self.value(node)
        except Doubt:
            if not self.cancelled:
                raise
            return None
        return None if self.cancelled else value

    def value(self, node: Node) -> Real:
        if isinstance(node, Numeral):
            return node.value
        if isinstance(node, Binary):
            if node.operator != "^":
                return self.arithmetic(node.operator, self.value(node.left), self.value(node.right))
            if node.left == Symbol("e", constant=True):
                return self.function("exp", self.value(node.right))
            return self.power(self.value(node.left), self.value(node.right))
        if isinstance(node, Symbol):
            if not node.constant:
                return self.variables[node.name]
            return compute("exp", self.digits, Decimal(1)) if node.name == "e" else compute("pi", self.digits)
        if len(node.arguments) == 1:
            return self.function(node.function, self.value(node.arguments[0]))
        values = [self.value(argument) for argument in node.arguments]
        if node.function == "binomial":
            return self.counting("binomial", math.comb, *values)
        return (max if node.function == "max" else min)(values, key=self.inexact)

    def inexact(self, value: Real) -> Decimal:
        return value if isinstance(value, Decimal) else to_decimal(value, self.digits)

    def arithmetic(self, sign: str, left: Real, right: Real) -> Real:
        if sign == "/" and not right:
            raise Doubt("It divides by zero.") if left else ZeroOverZero()
        if isinstance(left, Decimal) or isinstance(right, Decimal):
            left, right = self.inexact(left), self.inexact(right)
            if sign == "*":
                return self.context.multiply(left, right)
            if sign == "/":
                return self.context.divide(left, right)
            return self.add(left, right if sign == "+" else right.copy_negate())
        exact = _EXACT[sign](left, right)
        return exact if _bits(exact) <= _MAX_BITS else self.inexact(exact)

    def add(self, left: Decimal, right: Decimal) -> Decimal:
        """Adds, and records how many digits were lost. A sum that is only rounding error is zero."""
        total = self.context.add(left, right)
        if not left or not right:
            return total
        self.spread = max(self.spread, abs(left.adjusted() - right.adjusted()))
        lost = left.adjusted() - total.adjusted() if total else self.digits
        self.cancelled |= lost > 3
        return Decimal(0) if lost > self.digits - SPARE_DIGITS else total

    def power(self, base: Real, exponent: Real) -> Real:
        if not base and exponent <= 0:
            raise Doubt("It divides by zero." if exponent else "It raises zero to the power zero.")
        if isinstance(exponent, Fraction):
            top, bottom = exponent.as_integer_ratio()
            if bottom == 1 and isinstance(base, Fraction) and abs(top) * _bits(base) <= _MAX_BITS:
                return base**top
            if bottom > 1 and bottom % 2 and base < 0:  # an odd root
                size = self.power(self.function("abs", base), exponent)
                return self.function("-", size) if top % 2 else size
        self.spend(2)
        return compute("power", self.digits, self.inexact(base), self.inexact(exponent))

    def function(self, name: str, value: Real) -> Real:
        if name == "-" or (name == "abs" and value < 0):
            return value.copy_negate() if isinstance(value, Decimal) else -value
        if name == "abs":
            return value
        if name == "!":
            return self.counting("factorial", math.factorial, value)
        if name in ("floor", "ceil"):
            # Without its spare digits, so that log2(8) is not just below 3.
            if isinstance(value, Decimal):
                value = decimal_context(self.digits - SPARE_DIGITS).plus(value)
            return Fraction(math.floor(value) if name == "floor" else math.ceil(value))
        if name == "cbrt":
            return self.power(value, Fraction(1, 3))
        self.spend(1)
        x = self.inexact(value)
        if name in ("ln", "log2", "log10"):
            return self.logarithm(name, x)
        if x:
            self.spread = max(self.spread, -x.adjusted())
        if name not in ("exp", "sqrt") and x.copy_abs() > _MAX_ANGLE:
            raise Doubt(OUT_OF_BOUNDS)
        return self.trigonometric(name, x) if name in ("sin", "cos", "tan") else compute(name, self.digits, x)

    def counting(self, name: str, exact: Callable[..., int], *values: Real) -> Real:
        """Returns a factorial or binomial. Symbols take any value, so a formula uses the gamma function."""
        if not self.variables or all(value == int(value) for value in values):
            return Fraction(exact(*map(_small_count, values)))
        if any(not -_MAX_FACTORIAL <= value <= _MAX_FACTORIAL for value in values):
            raise Doubt(OUT_OF_BOUNDS)
        if values[0] < 0 and values[0] == int(values[0]):
            raise Doubt(_NO_VALUE)
        self.spend(10 * len(values) * self.digits // _DIGITS)
        return compute(name, self.digits, *map(self.inexact, values))

    def logarithm(self, name: str, x: Decimal) -> Decimal:
        if x <= 0:
            raise Doubt("It takes the logarithm of zero or of a negative number.")
        self.add(x, Decimal(-1))  # near 1, a logarithm loses as many digits as this does
        natural = compute("ln", self.digits, x)
        if name == "ln":
            return natural
        return self.context.divide(natural, compute("ln", self.digits, Decimal(name.removeprefix("log"))))

    def trigonometric(self, name: str, x: Decimal) -> Decimal:
        noise = x.copy_abs().scaleb(3 - self.digits)  # sin(pi) is zero, though pi was rounded
        values = compute("sin", self.digits, x), compute("cos", self.digits, x)
        sine, cosine = (value if value.copy_abs() > noise else Decimal(0) for value in values)
        return sine if name == "sin" else cosine if name == "cos" else self.context.divide(sine, cosine)

    def spend(self, calls: int) -> None:
        self.effort += calls * self.digits**2
        if self.effort > _MAX_EFFORT:
            raise Doubt("It is too long to work out.")


def _bits(value: Fraction) -> int:
    numerator, denominator = value.as_integer_ratio()
    return max(numerator.bit_length(), denominator.bit_length())


def _small_count(value: Real) -> int:
    if value > _MAX_FACTORIAL:
        raise Doubt(OUT_OF_BOUNDS)
    if value < 0 or value != int(value):
        raise Doubt(_NO_VALUE)
    return int(value)

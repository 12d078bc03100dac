"""Works out a tree in bounded time: exactly while it is rational, and in `decimal` after that."""

import decimal
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from quizgen.reading import functions
from quizgen.reading.doubts import Doubt
from quizgen.reading.numerals import LARGEST_EXPONENT, OUT_OF_BOUNDS
from quizgen.reading.tree import Binary, Node, Numeral, Symbol

Real: TypeAlias = Fraction | Decimal

_DIGITS = 40
_SPARE_DIGITS = 6  # left off the result, so that ln(e^2) is exactly 2
_MOST_BITS = 3600  # of an exact numerator or denominator: about 1e1083
_MOST_EFFORT = 10 * 1000**2  # each function costs the square of the digits it is worked to
_LARGEST_FACTORIAL = 450
_EXACT: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_NO_VALUE = "It has no value among the real numbers."
_NO_VARIABLES: Mapping[str, Fraction] = {}


class ZeroOverZero(Doubt):
    def __init__(self) -> None:
        super().__init__("It divides zero by zero.", "undefined")


def evaluate(node: Node, variables: Mapping[str, Fraction] = _NO_VARIABLES) -> Fraction:
    if isinstance(node, Numeral):
        return node.value
    try:
        evaluator = _Evaluator(variables, _DIGITS)
        value = evaluator.attempt(node)
        if value is None:
            # As in 1 - 1/(1 + exp(-100)): what cancelled took with it the digits that matter.
            digits = 2 * _DIGITS + min(evaluator.spread, LARGEST_EXPONENT)
            value = _Evaluator(variables, digits).value(node)
        if isinstance(value, Fraction):
            return value
        return Fraction(*functions.precision_of(_DIGITS - _SPARE_DIGITS).plus(value).as_integer_ratio())
    except (decimal.Overflow, decimal.Underflow):
        raise Doubt(OUT_OF_BOUNDS) from None
    except decimal.DecimalException:
        raise Doubt(_NO_VALUE) from None


class _Evaluator:
    def __init__(self, variables: Mapping[str, Fraction], digits: int) -> None:
        self.variables = variables
        self.precision = functions.precision_of(digits)
        self.effort = 0
        self.cancelled = False  # whether nearly equal numbers were subtracted
        self.spread = 0  # the most orders of magnitude between two numbers that were added

    def attempt(self, node: Node) -> Real | None:
        """The value, or None if it needs more digits."""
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
            if node.left == ("e", True):
                return self.function("exp", self.value(node.right))
            return self.power(self.value(node.left), self.value(node.right))
        if isinstance(node, Symbol):
            return (
                functions.constant(node.name, self.precision.prec)
                if node.constant
                else self.variables[node.name]
            )
        if len(node.arguments) == 1:
            return self.function(node.function, self.value(node.arguments[0]))
        values = [self.value(argument) for argument in node.arguments]
        if node.function == "binomial":
            return Fraction(math.comb(*map(_small_count, values)))
        return (max if node.function == "max" else min)(values, key=self.inexact)

    def inexact(self, value: Real) -> Decimal:
        if isinstance(value, Decimal):
            return value
        return self.precision.divide(*value.as_integer_ratio())

    def arithmetic(self, sign: str, left: Real, right: Real) -> Real:
        if sign == "/" and not right:
            raise Doubt("It divides by zero.") if left else ZeroOverZero()
        if isinstance(left, Decimal) or isinstance(right, Decimal):
            left, right = self.inexact(left), self.inexact(right)
            if sign == "*":
                return self.precision.multiply(left, right)
            if sign == "/":
                return self.precision.divide(left, right)
            return self.add(left, right if sign == "+" else right.copy_negate())
        exact = _EXACT[sign](left, right)
        return exact if _bits(exact) <= _MOST_BITS else self.inexact(exact)

    def add(self, left: Decimal, right: Decimal) -> Decimal:
        total = self.precision.add(left, right)
        if not left or not right:
            return total
        self.spread = max(self.spread, abs(left.adjusted() - right.adjusted()))
        lost = left.adjusted() - total.adjusted() if total else self.precision.prec
        self.cancelled |= lost > 3
        return Decimal(0) if lost > self.precision.prec - _SPARE_DIGITS else total

    def power(self, base: Real, exponent: Real) -> Real:
        if not base and exponent <= 0:
            raise Doubt("It divides by zero." if exponent else "It raises zero to the power zero.")
        if isinstance(exponent, Fraction):
            top, bottom = exponent.as_integer_ratio()
            if bottom == 1 and isinstance(base, Fraction) and abs(top) * _bits(base) <= _MOST_BITS:
                return base**top
            if bottom > 1 and bottom % 2 and base < 0:  # an odd root
                size = self.power(self.function("abs", base), exponent)
                return self.function("-", size) if top % 2 else size
        self.spend(2)
        return self.precision.power(self.inexact(base), self.inexact(exponent))

    def function(self, name: str, value: Real) -> Real:
        if name == "-" or (name == "abs" and value < 0):
            return value.copy_negate() if isinstance(value, Decimal) else -value
        if name == "abs":
            return value
        if name == "!":
            return Fraction(math.factorial(_small_count(value)))
        if name == "cbrt":
            return self.power(value, Fraction(1, 3))
        self.spend(1)
        argument = self.inexact(value)
        if name in functions.LOGARITHMS:
            if argument <= 0:
                raise Doubt("It takes the logarithm of zero or of a negative number.")
            self.add(argument, Decimal(-1))  # near 1, a logarithm loses as many digits as this does
        elif argument:
            self.spread = max(self.spread, -argument.adjusted())
        return functions.apply(name, argument, self.precision.prec)

    def spend(self, calls: int) -> None:
        self.effort += calls * self.precision.prec**2
        if self.effort > _MOST_EFFORT:
            raise Doubt("It is too long to work out.")


def _bits(value: Fraction) -> int:
    numerator, denominator = value.as_integer_ratio()
    return max(numerator.bit_length(), denominator.bit_length())


def _small_count(value: Real) -> int:
    if value > _LARGEST_FACTORIAL:
        raise Doubt(OUT_OF_BOUNDS)
    if value < 0 or value != int(value):
        raise Doubt(_NO_VALUE)
    return int(value)

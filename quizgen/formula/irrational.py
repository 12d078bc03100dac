"""Converts to and from sympy, which holds every number that is not rational.

Importing sympy takes half a second, so this module is loaded only when such a number turns up.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from quizgen.formula.precision import KEY_DIGITS, mp_context
from quizgen.formula.values import MAX_BITS, RATIONAL, TOO_LARGE, UNDEFINED, FormulaError, Value, rational

MAX_TERMS = 2_000
# sympy takes a root by factorising, in time that grows quickly with both of these.
MAX_ROOT = 100
MAX_ROOT_BITS = 200
_DENOMINATORS = 720_720  # a multiple of every number up to 16
_SMALL_ROOT = 10**8

CONSTANTS = {"e": sympy.E, "pi": sympy.pi}
_FUNCTIONS = {sympy.exp: "exp", sympy.log: "ln", sympy.Abs: "fabs"} | {
    getattr(sympy, name): name for name in ("sin", "cos", "tan", "floor", "factorial", "binomial")
}
_FUNCTIONS |= {sympy.ceiling: "ceil", sympy.Max: "max", sympy.Min: "min"}

_Point = tuple[tuple[str, Fraction], ...]  # the value of each symbol

_NORMAL_PRECISION = mp_context(2 * KEY_DIGITS)
_HIGH_PRECISION = mp_context(2_100)  # enough to tell 1 from 1 - 1e-1000


class _DigitsCancelled(Exception):
    pass


class _NotReal(Exception):
    pass


def symbol(name: str) -> Value:
    return sympy.Symbol(name)


def unevaluated(name: str, *arguments: Value) -> Value:
    """Returns a call, such as Max or floor, that cannot be worked out until its symbols have values."""
    return from_sympy(getattr(sympy, name)(*map(to_sympy, arguments), evaluate=False))


def value_at(value: Value, point: Mapping[str, Fraction]) -> Value:
    """Returns a formula's value to KEY_DIGITS digits, given a number for each of its symbols."""
    if not isinstance(value, sympy.Basic):
        return value
    try:
        return rational(approximate(value, tuple(point.items())))
    except _NotReal:
        return UNDEFINED


def to_sympy(value: Value) -> Any:
    """Converts a value of the formula language to sympy's form."""
    if type(value) is bool or type(value) is str:
        return value
    if type(value) in RATIONAL:
        return sympy.Rational(value.numerator, value.denominator)
    if type(value) is tuple:
        return tuple(map(to_sympy, value))
    return sympy.nan if value is UNDEFINED else value


def from_sympy(result: Any) -> Value:
    """Converts a result of sympy's to a value of the formula language, and checks its size."""
    if type(result) in (tuple, list):
        return tuple(map(from_sympy, result))
    if not isinstance(result, sympy.Basic):
        return result
    if result.is_Rational:
        return rational(Fraction(result.p, result.q))
    if result is sympy.true or result is sympy.false:
        return bool(result)
    return _checked(result)


@lru_cache(maxsize=4096)
def _checked(expression: Any) -> Value:
    """Checks an expression's size, and simplifies one that is really rational, such as ln 8 / ln 2."""
    try:
        _, has_symbols = _measure(expression)
        if has_symbols:
            return expression
        value = approximate(expression)
    except _NotReal:
        return UNDEFINED
    # Nearly every value fails this first test, which is far cheaper than the exact one.
    if abs(value) < 10**4 and abs(math.remainder(float(value) * _DENOMINATORS, 1)) > 1e-4:
        return expression
    simple = Fraction(round(value * _DENOMINATORS), _DENOMINATORS)
    if value == 0 or (
        abs(value - simple) * 10**25 < abs(value) and approximate(expression - to_sympy(simple)) == 0
    ):
        return rational(simple)
    return expression


@lru_cache(maxsize=4096)
def _measure(expression: Any) -> tuple[int, bool]:
    """Returns the number of terms, and whether any is a symbol."""
    if expression.is_Rational:
        rational(Fraction(expression.p, expression.q))
        return 1, False
    if expression.is_Symbol or expression in CONSTANTS.values():
        return 1, bool(expression.is_Symbol)
    if expression.is_Pow:
        check_root(*expression.args)
    elif not (expression.is_Add or expression.is_Mul or expression.func in _FUNCTIONS):
        raise _NotReal
    measures = [_measure(argument) for argument in expression.args]
    terms = 1 + sum(count for count, _ in measures)
    if terms > MAX_TERMS:
        raise FormulaError(f"an exact value has more than {MAX_TERMS:,} terms. Round a step on the way.")
    return terms, any(has_symbols for _, has_symbols in measures)


def check_root(base: Any, exponent: Any) -> None:
    """Refuses a root that sympy would take too long over."""
    if not exponent.is_Rational or exponent.q == 1:
        return
    factor = base.as_coeff_Mul()[0]
    if exponent.q > MAX_ROOT or max(factor.p.bit_length(), factor.q.bit_length()) > MAX_ROOT_BITS:
        raise FormulaError(
            "this root is too hard to take exactly. Round the base or the exponent to 2 places."
        )


@lru_cache(maxsize=4096)
def combine(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Value:
    """Applies +, -, * or / to sympy's numbers."""
    if operation is operator.truediv and right.is_Add and (left.func is sympy.exp or left is sympy.E):
        # A softmax. sympy would ask a dozen questions of it and then leave it as it is.
        return _checked(sympy.Mul(sympy.Pow(right, -1, evaluate=False), left, evaluate=False))
    return from_sympy(operation(left, right))


def power(base: Any, exponent: Any) -> Value:
    """Raises one of sympy's numbers to another."""
    check_root(base, exponent)
    if exponent is not sympy.S.Half or not base.is_Rational or not 0 < base.p * base.q < _SMALL_ROOT:
        return from_sympy(base**exponent)
    # The same form that sympy gives, in a tenth of the time.
    inside, outside = base.p * base.q, 1
    for factor in range(2, 1 + math.isqrt(inside)):
        if factor * factor > inside:
            break
        while inside % (factor * factor) == 0:
            inside, outside = inside // (factor * factor), outside * factor
    if inside == 1:
        return rational(Fraction(outside, base.q))
    root = sympy.Pow(inside, exponent, evaluate=False)
    return root if outside == base.q else sympy.Mul(sympy.Rational(outside, base.q), root, evaluate=False)


@lru_cache(maxsize=4096)
def apply(name: str, argument: Value) -> Value:
    """Applies exp, log, sin, cos, tan or Abs to a number."""
    exact = to_sympy(argument)
    if name == "exp":
        # sympy rewrites exp(c * ln(x)) as the power x^c.
        for term in sympy.Add.make_args(exact):
            factor, rest = term.as_coeff_Mul()
            if rest.func is sympy.log:
                check_root(rest.args[0], factor)
                if abs(factor) > MAX_BITS:
                    raise FormulaError(TOO_LARGE)
    return from_sympy(getattr(sympy, name)(exact))


@lru_cache(maxsize=4096)
def approximate(expression: Any, point: _Point = ()) -> Fraction:
    """Returns the value to KEY_DIGITS significant digits. About ten times as quick as sympy's evalf."""
    try:
        value = _evaluate(expression, _NORMAL_PRECISION, point)
    except _DigitsCancelled:
        value = _evaluate(expression, _HIGH_PRECISION, point)
    return Fraction(_NORMAL_PRECISION.nstr(value, KEY_DIGITS))


@lru_cache(maxsize=4096)
def _evaluate(expression: Any, context: Any, point: _Point) -> Any:
    if expression.is_Rational:
        return context.mpf(expression.p) / expression.q
    if expression.is_Symbol:
        if (number := dict(point).get(expression.name)) is None:
            raise FormulaError(f"'{expression}' is a symbol, so this has no numeric value.")
        return context.mpf(number.numerator) / number.denominator
    if not expression.args:
        return +context.e if expression is sympy.E else +context.pi
    arguments = [_evaluate(argument, context, point) for argument in expression.args]
    if expression.is_Add:
        value = _unless_cancelled(context.fsum(arguments), max(map(context.mag, arguments)), context)
    elif expression.is_Mul:
        value = context.fprod(arguments)
    elif expression.is_Pow:
        value = _power(arguments[0], arguments[1], context)
    else:
        value = _call(_FUNCTIONS[expression.func], arguments, context)
    if not isinstance(value, context.mpf) or not context.isfinite(value):
        raise _NotReal
    if value and abs(context.mag(value)) > MAX_BITS:
        raise FormulaError(TOO_LARGE)
    return value


def _power(base: Any, exponent: Any, context: Any) -> Any:
    if not base and exponent < 0:
        raise _NotReal
    if context.mag(exponent) > 20:
        raise FormulaError(TOO_LARGE)
    return context.power(base, exponent)


def _call(name: str, arguments: list[Any], context: Any) -> Any:
    if name in ("max", "min"):
        return max(arguments) if name == "max" else min(arguments)
    if name not in ("ln", "fabs", "floor", "ceil") and max(map(context.mag, arguments)) > 20:
        raise FormulaError(TOO_LARGE)
    try:
        value = getattr(context, name)(*arguments)
    except ValueError:  # the factorial of a negative whole number
        raise _NotReal from None
    return _unless_cancelled(value, 0, context) if name in ("ln", "sin", "cos", "tan") else value


def _unless_cancelled(value: Any, magnitude: int, context: Any) -> Any:
    """Asks for more precision if a result is far smaller than the numbers it came from."""
    lost_bits = magnitude - context.mag(value)
    if context is _NORMAL_PRECISION and lost_bits > 60:
        raise _DigitsCancelled
    return context.zero if lost_bits > 6_500 else value

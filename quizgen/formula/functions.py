"""The general functions that formulas can call. Each docstring is its entry in the authors' reference."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from quizgen.formula.arithmetic import approximate, calculate, equal, sort_key
from quizgen.formula.arrays import entries, pair_entries, rows_by_columns
from quizgen.formula.precision import estimate, round_estimate
from quizgen.formula.printing import plain
from quizgen.formula.values import (
    MAX_DIGITS,
    MAX_ITEMS,
    MAX_TEXT,
    RATIONAL,
    TOO_LARGE,
    UNDEFINED,
    Budget,
    FormulaError,
    Value,
    describe,
    is_irrational,
    is_number,
    need_list,
    need_text,
    need_whole,
    rational,
)
from quizgen.support.numbers import round_half_away

FUNCTIONS: dict[str, Callable[..., Value]] = {}
# Given a list in place of their first number, these work on each of its entries.
ON_EACH_ENTRY = (
    *("exp", "ln", "log", "log2", "log10", "sqrt", "sin", "cos", "tan"),
    *("abs", "round", "floor", "ceil", "relu"),
)
ENTRY_BY_ENTRY = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


def _function(implementation: Callable[..., Value]) -> Callable[..., Value]:
    FUNCTIONS[implementation.__name__.rstrip("_")] = implementation
    return implementation


def _transcendental(name: str, x: Value, budget: Budget) -> Value:
    if not is_number(x) or type(x) is bool:
        raise FormulaError(f"a number is needed here, not {describe(x)}.")
    if not budget.is_exact and name in ("exp", "log") and type(x) in RATIONAL:
        return estimate("ln" if name == "log" else name, x)
    from quizgen.formula import irrational

    budget.check_time()
    return irrational.apply(name, x)


def _in_symbols(name: str, *arguments: Value) -> Value:
    """Returns the call as it stands if it holds a formula part's variable, and otherwise None."""
    if not any(is_irrational(x) and x.free_symbols for x in arguments):
        return None
    from quizgen.formula import irrational

    return irrational.unevaluated(name, *arguments)


@_function
def exp(budget: Budget, x: Value) -> Value:
    """e to the power x."""
    return _transcendental("exp", x, budget)


@_function
def ln(budget: Budget, x: Value) -> Value:
    """The natural logarithm; undefined unless x is positive."""
    return _transcendental("log", x, budget)


@_function
def log(budget: Budget, x: Value, base: Value) -> Value:
    """The logarithm to a base, which must be given."""
    ratio = calculate("/", ln(budget, x), ln(budget, base), budget)
    return ratio if budget.is_exact or is_irrational(ratio) else round_estimate(ratio)


@_function
def log2(budget: Budget, x: Value) -> Value:
    """The logarithm to base 2."""
    return log(budget, x, 2)


@_function
def log10(budget: Budget, x: Value) -> Value:
    """The logarithm to base 10."""
    return log(budget, x, 10)


@_function
def sqrt(budget: Budget, x: Value) -> Value:
    """The square root; undefined if x is negative."""
    return calculate("**", x, Fraction(1, 2), budget)


@_function
def sin(budget: Budget, x: Value) -> Value:
    """The sine of x radians."""
    return _transcendental("sin", x, budget)


@_function
def cos(budget: Budget, x: Value) -> Value:
    """The cosine of x radians."""
    return _transcendental("cos", x, budget)


@_function
def tan(budget: Budget, x: Value) -> Value:
    """The tangent of x radians."""
    return _transcendental("tan", x, budget)


@_function
def abs_(budget: Budget, x: Value) -> Value:
    """x without its sign."""
    return abs(x) if type(x) in RATIONAL else _transcendental("Abs", x, budget)


@_function
def round_(budget: Budget, x: Value, places: Value = 0) -> Value:
    """x rounded to some decimal places, with halves going away from zero."""
    if abs(need_whole(places)) > MAX_DIGITS:
        raise FormulaError(TOO_LARGE)
    return rational(round_half_away(approximate(x), places))


@_function
def floor(budget: Budget, x: Value) -> Value:
    """The largest whole number that is not above x."""
    return _in_symbols("floor", x) or math.floor(approximate(x))


@_function
def ceil(budget: Budget, x: Value) -> Value:
    """The smallest whole number that is not below x."""
    return _in_symbols("ceiling", x) or math.ceil(approximate(x))


@_function
def factorial(budget: Budget, n: Value) -> Value:
    """The product of 1 to n."""
    return _in_symbols("factorial", n) or rational(math.factorial(min(need_whole(n), MAX_DIGITS)))


@_function
def binomial(budget: Budget, n: Value, k: Value) -> Value:
    """The number of ways to choose k things out of n."""
    if call := _in_symbols("binomial", n, k):
        return call
    if need_whole(n) > MAX_ITEMS:
        raise FormulaError(TOO_LARGE)
    budget.spend(abs(n))
    return rational(math.comb(n, need_whole(k)))


@_function
def gcd(budget: Budget, a: Value, b: Value) -> Value:
    """The greatest common divisor of two whole numbers."""
    return math.gcd(need_whole(a), need_whole(b))


@_function
def sum_(budget: Budget, items: Value) -> Value:
    """The total of a list. True counts as 1, so `sum(x > 0 for x in xs)` counts."""
    return reduce(lambda total, item: calculate("+", total, item, budget), need_list(items), 0)


@_function
def prod(budget: Budget, items: Value) -> Value:
    """The product of a list."""
    return reduce(lambda total, item: calculate("*", total, item, budget), need_list(items), 1)


@_function
def mean(budget: Budget, items: Value) -> Value:
    """The arithmetic mean of a list."""
    return calculate("/", sum_(budget, items), len(items), budget)


@_function
def dot(budget: Budget, a: Value, b: Value) -> Value:
    """The sum of the products of two lists of the same length."""
    return sum_(budget, tuple(calculate("*", x, y, budget) for x, y in zip_(budget, a, b)))


@_function
def matmul(budget: Budget, a: Value, b: Value) -> Value:
    """The matrix product. A vector is a row on the left and a column on the right, and gives a vector."""

    def product(row: Value, column: Value) -> Value:
        return sum_(budget, tuple(map(partial(_on_numbers, budget, "*"), row, column)))

    return rows_by_columns(product, a, b)


def _on_numbers(budget: Budget, sign: str, x: Value, y: Value) -> Value:
    budget.spend(1)
    for entry in (x, y):
        if not is_number(entry) and entry is not UNDEFINED:
            raise FormulaError(f"a number is needed here, not {describe(entry)}.")
    return calculate(sign, x, y, budget)


@_function
def add(budget: Budget, a: Value, b: Value) -> Value:
    """a plus b, entry by entry. A number goes with every entry, and a vector with every row of a matrix."""
    return pair_entries(partial(_on_numbers, budget, "+"), a, b)


@_function
def subtract(budget: Budget, a: Value, b: Value) -> Value:
    """a minus b, entry by entry, paired as by `add`."""
    return pair_entries(partial(_on_numbers, budget, "-"), a, b)


@_function
def multiply(budget: Budget, a: Value, b: Value) -> Value:
    """a times b, entry by entry, paired as by `add`. `multiply(2, v)` doubles a vector."""
    return pair_entries(partial(_on_numbers, budget, "*"), a, b)


@_function
def divide(budget: Budget, a: Value, b: Value) -> Value:
    """a over b, entry by entry, paired as by `add`."""
    return pair_entries(partial(_on_numbers, budget, "/"), a, b)


@_function
def norm(budget: Budget, items: Value, p: Value = 2) -> Value:
    """A vector's length: Euclidean, or Manhattan if p is 1. A matrix counts as one vector of its entries."""
    if p not in (1, 2):
        raise FormulaError("p must be 1 or 2. For the largest entry, write max(abs(v)).")
    numbers = entries(need_list(items))
    if any(x is UNDEFINED for x in numbers):
        return UNDEFINED
    if p == 1:
        return sum_(budget, tuple(abs_(budget, x) for x in numbers))
    return sqrt(budget, matmul(budget, numbers, numbers))


@_function
def relu(budget: Budget, x: Value) -> Value:
    """x if it is positive, and otherwise 0."""
    if not is_number(x):
        raise FormulaError(f"a number is needed here, not {describe(x)}.")
    return max_(budget, 0, x)


@_function
def cumsum(budget: Budget, items: Value) -> Value:
    """The running totals of a list."""
    return tuple(itertools.accumulate(need_list(items), lambda a, b: calculate("+", a, b, budget)))


def _extreme(pick: Callable[..., Value], items: tuple[Value, ...]) -> Value:
    if len(items) == 1:
        items = need_list(items[0])
    if not items or any(item is UNDEFINED for item in items):
        return UNDEFINED
    return _in_symbols(pick.__name__.title(), *items) or pick(items, key=sort_key)


@_function
def min_(budget: Budget, *items: Value) -> Value:
    """The smallest of a list, or of several values."""
    return _extreme(min, items)


@_function
def max_(budget: Budget, *items: Value) -> Value:
    """The largest of a list, or of several values."""
    return _extreme(max, items)


@_function
def argmin(budget: Budget, items: Value) -> Value:
    """The position, from 0, of the first smallest item."""
    return index(budget, items, min_(budget, items))


@_function
def argmax(budget: Budget, items: Value) -> Value:
    """The position, from 0, of the first largest item."""
    return index(budget, items, max_(budget, items))


@_function
def index(budget: Budget, items: Value, item: Value) -> Value:
    """The first position, from 0, that holds the item; undefined if none does."""
    return next((at for at, other in enumerate(need_list(items)) if equal(item, other)), UNDEFINED)


@_function
def count(budget: Budget, items: Value, item: Value) -> Value:
    """How often the item is in the list."""
    return sum(equal(item, other) for other in need_list(items))


@_function
def len_(budget: Budget, items: Value) -> Value:
    """The number of items in a list."""
    return len(need_list(items))


@_function
def any_(budget: Budget, items: Value) -> Value:
    """Whether at least one item is true."""
    return any(need_list(items))


@_function
def all_(budget: Budget, items: Value) -> Value:
    """Whether every item is true."""
    return all(need_list(items))


@_function
def range_(budget: Budget, *limits: Value) -> Value:
    """Whole numbers, as in Python: `range(3)` is 0, 1, 2, and `range(2, 9, 3)` is 2, 5, 8."""
    return tuple(itertools.islice(range(*map(need_whole, limits)), MAX_ITEMS + 1))


@_function
def zip_(budget: Budget, *lists: Value) -> Value:
    """Pairs up the items of lists of the same length."""
    if len(lengths := {len(need_list(items)) for items in lists}) > 1:
        raise FormulaError(
            f"the lists must have the same length, not {' and '.join(map(str, sorted(lengths)))}."
        )
    return tuple(zip(*lists, strict=True))


@_function
def enumerate_(budget: Budget, items: Value, start: Value = 0) -> Value:
    """Pairs each item with its position."""
    return tuple(enumerate(need_list(items), need_whole(start)))


@_function
def sorted_(budget: Budget, items: Value) -> Value:
    """The items in rising order. Lists are ordered by their first item, then their second."""
    return tuple(sorted(need_list(items), key=sort_key))


@_function
def reversed_(budget: Budget, items: Value) -> Value:
    """The items, last first."""
    return need_list(items)[::-1]


@_function
def unique(budget: Budget, items: Value) -> Value:
    """The items without repeats, in their order."""
    return tuple({sort_key(item): item for item in need_list(items)}.values())


@_function
def transpose(budget: Budget, rows: Value) -> Value:
    """The columns of a list of rows."""
    return zip_(budget, *need_list(rows))


@_function
def flatten(budget: Budget, rows: Value) -> Value:
    """The items of a list of lists, as one list."""
    return tuple(item for row in need_list(rows) for item in need_list(row))


@_function
def text(budget: Budget, x: Value) -> Value:
    """A rational number or a list as text, as a sheet would print it."""
    return plain(x)


@_function
def join(budget: Budget, items: Value, between: Value = ", ", last: Value = None) -> Value:
    """The items as one text. `join(names, ", ", " and ")` gives "A, B and C"."""
    words = [plain(item) for item in need_list(items)]
    if len(need_text(between)) * len(words) > MAX_TEXT:
        raise FormulaError(f"a text has more than {MAX_TEXT:,} characters. Make it shorter.")
    if last is None or len(words) < 2:
        return between.join(words)
    return between.join(words[:-1]) + need_text(last) + words[-1]


@_function
def split(budget: Budget, sentence: Value) -> Value:
    """The words of a text, split at spaces."""
    return tuple(need_text(sentence).split())

"""The shapes of vectors and matrices, and how two of them pair up their entries. The rules are numpy's.

A vector is a list, and a matrix a list of rows. The entries may be numbers or their printed forms, so that
a key and its working pair them up alike.
"""

from collections.abc import Callable
from itertools import zip_longest

from quizgen.formula.values import FormulaError, Value

Operation = Callable[[Value, Value], Value]


def shape(array: Value) -> tuple[int, ...]:
    """Returns the length along each direction: none for a number, and rows and columns for a matrix."""
    if type(array) is not tuple:
        return ()
    inner = set(map(shape, array))
    if len(inner) > 1:
        raise FormulaError("the rows of a matrix must all have the same length.")
    return (len(array), *next(iter(inner), ()))


def _describe(sizes: tuple[int, ...]) -> str:
    if len(sizes) < 2:
        return f"a vector of {sizes[0]}" if sizes else "a number"
    return f"a {' by '.join(map(str, sizes))} matrix"


def pair_entries(operation: Operation, a: Value, b: Value) -> Value:
    """Applies an operation entry by entry. A number goes with every entry, and a vector with every row."""
    left, right = shape(a), shape(b)
    if any(m != n and 1 not in (m, n) for m, n in zip_longest(left[::-1], right[::-1], fillvalue=1)):
        raise FormulaError(
            f"{_describe(left)} and {_describe(right)} do not pair up. Give them the same shape, "
            "or make one a number, or a vector as long as a row."
        )

    def pair(x: Value, y: Value, x_depth: int, y_depth: int) -> Value:
        if not (depth := max(x_depth, y_depth)):
            return operation(x, y)
        xs, ys = x if x_depth == depth else (x,), y if y_depth == depth else (y,)
        xs, ys = xs * len(ys) if len(xs) == 1 else xs, ys * len(xs) if len(ys) == 1 else ys
        depths = min(x_depth, depth - 1), min(y_depth, depth - 1)
        return tuple(pair(p, q, *depths) for p, q in zip(xs, ys, strict=True))

    return pair(a, b, len(left), len(right))


def rows_by_columns(dot: Operation, a: Value, b: Value) -> Value:
    """Applies `dot` to each row of `a` and column of `b`. A vector is a row in `a`, and a column in `b`."""
    left, right = shape(a), shape(b)
    if not {len(left), len(right)} <= {1, 2}:
        raise FormulaError("two matrices or vectors are needed. Use multiply() to scale one by a number.")
    if left[-1] != right[0]:
        raise FormulaError(
            f"{_describe(left)} cannot multiply {_describe(right)}: its rows have {left[-1]} entries, and "
            f"the other's columns have {right[0]}. Swap them, or use transpose()."
        )
    columns = tuple(zip(*b, strict=True)) if len(right) == 2 else None

    def times(row: Value) -> Value:
        return dot(row, b) if columns is None else tuple(dot(row, column) for column in columns)

    return tuple(map(times, a)) if len(left) == 2 else times(a)


def entries(array: Value) -> tuple[Value, ...]:
    """Returns the entries in reading order."""
    return tuple(x for item in array for x in entries(item)) if type(array) is tuple else (array,)

"""Checks what a question's author passed to a solver function, and says what is wrong with it."""

from collections.abc import Sized
from typing import Any, TypeAlias

import sympy

Number: TypeAlias = Any  # an exact sympy number or `sympy.nan`; sympy ships no types
Numbers: TypeAlias = tuple[Number, ...]
Rows: TypeAlias = tuple[Numbers, ...]
Label: TypeAlias = Any  # the name of a class: a number, a bool or a str
Labels: TypeAlias = tuple[Label, ...]

MAX_ITEMS = 10_000


def number(value: object, name: str) -> Number:
    if type(value) is int:
        return sympy.Integer(value)
    if isinstance(value, sympy.Expr) and (value.is_Rational or value is sympy.nan or value.is_number):
        return value
    raise ValueError(f"'{name}' must be a number.")


def amount(value: object, name: str) -> Number:
    """Returns a number that is not negative. It need not be whole: expected counts obey the same formulas."""
    checked = number(value, name)
    if checked.p < 0 if checked.is_Rational else checked.is_negative:
        raise ValueError(f"'{name}' cannot be negative.")
    return checked


def probability(value: object, name: str) -> Number:
    checked = number(value, name)
    if checked.is_Rational:
        outside = not 0 <= checked.p <= checked.q
    else:
        outside = checked.is_negative or (checked - 1).is_positive
    if outside:
        raise ValueError(f"'{name}' must lie between 0 and 1.")
    return checked


def positive(value: object, name: str) -> Number:
    checked = number(value, name)
    if not checked.is_positive:
        raise ValueError(f"'{name}' must be greater than 0.")
    return checked


def whole(value: object, name: str, low: int, high: int) -> int:
    checked = number(value, name)
    if not checked.is_Integer or not low <= checked.p <= high:
        raise ValueError(f"'{name}' must be a whole number from {low} to {high}.")
    return int(checked.p)


def items(values: object, name: str) -> tuple[Any, ...]:
    if not isinstance(values, tuple) or not 1 <= len(values) <= MAX_ITEMS:
        raise ValueError(f"'{name}' must be a list of 1 to {MAX_ITEMS:,} items.")
    return values


def numbers(values: object, name: str) -> Numbers:
    return tuple(number(value, f"{name}[...]") for value in items(values, name))


def amounts(values: object, name: str) -> Numbers:
    return tuple(amount(value, f"{name}[...]") for value in items(values, name))


def probabilities(values: object, name: str) -> Numbers:
    return tuple(probability(value, f"{name}[...]") for value in items(values, name))


def rows(values: object, name: str) -> Rows:
    """Returns a rectangular table of numbers."""
    table = [items(row, f"{name}[...]") for row in items(values, name)]
    if len({len(row) for row in table}) > 1:
        raise ValueError(f"The rows of '{name}' must all have the same length.")
    if len(table) * len(table[0]) > MAX_ITEMS:
        raise ValueError(f"'{name}' can hold at most {MAX_ITEMS:,} numbers.")
    return tuple(numbers(row, f"{name}[...]") for row in table)


def count_rows(values: object, name: str) -> Rows:
    return tuple(amounts(row, f"{name}[...]") for row in rows(values, name))


def label(value: object, name: str) -> Label:
    """Returns a plain Python value, so that 1 and true name the same class."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, sympy.Integer):
        return value.p
    raise ValueError(f"'{name}' must name a class: a whole number, true, false or text.")


def class_labels(values: object, name: str) -> Labels:
    return tuple(label(value, f"{name}[...]") for value in items(values, name))


def binary_labels(values: object, name: str) -> tuple[bool, ...]:
    checked = class_labels(values, name)
    if not set(checked) <= {0, 1}:
        raise ValueError(f"'{name}' must hold only 1 or true (positive) and 0 or false (negative).")
    return tuple(map(bool, checked))


def same_length(**lists: Sized) -> None:
    if len(set(map(len, lists.values()))) > 1:
        lengths = " and ".join(f"'{name}' has {len(values)}" for name, values in lists.items())
        raise ValueError(f"The lists must have the same number of items, but {lengths}.")

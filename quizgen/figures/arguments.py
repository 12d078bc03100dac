"""Checks what a question's author passed to a figure, and says what is wrong with it."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias, TypeVar

from quizgen.support.numbers import short_label

T = TypeVar("T")
Point: TypeAlias = tuple[Fraction, Fraction]

MAX_NUMBER = 10**12
MAX_TEXT = 80
MAX_ALT = 4_000
MAX_POINTS = 500
MAX_MARKS = 20

# Dollar signs round maths, as opposed to the ones in "$5 to $10".
_MATHS = re.compile(r"\$[^$\s](?:[^$]*[^$\s])?\$(?!\d)")


def number(value: object, name: str) -> Fraction:
    if isinstance(value, float) and math.isfinite(value):
        value = Fraction(repr(value))
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise ValueError(f"'{name}' must be a number, and not an undefined one.")
    if abs(value.numerator) > MAX_NUMBER * value.denominator:
        raise ValueError(f"'{name}' is too large to draw. Use a larger unit.")
    return Fraction(value)


def whole(value: object, name: str, low: int, high: int) -> int:
    checked = number(value, name)
    if checked.denominator != 1 or not low <= checked <= high:
        raise ValueError(f"'{name}' must be a whole number from {low} to {high}.")
    return int(checked)


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"'{name}' must be true or false.")
    return value


def choice(value: object, name: str, options: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"'{name}' must be {' or '.join(map(repr, options))}.")
    return value


def text(value: object, name: str) -> str:
    """Returns one line to print. A number is written out."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Fraction):
        return short_label(number(value, name))
    line = _line(value, name, MAX_TEXT)
    if _MATHS.search(line):
        raise ValueError(f"'{name}' holds LaTeX, which a figure cannot print. Use characters such as x₁ ≤ θ.")
    return line


def alt(value: object, default: str) -> str:
    """Returns the author's description of a figure, or else the default."""
    if value is None:
        return default
    if line := _line(value, "alt", MAX_ALT):
        return line
    raise ValueError("'alt' cannot be empty. Describe the figure, or leave 'alt' out.")


def items(values: object, name: str, most: int, least: int = 1) -> tuple[object, ...]:
    if not isinstance(values, tuple | list) or not least <= len(values) <= most:
        size = most if least == most else f"{least} to {most}"
        raise ValueError(f"'{name}' must be a list of {size} items.")
    return tuple(values)


def texts(values: object, name: str, count: int) -> tuple[str, ...]:
    return tuple(text(value, f"{name}[...]") for value in items(values, name, count, count))


def point(value: object, name: str) -> Point:
    x, y = items(value, name, 2, 2)
    return number(x, name), number(y, name)


def points(values: object, name: str) -> tuple[Point, ...]:
    return tuple(point(value, f"{name}[...]") for value in items(values, name, MAX_POINTS))


def span(value: object, name: str) -> Point:
    """Reads a range, `[lowest, highest]`."""
    low, high = point(value, name)
    if low >= high:
        raise ValueError(f"'{name}' must be [lowest, highest].")
    return low, high


def named(values: object, name: str, read: Callable[[object, str], T], most: int) -> dict[str, T]:
    """Reads a table, applying `read` to each of its values."""
    if not isinstance(values, Mapping) or len(values) > most:
        raise ValueError(f"'{name}' must be a table of up to {most} names, such as {{'A': ..., 'B': ...}}.")
    found = {text(key, name): read(value, f"{name}[...]") for key, value in values.items()}
    if len(found) < len(values):
        raise ValueError(f"Two names in '{name}' would look the same.")
    return found


def one_or_named(values: object, name: str, read: Callable[[object, str], T], most: int) -> dict[str, T]:
    """Reads a table of named things, or a single one, whose name is then empty."""
    if isinstance(values, Mapping) and values:
        return named(values, name, read, most)
    return {"": read(values, name)}


def marks(values: object, name: str = "marks") -> dict[str, Point]:
    return {} if values is None else named(values, name, point, MAX_MARKS)


def thresholds(values: object) -> dict[str, Fraction]:
    """Returns each threshold by its label, which is its value unless the author named it."""
    if isinstance(values, Mapping):
        return named(values, "thresholds", number, 6)
    listed = items(values, "thresholds", 6, 0) if isinstance(values, tuple | list) else (values,)
    checked = [number(value, "thresholds") for value in listed]
    return {short_label(value): value for value in checked}


def _line(value: object, name: str, most: int) -> str:
    if not isinstance(value, str) or len(value) > most:
        raise ValueError(f"'{name}' must be text of at most {most:,} characters.")
    line = " ".join(value.split())
    if any(unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" for c in line):
        raise ValueError(f"'{name}' holds a control character. Remove it.")
    return line

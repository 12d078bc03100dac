"""Takes the objects that a program holds, numpy's and sympy's included, and gives sympy's back.

An object is converted by its structure. No text is ever handed to sympy.
"""

import numbers
import os
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from quizgen.bank.toml import MAX_NESTING, Table, in_file, inside, literals
from quizgen.formula.printing import exact_text
from quizgen.formula.values import MAX_BITS, TOO_LARGE, Value
from quizgen.kinds.numeric import LONGEST_EXACT
from quizgen.support.errors import QuizgenError
from quizgen.support.files import AnyPath
from quizgen.support.text import valid_text


def pinned_values(values: Mapping[str, object] | None) -> dict[str, Value]:
    """Returns the values that a caller sets in a question."""
    with in_file(""):
        return literals(_table({} if values is None else values), "")


def exam_source(exam: AnyPath | Mapping[str, object]) -> Path | Table:
    """Returns an exam file's path, or a dict as its TOML would have been read."""
    return _table(exam) if isinstance(exam, Mapping) else Path(exam)


def _table(table: Any) -> Table:
    if not hasattr(table, "items"):  # a row of a data frame has them, and is no Mapping
        raise QuizgenError('give the values by name, such as {"tp": 27}.')
    return {str(name): _plain(value, str(name), exact_only=True) for name, value in table.items()}


def _plain(value: Any, place: str, exact_only: bool = False, depth: int = 0) -> Any:
    """Converts to Python's own types. A float becomes the Decimal that it prints as."""

    def inner(item: object, at: str = place) -> Any:
        return _plain(item, at, exact_only, depth + 1)

    if depth > MAX_NESTING:
        raise QuizgenError("this is nested too deeply. Simplify it.", place=place)
    if isinstance(value, bool | Decimal):
        return value
    if isinstance(value, str | os.PathLike):
        return valid_text(str(value))
    if isinstance(value, numbers.Rational):
        above, below = int(value.numerator), int(value.denominator)
        if max(above.bit_length(), below.bit_length()) > MAX_BITS:
            raise QuizgenError(TOO_LARGE, place=place)
        return above if below == 1 else Fraction(above, below)
    if isinstance(value, numbers.Real) or _is_sympy(value, "is_Float"):
        return Decimal(str(value))
    if isinstance(value, Mapping):
        return {str(name): inner(item, inside(place, str(name))) for name, item in value.items()}
    if _is_sympy(value, "is_Matrix") and value.cols == 1:
        return list(map(inner, value))
    if hasattr(value, "__array__"):
        import numpy

        array = numpy.asarray(value)
        if array.ndim:
            return list(map(inner, array))
        # item() would turn a float32's 0.1 into 0.10000000149.
        return inner(array[()] if array.dtype.kind == "f" else array.item())
    if isinstance(value, Iterable) and not isinstance(value, Set | bytes):
        return list(map(inner, value))
    if exact_only and _is_sympy(value, "is_Atom", "args"):
        raise QuizgenError(f"{value} is not a fraction or a decimal. Round it.", place=place)
    return value


def _is_sympy(value: object, *flags: str) -> bool:
    """Returns whether it is sympy's, and has one of these flags set. It does not import sympy."""
    return type(value).__module__.startswith("sympy.") and any(getattr(value, x, False) for x in flags)


def answer_text(answer: object, place: str) -> str:
    """Returns what a student would have typed for this object."""
    if isinstance(answer, Set):
        answer = sorted(answer, key=str)
    plain = _plain(answer, place)
    if isinstance(plain, list):
        return ", ".join(_text(item, place) for item in plain) or "none"
    return "" if plain is None else _text(plain, place)


def _text(value: Any, place: str) -> str:
    match value:
        case None:
            return "_"
        case bool():
            return str(value).lower()
        case str() | int() | Fraction():
            return str(value)
        case Decimal():
            # A float's last digits are noise: 0.1 * 3 * 10 is a count of 3.
            return "undefined" if value.is_nan() else f"{float(value):.15g}"
        case [only]:
            return _text(only, place)
        case list():
            return f"({', '.join(_text(item, place) for item in value)})"
    if _is_sympy(value, "is_Atom", "args"):
        return _expression_text(value)
    message = f"a {type(value).__name__} is not an answer. Give text, a number, a list or a sympy expression."
    raise QuizgenError(message, place=place)


def _expression_text(expression: Any) -> str:
    import sympy

    if expression is sympy.nan:
        return "undefined"
    decimals = {x: sympy.Rational(*Decimal(str(x)).as_integer_ratio()) for x in expression.atoms(sympy.Float)}
    exact = expression.xreplace(decimals)
    if not all(x.is_Rational or x.is_Symbol or x in (sympy.E, sympy.pi) for x in exact.atoms()):
        return str(expression)  # such as oo or I, of which the reader says what it makes
    text = exact_text(exact)
    is_too_long = len(text) > LONGEST_EXACT and exact.is_number
    return str(exact.evalf(15)) if is_too_long else text


def as_sympy(value: Value) -> Any:
    """Returns a key as a sympy expression. A list becomes a Matrix, with a row for each item."""
    import sympy

    from quizgen.formula.irrational import to_sympy

    converted = to_sympy(value)
    if not isinstance(converted, tuple):
        return converted
    rows = [row if isinstance(row, tuple) else (row,) for row in converted]
    cells = [sympy.Integer(x) if isinstance(x, bool) else x for row in rows for x in row]
    return sympy.ImmutableMatrix(len(rows), len(rows[0]) if rows else 1, cells)

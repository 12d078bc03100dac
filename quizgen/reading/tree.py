"""The tree that the grammar builds, and how it is shown."""

from decimal import Context as Precision
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias


class Numeral(NamedTuple):
    value: Fraction
    text: str  # with a decimal point and no thousands separator
    places: int | None = None  # the last decimal place written; None if it cannot have been rounded


class Symbol(NamedTuple):
    name: str
    constant: bool = False  # e or pi, as opposed to a variable


class Binary(NamedTuple):
    operator: str  # one of + - * / ^
    left: "Node"
    right: "Node"


class Call(NamedTuple):
    function: str  # a function's name, or - or !
    arguments: tuple["Node", ...]


Node: TypeAlias = Numeral | Symbol | Binary | Call

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_STRENGTH = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_SIX_FIGURES = Precision(prec=6)


def integer(value: int) -> Numeral:
    return Numeral(Fraction(value), str(value))


def written(node: Node) -> str:
    """The tree as text that has only one meaning."""
    return _written(node)[0]


def _written(node: Node) -> tuple[str, int]:
    if isinstance(node, Numeral):
        return node.text, _ATOM if node.text[-1] not in "%‰" and "e" not in node.text else _POWER
    if isinstance(node, Symbol):
        return node.name, _ATOM
    if isinstance(node, Call):
        return _written_call(node)
    operator = node.operator
    strength = _STRENGTH[operator]
    left, left_strength = _written(node.left)
    right, right_strength = _written(node.right)
    stacked = operator == "/" and isinstance(node.left, Binary) and node.left.operator == "/"
    if left_strength < strength or stacked or (operator == "^" and left_strength == _POWER):
        left = f"({left})"
    misleading = (operator == "/" and right[-1] in "%‰") or (operator == "^" and right == "1" and left != "e")
    if right_strength <= strength or right[0] == "-" or misleading:
        right = f"({right})"
    return (f"{left} {operator} {right}" if strength == _SUM else left + operator + right), strength


def _written_call(node: Call) -> tuple[str, int]:
    first, strength = _written(node.arguments[0])
    if node.function == "-":
        power_of_numeral = strength == _POWER and first[0].isdigit() and "^" in first
        return (f"-({first})" if strength < _POWER or power_of_numeral else f"-{first}"), _PRODUCT
    if node.function == "!":
        return f"({first})!", _POWER
    return f"{node.function}({', '.join([first, *map(written, node.arguments[1:])])})", _ATOM


def with_value(text: str, value: Fraction) -> str:
    """Such as `27/28 ≈ 0.964286` or `3/8 = 0.375`."""
    numerator, denominator = value.as_integer_ratio()
    if denominator == 1 and abs(numerator) < 10**15:
        digits, exact = str(numerator), True
    else:
        rounded = _SIX_FIGURES.divide(Decimal(numerator), Decimal(denominator)).normalize(_SIX_FIGURES)
        digits = format(rounded, "f" if -6 <= rounded.adjusted() < 6 else "e").replace("e+", "e")
        exact = rounded.as_integer_ratio() == (numerator, denominator)
    return text if text == digits else f"{text} {'=' if exact else '≈'} {digits}"


def constant_parts(node: Node) -> list[Node]:
    """The largest branches that hold no variable."""
    if isinstance(node, Numeral | Symbol):
        return [node] if isinstance(node, Numeral) or node.constant else []
    branches = (node.left, node.right) if isinstance(node, Binary) else node.arguments
    parts: list[Node] = []
    constant = True
    for branch in branches:
        found = constant_parts(branch)
        constant = constant and len(found) == 1 and found[0] is branch
        parts += found
    return [node] if constant else parts

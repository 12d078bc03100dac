"""The tree that the grammar builds, and its text."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from quizgen.support.numbers import six_figures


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
_PRECEDENCE = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}


def integer(value: int) -> Numeral:
    return Numeral(Fraction(value), str(value))


def to_text(node: Node) -> str:
    """Returns the tree as text that has only one meaning."""
    return _text_and_precedence(node)[0]


def _text_and_precedence(node: Node) -> tuple[str, int]:
    if isinstance(node, Numeral):
        return node.text, _ATOM if node.text[-1] not in "%‰" and "e" not in node.text else _POWER
    if isinstance(node, Symbol):
        return node.name, _ATOM
    if isinstance(node, Call):
        return _call_text(node)
    operator = node.operator
    precedence = _PRECEDENCE[operator]
    left, left_precedence = _text_and_precedence(node.left)
    right, right_precedence = _text_and_precedence(node.right)
    stacked = operator == "/" and isinstance(node.left, Binary) and node.left.operator == "/"
    if left_precedence < precedence or stacked or (operator == "^" and left_precedence == _POWER):
        left = f"({left})"
    misleading = (operator == "/" and right[-1] in "%‰") or (operator == "^" and right == "1" and left != "e")
    if right_precedence <= precedence or right[0] == "-" or misleading:
        right = f"({right})"
    return (f"{left} {operator} {right}" if precedence == _SUM else left + operator + right), precedence


def _call_text(node: Call) -> tuple[str, int]:
    first, precedence = _text_and_precedence(node.arguments[0])
    if node.function == "-":
        power_of_numeral = precedence == _POWER and first[0].isdigit() and "^" in first
        return (f"-({first})" if precedence < _POWER or power_of_numeral else f"-{first}"), _PRODUCT
    if node.function == "!":
        return f"({first})!", _POWER
    return f"{node.function}({', '.join([first, *map(to_text, node.arguments[1:])])})", _ATOM


def with_value(text: str, value: Fraction) -> str:
    """Appends the value, as in `27/28 ≈ 0.964286` or `3/8 = 0.375`."""
    digits, exact = six_figures(value)
    return text if text == digits else f"{text} {'=' if exact else '≈'} {digits}"


def constant_parts(node: Node) -> list[Node]:
    """Returns the largest branches that hold no variable."""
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

"""Decides whether the values in an answer agree, and which of them a teacher would mark."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from quizgen.reading.doubts import Doubt
from quizgen.reading.evaluation import evaluate
from quizgen.reading.tree import Binary, Call, Node, Numeral, integer

_SAME = Fraction(1, 10**28)
_MOST_DRIFT = Fraction(1, 50)  # that rounded numbers in the working may explain
_MOST_NUDGES = 16


class Value(NamedTuple):
    node: Node
    number: Fraction

    @property
    def places(self) -> int | None:
        """The last decimal place, if this is a plain number, which may have been rounded there."""
        return _places(self.node)

    @property
    def unit(self) -> Fraction:
        return Fraction(0) if self.places is None else Fraction(10) ** -self.places


def _places(node: Node) -> int | None:
    if isinstance(node, Numeral):
        return node.places
    if isinstance(node, Call) and node.function == "-":
        return _places(node.arguments[0])
    match node:
        case Binary("*", Numeral() | Call("-") as figures, Binary("^", Numeral(10), power)):  # 9.64*10^-1
            places, exponent = _places(figures), evaluate(power)
            return None if places is None or exponent.denominator > 1 else places - int(exponent)
    return None


def is_rounding(rounded: Value, number: Fraction) -> bool:
    """Whether it is the number, or is the number rounded or cut short."""
    gap = abs(rounded.number - number)
    if gap <= abs(number) * _SAME:
        return True
    places = rounded.places
    if places is None or (places < 2 and gap > abs(number) / 10):  # 1/2 = 1 is not rounding
        return False
    cut_short = places >= 2 and abs(rounded.number) < abs(number) and rounded.number * number > 0
    return gap <= rounded.unit / 2 or (cut_short and gap < rounded.unit)


def agree(first: Value, second: Value) -> bool:
    if is_rounding(first, second.number) or is_rounding(second, first.number):
        return True
    gap = abs(first.number - second.number) - max(first.unit, second.unit) / 2
    if gap > abs(first.number) * _MOST_DRIFT:
        return False
    drift = _drift(first) + _drift(second)
    coarse = any(value.places is not None and value.places < 1 for value in (first, second))
    return drift > 0 and (abs(first.number - second.number) if coarse else gap) <= drift


def to_mark(values: list[Value], whole: bool) -> Value:
    """The most exact of values that agree.

    Working with decimals in it may itself be rounded, so a result given to two figures or more beats it.
    """
    plain = [value for value in values if value.places is not None]
    working = [value for value in values if value.places is None]
    if whole and values[-1].number.denominator == 1:
        return values[-1]
    exact = [value for value in working if not any(_nudged(value.node))]
    if exact:
        return exact[-1]
    if not plain:
        return working[-1]
    result = min(reversed(plain), key=lambda value: value.unit)
    coarse = result.unit > Fraction(1, 100) or abs(result.number) < 10 * result.unit
    return working[-1] if working and coarse and is_rounding(result, working[-1].number) else result


def as_percentage(value: Value) -> Value | None:
    """`27/28` from `27/28 * 100`, whose writer left off the % sign."""
    match value.node:
        case Binary("*", share, Numeral(100)) | Binary("*", Numeral(100), share):
            return Value(share, value.number / 100)
        case Binary("/", Binary("*", Numeral(100), _) | Binary("*", _, Numeral(100)), _):
            return Value(Binary("/", value.node, integer(100)), value.number / 100)
    return None


def _drift(value: Value) -> Fraction:
    """How far the working could move if its decimals were rounded."""
    drift = Fraction(0)
    if value.places is None:
        for _, node in zip(range(_MOST_NUDGES), _nudged(value.node), strict=False):
            try:
                drift += abs(evaluate(node) - value.number)
            except Doubt:
                continue
    return drift


def _nudged(node: Node) -> Iterator[Node]:
    """The tree again and again, each time with one decimal of two figures or more moved by half a unit."""
    if isinstance(node, Numeral):
        if node.places is not None and "." in node.text and node.value * Fraction(10) ** node.places >= 10:
            yield Numeral(node.value + Fraction(10) ** -node.places / 2, node.text)
    elif isinstance(node, Binary):
        for left in _nudged(node.left):
            yield Binary(node.operator, left, node.right)
        for right in _nudged(node.right):
            yield Binary(node.operator, node.left, right)
    elif isinstance(node, Call):
        for index, argument in enumerate(node.arguments):
            for other in _nudged(argument):
                yield Call(node.function, (*node.arguments[:index], other, *node.arguments[index + 1 :]))

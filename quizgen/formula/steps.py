"""Writes worked calculations as LaTeX, from the key's own formula so that the two cannot disagree."""

import ast
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from quizgen.formula.evaluate import Scope
from quizgen.formula.printing import fraction_latex, latex, name_latex, plain
from quizgen.formula.shown import (
    ShownNumbers,
    decimal,
    has_symbols,
    is_numeric,
    is_short_decimal,
    is_simple_fraction,
)
from quizgen.formula.typesetting import Tex, Typesetter
from quizgen.formula.values import Value

Stage = tuple[str, bool]  # LaTeX, and whether it is exact
Places = Callable[[Value], int]  # to which an answer is rounded

_MAX_WORKED_ITEMS = 6  # of a longer list, only the first two are worked
_ITEMS_IN_A_ROW = 6
_FAMILIAR_DENOMINATOR = 20  # 3/8 is worth a stop on the way to 0.375, and 369/400 is not


class Working:
    """Writes the steps of one solution, so that a number looks the same in all of them."""

    def __init__(self, scope: Scope, symbols: Mapping[str, str], places: int) -> None:
        self.numbers = ShownNumbers(places)
        self._scope = scope
        self._symbols = symbols

    def steps(
        self, name: str, places: Places | None, in_symbols: bool = True, is_carried: bool = False
    ) -> list[str]:
        """Returns lines of LaTeX for: symbol = formula = numbers put in = result.

        The result is rounded to `places`, or has spare digits without them. One that `is_carried` into
        later steps shows both.
        """
        value, tree = self._scope[name], self._scope.formulas[name].tree
        symbolic = Typesetter(self._scope, self.numbers, self._symbols)
        left = symbolic.symbol(self._symbols.get(name) or name_latex(name), value)
        forms = [(symbolic.formula(tree), True)] if in_symbols else []
        numeric = Typesetter(self._scope, self.numbers)
        substituted = numeric.formula(tree)
        if numeric.has_rounded:  # an exact fraction is no use beside a rounded number
            numeric = Typesetter(self._scope, self.numbers, in_decimals=True)
            substituted = numeric.formula(tree)
        forms.append((substituted, not numeric.has_rounded))
        if has_symbols(value):
            stages = [(form.text, is_exact) for form, is_exact in forms]
            # sympy's form is in an order of its own, so it has to earn its place by being simpler.
            is_simpler = _size(latex(value)) < _size(stages[-1][0])
            return [_line(left.text, stages + [(latex(value), True)] * is_simpler)]
        worked = Typesetter(self._scope, self.numbers, in_decimals=numeric.has_rounded, works_terms=True)
        terms = worked.formula(tree) if numeric.has_calls else substituted
        if terms.text != forms[-1][0].text:
            forms.append((terms, not worked.has_rounded))
        if type(value) is tuple:
            heads = (
                [_line(left.text, [(forms.pop(0)[0].text, True)])]
                if in_symbols and forms[0][0].is_array
                else []
            )
            return [*heads, *self._list_lines(left, forms, value, places, is_carried)]
        stages = [(form.text, is_exact) for form, is_exact in forms]
        quotient = self._quotient(tree, numeric.has_decimals)
        in_decimals = numeric.has_decimals or worked.has_decimals
        stages += [*quotient, *self._result(value, places, in_decimals, bool(quotient), is_carried)]
        return [_line(left.text, stages)]

    def _quotient(self, tree: ast.expr, in_decimals: bool) -> list[Stage]:
        """Returns a division with its top and bottom each worked out, unless that stacks up fractions."""
        if not (isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div)):
            return []
        sides = [self._scope.value_of(side, {}) for side in (tree.left, tree.right)]
        if not in_decimals and any(type(side) is Fraction for side in sides):
            return []
        numeric = Typesetter(self._scope, self.numbers, in_decimals=True)
        above, below = (numeric.value(side).text for side in sides)
        return [(f"\\frac{{{above}}}{{{below}}}", not numeric.has_rounded)]

    def _result(
        self, value: Value, places: Places | None, in_decimals: bool, is_quotient: bool, is_carried: bool
    ) -> list[Stage]:
        if not is_numeric(value):
            return [(latex(value), True)]
        stages = []
        if in_decimals:  # working that has turned to decimals stays in them
            if self.numbers.is_fraction(value):
                self.numbers.keep(value, self.numbers.places_for(value))
        elif self.numbers.is_fraction(value) or (
            is_quotient and is_simple_fraction(value) and value.denominator <= _FAMILIAR_DENOMINATOR
        ):
            stages.append((fraction_latex(value), True))
        if places is None or is_short_decimal(value) or (is_carried and not stages):
            stages.append(self.numbers.carried(value, as_decimal=True))
        if places is not None:
            stages.append(decimal(value, places(value)))
        return stages

    def _list_lines(
        self, left: Tex, forms: list[tuple[Tex, bool]], value: Value, places: Places | None, is_carried: bool
    ) -> list[str]:
        """Works a list out an item to a line, if its formula can be, and ends with the whole in decimals."""
        items = list(_items(left, forms, value))
        lines = [
            _line(symbol, [*stages, self._decimals(item, None if is_carried else places)])
            for symbol, stages, item in (items if len(items) <= _MAX_WORKED_ITEMS else items[:2])
            if stages and stages[-1][0] != self._decimals(item, places)[0]
        ]
        whole = [(form.text, is_exact) for form, is_exact in forms if form.items is None and not lines]
        text, is_exact = self._decimals(value, places)
        if _is_matrix(value, any(form.is_array for form, _ in forms)):
            cells = (" & ".join(self._decimals(entry, places)[0] for entry in row) for row in value)
            text = "\\begin{pmatrix} " + " \\\\ ".join(cells) + " \\end{pmatrix}"
            return [*lines, _line(left.text, [*whole, (text, is_exact)])]
        pieces = text.split(", ")
        if len(pieces) <= _ITEMS_IN_A_ROW or "\\text" in text:
            return [*lines, _line(left.text, [*whole, (text, is_exact)])]
        rows = (", ".join(pieces[at : at + _ITEMS_IN_A_ROW]) for at in range(0, len(pieces), _ITEMS_IN_A_ROW))
        broken = _line(left.text, [("(&" + ", \\\\ &".join(rows).removeprefix("("), is_exact)])
        worked = [_line(left.text, whole)] if whole else []
        return [*lines, *worked, f"\\begin{{aligned}}{broken}\\end{{aligned}}"]

    def _decimals(self, value: Value, places: Places | None) -> Stage:
        if is_numeric(value):
            return decimal(value, places(value)) if places else self.numbers.carried(value, as_decimal=True)
        if type(value) is not tuple:
            return latex(value), True
        items = [self._decimals(item, places) for item in value]
        return f"({', '.join(text for text, _ in items)})", all(is_exact for _, is_exact in items)


def _is_matrix(value: Value, is_array: bool) -> bool:
    """Returns whether a list is rows of numbers. Pairs are points, unless matrix arithmetic made them."""
    if not all(type(row) is tuple and all(map(is_numeric, row)) for row in value):
        return False
    widths = set(map(len, value))
    return len(widths) == 1 and (is_array or min(widths) > 2)


def _items(
    left: Tex, forms: list[tuple[Tex, bool]], value: Value
) -> Iterator[tuple[str, list[Stage], Value]]:
    """Yields the symbol, the stages and the value of each item in a list, at any depth."""
    if type(value) is not tuple:
        yield left.text, [(form.text, is_exact) for form, is_exact in forms], value
        return
    for at, (symbol, item) in enumerate(zip(left.items or (), value, strict=True)):
        own = [(form.items[at], x) for form, x in forms if form.items and len(form.items) == len(value)]
        yield from _items(symbol, own, item)


def _size(text: str) -> int:
    """Counts the signs and letters of a formula, whatever its order, brackets and multiplication signs."""
    for layout in ("\\left", "\\right", "\\times", "\\cdot"):
        text = text.replace(layout, "")
    return sum(character not in " (){}" for character in text)


def _line(left: str, stages: list[Stage]) -> str:
    """Joins the stages that differ. Once a number has been rounded, all that follows is approximate."""
    pieces, seen, is_exact = [left], {left}, True
    for text, is_stage_exact in stages:
        is_exact &= is_stage_exact
        if text not in seen:
            pieces += ["=" if is_exact else "\\approx", text]
        seen.add(text)
    return " ".join(pieces if len(pieces) > 1 else [left, "=", stages[-1][0]])


def result_latex(value: Value, places: int) -> str:
    """Returns a key as LaTeX: exactly, if that is short and rational, and then rounded to `places`."""
    if not is_numeric(value):
        return latex(value)
    rounded, is_exact = decimal(value, places)
    if is_exact or not (is_short_decimal(value) or is_simple_fraction(value)):
        return rounded if is_exact else f"\\approx {rounded}"
    exact = latex(value) if is_simple_fraction(value) else plain(value)
    return f"{exact} \\approx {rounded}"

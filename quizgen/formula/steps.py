"""Writes worked calculations as LaTeX, from the key's own formula so that the two cannot disagree."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction

from quizgen import solver
from quizgen.formula.arithmetic import approximate
from quizgen.formula.evaluate import Scope, bind, function_name
from quizgen.formula.parse import SIGNS
from quizgen.formula.printing import fraction_latex, latex, name_latex, rounded_latex
from quizgen.formula.values import MAX_TEXT, UNDEFINED, FormulaError, Value, is_irrational, is_number
from quizgen.support.numbers import decimal_places, leading_place, round_half_away

_SHORT = 70  # characters of LaTeX; a longer exact value teaches nothing
_APPROXIMATELY = "\\approx"

_NAMED = {
    "ln": "\\ln",
    "log2": "\\log_2",
    "log10": "\\log_{10}",
    "sin": "\\sin",
    "cos": "\\cos",
    "tan": "\\tan",
}
_FENCES = {"abs": ("|", "|"), "floor": ("\\lfloor ", "\\rfloor "), "ceil": ("\\lceil ", "\\rceil ")}


def steps(name: str, scope: Scope, symbols: Mapping[str, str], places: int, in_symbols: bool = True) -> str:
    """Returns LaTeX for: symbol = formula = numbers put in = exact value, and that rounded to `places`."""
    value, tree = scope[name], scope.formulas[name].tree
    left = symbols.get(name) or name_latex(name)
    stages = [("=", _Typesetter(scope, places, symbols).formula(tree).text)] if in_symbols else []
    numbers = _Typesetter(scope, places)
    substituted = numbers.formula(tree).text
    quotient = _as_quotient(tree, scope, places)
    shows_exact = numbers.has_rounded and is_irrational(value) and len(latex(value)) <= _SHORT
    if shows_exact:
        stages.append(("=", latex(value)))
    if not (shows_exact and quotient):
        stages.append((_APPROXIMATELY if numbers.has_rounded else "=", substituted))
    if quotient:
        stages.append(quotient)
    stages += result_stages(value, places, as_fraction=quotient is not None)
    seen = {left}
    different = []
    for relation, text in stages:
        if text not in seen:
            different.append((relation, text))
        seen.add(text)
    return " ".join([left, *(f"{relation} {text}" for relation, text in different or stages[-1:])])


def _as_quotient(tree: ast.expr, scope: Scope, places: int) -> tuple[str, str] | None:
    """Returns a division with its top and bottom each worked out, after its relation."""
    if not (isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div)):
        return None
    numbers = _Typesetter(scope, places)
    above, below = (numbers.value(scope.value_of(side, {})).text for side in (tree.left, tree.right))
    if "\\frac" in above + below:
        return None
    return _APPROXIMATELY if numbers.has_rounded else "=", f"\\frac{{{above}}}{{{below}}}"


def result_stages(value: Value, places: int, as_fraction: bool) -> list[tuple[str, str]]:
    """Returns a value's exact form, if short and rational, then its decimal; each after its relation."""
    if not is_number(value) or (is_irrational(value) and value.free_symbols):
        return [("=", latex(value))]
    number = approximate(value)
    stages = []
    is_exact = not is_irrational(value) and round_half_away(number, places) == number
    if not is_irrational(value) and number.denominator > 1:
        if decimal_places(number) is not None and not as_fraction:
            stages.append(("=", latex(number)))
        elif number.denominator < 10**5:
            stages.append(("=", fraction_latex(number)))
    final = ("=", latex(Fraction(number))) if is_exact else (_APPROXIMATELY, rounded_latex(number, places))
    return stages if final in stages else [*stages, final]


class Precedence(IntEnum):
    """How tightly a piece holds together, which decides where brackets go."""

    SUM = 0
    NEGATIVE = 1
    PRODUCT = 2
    FRACTION = 3
    ATOM = 4


@dataclass(frozen=True, slots=True)
class Tex:
    """A piece of LaTeX."""

    text: str
    precedence: Precedence = Precedence.ATOM
    items: tuple["Tex", ...] | None = None  # of a list

    def bracketed_below(self, least: Precedence) -> str:
        return self.text if self.precedence >= least else _bracket(self.text)


@dataclass(frozen=True, slots=True)
class _Locals:
    values: Mapping[str, Value]
    shown: Mapping[str, Tex]


def _bracket(text: str) -> str:
    return f"\\left({text}\\right)" if "\\frac" in text else f"({text})"


def _list(items: Sequence[Tex]) -> Tex:
    return Tex(_bracket(", ".join(item.text for item in items)), items=tuple(items))


def _sum(terms: Sequence[Tex]) -> Tex:
    if len(terms) < 2:
        return terms[0] if terms else Tex("0")
    rest = (_bracket(term.text) if term.text.startswith("-") else term.text for term in terms[1:])
    return Tex(" + ".join([terms[0].text, *rest]), Precedence.SUM)


def _fraction(above: Tex, below: Tex) -> Tex:
    return Tex(f"\\frac{{{above.text}}}{{{below.text}}}", Precedence.FRACTION)


class _Typesetter:
    """Turns a formula's tree into LaTeX. Names print as symbols with `symbols`, and as values without."""

    def __init__(self, scope: Scope, places: int, symbols: Mapping[str, str] | None = None) -> None:
        self._scope = scope
        self._places = places
        self._symbols = symbols
        self.has_rounded = False

    def formula(self, node: ast.expr) -> Tex:
        return self._node(node, _Locals({}, {}))

    def value(self, value: Value) -> Tex:
        if type(value) is tuple:
            return _list([self.value(item) for item in value])
        if type(value) is dict:
            return Tex("\\ldots")
        if is_irrational(value) and not value.free_symbols:
            self.has_rounded = True
            number = approximate(value)
            # Spare digits, so that the working as printed leads to the answer as printed.
            text = rounded_latex(number, max(self._places + 2, leading_place(number) + self._places + 1))
        else:
            text = latex(value)
        if is_irrational(value) and value.free_symbols:
            return Tex(text, Precedence.SUM if value.args else Precedence.ATOM)
        if text.startswith("-"):
            return Tex(text, Precedence.NEGATIVE)
        return Tex(
            text,
            Precedence.PRODUCT
            if "\\times" in text
            else Precedence.FRACTION
            if "\\frac" in text
            else Precedence.ATOM,
        )

    def _evaluated(self, node: ast.expr, local: _Locals) -> Tex:
        return self.value(self._scope.value_of(node, local.values))

    def _node(self, node: ast.expr, local: _Locals) -> Tex:
        shown = self._compose(node, local) or self._evaluated(node, local)
        self._scope.budget.spend(1 + len(shown.text) // 100)
        if len(shown.text) > MAX_TEXT:
            raise FormulaError("the working is too long to print. Name some steps under [let].")
        return shown

    def _compose(self, node: ast.expr, local: _Locals) -> Tex | None:
        """Typesets a node from its parts, or returns None for one best shown as its value, like a count."""
        match node:
            case ast.Name(id=name) if name in local.shown:
                return local.shown[name]
            case ast.Name(id="e" | "pi" as name) if is_irrational(self._scope[name]):
                return Tex(name_latex(name))
            case ast.Name(id=name) if self._symbols is not None:
                return self._symbol(self._symbols.get(name) or name_latex(name), self._scope[name])
            case ast.BinOp():
                left, right = self._node(node.left, local), self._node(node.right, local)
                return None if left.items is not None else self.binary(SIGNS[type(node.op)], left, right)
            case ast.UnaryOp(op=ast.USub()):
                return Tex(
                    "-" + self._node(node.operand, local).bracketed_below(Precedence.PRODUCT),
                    Precedence.NEGATIVE,
                )
            case ast.IfExp():
                test = self._scope.value_of(node.test, local.values)
                return None if test is UNDEFINED else self._node(node.body if test else node.orelse, local)
            case ast.List() | ast.Tuple():
                return _list([self._node(item, local) for item in node.elts])
            case ast.ListComp() | ast.GeneratorExp():
                return _list(
                    [self._node(node.elt, names) for names in self._iterations(node.generators, local)]
                )
            case ast.Subscript() if not isinstance(node.slice, ast.Slice):
                position = self._scope.value_of(node.slice, local.values)
                items = self._node(node.value, local).items
                return items[position] if items and type(position) is int else None
            case ast.Call():
                return self._call(function_name(node), [self._node(item, local) for item in node.args])
        return None

    def _symbol(self, symbol: str, value: Value, indices: str = "") -> Tex:
        stem = f"{{{symbol}}}" if indices and "_" in symbol else symbol
        text = f"{stem}_{{{indices}}}" if indices else symbol
        if type(value) is not tuple:
            return Tex(text)
        self._scope.budget.spend(len(value))
        prefix = f"{indices}," if indices else ""
        items = (self._symbol(symbol, item, f"{prefix}{at}") for at, item in enumerate(value, 1))
        return Tex(text, items=tuple(items))

    def binary(self, sign: str, left: Tex, right: Tex) -> Tex | None:
        match sign:
            case "+":
                return _sum([left, right])
            case "-":
                return Tex(f"{left.text} - {right.bracketed_below(Precedence.PRODUCT)}", Precedence.SUM)
            case "*":
                times = " \\times " if self._symbols is None else " \\cdot "
                text = (
                    left.bracketed_below(Precedence.PRODUCT)
                    + times
                    + right.bracketed_below(Precedence.PRODUCT)
                )
                return Tex(text, Precedence.PRODUCT)
            case "/":
                return _fraction(left, right)
            case "**":
                base = left.bracketed_below(Precedence.ATOM)
                base = f"{{{base}}}" if "^" in base and left.precedence is Precedence.ATOM else base
                return Tex(f"{base}^{{{right.text}}}", Precedence.FRACTION)
        return None

    def _product(self, factors: Sequence[Tex]) -> Tex:
        product = factors[0] if factors else Tex("1")
        for factor in factors[1:]:
            product = self.binary("*", product, factor) or product
        return product

    def _call(self, name: str, arguments: list[Tex]) -> Tex | None:
        match name, arguments:
            case "exp", [x]:
                return Tex(f"e^{{{x.text}}}", Precedence.FRACTION)
            case "sqrt", [x]:
                return Tex(f"\\sqrt{{{x.text}}}")
            case "log", [x, base]:
                return Tex(f"\\log_{{{base.text}}}{_bracket(x.text)}", Precedence.FRACTION)
            case _, [x] if name in _NAMED:
                return Tex(_NAMED[name] + _bracket(x.text), Precedence.FRACTION)
            case _, [x] if name in _FENCES:
                return Tex(f"\\left{_FENCES[name][0]}{x.text}\\right{_FENCES[name][1]}")
            case "factorial", [n]:
                return Tex(f"{n.bracketed_below(Precedence.ATOM)}!", Precedence.FRACTION)
            case "binomial", [n, k]:
                return Tex(f"\\binom{{{n.text}}}{{{k.text}}}")
            case "sum", [Tex(items=tuple(items))]:
                return _sum(items)
            case "prod", [Tex(items=tuple(items))]:
                return self._product(items)
            case "mean", [Tex(items=tuple(items))]:
                return _fraction(_sum(items), Tex(str(len(items))))
            case "dot", [Tex(items=tuple(a)), Tex(items=tuple(b))]:
                return _sum([self._product(pair) for pair in zip(a, b, strict=True)])
            case "zip", _ if all(argument.items is not None for argument in arguments):
                return _list([_list(row) for row in zip(*(x.items or () for x in arguments), strict=True)])
            case "min" | "max", _:
                inside = arguments[0].items if len(arguments) == 1 else arguments
                return Tex(f"\\{name}{_list(inside).text}") if inside else None
            case _ if name in solver.FUNCTIONS:
                words = "\\,".join(name.split("_"))
                return Tex(f"\\operatorname{{{words}}}{_list(arguments).text}")
        return None

    def _iterations(self, loops: list[ast.comprehension], local: _Locals) -> Iterator[_Locals]:
        if not loops:
            yield local
            return
        values = self._scope.value_of(loops[0].iter, local.values)
        shown = self._node(loops[0].iter, local).items or self.value(values).items or ()
        for value, item in zip(values, shown, strict=True):
            names = replace(
                local,
                values={**local.values, **bind(loops[0].target, value)},
                shown={**local.shown, **self._bind(loops[0].target, item, value)},
            )
            if self._scope.passes_filters(loops[0], names.values):
                yield from self._iterations(loops[1:], names)

    def _bind(self, target: ast.expr, item: Tex, value: Value) -> dict[str, Tex]:
        if isinstance(target, ast.Name):
            return {target.id: item}
        assert isinstance(target, ast.Tuple | ast.List)  # the parser allows no other target
        items = item.items or self.value(value).items or ()
        bound = (self._bind(*arguments) for arguments in zip(target.elts, items, value, strict=True))
        return {name: shown for names in bound for name, shown in names.items()}

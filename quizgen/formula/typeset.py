"""A formula's tree as LaTeX, either in symbols or with the numbers put in."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from quizgen import solver
from quizgen.formula.arithmetic import approximate, leading_place
from quizgen.formula.evaluate import Scope, bind, function_name
from quizgen.formula.parse import SIGNS
from quizgen.formula.printing import latex, name_latex, rounded_latex
from quizgen.formula.values import MAX_TEXT, UNDEFINED, FormulaError, Value, is_irrational

_NAMED = {
    "ln": "\\ln",
    "log2": "\\log_2",
    "log10": "\\log_{10}",
    "sin": "\\sin",
    "cos": "\\cos",
    "tan": "\\tan",
}
_FENCES = {"abs": ("|", "|"), "floor": ("\\lfloor ", "\\rfloor "), "ceil": ("\\lceil ", "\\rceil ")}


class Binding(IntEnum):
    """How tightly a piece holds together, which decides where brackets go."""

    SUM = 0
    NEGATIVE = 1
    PRODUCT = 2
    FRACTION = 3
    ATOM = 4


@dataclass(frozen=True, slots=True)
class Tex:
    text: str
    binding: Binding = Binding.ATOM
    items: tuple["Tex", ...] | None = None  # of a list

    def within(self, least: Binding) -> str:
        return self.text if self.binding >= least else _bracket(self.text)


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
    return Tex(" + ".join([terms[0].text, *rest]), Binding.SUM)


def _fraction(above: Tex, below: Tex) -> Tex:
    return Tex(f"\\frac{{{above.text}}}{{{below.text}}}", Binding.FRACTION)


class Typesetter:
    """With `symbols`, names print as symbols. Without, they print as their values."""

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
            return Tex(text, Binding.SUM if value.args else Binding.ATOM)
        if text.startswith("-"):
            return Tex(text, Binding.NEGATIVE)
        return Tex(
            text,
            Binding.PRODUCT if "\\times" in text else Binding.FRACTION if "\\frac" in text else Binding.ATOM,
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
        """None for whatever reads better as its value, such as a count or a comparison."""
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
                return Tex("-" + self._node(node.operand, local).within(Binding.PRODUCT), Binding.NEGATIVE)
            case ast.IfExp():
                test = self._scope.value_of(node.test, local.values)
                return None if test is UNDEFINED else self._node(node.body if test else node.orelse, local)
            case ast.List() | ast.Tuple():
                return _list([self._node(item, local) for item in node.elts])
            case ast.ListComp() | ast.GeneratorExp():
                return _list([self._node(node.elt, names) for names in self._passes(node.generators, local)])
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
                return Tex(f"{left.text} - {right.within(Binding.PRODUCT)}", Binding.SUM)
            case "*":
                times = " \\times " if self._symbols is None else " \\cdot "
                text = left.within(Binding.PRODUCT) + times + right.within(Binding.PRODUCT)
                return Tex(text, Binding.PRODUCT)
            case "/":
                return _fraction(left, right)
            case "**":
                base = left.within(Binding.ATOM)
                base = f"{{{base}}}" if "^" in base and left.binding is Binding.ATOM else base
                return Tex(f"{base}^{{{right.text}}}", Binding.FRACTION)
        return None

    def _product(self, factors: Sequence[Tex]) -> Tex:
        product = factors[0] if factors else Tex("1")
        for factor in factors[1:]:
            product = self.binary("*", product, factor) or product
        return product

    def _call(self, name: str, arguments: list[Tex]) -> Tex | None:
        match name, arguments:
            case "exp", [x]:
                return Tex(f"e^{{{x.text}}}", Binding.FRACTION)
            case "sqrt", [x]:
                return Tex(f"\\sqrt{{{x.text}}}")
            case "log", [x, base]:
                return Tex(f"\\log_{{{base.text}}}{_bracket(x.text)}", Binding.FRACTION)
            case _, [x] if name in _NAMED:
                return Tex(_NAMED[name] + _bracket(x.text), Binding.FRACTION)
            case _, [x] if name in _FENCES:
                return Tex(f"\\left{_FENCES[name][0]}{x.text}\\right{_FENCES[name][1]}")
            case "factorial", [n]:
                return Tex(f"{n.within(Binding.ATOM)}!", Binding.FRACTION)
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

    def _passes(self, loops: list[ast.comprehension], local: _Locals) -> Iterator[_Locals]:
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
            if self._scope.lets_through(loops[0], names.values):
                yield from self._passes(loops[1:], names)

    def _bind(self, target: ast.expr, item: Tex, value: Value) -> dict[str, Tex]:
        if isinstance(target, ast.Name):
            return {target.id: item}
        assert isinstance(target, ast.Tuple | ast.List)  # the parser allows no other target
        items = item.items or self.value(value).items or ()
        bound = (self._bind(*each) for each in zip(target.elts, items, value, strict=True))
        return {name: shown for names in bound for name, shown in names.items()}

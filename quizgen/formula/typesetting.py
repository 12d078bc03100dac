"""Turns a formula into LaTeX as its author wrote it, with its names as symbols or as their values."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial

from quizgen import solver
from quizgen.formula.arithmetic import calculate
from quizgen.formula.arrays import entries, pair_entries, rows_by_columns
from quizgen.formula.calls import call
from quizgen.formula.evaluate import Scope, bind, function_name
from quizgen.formula.functions import ENTRY_BY_ENTRY, ON_EACH_ENTRY
from quizgen.formula.parse import SIGNS
from quizgen.formula.printing import latex, name_latex
from quizgen.formula.shown import ShownNumbers, has_symbols, is_numeric
from quizgen.formula.values import MAX_TEXT, UNDEFINED, FormulaError, Value, is_irrational

_MAX_TERMS = 12  # of a longer sum, product or list, only the ends are written
_NAMED = {
    "ln": "\\ln",
    "log2": "\\log_2",
    "log10": "\\log_{10}",
    "sin": "\\sin",
    "cos": "\\cos",
    "tan": "\\tan",
}
_FENCES = {"abs": ("|", "|"), "floor": ("\\lfloor ", "\\rfloor "), "ceil": ("\\lceil ", "\\rceil ")}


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
    is_array: bool = False  # the result of vector arithmetic, whose symbols are written as a whole: Wx + b

    def bracketed_below(self, least: Precedence) -> str:
        return self.text if self.precedence >= least else _bracket(self.text)


@dataclass(frozen=True, slots=True)
class _Locals:
    values: Mapping[str, Value]
    shown: Mapping[str, Tex]


def _bracket(text: str) -> str:
    return f"\\left({text}\\right)" if "\\frac" in text else f"({text})"


def _abridged(items: Sequence[Tex]) -> Sequence[Tex]:
    return items if len(items) <= _MAX_TERMS else [*items[:3], Tex("\\ldots"), items[-1]]


def _list(items: Sequence[Tex]) -> Tex:
    return Tex(_bracket(", ".join(item.text for item in _abridged(items))), items=tuple(items))


def _sum(terms: Sequence[Tex], subtracts: bool = False) -> Tex:
    """Adds terms up. A negative one is written "- 2" if it `subtracts`, and otherwise "+ (-2)"."""
    if len(terms) < 2:
        return terms[0] if terms else Tex("0")
    text = terms[0].text
    for term in _abridged(terms)[1:]:
        if not term.text.startswith("-"):
            text += f" + {term.text}"
        else:
            text += f" - {term.text[1:]}" if subtracts else f" + {_bracket(term.text)}"
    return Tex(text, Precedence.SUM)


def _fraction(above: Tex, below: Tex) -> Tex:
    return Tex(f"\\frac{{{above.text}}}{{{below.text}}}", Precedence.FRACTION)


def _side_by_side(factors: Sequence[Tex], sign: str) -> Tex:
    return Tex(f" {sign} ".join(x.bracketed_below(Precedence.PRODUCT) for x in factors), Precedence.PRODUCT)


def _from_entries(array: Value) -> Tex:
    """Returns nested tuples of pieces as one piece."""
    return _list([_from_entries(item) for item in array]) if type(array) is tuple else array


class Typesetter:
    """Turns a formula's tree into LaTeX. Names print as symbols with `symbols`, and as values without."""

    def __init__(
        self,
        scope: Scope,
        numbers: ShownNumbers,
        symbols: Mapping[str, str] | None = None,
        in_decimals: bool = False,
        works_terms: bool = False,
    ) -> None:
        """With `works_terms`, each term of a sum over a list is worked out to a decimal."""
        self._scope = scope
        self._numbers = numbers
        self._symbols = symbols
        self._in_decimals = in_decimals
        self._works_terms = works_terms
        self.has_rounded = False
        self.has_decimals = False
        self.has_calls = False  # only a call has terms to work out

    def formula(self, node: ast.expr) -> Tex:
        return self._node(node, _Locals({}, {}))

    def value(self, value: Value, as_decimal: bool = False, as_fraction: bool = False) -> Tex:
        if type(value) is tuple:
            # Shares of a count read best all alike: 3/4 and 5/9, not 0.75 and 5/9.
            as_fraction = any(map(self._numbers.is_fraction, value))
            return _list([self.value(item, as_decimal, as_fraction) for item in value])
        if type(value) is dict:
            return Tex("\\ldots")
        if not is_numeric(value):
            return Tex(latex(value), Precedence.SUM if has_symbols(value) and value.args else Precedence.ATOM)
        text, is_exact = self._numbers.carried(value, as_decimal or self._in_decimals, as_fraction)
        self.has_rounded |= not is_exact
        self.has_decimals |= "." in text
        if text.startswith("-"):
            return Tex(text, Precedence.NEGATIVE)
        if "\\times" in text:
            return Tex(text, Precedence.PRODUCT)
        return Tex(text, Precedence.FRACTION if "\\frac" in text else Precedence.ATOM)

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
                return self.symbol(self._symbols.get(name) or name_latex(name), self._scope[name])
            case ast.Name(id=name) if name in self._scope.formulas and has_symbols(self._scope[name]):
                return self.formula(self._scope.formulas[name].tree)  # its value is in sympy's order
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
                name, self.has_calls = function_name(node), True
                if name in (*ENTRY_BY_ENTRY, "matmul", "norm"):
                    return self._array_call(name, node, local)
                terms = self._worked_terms(name, node.args, local)
                if terms is None:
                    return self._call(name, [self._node(item, local) for item in node.args])
                total = _sum(terms, subtracts=True)
                return _fraction(total, Tex(str(len(terms)))) if name == "mean" else total
        return None

    def _array_call(self, name: str, node: ast.Call, local: _Locals) -> Tex | None:
        """Typesets arithmetic on vectors and matrices, with the working of each entry."""
        values = [self._scope.value_of(argument, local.values) for argument in node.args]
        wholes = [self._operand(argument, local) for argument in node.args]
        if any(entry is UNDEFINED for entry in entries(tuple(values))):
            return None
        arrays = [self._entries(*pair) for pair in zip(wholes, values, strict=True)]
        if name == "norm":
            return self._norm(entries(arrays[0]), entries(values[0]), values[1:] == [1])
        if name == "matmul":
            worked = self._matrix_product(wholes, values)
            whole: Tex | None = _side_by_side(wholes, "\\,")
        else:
            worked = pair_entries(partial(self.binary, ENTRY_BY_ENTRY[name]), *arrays)
            whole = self.binary(ENTRY_BY_ENTRY[name], *wholes)
            if name == "multiply" and all(type(value) is tuple for value in values):
                whole = _side_by_side(wholes, "\\odot")
        return self._array(whole, _from_entries(worked))

    def _array(self, whole: Tex | None, by_entry: Tex) -> Tex:
        if by_entry.items is None:
            return by_entry
        shown = whole if whole and self._symbols is not None else by_entry
        return replace(shown, items=by_entry.items, is_array=True)

    def _on_each_entry(self, name: str, items: Tex, rest: list[Tex]) -> Tex | None:
        if (whole := self._call(name, [replace(items, items=None), *rest])) is None:
            return None
        return self._array(whole, _list([self._call(name, [x, *rest]) or x for x in items.items or ()]))

    def _operand(self, node: ast.expr, local: _Locals) -> Tex:
        if self._symbols is not None and isinstance(node, ast.Call) and function_name(node) == "transpose":
            return Tex(f"{{{self._node(node.args[0], local).bracketed_below(Precedence.ATOM)}}}^{{\\top}}")
        return self._node(node, local)

    def _entries(self, shown: Tex, value: Value) -> Value:
        """Returns the pieces of a list as nested tuples. One that was not written out gives its values."""
        if type(value) is not tuple:
            return shown
        items = shown.items or self.value(value).items or ()
        return tuple(self._entries(*pair) for pair in zip(items, value, strict=True))

    def _matrix_product(self, wholes: Sequence[Tex], values: Sequence[Value]) -> Value:
        def written(row: Sequence[Tex], column: Sequence[Tex]) -> Tex:
            return _sum([self._product(pair) for pair in zip(row, column, strict=True)])

        def worked(row: Value, column: Value) -> Tex:
            terms = (calculate("*", a, b, self._scope.budget) for a, b in zip(row, column, strict=True))
            return _sum([self.value(term, as_decimal=True) for term in terms], subtracts=True)

        self._scope.budget.spend(sum(len(entries(value)) for value in values))
        if self._works_terms:
            return rows_by_columns(worked, *values)
        # The working of a factor would be repeated in every entry.
        factors = (
            self.value(value) if x.is_array and self._symbols is None else x
            for x, value in zip(wholes, values, strict=True)
        )
        return rows_by_columns(written, *map(self._entries, factors, values))

    def _norm(self, shown: Sequence[Tex], values: Sequence[Value], is_manhattan: bool) -> Tex:
        if self._works_terms:
            name, budget = "abs" if is_manhattan else "multiply", self._scope.budget
            sizes = (call(name, [x] if is_manhattan else [x, x], budget, None) for x in values)
            terms: list[Tex | None] = [self.value(size, as_decimal=True) for size in sizes]
        else:
            terms = [
                self._call("abs", [x]) if is_manhattan else self.binary("**", x, Tex("2")) for x in shown
            ]
        total = _sum([term for term in terms if term])
        return total if is_manhattan else Tex(f"\\sqrt{{{total.text}}}")

    def _worked_terms(self, name: str, arguments: list[ast.expr], local: _Locals) -> Sequence[Tex] | None:
        """Returns the terms that a call adds up, as decimals, or None to leave it as it is written."""
        if not self._works_terms or (name, len(arguments)) not in (("sum", 1), ("mean", 1), ("dot", 2)):
            return None
        lists = [self._scope.value_of(argument, local.values) for argument in arguments]
        if not all(type(items) is tuple and all(map(is_numeric, items)) for items in lists):
            return None
        terms = lists[0]
        if name == "dot":
            terms = tuple(calculate("*", a, b, self._scope.budget) for a, b in zip(*lists, strict=True))
        return self.value(terms, as_decimal=True).items

    def symbol(self, symbol: str, value: Value, indices: str = "") -> Tex:
        stem = f"{{{symbol}}}" if indices and "_" in symbol else symbol
        text = f"{stem}_{{{indices}}}" if indices else symbol
        if type(value) is not tuple:
            return Tex(text)
        self._scope.budget.spend(len(value))
        prefix = f"{indices}," if indices else ""
        items = (self.symbol(symbol, item, f"{prefix}{at}") for at, item in enumerate(value, 1))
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
        for factor in _abridged(factors)[1:]:
            product = self.binary("*", product, factor) or product
        return product

    def _call(self, name: str, arguments: list[Tex]) -> Tex | None:
        match name, arguments:
            case _, [Tex(items=tuple()) as x, *rest] if name in ON_EACH_ENTRY:
                return self._on_each_entry(name, x, rest)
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
            case "relu", [x]:
                return Tex(f"\\max{_bracket(f'0, {x.text}')}")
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

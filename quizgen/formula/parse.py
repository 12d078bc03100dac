"""Parses formulas and finds which depend on which. Python's parser finds the shape; Python never runs it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from graphlib import CycleError, TopologicalSorter

from quizgen.formula.calls import FUNCTION_NAMES, no_such_function
from quizgen.formula.chance import RANDOM_FUNCTIONS
from quizgen.formula.values import TOO_LARGE, FormulaError, Value, from_decimal, rational

MAX_LENGTH = 4_000
MAX_NESTING = 60

SIGNS: dict[type[ast.AST], str] = {
    **{
        ast.Add: "+",
        ast.Sub: "-",
        ast.Mult: "*",
        ast.Div: "/",
        ast.FloorDiv: "//",
        ast.Mod: "%",
        ast.Pow: "**",
    },
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.NotIn: "not in"},
}
_ALLOWED = (
    *SIGNS,
    *(ast.BinOp, ast.UnaryOp, ast.USub, ast.UAdd, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.Compare),
    *(ast.IfExp, ast.List, ast.Tuple, ast.Dict, ast.Subscript, ast.Slice, ast.Attribute, ast.Load),
)
_TEXT_OR_CARET = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\^""")


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    """A parsed formula that uses only what the language allows."""

    source: str
    place: str  # its key in the question file
    tree: ast.expr
    names: frozenset[str]  # the values it uses
    is_random: bool


def parse_formula(source: str, place: str = "") -> Formula:
    """Parses and checks a formula. `place` is its key in the question file, for errors."""
    try:
        text, tree = _syntax_tree(source)
        checker = _Checker(text)
        checker.check(tree, frozenset(), 0)
    except FormulaError as error:
        error.place = place
        raise
    return Formula(source, place, tree, frozenset(checker.names), checker.is_random)


def _syntax_tree(source: str) -> tuple[str, ast.expr]:
    if len(source) > MAX_LENGTH:
        raise FormulaError(f"the formula is over {MAX_LENGTH:,} characters. Name some steps under [let].")
    # Python's ^ binds more loosely than +, so it has to become ** before parsing.
    text = _TEXT_OR_CARET.sub(lambda match: match[1] or "**", " ".join(source.splitlines()).strip())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # an unknown \ escape in a text is only a warning
            return text, ast.parse(text, mode="eval").body
    except SyntaxError as error:
        raise FormulaError(
            f"'{source[:80]}' cannot be read ({error.msg}). Check the brackets and quotes, "
            "and write * for every multiplication."
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise FormulaError("the formula cannot be read. Name some steps under [let].") from None


class _Checker:
    def __init__(self, text: str) -> None:
        self.text = text.encode("utf-8")  # the parser counts bytes
        self.names: set[str] = set()
        self.is_random = False

    def check(self, node: ast.AST, local: frozenset[str], depth: int) -> None:
        if depth > MAX_NESTING:
            raise FormulaError(f"the formula is nested over {MAX_NESTING} deep. Name some steps under [let].")
        children: list[ast.AST] = []
        match node:
            case ast.Constant():
                node.value = self._constant(node)
            case ast.Name():
                self.names |= {node.id} - local
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                if name not in FUNCTION_NAMES:
                    raise FormulaError(no_such_function(name, FUNCTION_NAMES))
                self.is_random |= name in RANDOM_FUNCTIONS
                children = list(node.args)
            case ast.Call():
                raise FormulaError("call a function by its name alone, with its values in order: f(a, b).")
            case ast.ListComp() | ast.GeneratorExp():
                for loop in node.generators:
                    self.check(loop.iter, local, depth + 1)
                    local |= _target_names(loop.target)
                    for condition in loop.ifs:
                        self.check(condition, local, depth + 1)
                children = [node.elt]
            case ast.Dict() if None in node.keys:
                raise FormulaError("'**' cannot unpack a table. Write out its keys.")
            case _ if isinstance(node, _ALLOWED):
                children = list(ast.iter_child_nodes(node))
            case _:
                written = self._written(node) if isinstance(node, ast.expr) else type(node).__name__
                raise FormulaError(
                    f"'{written[:40]}' is not part of the formula language. Write it another way."
                )
        for child in children:
            self.check(child, local, depth + 1)

    def _written(self, node: ast.expr) -> str:
        return self.text[node.col_offset : node.end_col_offset].decode("utf-8")

    def _constant(self, node: ast.Constant) -> Value:
        if type(node.value) is float:
            try:
                return from_decimal(Decimal(self._written(node)))
            except InvalidOperation:
                raise FormulaError(TOO_LARGE) from None
        if type(node.value) is int:
            return rational(node.value)
        if type(node.value) is str and not node.value.isprintable():
            raise FormulaError("a text holds a control character. Write each backslash in it twice.")
        if type(node.value) not in (str, bool):
            raise FormulaError(f"'{self._written(node)[:40]}' is not a number or a text.")
        return node.value


def _target_names(target: ast.expr) -> frozenset[str]:
    if isinstance(target, ast.Name):
        return frozenset({target.id})
    if isinstance(target, ast.Tuple | ast.List):
        return frozenset().union(*map(_target_names, target.elts))
    raise FormulaError("write a name, or names with commas, after 'for'.")


class Graph:
    """Which of a question's values depend on which. In `order`, each follows those it uses."""

    def __init__(self, formulas: Mapping[str, Formula]) -> None:
        self.formulas = formulas
        # Sorted, because the order of a set of names differs from one process to the next.
        uses = {name: sorted(formula.names & formulas.keys()) for name, formula in formulas.items()}
        try:
            self.order = tuple(TopologicalSorter(uses).static_order())
        except CycleError as cycle:
            names = cycle.args[1]
            error = FormulaError(f"these are defined by each other: {' -> '.join(names)}. Break the circle.")
            error.place = formulas[names[0]].place
            raise error from None

    def dependencies(self, formulas: Iterable[Formula], stop_at: Collection[str] = ()) -> frozenset[str]:
        """Returns every name that the formulas use, at any remove, without looking behind `stop_at`."""
        reached: set[str] = set()
        waiting = [name for formula in formulas for name in formula.names]
        while waiting:
            name = waiting.pop()
            if name not in reached:
                reached.add(name)
                if name in self.formulas and name not in stop_at:
                    waiting.extend(self.formulas[name].names)
        return frozenset(reached)

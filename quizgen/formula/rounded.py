"""Works a formula out as a student does, who rounds the results along the way."""

import ast
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Literal, NamedTuple

from quizgen.formula.arithmetic import approximate, calculate
from quizgen.formula.arrays import rows_by_columns
from quizgen.formula.calls import call
from quizgen.formula.evaluate import Locals, Scope, function_name
from quizgen.formula.parse import Formula
from quizgen.formula.values import UNDEFINED, Value, is_irrational, need_list, rational
from quizgen.support.numbers import decimal_places

Operation = Literal["function", "quotient", "product", "sum", "named", "inner"]


class Step(NamedTuple):
    """A result that a student might write down."""

    operation: Operation  # "inner" is within a function, such as a running product of `prod`
    place: object  # the same for each item of a list
    value: Fraction


Rounder = Callable[[Step], Fraction]

_OPERATIONS: dict[type[ast.AST], Operation] = {
    ast.Div: "quotient",
    ast.Mult: "product",
    ast.Pow: "function",
    ast.Add: "sum",
    ast.Sub: "sum",
}
_CALLS: dict[str, Operation] = {"prod": "product", "dot": "sum", "sum": "sum", "mean": "quotient"}
_CALLS |= {"matmul": "sum", "add": "sum", "subtract": "sum", "multiply": "product", "divide": "quotient"}
# These choose or count. Rounding their values would give another answer, not a less exact one.
_DISCRETE = {"argmax", "argmin", "index", "count", "len", "range", "floor", "ceil", "round", "unique", "text"}
# These only pass on numbers that were worked out before.
_PASSING = {"min", "max", "abs", "zip", "enumerate", "sorted", "reversed", "transpose", "flatten", "relu"}
_BASES = {"log2": [2], "log10": [10], "log": []}


class RoundedScope(Scope):
    """The values of `exact`, worked out again with each step put through `rounder`.

    Names in `settled` keep their values. The last step of a formula is left for the caller to round.
    """

    def __init__(self, exact: Scope, rounder: Rounder, settled: Mapping[str, Value]) -> None:
        super().__init__(exact.formulas, settled, is_exact=False)
        self._exact = exact
        self._rounder = rounder
        self._last: ast.expr | None = None

    def result(self, formula: Formula) -> Value:
        self._last = formula.tree
        return self.evaluate(formula)

    def unchanged(self) -> dict[str, Value]:
        """Returns the names worked out so far that rounding made no difference to."""
        return {name: value for name, value in self._values.items() if value == self._exact[name]}

    def __getitem__(self, name: str) -> Value:
        if name not in self._values:
            if name in self.formulas and name not in self._exact.given:
                value = self._step("named", name, self.evaluate(self.formulas[name]))
            else:
                value = self._step("named", name, self._exact[name], is_given=True)
            self._values[name] = value
        return self._values[name]

    def value_of(self, node: ast.expr, local: Locals) -> Value:
        name = function_name(node) if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Compare) or name in _DISCRETE:
            return self._exact.value_of(node, local)
        if node is self._last and isinstance(node, ast.IfExp):
            self._last = node.body if self.value_of(node.test, local) else node.orelse
            return self.value_of(self._last, local)
        if isinstance(node, ast.Call) and name in ("prod", "dot", "matmul", *_BASES):
            value = self._in_steps(node, [self.value_of(x, local) for x in node.args])
        else:
            value = super().value_of(node, local)
        if node is self._last:
            return value
        if isinstance(node, ast.BinOp):
            return self._step(_OPERATIONS.get(type(node.op), "sum"), node, value)
        return (
            self._step(_CALLS.get(name, "function"), node, value) if name and name not in _PASSING else value
        )

    def _in_steps(self, node: ast.Call, arguments: list[Value]) -> Value:
        """Calls a function that a student works out in several steps."""
        name, budget = function_name(node), self.budget

        def inner(value: Value) -> Value:
            return self._step("inner", (node,), value)

        def dot(*vectors: Value) -> Value:
            pairs = need_list(call("zip", list(vectors), budget, None))
            return call("sum", [tuple(inner(calculate("*", a, b, budget)) for a, b in pairs)], budget, None)

        if name == "prod":
            return reduce(lambda a, b: calculate("*", inner(a), b, budget), need_list(arguments[0]), 1)
        if name == "dot":
            return dot(*arguments)
        if name == "matmul":
            return UNDEFINED if UNDEFINED in arguments else rows_by_columns(dot, *arguments)
        if type(arguments[0]) is tuple:
            return tuple(self._in_steps(node, [entry, *arguments[1:]]) for entry in arguments[0])
        logs = [call("ln", [x], budget, None) for x in (*arguments, *_BASES[name])]
        if (written := list(map(inner, logs))) == logs:
            return call(name, arguments, budget, None)
        return calculate("/", written[0], written[1], budget)

    def _step(self, operation: Operation, place: object, value: Value, is_given: bool = False) -> Value:
        if type(value) is tuple:
            return tuple(self._step(operation, place, item, is_given) for item in value)
        if type(value) is not Fraction and not (is_irrational(value) and not value.free_symbols):
            return value
        number = approximate(value)
        if is_given and decimal_places(number) is not None:  # printed on the sheet, or typed
            return value
        return rational(self._rounder(Step(operation, place, number)))

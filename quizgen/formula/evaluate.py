"""Evaluates formulas: a scope gives each name its value, when first asked."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from quizgen.formula.arithmetic import calculate, compare
from quizgen.formula.calls import call
from quizgen.formula.chance import Stream
from quizgen.formula.parse import SIGNS, Formula
from quizgen.formula.precision import estimate
from quizgen.formula.values import (
    UNDEFINED,
    Budget,
    FormulaError,
    Value,
    describe,
    need_list,
    need_text,
    need_whole,
)
from quizgen.support.errors import suggest

Locals = Mapping[str, Value]
_PLAIN_CONSTANTS = {"true": True, "false": False, "undefined": UNDEFINED}
CONSTANT_NAMES = frozenset({*_PLAIN_CONSTANTS, "e", "pi"})


class Scope:
    """The values of one variant. A name in `known` is taken as given, whatever its formula."""

    def __init__(
        self,
        formulas: Mapping[str, Formula],
        known: Mapping[str, Value],
        stream: Stream | None = None,
        is_exact: bool = True,
    ) -> None:
        self.formulas = formulas
        self.budget = Budget(is_exact)
        self.given = known
        self._values = dict(known)
        self._stream = stream

    def __getitem__(self, name: str) -> Value:
        if name not in self._values:
            self._values[name] = (
                self.evaluate(self.formulas[name]) if name in self.formulas else _constant(name, self.budget)
            )
        return self._values[name]

    def __contains__(self, name: str) -> bool:
        return name in self._values or name in self.formulas or name in CONSTANT_NAMES

    def with_values(self, values: Mapping[str, Value], is_exact: bool = True) -> "Scope":
        """Returns the same variant with some names given other values, and all that follows from them."""
        return Scope(self.formulas, {**self.given, **values}, is_exact=is_exact)

    def evaluate(self, formula: Formula) -> Value:
        """Returns a formula's value. A `FormulaError` names the formula's place in its file."""
        try:
            return self.value_of(formula.tree, {})
        except RecursionError:
            error = FormulaError("too many values are defined one by another. Shorten the chain.")
            error.place = formula.place
            raise error from None
        except FormulaError as error:
            error.place = error.place or formula.place
            raise

    def holds(self, formula: Formula) -> bool:
        """Returns whether a condition is true. An undefined one is not."""
        return bool(self.evaluate(formula))

    def value_of(self, node: ast.expr, local: Locals) -> Value:
        """Evaluates one node. `local` has the names that enclosing loops have set."""
        self.budget.spent += 1  # checked by every loop and call, since a formula without them is short
        return _RULES[type(node)](self, node, local)

    def _name(self, node: ast.Name, local: Locals) -> Value:
        return local[node.id] if node.id in local else self[node.id]

    def _binary(self, node: ast.BinOp, local: Locals) -> Value:
        left, right = self.value_of(node.left, local), self.value_of(node.right, local)
        return calculate(SIGNS[type(node.op)], left, right, self.budget)

    def _unary(self, node: ast.UnaryOp, local: Locals) -> Value:
        value = self.value_of(node.operand, local)
        if isinstance(node.op, ast.Not):
            return value if value is UNDEFINED else not value
        return calculate("*", -1 if isinstance(node.op, ast.USub) else 1, value, self.budget)

    def _logical(self, node: ast.BoolOp, local: Locals) -> Value:
        decisive = isinstance(node.op, ast.Or)
        result: Value = not decisive
        for operand in node.values:
            value = self.value_of(operand, local)
            if value is UNDEFINED:
                result = UNDEFINED
            elif bool(value) == decisive:
                return decisive
        return result

    def _comparison(self, node: ast.Compare, local: Locals) -> Value:
        left = self.value_of(node.left, local)
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value_of(operand, local)
            if (result := compare(SIGNS[type(sign)], left, right, self.budget)) is not True:
                return result
            left = right
        return True

    def _conditional(self, node: ast.IfExp, local: Locals) -> Value:
        test = self.value_of(node.test, local)
        return test if test is UNDEFINED else self.value_of(node.body if test else node.orelse, local)

    def _call(self, node: ast.Call, local: Locals) -> Value:
        arguments = [self.value_of(argument, local) for argument in node.args]
        return call(function_name(node), arguments, self.budget, self._stream)

    def _list(self, node: ast.List | ast.Tuple, local: Locals) -> Value:
        return self.budget.charge_for(tuple(self.value_of(item, local) for item in node.elts))

    def _table(self, node: ast.Dict, local: Locals) -> Value:
        names = [need_text(self.value_of(key, local)) for key in node.keys if key]
        values = [self.value_of(value, local) for value in node.values]
        return self.budget.charge_for(dict(zip(names, values, strict=True)))

    def _attribute(self, node: ast.Attribute, local: Locals) -> Value:
        return item_of(self.value_of(node.value, local), node.attr)

    def _subscript(self, node: ast.Subscript, local: Locals) -> Value:
        container = self.value_of(node.value, local)
        if not isinstance(node.slice, ast.Slice):
            return item_of(container, self.value_of(node.slice, local))
        bounds = (node.slice.lower, node.slice.upper, node.slice.step)
        start, stop, step = (need_whole(self.value_of(bound, local)) if bound else None for bound in bounds)
        if step == 0:
            raise FormulaError("a slice cannot have the step 0.")
        return self.budget.charge_for(need_list(container)[start:stop:step])

    def _stray_slice(self, node: ast.Slice, local: Locals) -> Value:
        raise FormulaError("take one slice at a time: write rows[1:][0], not rows[1:, 0].")

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp, local: Locals) -> Value:
        iterations = self._iterations(node.generators, local)
        return self.budget.charge_for(tuple(self.value_of(node.elt, names) for names in iterations))

    def _iterations(self, loops: list[ast.comprehension], local: Locals) -> Iterator[Locals]:
        if not loops:
            yield local
            return
        for item in need_list(self.value_of(loops[0].iter, local)):
            self.budget.spend(1)
            names = {**local, **bind(loops[0].target, item)}
            if self.passes_filters(loops[0], names):
                yield from self._iterations(loops[1:], names)

    def passes_filters(self, loop: ast.comprehension, local: Locals) -> bool:
        """Returns whether every `if` of a comprehension's loop is true."""
        return all(self.value_of(condition, local) for condition in loop.ifs)


_RULES: dict[type[ast.expr], Callable[[Scope, Any, Locals], Value]] = {
    ast.Constant: lambda scope, node, local: node.value,
    ast.Name: Scope._name,
    ast.BinOp: Scope._binary,
    ast.UnaryOp: Scope._unary,
    ast.BoolOp: Scope._logical,
    ast.Compare: Scope._comparison,
    ast.IfExp: Scope._conditional,
    ast.Call: Scope._call,
    ast.List: Scope._list,
    ast.Tuple: Scope._list,
    ast.Dict: Scope._table,
    ast.Attribute: Scope._attribute,
    ast.Subscript: Scope._subscript,
    ast.Slice: Scope._stray_slice,
    ast.ListComp: Scope._comprehension,
    ast.GeneratorExp: Scope._comprehension,
}


def function_name(node: ast.Call) -> str:
    assert isinstance(node.func, ast.Name)  # the parser allows no other call
    return node.func.id


def _constant(name: str, budget: Budget) -> Value:
    if name in _PLAIN_CONSTANTS:
        return _PLAIN_CONSTANTS[name]
    if name not in CONSTANT_NAMES:
        raise FormulaError(f"'{name}' has no value here.")
    if not budget.is_exact:
        return estimate("exp", 1) if name == "e" else estimate("pi")
    from quizgen.formula import irrational

    return irrational.CONSTANTS[name]


def item_of(container: Value, key: Value) -> Value:
    """Looks up a table's key or a list's position."""
    if container is UNDEFINED or key is UNDEFINED:
        return UNDEFINED
    if type(container) is dict:
        if need_text(key) not in container:
            raise FormulaError(f"the table has no key '{key[:40]}'. {suggest(key, container)}")
        return container[key]
    if type(key) is str:
        raise FormulaError(f"{describe(container)} has no key '{key[:40]}'. Only a table has keys.")
    if not -len(need_list(container)) <= need_whole(key) < len(container):
        raise FormulaError(f"a list of {len(container)} has no position {key}. Positions start at 0.")
    return container[key]


def bind(target: ast.expr, item: Value) -> dict[str, Value]:
    """Unpacks an item into the names after `for`."""
    if isinstance(target, ast.Name):
        return {target.id: item}
    assert isinstance(target, ast.Tuple | ast.List)  # the parser allows no other target
    if len(need_list(item)) != len(target.elts):
        raise FormulaError(f"'for' names {len(target.elts)} values, but an item has {len(item)}.")
    return {
        name: value
        for inner, part in zip(target.elts, item, strict=True)
        for name, value in bind(inner, part).items()
    }

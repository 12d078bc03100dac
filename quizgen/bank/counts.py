"""Finds which of a question's drawn values are counts, which may only be set to whole numbers."""

import ast
import importlib
import inspect
import re
from collections.abc import Iterator
from fractions import Fraction

from quizgen import solver
from quizgen.formula.evaluate import function_name
from quizgen.formula.values import Value
from quizgen.model.question import Question

_COUNT = re.compile(r"[tf][pn]s?|n|matrix|children|classes|vocabulary.*|.*(?:counts?|itives|atives)")


def counts_of(question: Question) -> set[str]:
    """Returns the values that are named as counts or reach the solver as counts, and are only drawn whole.

    Drawing whole numbers is not enough: a weight drawn by `integer(1, 5)` may well be set to 0.5.
    """
    formulas = question.graph.formulas
    waiting = [
        argument
        for formula in (*formulas.values(), *question.invariants)
        for node in ast.walk(formula.tree)
        if isinstance(node, ast.Call) and function_name(node) in solver.FUNCTIONS
        for name, argument in _arguments(node)
        if _COUNT.fullmatch(name)
    ]
    waiting += [ast.Name(name) for name in formulas if _COUNT.fullmatch(name)]
    found: set[str] = set()
    while waiting:
        for name in set(_terms(waiting.pop())) & formulas.keys() - found:
            found.add(name)
            waiting.append(formulas[name].tree)
    return {
        name for name in found if not re.search(r"decimal|/|\.\d", formulas[name].source.replace("//", ""))
    }


def is_whole(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(map(is_whole, value))
    return not isinstance(value, Fraction) or value.denominator == 1


def _arguments(call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    name = function_name(call)
    yield from zip(
        inspect.signature(
            getattr(importlib.import_module(f"quizgen.solver.{solver.FUNCTIONS[name]}"), name)
        ).parameters,
        call.args,
        strict=False,
    )
    yield from ((keyword.arg or "", keyword.value) for keyword in call.keywords)


def _terms(node: ast.expr) -> Iterator[str]:
    """Yields the names that an expression adds, subtracts, lists or chooses between."""
    inner: list[ast.expr] = []
    match node:
        case ast.Name(id=name):
            yield name
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            inner = [node.left, node.right]
        case ast.IfExp():
            inner = [node.body, node.orelse]
        case ast.List() | ast.Tuple():
            inner = node.elts
        case ast.Subscript():
            inner = [node.value]
    for child in inner:
        yield from _terms(child)

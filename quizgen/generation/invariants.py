"""Tests a question's invariants, which work its keys out another way, on one variant."""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping

from quizgen import solver
from quizgen.formula.evaluate import Scope, function_name
from quizgen.formula.parse import Formula
from quizgen.formula.printing import plain
from quizgen.formula.values import FormulaError, Value
from quizgen.kinds.equivalence import sample_points
from quizgen.model.question import Question
from quizgen.model.sheet import Variant
from quizgen.support.errors import QuizgenError


def require_invariants(variant: Variant, pinned: Collection[str] = ()) -> None:
    """Raises an error if an invariant fails. Drawing again would only hide a key that may be wrong."""
    question = variant.question
    with question.blamed(pinned):
        rule = next(broken_invariants(question, question.scope(variant.values), question.invariants), None)
    if rule and pinned:
        raise QuizgenError(
            f"the check on a key does not hold with the values set for {', '.join(pinned)}. "
            "Correct them, or else the key.",
            question.source.file,
            rule.place,
        )
    if rule:
        raise QuizgenError(
            f"'{rule.source}' does not hold, so a key may be wrong. Correct the key or the invariant. "
            f"{for_example(variant.values)}".strip(),
            question.source.file,
            rule.place,
        )


def broken_invariants(question: Question, scope: Scope, rules: Iterable[Formula]) -> Iterator[Formula]:
    """Yields the rules that fail. The variables of a formula part stand for one point of their range."""
    point = {
        name: value
        for part in question.all_parts
        if part.variables
        for name, value in sample_points(part.variables, part.low, part.high)[0].items()
    }
    scope = scope.with_values(point) if point else scope
    return (rule for rule in rules if not scope.holds(rule))


def value_limits(question: Question, pinned: Collection[str]) -> list[Formula]:
    """Returns the invariants that only limit the set values, which other draws around them may yet meet."""
    return [
        rule
        for rule in question.invariants
        if question.graph.dependencies([rule]).intersection(pinned) and not calls_solver(rule)
    ]


def calls_solver(formula: Formula) -> bool:
    calls = (node for node in ast.walk(formula.tree) if isinstance(node, ast.Call))
    return any(function_name(call) in solver.FUNCTIONS for call in calls)


def for_example(values: Mapping[str, Value]) -> str:
    """Returns a sentence that names a variant's values, for a message."""
    shown = []
    for name, value in values.items():
        try:
            shown.append(f"{name} = {f'[{plain(value)}]' if type(value) is tuple else plain(value)}")
        except FormulaError:  # a table, or an irrational number
            continue
    return f"For example, with {'; '.join(shown)[:200]}." if shown else ""

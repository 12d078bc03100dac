"""The solver works out each computed key of the built-in bank again, and notices when it is wrong."""

from dataclasses import replace

import pytest

from quizgen.formula.chance import Stream
from quizgen.formula.parse import Graph, parse_formula
from quizgen.formula.values import FormulaError
from quizgen.generation.draw import draw
from quizgen.generation.invariants import broken_invariants, calls_solver
from tests.bank.oracle import LIBRARY

QUESTIONS = [LIBRARY.question(summary.id) for summary in LIBRARY.summaries()]
DRAWS = 4
# The keys that the solver cannot work out. tests/bank/keys has an independent check of these too.
EXEMPT = {
    "It is looked up in the question's own table of names or descriptions.": {
        "confusion-cells": "name",
        "metric-names": "name",
        "multiclass-or-binary": "task_kind",
        "generative-or-discriminative": "family",
        "tree-terms": "name",
        "roc-space": "which",
        "pr-curve-reading": "threshold",
        "metric-for-use-case": "uses",
    },
    "It counts or names the nodes in a drawing of a tree, and the solver has no type for one.": {
        "tree-pruning": "leaves_left tests_left limited",
        "tree-terms": "parent leaves",
    },
    "It counts models, weights or examples, and a solver function could only repeat the formula.": {
        "logistic-parameters": "features parameters smaller_vocabulary",
        "one-vs-all-size": "models parameters negatives pairwise",
    },
    "The question has no scores from which to work it out.": {"roc-rescaling": "new_auc new_threshold"},
}
EXEMPT_KEYS = {
    (question_id, name)
    for questions in EXEMPT.values()
    for question_id, names in questions.items()
    for name in names.split()
}


def deciding_names(question, part):
    """The part's own name, or for a choice the calculated values that say which options are right."""
    if part.answer:
        return {part.name}
    names = {name for formula in part.formulas for name in formula.names}
    return names & question.graph.formulas.keys() - {*question.draws}


def solver_invariants(question):
    return [rule for rule in question.invariants if calls_solver(rule)]


COMPUTED = [(q, part) for q in QUESTIONS for part in q.parts if deciding_names(q, part)]
GUARDED = [(q, part) for q, part in COMPUTED if (q.id, part.name) not in EXEMPT_KEYS]


def test_only_the_exempt_keys_are_in_no_invariant_that_calls_the_solver():
    unguarded = {
        (question.id, part.name)
        for question, part in COMPUTED
        if deciding_names(question, part) - {x for rule in solver_invariants(question) for x in rule.names}
    }
    assert unguarded == EXEMPT_KEYS


def slips(source, value):
    """Formulas that differ a little from this one: for a list, one for each item."""
    if type(value) is tuple:
        for at, item in enumerate(value):
            for slip in slips(f"({source})[{at}]", item):
                yield f"({source})[:{at}] + [{slip}] + ({source})[{at + 1}:]"
    elif type(value) is bool:
        yield f"not ({source})"
    elif type(value) is str:
        yield f"({source}) + '?'"
    else:
        yield f"({source}) + {1 if type(value) is int else 0.0001}"


def is_caught(question, values, name, source):
    corrupted = replace(question, graph=Graph({**question.graph.formulas, name: parse_formula(source)}))
    try:
        return any(broken_invariants(corrupted, corrupted.scope(values), solver_invariants(question)))
    except FormulaError as error:  # the solver refuses the key, as when it makes a count negative
        return error.place.startswith("invariants")


@pytest.mark.parametrize(("question", "part"), GUARDED, ids=[f"{q.id}.{part.name}" for q, part in GUARDED])
def test_a_key_that_is_slightly_off_or_is_a_named_mistake_is_caught(question, part):
    stream = Stream("invariants", question.id)
    for _ in range(DRAWS):
        variant = draw(question, {}, stream).variant
        scope, key = question.scope(variant.values), variant.keys[question.parts.index(part)]
        for name in deciding_names(question, part):
            source = question.graph.formulas[name].source
            assert not is_caught(question, variant.values, name, source)
            mistakes = [
                x.answer.source
                for x in part.mistakes
                if x.name in key.mistakes and name not in question.graph.dependencies([x.answer])
            ]
            for wrong in [*slips(source, scope[name]), *mistakes]:
                assert is_caught(question, variant.values, name, wrong), (wrong, variant.values)

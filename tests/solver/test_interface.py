import inspect
import pkgutil
import subprocess
import sys
from fractions import Fraction
from importlib import import_module
from itertools import product

import pytest
import sympy

from quizgen import solver
from tests.solver.exact_values import call, exact, floats


def function(name):
    return getattr(import_module(f"quizgen.solver.{solver.FUNCTIONS[name]}"), name)


def test_the_list_of_functions_matches_the_modules():
    found = []
    for topic in {module.name for module in pkgutil.iter_modules(solver.__path__)} - {"arguments", "exact"}:
        module = import_module(f"quizgen.solver.{topic}")
        for name, member in inspect.getmembers(module, inspect.isfunction):
            if member.__module__ == module.__name__ and not name.startswith("_"):
                assert member.__doc__, name
                found.append((name, topic))
    assert sorted(found) == sorted(solver.FUNCTIONS.items())


def test_listing_the_functions_does_not_load_sympy():
    script = "import sys, quizgen.solver; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("name", solver.FUNCTIONS)
def test_any_kind_of_argument_gives_numbers_or_a_sentence(name):
    kinds = [*exact([1, "f1", [], [1, 0], [[1, 0], [0, 1]]]), sympy.nan]
    required = [p for p in inspect.signature(function(name)).parameters.values() if p.default is p.empty]
    for arguments in product(kinds, repeat=len(required)):
        try:
            floats(function(name)(*arguments))
        except ValueError as error:
            assert str(error).endswith("."), arguments


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("precision", [-1, 2], "'tp' cannot be negative"),
        ("recall", [True, 2], "'tp' must be a number"),
        ("confusion_counts", [["spam"], ["ham"]], "all text or all numbers"),
        ("roc_auc", [[1, 0], [0.5]], "'labels' has 2 and 'scores' has 1"),
        ("roc_auc", [[1, 2], [0.5, 0.6]], "only 1 or true"),
        ("roc_auc", [[1] * 10_001, [1] * 10_001], "1 to 10,000"),
        ("counts_at", [[1], [0.5], 0.5, "<"], "'rule' must be"),
        ("trapezoid_area", [[[1, 0], [0, 1]]], "left to right"),
        ("sigmoid", [10**30], "exponent is too large"),
        ("softmax", [[1, 2], 0], "greater than 0"),
        ("softmax", [[1] * 101], "at most 100"),
        ("cross_entropy", [[1, 2, 3], 0], "from 1 to 3"),
        ("logit", [1.5], "between 0 and 1"),
        ("macro_average", [[[1, 2]], "f1"], "square"),
        ("macro_average", [[[1]], "auc"], "'metric' must be"),
        ("count_matrix", [["a"], ["b"], ["a"]], "every label"),
        ("smoothed_probability", [5, 3, 10], "cannot be more"),
        ("sequence_probability", [[0.123456789], [9000]], "too many digits"),
        ("gini", [[Fraction(1, 10**30 + n) for n in range(500)]], "sum has too many digits"),
        ("information_gain", [[[1, 2], [3]]], "same length"),
    ],
)
def test_a_bad_argument_is_explained(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        call(function(name), *arguments)


def test_a_huge_power_hidden_in_a_logarithm_is_not_expanded():
    with pytest.raises(ValueError, match="too many digits"):
        function("sigmoid")(10**9 * sympy.log(exact(1.0000001)))

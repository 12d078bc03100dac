from fractions import Fraction

import numpy as np
import pytest

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import parse_formula
from quizgen.formula.printing import json_value
from quizgen.formula.rounded import RoundedScope
from quizgen.formula.values import UNDEFINED, FormulaError, from_literal
from tests.formula.test_language import value
from tests.formula.test_steps import working

SHAPES = [(), (1,), (2,), (3,), (1, 1), (1, 3), (2, 1), (2, 3), (3, 2), (3, 3), (2, 2, 3)]


def array(shape, seed):
    generator = np.random.default_rng(seed)
    return generator.integers(1, 40, shape) * generator.choice([-1, 1], shape) / 8


def worked(source, **arrays):
    return np.array(json_value(value(source, **{k: from_literal(v.tolist()) for k, v in arrays.items()})))


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide", "matmul"])
def test_every_pair_of_shapes_is_worked_out_or_refused_as_numpy_does(name):
    shapes = SHAPES[:-1] if name == "matmul" else SHAPES
    for a, b in ((array(left, 1), array(right, 2)) for left in shapes for right in shapes):
        try:
            expected = getattr(np, name)(a, b)
        except ValueError:
            with pytest.raises(FormulaError, match=rf"in {name}\(\): .*(vector|matrix)"):
                worked(f"{name}(a, b)", a=a, b=b)
        else:
            np.testing.assert_allclose(worked(f"{name}(a, b)", a=a, b=b), expected, strict=False)
            assert worked(f"{name}(a, b)", a=a, b=b).shape == expected.shape


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("norm(a)", np.linalg.norm),
        ("norm(a, 1)", lambda a: np.linalg.norm(a.ravel(), 1)),
        ("relu(a)", lambda a: np.maximum(a, 0)),
        ("exp(a)", np.exp),
        ("log(abs(a), 3)", lambda a: np.log(abs(a)) / np.log(3)),
        ("sqrt(abs(a))", lambda a: np.sqrt(abs(a))),
        ("floor(a)", np.floor),
        ("round(exp(a), 2)", lambda a: np.round(np.exp(a), 2)),
    ],
)
def test_functions_of_vectors_and_matrices_agree_with_numpy(source, expected):
    for a in (array((4,), 3), array((2, 3), 4)):
        np.testing.assert_allclose(worked(source, a=a), expected(a))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("divide([1, 2], [3, 0])", (Fraction(1, 3), UNDEFINED)),
        ("[norm([0.3, 0.4]), norm([1, 1])^2, norm([]), norm([1, 1/0])]", (Fraction(1, 2), 2, 0, UNDEFINED)),
        ("ln([1, 0, 1/0])", (0, UNDEFINED, UNDEFINED)),
        ("[1, 2] + [3, 4]", (1, 2, 3, 4)),
        ("[1, 2] * 2", (1, 2, 1, 2)),
    ],
)
def test_results_are_exact_and_operators_on_lists_keep_their_meaning(source, expected):
    assert value(source) == expected


def test_a_value_may_have_the_name_of_a_function():
    assert value("norm([norm, add])", norm=3, add=4) == 5


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("matmul([[1, 2], [3]], [1, 2])", "same length"),
        ("matmul([[1, 2]], [[1, 2]])", "a 1 by 2 matrix cannot multiply a 1 by 2 matrix.*transpose"),
        ("add(['a'], ['b'])", "not the text 'a'"),
        ("relu(['a'])", "not the text 'a'"),
        ("norm([1], 3)", "1 or 2"),
        ("matmul([[1] * 90] * 90, [[1] * 90] * 90)", "steps"),
        ("multiply([[1]] * 4000, [1] * 9000)", "steps"),
        ("multiply([[1]] * 200, [1] * 200)", "10,000 items"),
    ],
)
def test_bad_and_oversized_arrays_are_refused(source, message):
    with pytest.raises(FormulaError, match=message):
        value(source)


def test_a_student_may_round_within_a_matrix_product():
    formula = parse_formula("matmul([[1, 1]], log2([3, 5]))")
    rounded = RoundedScope(Scope({}, {}), lambda step: round(step.value, 1), {})
    assert rounded.result(formula) == (Fraction(39, 10),)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        (
            "relu(add(matmul([w, x], x), 1))",
            [
                r"y = \max(0, (w, x) \, x + 1)",
                r"y_{1} = \max(0, 1 \times 2 + (-3) \times 4 + 1) = \max(0, 2 - 12 + 1) = 0",
                r"y_{2} = \max(0, 2 \times 2 + 4 \times 4 + 1) = \max(0, 4 + 16 + 1) = 21",
                "y = (0, 21)",
            ],
        ),
        (
            "norm(subtract(w, x), 1)",
            [
                r"y = \left|w_{1} - x_{1}\right| + \left|w_{2} - x_{2}\right| "
                r"= \left|1 - 2\right| + \left|-3 - 4\right| = 1 + 7 = 8"
            ],
        ),
        (
            "norm(x)",
            [r"y = \sqrt{x_{1}^{2} + x_{2}^{2}} = \sqrt{2^{2} + 4^{2}} = \sqrt{4 + 16} \approx 4.472"],
        ),
        (
            "multiply(w, add(x, 1))",
            [
                r"y = w \odot (x + 1)",
                r"y_{1} = 1 \times (2 + 1) = 3",
                r"y_{2} = (-3) \times (4 + 1) = -15",
                "y = (3, -15)",
            ],
        ),
    ],
)
def test_working_gives_the_whole_and_then_each_entry(source, lines):
    assert working(source).split("\n") == lines


def test_a_matrix_ends_as_a_grid():
    assert working("matmul([w, x], transpose([w, x]))").endswith(
        r"y = \begin{pmatrix} 10 & -10 \\ -10 & 20 \end{pmatrix}"
    )

"""Lists of points that are marked as curves."""

import random

import pytest
from sklearn import metrics

from quizgen.generation.render import write_solution
from quizgen.support.errors import QuizgenError
from tests.bank.oracle import LIBRARY
from tests.questions import make_question, mark, place, verdicts

TIES = place(LIBRARY.question("roc-draw-ties"), labels=[1, 1, 0, 1, 0, 0], scores=[6, 4, 4, 3, 2, 1])


@pytest.mark.parametrize(
    ("typed", "marks", "mistake"),
    [
        ("(0, 1/3), (1/3, 2/3), (1/3, 1)", 3, None),
        ("(1, 1), (0.33, 1), (0, 0.333), (0, 0), (1/3, 0.67), (0, 0)", 3, None),
        ("(0, 1/3), (0.167, 0.5), (1/3, 2/3), (1/3, 0.8), (1/3, 1), (2/3, 1)", 3, None),
        ("(0, 1/3), (1/3, 1)", 2, None),
        ("(0, 1/3), (1/3, 2/3), (1/3, 1), (1, 0)", 2.25, None),
        ("(0, 2/3), (1/3, 2/3), (1/3, 1)", 1.5, "positives_first"),
        ("(1/3, 0), (2/3, 1/3), (1, 1/3)", 0, "axes_swapped"),
        ("(0, 0), (1, 1)", 0, None),
    ],
)
def test_marked_as_a_curve(typed, marks, mistake):
    result = mark(TIES, typed)[0]
    assert (result.marks, result.mistake) == (marks, mistake)


def test_a_solution_gives_a_mistaken_curve_by_its_corners():
    placed = place(LIBRARY.question("roc-draw"), labels=[1, 1, 0, 0, 1, 0], scores=[6, 5, 4, 3, 2, 1])
    shown = {x.name: x.answer for x in write_solution(placed).keys[0].mistakes}
    assert shown["axes_swapped"] == "(0, 0), (0.667, 0), (0.667, 0.667), (1, 0.667), (1, 1)"


def test_the_area_follows_from_the_students_own_curve():
    assert verdicts(TIES, "(1/3, 1), (0, 1/3)", "8/9") == ["partial", "follow_through"]


@pytest.mark.parametrize("drop", [True, False])
def test_scikit_learns_points_are_right_in_any_order(drop):
    for seed in range(15):
        placed = place(LIBRARY.question("roc-draw-ties"), seed)
        values = placed.variant.values
        xs, ys, _ = metrics.roc_curve(values["labels"], values["scores"], drop_intermediate=drop)
        points = [f"({x:.3f}, {y:.3f})" for x, y in zip(xs, ys, strict=True)]
        random.Random(seed).shuffle(points)
        assert verdicts(placed, ", ".join(points)) == ["correct"]


@pytest.mark.parametrize(
    ("answer", "x", "message"),
    [
        ("[1, 2]", "", "points"),
        ("[[0, 0], [1/3, 1]]", "", "cannot be placed"),
        ("[[0, 0], [1, 1], [0.5, 0]]", "", "order"),
        ("[[0, 0], [1, 1]]", ", steps = 0", "from 1 to 40"),
        ("[[0, 0], [1, 1]]", ", range = [1, 0]", "lower end"),
        ("[[0, 0], [1, 1]]", ", step = 2", "step"),
    ],
)
def test_faults_in_the_file(answer, x, message):
    plot = f'plot = {{ x = {{ label = "x"{x} }}, y = {{ label = "y" }} }}'
    with pytest.raises(QuizgenError, match=message):
        place(make_question(f'[parts.z]\nkind = "list"\nask = "?"\nanswer = "{answer}"\n{plot}'))

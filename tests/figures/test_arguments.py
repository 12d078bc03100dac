import inspect
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from quizgen.figures import FIGURES
from tests.figures.gallery import ROC, deep_tree, draw
from tests.figures.svg_reading import svg, words

USUAL = {
    "confusion_matrix": {"cells": ((1, 2), (3, 4))},
    "venn_diagram": {"left": 1, "both": 2, "right": 3},
    "roc_curve": {"points": ROC},
    "roc_space": {"classifiers": {"A": (0, 1)}},
    "pr_curve": {"points": ROC},
    "score_line": {"labels": (1, 0), "scores": (1, 0)},
    "sigmoid_curve": {"thresholds": 0.7, "crossings": True},
    "softmax_bars": {"values": (1, 0)},
    "decision_tree": {"tree": ("a", "b", "c")},
    "xy_plot": {"lines": ROC},
    "scatter_plot": {"points": ROC},
    "network_diagram": {"layers": (2, 1), "weights": (((1, 2),),)},
    "heat_map": {"cells": ((1, 2),)},
}
TINY = Fraction(1, 10**400)
ODD_VALUES = [
    *(None, True, 0, -3, 10**12, 10**400, TINY, float("nan"), object(), "", "?", "w" * 80),
    *((), (0, 1), (0, TINY), (-(10**12), 10**12), ("", ""), ((0, 1),), ((0, 0), (TINY, TINY)), ((), ())),
    *({}, {"": (0, 1)}, {"a": ()}, {"a": 1}, {1: ROC, "1": ROC}, {"text": ()}),
]


@pytest.mark.parametrize("name", FIGURES)
def test_any_value_of_any_argument_gives_a_figure_or_a_sentence(name):
    for parameter in inspect.signature(FIGURES[name]).parameters:
        for value in ODD_VALUES:
            try:
                figure = FIGURES[name](**USUAL[name] | {parameter: value})
            except ValueError as error:
                assert str(error).endswith("."), (parameter, value)
            else:
                assert figure.alt and len(ElementTree.fromstring(svg(figure))), (parameter, value)


@pytest.mark.parametrize("name", FIGURES)
def test_an_author_can_replace_the_description(name):
    assert FIGURES[name](**USUAL[name], alt="Two\n lines.").alt == "Two lines."


def test_labels_stay_text():
    label = '<b x="1">&amp; {{ 7 * 7 }} $5 to $10'
    assert label in " ".join(text for text, _, _ in words(draw("decision_tree", label)))


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("roc_curve", {"points": ((0, 0), (1.2, 1))}, "1.2 lies off the figure's axis"),
        ("roc_curve", {"points": ((0, 0),) * 501}, "1 to 500"),
        ("roc_curve", {"points": dict.fromkeys("abcdef", ROC)}, "up to 5 names"),
        ("roc_curve", {"grid": 50}, "from 1 to 20"),
        ("roc_curve", {"shade": "yes"}, "true or false"),
        ("roc_curve", {"alt": " "}, "cannot be empty"),
        ("pr_curve", {"points": ROC[::-1], "steps": True}, "rising recall"),
        ("confusion_matrix", {"cells": ((1, 2), (3,))}, "list of 2 items"),
        ("confusion_matrix", {"cells": ((1, "?"), (3, 4)), "totals": True}, "Use 'hide'"),
        ("confusion_matrix", {"true_label": ""}, "Both axes"),
        ("confusion_matrix", {"rows": "actual"}, "'true' or 'predicted'"),
        ("confusion_matrix", {"classes": ("w" * 80, "b")}, "too large for the page"),
        ("venn_diagram", {"left": 31, "dots": True}, "from 0 to 30"),
        ("score_line", {"labels": (1, 2)}, "only 1 or true"),
        ("softmax_bars", {"y_range": (0.5, 1)}, "include 0"),
        ("decision_tree", {"tree": deep_tree(500)}, "at most 40 nodes"),
        ("decision_tree", {"tree": {"txet": "a"}}, "the keys 'text'"),
        ("xy_plot", {"x_label": r"$\theta$"}, "holds LaTeX"),
        ("xy_plot", {"x_label": "a\x00"}, "control character"),
        ("xy_plot", {"x_range": (1, 0)}, "lowest, highest"),
    ],
)
def test_a_bad_argument_is_explained(name, changes, message):
    with pytest.raises(ValueError, match=message):
        FIGURES[name](**USUAL[name] | changes)

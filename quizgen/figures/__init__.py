"""The figures that a question's text can draw, such as `<< roc_curve(points, shade=true) >>`.

Arguments are ints, Fractions, text, bools, and tuples and dicts of them. A bad one raises `ValueError` with a
sentence for the question's author. Each docstring is the figure's entry in the authors' reference. Every
figure describes what it shows for a reader who cannot see it, and `alt` replaces that description.
"""

from collections.abc import Callable, Mapping

from quizgen.figures.bars import softmax_bars
from quizgen.figures.curves import pr_curve, roc_curve, roc_space, sigmoid_curve, xy_plot
from quizgen.figures.figure import Figure
from quizgen.figures.heat_map import heat_map
from quizgen.figures.matrix import confusion_matrix
from quizgen.figures.network import network_diagram
from quizgen.figures.number_line import score_line
from quizgen.figures.scatter import scatter_plot
from quizgen.figures.tree import decision_tree
from quizgen.figures.venn import venn_diagram

FIGURES: Mapping[str, Callable[..., Figure]] = {
    "confusion_matrix": confusion_matrix,
    "venn_diagram": venn_diagram,
    "roc_curve": roc_curve,
    "roc_space": roc_space,
    "pr_curve": pr_curve,
    "score_line": score_line,
    "sigmoid_curve": sigmoid_curve,
    "softmax_bars": softmax_bars,
    "decision_tree": decision_tree,
    "xy_plot": xy_plot,
    "scatter_plot": scatter_plot,
    "network_diagram": network_diagram,
    "heat_map": heat_map,
}

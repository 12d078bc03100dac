"""Each figure shows the data it was given, and its description says no more than it shows."""

import math
from fractions import Fraction
from itertools import combinations, count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import average_precision_score, precision_recall_curve

from tests.figures.gallery import LABELS, SCORES, THIRDS, WEATHER, draw
from tests.figures.svg_reading import box, centre, shapes, svg, where, words

few = settings(max_examples=40)
hundredths = st.integers(0, 100).map(lambda n: Fraction(n, 100))


def ruler(figure):
    """Turns a place on the page into data, using only the numbers printed beside their ticks."""
    *ticks, frame = shapes(figure, "axis")
    left, _, _, bottom = box(frame)
    scales = []
    for side, marks in enumerate(ticks):
        printed = [text for text, x, y in words(figure) if (x < left if side else x >= left and y > bottom)]
        values = [float(Fraction(text.replace("−", "-"))) for text in printed if text[-1].isdigit()]
        scales.append(np.polynomial.Polynomial.fit([end[side] for end in marks[::2]], values, 1))
    return lambda spot: (scales[0](spot[0]), scales[1](spot[1]))


@few
@given(st.integers(1, 25), st.integers(1, 25), st.booleans(), st.data())
def test_a_roc_curve_can_be_read_off_its_axes(negatives, positives, small, data):
    counts = data.draw(st.lists(st.tuples(st.integers(0, negatives), st.integers(0, positives)), min_size=2))
    points = [(Fraction(fp, negatives), Fraction(tp, positives)) for fp, tp in counts]
    figure = draw("roc_curve", points, small=small)
    read = list(map(ruler(figure), shapes(figure, "curve-1")[0]))
    np.testing.assert_allclose(read, np.array(points, dtype=float), atol=0.002)


def test_the_grid_suits_the_points():
    figure = draw("roc_curve", THIRDS)
    assert {"1/3", "2/3", "2/7", "6/7"} <= {text for text, _, _ in words(figure)}
    assert "(1/3, 3/7), (1/3, 6/7)" in figure.alt
    assert "(about 0.33, about 0.43)" in draw("roc_curve", THIRDS, grid=10).alt


@few
@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-99, 9999)), min_size=1), st.integers(-5, 5))
def test_a_scatter_plot_can_be_read_off_its_axes(pairs, power):
    points = [(x * Fraction(10) ** power, y) for x, y in pairs]
    figure = draw("xy_plot", points=points)
    read = ruler(figure)
    spans = np.abs(np.subtract(*map(read, shapes(figure, "axis")[-1][::2])))
    errors = np.array([read(centre(dot)) for dot in shapes(figure, "dot-1")]) - np.array(points, dtype=float)
    assert (np.abs(errors) < spans / 500).all()


def test_the_shaded_staircase_is_the_average_precision():
    precision, recall, _ = precision_recall_curve(LABELS, SCORES)
    figure = draw("pr_curve", np.column_stack([recall, precision])[-2::-1].tolist(), steps=True, shade=True)
    x, y = np.array(list(map(ruler(figure), shapes(figure, "shade")[0]))).T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert area == pytest.approx(average_precision_score(LABELS, SCORES), abs=0.002)


@pytest.mark.parametrize(("weight", "bias"), [(1, 0), (-2, 3), (0.1, 0), (4, -9), (0, 1), (1, 40)])
def test_the_sigmoid_is_true_between_its_samples(weight, bias):
    figure = draw("sigmoid_curve", weight, bias)
    x, y = np.array(list(map(ruler(figure), shapes(figure, "curve-1")[0]))).T
    inputs = np.linspace(-6, 6, 200)
    np.testing.assert_allclose(np.interp(inputs, x, y), expit(weight * inputs + bias), atol=0.005)


def test_a_crossing_is_shown_and_told_only_on_request():
    asked, solved = (draw("sigmoid_curve", thresholds=0.8, crossings=shown) for shown in (False, True))
    assert len(shapes(asked, "threshold")) == 1
    assert "0.73 at 1; 0.82 at 1.5" in asked.alt and "1.4" not in asked.alt
    assert ruler(solved)(shapes(solved, "threshold")[1][0])[0] == pytest.approx(math.log(4), abs=0.01)
    assert "about 1.4" in solved.alt


@few
@given(st.lists(st.tuples(hundredths, hundredths), min_size=1, max_size=12, unique=True))
def test_each_label_is_clear_of_the_rest_and_tied_to_its_own_point(points):
    figure = draw("roc_space", dict(zip("ABCDEFGHIJKL", points, strict=False)))
    marks = [centre(mark) for mark in shapes(figure, "mark")]
    labels = [box(backing) for backing in shapes(figure, "backing")]
    assert not any(overlap(a, b) for a, b in combinations(labels, 2))
    ends = [spot for leaders in shapes(figure, "leader") for spot in leaders]
    for name, mark in zip("ABCDEFGHIJKL", marks, strict=False):
        (label,) = [label for label in labels if distance(where(figure, name), label) == 0]
        assert min(distance(other, label) for other in marks) > 3
        leaders = zip(ends[::2], ends[1::2], strict=True)
        led = any(math.dist(start, mark) < 0.3 and distance(end, label) < 0.3 for start, end in leaders)
        assert led or mark == min(marks, key=lambda other: distance(other, label))


@few
@given(st.lists(st.tuples(st.integers(0, 1), hundredths), min_size=1, max_size=30))
def test_marks_on_a_number_line_keep_their_scores_and_never_overlap(examples):
    figure = draw("score_line", *zip(*examples, strict=True))
    start, end = where(figure, "0")[0], where(figure, "1")[0]
    marks = []
    for label, role in ((1, "dot-1"), (0, "dot-2")):
        *dots, _legend = map(centre, shapes(figure, role))
        expected = sorted(float(score) for truth, score in examples if truth == label)
        assert [(x - start) / (end - start) for x, _ in dots] == pytest.approx(expected, abs=0.001)
        marks += dots
    assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 6.8 for a, b in combinations(marks, 2))
    assert figure == draw("score_line", *zip(*reversed(examples), strict=True))


def test_a_score_too_close_to_a_threshold_to_see_is_printed():
    assert ">0.498<" in svg(draw("score_line", (1, 0), (0.498, 0.23), thresholds=0.5))
    assert ">0.23<" not in svg(draw("score_line", (1, 0), (0.5, 0.23), thresholds=0.5))


def test_bars_stand_in_proportion_and_are_numbered_only_on_request():
    figure = draw("softmax_bars", (2, -1, "?", 0.25), list("abcd"))
    (_, top, _, zero), (_, start, _, bottom), (_, low_top, _, _) = map(box, shapes(figure, "bar"))
    assert start == zero
    assert (zero - top, zero - low_top) == pytest.approx((2 * (bottom - zero), (bottom - zero) / 4), abs=0.2)
    values = (Fraction(math.e / 4), Fraction(math.exp(-20)))
    plain, numbered = draw("softmax_bars", values), draw("softmax_bars", values, numbers=True)
    assert "0.680" not in svg(plain) + plain.alt and "about 0.68" in plain.alt
    assert ">0.680<" in svg(numbered) and ">0.000<" in svg(numbered)


@pytest.mark.parametrize(("rows", "true_axis"), [("true", 1), ("predicted", 0)])
def test_a_miss_lies_in_its_true_class_whichever_way_the_matrix_is_drawn(rows, true_axis):
    figure = draw("confusion_matrix", ((27, 4), (1, 18)), ("Spam", "Ham"), rows=rows)
    miss = where(figure, "4")
    for name, axis in (("Spam", true_axis), ("Ham", 1 - true_axis)):
        assert miss[axis] in [spot[axis] for text, *spot in words(figure) if text == name]
    assert (where(figure, "True class")[0] < 0) == (rows == "true")
    assert f"Rows: {rows.capitalize()} class" in figure.alt


def test_a_hidden_cell_leaves_no_trace_but_its_totals():
    one, other = (draw("confusion_matrix", ((27, fn), (1, 18)), hide=((1, 2),)) for fn in (4, 123456789))
    assert one == other
    figure = draw("confusion_matrix", ((27, 4), (1, 18)), hide=((1, 2),), totals=True, rows="predicted")
    cells = [text for text, _, _ in words(figure)][:9]
    assert cells == ["27", "1", "28", "?", "18", "22", "31", "19", "50"]


@pytest.mark.parametrize("counts", [(7, 4, 11, 2), (0, 1, 0, 0), (30, 30, 30, 30)])
def test_venn_dots_lie_well_inside_their_regions(counts):
    figure = draw("venn_diagram", *counts, dots=True)
    circles = [shapes(figure, role)[0] for role in ("left-set", "right-set")]
    dots = [centre(dot) for dot in shapes(figure, "dot")]
    depths = [[math.dist(*circle) / 2 - math.dist(dot, centre(circle)) for circle in circles] for dot in dots]
    regions = [(left > 0, right > 0) for left, right in depths]
    assert tuple(map(regions.count, [(1, 0), (1, 1), (0, 1), (0, 0)])) == counts
    assert np.abs(depths).min() > 4
    assert all(distance(dot, box(shapes(figure, "universe")[0])) == 0 for dot in dots)


@few
@given(st.recursive(st.just(()), lambda inner: st.lists(inner, min_size=2, max_size=3), max_leaves=12))
def test_every_branch_of_a_tree_joins_the_right_boxes_and_none_overlap(outline):
    numbers, links = count(), []

    def grow(children):
        name = f"Test{next(numbers)}"
        branches = {f"way{index}": grow(child) for index, child in enumerate(children)}
        links.extend((name, child["text"]) for child in branches.values())
        return {"text": name, "branches": branches}

    figure = draw("decision_tree", grow(outline))
    boxes = [box(shape) for role in ("decision", "leaf") for shape in shapes(figure, role)]
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))

    def node_at(spot):
        nearest = min(boxes, key=lambda each: distance(spot, each))
        (text,) = [text for text, *at in words(figure) if distance(at, nearest) == 0]
        return text

    assert sorted((node_at(line[0]), node_at(line[-1])) for line in shapes(figure, "branch")) == sorted(links)


def test_a_tree_is_described_without_naming_its_parts():
    figure = draw("decision_tree", WEATHER, plain=True)
    assert 'From "Windy?" (reached by rain): yes leads to "Stay in"; no leads to "Play".' in figure.alt
    assert not any(term in figure.alt + svg(figure) for term in ("root", "leaf", "parent", "child"))
    assert len(shapes(figure, "decision")) == 8


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def distance(spot, area):
    return math.dist(spot, np.clip(spot, area[:2], area[2:]))


@few
@given(
    st.lists(st.tuples(st.integers(-30, 30), st.integers(-9, 9)), min_size=2, max_size=8), st.integers(0, 2)
)
def test_a_scatter_plot_keeps_distances_true_and_gives_each_class_a_shape(points, places):
    points = [(Fraction(x, 10**places), Fraction(y, 10**places)) for x, y in points]
    figure = draw("scatter_plot", {"A": points[:1], "B": points[1:]})
    (circle, _), (*squares, _) = shapes(figure, "dot-1"), shapes(figure, "dot-2")  # the last is the legend's
    assert len(circle) == 2 and all(len(square) == 4 for square in squares)
    drawn = np.array([centre(shape) for shape in (circle, *squares)])
    moves = np.array(points, dtype=float) - np.array(points[0], dtype=float)
    scale = np.ptp(drawn, axis=0).max() / (np.ptp(moves, axis=0).max() or 1)
    np.testing.assert_allclose(drawn - drawn[0], moves * (scale, -scale), atol=0.4)


def test_a_scatter_plot_says_where_one_point_hides_another():
    figure = draw("scatter_plot", {"Spam": ((1, 1), (1, 1), (3, 2)), "Ham": ((1, 1),)})
    assert "2 Spam, 1 Ham" in [text for text, _, _ in words(figure)]


@pytest.mark.parametrize(("inputs", "outputs"), [(1, 1), (2, 3), (3, 3), (4, 3), (3, 4), (2, 6), (6, 2)])
def test_each_weight_is_nearest_to_its_own_edge(inputs, outputs):
    weights = [[f"-{row}.{column}" for column in range(inputs)] for row in range(outputs)]
    names = [[f"x{n}" for n in range(inputs)], [f"h{n}" for n in range(outputs)]]
    figure = draw("network_diagram", names, [weights])

    def distance(text, row, column):
        spot, start, end = (complex(*where(figure, x)) for x in (text, f"x{column}", f"h{row}"))
        return abs(((spot - start) / (end - start)).imag) * abs(end - start)

    edges = list(np.ndindex(outputs, inputs))
    for row, column in edges:
        assert [edge for edge in edges if distance(weights[row][column], *edge) < 4] == [(row, column)]


def test_a_heat_map_is_darker_where_larger_and_hides_what_it_does_not_print():
    figure = draw("heat_map", ((0, Fraction(317, 1000)), ("?", 1)), numbers=False)
    assert [role for role, _ in figure.layout["shapes"]][:4] == ["shade-0", "shade-3", "blank", "shade-10"]
    assert "317" not in figure.alt + svg(figure)
    assert "Row 1: shade 0 in column 1, shade 3 in column 2." in figure.alt

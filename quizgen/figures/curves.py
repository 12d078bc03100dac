"""Draws the figures that plot curves: ROC, precision-recall, the sigmoid, and any lines and points."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain, pairwise

from quizgen.figures import arguments as check
from quizgen.figures.arguments import Point
from quizgen.figures.drawing import LINE_HEIGHT, MAX_SERIES, Box, Drawing
from quizgen.figures.figure import Figure
from quizgen.figures.plot import (
    MAX_DIVISIONS,
    MAX_DOTS,
    Axis,
    Plot,
    fitted_axis,
    fitting_divisions,
    unit_axis,
)
from quizgen.support.numbers import fixed_label, short_label

_Curves = Mapping[str, tuple[Point, ...]]
_ROC_TITLES = ("False positive rate", "True positive rate")
_ZERO, _ONE = Fraction(0), Fraction(1)
_DIAGONAL = ((_ZERO, _ZERO), (_ONE, _ONE))
_DIAGONAL_SENTENCE = "A dashed diagonal runs from (0, 0) to (1, 1)."


def roc_curve(
    points: object,
    *,
    shade: object = False,
    marks: object = None,
    dots: object = True,
    diagonal: object = True,
    grid: object = None,
    small: object = False,
    alt: object = None,
) -> Figure:
    """A ROC curve through `points`, a list of `[fpr, tpr]`, or up to five curves as `{"Model A": points}`.

    `shade` fills the area under the first curve. `marks` labels points, as `{"A": [0.2, 0.6]}`. `dots` marks
    each point of a curve of up to 30. `grid` is the number of divisions, or `[across, up]`; by default it
    suits the points. `small` fits one of four options: give all four the same `grid`.
    """
    curves, marked = check.one_or_named(points, "points", check.points, MAX_SERIES), check.marks(marks)
    plot = _unit_plot(_ROC_TITLES, chain(*curves.values(), marked.values()), grid, small)
    sentences = [f"ROC plot. {plot.describe_axes()}", *_shade(plot, curves, shade)]
    plot.draw_axes()
    if check.flag(diagonal, "diagonal"):
        plot.line("guide", _DIAGONAL)
        sentences.append(_DIAGONAL_SENTENCE)
    sentences += _draw_curves(plot, curves, curves, dots)
    return _finish(plot, marked, sentences, alt)


def roc_space(
    classifiers: object, *, grid: object = None, small: object = False, alt: object = None
) -> Figure:
    """ROC space with its diagonal and up to 20 labelled classifiers, as `{"A": [fpr, tpr], ...}`.

    Classifiers at one point share a label. Keep the others 0.05 apart, or their marks run together. `grid`
    and `small` are as for `roc_curve`.
    """
    marked = check.marks(classifiers, "classifiers")
    plot = _unit_plot(_ROC_TITLES, marked.values(), grid, small)
    plot.draw_axes()
    plot.line("guide", _DIAGONAL)
    return _finish(plot, marked, [f"ROC space. {plot.describe_axes()}", _DIAGONAL_SENTENCE], alt)


def pr_curve(
    points: object,
    *,
    steps: object = False,
    shade: object = False,
    marks: object = None,
    dots: object = True,
    baseline: object = None,
    grid: object = None,
    small: object = False,
    alt: object = None,
) -> Figure:
    """A precision-recall curve through `points`, a list of `[recall, precision]`, or up to five named curves.

    `steps` draws the staircase whose area is the average precision. `baseline` draws a dashed line at that
    precision. The other arguments are as for `roc_curve`.
    """
    curves, marked = check.one_or_named(points, "points", check.points, MAX_SERIES), check.marks(marks)
    stepped = check.flag(steps, "steps")
    lines = {name: _staircase(curve) for name, curve in curves.items()} if stepped else curves
    plot = _unit_plot(("Recall", "Precision"), chain(*curves.values(), marked.values()), grid, small)
    sentences = [f"Precision-recall plot. {plot.describe_axes()}", *_shade(plot, lines, shade)]
    plot.draw_axes()
    if baseline is not None:
        level = check.number(baseline, "baseline")
        plot.line("guide", [(_ZERO, level), (_ONE, level)])
        sentences.append(f"A dashed line is level at {plot.y.describe_value(level)}.")
    sentences += _draw_curves(plot, lines, curves, dots)
    if stepped:
        sentences.append("It is drawn in steps: each point's height reaches back to the recall before it.")
    return _finish(plot, marked, sentences, alt)


def _unit_plot(titles: tuple[str, str], points: Iterable[Point], grid: object, small: object) -> Plot:
    is_small = check.flag(small, "small")
    if grid is None:
        listed = list(points)
        across, up = (fitting_divisions((point[side] for point in listed), is_small) for side in (0, 1))
    else:
        pair = check.items(grid, "grid", 2, 2) if isinstance(grid, tuple | list) else (grid, grid)
        across, up = (check.whole(count, "grid", 1, MAX_DIVISIONS) for count in pair)
    side = 84 if is_small else 170
    x, y = unit_axis(titles[0], across), unit_axis(titles[1], up)
    return Plot(Drawing(), Box(0, 0, side, side), x, y, is_small)


def _staircase(points: tuple[Point, ...]) -> tuple[Point, ...]:
    corners, reached = [], _ZERO
    for recall, precision in points:
        if recall < reached:
            raise ValueError("To draw steps, 'points' must be in order of rising recall.")
        corners += [(reached, precision), (recall, precision)]
        reached = recall
    return tuple(corners)


def _shade(plot: Plot, lines: _Curves, shade: object) -> list[str]:
    if not check.flag(shade, "shade"):
        return []
    name, line = next(iter(lines.items()))
    plot.shade_under(line)
    return [f"The area under {name or 'the curve'} is shaded."]


def _draw_curves(plot: Plot, lines: _Curves, points: _Curves, dots: object) -> list[str]:
    dotted = check.flag(dots, "dots")
    for name, line in lines.items():
        plot.series(name, line, points[name] if dotted and len(points[name]) <= MAX_DOTS else ())
    return [f"{name or 'The curve'} joins {plot.describe(curve)}." for name, curve in points.items()]


def _finish(plot: Plot, marks: Mapping[str, Point], sentences: list[str], alt: object) -> Figure:
    plot.mark(marks)
    plot.draw_legend()
    return plot.drawing.figure("plot", check.alt(alt, " ".join(sentences + plot.describe_marks(marks))))


def xy_plot(
    lines: object = None,
    *,
    points: object = None,
    marks: object = None,
    x_label: object = "x",
    y_label: object = "y",
    x_range: object = None,
    y_range: object = None,
    small: object = False,
    alt: object = None,
) -> Figure:
    """A plot for any subject: `lines` are joined and `points` are scattered.

    Each is a list of up to 500 `[x, y]`, or named lists as `{"Heating": [...], "Cooling": [...]}`, five in
    all. `marks` labels points, as `{"A": [2, 5]}`. A range is `[lowest, highest]`; by default it suits the
    data. `small` fits one of four options: give all four the same ranges.
    """
    joined = {} if lines is None else check.one_or_named(lines, "lines", check.points, MAX_SERIES)
    loose = {} if points is None else check.one_or_named(points, "points", check.points, MAX_SERIES)
    marked, is_small = check.marks(marks), check.flag(small, "small")
    everything = list(chain(*joined.values(), *loose.values(), marked.values()))
    if not everything and (x_range is None or y_range is None):
        raise ValueError("Give 'lines', 'points' or 'marks' to plot, or both ranges for an empty grid.")
    if len(joined) + len(loose) > MAX_SERIES:
        raise ValueError(f"'lines' and 'points' can hold at most {MAX_SERIES} lists between them.")
    x_ends = None if x_range is None else check.span(x_range, "x_range")
    y_ends = None if y_range is None else check.span(y_range, "y_range")
    x = fitted_axis(
        check.text(x_label, "x_label"), (x for x, _ in everything), x_ends, 10 if is_small else 24
    )
    y = fitted_axis(
        check.text(y_label, "y_label"), (y for _, y in everything), y_ends, 10 if is_small else 20
    )
    plot = Plot(Drawing(), Box(0, 0, 84, 84) if is_small else Box(0, 0, 260, 170), x, y, is_small)
    plot.draw_axes()
    plot.draw_zero_lines()
    sentences = [f"A plot. {plot.describe_axes()}"]
    for name, line in joined.items():
        if len(line) < 2:
            raise ValueError("A line needs at least two points. Use 'points' for a single one.")
        plot.series(name, line, ())
        sentences.append(f"{name or 'A line'} joins {plot.describe(line)}.")
    for name, dots in loose.items():
        plot.series(name, (), dots)
        sentences.append(f"{name or 'Points'}: {plot.describe(dots, thin=False)}.")
    plot.mark(marked)
    plot.draw_legend()
    return plot.drawing.figure("plot", check.alt(alt, " ".join(sentences + plot.describe_marks(marked))))


def sigmoid_curve(
    weight: object = 1,
    bias: object = 0,
    *,
    thresholds: object = (),
    crossings: object = False,
    marks: object = None,
    x_range: object = (-6, 6),
    x_label: object = "z",
    y_label: object = "Probability",
    small: object = False,
    alt: object = None,
) -> Figure:
    """The curve `sigmoid(weight * x + bias)`, with a dashed level line at each of `thresholds`.

    `thresholds` is a number, a list, or labelled numbers as `{"strict": 0.9}`. `crossings` drops a line from
    where the curve meets each one, which suits a solution. `marks` labels points, as `{"A": [0, 0.5]}`.
    """
    slope, offset = float(check.number(weight, "weight")), float(check.number(bias, "bias"))
    levels, marked, is_small = check.thresholds(thresholds), check.marks(marks), check.flag(small, "small")
    x = fitted_axis(
        check.text(x_label, "x_label"), (), check.span(x_range, "x_range"), 12 if is_small else 24
    )
    y = unit_axis(check.text(y_label, "y_label"), 4 if is_small else 10)
    plot = Plot(Drawing(), Box(0, 0, 84, 84) if is_small else Box(0, 0, 270, 150), x, y, is_small)
    plot.draw_axes()
    plot.draw_zero_lines()
    inputs = _inputs_to_describe(x, slope, offset)
    heights = (f"{fixed_label(_sigmoid(slope * at + offset), 2)} at {short_label(at)}" for at in inputs)
    sentences = [f"A smooth curve. {plot.describe_axes()} Its height is {'; '.join(heights)}."]
    sentences += _draw_levels(plot, levels, 22 if marked else 3)
    if check.flag(crossings, "crossings"):
        for level in levels.values():
            at = _input_for(level, slope, offset)
            if at is not None and x.low <= at <= x.high:
                plot.line("threshold", [(at, level), (at, y.low)])
                sentences.append(f"A dashed line drops from the curve at {plot.describe([(at, level)])}.")
    plot.series("", _sample_sigmoid(slope, offset, x.low, x.high), ())
    plot.mark(marked)
    return plot.drawing.figure("plot", check.alt(alt, " ".join(sentences + plot.describe_marks(marked))))


def _draw_levels(plot: Plot, levels: dict[str, Fraction], clearance: float) -> list[str]:
    """Draws level lines, each labelled right of the frame and below the label above. Describes them."""
    sentences, free = [], -math.inf
    for label, level in sorted(levels.items(), key=lambda item: -item[1]):
        plot.line("threshold", [(plot.x.low, level), (plot.x.high, level)])
        right, y = plot.position((plot.x.high, level))
        label_y = max(y, free)
        bend = right + clearance
        plot.drawing.lines("leader", [[(right, y), (bend, y), (bend + 5, label_y)]])
        plot.drawing.text(label, (bend + 7, label_y), plot.number_size, "start")
        free = label_y + plot.number_size * LINE_HEIGHT
        sentences.append(f"A dashed line labelled {label} is level at {plot.y.describe_value(level)}.")
    return sentences


def _sigmoid(z: float) -> Fraction:
    return Fraction((1 + math.tanh(z / 2)) / 2)


def _input_for(level: Fraction, slope: float, offset: float) -> Fraction | None:
    if slope == 0 or not 0 < float(level) < 1:
        return None
    at = (math.log(float(level) / (1 - float(level))) - offset) / slope
    return Fraction(at) if math.isfinite(at) else None


def _inputs_to_describe(axis: Axis, slope: float, offset: float) -> list[Fraction]:
    """Returns the grid lines, and more between them where the curve is steep, but never the crossings."""
    inputs = axis.grid()
    for left, right in pairwise(axis.grid()):
        if abs(_sigmoid(slope * left + offset) - _sigmoid(slope * right + offset)) > 0.15:
            inputs += [left + fifths * axis.step / 5 for fifths in range(1, 5)]
    return sorted(inputs)


def _sample_sigmoid(slope: float, offset: float, low: Fraction, high: Fraction) -> list[Point]:
    """Returns points evenly along the bend, however steep it is, and then at each end."""
    bend = [_input_for(_sigmoid(step / 5), slope, offset) for step in range(-40, 41)]
    inputs = sorted({low, high, *(at for at in bend if at is not None and low < at < high)})
    return [(at, _sigmoid(slope * at + offset)) for at in inputs]

"""The sigmoid, and a plot of any lines and points."""

import math
from fractions import Fraction
from itertools import chain, pairwise

from quizgen.figures import arguments as check
from quizgen.figures.arguments import Point
from quizgen.figures.axes import Axis, fitted_axis, unit_axis
from quizgen.figures.drawing import MAX_SERIES, Box, Drawing
from quizgen.figures.figure import Figure
from quizgen.figures.lettering import LINE_HEIGHT
from quizgen.figures.numerals import decimal, numeral, reading
from quizgen.figures.plot import Plot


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
    _draw_zero_lines(plot)
    said = [f"A plot. {plot.describe_axes()}"]
    for name, line in joined.items():
        if len(line) < 2:
            raise ValueError("A line needs at least two points. Use 'points' for a single one.")
        plot.series(name, line, ())
        said.append(f"{name or 'A line'} joins {plot.describe(line)}.")
    for name, dots in loose.items():
        plot.series(name, (), dots)
        said.append(f"{name or 'Points'}: {plot.describe(dots, thin=False)}.")
    plot.mark(marked)
    plot.draw_legend()
    return plot.drawing.figure("plot", check.alt(alt, " ".join(said + plot.describe_marks(marked))))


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
    _draw_zero_lines(plot)
    inputs = _inputs_to_describe(x, slope, offset)
    heights = (f"{decimal(_sigmoid(slope * at + offset), 2)} at {numeral(at)}" for at in inputs)
    said = [f"A smooth curve. {plot.describe_axes()} Its height is {'; '.join(heights)}."]
    said += _draw_levels(plot, levels, 22 if marked else 3)
    if check.flag(crossings, "crossings"):
        for level in levels.values():
            at = _input_for(level, slope, offset)
            if at is not None and x.low <= at <= x.high:
                plot.line("threshold", [(at, level), (at, y.low)])
                said.append(f"A dashed line drops from the curve at {plot.describe([(at, level)])}.")
    plot.series("", _sample_sigmoid(slope, offset, x.low, x.high), ())
    plot.mark(marked)
    return plot.drawing.figure("plot", check.alt(alt, " ".join(said + plot.describe_marks(marked))))


def _draw_zero_lines(plot: Plot) -> None:
    zero = Fraction(0)
    if plot.x.low < 0 < plot.x.high:
        plot.line("zero", [(zero, plot.y.low), (zero, plot.y.high)])
    if plot.y.low < 0 < plot.y.high:
        plot.line("zero", [(plot.x.low, zero), (plot.x.high, zero)])


def _draw_levels(plot: Plot, levels: dict[str, Fraction], clearance: float) -> list[str]:
    """Each label stands to the right of the frame, pushed down if the one above is in its way."""
    said, free = [], -math.inf
    for label, level in sorted(levels.items(), key=lambda item: -item[1]):
        plot.line("threshold", [(plot.x.low, level), (plot.x.high, level)])
        right, y = plot.spot((plot.x.high, level))
        label_y = max(y, free)
        bend = right + clearance
        plot.drawing.lines("leader", [[(right, y), (bend, y), (bend + 5, label_y)]])
        plot.drawing.text(label, (bend + 7, label_y), plot.number_size, "start")
        free = label_y + plot.number_size * LINE_HEIGHT
        said.append(f"A dashed line labelled {label} is level at {reading(level, plot.y.step)}.")
    return said


def _sigmoid(z: float) -> Fraction:
    return Fraction((1 + math.tanh(z / 2)) / 2)


def _input_for(level: Fraction, slope: float, offset: float) -> Fraction | None:
    if slope == 0 or not 0 < float(level) < 1:
        return None
    at = (math.log(float(level) / (1 - float(level))) - offset) / slope
    return Fraction(at) if math.isfinite(at) else None


def _inputs_to_describe(axis: Axis, slope: float, offset: float) -> list[Fraction]:
    """The grid lines, and more between them where the curve is steep. Never the crossings themselves."""
    inputs = axis.grid()
    for left, right in pairwise(axis.grid()):
        if abs(_sigmoid(slope * left + offset) - _sigmoid(slope * right + offset)) > 0.15:
            inputs += [left + fifths * axis.step / 5 for fifths in range(1, 5)]
    return sorted(inputs)


def _sample_sigmoid(slope: float, offset: float, low: Fraction, high: Fraction) -> list[Point]:
    """Evenly along the bend, however steep it is, and then straight to each end."""
    bend = [_input_for(_sigmoid(step / 5), slope, offset) for step in range(-40, 41)]
    inputs = sorted({low, high, *(at for at in bend if at is not None and low < at < high)})
    return [(at, _sigmoid(slope * at + offset)) for at in inputs]

"""Draws a scatter plot on which distances and angles are true."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain

from quizgen.figures import arguments as check
from quizgen.figures.arguments import Point
from quizgen.figures.drawing import MAX_SERIES, Box, Drawing, Position
from quizgen.figures.figure import Figure
from quizgen.figures.plot import Axis, Plot, fitted_axis

_Labelled = tuple[Point, str]
_SHAPES = ("circles", "squares", "triangles", "diamonds", "downward triangles")


def scatter_plot(
    points: object,
    *,
    marks: object = None,
    lines: object = None,
    x_label: object = "x₁",
    y_label: object = "x₂",
    x_range: object = None,
    y_range: object = None,
    small: object = False,
    alt: object = None,
) -> Figure:
    """Points on equal axes: a list of `[x, y]`, or up to five classes as `{"Cat": [...], "Dog": [...]}`.

    Each class has its own shape. `[x, y, "A"]` labels a point, of up to 20. `marks` are labelled crosses in
    no class, such as a query or a centre: `{"Q": [2, 5]}`. `lines` is a list of up to 60 dashed lines, each a
    list of `[x, y]`. The other arguments are as for `xy_plot`.
    """
    classes = check.one_or_named(points, "points", _labelled_points, MAX_SERIES)
    marked, is_small = check.marks(marks), check.flag(small, "small")
    listed = () if lines is None else check.items(lines, "lines", 60, 0)
    dashed = [check.points(line, "lines[...]") for line in listed]
    dots = list(chain(*classes.values()))
    if sum(bool(label) for _, label in dots) > check.MAX_MARKS:
        raise ValueError(f"At most {check.MAX_MARKS} of the points can have labels.")
    everything = [*(point for point, _ in dots), *marked.values(), *chain(*dashed)]
    if not everything:
        raise ValueError("Give at least one point to plot.")
    titles = check.text(x_label, "x_label"), check.text(y_label, "y_label")
    x_ends = None if x_range is None else check.span(x_range, "x_range")
    y_ends = None if y_range is None else check.span(y_range, "y_range")
    plot = _equal_plot(everything, titles, (x_ends, y_ends), is_small)
    plot.draw_axes()
    plot.draw_zero_lines()
    sentences = [f"A scatter plot with equal scales. {plot.describe_axes()}"]
    for line in dashed:
        plot.line("threshold", line)
        sentences.append(f"A dashed line joins {plot.describe(line)}.")
    radius = 2 if is_small or len(dots) > 60 else 3
    for shape, (name, members) in zip(_SHAPES, classes.items(), strict=False):
        plot.series(name, (), [point for point, _ in members], radius)
        places = (f"{f'{label} at ' * bool(label)}{plot.describe([point])}" for point, label in members)
        sentences.append(f"{name or 'Points'}, as {shape}: {', '.join(places) or 'none'}.")
    for point in marked.values():
        plot.drawing.lines("mark", [_cross(plot.position(point), 3.6 if is_small else 5)], closed=True)
    sentences += [f"A cross marks {name} at {plot.describe([point])}." for name, point in marked.items()]
    plot.label(_labels(classes, marked), 1 if is_small else 2.5)
    plot.draw_legend()
    return plot.drawing.figure("plot", check.alt(alt, " ".join(sentences)))


def _labelled_points(values: object, name: str) -> tuple[_Labelled, ...]:
    listed = (check.items(x, f"{name}[...]", 3, 2) for x in check.items(values, name, check.MAX_POINTS, 0))
    return tuple((check.point(x[:2], name), check.text(x[2], name) if x[2:] else "") for x in listed)


def _labels(classes: Mapping[str, Sequence[_Labelled]], marks: Mapping[str, Point]) -> list[_Labelled]:
    """Returns the author's labels, and says what lies wherever one point hides another."""
    labels = [dot for members in classes.values() for dot in members if dot[1]]
    piles: dict[Point, Counter[str]] = {}
    for name, members in classes.items():
        for point, _ in members:
            piles.setdefault(point, Counter())[name] += 1
    named = Counter(point for point, _ in labels)
    hidden = [
        (point, ", ".join(f"{n} {name or 'points'}" for name, n in pile.items()))
        for point, pile in piles.items()
        if pile.total() > max(named[point], 1) or len(pile) > 1
    ]
    crosses = [(point, name) for name, point in marks.items()]
    return [*labels, *crosses, *(hidden if len(hidden) <= check.MAX_MARKS else ())]


def _equal_plot(
    points: Sequence[Point], titles: tuple[str, str], given: tuple[Point | None, Point | None], small: bool
) -> Plot:
    """Returns a plot with square cells, and room round the points unless their range is given."""
    spans = [
        ends or (min(values), max(values))
        for ends, values in zip(given, zip(*points, strict=True), strict=True)
    ]
    longest = max(high - low for low, high in spans) or Fraction(4)
    step = fitted_axis("", (), (Fraction(0), longest), 8 if small else 14).step
    if all(value.denominator == 1 for point in points for value in point) and longest >= 1:
        step = max(step, Fraction(1))
    axes = []
    for title, ends, (low, high) in zip(titles, given, spans, strict=True):
        if not ends:
            room = max(step / 2, (longest / 3 - (high - low)) / 2)
            low, high = math.floor((low - room) / step) * step, math.ceil((high + room) / step) * step
        axes.append(Axis(title, low, high, step))
    lengths = [axis.high - axis.low for axis in axes]
    if 8 * min(lengths) < max(lengths):
        raise ValueError("On equal axes, one range can be at most 8 times the other. Use xy_plot.")
    width, height = (float(length / max(lengths)) * (84 if small else 200) for length in lengths)
    return Plot(Drawing(), Box(0, 0, width, height), axes[0], axes[1], small)


def _cross(centre: Position, size: float) -> list[Position]:
    arm = [(0, -0.3), (0.7, -1), (1, -0.7)]
    corners: list[Position] = []
    for _ in range(4):
        corners += [(centre[0] + x * size, centre[1] + y * size) for x, y in arm]
        arm = [(-y, x) for x, y in arm]
    return corners

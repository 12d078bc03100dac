"""ROC curves, ROC space and precision-recall curves."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain

from quizgen.figures import arguments as check
from quizgen.figures.arguments import Point
from quizgen.figures.axes import MAX_DIVISIONS, fitting_divisions, unit_axis
from quizgen.figures.drawing import MAX_SERIES, Box, Drawing
from quizgen.figures.figure import Figure
from quizgen.figures.numerals import reading
from quizgen.figures.plot import MOST_DOTS, Plot

_Curves = Mapping[str, tuple[Point, ...]]
_ROC_TITLES = ("False positive rate", "True positive rate")
_ZERO, _ONE = Fraction(0), Fraction(1)
_DIAGONAL = ((_ZERO, _ZERO), (_ONE, _ONE))
_SAY_DIAGONAL = "A dashed diagonal runs from (0, 0) to (1, 1)."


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
    said = [f"ROC plot. {plot.describe_axes()}", *_shade(plot, curves, shade)]
    plot.draw_axes()
    if check.flag(diagonal, "diagonal"):
        plot.line("guide", _DIAGONAL)
        said.append(_SAY_DIAGONAL)
    said += _draw_curves(plot, curves, curves, dots)
    return _finish(plot, marked, said, alt)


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
    return _finish(plot, marked, [f"ROC space. {plot.describe_axes()}", _SAY_DIAGONAL], alt)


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
    said = [f"Precision-recall plot. {plot.describe_axes()}", *_shade(plot, lines, shade)]
    plot.draw_axes()
    if baseline is not None:
        level = check.number(baseline, "baseline")
        plot.line("guide", [(_ZERO, level), (_ONE, level)])
        said.append(f"A dashed line is level at {reading(level, plot.y.step)}.")
    said += _draw_curves(plot, lines, curves, dots)
    if stepped:
        said.append("It is drawn in steps: each point's height reaches back to the recall before it.")
    return _finish(plot, marked, said, alt)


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
        plot.series(name, line, points[name] if dotted and len(points[name]) <= MOST_DOTS else ())
    return [f"{name or 'The curve'} joins {plot.describe(curve)}." for name, curve in points.items()]


def _finish(plot: Plot, marks: Mapping[str, Point], said: list[str], alt: object) -> Figure:
    plot.mark(marks)
    plot.draw_legend()
    return plot.drawing.figure("plot", check.alt(alt, " ".join(said + plot.describe_marks(marks))))

"""Draws a number line of scored examples from two classes."""

from collections.abc import Sequence
from fractions import Fraction

from quizgen.figures import arguments as check
from quizgen.figures.drawing import SMALL_TEXT_SIZE, TEXT_SIZE, Box, Drawing, text_width
from quizgen.figures.figure import Figure
from quizgen.figures.plot import Axis, Series, draw_legend, draw_x_axis, fitted_axis
from quizgen.support.numbers import short_label

_LENGTH = 370
_RADIUS = 3.2
_MAX_EXAMPLES = 60
_NUMBER_SIZE = 8.0


def score_line(
    labels: object,
    scores: object,
    *,
    thresholds: object = (),
    classes: object = ("Positive", "Negative"),
    numbers: object = False,
    x_range: object = None,
    x_label: object = "Score",
    alt: object = None,
) -> Figure:
    """Up to 60 scored examples on a number line: a filled circle for label 1 and an open square for label 0.

    `thresholds` is a number, a list, or labelled numbers as `{"A": 0.3}`. `classes` names the positive class
    and then the negative. `numbers` prints each score; they are also printed if a mark would touch a
    threshold that it is not exactly on. The line runs from 0 to 1 if the scores allow.
    """
    values = [check.number(score, "scores[...]") for score in check.items(scores, "scores", _MAX_EXAMPLES)]
    truths = check.items(labels, "labels", len(values), len(values))
    if any(truth not in (0, 1) for truth in truths):
        raise ValueError("'labels' must hold only 1 or true (positive) and 0 or false (negative).")
    # In order of score, so that the file says nothing about the order they were given in.
    examples = sorted((value, 0 if truth else 1) for value, truth in zip(values, truths, strict=True))
    cuts, names = check.thresholds(thresholds), check.texts(classes, "classes", 2)
    axis = _axis(check.text(x_label, "x_label"), [*values, *cuts.values()], x_range)
    gaps = (
        abs(axis.share(value) - axis.share(cut)) for value in values for cut in cuts.values() if value != cut
    )
    numbered = check.flag(numbers, "numbers") or any(gap * _LENGTH < _RADIUS + 0.4 for gap in gaps)

    drawing = Drawing()
    xs = [axis.share(value) * _LENGTH for value, _ in examples]
    captions = [short_label(value) if numbered else "" for value, _ in examples]
    rows = _stack_in_rows(
        xs, [max(2 * _RADIUS + 1, text_width(caption, _NUMBER_SIZE) + 2) for caption in captions]
    )
    pitch = 20 if numbered else 9
    frame = Box(0, -(max(rows) + 1) * pitch - 12, _LENGTH, 0)
    draw_x_axis(drawing, frame, axis, SMALL_TEXT_SIZE, TEXT_SIZE)
    drawing.lines("axis", [[(0, 0), (_LENGTH, 0)]])
    _draw_thresholds(drawing, {label: axis.share(cut) * _LENGTH for label, cut in cuts.items()}, frame.top)
    for x, row, caption, (_, series) in zip(xs, rows, captions, examples, strict=True):
        y = -9 - row * pitch
        if caption:
            drawing.rectangle("backing", Box.around((x, y - 9), text_width(caption, _NUMBER_SIZE), 8))
            drawing.text(caption, (x, y - 9), _NUMBER_SIZE)
        drawing.marker(f"dot-{series + 1}", series, (x, y), _RADIUS)
    legend = [Series(name, series, joined=False, dotted=True) for series, name in enumerate(names)]
    draw_legend(drawing, frame, legend, SMALL_TEXT_SIZE)
    return drawing.figure("plot", check.alt(alt, _describe(axis, examples, names, cuts)))


def _axis(title: str, values: list[Fraction], x_range: object) -> Axis:
    if x_range is None and all(0 <= value <= 1 for value in values):
        x_range = (0, 1)
    return fitted_axis(title, values, None if x_range is None else check.span(x_range, "x_range"), 24)


def _stack_in_rows(centres: Sequence[float], widths: Sequence[float]) -> list[int]:
    """Returns for each thing, from left to right, the lowest row that has room for it."""
    ends: dict[int, float] = {}
    rows = []
    for centre, width in zip(centres, widths, strict=True):
        row = next((row for row, end in ends.items() if end <= centre - width / 2), len(ends))
        ends[row] = centre + width / 2
        rows.append(row)
    return rows


def _draw_thresholds(drawing: Drawing, cuts: dict[str, float], top: float) -> None:
    labels = sorted(cuts, key=lambda label: cuts[label])
    widths = [text_width(label, SMALL_TEXT_SIZE) + 4 for label in labels]
    heights = [top - 4 - 13 * row for row in _stack_in_rows([cuts[label] for label in labels], widths)]
    drawing.lines(
        "threshold", [[(cuts[label], 0), (cuts[label], y)] for label, y in zip(labels, heights, strict=True)]
    )
    for label, width, y in zip(labels, widths, heights, strict=True):
        drawing.rectangle("backing", Box.around((cuts[label], y - 6), width - 2, 10))
        drawing.text(label, (cuts[label], y - 6), SMALL_TEXT_SIZE)


def _describe(
    axis: Axis, examples: list[tuple[Fraction, int]], names: tuple[str, ...], cuts: dict[str, Fraction]
) -> str:
    # Scores in full: rounded, one might seem to tie with another or with a threshold.
    marks = "; ".join(f"{names[series]} at {short_label(value)}" for value, series in examples)
    lines = (
        f" A dashed line labelled {label} is at {axis.describe_value(cut)}." for label, cut in cuts.items()
    )
    return f"A number line, {axis.describe()}. From left to right: {marks}.{''.join(lines)}"

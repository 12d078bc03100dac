"""Draws bar charts of logits and probabilities."""

from fractions import Fraction

from quizgen.figures import arguments as check
from quizgen.figures.drawing import Box, Drawing, block_size, text_width, wrap
from quizgen.figures.figure import Figure
from quizgen.figures.plot import Axis, Plot, fitted_axis, unit_axis
from quizgen.support.numbers import fixed_label, short_label

_Heights = tuple[Fraction | str, ...]  # text stands in for a bar that is withheld
_MAX_BARS = 10


def softmax_bars(
    values: object,
    classes: object = None,
    *,
    numbers: object = False,
    y_range: object = None,
    y_label: object = "",
    small: object = False,
    alt: object = None,
) -> Figure:
    """A bar for each of up to ten values, or two titled panels as `{"Logits": [...], "Softmax": [...]}`.

    A value of `"?"` is printed in place of its bar. `classes` names the bars, which are otherwise numbered.
    `numbers` prints each value. A panel whose values lie between 0 and 1 has that range, unless `y_range`
    gives another. `small` fits one of four options.
    """
    panels, is_small = check.one_or_named(values, "values", _heights, 2), check.flag(small, "small")
    count = len(next(iter(panels.values())))
    if any(len(heights) != count for heights in panels.values()):
        raise ValueError("Both panels of 'values' must have the same number of bars.")
    names = check.texts(list(range(1, count + 1)) if classes is None else classes, "classes", count)
    numbered, title = check.flag(numbers, "numbers"), check.text(y_label, "y_label")
    width = max(84, 14 * count) if is_small else min(max(130, 44 * count), 330 if len(panels) == 1 else 165)
    drawing, sentences = Drawing(), []
    for index, (heading, heights) in enumerate(panels.items()):
        left = drawing.bounds.right + (50 if title else 38) if index else 0
        frame = Box(left, 0, left + width, 70 if is_small else 120)
        axis = _axis(title, heights, y_range, is_small)
        plot = Plot(drawing, frame, Axis("", Fraction(0), Fraction(count), Fraction(1)), axis, is_small)
        _draw_bars(plot, heights, numbered)
        _draw_names(plot, names)
        lines = wrap(heading, width, plot.title_size)
        y = -(14 if numbered else 4) - block_size(lines, plot.title_size)[1] / 2
        drawing.text(lines, (frame.centre[0], y), plot.title_size)
        bars = "; ".join(
            f"{n}: {_describe_bar(h, axis, numbered)}" for n, h in zip(names, heights, strict=True)
        )
        sentences.append(f"Bar chart{f' titled {heading}' if heading else ''}, {axis.describe()}. {bars}.")
    return drawing.figure("plot", check.alt(alt, " ".join(sentences)))


def _heights(values: object, name: str) -> _Heights:
    return tuple(
        check.text(value, name) if isinstance(value, str) else check.number(value, f"{name}[...]")
        for value in check.items(values, name, _MAX_BARS)
    )


def _axis(title: str, heights: _Heights, y_range: object, small: bool) -> Axis:
    known = [height for height in heights if isinstance(height, Fraction)]
    if y_range is None and all(0 <= height <= 1 for height in known):
        return unit_axis(title, 10)
    ends = None if y_range is None else check.span(y_range, "y_range")
    if ends and not ends[0] <= 0 <= ends[1]:
        raise ValueError("'y_range' must include 0, where the bars start.")
    return fitted_axis(title, [Fraction(0), *known], ends, 8 if small else 14)


def _draw_bars(plot: Plot, heights: _Heights, numbered: bool) -> None:
    drawing, frame, zero = plot.drawing, plot.frame, Fraction(0)
    slot = (frame.right - frame.left) / len(heights)
    plot.draw_y_axis()
    plot.line("axis", [(plot.x.low, zero), (plot.x.high, zero)])
    for index, height in enumerate(heights):
        middle = index + Fraction(1, 2)
        x, base = plot.position((middle, zero))
        top = base
        if isinstance(height, Fraction):
            top = plot.position((middle, height))[1]
            drawing.rectangle("bar", Box(x - 0.3 * slot, min(top, base), x + 0.3 * slot, max(top, base)))
        if isinstance(height, str) or numbered:
            caption = height if isinstance(height, str) else _caption(height, plot.y)
            size = min(plot.number_size, round((slot - 1) / max(text_width(caption, 1), 1), 1))
            if size < 6.5:
                raise ValueError(f"There is no room to print '{caption}' on a bar. Round it, or draw fewer.")
            # Above the bar, or above the zero line if the bar hangs down; and never across the frame.
            y = min(top, base) - 0.6 * size - 1
            y = min(y, frame.top - 0.6 * size - 1) if y < frame.top + 0.6 * size else y
            drawing.rectangle("backing", Box.around((x, y), text_width(caption, size), size))
            drawing.text(caption, (x, y), size)


def _draw_names(plot: Plot, names: tuple[str, ...]) -> None:
    frame, size = plot.frame, plot.number_size
    slot = (frame.right - frame.left) / len(names)
    blocks = [wrap(name, slot - 3, size) for name in names]
    turned = any(block_size(block, size)[0] > slot - 2 for block in blocks)
    for index, (name, block) in enumerate(zip(names, blocks, strict=True)):
        x = frame.left + (index + 0.5) * slot
        if turned:
            plot.drawing.text(name, (x, frame.bottom + 4), size, "end", turned=True)
        else:
            plot.drawing.text(block, (x, frame.bottom + 3 + block_size(block, size)[1] / 2), size)


def _caption(height: Fraction, axis: Axis) -> str:
    """Formats a bar's value. A tiny probability is 0.000, not a row of zeros and three figures."""
    caption = short_label(height)
    return fixed_label(height, 3) if len(caption) > 6 and abs(height) < 1 <= axis.high - axis.low else caption


def _describe_bar(height: Fraction | str, axis: Axis, numbered: bool) -> str:
    if isinstance(height, str):
        return f"no bar, marked {height}"
    return _caption(height, axis) if numbered else axis.describe_value(height)

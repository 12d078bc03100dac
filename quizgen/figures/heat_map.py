"""Draws a matrix as a grid of shaded cells."""

from collections.abc import Sequence
from fractions import Fraction

from quizgen.figures import arguments as check
from quizgen.figures.arguments import Point
from quizgen.figures.drawing import SMALL_TEXT_SIZE, TEXT_SIZE, Box, Drawing, text_width
from quizgen.figures.figure import Figure
from quizgen.support.numbers import fixed_label, short_label

_MAX_SIDE = 12
_DARKEST = 10  # shades count from 0
_LAST_LIGHT = 5  # on darker shades, text is white


def heat_map(
    cells: object,
    rows: object = None,
    columns: object = None,
    *,
    numbers: object = True,
    places: object = None,
    value_range: object = None,
    row_label: object = "",
    column_label: object = "",
    alt: object = None,
) -> Figure:
    """A matrix of up to 12 by 12, darker where it is larger. A cell of text, such as `"?"`, is not shaded.

    `rows` and `columns` list their names, and `row_label` and `column_label` say what they are. `places`
    rounds the numbers, and `numbers=false` prints a scale of shades in their place. `value_range` is
    `[lightest, darkest]`; by default it is 0 to 1 if that holds the values, and otherwise suits them.
    """
    listed = check.items(cells, "cells", _MAX_SIDE)
    count = len(check.items(listed[0], "cells[...]", _MAX_SIDE))
    table = [list(map(_cell, check.items(row, "cells[...]", count, count))) for row in listed]
    sides = ("",) * len(table) if rows is None else check.texts(rows, "rows", len(table))
    heads = ("",) * count if columns is None else check.texts(columns, "columns", count)
    titles = check.text(row_label, "row_label"), check.text(column_label, "column_label")
    ends = _ends([cell for row in table for cell in row if not isinstance(cell, str)], value_range)
    has_numbers = check.flag(numbers, "numbers")
    rounding = None if places is None else check.whole(places, "places", 0, 6)

    def shade(cell: Fraction | str) -> int | None:
        return None if isinstance(cell, str) else round(_DARKEST * (cell - ends[0]) / (ends[1] - ends[0]))

    def printed(cell: Fraction | str) -> str:
        if isinstance(cell, str) or not has_numbers:
            return cell if isinstance(cell, str) else ""
        return short_label(cell) if rounding is None else fixed_label(cell, rounding)

    drawing = Drawing()
    frame = _draw_cells(drawing, [[(printed(cell), shade(cell)) for cell in row] for row in table])
    _draw_names(drawing, frame, sides, heads, titles)
    sentences = ["A heat map, darker where it is larger."]
    sentences += [f"{way}: {title}." for way, title in zip(("Rows", "Columns"), titles, strict=True) if title]
    if not has_numbers:
        _draw_scale(drawing, frame, ends)
        sentences.append(f"Shade 0 is {short_label(ends[0])}, and shade 10 is {short_label(ends[1])}.")
    for number, (side, row) in enumerate(zip(sides, table, strict=True), 1):
        seen = (printed(cell) or ("blank" if cell == "" else f"shade {shade(cell)}") for cell in row)
        facts = (f"{text} in column {heads[at] or at + 1}" for at, text in enumerate(seen))
        sentences.append(f"Row {side or number}: {', '.join(facts)}.")
    return drawing.figure("heat_map", check.alt(alt, " ".join(sentences)))


def _cell(cell: object) -> Fraction | str:
    return check.text(cell, "cells[...]") if isinstance(cell, str) else check.number(cell, "cells[...]")


def _ends(values: Sequence[Fraction], given: object) -> Point:
    low, high = min(values, default=Fraction(0)), max(values, default=Fraction(0))
    if given is not None:
        ends = check.span(given, "value_range")
        if values and not ends[0] <= low <= high <= ends[1]:
            raise ValueError("'value_range' must hold every value.")
        return ends
    if 0 <= low <= high <= 1:
        return Fraction(0), Fraction(1)
    return (low, high) if low < high else (min(low, Fraction(0)), max(high, Fraction(0)))


def _draw_cells(drawing: Drawing, table: Sequence[Sequence[tuple[str, int | None]]]) -> Box:
    size = TEXT_SIZE if len(table[0]) <= 6 else SMALL_TEXT_SIZE
    height = 28 if len(table[0]) <= 6 else 20
    width = max(height, *(text_width(text, size) + 0.8 * size for row in table for text, _ in row))
    for down, row in enumerate(table):
        for across, (text, shade) in enumerate(row):
            box = Box(across * width, down * height, (across + 1) * width, (down + 1) * height)
            drawing.rectangle("blank" if shade is None else f"shade-{shade}", box)
            drawing.text(text, box.centre, size, role="on-dark" if (shade or 0) > _LAST_LIGHT else "label")
    frame = Box(0, 0, len(table[0]) * width, len(table) * height)
    drawing.rectangle("border", frame)
    return frame


def _draw_names(
    drawing: Drawing, frame: Box, sides: Sequence[str], heads: Sequence[str], titles: tuple[str, str]
) -> None:
    width, height = frame.right / len(heads), frame.bottom / len(sides)
    is_turned = any(text_width(head, TEXT_SIZE) > width - 3 for head in heads)
    for at, head in enumerate(heads):
        spot = ((at + 0.5) * width, -4 if is_turned else -9)
        drawing.text(head, spot, anchor="start" if is_turned else "middle", turned=is_turned)
    for at, side in enumerate(sides):
        drawing.text(side, (-5, (at + 0.5) * height), anchor="end")
    left, top, _, _ = drawing.bounds
    drawing.text(titles[0], (left - 10, frame.centre[1]), role="heading", turned=True)
    drawing.text(titles[1], (frame.centre[0], top - 8), role="heading")


def _draw_scale(drawing: Drawing, frame: Box, ends: Point) -> None:
    left, top = frame.centre[0] - 5 * (_DARKEST + 1), drawing.bounds.bottom + 8
    for shade in range(_DARKEST + 1):
        drawing.rectangle(f"shade-{shade}", Box(left + 10 * shade, top, left + 10 * (shade + 1), top + 9))
    drawing.text(short_label(ends[0]), (left - 4, top + 4.5), SMALL_TEXT_SIZE, "end")
    drawing.text(short_label(ends[1]), (2 * frame.centre[0] - left + 4, top + 4.5), SMALL_TEXT_SIZE, "start")

"""Draws a confusion matrix."""

from fractions import Fraction
from itertools import product

from quizgen.figures import arguments as check
from quizgen.figures.drawing import SMALL_TEXT_SIZE, TEXT_SIZE, Box, Drawing, block_size, text_width, wrap
from quizgen.figures.figure import Figure

_MAX_CLASSES = 20


def confusion_matrix(
    cells: object,
    classes: object = None,
    *,
    rows: object = "true",
    totals: object = False,
    hide: object = (),
    true_label: object = "True class",
    predicted_label: object = "Predicted class",
    alt: object = None,
) -> Figure:
    """A confusion matrix of 2 to 20 classes, with both axes labelled. A cell is a count or short text.

    `cells` always has a row for each true class, as in `[[tp, fn], [fp, tn]]`; `rows="predicted"` draws it
    the other way round. `totals` adds the sums. `hide` lists cells to print as `?`, each as
    `[true, predicted]` counted from 1; they still count towards the totals.
    """
    listed = check.items(cells, "cells", _MAX_CLASSES, 2)
    count = len(listed)
    table = [check.items(row, "cells[...]", count, count) for row in listed]
    unnamed = ["Positive", "Negative"] if count == 2 else list(range(1, count + 1))
    names = list(check.texts(unnamed if classes is None else classes, "classes", count))
    titles = [check.text(true_label, "true_label"), check.text(predicted_label, "predicted_label")]
    if not all(titles):
        raise ValueError("Both axes need a label, because books differ on which one is the true class.")
    if check.flag(totals, "totals"):
        table, names = _with_totals(table), [*names, "Total"]
    shown = [[check.text(cell, "cells[...]") for cell in row] for row in table]
    for cell in check.items(hide, "hide", count * count, 0):
        row, column = (check.whole(at, "hide[...]", 1, count) for at in check.items(cell, "hide[...]", 2, 2))
        shown[row - 1][column - 1] = "?"
    if check.choice(rows, "rows", ("true", "predicted")) == "predicted":
        shown, titles = [list(column) for column in zip(*shown, strict=True)], titles[::-1]
    for size, tight in ((TEXT_SIZE, False), (SMALL_TEXT_SIZE, False), (SMALL_TEXT_SIZE, True), (7.0, True)):
        drawing = _draw(shown, count, names, titles, size, tight)
        if drawing.fits():
            break
    return drawing.figure("matrix", check.alt(alt, _describe(shown, names, titles)))


def _with_totals(table: list[tuple[object, ...]]) -> list[tuple[object, ...]]:
    if any(isinstance(cell, str) for row in table for cell in row):
        raise ValueError("'totals' needs a number in every cell. Use 'hide' to print some of them as '?'.")
    counts = [[check.number(cell, "cells[...]") for cell in row] for row in table]
    counts.append([sum(column, Fraction(0)) for column in zip(*counts, strict=True)])
    return [(*row, sum(row)) for row in counts]


def _draw(
    shown: list[list[str]], classes: int, names: list[str], titles: list[str], size: float, tight: bool
) -> Drawing:
    """Draws the table. The first `classes` rows and columns are ruled; any after them are totals."""
    drawing = Drawing()
    heads = [[name] if tight else wrap(name, 62, size) for name in names]
    sides = [wrap(name, 90, size) for name in names]
    body = [[wrap(cell, 70, size) for cell in row] for row in shown]
    blocks = [block_size(cell, size) for row in body for cell in row]
    width = max(cell_width for cell_width, _ in blocks) + (0.6 if tight else 1.6) * size
    width = max(width, 2 * size if tight else max(46, *(block_size(head, size)[0] + 8 for head in heads)))
    height = max(block[1] for block in [*blocks, *(block_size(side, size) for side in sides)])
    height += (0.8 if tight else 1.5) * size
    for row, column in product(range(len(shown)), repeat=2):
        box = Box(column * width, row * height, (column + 1) * width, (row + 1) * height)
        if max(row, column) < classes:
            drawing.rectangle("cell", box)
        drawing.text(body[row][column], box.centre, size)
    drawing.rectangle("border", Box(0, 0, classes * width, classes * height))
    turned = tight and any(text_width(name, size) > width - 3 for name in names)
    for index, (head, side) in enumerate(zip(heads, sides, strict=True)):
        x = (index + 0.5) * width
        if turned:
            drawing.text(head, (x, -4), size, "start", turned=True)
        else:
            drawing.text(head, (x, -3 - block_size(head, size)[1] / 2), size)
        drawing.text(side, (-6, (index + 0.5) * height), size, "end")
    left, top, _, _ = drawing.bounds
    down = wrap(titles[0], max(classes * height, text_width("Predicted class", TEXT_SIZE)), TEXT_SIZE)
    across = wrap(titles[1], classes * width + 30, TEXT_SIZE)
    beside = (left - 5 - block_size(down, TEXT_SIZE)[1] / 2, classes * height / 2)
    drawing.text(down, beside, role="heading", turned=True)
    drawing.text(
        across, (classes * width / 2, top - 2 - block_size(across, TEXT_SIZE)[1] / 2), role="heading"
    )
    return drawing


def _describe(shown: list[list[str]], names: list[str], titles: list[str]) -> str:
    sentences = [f"Confusion matrix. Rows: {titles[0]}. Columns: {titles[1]}."]
    for name, row in zip(names, shown, strict=True):
        cells = (f"{cell or 'blank'} in column {column}" for column, cell in zip(names, row, strict=True))
        sentences.append(f"Row {name}: {', '.join(cells)}.")
    return " ".join(sentences)

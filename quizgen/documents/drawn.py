"""Draws the slots of a table and of a plot: empty for a sheet, and with the key or a student's answer."""

import json
from collections.abc import Sequence
from fractions import Fraction

from quizgen.documents.formats import FORMATS
from quizgen.documents.markup import to_plain
from quizgen.documents.wording import Wording
from quizgen.figures import plot as axes
from quizgen.figures.drawing import Box, Drawing
from quizgen.figures.figure import Figure
from quizgen.model.results import PartResult
from quizgen.model.slots import Axis, Plot, Point, Slot, in_rows
from quizgen.reading import Context, Numbers, read_numbers

_TO_DRAW_ON, _TO_LOOK_AT = 200, 160  # the side of a grid, in points
_SIGNS = {"correct": "✓", "follow_through": "(✓)", "partial": "✗", "wrong": "✗"}

escaped = FORMATS["md"].writer.text


def slot_label(slot: Slot) -> str:
    """Returns what a slot is called, in plain text."""
    return slot.label or ", ".join(to_plain(x).strip() for x in slot.headings or () if x)


def table_markdown(slots: Sequence[Slot], cells: Sequence[str] = ()) -> str:
    """Returns the table under its headings, with this Markdown in its cells."""
    rows, texts = in_rows(slots), iter(cells or [r"\_" * 6] * len(slots))

    def heading(slot: Slot, side: int) -> str:
        return slot.headings[side].replace("|", "\\|") if slot.headings else ""

    lines = [
        ["", *(heading(slot, 1) for slot in rows[0])],
        [":--", *[":-:"] * len(rows[0])],
        *([heading(row[0], 0), *(next(texts) for _ in row)] for row in rows),
    ]
    has_side = any(heading(row[0], 0) for row in rows)
    return "\n".join(f"| {' | '.join(line if has_side else line[1:])} |" for line in lines)


def marked_cells(slots: Sequence[Slot], result: PartResult) -> str:
    """Returns the student's table with a tick or a cross in each cell, if they were marked one by one."""
    verdicts = str(result.note_phrase.fields.get("verdicts", "")).split() if result.note_phrase else []
    cells = [cell for row in (result.read_as or "").split("; ") for cell in row.split(" | ")]
    if not (slots[0].headings and len(slots) == len(verdicts) == len(cells)):
        return ""
    marked = [
        f"{escaped(cell)}\N{NO-BREAK SPACE}{_SIGNS[verdict]}" if verdict in _SIGNS else "✗"
        for cell, verdict in zip(cells, verdicts, strict=True)
    ]
    return table_markdown(slots, [x if "✓" in x else f"**{x}**" for x in marked])


def blank_grid(plot: Plot) -> Figure:
    drawn = _grid(plot, _TO_DRAW_ON)
    if plot.given:
        drawn.series("", (), _on_grid(plot, plot.given))
    return drawn.drawing.figure("plot", drawn.describe_axes())


def answered_grid(plot: Plot, key: Sequence[Point], result: PartResult | None, wording: Wording) -> Figure:
    """Returns the key's points, with the student's over them."""
    drawn = _grid(plot, _TO_LOOK_AT)
    read = read_numbers(result.read_as or "", Context("."), 2) if result else None
    curves = [(wording["paper"]["answer"], key)]
    if isinstance(read, Numbers) and read.items:
        curves.append((wording["drawn"]["yours"], read.items))
    sentences = [drawn.describe_axes()]
    for name, points in curves:
        shown = _on_grid(plot, plot.in_order(points))
        drawn.series(name if len(curves) > 1 else "", shown if plot.joined else (), shown)
        sentences.append(f"{name}: {drawn.describe(shown)}.")
    if len(curves) > 1:
        drawn.draw_legend()
    return drawn.drawing.figure("plot", " ".join(sentences))


def _on_grid(plot: Plot, points: Sequence[Point]) -> list[tuple[Fraction, Fraction]]:
    return [(x, y) for x, y in points if plot.x.low <= x <= plot.x.high and plot.y.low <= y <= plot.y.high]


def _axis(axis: Axis) -> axes.Axis:
    return axes.Axis(axis.label, axis.low, axis.high, (axis.high - axis.low) / axis.steps)


def _grid(plot: Plot, side: float) -> axes.Plot:
    drawn = axes.Plot(Drawing(), Box(0, 0, side, side), _axis(plot.x), _axis(plot.y))
    drawn.draw_axes()
    drawn.draw_zero_lines()
    if plot.diagonal:
        drawn.line("guide", [(plot.x.low, plot.y.low), (plot.x.high, plot.y.high)])
    return drawn


def plot_json(plot: Plot) -> str:
    """Returns the grid as drawn.js takes it. Numbers are texts, so that thirds stay exact."""

    def described(axis: Axis, is_upright: bool) -> dict[str, object]:
        ticks = axes.ticks(_axis(axis), _TO_DRAW_ON, 10, is_upright)
        return {"label": axis.label, "stops": list(map(str, axis.stops)), "ticks": ticks}

    return json.dumps(
        {
            "x": described(plot.x, False),
            "y": described(plot.y, True),
            "given": [list(map(str, point)) for point in plot.given],
            "joined": plot.joined,
            "falls": plot.falls,
            "diagonal": plot.diagonal,
        }
    )

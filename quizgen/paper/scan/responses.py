"""Turns the ink measured on a page into answers, with a doubt wherever a person should look.

A mark is judged against the same page's empty bubbles and the same student's other marks, so one set of
limits serves pencil and pen, and ticks as well as filled bubbles.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from quizgen.model.submission import Response
from quizgen.paper.geometry import MINUS, POINT, UNDEFINED, Shape
from quizgen.paper.scan.filters import Array
from quizgen.paper.scan.ink import FieldInk
from quizgen.paper.scan.types import HIDDEN_DOUBT

_WRITTEN = "This answer is handwritten."
_CORRECTED = "There is writing in the dashed box, which replaces the bubbles."
_FAINT = "A mark is faint, stray or rubbed out."
_CROSSED = "A bubble seems to be crossed out or ringed."
_DOUBLE_DIGIT = "Two bubbles are marked in one column."
_DOUBLE_CHOICE = "More than one option is marked."
_NO_BUBBLES = "There is writing above an empty grid."
_MISSED_COLUMN = "There is writing above a column with no bubble marked."
_NOT_A_NUMBER = "The marked bubbles do not make one number."

_MIN_EDGE = 0.04  # printed lines that stand out less than this are too blurred to trust
_MIN_TRACE = 0.032  # darkness, beyond that of an empty bubble, that is worth a look
_MIN_MARK = 0.09
_MIN_STROKE = 0.25
_MIN_WRITING = (0.08, 0.14)  # for the lightest pencil, and for a pen
_MIN_DOT = 0.18
_MIN_CROSS = 0.25


@dataclass(frozen=True, slots=True)
class _PageNorms:
    """The levels of darkness that are usual on this page."""

    empty: dict[str, float]  # the fill of an empty bubble, by the symbol printed in it
    trace: float  # more ink than this is not noise
    mark: float  # and this much is one of this student's marks
    stroke: float  # the darkness of their pen or pencil
    heavy: float  # more ink than this is a mark with another on top
    uses_crosses: bool
    cross: float  # a mark more like a cross than this is not just patchy shading
    ring: float
    edge: float


def read_responses(fields: Sequence[FieldInk]) -> tuple[Response, ...] | None:
    """Returns each field's answer, or None if the page as a whole cannot be made out."""
    norms = _page_norms(fields)
    if norms.edge < _MIN_EDGE:
        return None
    responses = tuple(_read_field(field, norms) for field in fields)
    return (
        None if 2 * sum(response.doubt == HIDDEN_DOUBT for response in responses) > len(fields) else responses
    )


@cache
def _printed_symbols(shape: Shape) -> list[str]:
    """Returns what is printed inside each bubble."""
    return [bubble.symbol if shape.is_grid and bubble.symbol != UNDEFINED else "" for bubble in shape.bubbles]


@cache
def _neighbours(shape: Shape) -> Array:
    """Returns whether each two bubbles are next to each other, diagonals included."""
    centres = np.array([(bubble.x, bubble.y) for bubble in shape.bubbles])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    near: Array = (gaps > 0) & (gaps < 1.6 * gaps[gaps > 0].min())
    return near


def _page_norms(fields: Sequence[FieldInk]) -> _PageNorms:
    printed = np.array(
        [symbol for field in fields for symbol in _printed_symbols(field.field.shape)], dtype=str
    )
    fill, peak, cross, ring, edge = (
        np.concatenate([getattr(field, name) for field in fields])
        for name in ("fill", "peak", "cross", "ring", "edge")
    )
    empty = {symbol: _empty_fill(fill[printed == symbol], symbol) for symbol in set(printed.tolist())}
    ink = fill - np.array([empty[symbol] for symbol in printed.tolist()])
    noise = _median(np.abs(ink[ink < _MIN_MARK]), 0)
    trace = max(_MIN_TRACE, 7 * noise)
    marked = ink > max(_MIN_MARK, trace)
    usual, spread = _median_and_spread(ink[marked])
    usual_cross, spread_of_cross = _median_and_spread(cross[marked])
    return _PageNorms(
        empty,
        trace=max(trace, 0.1 * usual),  # as much as this shows through from the back of the paper
        # The more alike a student's marks are, the sooner a lighter one is out of character.
        mark=max(_MIN_MARK, trace, float(np.clip(usual - 6 * spread, 0.5 * usual, 0.7 * usual))),
        stroke=_median(peak[marked], _MIN_STROKE),
        heavy=1.4 * usual,
        uses_crosses=usual_cross > _MIN_CROSS,
        cross=max(_MIN_CROSS, usual_cross + 5 * spread_of_cross),
        ring=_median(ring, 0),
        edge=float(np.percentile(edge, 75)),
    )


def _empty_fill(fills: Array, symbol: str) -> float:
    """Estimates the fill of an empty bubble with this symbol.

    Most such bubbles may be marked, so it looks at the lighter ones, and distrusts a dark result.
    """
    lighter = fills[fills <= np.percentile(fills, 20) + 0.06]
    return min(float(np.median(lighter)), 0.25 if symbol.isdigit() else 0.1)


def _median(values: Array, default: float) -> float:
    return float(np.median(values)) if len(values) else default


def _median_and_spread(values: Array) -> tuple[float, float]:
    median = _median(values, 0)
    return median, _median(np.abs(values - median), 0)


def _read_field(measures: FieldInk, norms: _PageNorms) -> Response:
    shape = measures.field.shape
    ink = measures.fill - np.array([norms.empty[symbol] for symbol in _printed_symbols(shape)])
    marked = (ink >= norms.mark) & (measures.peak >= max(_MIN_STROKE, 0.6 * norms.stroke))
    # With no digit printed in a bubble, even one thin stroke can be told from paper.
    stroked = (
        (np.array(_printed_symbols(shape), dtype=str) == "")
        & (measures.peak > _MIN_DOT)
        & (ink > norms.trace / 2)
    )
    traced = stroked | (ink > norms.trace)
    columns: dict[int, list[str]] = defaultdict(list)
    bubbles = shape.bubbles
    for position in np.flatnonzero(marked):
        columns[bubbles[position].column].append(bubbles[position].symbol)
    written, dotted = (
        measures.writing > float(np.clip(0.3 * norms.stroke, *_MIN_WRITING)),
        measures.dot > _MIN_DOT,
    )
    checks = {
        HIDDEN_DOUBT: _is_hidden(measures, norms),
        # A few words hardly darken a box for prose, and the answer may be on the question paper instead.
        _WRITTEN if shape.kind == "written" else _CORRECTED: written[-1] or shape.is_for_prose,
        _CROSSED: _seems_crossed_out(measures, norms, ink, marked),
        _FAINT: (traced & ~marked).any(),
        _DOUBLE_CHOICE: shape.kind == "choice" and len(columns) > 1,
    }
    doubts = [doubt for doubt, applies in checks.items() if applies]
    if shape.is_grid:
        doubts += _grid_doubts(columns, written[:-1], dotted)
    return Response(
        measures.field.label, _marked_text(shape, columns), doubts[0] if doubts else "", decimal_mark="."
    )


def _is_hidden(measures: FieldInk, norms: _PageNorms) -> bool:
    """Returns whether glare, a tear or a fold hides the field, which would otherwise pass for empty."""
    return bool((measures.ring < 0.35 * norms.ring).any() or (measures.edge < 0.15 * norms.edge).any())


def _seems_crossed_out(measures: FieldInk, norms: _PageNorms, ink: Array, marked: Array) -> bool:
    spilt = measures.spill > max(0.5 * norms.stroke, 0.2)
    crosses = measures.cross[marked]
    if norms.uses_crosses:
        spilt &= ~marked | (ink > norms.heavy)
        if measures.field.shape.is_grid:  # the tips of several crosses can surround an empty bubble
            spilt &= (ink > norms.trace / 2) | (_neighbours(measures.field.shape)[:, marked].sum(axis=1) < 2)
        mixed = (crosses > _MIN_CROSS).any() and (crosses < 0.05).any()
    else:
        mixed = (crosses > norms.cross).any()
    # Where several options may be marked, a cross among other marks may well mean "not this one".
    return bool(spilt.any() or (mixed and measures.field.shape.kind == "multiple"))


def _grid_doubts(columns: dict[int, list[str]], written: Array, dotted: Array) -> Iterator[str]:
    if any(len(symbols) > 1 for symbols in columns.values()):
        yield _DOUBLE_DIGIT
    if not columns:
        if written.any():
            yield _NO_BUBBLES
        return
    symbols = [symbol for column in columns.values() for symbol in column]
    if symbols == [UNDEFINED]:
        return  # whatever is in the boxes can only be that word
    used = sorted(column for column in columns if column)
    # A dot counts as writing only where it would change the number: just before the digits.
    missed_point = bool(used) and POINT not in symbols and used[0] - 1 not in columns and dotted[used[0] - 1]
    if missed_point or any(column not in columns for column in np.flatnonzero(written)):
        yield _MISSED_COLUMN
    has_gap = bool(used) and used[-1] - used[0] >= len(used)
    if has_gap or UNDEFINED in symbols or symbols.count(POINT) > 1 or set(symbols) <= {MINUS, POINT}:
        yield _NOT_A_NUMBER


def _marked_text(shape: Shape, columns: dict[int, list[str]]) -> str:
    """Returns what the marked bubbles spell, or nothing if that would mean choosing between two."""
    symbols = [columns[column] for column in sorted(columns)]
    if any(len(column) > 1 for column in symbols):
        return ""
    return ("" if shape.is_grid else ",").join(column[0] for column in symbols)

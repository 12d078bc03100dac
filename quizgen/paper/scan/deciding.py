"""Turns the measures of a page into answers, with a doubt wherever a person should look.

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
from quizgen.paper.scan.arrays import Array
from quizgen.paper.scan.measuring import Measures
from quizgen.paper.scan.readings import HIDDEN

_WRITTEN = "This answer is handwritten."
_CORRECTED = "There is writing in the dashed box, which replaces the bubbles."
_FAINT = "A mark is faint, stray or rubbed out."
_CROSSED = "A bubble seems to be crossed out or ringed."
_DOUBLE_DIGIT = "Two bubbles are marked in one column."
_DOUBLE_CHOICE = "More than one option is marked."
_NO_BUBBLES = "There is writing above an empty grid."
_MISSED_COLUMN = "There is writing above a column with no bubble marked."
_NOT_A_NUMBER = "The marked bubbles do not make one number."

_LEAST_EDGE = 0.04  # printed lines that stand out less than this are too blurred to trust
_LEAST_TRACE = 0.032  # darkness, beyond that of an empty bubble, that is worth a look
_LEAST_MARK = 0.09
_LEAST_STROKE = 0.25
_LEAST_WRITING = (0.08, 0.14)  # for the lightest pencil, and for a pen
_LEAST_DOT = 0.18
_LEAST_CROSS = 0.25


@dataclass(frozen=True, slots=True)
class _Norms:
    """What is usual on this page."""

    empty: dict[str, float]  # the fill of an empty bubble, by the symbol printed in it
    trace: float  # more ink than this is not noise
    mark: float  # and this much is one of this student's marks
    stroke: float  # the darkness of their pen or pencil
    heavy: float  # more ink than this is a mark with another on top
    uses_crosses: bool
    cross: float  # a mark more like a cross than this is not just patchy shading
    ring: float
    edge: float


def decide(fields: Sequence[Measures]) -> tuple[Response, ...] | None:
    """None if the page as a whole cannot be made out."""
    norms = _norms(fields)
    if norms.edge < _LEAST_EDGE:
        return None
    responses = tuple(_respond(field, norms) for field in fields)
    return None if 2 * sum(response.doubt == HIDDEN for response in responses) > len(fields) else responses


@cache
def _printed(shape: Shape) -> list[str]:
    """What is printed inside each bubble."""
    return [bubble.symbol if shape.is_grid and bubble.symbol != UNDEFINED else "" for bubble in shape.bubbles]


@cache
def _neighbours(shape: Shape) -> Array:
    """Whether each two bubbles are next to each other, diagonals included."""
    centres = np.array([(bubble.x, bubble.y) for bubble in shape.bubbles])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    near: Array = (gaps > 0) & (gaps < 1.6 * gaps[gaps > 0].min())
    return near


def _norms(fields: Sequence[Measures]) -> _Norms:
    printed = np.array([symbol for field in fields for symbol in _printed(field.field.shape)], dtype=str)
    fill, peak, cross, ring, edge = (
        np.concatenate([getattr(field, name) for field in fields])
        for name in ("fill", "peak", "cross", "ring", "edge")
    )
    empty = {symbol: _empty_fill(fill[printed == symbol], symbol) for symbol in set(printed.tolist())}
    ink = fill - np.array([empty[symbol] for symbol in printed.tolist()])
    noise = _usual(np.abs(ink[ink < _LEAST_MARK]), 0)
    trace = max(_LEAST_TRACE, 7 * noise)
    marked = ink > max(_LEAST_MARK, trace)
    usual, spread = _usual_and_spread(ink[marked])
    usual_cross, spread_of_cross = _usual_and_spread(cross[marked])
    return _Norms(
        empty,
        trace=max(trace, 0.1 * usual),  # as much as this shows through from the back of the paper
        # The more alike a student's marks are, the sooner a lighter one is out of character.
        mark=max(_LEAST_MARK, trace, float(np.clip(usual - 6 * spread, 0.5 * usual, 0.7 * usual))),
        stroke=_usual(peak[marked], _LEAST_STROKE),
        heavy=1.4 * usual,
        uses_crosses=usual_cross > _LEAST_CROSS,
        cross=max(_LEAST_CROSS, usual_cross + 5 * spread_of_cross),
        ring=_usual(ring, 0),
        edge=float(np.percentile(edge, 75)),
    )


def _empty_fill(fills: Array, symbol: str) -> float:
    """Most bubbles with a symbol may be marked, so look at the lighter ones, and distrust a dark result."""
    lighter = fills[fills <= np.percentile(fills, 20) + 0.06]
    return min(float(np.median(lighter)), 0.25 if symbol.isdigit() else 0.1)


def _usual(values: Array, otherwise: float) -> float:
    return float(np.median(values)) if len(values) else otherwise


def _usual_and_spread(values: Array) -> tuple[float, float]:
    usual = _usual(values, 0)
    return usual, _usual(np.abs(values - usual), 0)


def _respond(measures: Measures, norms: _Norms) -> Response:
    shape = measures.field.shape
    ink = measures.fill - np.array([norms.empty[symbol] for symbol in _printed(shape)])
    marked = (ink >= norms.mark) & (measures.peak >= max(_LEAST_STROKE, 0.6 * norms.stroke))
    # With no digit printed in a bubble, even one thin stroke can be told from paper.
    stroked = (
        (np.array(_printed(shape), dtype=str) == "") & (measures.peak > _LEAST_DOT) & (ink > norms.trace / 2)
    )
    traced = stroked | (ink > norms.trace)
    columns: dict[int, list[str]] = defaultdict(list)
    bubbles = shape.bubbles
    for position in np.flatnonzero(marked):
        columns[bubbles[position].column].append(bubbles[position].symbol)
    written, dotted = (
        measures.writing > float(np.clip(0.3 * norms.stroke, *_LEAST_WRITING)),
        measures.dot > _LEAST_DOT,
    )
    checks = {
        HIDDEN: _is_hidden(measures, norms),
        _WRITTEN if shape.kind == "written" else _CORRECTED: written[-1],
        _CROSSED: _seems_crossed_out(measures, norms, ink, marked),
        _FAINT: (traced & ~marked).any(),
        _DOUBLE_CHOICE: shape.kind == "choice" and len(columns) > 1,
    }
    doubts = [doubt for doubt, applies in checks.items() if applies]
    if shape.is_grid:
        doubts += _grid_doubts(columns, written[:-1], dotted)
    return Response(
        measures.field.label, _text(shape, columns), doubts[0] if doubts else "", decimal_mark="."
    )


def _is_hidden(measures: Measures, norms: _Norms) -> bool:
    """Glare, a tear or a fold would otherwise pass for bubbles left empty."""
    return bool((measures.ring < 0.35 * norms.ring).any() or (measures.edge < 0.15 * norms.edge).any())


def _seems_crossed_out(measures: Measures, norms: _Norms, ink: Array, marked: Array) -> bool:
    spilt = measures.spill > max(0.5 * norms.stroke, 0.2)
    crosses = measures.cross[marked]
    if norms.uses_crosses:
        spilt &= ~marked | (ink > norms.heavy)
        if measures.field.shape.is_grid:  # the tips of several crosses can surround an empty bubble
            spilt &= (ink > norms.trace / 2) | (_neighbours(measures.field.shape)[:, marked].sum(axis=1) < 2)
        mixed = (crosses > _LEAST_CROSS).any() and (crosses < 0.05).any()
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


def _text(shape: Shape, columns: dict[int, list[str]]) -> str:
    """The best reading. It is empty where that would mean choosing between two marks."""
    symbols = [columns[column] for column in sorted(columns)]
    if any(len(column) > 1 for column in symbols):
        return ""
    return ("" if shape.is_grid else ",").join(column[0] for column in symbols)

"""Measures the ink in each bubble and box of a page. Darkness runs from 0, bare paper, to 1.

Paper curls and printers stretch, so the corner marks only say roughly where things are. Each field,
and then each bubble, is found again by its own printed outline.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from quizgen.paper.geometry import Box, Field, Page, Shape
from quizgen.paper.scan.corners import LocatedPage
from quizgen.paper.scan.filters import Array, enlarge, local_max, local_mean, paper_white

_PIXELS_PER_MM = 5
_MARGIN = 5  # millimetres kept around the fields
_FIELD_SEARCH = 14  # pixels each way
_MAX_BEND = 8  # pixels by which a field's foot may be out of line with its top
_LOCAL_SEARCH = 3
_BUBBLE_INSET = 0.5  # millimetres inside a printed line that its blur may reach
_BOX_INSET = 0.9
_RIGHT_ANGLES = np.array([0, 90, 180, 270])
_STROKE_PIXELS = 14  # more than a speck of dust covers, and fewer than a minus sign


@dataclass(frozen=True, slots=True)
class FieldInk:
    """The darkness measured in one field's bubbles and boxes."""

    field: Field
    # One value for each bubble:
    fill: Array  # the mean darkness inside it
    peak: Array  # the darkness of the darkest strokes inside it
    spill: Array  # the darkness of strokes that leave it on three sides or more, as a cross or a ring does
    cross: Array  # by how much its diagonals are darker than the spaces between them, as a share of `peak`
    ring: Array  # the darkness of its printed outline, all the way round
    # One value for each digit box, and then one for the free box:
    writing: Array  # the darkness of the darkest stroke inside it
    dot: Array  # the same for a spot, which may be dust or a decimal point
    edge: Array  # how clearly the least clear stretch of its printed outline stands out


@dataclass(frozen=True, slots=True)
class _Stencil:
    """Where to look in a shape, as arrays of (y, x) in pixels."""

    centres: Array
    ring: Array  # this and the next three are measured from a bubble's centre
    inside: Array
    spokes: Array  # four points between the diagonals inside it, and then points on them
    arms: Array  # four diagonals outside it
    nearness: Array  # of each bubble and box to each other
    boxes: tuple[Box, ...]
    edges: tuple[Array, ...]  # of each box
    ends: tuple[Array, Array]  # the printed lines at the top and at the foot
    descent: Array  # of each bubble and box, from 0 at the top to 1 at the foot


def measure_ink(located: LocatedPage, page: Page) -> list[FieldInk]:
    """Measures each field of a page."""
    left, top = min(field.x for field in page) - _MARGIN, min(field.y for field in page) - _MARGIN
    right = max(field.x + field.shape.width for field in page) + _MARGIN
    bottom = max(field.y + field.shape.height for field in page) + _MARGIN
    darkness = _darkness(located.view(Box(left, top, right - left, bottom - top), _PIXELS_PER_MM))
    lines = darkness - local_mean(darkness, 2)  # thin lines stand out, and broad ink does not
    return [
        _measure_field(field, darkness, lines, np.array([field.y - top, field.x - left]) * _PIXELS_PER_MM)
        for field in page
    ]


def _darkness(view: Image.Image) -> Array:
    white = enlarge(paper_white(view, 3, 5), 3, view.size, Image.Resampling.BILINEAR)
    darkness: Array = 1 - np.asarray(view, dtype=np.float32) / np.maximum(white, 1)
    return darkness


def _align_field(stencil: _Stencil, lines: Array, origin: Array) -> Array:
    """Returns, for each bubble and then each box, the field's top left that puts it where it is seen."""
    # The boxes at a field's top and foot place it, as rows of bubbles look too much like each other.
    at_top, at_foot = (_windows(lines, origin + end, _FIELD_SEARCH).sum(axis=0) for end in stencil.ends)
    top = _best_shifts((at_top + local_max(at_foot, _MAX_BEND))[None])[0]
    y, x = (np.abs(np.arange(-_FIELD_SEARCH, _FIELD_SEARCH + 1) - shift) <= _MAX_BEND for shift in top)
    foot = _best_shifts(np.where(y[:, None] & x, at_foot, -np.inf)[None])[0]
    rough = origin + top + (foot - top) * stencil.descent[:, None]
    # Each bubble and box then moves to suit its own outline and its neighbours'.
    count = len(stencil.centres)
    rings = _windows(lines, (rough[:count] + stencil.centres)[:, None] + stencil.ring, _LOCAL_SEARCH)
    edges = [
        _windows(lines, start + edge, _LOCAL_SEARCH).sum(axis=0)
        for start, edge in zip(rough[count:], stencil.edges, strict=True)
    ]
    scores = np.einsum("ij,jyx->iyx", stencil.nearness, np.concatenate([rings.sum(axis=1), edges]))
    origins: Array = rough + _best_shifts(scores)
    return origins


def _measure_field(field: Field, darkness: Array, lines: Array, origin: Array) -> FieldInk:
    stencil = _stencil(field.shape)
    origins, count = _align_field(stencil, lines, origin), len(stencil.centres)
    centres = stencil.centres + origins[:count]
    inside = np.sort(_values_at(darkness, centres[:, None] + stencil.inside), axis=1)
    peak = inside[:, -len(stencil.inside) // 8 :].mean(axis=1)
    arms = _values_at(darkness, centres[:, None, None] + stencil.arms).max(axis=2)
    ring = _values_at(darkness, centres[:, None] + stencil.ring)
    boxes = zip(stencil.boxes, stencil.edges, origins[count:], strict=True)
    writing, dot, edge = np.array([_measure_box(*box, darkness, lines) for box in boxes]).T
    return FieldInk(
        field,
        fill=inside.mean(axis=1),
        peak=peak,
        spill=np.sort(arms, axis=1)[:, 1],
        cross=_cross_contrast(darkness, centres, peak, stencil),
        ring=ring.reshape(len(centres), 2, len(stencil.ring) // 2).mean(axis=2).min(axis=1),
        writing=writing,
        dot=dot,
        edge=edge,
    )


def _cross_contrast(darkness: Array, centres: Array, peak: Array, stencil: _Stencil) -> Array:
    # Most bubbles of a grid are empty, and only the darkest are worth the time.
    cross, inked = np.zeros(len(centres)), np.argsort(-peak)[:14]
    spokes = _windows(darkness, centres[inked, None] + stencil.spokes, 2)  # a cross may be off centre
    contrast = spokes[:, 4:].min(axis=1) - np.sort(spokes[:, :4], axis=1)[:, 2]
    cross[inked] = contrast.max(axis=(1, 2)) / np.maximum(peak[inked], 0.1)
    return cross


def _measure_box(box: Box, edge: Array, origin: Array, darkness: Array, lines: Array) -> tuple[float, ...]:
    """Returns a box's `writing`, `dot` and `edge`."""
    top, left = np.rint(origin + np.array([box.y + _BOX_INSET, box.x + _BOX_INSET]) * _PIXELS_PER_MM).astype(
        int
    )
    height, width = (round((length - 2 * _BOX_INSET) * _PIXELS_PER_MM) for length in (box.height, box.width))
    inside = np.sort(darkness[top : top + height, left : left + width], axis=None)
    paper = min(inside[len(inside) // 3], 0.1)
    stretches = _windows(lines, origin + edge[: len(edge) // 10 * 10], 2).reshape(-1, 10, 25).max(axis=2)
    return inside[-_STROKE_PIXELS] - paper, inside[-3] - paper, stretches.mean(axis=1).min()


def _values_at(values: Array, points: Array) -> Array:
    pixels = points.astype(np.intp)
    found: Array = values[pixels[..., 0], pixels[..., 1]]
    return found


def _windows(values: Array, points: Array, reach: int) -> Array:
    """Returns the square of values within `reach` of each point."""
    return _values_at(sliding_window_view(values, (2 * reach + 1, 2 * reach + 1)), points - reach)


def _best_shifts(scores: Array) -> Array:
    """Returns, for each square of scores, the (y, x) of its highest, from its middle."""
    count, side, _ = scores.shape
    shifts: Array = np.stack(np.divmod(scores.reshape(count, -1).argmax(axis=1), side), axis=1) - side // 2
    return shifts


@cache
def _stencil(shape: Shape) -> _Stencil:
    centres = np.array([(bubble.y, bubble.x) for bubble in shape.bubbles]).reshape(-1, 2) * _PIXELS_PER_MM
    radius = shape.radius * _PIXELS_PER_MM
    ring = _polar(np.array([radius]), np.linspace(0, 360, 16, endpoint=False))
    square = np.mgrid[-round(radius) : round(radius) + 1, -round(radius) : round(radius) + 1].reshape(2, -1).T
    reaches = radius + np.linspace(0.7, 1.3, 4) * _PIXELS_PER_MM
    boxes = (*shape.digit_boxes, shape.free_box)
    edges = tuple(map(_outline_points, boxes))
    middles = np.concatenate([centres, [edge.mean(axis=0) for edge in edges]])
    distances = np.linalg.norm(middles[:, None] - middles, axis=2) / _PIXELS_PER_MM
    if shape.is_grid:
        last_row = centres[centres[:, 0] == centres[:, 0].max()]
        top = np.concatenate(edges[:-1])
        foot = np.concatenate([(last_row[:, None] + ring).reshape(-1, 2), edges[-1]])
    else:
        top = foot = np.concatenate([(centres[:, None] + ring).reshape(-1, 2), *edges])
    return _Stencil(
        centres,
        ring,
        inside=square[np.hypot(*square.T) <= radius - _BUBBLE_INSET * _PIXELS_PER_MM],
        spokes=np.concatenate(
            [_polar(np.array([0.55]), _RIGHT_ANGLES), _polar(np.array([0.1, 0.35, 0.6]), _RIGHT_ANGLES + 45)]
        )
        * radius,
        arms=np.array([_polar(reaches, angle + np.linspace(-14, 14, 7)) for angle in _RIGHT_ANGLES + 45]),
        nearness=np.exp(-((distances / 8) ** 2)).astype(np.float32),
        boxes=boxes,
        edges=edges,
        ends=(top, foot),
        descent=np.interp(middles[:, 0], (top[:, 0].mean(), foot[:, 0].mean()), (0, 1)),
    )


def _polar(radii: Array, degrees: Array) -> Array:
    angles = np.radians(degrees)
    points: Array = radii[:, None, None] * np.stack([np.sin(angles), np.cos(angles)], axis=1)
    return points.reshape(-1, 2)


def _outline_points(box: Box) -> Array:
    """Returns points on the sides of a box, in order round it."""
    top, left, bottom, right = box.y, box.x, box.y + box.height, box.x + box.width
    corners = np.array([(top, left), (top, right), (bottom, right), (bottom, left), (top, left)])
    sides = [
        np.linspace(start, end, round(float(np.abs(end - start).sum()) / 0.8), endpoint=False)
        for start, end in pairwise(corners)
    ]
    return np.asarray(np.concatenate(sides) * _PIXELS_PER_MM)

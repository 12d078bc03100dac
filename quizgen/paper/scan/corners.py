"""Finds the sheet in a picture by its corner marks, whichever way up it lies."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from PIL import Image

from quizgen.paper.geometry import MARK_CENTRES, MARK_RADII, UPRIGHT_CELLS, UPRIGHT_PATTERN, Box
from quizgen.paper.scan.filters import Array, enlarge, nearest_pixels, paper_white

_SEARCH_SIDE = 800  # pixels along the longer side, at least, for the first search
_MAX_CROSSINGS = 2000
_MAX_MARKS = 8
_BLANK_SHARE = 0.002
_DOT, _GAP, _RING = MARK_RADII
# A line through the centre of a mark meets ring, gap, dot, gap and ring in these shares, at any angle.
_RUNS = np.array([_RING - _GAP, _GAP - _DOT, 2 * _DOT, _GAP - _DOT, _RING - _GAP]) / (2 * _RING)
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)


@dataclass(frozen=True, slots=True)
class LocatedPage:
    """A picture, and the perspective that takes millimetres on the sheet to its pixels."""

    image: Image.Image
    perspective: Array

    def view(self, box: Box, pixels_per_mm: float) -> Image.Image:
        """Returns a part of the sheet, seen square on."""
        step = 1 / pixels_per_mm
        matrix = self.perspective @ np.array([[step, 0, box.x], [0, step, box.y], [0, 0, 1]])
        size = round(box.width * pixels_per_mm), round(box.height * pixels_per_mm)
        coefficients = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        return self.image.transform(
            size, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR, fillcolor=255
        )


def locate_page(image: Image.Image) -> LocatedPage | None:
    """Finds the answer sheet in a picture, if there is one. One of its four marks may be missing."""
    # A sheet that is small in its picture needs a second, finer search.
    factors = dict.fromkeys((max(1, max(image.size) // _SEARCH_SIDE), 1))
    from_three_marks = None
    for factor in factors:
        ink = _ink_mask(image.reduce(factor))
        marks = _find_corner_marks(ink)
        to_pixels = np.diag([factor, factor, 1])
        if (perspective := _upright_perspective(ink, _quadrilaterals(marks))) is not None:
            return LocatedPage(image, to_pixels @ perspective)
        if (perspective := _upright_perspective(ink, _completed_triangles(marks))) is not None:
            from_three_marks = LocatedPage(image, to_pixels @ perspective)
    return from_three_marks


def is_blank(image: Image.Image) -> bool:
    """Returns whether this is bare paper, such as the back of a sheet."""
    small = image.reduce(max(1, max(image.size) // _SEARCH_SIDE))
    margin = min(small.size) // 25
    ink = _ink_mask(small, 0.8)[margin : small.height - margin, margin : small.width - margin]
    return bool(ink.mean() < _BLANK_SHARE and np.median(np.asarray(small)) > 128)


def _ink_mask(image: Image.Image, darker_than: float = 0.62) -> Array:
    block = max(1, max(image.size) // 140)
    white = paper_white(image, block, 4)
    limit = enlarge((white * darker_than).astype(np.uint8), block, image.size, Image.Resampling.NEAREST)
    ink: Array = np.asarray(image) < limit
    return ink


def _find_corner_marks(ink: Array) -> list[Array]:
    """Returns the centres of the corner marks, the clearest first."""
    x, row, width = _crossings(ink)
    widest = np.argsort(-width, kind="stable")[:_MAX_CROSSINGS]
    x, y, width = x[widest], row[widest] + 0.5, width[widest]
    # A line down through the middle of a crossing gives the centre, if this is a mark.
    steps = np.linspace(-1, 1, 81)
    dark = nearest_pixels(ink, x[:, None], y[:, None] + width[:, None] * steps)
    centre, which, height = _crossings(dark)
    x, width = x[which], width[which]
    y, height = y[which] + (centre - 40.5) / 40 * width, height / 40 * width

    def share_dark(radius: float) -> Array:
        across, down = (length[:, None] * radius / (2 * _RING) for length in (width, height))
        points = nearest_pixels(
            ink, x[:, None] + across * np.cos(_ANGLES), y[:, None] + down * np.sin(_ANGLES)
        )
        share: Array = points.mean(axis=1)
        return share

    ring, gap, outside = (
        share_dark((_GAP + _RING) / 2),
        share_dark((_DOT + _GAP) / 2),
        share_dark(_RING * 1.25),
    )
    clarity = ring - gap - outside
    found: list[Array] = []
    unused = clarity > 0.7
    while unused.any() and len(found) < _MAX_MARKS:
        best = np.where(unused, clarity, 0).argmax()
        same = unused & (np.hypot(x - x[best], y - y[best]) < width[best] / 2)
        found.append(np.array([x[same].mean(), y[same].mean()]))
        unused &= ~same
    return found


def _crossings(ink: Array) -> tuple[Array, Array, Array]:
    """Returns the middle, row and width of each run of pixels that looks like a line through a mark."""
    framed = np.pad(ink, ((0, 0), (1, 1)))
    rows, edges = np.divmod(np.flatnonzero(framed[:, 1:] != framed[:, :-1]), ink.shape[1] + 1)
    first = np.arange(0, len(edges) - 5, 2)  # even edges are where ink starts
    first = first[(rows[first] == rows[first + 5]) & (edges[first + 5] - edges[first] >= 10)]
    edges = edges[first[:, None] + np.arange(6)]
    width = edges[:, 5] - edges[:, 0]
    fits = (np.abs(np.diff(edges) / width[:, None] - _RUNS) < 0.085).all(axis=1)
    return edges[fits].mean(axis=1), rows[first[fits]], width[fits]


def _quadrilaterals(marks: list[Array]) -> Iterator[Array]:
    return map(np.array, combinations(marks, 4))


def _completed_triangles(marks: list[Array]) -> Iterator[Array]:
    """Yields each three marks with the fourth that a flat scan implies, opposite the right angle."""
    for three in combinations(marks, 3):
        corner = max(range(3), key=lambda at: float(np.linalg.norm(three[at - 1] - three[at - 2])))
        yield np.array([*three, three[corner - 1] + three[corner - 2] - three[corner]])


def _upright_perspective(ink: Array, candidates: Iterator[Array]) -> Array | None:
    """Returns the first match of corners to the frame that puts the bars where they belong."""
    cells = np.array([(cell.x + cell.width / 2, cell.y + cell.height / 2, 1) for cell in UPRIGHT_CELLS]).T
    for corners in candidates:
        across, down = (corners - corners.mean(axis=0)).T
        clockwise = corners[np.argsort(np.arctan2(down, across))]
        if not _is_convex(clockwise):
            continue
        for turn in range(4):
            perspective = _perspective(np.roll(clockwise, turn, axis=0))
            x, y, depth = perspective @ cells
            if tuple(nearest_pixels(ink, x / depth, y / depth)) == UPRIGHT_PATTERN:
                return perspective
    return None


def _is_convex(corners: Array) -> bool:
    side = np.roll(corners, -1, axis=0) - corners
    following = np.roll(side, -1, axis=0)
    return bool((side[:, 0] * following[:, 1] - side[:, 1] * following[:, 0] > 1000).all())


def _perspective(corners: Array) -> Array:
    """Returns the homography that takes the sheet's mark centres to these corners."""
    equations = []
    for (u, v), (x, y) in zip(MARK_CENTRES, corners, strict=True):
        equations += [(u, v, 1, 0, 0, 0, -u * x, -v * x), (0, 0, 0, u, v, 1, -u * y, -v * y)]
    return np.append(np.linalg.solve(np.array(equations), corners.ravel()), 1).reshape(3, 3)

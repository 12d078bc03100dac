"""Finds each label a place near its point that is clear of other labels, points and curves."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from quizgen.figures.drawing import Box, Drawing, Position, block_size, wrap

_CELL = 2.5  # lines are remembered as the squares of this size that they cross
_GAPS = (4.5, 13, 22, 32, 44, 58, 75, 95)  # beyond the first, a line leads from the point to its label
_ANGLES = (45, -45, 135, -135, 0, 180, 90, -90, 22, -22, 158, -158, 68, -68, 112, -112)
_ATTEMPTS = 12


class Obstacles(NamedTuple):
    area: Box  # labels stay inside it
    points: Sequence[Position]
    lines: Sequence[Sequence[Position]]
    margin: float = 0  # for markers larger than a dot


class _Placement(NamedTuple):
    box: Box
    leader: list[Position]  # steps from the point to the box; none if the two are side by side


def draw_labels(drawing: Drawing, labels: Mapping[Position, str], size: float, obstacles: Obstacles) -> None:
    """Draws each label near its point, or all in a column if there is no room."""
    blocks = {position: wrap(text, 75, size) for position, text in labels.items()}
    sizes = {position: block_size(block, size) for position, block in blocks.items()}
    placements = _arrange(sizes, obstacles) or _column(
        sizes, max(drawing.bounds.right, obstacles.area.right) + 4
    )
    for placement in placements.values():
        drawing.rectangle("backing", placement.box)
    drawing.lines("leader", [(leader[0], leader[-1]) for _, leader in placements.values() if leader])
    for position, placement in placements.items():
        drawing.text(blocks[position], placement.box.centre, size)


def _arrange(sizes: Mapping[Position, Position], obstacles: Obstacles) -> dict[Position, _Placement] | None:
    """Gives each label in turn its best free place. One that finds none goes first in the next attempt."""
    steps = (step for line in obstacles.lines for ends in pairwise(line) for step in _points_along(*ends))
    occupied = {(int(x // _CELL), int(y // _CELL)) for x, y in steps}
    candidates = {
        position: _Candidates(position, size, obstacles, occupied) for position, size in sizes.items()
    }
    order = sorted(sizes, key=lambda position: -sum(math.dist(position, other) < 15 for other in sizes))
    for _ in range(_ATTEMPTS):
        placements: dict[Position, _Placement] = {}
        for position in order:
            placement = candidates[position].best(list(placements.values()))
            if placement is None:
                order = [position, *(other for other in order if other != position)]
                break
            placements[position] = placement
        else:
            return placements
    return None


def _column(sizes: Mapping[Position, Position], left: float) -> dict[Position, _Placement]:
    """Places every label beside the plot: the last resort, so that no unlucky draw is refused."""
    placements, top = {}, min(y for _, y in sizes) - 20
    for position in sorted(sizes, key=lambda position: (position[1], position[0])):
        width, height = sizes[position]
        box = Box(left, top, left + width + 2, top + height)
        placements[position] = _Placement(box, [position, (left, box.centre[1])])
        top += height + 2
    return placements


class _Candidates:
    """The placements open to one label, each costed when first needed, in points of distance."""

    def __init__(
        self, position: Position, size: Position, obstacles: Obstacles, occupied: set[tuple[int, int]]
    ) -> None:
        self._spot, self._size, self._area, self._occupied = position, size, obstacles.area, occupied
        self._others = [point for point in obstacles.points if math.dist(point, position) > 0.5]
        self._margin = obstacles.margin
        self._rings: dict[float, list[tuple[float, _Placement]]] = {}

    def best(self, taken: Sequence[_Placement]) -> _Placement | None:
        found, least = None, math.inf
        for gap in _GAPS:
            if least <= gap:
                break
            if gap not in self._rings:
                self._rings[gap] = list(self._ring(gap))
            for cost, placement in self._rings[gap]:
                if cost < least and not any(_collide(placement, other) for other in taken):
                    found, least = placement, cost
        return found

    def _ring(self, gap: float) -> Iterator[tuple[float, _Placement]]:
        for angle in _ANGLES:
            box = _beside(self._spot, self._size[0] + 2, self._size[1] - 1, gap + self._margin, angle)
            inside = all(_nearest(self._area, corner) == corner for corner in (box[:2], box[2:]))
            clearance = min(
                (math.dist(_nearest(box, point), point) for point in self._others), default=math.inf
            )
            if not inside or clearance < 4 + self._margin:
                continue
            columns = range(int(box.left // _CELL), int(box.right // _CELL) + 1)
            rows = range(int(box.top // _CELL), int(box.bottom // _CELL) + 1)
            cost = gap + (0 if self._occupied.isdisjoint(product(columns, rows)) else 60)
            if gap == _GAPS[0]:
                if clearance >= 8:  # or it might seem to name the other point
                    yield cost, _Placement(box, [])
            else:
                leader = list(_points_along(self._spot, _nearest(box, self._spot)))
                yield cost + 100 * self._passes_a_point(leader), _Placement(box, leader)

    def _passes_a_point(self, leader: list[Position]) -> bool:
        reach = math.dist(leader[0], leader[-1]) + 3
        near = (point for point in self._others if math.dist(point, self._spot) < reach)
        return any(math.dist(step, point) < 3.3 for point in near for step in leader[2:])


def _collide(one: _Placement, other: _Placement) -> bool:
    left, top, right, bottom = one.box
    if Box(left - 3, top - 1, right + 3, bottom + 1).overlaps(other.box):
        return True
    return any(
        box.left - 1 < x < box.right + 1 and box.top - 1 < y < box.bottom + 1
        for box, leader in ((one.box, other.leader), (other.box, one.leader))
        for x, y in leader
    )


def _beside(position: Position, width: float, height: float, gap: float, angle: int) -> Box:
    across, up = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    x = position[0] + across * gap + max(-1, min(1, 1.5 * across)) * width / 2
    y = position[1] - up * gap - max(-1, min(1, 1.5 * up)) * height / 2
    return Box.around((x, y), width, height)


def _nearest(box: Box, position: Position) -> Position:
    return min(max(position[0], box.left), box.right), min(max(position[1], box.top), box.bottom)


def _points_along(start: Position, end: Position) -> Iterator[Position]:
    count = int(math.dist(start, end) // 2) + 1
    for index in range(count + 1):
        yield start[0] + (end[0] - start[0]) * index / count, start[1] + (end[1] - start[1]) * index / count

"""Finds each label a place near its point that is clear of other labels, points and curves."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from quizgen.figures.drawing import Box, Drawing, Spot
from quizgen.figures.lettering import block_size, wrap

_CELL = 2.5  # lines are remembered as the squares of this size that they cross
_GAPS = (4.5, 13, 22, 32, 44, 58, 75, 95)  # beyond the first, a line leads from the point to its label
_ANGLES = (45, -45, 135, -135, 0, 180, 90, -90, 22, -22, 158, -158, 68, -68, 112, -112)
_ATTEMPTS = 12


class Surroundings(NamedTuple):
    area: Box  # labels stay inside it
    points: Sequence[Spot]
    lines: Sequence[Sequence[Spot]]


class _Place(NamedTuple):
    box: Box
    leader: list[Spot]  # steps from the point to the box; none if the two are side by side


def draw_labels(drawing: Drawing, labels: Mapping[Spot, str], size: float, around: Surroundings) -> None:
    blocks = {spot: wrap(text, 75, size) for spot, text in labels.items()}
    sizes = {spot: block_size(block, size) for spot, block in blocks.items()}
    places = _arrange(sizes, around) or _column(sizes, max(drawing.bounds.right, around.area.right) + 4)
    for place in places.values():
        drawing.rectangle("backing", place.box)
    drawing.lines("leader", [(leader[0], leader[-1]) for _, leader in places.values() if leader])
    for spot, place in places.items():
        drawing.text(blocks[spot], place.box.centre, size)


def _arrange(sizes: Mapping[Spot, Spot], around: Surroundings) -> dict[Spot, _Place] | None:
    """Gives each label in turn its best free place. One that finds none goes first in the next attempt."""
    steps = (step for line in around.lines for ends in pairwise(line) for step in _walk(*ends))
    inked = {(int(x // _CELL), int(y // _CELL)) for x, y in steps}
    choices = {spot: _Choices(spot, size, around, inked) for spot, size in sizes.items()}
    order = sorted(sizes, key=lambda spot: -sum(math.dist(spot, other) < 15 for other in sizes))
    for _ in range(_ATTEMPTS):
        places: dict[Spot, _Place] = {}
        for spot in order:
            place = choices[spot].best(list(places.values()))
            if place is None:
                order = [spot, *(other for other in order if other != spot)]
                break
            places[spot] = place
        else:
            return places
    return None


def _column(sizes: Mapping[Spot, Spot], left: float) -> dict[Spot, _Place]:
    """The last resort, so that no unlucky draw is refused: every label beside the plot."""
    places, top = {}, min(y for _, y in sizes) - 20
    for spot in sorted(sizes, key=lambda spot: (spot[1], spot[0])):
        width, height = sizes[spot]
        box = Box(left, top, left + width + 2, top + height)
        places[spot] = _Place(box, [spot, (left, box.centre[1])])
        top += height + 2
    return places


class _Choices:
    """The places open to one label, each costed when first needed. A cost is in points of distance."""

    def __init__(self, spot: Spot, size: Spot, around: Surroundings, inked: set[tuple[int, int]]) -> None:
        self._spot, self._size, self._area, self._inked = spot, size, around.area, inked
        self._others = [point for point in around.points if math.dist(point, spot) > 0.5]
        self._rings: dict[float, list[tuple[float, _Place]]] = {}

    def best(self, taken: Sequence[_Place]) -> _Place | None:
        found, least = None, math.inf
        for gap in _GAPS:
            if least <= gap:
                break
            if gap not in self._rings:
                self._rings[gap] = list(self._ring(gap))
            for cost, place in self._rings[gap]:
                if cost < least and not any(_clash(place, other) for other in taken):
                    found, least = place, cost
        return found

    def _ring(self, gap: float) -> Iterator[tuple[float, _Place]]:
        for angle in _ANGLES:
            box = _beside(self._spot, self._size[0] + 2, self._size[1] - 1, gap, angle)
            inside = all(_nearest(self._area, corner) == corner for corner in (box[:2], box[2:]))
            clearance = min(
                (math.dist(_nearest(box, point), point) for point in self._others), default=math.inf
            )
            if not inside or clearance < 4:
                continue
            columns = range(int(box.left // _CELL), int(box.right // _CELL) + 1)
            rows = range(int(box.top // _CELL), int(box.bottom // _CELL) + 1)
            cost = gap + (0 if self._inked.isdisjoint(product(columns, rows)) else 60)
            if gap == _GAPS[0]:
                if clearance >= 8:  # or it might seem to name the other point
                    yield cost, _Place(box, [])
            else:
                leader = list(_walk(self._spot, _nearest(box, self._spot)))
                yield cost + 100 * self._passes_a_point(leader), _Place(box, leader)

    def _passes_a_point(self, leader: list[Spot]) -> bool:
        reach = math.dist(leader[0], leader[-1]) + 3
        near = (point for point in self._others if math.dist(point, self._spot) < reach)
        return any(math.dist(step, point) < 3.3 for point in near for step in leader[2:])


def _clash(one: _Place, other: _Place) -> bool:
    left, top, right, bottom = one.box
    if Box(left - 3, top - 1, right + 3, bottom + 1).overlaps(other.box):
        return True
    return any(
        box.left - 1 < x < box.right + 1 and box.top - 1 < y < box.bottom + 1
        for box, leader in ((one.box, other.leader), (other.box, one.leader))
        for x, y in leader
    )


def _beside(spot: Spot, width: float, height: float, gap: float, angle: int) -> Box:
    across, up = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    x = spot[0] + across * gap + max(-1, min(1, 1.5 * across)) * width / 2
    y = spot[1] - up * gap - max(-1, min(1, 1.5 * up)) * height / 2
    return Box.around((x, y), width, height)


def _nearest(box: Box, spot: Spot) -> Spot:
    return min(max(spot[0], box.left), box.right), min(max(spot[1], box.top), box.bottom)


def _walk(start: Spot, end: Spot) -> Iterator[Spot]:
    count = int(math.dist(start, end) // 2) + 1
    for index in range(count + 1):
        yield start[0] + (end[0] - start[0]) * index / count, start[1] + (end[1] - start[1]) * index / count

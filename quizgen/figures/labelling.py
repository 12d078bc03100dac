"""Finds each label a place near its point that is clear of other labels, points and curves."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from quizgen.figures.drawing import Box, Drawing, Spot
from quizgen.figures.lettering import block_size, wrap

_CELL = 2.5  # curves are remembered as the squares of this size that they cross
_POINT_ROOM = 8
_GAPS = (4.5, 13, 22, 32, 44, 58, 75, 95)  # beyond the first, a line leads from the point to its label
_ANGLES = (45, -45, 135, -135, 0, 180, 90, -90, 20, -20, 160, -160, 70, -70, 110, -110)


class Labeller:
    def __init__(self, drawing: Drawing, area: Box, size: float) -> None:
        self._drawing, self._area, self._size = drawing, area, size
        self._points: list[Spot] = []
        self._labels: list[Box] = []
        self._inked: set[tuple[int, int]] = set()

    def avoid_point(self, spot: Spot) -> None:
        self._points.append(spot)

    def avoid_line(self, line: Sequence[Spot]) -> None:
        for start, end in pairwise(line):
            self._inked.update((int(x // _CELL), int(y // _CELL)) for x, y in _walk(start, end))

    def label(self, text: str, spot: Spot) -> None:
        lines = wrap(text, 75, self._size)
        width, height = block_size(lines, self._size)
        best: tuple[float, float, Box] | None = None
        for gap, angle in product(_GAPS, _ANGLES):
            if best and best[0] <= gap:
                break
            box = _beside(spot, width + 2, height - 1, gap, angle)
            if self._is_free(box):
                cost = gap + self._clutter(box, spot, has_leader=gap > _GAPS[0])
                if best is None or cost < best[0]:
                    best = cost, gap, box
        if best is None:
            raise ValueError(f"There is no room for the label '{text}'. Use fewer or shorter labels.")
        _, gap, box = best
        if gap > _GAPS[0]:
            leader = (spot, _nearest(box, spot))
            self._drawing.lines("leader", [leader])
            self.avoid_line(leader)
        self._labels.append(box)
        self._drawing.rectangle("backing", box)
        self._drawing.text(lines, box.centre, self._size)

    def _is_free(self, box: Box) -> bool:
        area = self._area
        if box.left < area.left or box.right > area.right or box.top < area.top or box.bottom > area.bottom:
            return False
        padded = Box(box.left - 2, box.top - 1, box.right + 2, box.bottom + 1)
        return not any(map(padded.overlaps, self._labels)) and all(
            math.dist(_nearest(box, point), point) >= _POINT_ROOM / 2 for point in self._points
        )

    def _clutter(self, box: Box, spot: Spot, has_leader: bool) -> float:
        """A penalty, in points of extra distance, for hiding a line or seeming to name another point."""
        columns = range(int(box.left // _CELL), int(box.right // _CELL) + 1)
        rows = range(int(box.top // _CELL), int(box.bottom // _CELL) + 1)
        penalty = 0 if self._inked.isdisjoint(product(columns, rows)) else 120
        others = [point for point in self._points if math.dist(point, spot) > 0.5]
        if not has_leader:
            return penalty + 60 * any(math.dist(_nearest(box, point), point) < 9 for point in others)
        steps = list(_walk(spot, _nearest(box, spot)))
        nearby = [point for point in others if math.dist(point, spot) < math.dist(spot, steps[-1]) + 3]
        crosses_point = any(math.dist(step, point) < 3 for step in steps[3:] for point in nearby)
        crosses_label = any(
            Box.around(step, 1, 1).overlaps(label) for step in steps for label in self._labels
        )
        return penalty + 40 * crosses_point + 150 * crosses_label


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

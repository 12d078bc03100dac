"""A list of points that is drawn on a grid: its file keys, and when two lists are the same curve."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

import msgspec

from quizgen.formula.values import FormulaError
from quizgen.kinds.kind import Flaw
from quizgen.kinds.lookup import Pattern, accepted_ranges, pattern_of
from quizgen.model.question import Part, Text, Tolerance
from quizgen.model.sheet import Key
from quizgen.model.slots import Axis, Plot, Point
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import place_unit

Fits = Callable[[Point, Point], bool]  # whether the second is a way to write the first

_MOST_STEPS, _MOST_FRACTIONS, _FARTHEST = 40, 12, 10**6


class _AxisKeys(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    range: tuple[Any, Any] = (0, 1)
    steps: int | str = 10
    fractions: int | str = 0


class PlotKeys(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    x: _AxisKeys
    y: _AxisKeys
    given: tuple[tuple[Any, Any], ...] = ()
    joined: bool = True
    falls: bool = False
    diagonal: bool = False
    shared: bool = False


def labels(plot: PlotKeys, place: str) -> tuple[Text, ...]:
    """Checks the plot's fixed numbers, and returns what each variant fills in."""
    pairs = [("x.range", plot.x.range), ("y.range", plot.y.range), *(("given", x) for x in plot.given)]
    for name, pair in pairs:
        if not all(type(x) in (int, Decimal) and abs(float(x)) <= _FARTHEST for x in pair):
            raise QuizgenError("write two numbers without quotes, as in [0, 1].", place=f"{place}.{name}")
    texts: list[Text] = []
    for name, axis in (("x", plot.x), ("y", plot.y)):
        low, high = _point(axis.range)
        if low >= high:
            raise QuizgenError("put the lower end first.", place=f"{place}.{name}.range")
        if axis.fractions and high - low > 2:
            raise QuizgenError("this needs a range no longer than 2.", place=f"{place}.{name}.fractions")
        texts.append(Text(axis.label, f"{place}.{name}.label"))
        texts += (Text(f"<< {getattr(axis, x)} >>", f"{place}.{name}.{x}") for x in ("steps", "fractions"))
    return tuple(texts)


def _point(pair: Sequence[Any]) -> Point:
    return tuple(Fraction(str(round(float(x), 9))) for x in pair)


def plot_of(part: Part, key: Key) -> Plot:
    def count(at: int, least: int, most: int) -> int:
        text = key.labels[at]
        if not (text.isdecimal() and least <= int(text) <= most):
            error = FormulaError(f"this is {text[:20]}, but must be a whole number from {least} to {most}.")
            error.place = part.labels[at].place
            raise error
        return int(text)

    def axis(keys: _AxisKeys, at: int) -> Axis:
        low, high = _point(keys.range)
        return Axis(
            key.labels[at], low, high, count(at + 1, 1, _MOST_STEPS), count(at + 2, 0, _MOST_FRACTIONS)
        )

    own: PlotKeys = part.own.plot
    return Plot(axis(own.x, 0), axis(own.y, 3), _given(part), own.joined, own.falls, own.diagonal, own.shared)


def _given(part: Part) -> tuple[Point, ...]:
    return tuple(map(_point, part.own.plot.given))


def flaws(points: Sequence[Point], part: Part, key: Key) -> Iterator[Flaw]:
    plot, drawn = plot_of(part, key), as_drawn(points, part)
    xs, ys = plot.x.stops, plot.y.stops
    if any(x not in xs or y not in ys for x, y in (corners(drawn) if plot.joined else points)):
        yield Flaw("a point of the key cannot be placed on the plot's grid", kind="wrong")
    listed = list(dict.fromkeys(points))
    if plot.joined and [x for x in drawn if x in listed] not in (listed, listed[::-1]):
        yield Flaw("the key's points are not in the order in which the plot joins them", kind="wrong")


def as_drawn(points: Sequence[Point], part: Part) -> tuple[Point, ...]:
    """Returns the points, with those that are given, in the order in which they are joined."""
    sign = -1 if part.own.plot.falls else 1
    # 0.33 and 1/3 are one above the other.
    drawn, typed = {*points, *_given(part)}, {point[0] for point in points}
    slack = {x: _slack(part.tolerance, x) for x in {point[0] for point in drawn}}
    column = {x: min((y for y in typed if abs(y - x) < max(slack[x], slack[y])), default=x) for x in slack}
    return tuple(sorted(drawn, key=lambda point: (column[point[0]], sign * point[-1])))


def corners(points: Sequence[Point]) -> list[Point]:
    """Returns a curve's two ends, and the points at which it turns."""
    turns = [
        b
        for a, b, c in zip(points, points[1:], points[2:], strict=False)
        if (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    ]
    return [points[0], *turns, points[-1]] if len(points) > 1 else list(points)


def share(keys: Sequence[Point], placed: Sequence[Point], part: Part, fits: Fits) -> Fraction:
    """Returns the share of the curve's corners that were found. Each point off it is one more to find."""
    if not keys or any(len(point) != 2 for point in (*keys, *placed)):
        return Fraction(0)
    given, curve = _given(part), corners(as_drawn(keys, part))
    wanted = [point for point in curve if point not in given]
    found = sum(any(fits(corner, point) for point in placed) for corner in wanted)
    strays = sum(
        not any(fits(corner, point) for corner in curve)
        and not any(_touches(a, b, point, part.tolerance) for a, b in pairwise(curve))
        for point in set(placed)
    )
    return Fraction(found, len(wanted) + strays) if wanted or strays else Fraction(1)


def wanted(keys: Sequence[Point], part: Part) -> list[Point]:
    """Returns the corners that must be placed."""
    return [point for point in corners(as_drawn(keys, part)) if point not in _given(part)]


def spare(keys: Sequence[Point], stops: Sequence[Sequence[Fraction]], part: Part) -> Pattern:
    """Returns what else is on the curve: level and upright stretches, and the grid's points on others."""
    tolerance, curve = part.tolerance, corners(as_drawn(keys, part))
    points, stretches = [*curve, *keys], []
    for a, b in pairwise(curve):
        spans = [(min(ends), max(ends)) for ends in zip(a, b, strict=True)]
        if any(low == high for low, high in spans):
            stretches.append([[(x, y)] if x < y else accepted_ranges(tolerance, x) for x, y in spans])
            continue
        xs, ys = (
            [x for x in axis if low <= x <= high] for axis, (low, high) in zip(stops, spans, strict=True)
        )
        points += [(x, y) for x in xs for y in ys if _touches(a, b, (x, y), tolerance)]
    return [*pattern_of(list(dict.fromkeys(points)), tolerance), *stretches]


def _slack(tolerance: Tolerance, number: Fraction) -> Fraction:
    """Returns how far a coordinate may be from what it stands for. It may be rounded to one place fewer."""
    if (allowance := tolerance.allowance(number)) is not None:
        return allowance
    unit = place_unit(tolerance.places_for(number))
    return unit if number % (10 * unit) or unit >= Fraction(1, 10) else 5 * unit


def _touches(start: Point, end: Point, point: Point, tolerance: Tolerance) -> bool:
    """Returns whether the straight stretch passes through the point, give or take its rounding."""
    first, last = Fraction(0), Fraction(1)  # how far along the stretch that can be
    for a, b, x in zip(start, end, point, strict=True):
        slack = _slack(tolerance, x)
        if a != b:
            low, high = sorted(((x - slack - a) / (b - a), (x + slack - a) / (b - a)))
            first, last = max(first, low), min(last, high)
        elif abs(x - a) > slack:
            return False
    return first <= last

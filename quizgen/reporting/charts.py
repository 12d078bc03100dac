"""Lays out the report's charts.

Positions across are percentages, so that a chart fits any screen while its lettering keeps its size.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from quizgen.reporting.statistics.distribution import Bin, Distribution

_MAX_TICKS = 9
_MAX_GRID_LINES = 5


@dataclass(frozen=True, slots=True)
class Segment:
    kind: str
    count: int
    x: float
    width: float


@dataclass(frozen=True, slots=True)
class Bar:
    bin: Bin
    x: float
    width: float


@dataclass(frozen=True, slots=True)
class Histogram:
    bars: tuple[Bar, ...]
    ticks: tuple[tuple[float, int], ...]  # position, and the mark or percentage there
    levels: range  # the counts that have a grid line; the last is the top of the chart
    median: float  # position


def stack(kinds: Iterable[str], counts: Mapping[str, int]) -> list[Segment]:
    """Returns segments that fill a bar from end to end, in the order of `kinds`."""
    present = [(kind, counts[kind]) for kind in kinds if counts.get(kind)]
    total = sum(number for _, number in present)
    segments, before = [], 0
    for kind, number in present:
        segments.append(
            Segment(kind, number, _percent_across(before / total), _percent_across(number / total))
        )
        before += number
    return segments


def histogram(distribution: Distribution) -> Histogram:
    """Lays out the bars, ticks and grid lines of the chart of totals."""
    # Each total from 0 to full marks gets an equal strip, and stands at the middle of it.
    scale, strips = distribution.scale, distribution.scale + 1
    bars = tuple(
        Bar(bin, _percent_across(bin.first / strips), _percent_across((bin.last + 1 - bin.first) / strips))
        for bin in distribution.bins
    )
    labelled = range(0, strips, _round_step(scale / _MAX_TICKS))
    tallest = max(bin.final + bin.provisional for bin in distribution.bins)
    step = _round_step(tallest / _MAX_GRID_LINES)
    return Histogram(
        bars=bars,
        ticks=tuple((_percent_across((total + 0.5) / strips), total) for total in labelled),
        levels=range(0, step * math.ceil(tallest / step) + 1, step),
        median=_percent_across((distribution.median * scale + 0.5) / strips),
    )


def _percent_across(share: float) -> float:
    return round(100 * share, 2)


def _round_step(least: float) -> int:
    """Returns the first of 1, 2, 5, 10, 20, 50... that reaches `least`."""
    steps: Iterable[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)

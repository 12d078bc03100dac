"""Works out how the class's totals are spread."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from quizgen.reporting.statistics.scores import EPSILON, Floats, Scores

MIN_FOR_SPREAD = 5
_LARGE_CLASS = 100
_MAX_BINS, _MAX_BINS_IF_LARGE = 16, 26
_BIN_WIDTHS = (1, 2, 3, 4, 5, 10)
_MAX_SCALE = 150


@dataclass(frozen=True, slots=True)
class Bin:
    """Counts the totals that, rounded down, lie from `first` to `last` on the distribution's scale."""

    first: int
    last: int
    final: int
    provisional: int


@dataclass(frozen=True, slots=True)
class Spread:
    deviation: float
    lower_quartile: float
    upper_quartile: float


@dataclass(frozen=True, slots=True)
class Distribution:
    """The class's totals, as shares from 0 to 1. A provisional one is a share of the marks decided so far."""

    students: int
    out_of: Fraction | None  # None if sheets differ, as when a part of a pooled question was dropped
    mean: float
    median: float
    lowest: float
    highest: float
    spread: Spread | None
    scale: int  # what the bins are out of: the marks of the exam if they are few and whole, or else 100
    bins: tuple[Bin, ...]


def measure_distribution(scores: Scores) -> Distribution | None:
    """Returns the centre, spread and histogram of the totals, or None if nobody has a mark."""
    known = scores.total.known
    shares = scores.total.shares[known]
    if not len(shares):
        return None
    maxima = {sheet.out_of for sheet in scores.sheets}
    out_of = maxima.pop() if len(maxima) == 1 else None
    provisional = [bool(sheet.pending) for sheet, kept in zip(scores.sheets, known, strict=True) if kept]
    scale = int(out_of) if out_of and out_of.denominator == 1 and out_of <= _MAX_SCALE else 100
    lower, median, upper = map(float, np.quantile(shares, [0.25, 0.5, 0.75]))
    enough = len(shares) >= MIN_FOR_SPREAD
    return Distribution(
        students=len(shares),
        out_of=out_of,
        mean=float(shares.mean()),
        median=median,
        lowest=float(shares.min()),
        highest=float(shares.max()),
        spread=Spread(float(shares.std(ddof=1)), lower, upper) if enough else None,
        scale=scale,
        bins=_bins(shares * scale, provisional, scale),
    )


def _bins(totals: Floats, provisional: list[bool], scale: int) -> tuple[Bin, ...]:
    # Bins are whole marks wide. Tenths of the scale would hold two possible totals here and three there,
    # and so draw peaks that are not in the class.
    max_bins = _MAX_BINS_IF_LARGE if len(totals) >= _LARGE_CLASS else _MAX_BINS
    width = next(width for width in _BIN_WIDTHS if scale < max_bins * width)
    # Among wide bins, full marks join the last one rather than stand in a sliver of their own.
    firsts = range(0, scale + 1 if width <= 2 else scale, width)
    lasts = [*(first - 1 for first in firsts[1:]), scale]
    indices = np.minimum((totals + EPSILON) // width, len(firsts) - 1).astype(int)
    counts = Counter(zip(indices.tolist(), provisional, strict=True))
    return tuple(Bin(first, lasts[i], counts[i, False], counts[i, True]) for i, first in enumerate(firsts))

"""How the class's totals are spread."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from quizgen.analysis.scores import ROUNDING, Scores

LEAST_FOR_SPREAD = 5
_MOST_MARKS_SHOWN_SINGLY = 25
_LEAST_FOR_NARROW_BINS = 100


@dataclass(frozen=True, slots=True)
class Bin:
    """Totals from `low` up to but not including `high`. The last bin includes full marks."""

    low: float
    high: float
    final: int
    provisional: int


@dataclass(frozen=True, slots=True)
class Spread:
    deviation: float
    lower_quartile: float
    upper_quartile: float


@dataclass(frozen=True, slots=True)
class Distribution:
    """Totals as shares from 0 to 1. A provisional total is a share of the marks decided so far."""

    students: int
    out_of: Fraction | None  # None if sheets differ, as when a part of a pooled question was dropped
    mean: float
    median: float
    lowest: float
    highest: float
    spread: Spread | None
    by_mark: bool  # whether there is a bin for each whole mark, from none to full
    bins: tuple[Bin, ...]


def describe(scores: Scores) -> Distribution | None:
    known = scores.total.known
    shares = scores.total.shares[known]
    if not len(shares):
        return None
    maxima = {sheet.out_of for sheet in scores.sheets}
    out_of = maxima.pop() if len(maxima) == 1 else None
    provisional = [bool(sheet.pending) for sheet, kept in zip(scores.sheets, known, strict=True) if kept]
    steps, by_mark = _steps(out_of, len(shares))
    count = steps + 1 if by_mark else steps
    places = np.minimum((shares * steps + ROUNDING).astype(int), count - 1)
    found = Counter(zip(places.tolist(), provisional, strict=True))
    lower, median, upper = map(float, np.quantile(shares, [0.25, 0.5, 0.75]))
    enough = len(shares) >= LEAST_FOR_SPREAD
    return Distribution(
        students=len(shares),
        out_of=out_of,
        mean=float(shares.mean()),
        median=median,
        lowest=float(shares.min()),
        highest=float(shares.max()),
        spread=Spread(float(shares.std(ddof=1)), lower, upper) if enough else None,
        by_mark=by_mark,
        bins=tuple(Bin(i / steps, (i + 1) / steps, found[i, False], found[i, True]) for i in range(count)),
    )


def _steps(out_of: Fraction | None, students: int) -> tuple[int, bool]:
    # On a short exam some tenths of the scale hold two possible totals and others one, which would
    # draw peaks that are not there. So it gets a bin for each mark.
    if out_of is not None and out_of.denominator == 1 and out_of <= _MOST_MARKS_SHOWN_SINGLY:
        return int(out_of), True
    fine = out_of is not None and out_of >= 100 and students >= _LEAST_FOR_NARROW_BINS
    return (20 if fine else 10), False

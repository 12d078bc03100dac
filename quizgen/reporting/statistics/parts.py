"""Each part's difficulty and discrimination."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from quizgen.model.results import Item
from quizgen.reporting.statistics.scores import (
    ROUNDING,
    Z_95,
    Estimate,
    Outcome,
    Scores,
    Tally,
    Withheld,
    varies,
)

LEAST_FOR_DISCRIMINATION = 20


@dataclass(frozen=True, slots=True)
class Place:
    """Where one student's answer is."""

    sheet: str  # the code
    label: str


@dataclass(frozen=True, slots=True)
class PartStatistics:
    item: Item
    out_of: Fraction  # 0 if it was dropped
    students: int  # those with a decided answer
    outcomes: Mapping[Outcome, int]  # answers
    facility: float | None  # the mean share of the marks: the lower, the harder
    discrimination: Estimate | Withheld
    example: Place

    @property
    def answers(self) -> int:
        return sum(self.outcomes.values())

    @property
    def blank_share(self) -> float:
        return self.outcomes.get("blank", 0) / self.answers


def measure_parts(scores: Scores) -> tuple[PartStatistics, ...]:
    return tuple(_measure(scores, index) for index in range(len(scores.columns)))


def _measure(scores: Scores, index: int) -> PartStatistics:
    column = scores.columns[index]
    own = scores.tally([index])
    shares = own.shares[own.known]
    return PartStatistics(
        item=column.item,
        out_of=max(answer.out_of for answer in column.answers),
        students=len(shares),
        outcomes=column.count(),
        facility=float(shares.mean()) if len(shares) else None,
        discrimination=_discrimination(own, scores.total - own),
        example=Place(scores.sheets[column.rows[0]].sheet, column.answers[0].label),
    )


def _discrimination(own: Tally, rest: Tally) -> Estimate | Withheld:
    """The corrected item-rest correlation, with an interval from Fisher's transformation."""
    if own.known.any() and not rest.known.any():
        return Withheld("nothing_else", 0)
    both = own.known & rest.known
    students = int(both.sum())
    if students < LEAST_FOR_DISCRIMINATION:
        return Withheld("too_few", students)
    here, elsewhere = own.shares[both], rest.shares[both]
    if not (varies(here) and varies(elsewhere)):
        return Withheld("no_spread", students)
    correlation = float(np.corrcoef(here, elsewhere)[0, 1])
    centre = math.atanh(correlation * (1 - ROUNDING))  # atanh(1) is infinite
    margin = Z_95 / math.sqrt(students - 3)
    return Estimate(correlation, math.tanh(centre - margin), math.tanh(centre + margin))

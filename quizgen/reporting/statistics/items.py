"""Item analysis: the statistics of each part, each topic and each named mistake."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from quizgen.model.results import Item
from quizgen.reporting.statistics.scores import (
    EPSILON,
    Z_95,
    Column,
    Estimate,
    Outcome,
    Scores,
    Tally,
    Withheld,
    varies,
)

MIN_FOR_DISCRIMINATION = 20
SECURE_SHARE = 0.8
STRUGGLING_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class AnswerLocation:
    """Identifies one student's answer to one part."""

    sheet: str  # the code
    label: str


@dataclass(frozen=True, slots=True)
class PartStatistics:
    item: Item
    out_of: Fraction  # 0 if it was dropped
    students: int  # those with a decided answer, unless all of those are blanks and others wait
    outcomes: Mapping[Outcome, int]  # answers
    facility: float | None  # the mean share of the marks: the lower, the harder
    discrimination: Estimate | Withheld
    example: AnswerLocation

    @property
    def answers(self) -> int:
        return sum(self.outcomes.values())

    @property
    def blank_share(self) -> float:
        return self.outcomes.get("blank", 0) / self.answers


def measure_parts(scores: Scores) -> tuple[PartStatistics, ...]:
    """Returns each part's difficulty and discrimination, in the order of the exam file."""
    return tuple(_measure_part(scores, index) for index in range(len(scores.columns)))


def _measure_part(scores: Scores, index: int) -> PartStatistics:
    column = scores.columns[index]
    own = scores.tally([index])
    shares = own.shares[own.known & (not column.is_unmarked)]
    return PartStatistics(
        item=column.item,
        out_of=max(answer.out_of for answer in column.answers),
        students=len(shares),
        outcomes=column.count(),
        facility=float(shares.mean()) if len(shares) else None,
        discrimination=_discrimination(own, scores.total - own),
        example=AnswerLocation(scores.sheets[column.rows[0]].sheet, column.answers[0].label),
    )


def _discrimination(own: Tally, rest: Tally) -> Estimate | Withheld:
    """Returns the corrected item-rest correlation, with an interval from Fisher's transformation."""
    if own.known.any() and not rest.known.any():
        return Withheld("nothing_else", 0)
    both = own.known & rest.known
    students = int(both.sum())
    if students < MIN_FOR_DISCRIMINATION:
        return Withheld("too_few", students)
    own_shares, rest_shares = own.shares[both], rest.shares[both]
    if not (varies(own_shares) and varies(rest_shares)):
        return Withheld("no_spread", students)
    correlation = float(np.corrcoef(own_shares, rest_shares)[0, 1])
    centre = math.atanh(correlation * (1 - EPSILON))  # atanh(1) is infinite
    margin = Z_95 / math.sqrt(students - 3)
    return Estimate(correlation, math.tanh(centre - margin), math.tanh(centre + margin))


@dataclass(frozen=True, slots=True)
class TopicMastery:
    topic: str
    items: tuple[Item, ...]
    mean: float  # of each student's share of the topic's marks
    secure: int  # students with a share of SECURE_SHARE or more
    developing: int
    struggling: int  # students with less than STRUGGLING_SHARE

    @property
    def students(self) -> int:
        return self.secure + self.developing + self.struggling


def measure_topics(scores: Scores) -> tuple[TopicMastery, ...]:
    """Returns how well the class knows each topic, weakest first."""
    columns: dict[str, list[int]] = defaultdict(list)
    for index, column in enumerate(scores.columns):
        if scores.possible[:, index].any() and not column.is_unmarked:
            columns[column.question.topic].append(index)
    topics = (_measure_topic(scores, topic, indices) for topic, indices in columns.items())
    return tuple(sorted(topics, key=lambda mastery: mastery.mean))


def _measure_topic(scores: Scores, topic: str, indices: list[int]) -> TopicMastery:
    tally = scores.tally(indices)
    shares = tally.shares[tally.known]
    secure, struggling = int((shares >= SECURE_SHARE).sum()), int((shares < STRUGGLING_SHARE).sum())
    items = tuple(scores.columns[index].item for index in indices)
    return TopicMastery(
        topic, items, float(shares.mean()), secure, len(shares) - secure - struggling, struggling
    )


@dataclass(frozen=True, slots=True)
class MistakeCount:
    name: str
    items: tuple[Item, ...]  # more than one if the exam sets the same question in several places
    students: int
    asked: int  # students with a decided answer to that part
    example: AnswerLocation


def count_mistakes(scores: Scores) -> tuple[MistakeCount, ...]:
    """Counts the students who made each named mistake, commonest first."""
    same_part: dict[tuple[str, str], list[Column]] = defaultdict(list)
    for column in scores.columns:
        same_part[column.item.question, column.item.part].append(column)
    counts = [count for columns in same_part.values() for count in _count_part_mistakes(scores, columns)]
    return tuple(sorted(counts, key=lambda count: (-count.students, count.asked)))


def _count_part_mistakes(scores: Scores, columns: list[Column]) -> Iterator[MistakeCount]:
    asked: set[int] = set()
    labels: dict[str, dict[int, str]] = defaultdict(dict)  # by mistake, then by student
    items: dict[str, dict[Item, None]] = defaultdict(dict)
    for column in columns:
        for row, answer, outcome in zip(column.rows, column.answers, column.outcomes, strict=True):
            if outcome not in ("pending", "dropped"):
                asked.add(row)
            if answer.mistake and outcome in ("wrong", "partial"):
                labels[answer.mistake].setdefault(row, answer.label)
                items[answer.mistake][column.item] = None
    for name, by_student in sorted(labels.items()):
        row, label = next(iter(by_student.items()))
        example = AnswerLocation(scores.sheets[row].sheet, label)
        yield MistakeCount(name, tuple(items[name]), len(by_student), len(asked), example)

"""How well the class knows each topic."""

from collections import defaultdict
from dataclasses import dataclass

from quizgen.model.results import Item
from quizgen.reporting.statistics.scores import Scores

SECURE = 0.8
STRUGGLING = 0.5


@dataclass(frozen=True, slots=True)
class Mastery:
    topic: str
    items: tuple[Item, ...]
    mean: float  # of each student's share of the topic's marks
    secure: int  # students with a share of SECURE or more
    developing: int
    struggling: int  # students with less than STRUGGLING

    @property
    def students(self) -> int:
        return self.secure + self.developing + self.struggling


def measure_topics(scores: Scores) -> tuple[Mastery, ...]:
    """Weakest first."""
    columns: dict[str, list[int]] = defaultdict(list)
    for index, column in enumerate(scores.columns):
        if scores.possible[:, index].any():
            columns[column.question.topic].append(index)
    topics = (_measure(scores, topic, indices) for topic, indices in columns.items())
    return tuple(sorted(topics, key=lambda mastery: mastery.mean))


def _measure(scores: Scores, topic: str, indices: list[int]) -> Mastery:
    tally = scores.tally(indices)
    shares = tally.shares[tally.known]
    secure, struggling = int((shares >= SECURE).sum()), int((shares < STRUGGLING).sum())
    items = tuple(scores.columns[index].item for index in indices)
    return Mastery(topic, items, float(shares.mean()), secure, len(shares) - secure - struggling, struggling)

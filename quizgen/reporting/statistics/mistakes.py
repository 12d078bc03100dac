"""Counts the students who made each named mistake."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from quizgen.model.results import Item
from quizgen.reporting.statistics.parts import Place
from quizgen.reporting.statistics.scores import Column, Scores


@dataclass(frozen=True, slots=True)
class MistakeCount:
    name: str
    items: tuple[Item, ...]  # more than one if the exam sets the same question in several places
    students: int
    asked: int  # students with a decided answer to that part
    example: Place


def count_mistakes(scores: Scores) -> tuple[MistakeCount, ...]:
    """Commonest first."""
    same_part: dict[tuple[str, str], list[Column]] = defaultdict(list)
    for column in scores.columns:
        same_part[column.item.question, column.item.part].append(column)
    counts = [count for columns in same_part.values() for count in _count(scores, columns)]
    return tuple(sorted(counts, key=lambda count: (-count.students, count.asked)))


def _count(scores: Scores, columns: list[Column]) -> Iterator[MistakeCount]:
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
    for name, made in sorted(labels.items()):
        row, label = next(iter(made.items()))
        example = Place(scores.sheets[row].sheet, label)
        yield MistakeCount(name, tuple(items[name]), len(made), len(asked), example)

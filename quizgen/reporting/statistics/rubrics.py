"""Counts the students who lost marks on each rubric item."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from quizgen.marking.by_hand import ticked_items
from quizgen.model.exam import Exam
from quizgen.model.results import Item, SheetResult
from quizgen.reporting.statistics.items import AnswerLocation


@dataclass(frozen=True, slots=True)
class RubricCounts:
    item: Item
    marked: int  # answers whose items were ticked
    lost: Mapping[str, int]  # by name, most first: those who missed the item, or had the deduction
    example: AnswerLocation


def count_rubrics(exam: Exam, results: Sequence[SheetResult]) -> tuple[RubricCounts, ...]:
    ticks: defaultdict[Item, list[tuple[str, ...]]] = defaultdict(list)
    examples = {}
    for result in results:
        for answer in result.parts:
            if (ticked := ticked_items(answer)) is not None:
                ticks[answer.item].append(ticked)
                examples[answer.item] = AnswerLocation(result.sheet, answer.label)
    counts = []
    for at, entry in enumerate(exam.entries):
        for question in entry.questions:
            for part in question.parts:
                if not (given := ticks.get(item := Item(at, question.id, part.name))):
                    continue
                lost = {
                    x.name: sum((x.name in ticked) == (x.credit < 0) for ticked in given)
                    for x in part.rubric
                    if x.credit
                }
                if lost:
                    ranked = dict(sorted(lost.items(), key=lambda pair: -pair[1]))
                    counts.append(RubricCounts(item, len(given), ranked, examples[item]))
    return tuple(counts)

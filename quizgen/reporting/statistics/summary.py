"""Works out everything that the class report says, from the marked sheets."""

from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.marking.grades import Grades, count_grades, count_unmarked
from quizgen.model.exam import Exam
from quizgen.model.results import Score, SheetResult
from quizgen.reporting.statistics.advice import Advice, advise
from quizgen.reporting.statistics.distribution import Distribution, measure_distribution
from quizgen.reporting.statistics.items import (
    MistakeCount,
    PartStatistics,
    TopicMastery,
    count_mistakes,
    measure_parts,
    measure_topics,
)
from quizgen.reporting.statistics.key_check import KeyCheck, check_keys
from quizgen.reporting.statistics.reliability import Reliability, measure_reliability
from quizgen.reporting.statistics.rubrics import RubricCounts, count_rubrics
from quizgen.reporting.statistics.scores import Withheld, tabulate


@dataclass(frozen=True, slots=True)
class Summary:
    sat: int
    absent: int
    pending: int  # answers awaiting review or marking
    unmarked: int  # the written ones among them
    provisional: int  # students with such an answer
    distribution: Distribution | None  # None until somebody has a mark
    grades: Grades | None  # None without boundaries
    parts: tuple[PartStatistics, ...]
    reliability: Reliability | Withheld
    topics: tuple[TopicMastery, ...]
    mistakes: tuple[MistakeCount, ...]
    keys: KeyCheck
    advice: Advice
    rubrics: tuple[RubricCounts, ...]

    @property
    def awaited(self) -> str:
        """What the pending answers wait for."""
        if not self.unmarked:
            return "review"
        return "marking" if self.unmarked == self.pending else "review or marking"


def summarise(exam: Exam, results: Sequence[SheetResult]) -> Summary:
    scores = tabulate(exam, results)
    parts, topics = measure_parts(scores), measure_topics(scores)
    mistakes, keys = count_mistakes(scores), check_keys(scores)
    return Summary(
        sat=len(scores.sheets),
        absent=len(results) - len(scores.sheets),
        pending=sum(sheet.pending for sheet in scores.sheets),
        unmarked=count_unmarked(exam, (Score.of(sheet) for sheet in scores.sheets if sheet.pending)),
        provisional=sum(bool(sheet.pending) for sheet in scores.sheets),
        distribution=measure_distribution(scores),
        grades=count_grades(scores.sheets, exam.boundaries),
        parts=parts,
        reliability=measure_reliability(scores),
        topics=topics,
        mistakes=mistakes,
        keys=keys,
        advice=advise(parts, topics, mistakes, keys.suspects),
        rubrics=count_rubrics(exam, results),
    )

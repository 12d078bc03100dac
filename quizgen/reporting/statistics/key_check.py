"""Finds parts whose key looks wrong, because the students who did best elsewhere missed them."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from quizgen.model.results import Item, PartResult
from quizgen.reporting.statistics.items import AnswerLocation
from quizgen.reporting.statistics.scores import Column, Floats, Scores, varies

MIN_FOR_KEY_CHECK = 15

# Trends are in standard errors, and positive when the stronger students are right more often.
_REVERSED_TREND = -1.3
_SOUND_TREND = 1.0
# A modest part with a sound key correlates this well. A reversed one must fall far short of it.
_MODEST_CORRELATION = 0.2
_SHORTFALL = 3.3
_HARDLY_ANY = 0.12
# On a part that is hard but fair, the stronger half fall no further than this below their usual share.
_HARD_BUT_FAIR = 0.4
_SIGNIFICANCE = 0.015
_MAX_EXAMPLES = 3

Pattern = Literal["reversed", "hardly_any"]


@dataclass(frozen=True, slots=True)
class ClassHalf:
    """The stronger or the weaker half of those who attempted a part, judged by the other questions."""

    students: int
    right: int


@dataclass(frozen=True, slots=True)
class MissedAnswer:
    place: AnswerLocation
    answer: PartResult


@dataclass(frozen=True, slots=True)
class SuspectKey:
    item: Item
    pattern: Pattern
    stronger: ClassHalf
    weaker: ClassHalf
    stronger_elsewhere: float  # their mean share of the other questions' marks
    shared_mistake: str | None  # what most of the stronger half's misses were recorded as
    misses: tuple[MissedAnswer, ...]  # from the strongest students


@dataclass(frozen=True, slots=True)
class KeyCheck:
    suspects: tuple[SuspectKey, ...]
    checked: int  # parts
    unchecked: int  # parts with too few attempts, or no other question to judge the students by


@dataclass(frozen=True, slots=True)
class _RankedAnswer:
    sheet: str
    answer: PartResult
    right: bool
    elsewhere: float


def check_keys(scores: Scores) -> KeyCheck:
    """Checks the key of each part that enough students attempted."""
    # The whole question is left out of a student's strength, wherever it is set: one wrong formula can
    # spoil all of its parts, which would then vouch for each other.
    questions: dict[str, list[int]] = defaultdict(list)
    for index, column in enumerate(scores.columns):
        questions[column.item.question].append(index)
    elsewhere = {name: (scores.total - scores.tally(own)).shares.tolist() for name, own in questions.items()}
    counted = [column for column in scores.columns if set(column.outcomes) != {"dropped"}]
    verdicts = []
    for column in counted:
        answers = _ranked_answers(scores, column, elsewhere[column.item.question])
        if len(answers) >= MIN_FOR_KEY_CHECK:
            verdicts.append(_check_key(column.item, answers))
    return KeyCheck(tuple(filter(None, verdicts)), len(verdicts), len(counted) - len(verdicts))


def _ranked_answers(scores: Scores, column: Column, elsewhere: list[float]) -> list[_RankedAnswer]:
    """Returns the answers, strongest student first. A blank says nothing about the key, so is left out."""
    answers = (
        _RankedAnswer(scores.sheets[row].sheet, answer, outcome in ("full", "follow_through"), elsewhere[row])
        for row, answer, outcome in zip(column.rows, column.answers, column.outcomes, strict=True)
        if outcome not in ("blank", "pending", "dropped") and not math.isnan(elsewhere[row])
    )
    return sorted(answers, key=lambda ranked: -ranked.elsewhere)


def _check_key(item: Item, answers: list[_RankedAnswer]) -> SuspectKey | None:
    right = np.array([ranked.right for ranked in answers], dtype=float)
    elsewhere = np.array([ranked.elsewhere for ranked in answers])
    cut = int((elsewhere >= np.median(elsewhere)).sum())
    stronger, weaker = (
        ClassHalf(cut, int(right[:cut].sum())),
        ClassHalf(len(right) - cut, int(right[cut:].sum())),
    )
    usual = float(elsewhere[:cut].mean())
    pattern = _suspect_pattern(stronger, weaker, usual, _trend(right, elsewhere))
    if pattern is None:
        return None
    missed = [ranked for ranked in answers[:cut] if not ranked.right]
    mistake, count = Counter(ranked.answer.mistake for ranked in missed).most_common(1)[0]
    misses = tuple(
        MissedAnswer(AnswerLocation(miss.sheet, miss.answer.label), miss.answer)
        for miss in missed[:_MAX_EXAMPLES]
    )
    return SuspectKey(
        item, pattern, stronger, weaker, usual, mistake if 2 * count > len(missed) else None, misses
    )


def _suspect_pattern(stronger: ClassHalf, weaker: ClassHalf, usual: float, trend: float) -> Pattern | None:
    rate = stronger.right / stronger.students
    modest_trend = _MODEST_CORRELATION * math.sqrt(stronger.students + weaker.students - 1)
    runs_backwards = trend <= min(_REVERSED_TREND, modest_trend - _SHORTFALL)
    if runs_backwards and rate <= 0.5 and weaker.right > rate * weaker.students:
        return "reversed"
    if rate <= _HARDLY_ANY and trend < _SOUND_TREND:
        chance = binomial_at_most(stronger.right, stronger.students, usual - _HARD_BUT_FAIR)
        if chance <= _SIGNIFICANCE:
            return "hardly_any"
    return None


def _trend(right: Floats, elsewhere: Floats) -> float:
    """Returns the correlation of being right with strength, in standard errors.

    If strength makes no difference, a correlation has mean 0 and variance 1 / (n - 1).
    """
    if not (varies(right) and varies(elsewhere)):
        return 0.0
    return float(np.corrcoef(right, elsewhere)[0, 1]) * math.sqrt(len(right) - 1)


def binomial_at_most(successes: int, trials: int, chance: float) -> float:
    """Returns P(X <= successes), for a chance below 1. Works in logarithms, as the terms can underflow."""
    if chance <= 0:
        return 1.0
    taken = np.arange(successes)
    ratios = np.log((trials - taken) / (taken + 1)) + math.log(chance / (1 - chance))
    terms = trials * math.log1p(-chance) + np.concatenate(([0.0], np.cumsum(ratios)))
    return math.exp(np.logaddexp.reduce(terms))

"""Picks out the few things that are worth a teacher's next lesson."""

from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.model.results import Item
from quizgen.reporting.statistics.items import SECURE_SHARE, MistakeCount, PartStatistics, TopicMastery
from quizgen.reporting.statistics.key_check import SuspectKey
from quizgen.reporting.statistics.scores import Estimate

MIN_FOR_ADVICE = 5
_WEAK_TOPIC = 0.65
_HARD_PART = 0.5
_COMMON_MISTAKE = 0.15
_OFTEN_BLANK = 0.3
_MAX_PER_LIST = 2


@dataclass(frozen=True, slots=True)
class Advice:
    topics: tuple[TopicMastery, ...]  # to teach again
    mistakes: tuple[MistakeCount, ...]  # to clear up
    hardest: PartStatistics | None  # to work through, unless other advice already covers it
    skipped: tuple[PartStatistics, ...]  # often left blank, the most often first
    secure: tuple[TopicMastery, ...]  # no need to go over these
    # Hard parts on which the stronger students did no better. That may be chance, so they are not
    # suspects, but a teacher should look at the key before teaching from it.
    unconfirmed: tuple[Item, ...]


def advise(
    parts: Sequence[PartStatistics],
    topics: Sequence[TopicMastery],
    mistakes: Sequence[MistakeCount],
    suspects: Sequence[SuspectKey],
) -> Advice:
    """Chooses the topics, mistakes and parts to go over, leaving out parts whose key is in doubt."""
    # Where the key is in doubt, the "mistake" may be the right answer.
    doubted = {suspect.item for suspect in suspects}
    parts = [part for part in parts if part.students >= MIN_FOR_ADVICE and part.item not in doubted]
    topics = [topic for topic in topics if topic.students >= MIN_FOR_ADVICE]
    common = _common_mistakes([mistake for mistake in mistakes if doubted.isdisjoint(mistake.items)])
    skipped = [part for part in parts if part.blank_share >= _OFTEN_BLANK]
    weak = [
        topic
        for topic in topics
        if topic.mean < _WEAK_TOPIC and _is_weak_on_trusted_parts(topic, parts, doubted)
    ]
    covered = {item for mistake in common for item in mistake.items} | {part.item for part in skipped}
    hard = [part for part in parts if _is_hard(part) and part.item not in covered]
    return Advice(
        topics=tuple(weak[:_MAX_PER_LIST]),
        mistakes=common,
        hardest=min(hard, key=lambda part: part.facility or 0, default=None),
        skipped=tuple(sorted(skipped, key=lambda part: -part.blank_share)),
        secure=tuple(topic for topic in reversed(topics) if topic.mean >= SECURE_SHARE),
        unconfirmed=tuple(part.item for part in parts if _is_hard(part) and _discriminates_negatively(part)),
    )


def _is_weak_on_trusted_parts(
    topic: TopicMastery, trusted: Sequence[PartStatistics], doubted: set[Item]
) -> bool:
    """Returns whether a weak topic is still weak without the parts whose key is in doubt."""
    if doubted.isdisjoint(topic.items):
        return True
    own = [(part.facility or 0, part.students * part.out_of) for part in trusted if part.item in topic.items]
    return sum(share * marks for share, marks in own) < _WEAK_TOPIC * sum(marks for _, marks in own)


def _is_hard(part: PartStatistics) -> bool:
    return part.facility is not None and part.facility < _HARD_PART


def _discriminates_negatively(part: PartStatistics) -> bool:
    return isinstance(part.discrimination, Estimate) and part.discrimination.value < 0


def _common_mistakes(mistakes: Sequence[MistakeCount]) -> tuple[MistakeCount, ...]:
    """Returns the commonest mistakes, one a question at most: a misreading often shows in several parts."""
    by_question: dict[str, MistakeCount] = {}
    for mistake in mistakes:
        if mistake.asked >= MIN_FOR_ADVICE and mistake.students >= max(2, _COMMON_MISTAKE * mistake.asked):
            by_question.setdefault(mistake.items[0].question, mistake)
    return tuple(by_question.values())[:_MAX_PER_LIST]

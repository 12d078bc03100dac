"""The exam that `generate` sets when it is given no exam file."""

import itertools
from collections.abc import Iterator, Sequence

from quizgen.bank.exam import Entry, Exam, Paper
from quizgen.bank.exam_file import MAX_QUESTIONS
from quizgen.bank.library import Library
from quizgen.errors import QuizgenError
from quizgen.formula.chance import Stream

HEADLINE_QUESTIONS = ("confusion-metrics", "f1-score", "roc-auc", "softmax-probabilities")


def practice_exam(library: Library, topics: Sequence[str], count: int | None, seed: str) -> Exam:
    """Takes the topics in turn. Without topics, it takes the headline questions in turn."""
    topics = list(dict.fromkeys(topics))
    if count is None:
        count = max(len(topics), len(HEADLINE_QUESTIONS))
    if not 1 <= count <= MAX_QUESTIONS:
        raise QuizgenError(f"ask for 1 to {MAX_QUESTIONS} questions.")
    ids = _in_turn(library, topics, seed) if topics else itertools.cycle(HEADLINE_QUESTIONS)
    entries = tuple(Entry((library.question(each),)) for each in itertools.islice(ids, count))
    return Exam(Paper("Practice sheet", practice=True), entries)


def _in_turn(library: Library, topics: Sequence[str], seed: str) -> Iterator[str]:
    on_offer = library.summaries(topics)
    rounds = [
        itertools.cycle(Stream(seed, "practice", topic).shuffle([x.id for x in on_offer if x.topic == topic]))
        for topic in topics
    ]
    return map(next, itertools.cycle(rounds))

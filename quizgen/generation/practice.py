"""Practice sheets: on some topics, or on the questions where a student lost marks."""

import itertools
from collections.abc import Iterator, Sequence

from quizgen.bank.exam_file import MAX_QUESTIONS
from quizgen.bank.fitting import fitted
from quizgen.bank.library import Library
from quizgen.formula.chance import Stream
from quizgen.generation.draw import DistinctVariants, fingerprint
from quizgen.model.exam import Entry, Exam, Paper
from quizgen.model.question import Question
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.support.errors import QuizgenError

HEADLINE_QUESTIONS = ("confusion-metrics", "f1-score", "roc-auc", "softmax-probabilities")


def practice_exam(
    library: Library, topics: Sequence[str], count: int | None, seed: str, without: Sequence[str] = ()
) -> Exam:
    """Takes the topics in turn. Without topics, it takes the headline questions in turn."""
    topics = list(dict.fromkeys(topics))
    if count is None:
        count = max(len(topics), len(HEADLINE_QUESTIONS))
    if not 1 <= count <= MAX_QUESTIONS:
        raise QuizgenError(f"ask for 1 to {MAX_QUESTIONS} questions.")
    library.check_words(without)
    groups = _shuffled(library, topics, seed) if topics else {"the usual sheet": HEADLINE_QUESTIONS}
    rounds = [_in_turn(library, name, ids, without) for name, ids in groups.items()]
    entries = tuple(
        Entry((question,)) for question in itertools.islice(map(next, itertools.cycle(rounds)), count)
    )
    return Exam(Paper("Practice sheet", practice=True), entries)


def _shuffled(library: Library, topics: Sequence[str], seed: str) -> dict[str, Sequence[str]]:
    on_offer = library.summaries(topics)
    return {
        topic: Stream(seed, "practice", topic).shuffle([x.id for x in on_offer if x.topic == topic])
        for topic in topics
    }


def _in_turn(library: Library, name: str, ids: Sequence[str], without: Sequence[str]) -> Iterator[Question]:
    """Yields those of the questions that the course can set, round and round."""
    yield from itertools.cycle(filter(None, (fitted(library.question(x), without) for x in ids)))
    raise QuizgenError(
        f"every question of {name} needs something that --without leaves out. Choose another topic."
    )


def revision_sheet(sheet: Sheet, result: SheetResult, seed: str) -> Sheet | None:
    """Returns the sheet, or None if no mark was lost. Its code is not an issued one, so it never counts."""
    lost = {part.label for part in result.parts if part.marks is not None and part.marks < part.out_of}
    seen = {fingerprint(placed.variant, {}) for placed in sheet.questions}
    questions: list[SheetQuestion] = []
    for placed in sheet.questions:
        if any(label in lost for label, _, _ in placed.parts()):
            # Values that the exam pinned are drawn too, or the numbers would not be fresh.
            stream = Stream(seed, "revision", sheet.code, str(placed.number))
            drawn = DistinctVariants(placed.variant.question).draw(stream, seen)
            seen.add(drawn.fingerprint)
            questions.append(SheetQuestion(len(questions) + 1, placed.entry, drawn.variant))
    return Sheet(f"{sheet.code}-practice", sheet.student, tuple(questions)) if questions else None

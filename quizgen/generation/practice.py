"""Practice sheets: on some topics, or on the questions where a student lost marks."""

import itertools
from collections.abc import Iterator, Sequence

from quizgen.bank.exam_file import MAX_QUESTIONS
from quizgen.bank.library import Library
from quizgen.formula.chance import Stream
from quizgen.generation.draw import DistinctVariants, fingerprint
from quizgen.model.exam import Entry, Exam, Paper
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.support.errors import QuizgenError

HEADLINE_QUESTIONS = ("confusion-metrics", "f1-score", "roc-auc", "softmax-probabilities")


def practice_exam(library: Library, topics: Sequence[str], count: int | None, seed: str) -> Exam:
    """Takes the topics in turn. Without topics, it takes the headline questions in turn."""
    topics = list(dict.fromkeys(topics))
    if count is None:
        count = max(len(topics), len(HEADLINE_QUESTIONS))
    if not 1 <= count <= MAX_QUESTIONS:
        raise QuizgenError(f"ask for 1 to {MAX_QUESTIONS} questions.")
    ids = _in_turn(library, topics, seed) if topics else itertools.cycle(HEADLINE_QUESTIONS)
    entries = tuple(Entry((library.question(question_id),)) for question_id in itertools.islice(ids, count))
    return Exam(Paper("Practice sheet", practice=True), entries)


def _in_turn(library: Library, topics: Sequence[str], seed: str) -> Iterator[str]:
    on_offer = library.summaries(topics)
    rounds = [
        itertools.cycle(Stream(seed, "practice", topic).shuffle([x.id for x in on_offer if x.topic == topic]))
        for topic in topics
    ]
    return map(next, itertools.cycle(rounds))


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

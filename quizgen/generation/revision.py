"""A practice sheet for one student, on the questions where they lost marks."""

from quizgen.formula.chance import Stream
from quizgen.generation.draw import Dealer, fingerprint
from quizgen.marking.results import SheetResult
from quizgen.marking.sheet import Sheet, SheetQuestion


def revision_sheet(sheet: Sheet, result: SheetResult, seed: str) -> Sheet | None:
    """None if no mark was lost. No issued sheet has its code, so it can never count for the exam."""
    lost = {part.label for part in result.parts if part.marks is not None and part.marks < part.out_of}
    seen = {fingerprint(placed.variant, {}) for placed in sheet.questions}
    questions: list[SheetQuestion] = []
    for placed in sheet.questions:
        if any(label in lost for label, _, _ in placed.parts()):
            # Values that the exam pinned are drawn too, or the numbers would not be fresh.
            stream = Stream(seed, "revision", sheet.code, str(placed.number))
            drawn = Dealer(placed.variant.question).deal(stream, seen)
            seen.add(drawn.fingerprint)
            questions.append(SheetQuestion(len(questions) + 1, placed.entry, drawn.variant))
    return Sheet(f"{sheet.code}-practice", sheet.student, tuple(questions)) if questions else None

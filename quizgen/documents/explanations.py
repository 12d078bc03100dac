"""Explains one student's marks, part by part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quizgen.documents.hints import signed_marks
from quizgen.documents.markup import to_plain
from quizgen.documents.views import ItemState
from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import KeyText, PartText, QuestionText, RubricText
from quizgen.marking.by_hand import ticked_items
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import OPTION_LETTERS, Sheet
from quizgen.model.slots import as_one


@dataclass(frozen=True, slots=True)
class ExplainedPart:
    """All its text is plain."""

    result: PartResult
    title: str  # of its question
    ask: str
    answer: str
    why: tuple[str, ...]  # what went wrong
    rubric: tuple[str, ...] = ()  # each item, after whether it was earned


def plain_key(key: KeyText, part: PartText) -> str:
    """Returns the key in plain text. A choice's letters come with their options."""
    if as_one(part.slots).type == "prose":
        return to_plain(key.answer).strip()
    if not part.options:
        return key.plain
    options = dict(zip(OPTION_LETTERS, part.options, strict=False))
    return "; ".join(f"{letter} ({to_plain(options[letter]).strip()})" for letter in key.plain.split(", "))


def plain_rubric(key: KeyText) -> list[str]:
    return [f"{x.name} ({signed_marks(x.marks)}): {to_plain(x.text).strip()}" for x in key.rubric]


def items_to_show(result: PartResult, key: KeyText, is_prose: bool) -> list[tuple[RubricText, ItemState]]:
    """Returns the rubric as a student sees it. Without ticks, only a written part shows one."""
    if (ticked := ticked_items(result)) is None:
        return [(item, "") for item in key.rubric if is_prose]
    shows_missed = is_prose or result.marks != result.out_of
    return [
        (x, "missed" if x.name not in ticked else "earned" if x.marks > 0 else "applied")
        for x in key.rubric
        if x.name in ticked or (x.marks > 0 and shows_missed)
    ]


def plain_question(question: QuestionText, part: PartText) -> str:
    options = (
        f"{letter}. {to_plain(x).strip()}" for letter, x in zip(OPTION_LETTERS, part.options, strict=False)
    )
    return "\n".join([to_plain(question.body).strip(), "", to_plain(part.ask).strip(), *options]).strip()


def _parts(sheet: Sheet, marked: SheetResult) -> Iterator[ExplainedPart]:
    results = {part.label: part for part in marked.parts}
    for placed in sheet.questions:
        question = write_question(placed)
        for part, key in zip(question.parts, write_solution(placed).keys, strict=True):
            result = results[part.label]
            why = tuple(to_plain(text).strip() for text in _why(result, key) if text)
            rubric = tuple(
                f"{state} {signed_marks(item.marks)}: {to_plain(item.text).strip()}".lstrip()
                for item, state in items_to_show(result, key, as_one(part.slots).type == "prose")
            )
            ask = to_plain(part.ask).strip()
            yield ExplainedPart(result, question.title, ask, plain_key(key, part), why, rubric)


def _why(result: PartResult, key: KeyText) -> Iterator[str]:
    if result.verdict not in ("wrong", "partial"):
        return
    if not key.reasons:
        yield from (mistake.feedback for mistake in key.mistakes if mistake.name == result.mistake)
        return
    picked, right = (set(re.findall("[A-Z]", text or "")) for text in (result.read_as, key.plain))
    for letter, reason in zip(OPTION_LETTERS, key.reasons, strict=False):
        if reason and letter in picked ^ right:
            yield f"{letter} is {'right' if letter in right else 'wrong'}: {reason}"

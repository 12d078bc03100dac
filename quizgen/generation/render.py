"""Fills in the text of an issued question, and of its solution."""

from dataclasses import replace

from quizgen.bank.text.page import Page
from quizgen.generation.texts import KeyText, MistakeText, PartText, QuestionText, RubricText, SolutionText
from quizgen.kinds import KINDS
from quizgen.model.question import Part
from quizgen.model.sheet import Key, SheetQuestion


def _page(placed: SheetQuestion) -> Page:
    question = placed.variant.question
    return Page(question, question.scope(placed.variant.values))


def write_question(placed: SheetQuestion) -> QuestionText:
    question, page = placed.variant.question, _page(placed)
    with question.blamed():
        body = page.render(question.body)
        parts = tuple(_part(label, part, key, page) for label, part, key in placed.parts())
    return QuestionText(
        placed.number,
        question.title,
        question.marks,
        body,
        parts,
        question.formulas,
        page.pictures,
        placed.entry,
        question.space,
    )


def _part(label: str, part: Part, key: Key, page: Page) -> PartText:
    # An option with a picture is filled in again, which is how the page comes to hold the picture.
    options = tuple(
        page.render(part.statements[x.statement].text)
        if x.statement is not None and "![" in x.text
        else x.text
        for x in key.options
    )
    ask, kind = page.render(part.ask), KINDS[part.kind]
    return PartText(
        label,
        part.kind,
        part.marks,
        ask,
        options,
        part.tolerance if kind.is_rounded else None,
        kind.slots(part, key),
        kind.hint(part, key),
        kind.is_calculated,
    )


def write_solution(placed: SheetQuestion) -> SolutionText:
    question, page = placed.variant.question, _page(placed)
    with question.blamed():
        working = page.render(question.solution)
        keys = tuple(_key(label, part, key, page) for label, part, key in placed.parts())
    return SolutionText(working, keys, page.pictures)


def _key(label: str, part: Part, key: Key, page: Page) -> KeyText:
    kind = KINDS[part.kind]
    answer, plain = kind.display(key.answer, page.scope[part.name] if part.answer else None, part)
    feedback = {x.name: page.render(x.feedback) for x in part.mistakes if x.name in key.mistakes}
    reasons = tuple(
        feedback.get(x.mistake or "", "")
        if x.statement is None
        else page.render(part.statements[x.statement].why)
        for x in key.options
    )
    mistakes = [
        MistakeText(
            x.name, kind.display_mistake(key.mistakes[x.name], x.answer, part, page.scope), feedback[x.name]
        )
        for x in part.mistakes
        # Pinned values can make a mistake give the right answer, which a solution must not call wrong.
        if x.name in key.mistakes and key.mistakes[x.name] != key.answer
    ]
    mistakes += [
        MistakeText(option.mistake, key.mistakes[option.mistake].exact, reason)
        for option, reason in zip(key.options, reasons, strict=True)
        if option.statement is not None and option.mistake and not option.correct
    ]
    if part.answer and type(page.scope[part.name]) is str:  # a term may come from a data file
        answer = page.cells.as_text(answer)
        mistakes = [replace(x, answer=page.cells.as_text(x.answer)) for x in mistakes]
    if part.model_answer:
        answer = page.render(part.model_answer)
    rubric = tuple(RubricText(x.name, page.render(x.text), x.credit * part.marks) for x in part.rubric)
    return KeyText(
        label, answer, plain, reasons, tuple(mistakes), rubric, kind.display_cells(key.answer, part)
    )

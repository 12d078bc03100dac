"""The marker's answer key: every sheet's keys, a few lines to a sheet."""

from collections.abc import Sequence

from quizgen.documents.composer import Composer
from quizgen.documents.printer import Printed, Printer
from quizgen.generation.render import write_solution
from quizgen.model.exam import as_printed
from quizgen.model.sheet import Sheet

KEY_STEM = "answer-key"
_SHORT_FRACTION = 9  # characters


def marker_key(printer: Printer, sheets: Sequence[Sheet]) -> Printed:
    composer = printer.composer("pdf")
    draft = printer.draft(
        "key",
        composer,
        title=composer.text(printer.exam.paper.title),
        course=composer.text(printer.exam.paper.course),
        rule=composer.text(composer.rounding_rule()),
        sheets=[_row(sheet, composer) for sheet in sheets],
    )
    return printer.finish(draft, KEY_STEM, "the answer key")


def _row(sheet: Sheet, composer: Composer) -> dict[str, object]:
    questions = {}
    for question in sheet.questions:
        keys = {}
        for text, key in zip(write_solution(question).keys, question.variant.keys, strict=True):
            exact = key.answer.exact
            both = "/" in exact and len(exact) <= _SHORT_FRACTION and exact != text.plain
            keys[text.label[-1]] = composer.text(f"{text.plain} ({exact})" if both else text.plain)
        questions[f"Q{question.number}"] = keys
    name, student = as_printed(sheet.student)
    return {
        "code": sheet.code,
        "name": composer.text(name),
        "student": composer.text(student),
        "questions": questions,
    }

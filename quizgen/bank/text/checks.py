"""Finds what is wrong with a question's text before any numbers are drawn."""

from collections.abc import Iterator

from quizgen.bank.question_file import names_in, only_drawn
from quizgen.bank.text.page import TEXT_FUNCTIONS
from quizgen.bank.text.sandbox import FIELD, compile_text, error_at
from quizgen.formula.calls import no_such_function
from quizgen.formula.values import FormulaError
from quizgen.model.question import Question, Text
from quizgen.support.errors import suggest


def sheet_texts(question: Question) -> Iterator[Text]:
    yield question.body
    for part in question.parts:
        yield from (part.ask, *part.labels, *(statement.text for statement in part.statements))


def solution_texts(question: Question) -> Iterator[Text]:
    yield question.solution
    for part in question.parts:
        yield from (statement.why for statement in part.statements)
        yield from (mistake.feedback for mistake in part.mistakes)
        yield from filter(None, (part.model_answer, *(item.text for item in part.rubric)))


def check_texts(question: Question) -> None:
    for fault in text_faults(question):
        raise fault


def text_faults(question: Question) -> Iterator[FormulaError]:
    known = names_in(question)
    keys = {part.name for part in question.parts}
    on_sheet = set(sheet_texts(question))
    for text in (*sheet_texts(question), *solution_texts(question)):
        if not FIELD.search(text.source):
            continue
        try:
            compiled = compile_text(text)
        except FormulaError as fault:
            yield fault
            continue
        for name, line in compiled.names.items():
            if name in question.data_rows:
                yield error_at(text, line, only_drawn(name))
            elif name not in known and f"set {name}" not in text.source:
                yield error_at(text, line, f"'{name}' is not defined. {suggest(name, known)}")
            if text in on_sheet and name in keys:
                yield error_at(
                    text, line, f"'{name}' is a key, and would be on the sheet. Move it under ## Solution."
                )
        for name, line in compiled.calls:
            if name not in TEXT_FUNCTIONS:
                yield error_at(text, line, no_such_function(name, TEXT_FUNCTIONS))
            if text in on_sheet and name == "steps":
                yield error_at(
                    text, line, "steps() would show a key on the sheet. Move it under ## Solution."
                )

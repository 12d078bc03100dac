"""Finds what is wrong with a question's text before any numbers are drawn."""

from collections.abc import Iterator

from quizgen.bank.question_file import names_in, only_drawn
from quizgen.bank.text.page import TEXT_FUNCTIONS
from quizgen.bank.text.sandbox import FIELD, compile_text, error_at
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
    known = names_in(question)
    keys = {part.name for part in question.parts}
    on_sheet = set(sheet_texts(question))
    for text in (*sheet_texts(question), *solution_texts(question)):
        if not FIELD.search(text.source):
            continue
        compiled = compile_text(text)
        for name, line in compiled.names.items():
            if name in question.data_rows:
                raise error_at(text, line, only_drawn(name))
            if name not in known and f"set {name}" not in text.source:
                raise error_at(text, line, f"'{name}' is not defined. {suggest(name, known)}")
            if text in on_sheet and name in keys:
                raise error_at(
                    text, line, f"'{name}' is a key, and would be on the sheet. Move it under ## Solution."
                )
        for name, line in compiled.calls:
            if name not in TEXT_FUNCTIONS:
                raise error_at(text, line, f"there is no function '{name}'. {suggest(name, TEXT_FUNCTIONS)}")
            if text in on_sheet and name == "steps":
                raise error_at(
                    text, line, "steps() would show a key on the sheet. Move it under ## Solution."
                )

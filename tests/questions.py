"""Small question files for tests."""

import textwrap

from quizgen.bank.question_file import parse_question
from quizgen.bank.text.checks import check_texts
from quizgen.formula.chance import Stream
from quizgen.formula.values import from_literal
from quizgen.generation.draw import draw
from quizgen.marking.mark import mark_sheet
from quizgen.model.question import Source
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.model.submission import Response

ONE_PART = '[parts.x]\nask = "?"\nanswer = "1"'


def question_text(front=ONE_PART, body="Body.\n\n## Solution\n\nWorking.", topic="test"):
    return f'+++\ntitle = "Test"\ntopic = "{topic}"\n{textwrap.dedent(front).strip()}\n+++\n{body}\n'


def make_question(*arguments, **options):
    question = parse_question(Source("test", "test.md", question_text(*arguments, **options), {}))
    with question.blamed():
        check_texts(question)
    return question


def place(question, seed=0, **pinned):
    return SheetQuestion(1, 0, draw(question, from_literal(pinned), Stream(seed)).variant)


def mark(placed, *typed):
    """The result of each part, for answers given in order."""
    responses = {
        label: Response(label, text) for (label, _, _), text in zip(placed.parts(), typed, strict=False)
    }
    return mark_sheet(Sheet("CODE", None, (placed,)), responses).parts


def verdicts(placed, *typed):
    return [part.verdict for part in mark(placed, *typed)][: len(typed)]

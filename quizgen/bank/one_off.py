"""A question that is written straight into an exam file: one part, and nothing drawn."""

import re
from pathlib import Path

from quizgen.bank.images import read_images
from quizgen.bank.question_file import MAX_QUESTION_BYTES, parse_question
from quizgen.bank.text.checks import check_texts
from quizgen.bank.toml import Table, in_file, write_toml
from quizgen.model.question import Question, Source
from quizgen.support.errors import QuizgenError
from quizgen.support.text import valid_text

_PART = "answer"


def one_off(entry: Table, number: int, place: str, exam_file: Path) -> Question:
    """Returns the question of an entry that has 'ask'. It is given a source, which exam.db can freeze."""
    part = {"kind": "written", **entry}
    question_id = part.pop("id", f"question-{number}")
    if not isinstance(question_id, str) or not re.fullmatch(r"\w[\w-]*", question_id):
        raise QuizgenError("use only letters, digits, - and _, in quotes.", place=f"{place}.id")
    front = {"title": part.pop("title", "Written answer"), "topic": part.pop("topic", "other")}
    text = f"+++\n{write_toml({**front, 'parts': {_PART: part}})}+++\n"
    if len(text.encode()) > MAX_QUESTION_BYTES:
        raise QuizgenError(f"this is longer than {MAX_QUESTION_BYTES:,} bytes. Shorten it.", place=place)
    try:
        with in_file(exam_file):
            source = Source(
                question_id, valid_text(str(exam_file)), text, read_images(text, exam_file.parent)
            )
            question = parse_question(source)
            check_texts(question)
    except QuizgenError as error:
        within = re.sub(rf"^(parts\.{_PART}\.?|line \d+)", "", error.problem.place)
        raise QuizgenError(error.problem.message, place=f"{place}.{within}".rstrip(".")) from None
    (answer,) = question.parts
    if 0 < sum(item.credit for item in answer.rubric if item.credit > 0) < 1:
        raise QuizgenError(
            "the rubric's items add up to less than this, so no answer could earn full marks by them. "
            "Raise the items' marks, or leave this out to use their sum.",
            place=f"{place}.marks",
        )
    return question

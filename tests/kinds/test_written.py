"""Written parts: their file keys, and marks that wait for a person."""

from fractions import Fraction
from pathlib import Path

import pytest

from quizgen.bank.question_file import parse_question
from quizgen.bank.text.checks import check_texts
from quizgen.formula.chance import Stream
from quizgen.generation.draw import draw
from quizgen.generation.render import write_solution
from quizgen.marking.mark import mark_sheet
from quizgen.model.question import Source
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.model.submission import Override, Response
from quizgen.support.errors import QuizgenError

TEXT = (Path(__file__).parents[1] / "data" / "why-not-accuracy.md").read_text(encoding="utf-8")


def sheet_of(text=TEXT):
    question = parse_question(Source("why", "why.md", text, {}))
    with question.blamed():
        check_texts(question)
    variant = draw(question, {"positives": 40, "negatives": 960}, Stream()).variant
    return Sheet("AAAA", None, (SheetQuestion(1, 0, variant),))


def marked(text, **overrides):
    responses = {"Q1a": Response("Q1a", "0.96"), "Q1b": Response("Q1b", text)}
    return mark_sheet(sheet_of(), responses, overrides)


def test_the_model_answer_and_rubric_use_the_sheets_numbers():
    text = TEXT.replace("Every sick patient is", "All << positives >> are")
    key = write_solution(sheet_of(text).questions[0]).keys[1]
    assert "none of the 40 sick" in key.answer
    assert [(x.name, x.marks) for x in key.rubric] == [("baseline", 1), ("missed", 1), ("better", 1)]
    assert key.rubric[1].text == "All 40 are missed."


@pytest.mark.parametrize("text", ["It misses them.", "None", "0", "x" * 10_001])
def test_an_answer_waits_for_a_person(text):
    result = marked(text)
    part = result.parts[1]
    assert (part.verdict, part.marks, part.typed, result.total, result.pending) == (
        "review",
        None,
        text,
        1,
        1,
    )
    result = marked(text, Q1b=Override("AAAA", "Q1b", "", text, Fraction(2)))
    assert (result.parts[1].verdict, result.total, result.pending) == ("partial", 3, 0)


@pytest.mark.parametrize("text", ["", " \n ", "-", " " * 600])
def test_a_blank_is_blank(text):
    result = marked(text)
    assert (result.parts[1].verdict, result.parts[1].marks, result.pending) == ("blank", 0, 0)


def test_marks_default_to_what_the_rubric_gives():
    text = TEXT.replace("marks = 3\n", 'rubric.long = { text = "Rambles.", marks = -0.5 }\n')
    (placed,) = sheet_of(text).questions
    assert placed.variant.question.parts[1].marks == 3
    assert write_solution(placed).keys[1].rubric[0].marks == Fraction(-1, 2)


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("lines = 6", "lines = 0", "parts.why.lines"),
        ("lines = 6", 'answer = "1"', "parts.why.answer"),
        ("marks = 3", "marks = 0", "parts.why.marks"),
        ("rubric.missed", 'rubric."two words"', "parts.why.rubric.two words"),
        ('missed.", marks = 1', 'missed.", marks = "1"', "parts.why.rubric.missed.marks"),
        ("Every sick patient is missed.", " ", "parts.why.rubric.missed.text"),
        ("Every sick", "<< nobody >>", "parts.why.rubric.missed.text"),
        ("none of the << positives >>", "<< nobody >>", "parts.why.model_answer"),
        ("range = [0, 1]", 'model_answer = "No."', "parts.accuracy.model_answer"),
    ],
)
def test_a_fault_in_the_file_is_placed(old, new, place):
    with pytest.raises(QuizgenError) as caught:
        sheet_of(TEXT.replace(old, new))
    assert caught.value.problem.place.startswith(place)

from fractions import Fraction

import pytest

from quizgen import QuizgenError
from quizgen.bank.exam_file import load_exam
from quizgen.model.question import Tolerance
from tests.questions import ONE_PART, question_text

F1 = '[[questions]]\nid = "f1-score"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "exam.toml").write_text(text, encoding="utf-8")
        return load_exam(tmp_path / "exam.toml")

    return load


@pytest.mark.parametrize(
    ("text", "where", "words"),
    [
        ('title = "A"', "", "'questions' is missing"),
        ('titel = "A"\n' + F1, "titel", "Did you mean 'title'?"),
        ("title = “A”\n" + F1, "line 1, column 9", "straight"),
        (F1 + '[[questions]]\nid = "f1-scor"', "questions[2]", "Did you mean 'f1-score'?"),
        ('[[questions]]\ntopic = "rock"', "questions[1]", "Did you mean 'roc'?"),
        (F1 + 'topic = "roc"', "questions[1]", "exactly one"),
        (F1 + "set = { tpp = 1 }", "questions[1].set", "Did you mean 'tp'?"),
        (F1 + 'set = { story = "x" }', "questions[1].set", "no story"),
        (F1 + "parts.f2.places = 2", "questions[1].parts", "no part 'f2'"),
        (F1 + "count = 0", "questions[1].count", ">= 1"),
        ('tolerance = "0.1"\n' + F1, "tolerance", "without quotes"),
        ("relative_tolerance = 5\n" + F1, "relative_tolerance", "from 0 to 1"),
        ('paper = "a3"\n' + F1, "paper", "'a4', 'letter'"),
        (F1 + "shuffle = true", "questions[1].shuffle", "Move it above"),
        (F1 + "[grades]\nA = 70\nplaces = 2", "grades.places", "Move it above"),
        (F1 + "[grades]\nA = 0.7\nF = 0", "grades", "Write 70, not 0.7"),
        ('bank = "nowhere"\n' + F1, "bank", "no folder"),
    ],
)
def test_a_broken_exam_file_is_named_by_place_and_cause(load, text, where, words):
    with pytest.raises(QuizgenError) as caught:
        load(text)
    problem = caught.value.problem
    assert (problem.file.endswith("exam.toml"), problem.place, words in problem.message) == (
        True,
        where,
        True,
    ), problem


def test_the_nearest_setting_wins(load, tmp_path):
    (tmp_path / "own.md").write_text(question_text(ONE_PART + "\nplaces = 1"), encoding="utf-8")
    exam = load(
        f'bank = "."\ntolerance = 0.1\n{F1}{F1}significant_figures = 2\nparts.f1.relative_tolerance = 0.05\n'
        '[[questions]]\nid = "own"\n[[questions]]\nid = "own"\nplaces = 4'
    )
    assert [[part.tolerance for part in entry.questions[0].parts] for entry in exam.entries] == [
        [Tolerance(absolute=Fraction(1, 10))] * 3,
        [Tolerance(figures=2), Tolerance(figures=2), Tolerance(relative=Fraction(1, 20))],
        [Tolerance(places=1)],
        [Tolerance(places=4)],
    ]


def test_marks_are_scaled_in_proportion(load):
    (entry,) = load(F1 + "marks = 10").entries
    assert [part.marks for part in entry.questions[0].parts] == [Fraction(5, 2), Fraction(5, 2), 5]

import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.honest import measure, share
from tests.bank.oracle import LIBRARY
from tests.questions import make_question, mark, place, question_text, verdicts

# 0.01335 / (0.01335 + 0.0788) is 0.14487. With three places it is 0.013 / 0.092, which is 0.141.
BAYES = """
    [let]
    hits = "0.89 * 0.015"
    [parts.p]
    ask = "?"
    answer = "hits / (hits + 0.08 * 0.985)"
"""


def one(typed, more=""):
    return mark(place(make_question(BAYES + more)), typed)[0]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("0.145", "correct"),
        ("0.141", "correct"),
        ("14.1%", "correct"),
        ("0.013/0.092", "correct"),
        ("0.142", "correct"),  # only the hits were rounded
        ("0.148", "review"),
        ("0.165", "wrong"),
        ("0.125", "wrong"),
        ("0", "wrong"),
    ],
)
def test_rounded_working_is_correct_and_what_it_might_explain_is_reviewed(typed, verdict):
    assert one(typed).verdict == verdict


@pytest.mark.parametrize("typed", ["0.111", "0.1"])
def test_coarse_rounding_is_wrong_and_is_not_called_a_misconception(typed):
    result = one(typed, 'mistakes.m = { answer = "0.1114", feedback = "No." }')
    assert (result.verdict, result.mistake) == ("wrong", None)
    assert "Too few digits" in result.note


def test_an_explicit_tolerance_is_all_that_is_allowed():
    assert (one("0.141", "tolerance = 0.001").verdict, one("0.111", "tolerance = 0.001").note) == (
        "wrong",
        "",
    )


@pytest.mark.parametrize(
    ("mistake", "typed", "verdict"),
    [
        ('answer = "15"', "14.3", "correct"),
        ('answer = "14.3"', "14.3", "review"),
        ('answer = "100 * (0.1426 * 1.001)"', "14.3", "review"),  # 14.274, until its own working is rounded
        ('answer = "14.31"', "14.31", "wrong"),
        ('answer = "14.3", credit = 0.5', "14.3", "partial"),
    ],
)
def test_a_named_mistake_never_scores_as_rounding(mistake, typed, verdict):
    part = f'[parts.x]\nask = "?"\nanswer = "100 * (1 / 7)"\nmistakes.m = {{ {mistake}, feedback = "No." }}'
    assert verdicts(place(make_question(part)), typed) == [verdict]


def test_each_number_of_a_list_may_be_rounded_its_own_way():
    parts = '[parts.x]\nask = "?"\nkind = "list"\nanswer = "[100 * (n / 7) for n in [3, 1]]"\n'
    assert verdicts(place(make_question(parts)), "42.9, 14.286") == ["correct"]
    assert verdicts(place(make_question(parts)), "14.3, 42.9") == ["wrong"]
    assert verdicts(place(make_question(parts + "ordered = false")), "14.3, 42.9") == ["correct"]
    assert verdicts(place(make_question(parts)), "42.9, 14.5") == ["wrong"]


def test_rounded_working_follows_through_too():
    chain = place(make_question(BAYES + '[parts.q]\nask = "?"\nanswer = "100 * (p / 7)"'))
    assert verdicts(chain, "0.3", "4.3") == ["wrong", "follow_through"]
    assert verdicts(chain, "0.148", "2.114") == ["review", "follow_through"]


def test_the_same_working_in_another_order_is_not_plainly_wrong():
    power = place(make_question('[parts.x]\nask = "?"\nanswer = "exp(0.49 * 3)"'))
    assert [verdicts(power, typed)[0] for typed in ("4.347", "4.369")] == ["review", "wrong"]  # 1.632^3


def test_honest_students_pass_the_most_sensitive_questions():
    questions = map(LIBRARY.question, ["precision-prevalence", "logistic-odds", "naive-bayes-text"])
    for tally in measure(list(questions), variants=4)[:2]:
        assert share(sum(tally.values(), Counter()), "correct") >= 97


def test_rounded_working_is_judged_without_sympy():
    script = """
import sys
from quizgen.bank.question_file import parse_question
from quizgen.marking.mark import mark_sheet
from quizgen.model.question import Source
from quizgen.model.sheet import *
from quizgen.model.submission import Response
question = parse_question(Source("t", "t.md", sys.argv[1], {}), check=False)
placed = SheetQuestion(1, 0, Variant(question, {}, (Key(Answer("", ("88.11056",))),)))
result = mark_sheet(Sheet("", None, (placed,)), {"Q1a": Response("Q1a", "88.085")})
print(result.parts[0].verdict, "sympy" in sys.modules, "numpy" in sys.modules)
"""
    text = question_text('[parts.x]\nask = "?"\nanswer = "100 * (e / pi) + log2(3)"')
    printed = subprocess.run([sys.executable, "-c", script, text], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["correct", "False", "False"]

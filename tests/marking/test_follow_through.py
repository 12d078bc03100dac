from dataclasses import replace
from fractions import Fraction

import pytest

from tests.bank.oracle import LIBRARY
from tests.questions import make_question, mark, place, verdicts

F1 = place(LIBRARY.question("f1-score"), tp=3, fn=7, fp=3, tn=87)
LOGISTIC = place(LIBRARY.question("logistic-output"), weights=[1], x=[1], bias=0.5)
CHAIN = """
    [parts.a]
    ask = "?"
    answer = "10"
    mistakes.third = { answer = "10/3", feedback = "No.", credit = 0.25 }
    [let]
    between = "a * 100"
    [parts.b]
    ask = "?"
    answer = "between + 1"
    follow_through = 0.5
    [parts.c]
    ask = "?"
    answer = "b * 2"
"""


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (("0.7", "0.3", "0.42"), "follow_through"),
        (("0.7", "0.2", "0.311"), "follow_through"),
        (("0.7", "0.3", "0.375"), "correct"),
        (("", "", "0.375"), "correct"),
        (("0.7", "0.3", "0.45"), "wrong"),
        (("", "0.7", "0.583"), "wrong"),
        (("-0.7", "0.3", "1.05/1"), "wrong"),
        (("3/2", "0.3", "0.5"), "wrong"),
        (("0", "0", "0"), "wrong"),
        (("1", "1", "1"), "wrong"),
        (("0", "0.3", "0"), "wrong"),
        (("0.3", "0.3", "0.3"), "follow_through"),  # recall given for precision
        (("0.5", "0.5", "0.5"), "follow_through"),
        (("0.8", "0.8", "0.8"), "wrong"),
        (("0.8", "0.801", "0.8"), "wrong"),
        (("0.6", "0.64", "0.62"), "review"),
        (("0.7 or 0.8", "0.3", "0.42"), "review"),
        (("0.7 or 0.8", "0.3", "0.9"), "wrong"),
    ],
)
def test_f1_follows_from_the_students_own_precision_and_recall(typed, verdict):
    assert verdicts(F1, *typed)[-1] == verdict


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (("2.8", "0.943"), "follow_through"),
        (("0", "0.5"), "wrong"),
        (("100", "1"), "wrong"),
        (("100", "0.9999"), "review"),
        (("10^900", "1"), "wrong"),
    ],
)
def test_a_saturated_sigmoid_earns_nothing_unseen(typed, verdict):
    assert verdicts(LOGISTIC, *typed)[-1] == verdict


def test_working_from_an_accepted_rounding_is_correct():
    loss = place(LIBRARY.question("cross-entropy"), logits=[-2.85, 0.86, 0.28], true_class=1)
    assert verdicts(loss, "0.015", "4.200") == ["correct", "correct"]
    assert verdicts(loss, "0.01545", "4.200") == ["correct", "correct"]  # rounded only for the next step
    assert verdicts(loss, "0.01545", "4.250") == ["correct", "wrong"]


def test_a_convenient_value_follows_through_unseen_only_if_a_known_slip_gives_it():
    assert verdicts(LOGISTIC, "1", "0.731") == ["wrong", "follow_through"]  # the bias was left out
    other = place(LIBRARY.question("logistic-output"), weights=[2], x=[1], bias=0.5)
    assert verdicts(other, "1", "0.731") == ["wrong", "review"]


def test_any_route_that_the_question_names_is_followed():
    ratio = place(LIBRARY.question("softmax-ratio"), z_a=4, z_b=3, p_a=0.38, times=2)
    assert verdicts(ratio, "2.718", "0.140", "1.692")[-1] == "correct"  # ln(2 * 0.38 / 0.140)
    assert verdicts(ratio, "2.718", "0.2", "1.335")[-1] == "follow_through"
    assert verdicts(ratio, "2.718", "", "1.335")[-1] == "wrong"
    assert verdicts(ratio, "1.5", "", "1.099")[-1] == "follow_through"  # ln(2 * 1.5)


def test_a_route_that_does_not_give_the_key_earns_nothing():
    parts = '[parts.x]\nask = "?"\nanswer = "3"\n[parts.y]\nask = "?"\nanswer = "6"\nroutes = ["{}"]'
    assert verdicts(place(make_question(parts.format("2 * x"))), "4", "8")[-1] == "follow_through"
    assert verdicts(place(make_question(parts.format("5 * x"))), "4", "20")[-1] == "wrong"


def test_a_known_slip_is_not_charged_twice_for_giving_only_zeros_and_ones():
    words = place(
        make_question("""
        [parts.x]
        ask = "?"
        kind = "list"
        answer = "[2, 0, 1]"
        mistakes.presence_only = { answer = "[1, 0, 1]", feedback = "Count them." }
        [parts.z]
        ask = "?"
        answer = "dot([1.5, 2, 0.25], x)"
        """)
    )
    assert verdicts(words, "1, 0, 1", "1.75") == ["wrong", "follow_through"]


def test_rounding_never_makes_zero_right():
    metrics = place(LIBRARY.question("confusion-metrics"), tp=500, fn=2, fp=2, tn=496)
    assert verdicts(metrics, "1", "0") == ["correct", "wrong"]


def test_a_mistake_is_named_on_the_students_own_numbers_too():
    assert mark(F1, "0.5", "0.3", "0.4")[-1].mistake == "plain_mean"
    assert mark(F1, "0.7", "0.3", "0.5")[-1].mistake == "plain_mean"


def test_credit_runs_down_a_chain_and_through_named_values():
    results = mark(place(make_question(CHAIN)), "3.333", "334.333", "668.667")
    assert [(each.verdict, each.marks) for each in results] == [
        ("partial", Fraction(1, 4)),
        ("follow_through", Fraction(1, 2)),
        ("follow_through", 1),
    ]


def test_an_answer_that_fits_two_mistakes_claims_neither():
    twins = "\n".join(f'mistakes.{name} = {{ answer = "2", feedback = "No." }}' for name in "mn")
    (result,) = mark(place(make_question(f'[parts.x]\nask = "?"\nanswer = "1"\n{twins}')), "2")
    assert (result.verdict, result.mistake) == ("wrong", None)


SOFTMAX = place(LIBRARY.question("softmax-probabilities"), logits=[1, 1.5, 2.5])
COUNTS = place(
    make_question("""
    [parts.tp]
    ask = "?"
    kind = "count"
    answer = "54"
    [parts.fp]
    ask = "?"
    kind = "count"
    answer = "tp / 0.6 - tp"
    """)
)


@pytest.mark.parametrize("typed", ["43", "42.7", "42.67", "42.667", "128/3"])
def test_a_count_from_a_wrong_answer_may_be_rounded_or_not(typed):
    assert verdicts(COUNTS, "64", typed) == ["wrong", "follow_through"]


def test_a_count_is_otherwise_exact():
    assert verdicts(COUNTS, "64", "44")[-1] == "wrong"
    assert verdicts(COUNTS, "63", "43")[-1] == "wrong"
    assert verdicts(COUNTS, "54", "36.2")[-1] in ("wrong", "review")


def test_a_step_that_comes_out_easy_by_chance_is_not_wrong():
    assert verdicts(LOGISTIC, "0.659", "0.659") == ["wrong", "review"]
    assert verdicts(COUNTS, "2", "1") == ["wrong", "review"]


def test_a_note_names_only_the_answers_that_it_is_about():
    assert mark(F1, "0.7", "0.3", "0.42")[-1].note == "The right step from your answer to Q1a."
    assert (
        mark(F1, "0.7 or 0.8", "0.3", "0.42")[-1].note == "It may follow from Q1a, which is not marked yet."
    )


def test_another_route_does_not_reward_the_same_mistake_made_again():
    assert [x.mistake for x in mark(SOFTMAX, "0.2", "0.3", "0.5")] == ["no_exp"] * 3
    assert verdicts(SOFTMAX, "0.2", "0.231", "0.569")[-1] == "follow_through"


def test_an_exam_issued_under_the_first_rules_keeps_that_reward():
    question = SOFTMAX.variant.question
    issued = replace(question, parts=tuple(replace(part, rules=1) for part in question.parts))
    assert verdicts(place(issued, logits=[1, 1.5, 2.5]), "0.2", "0.3", "0.5")[-1] == "follow_through"


def test_an_easy_step_that_is_also_a_named_mistake_does_not_score_unseen():
    parts = """
    [parts.a]
    ask = "?"
    answer = "8"
    mistakes.m = { answer = "4", feedback = "No." }
    [parts.b]
    ask = "?"
    answer = "4 / a"
    """
    assert verdicts(place(make_question(parts)), "4", "1")[-1] == "follow_through"
    named = parts + 'mistakes.same = { answer = "1", feedback = "No." }'
    assert verdicts(place(make_question(named)), "4", "1")[-1] == "review"

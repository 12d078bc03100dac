from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from scipy.stats import chisquare

from tests.bank.oracle import LIBRARY
from tests.questions import make_question, mark, place, verdicts

POOL = "options = [{}]".format(
    ", ".join(f'{{ text = "s{n}", correct = {str(n < 4).lower()}, group = "g{n % 8}" }}' for n in range(12))
)
NUMERIC_CHOICE = """
    kind = "choice"
    answer = "a / (a + b)"
    range = [0, 1]
    mistakes.high = { answer = "a / (a + b / 2)", feedback = "Too high." }
    mistakes.low = { answer = "a / (a + 2 * b)", feedback = "Too low." }
    [draw]
    a = "integer(10, 60)"
    b = "integer(10, 60)"
"""


def part(keys):
    return make_question('[parts.x]\nask = "?"\n' + keys)


def judged(keys, *answers):
    placed = place(part(keys))
    return [verdicts(placed, each)[0] for each in answers]


def test_a_count_is_exact_and_may_end_in_a_half():
    assert judged(
        'kind = "count"\nhalves = true\nanswer = "19.5"', "19.500", "39/2", "19 1/2", "19.501", "20"
    ) == [
        *["correct"] * 3,
        *["wrong"] * 2,
    ]


def test_undefined_is_the_answer_to_zero_over_zero_and_to_nothing_else():
    placed = place(LIBRARY.question("f1-score"), tp=0, fn=7, fp=0, tn=87)
    assert verdicts(placed, "undefined", "0", "0") == ["correct"] * 3
    assert verdicts(placed, "0", "undefined") == ["wrong"] * 2


def test_a_list_that_may_have_decimal_commas_is_not_called_wrong():
    keys = 'kind = "list"\nanswer = "[1.5, 2.5]"'
    assert judged(keys, "1,5,2,5", "1,5 2,5", "1, 2, 3") == ["review", "correct", "wrong"]


def test_a_tiny_irrational_key_keeps_its_size_and_sign():
    assert judged('answer = "-exp(-20)"', "-2.06e-9", "2.06e-9", "-2.06e-8") == ["correct", "wrong", "wrong"]


def test_labels_out_of_order_are_neither_right_nor_wrong_unseen():
    placed = place(
        make_question('[parts.x]\nask = "The point (FPR, TPR)?"\nkind = "list"\nanswer = "[[0.25, 0.8]]"')
    )
    right = ["FPR=0.25, TPR=0.8", "(FPR, TPR) = (0.25, 0.8)", "x = 0.25, y = 0.8", "P = (0.25, 0.8)"]
    doubtful = ["TPR=0.8, FPR=0.25", "TPR=0.25, FPR=0.8", "(TPR, FPR) = (0.25, 0.8)", "y=0.25, x=0.8"]
    doubtful += ["(0.25 TPR, 0.8 FPR)", "sun: 0.25, rain: 0.8"]
    assert [verdicts(placed, each)[0] for each in right + doubtful] == ["correct"] * 4 + ["review"] * 6


def test_a_list_that_may_be_a_calculation_or_lack_a_space_is_not_called_wrong():
    keys = 'kind = "list"\nanswer = "[-1.7, 1.6, 0.1]"'
    assert judged(keys, "-1.7 / 1.6 / 0.1", "-1.7 +1.6 +0.1") == ["review"] * 2
    assert judged('kind = "list"\nanswer = "[0, 2, 1, 1, 1]"', "0,2, 1,1,1") == ["review"]


def test_a_count_out_of_its_total_is_not_taken_for_a_ratio():
    typed = ["48 out of 134", "48 of 134", "48 / 134 pairs", "48/134", "96/2"]
    assert judged('kind = "count"\nanswer = "48"', *typed) == ["review"] * 3 + ["wrong", "correct"]


def test_with_no_tolerance_an_irrational_key_can_still_be_given():
    assert judged('answer = "sqrt(2)"\ntolerance = 0', "2/sqrt(2)", "1.41421356237") == ["correct", "wrong"]


def test_the_left_side_of_an_equation_is_not_thrown_away():
    keys = 'kind = "formula"\nvariables = ["u"]\nanswer = "2.5 - 1.5 * u"'
    assert judged(keys, "v = 2.5 - 1.5u", "2.5 - 1.5u = v", "v(u) = (5 - 3u)/2") == ["correct"] * 3
    unsolved = [
        "3u+2v-5=0",
        "3u + 2v = 5",
        "2v = 5 - 3u",
        "2v = 2.5 - 1.5u",
        "-v = 2.5 - 1.5u",
        "v^2 = 2.5 - 1.5u",
    ]
    assert judged(keys, *unsolved) == ["review"] * 6


def test_lists_and_points():
    assert judged(
        'kind = "list"\nanswer = "[1/3, 2]"', "0.333, 2", "[1/3; 2]", "2, 0.333", "0.333", "1/3, 2, 2"
    ) == [
        *["correct"] * 2,
        *["wrong"] * 3,
    ]
    points = 'kind = "list"\nordered = false\nanswer = "[[0, 0.5], [1, 1]]"'
    assert judged(points, "(1, 1), (0, 1/2)", "(1, 1), (0.5, 0)", "(1, 1), (1, 1)") == [
        "correct",
        "wrong",
        "wrong",
    ]


def test_items_with_overlapping_tolerances_are_paired_off_fairly():
    assert judged('kind = "list"\nordered = false\ntolerance = 1\nanswer = "[2, 4]"', "3, 1") == ["correct"]


def test_only_a_term_that_the_author_knows_is_called_wrong():
    keys = """kind = "term"\nanswer = "'recall'"\nsynonyms = { recall = ["hit rate"], precision = ["PPV"] }"""
    assert judged(keys, "Recall.", "the hit-rate", "ppv", "recal", "coverage") == [
        *["correct"] * 2,
        "wrong",
        *["review"] * 2,
    ]


def test_a_term_may_be_given_under_two_of_its_names_but_not_hedged():
    keys = """kind = "term"\nanswer = "'recall'"\nsynonyms = { recall = ["hit rate"], precision = ["PPV"] }"""
    assert judged(keys, "Recall (hit rate)", "hit rate, or recall", "precision / PPV", "recall or PPV") == [
        *["correct"] * 2,
        "wrong",
        "review",
    ]


def test_equivalent_formulas_are_correct():
    keys = 'kind = "formula"\nvariables = ["a", "b"]\nanswer = "2 * a / (2 * a + b)"'
    right = ["2a/(2a+b)", "a/(a + b/2)", "1 - b/(b+2a)", r"\frac{2a}{b+2a}"]
    assert judged(keys, *right, "a/(a+b)", "2b/(2b+a)", "2a/(2a+1.001b)", "2a/(2a+c)") == [
        *["correct"] * 4,
        *["wrong"] * 2,
        *["review"] * 2,
    ]


def test_a_formula_is_compared_over_its_whole_range():
    keys = 'kind = "formula"\nvariables = ["t"]\nrange = [-5, 5]\nanswer = "abs(t)"'
    assert judged(keys, "sqrt(t^2)", "t") == ["correct", "wrong"]


def test_a_single_choice_is_read_by_letter_or_text():
    placed = place(part(f'kind = "choice"\n{POOL}'))
    (key,) = placed.variant.keys
    right = key.answer.exact
    other = "A" if right != "A" else "B"
    text = next(option.text for option in key.options if option.correct)
    answers = (right.lower(), f"({right})", text, other, f"{right} and {other}")
    assert [verdicts(placed, each)[0] for each in answers] == [*["correct"] * 3, "wrong", "review"]


def test_multiple_choice_gives_partial_credit_and_nothing_for_ticking_everything():
    options = ", ".join(f'{{ text = "s{n}", correct = {str(n < 2).lower()} }}' for n in range(5))
    placed = place(part(f'kind = "multiple"\nshow = 5\nshuffle = false\noptions = [{options}]'))
    marks = [mark(placed, each)[0].marks for each in ("A and B", "a", "A,B,C", "A, C", "C", "ABCDE")]
    assert marks == [1, Fraction(1, 2), Fraction(1, 2), 0, 0, 0]


def ticks(right, rules):
    options = ", ".join(f'{{ text = "s{n}", correct = {str(n < right).lower()} }}' for n in range(5))
    question = part(f'kind = "multiple"\nshow = 5\nshuffle = false\noptions = [{options}]')
    return place(replace(question, parts=(replace(question.parts[0], rules=rules),)))


def test_one_wrong_tick_costs_half_however_many_options_are_right():
    for right in (1, 2, 3):
        assert mark(ticks(right, 2), ",".join("ABC"[:right] + "E"))[0].marks == Fraction(1, 2)
    assert [mark(ticks(4, 2), x)[0].marks for x in ("A,B,C,E", "A,B,C,D,E")] == [Fraction(1, 4), 0]


def test_an_exam_issued_under_the_first_rules_keeps_its_cost_of_a_wrong_tick():
    marks = [mark(ticks(2, 1), each)[0].marks for each in ("A,B,C", "A, C", "ABCDE")]
    assert marks == [Fraction(2, 3), Fraction(1, 6), 0]


def is_uniform(outcomes, kinds):
    counts = Counter(outcomes)
    return len(counts) == kinds and chisquare(list(counts.values())).pvalue > 0.001


def keys_of(keys, count=400):
    question = part(keys)
    return [place(question, seed).variant.keys[0] for seed in range(count)]


def test_a_pool_shows_one_of_a_group_and_the_right_option_anywhere():
    keys = keys_of(f'kind = "choice"\n{POOL}')
    assert is_uniform((key.answer.exact for key in keys), 4)
    assert all(len({option.statement % 8 for option in key.options}) == 4 for key in keys)
    assert is_uniform((len(key.answer.exact) for key in keys_of(f'kind = "multiple"\n{POOL}')), 2)


def test_neither_position_nor_rank_gives_a_numeric_choice_away():
    keys = keys_of(NUMERIC_CHOICE)
    ranks = (
        [x.correct for x in sorted(key.options, key=lambda x: float(x.text))].index(True) for key in keys
    )
    assert is_uniform(ranks, 4)
    assert is_uniform((key.answer.exact for key in keys), 4)
    assert all(key.mistakes for key in keys)


@pytest.mark.parametrize("seed", range(3))
def test_a_distractor_is_recorded_as_its_mistake(seed):
    placed = place(part(NUMERIC_CHOICE), seed)
    for name, answer in placed.variant.keys[0].mistakes.items():
        assert mark(placed, answer.exact)[0].mistake == name

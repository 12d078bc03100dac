"""Questions as a lecturer would write them, and the many honest ways to answer them."""

from dataclasses import replace

import pytest

from tests.questions import make_question, place, verdicts


def formula(answer, variables, more=""):
    return f'kind = "formula"\nanswer = "{answer}"\nvariables = {variables.split()}\n{more}'


ROUNDED_UP = "mistakes.up = { answer = 'ceil((n - 3) / s)', feedback = 'No.' }"

# Each has the wording, the part's keys, and then the answers that are correct, for review, and wrong.
QUESTIONS = {
    "leaves": (
        "",
        formula("2^d", "d"),
        "2^d ¦ 2**d ¦ 2*2^(d-1) ¦ L = 2^{d} ¦ 4^(d/2)",
        "2^k",
        "d^2 ¦ 2d ¦ 2^d-1",
    ),
    "depth": (
        "",
        formula("ceil(log2(n))", "n", "range = [2, 100]"),
        r"ceil(log2(n)) ¦ ⌈log₂ n⌉ ¦ \lceil \log_2 n \rceil ¦ ceiling(ln(n)/ln(2))",
        "floor(log2(n))+1",
        "log2(n) ¦ floor(log2(n))",
    ),
    "likelihood": (
        "",
        formula("p^y * (1 - p)^(1 - y)", "p y", "range = [0, 1]"),
        "p^y (1-p)^(1-y) ¦ p^y(1-p)^{1-y} ¦ exp(y ln(p) + (1-y) ln(1-p)) ¦ (1-p)(p/(1-p))^y",
        "py + (1-p)(1-y)",
        "p^(1-y) (1-p)^y ¦ p^y ¦ p(1-p)",
    ),
    "relu": (
        "",
        formula("max(0, z)", "z", "range = [-5, 5]"),
        "max(z,0) ¦ (z+|z|)/2 ¦ -min(0,-z)",
        "relu(z)",
        "z ¦ |z|",
    ),
    "hinge": (
        "",
        formula("max(0, 1 - y*s)", "y s", "range = [-2, 2]"),
        r"\max\{0, 1-ys\} ¦ 1-min(1, sy)",
        "",
        "1-ys",
    ),
    "no range": ("", formula("abs(x)", "x"), "|x| ¦ sqrt(x^2) ¦ max(x, -x)", "x", "-x"),
    "logarithm": ("", formula("ln(x^2)", "x"), "2ln(x) ¦ 2 ln(|x|)", "", "ln(x)^2"),
    "pairs": (
        "",
        formula("binomial(n, 2)", "n", "range = [2, 10]"),
        r"n(n-1)/2 ¦ n!/(2!(n-2)!) ¦ \binom{n}{2} ¦ factorial(n)/(2 factorial(n-2))",
        "nC2 ¦ C(n,2)",
        "n(n-1) ¦ n!/2 ¦ n^2/2",
    ),
    "orders": ("", formula("factorial(n) / factorial(n - 2)", "n", "range = [2, 9]"), "n(n-1)", "", "n!"),
    "width": (
        "",
        formula(
            "floor((n - 3) / s) + 1",
            "n s",
            "range = [3, 40]\n" + ROUNDED_UP,
        ),
        "floor((n-3)/s)+1 ¦ ⌊(n-3+s)/s⌋",
        "ceil((n-3)/s)",
        "(n-3)/s+1 ¦ floor((n-3)/s)",
    ),
    "halves": ("", formula("floor(n / 2)", "n", "range = [1, 30]"), "⌊n/2⌋", "ceil((n-1)/2)", "n/2"),
    "shape": (
        "A 21 by 21 image has 16 channels.",
        'kind = "list"\nanswer = "[19, 19, 16]"',
        "19, 19, 16 ¦ (19,19,16) ¦ 21-2, 21-2, 16 ¦ 19, 19, 16 channels",
        "19x19x16 ¦ 19 × 19 × 16 ¦ 19+19+16 ¦ 19x19, 16",
        "21, 21, 16 ¦ 19 ¦ 3*7, 21, 16",
    ),
    "percentage": (
        "What percentage of the items is right?",
        'answer = "54"\nrange = [0, 100]',
        "54 ¦ 54% ¦ 54,0 % ¦ 54 percent ¦ 27/50 = 54% ¦ 27/50*100 ¦ 27/50 x 100% ¦ 27/50*100 = 54% ¦ "
        r"0.54 = 54% ¦ 100-46 = 54% ¦ 100% - 46% ¦ 1 - 46% ¦ 54% of the items ¦ 54\% ¦ 27/50 (54%)",
        "0.54 ¦ 27/50 ¦ 54% or 46% ¦ 0.54%",
        "45% ¦ 46 ¦ 0.45",
    ),
    "stated %": ("How much?", 'answer = "250/2"\nunit = "%"', "125 ¦ 125% ¦ 5/4 = 125%", "1.25", "25%"),
    "% with no range": ("What percentage?", 'answer = "100/3"', "33.333", "33.333% ¦ 1/3", "30%"),
    "share": ("With 5% noise, what share?", 'answer = "0.54"', "54% ¦ 0.54", "", "54 ¦ 0.54%"),
    "nouns": (
        "Each of $k$ galaxies is 21 km away, at 3 m/s, or a million miles. How many spiral galaxies?",
        'answer = "42"',
        "42 km ¦ 42km ¦ 42 m/s ¦ 42 Galaxy ¦ 42 spiral galaxies in total ¦ 21 km + 21 km = 42 km",
        "42 yards ¦ 42k ¦ 42 million ¦ 42 M ¦ 42 pairs",
        "21 km",
    ),
    "stated unit": (
        "It is 42000 m.",
        'answer = "42"\nunit = "km"',
        "42 ¦ 42 km ¦ d = 2*21km",
        "42 m ¦ 42 km/h ¦ 42 km^2",
        "4 km",
    ),
    "area": ("", 'answer = "6"\nunit = "m²"', "6 m² ¦ 6 m^2 ¦ 6m2", "6 m", ""),
    "millions": ("", 'answer = "1.5"\nunit = "million"', "1.5 million ¦ 1.5", "1.5 thousand", ""),
    "list with unit": (
        "",
        'kind = "list"\nanswer = "[2, 3]"\nunit = "ms"',
        "2 ms, 3 ms ¦ 2ms 3ms",
        "2 s, 3 s",
        "",
    ),
    "root": (
        "",
        'answer = "4"',
        "sqrt[3]{64} ¦ √[3](64) ¦ root(16) ¦ sqrt[16]",
        "root(64,3) ¦ root3(64) ¦ log(81,3)",
        "",
    ),
    "term": (
        "",
        "kind = 'term'\nanswer = \"'recall'\"",
        "recall ¦ re-call",
        "-recall ¦ it is −recall ¦ √recall",
        "",
    ),
    "signed term": ("", "kind = 'term'\nanswer = \"'-log p'\"", "-log p", "log p", ""),
}


def placed(name):
    ask, keys, *_ = QUESTIONS[name]
    return place(make_question(f"[parts.it]\nask = '{ask or 'Find it.'}'\n{keys}"))


@pytest.mark.parametrize("name", QUESTIONS)
def test_verdicts_are_fair(name):
    question = placed(name)
    groups = zip(("correct", "review", "wrong"), QUESTIONS[name][2:], strict=True)
    fair = {typed: verdict for verdict, group in groups for typed in group.split(" ¦ ") if typed}
    fair[question.variant.keys[0].answer.exact] = "correct"
    given = {typed: verdicts(question, typed)[0] for typed in fair}
    assert {typed: verdict for typed, verdict in given.items() if verdict != fair[typed]} == {}


@pytest.mark.parametrize(("name", "typed"), [("no range", "x"), ("term", "-recall"), ("nouns", "42 pairs")])
def test_an_exam_issued_under_the_first_rules_keeps_them(name, typed):
    question = placed(name)
    variant = question.variant
    parts = tuple(replace(part, rules=1) for part in variant.question.parts)
    old = replace(variant, question=replace(variant.question, parts=parts))
    assert verdicts(replace(question, variant=old), typed) == ["correct"]

from fractions import Fraction

import pytest

from quizgen.formula import irrational
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import parse_formula
from quizgen.formula.steps import Working, result_latex

KNOWN = {"a": 6, "b": -2, "c": Fraction(1, 3), "w": (1, -3), "x": (2, 4)}


def working(source, **options):
    scope = Scope({"y": parse_formula(source)}, KNOWN)
    return "\n".join(Working(scope, {"c": r"\gamma"}, 3).steps("y", lambda value: 3, **options))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a / (a + 10)", r"y = \frac{a}{a + 10} = \frac{6}{6 + 10} = \frac{6}{16} = \frac{3}{8} = 0.375"),
        ("1 - c", r"y = 1 - \gamma = 1 - \frac{1}{3} = \frac{2}{3} \approx 0.667"),
        (
            "(a + 45) / 64 * 2",
            r"y = \frac{a + 45}{64} \cdot 2 = \frac{6 + 45}{64} \times 2 "
            r"= \frac{51}{32} = 1.59375 \approx 1.594",
        ),
        ("a - b", "y = a - b = 6 - (-2) = 8"),
        ("a - (b + 1)", "y = a - (b + 1) = 6 - (-2 + 1) = 7"),
        ("b^2", "y = b^{2} = (-2)^{2} = 4"),
        ("-b^2", "y = -b^{2} = -(-2)^{2} = -4"),
        ("(-b)^2", "y = (-b)^{2} = (-(-2))^{2} = 4"),
        ("(a^2)^3", "y = (a^{2})^{3} = (6^{2})^{3} = 46656"),
        ("c^2", r"y = \gamma^{2} = \left(\frac{1}{3}\right)^{2} = \frac{1}{9} \approx 0.111"),
        ("2 * (a + 1)", r"y = 2 \cdot (a + 1) = 2 \times (6 + 1) = 14"),
        (
            "dot(w, x)",
            r"y = w_{1} \cdot x_{1} + w_{2} \cdot x_{2} = 1 \times 2 + (-3) \times 4 = 2 - 12 = -10",
        ),
        ("2 * sum(v for v in x)", r"y = 2 \cdot (x_{1} + x_{2}) = 2 \times (2 + 4) = 12"),
        ("a if b > 0 else a + 1", "y = a + 1 = 6 + 1 = 7"),
        ("exp(b)", r"y = e^{b} = e^{-2} \approx 0.135"),
        ("a / 0", r"y = \frac{a}{0} = \frac{6}{0} = \text{undefined}"),
    ],
)
def test_working_shows_formula_numbers_and_result(source, expected):
    assert working(source) == expected


def test_working_can_start_from_the_numbers():
    assert working("a + 1", in_symbols=False) == "y = 6 + 1 = 7"


def solution(known=KNOWN, **sources):
    return Working(Scope({name: parse_formula(x) for name, x in sources.items()}, known), {}, 3)


def three(value):
    return 3


def test_a_value_is_carried_on_as_it_was_shown_and_nothing_is_rearranged():
    work = solution(z="[0.9, -1, 0.5]", S="sum(exp(v) for v in z)", p="exp(z[0]) / S", L="-ln(p) / 3")
    assert work.steps("S", None, False) == [
        r"S = e^{0.9} + e^{-1} + e^{0.5} \approx 2.45960 + 0.36788 + 1.64872 \approx 4.47620"
    ]
    assert work.steps("p", three, False, is_carried=True) == [
        r"p \approx \frac{e^{0.9}}{4.47620} \approx \frac{2.45960}{4.47620} \approx 0.54948 \approx 0.549"
    ]
    assert work.steps("L", three, False) == [
        r"L \approx \frac{-\ln(0.54948)}{3} \approx \frac{0.59878}{3} \approx 0.200"
    ]


def test_working_in_decimals_never_turns_to_fractions():
    work = solution(y="0.36 / 0.42", t="y + 1")
    assert work.steps("y", None, False) == [r"y = \frac{0.36}{0.42} \approx 0.85714"]
    assert work.steps("t", three, False) == [r"t \approx 0.85714 + 1 \approx 1.857"]


def test_a_long_fraction_gives_way_to_its_decimal():
    assert working("43 / 67 + 9 / 11", in_symbols=False) == (
        r"y = \frac{43}{67} + \frac{9}{11} = \frac{1076}{737} \approx 1.460"
    )
    assert (
        working("43 / 67 + 9 / 110", in_symbols=False) == r"y = \frac{43}{67} + \frac{9}{110} \approx 0.724"
    )
    assert result_latex(Fraction(15571, 24570), 3) == r"\approx 0.634"
    assert result_latex(Fraction(27, 28), 3) == r"\frac{27}{28} \approx 0.964"


def test_a_number_that_the_text_rounded_keeps_its_places_if_it_has_a_spare_one():
    work = solution(u="ln(2)", v="ln(3)", y="u + v")
    work.numbers.note(work._scope["u"], 4)
    work.numbers.note(work._scope["v"], 1)
    assert work.steps("y", three, False) == [r"y \approx 0.6931 + 1.09861 \approx 1.792"]


def test_a_list_is_worked_an_item_to_a_line_and_ends_in_decimals():
    assert working("[exp(v) / 3 for v in w]").splitlines() == [
        r"y_{1} = \frac{e^{w_{1}}}{3} = \frac{e^{1}}{3} \approx 0.906",
        r"y_{2} = \frac{e^{w_{2}}}{3} = \frac{e^{-3}}{3} \approx 0.017",
        r"y \approx (0.906, 0.017)",
    ]
    assert working("softmax(x)").endswith(r"(2, 4)) \approx (0.119, 0.881)")


def test_long_lists_and_sums_stay_short():
    first, second, whole = working("[k / 7 for k in range(1, 15)]", in_symbols=False).splitlines()
    assert (first, second) == (r"y_{1} = \frac{1}{7} \approx 0.143", r"y_{2} = \frac{2}{7} \approx 0.286")
    assert whole.count(r"\\") == 2
    assert working("sum(k^2 for k in range(1, 101))", in_symbols=False) == (
        r"y = 1^{2} + 2^{2} + 3^{2} + \ldots + 100^{2} = 1 + 4 + 9 + \ldots + 10000 = 338350"
    )


def test_a_formula_in_letters_keeps_its_order():
    letters = {name: irrational.symbol(name) for name in "ab"}
    work = solution(letters, n="b + a", y="b / n", t="n - a")
    assert work.steps("y", None) == [r"y = \frac{b}{n} = \frac{b}{b + a}"]
    assert work.steps("t", None) == ["t = n - a = b + a - a = b"]

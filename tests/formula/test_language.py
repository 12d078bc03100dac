import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from quizgen.formula.arithmetic import approximate
from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import Scope
from quizgen.formula.irrational import to_sympy
from quizgen.formula.parse import Graph, parse_formula
from quizgen.formula.printing import exact_text, latex
from quizgen.formula.values import UNDEFINED, FormulaError
from quizgen.reading import Context, read_number
from quizgen.support.numbers import fixed


def value(source, stream=None, **known):
    return Scope({}, known, stream).evaluate(parse_formula(source))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1e-3 * 1_000", 1),
        ("1 + 2^3", 9),
        ("-2^2", -4),
        ("2^-2", Fraction(1, 4)),
        ("'a^b'", "a^b"),
        ("[7 // 2, 7 % 2]", (3, 1)),
        ("[round(2.5), round(-2.5), round(0.125, 2), round(149, -2)]", (3, -3, Fraction(13, 100), 100)),
        ("[sqrt(16/9), 8^(1/3), log2(1/8), log10(1000), ln(e^2)]", (Fraction(4, 3), 2, -3, 3, 2)),
        ("sum(softmax([0.3, 1, -2]))", 1),
        ("sqrt(2)^2 == 2 and exp(1) < pi", True),
        ("1 < 2 < 2", False),
        ("[x * y for x in [1, 2] for y in [3, 4] if x != 1]", (6, 8)),
        ("[a - b for a, b in zip([5, 6], [1, 3])]", (4, 3)),
        ("sum(x > 1 for x in [1, 2, 3])", 2),
        ("[1, 2, 3][::-1][0]", 3),
        ("[0] * 2 + [1]", (0, 0, 1)),
        ("{'items': 4}.items", 4),
        ("sorted([pi, 3, e])[1]", 3),
        ("[argmax([1, 5, 5]), argmin([2, 1]), count([1, 1, 2], 1), index([4, 5], 5)]", (1, 1, 2, 1)),
        ("[unique([2, 1, 2]), cumsum([1, 2, 3]), flatten([[1], [2]])]", ((2, 1), (1, 3, 6), (1, 2))),
        ("transpose([[1, 2], [3, 4]])", ((1, 3), (2, 4))),
        ("[mean([1, 2]), prod([2, 3]), dot([1, 2], [3, 4])]", (Fraction(3, 2), 6, 11)),
        ("[binomial(5, 2), factorial(4), gcd(12, 18), floor(-0.5), ceil(e), abs(-2)]", (10, 24, 6, -1, 3, 2)),
        ("join(split('a b c'), ', ', ' and ') + text(0.50)", "a, b and c0.5"),
        ("[sin(pi / 6), cos(0), tan(pi / 4)]", (Fraction(1, 2), 1, 1)),
    ],
)
def test_formulas_are_exact(source, expected):
    assert value(source) == expected


@pytest.mark.parametrize(
    "source",
    ["0/0", "1/0", "ln(0)", "ln(-1)", "sqrt(-4)", "0^-1", "1 + 0/0", "max(1, 0/0)", "1 if 0/0 > 1 else 2"],
)
def test_what_has_no_value_is_undefined(source):
    assert value(source) is UNDEFINED


def test_digits_that_cancel_are_not_lost():
    assert math.isclose(approximate(value("1 - sigmoid(200)")), math.exp(-200), rel_tol=1e-12)
    assert math.isclose(approximate(value("-ln(softmax([300, 0])[0])")), math.exp(-300), rel_tol=1e-12)


@pytest.mark.parametrize(
    "source",
    [
        "9^9^9^9",
        "1e999999999",
        "10^999 * 10^999",
        "exp(exp(exp(100)))",
        "e^(10^100)",
        "pi^(10^9)",
        "12^(999999/1000000)",
        "exp(ln(12) * 999999/1000000)",
        "factorial(10^9)",
        "binomial(10^9, 10^8)",
        "round(1/3, 10^9)",
        "range(10^12)",
        "[0] * 10^12",
        "'a' * 10^12",
        "[[0] * 5000] * 5000",
        "[a for a in range(9999) for b in range(9999) if a < 0]",
        "join(range(9999), join(range(9999)))",
        "(" * 1000 + "1" + ")" * 1000,
        "-" * 3000 + "1",
        "1+" * 5000 + "1",
    ],
    ids=lambda source: source[:30],
)
def test_unbounded_work_is_refused(source):
    with pytest.raises(FormulaError):
        value(source)


@pytest.mark.parametrize(
    "source",
    [
        "__import__('os')",
        "().__class__",
        "'a'.upper()",
        "open('x')",
        "(lambda: 1)()",
        "f'{1}'",
        "(x := 1)",
        "[1, 2][5]",
        "[1, 2][0:1, 0]",
        "sum(*[1])",
        "b'a'",
        "1j",
        "None",
        "1 & 2",
        "'\\frac'",
        "sigmoid('1 + 1')",
    ],
)
def test_python_is_out_of_reach(source):
    with pytest.raises(FormulaError):
        value(source)


WORDS = [
    "1",
    "0",
    "2.5",
    "-",
    "+",
    "*",
    "/",
    "^",
    "(",
    ")",
    "[",
    "]",
    ",",
    "exp(",
    "ln(",
    "sum(",
    "max(",
    "e",
    "'a'",
]


@given(st.lists(st.sampled_from([*WORDS, " if ", " else ", " for x in ", "x", "<", ":", "."]), max_size=14))
def test_any_text_gives_a_value_or_a_formula_error(words):
    with suppress(FormulaError):
        assert value("".join(words)) is not None


LEAVES = st.sampled_from(["1", "2", "3/7", "0.25", "(-1.5)", "e", "pi"])
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("({}) {} ({})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}({})".format, st.sampled_from(["exp", "ln", "sqrt"]), inner)
        | st.builds("({})^{}".format, inner, st.sampled_from(["2", "(-1)", "(1/3)", "(-3/2)"]))
    ),
    max_leaves=5,
)


@given(EXPRESSIONS)
def test_irrational_values_agree_with_sympy_and_their_exact_text_reads_back(source):
    try:
        result = value(source)
    except FormulaError:
        return
    if result is UNDEFINED:
        return
    reference = sympy.sympify(source, {"e": sympy.E}, rational=True).evalf(40, chop=1e-200)
    number = approximate(result)
    assert abs(sympy.Rational(number) - reference) <= abs(reference) * 1e-25
    typed = read_number(exact_text(result), Context()).value
    assert abs(typed - number) <= abs(number) / 10**20


def test_printing():
    assert [fixed(Fraction(x), 2) for x in ("0.125", "-0.125", "-0.001", "3")] == [
        "0.13",
        "-0.13",
        "0.00",
        "3.00",
    ]
    assert exact_text(value("softmax([2, 1, 0])[0]")) == "exp(2)/(1 + e + exp(2))"
    assert latex(value("[1/3, 1/4, exp(-1.5)]")) == r"\left(\frac{1}{3}, 0.25, e^{-1.5}\right)"
    assert latex(value("[0.3 * e, 6 * e, e / 3]")) == r"\left(0.3 e, 6 e, \frac{e}{3}\right)"


def test_a_circle_of_definitions_is_named():
    with pytest.raises(FormulaError, match=r"a -> b -> a"):
        Graph({"a": parse_formula("b + 1"), "b": parse_formula("a")})


def test_a_stream_never_changes():
    # A seed must give the same sheets in every release, and with every numpy.
    stream = Stream("seed", "student", "00123")
    assert [stream.below(1000) for _ in range(4)] == [473, 876, 676, 743]


@pytest.mark.parametrize(
    ("source", "outcomes"),
    [
        ("integer(2, 10, 4)", 3),
        ("decimal(-0.2, 0.2, 0.1)", 5),
        ("choice([1, 2, 3])", 3),
        ("chance(0.5)", 2),
        ("shuffle([1, 2, 3])", 6),
        ("sample([1, 2, 3, 4], 2)", 12),
        ("partition(8, 3, 2)", 6),
    ],
)
def test_random_functions_are_uniform(source, outcomes):
    stream = Stream("uniform")
    counts = Counter(value(source, stream) for _ in range(1200))
    assert len(counts) == outcomes
    assert chisquare(list(counts.values())).pvalue > 0.001


@given(st.fractions(0, 500, max_denominator=500))
def test_the_short_cut_for_square_roots_gives_what_sympy_does(x):
    assert to_sympy(value("sqrt(x)", x=x)) == sympy.sqrt(sympy.Rational(x))


@given(EXPRESSIONS)
def test_estimates_agree_with_exact_values(source):
    formula = parse_formula(source)
    with suppress(FormulaError):
        exact, estimated = (Scope({}, {}, is_exact=flag).evaluate(formula) for flag in (True, False))
        if exact is not UNDEFINED and estimated is not UNDEFINED:
            assert abs(approximate(estimated) - approximate(exact)) <= (1 + abs(approximate(exact))) / 10**15

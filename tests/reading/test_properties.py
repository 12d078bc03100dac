"""Any value in any supported form reads back, and no text makes a reader fail."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from quizgen.formula.printing import exact_text, latex
from quizgen.reading import Context, Unsure, read_formula, read_number, read_numbers, read_picks, read_term

OPTIONS = ["0.5", "Recall rises", "$\\frac{1}{3}$", "a, b"]
READERS = {
    "number": lambda text, context: read_number(text, context),
    "list": lambda text, context: read_numbers(text, context, 1),
    "points": lambda text, context: read_numbers(text, context, 2),
    "picks": lambda text, context: read_picks(text, OPTIONS),
    "term": lambda text, context: read_term(text),
    "formula": lambda text, context: read_formula(text, ["x", "TP", "w_1"], context),
}
CONTEXTS = [
    Context(),
    Context(",", Fraction(0), Fraction(1), "e"),
    Context(".", Fraction(0), None, 2, whole=True),
]
RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
ZEROS = "0０٠۰०০๐𝟎"
FRAMES = [
    "{}",
    " {} ",
    "= {}",
    "≈{}",
    "P(y=1|x) = {}",
    "b) {}",
    "The answer is {}.",
    "{} (rounded)",
    "\u200e{}\u202c",
]
FRAGMENTS = [
    *"0123456789.,;:+-*/^()[]{}|%!=≈ \n$_'½²·√×exπ",
    *("0.5", "1,040", "ln", "log", "exp", "max", "sin", "TP", " or ", " so ", " is ", "undefined", "Mar"),
    *("\\frac", "\\sqrt", "\\overline", "\\begin", "one ", " half", " pairs", "A", "b)", "1e9", "\u0305"),
]

fractions = st.fractions(-(10**6), 10**6, max_denominator=10**4)
decimals = st.builds(
    lambda n, places: Decimal(n).scaleb(-places), st.integers(-(10**9), 10**9), st.integers(0, 12)
)


def scientific(value, times):
    figures, exponent = f"{value:e}".split("e")
    return figures + times(str(int(exponent)))


DECIMAL_FORMS = [
    lambda value: f"{value:f}",
    lambda value: f"{value:E}",
    lambda value: f"{value * 100:f}%",
    lambda value: f"{value * 1000:f} ‰",
    lambda value: f"{value:,.13f}",
    lambda value: f"{value:,.13f}".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value:,.13f}".translate(str.maketrans(",.", "\u202f,")),
    lambda value: scientific(value, lambda exponent: "×10" + exponent.translate(RAISED)),
    lambda value: scientific(value, lambda exponent: f" x 10^{exponent}"),
    lambda value: scientific(value, lambda exponent: f"\\cdot 10^{{{exponent}}}"),
]
FRACTION_FORMS = [
    lambda n, d: f"{n}/{d}",
    lambda n, d: f"{n} ÷ {d}",
    lambda n, d: f"$\\dfrac{{{n}}}{{{d}}}$",
    lambda n, d: f"{n}/{d} = {n / d:.9f}",
    lambda n, d: f"{n}/({d - 1}+1)",
    lambda n, d: f"{'-' * (n < 0)}{abs(n) // d} {abs(n) % d}/{d}" if 0 < abs(n) % d < 100 else f"{n}/{d}",
]


def disguised(text, zero, minus, frame):
    digits = {ord("0") + n: ord(zero) + n for n in range(10)}
    return frame.replace("{}", text.translate(digits).replace("-", minus))


disguises = st.tuples(st.sampled_from(ZEROS), st.sampled_from("-−–"), st.sampled_from(FRAMES))


@settings(max_examples=500)
@given(decimals, st.sampled_from(DECIMAL_FORMS), disguises)
def test_decimals_read_back(value, form, disguise):
    assert read_number(disguised(form(value), *disguise), Context()).value == Fraction(value)


@settings(max_examples=500)
@given(fractions, st.sampled_from(FRACTION_FORMS), disguises)
def test_fractions_read_back(value, form, disguise):
    assume(disguise[0] != "۰")  # in Persian a slash is also the decimal mark, so that goes to review
    assert read_number(disguised(form(*value.as_integer_ratio()), *disguise), Context()).value == value


@given(decimals)
def test_a_settled_decimal_comma_reads_back(value):
    assert read_number(f"{value:f}".replace(".", ","), Context(",")).value == Fraction(value)


@settings(max_examples=300)
@given(st.data(), st.integers(1, 3), st.sampled_from([None, ".", ","]))
def test_list_keys_read_back(data, width, mark):
    items = tuple(data.draw(st.lists(st.tuples(*[fractions] * width), min_size=1, max_size=6)))
    key = exact_text(items if width > 1 else tuple(item for (item,) in items))
    assert read_numbers(key, Context(mark), width).items == items


X, TP = sympy.symbols("x TP")
leaves = st.sampled_from([X, TP, sympy.E, sympy.pi]) | st.builds(
    sympy.Rational, st.integers(1, 30), st.integers(1, 6)
)
expressions = st.recursive(
    leaves,
    lambda inner: (
        st.builds(sympy.Add, inner, inner)
        | st.builds(sympy.Mul, inner, inner)
        | st.builds(lambda a, b: a - b, inner, inner)
        | st.builds(lambda a, b: a / b, inner, leaves)
        | st.builds(lambda a, b: 1 / (a + sympy.exp(-b)), leaves, leaves)
        | st.builds(sympy.Pow, leaves, leaves)
        | st.builds(sympy.log, leaves)
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(expressions, st.sampled_from([exact_text, latex, str, sympy.latex]))
def test_formulas_agree_with_sympy(expression, printer):
    assume(not expression.is_Rational)
    reading = read_formula(printer(expression), ["x", "TP"], Context(log_base="e"))
    expected = expression.evalf(60, subs={X: sympy.Rational(7, 3), TP: sympy.Rational(2, 11)})
    value = reading.at({"x": Fraction(7, 3), "TP": Fraction(2, 11)})
    assert abs(value - expected) <= abs(expected) / 10**30


@given(st.lists(expressions, min_size=2, max_size=2), st.integers(1, 2))
def test_irrational_list_keys_read_back(formulas, width):
    values = tuple(formula.subs({X: sympy.sqrt(2), TP: sympy.log(3)}) + sympy.E for formula in formulas)
    assume(not any(value.is_Rational for value in values))
    reading = read_numbers(exact_text(values if width == 1 else (values,)), Context(), width)
    assert [float(x) for item in reading.items for x in item] == pytest.approx(list(map(float, values)))


def read_every_way(text, context):
    for read in READERS.values():
        reading = read(text, context)
        if isinstance(reading, Unsure):
            assert reading.reason
            assert not any(isinstance(read(other, context), Unsure) for other in reading.suggestions)


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.sampled_from(CONTEXTS))
def test_any_text_gets_a_reading(text, context):
    read_every_way(text, context)


@pytest.mark.parametrize("fragment", FRAGMENTS)
def test_one_fragment_repeated_to_the_limit(fragment):
    for text in (fragment * 500, f"1{fragment}" * 250):
        read_every_way(text[:499] + "1", Context())


def test_inputs_that_fuzzing_found(data):
    for text in json.loads((data / "fuzzed-answers.json").read_text(encoding="utf-8")):
        for context in CONTEXTS:
            read_every_way(text, context)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    "text", ["9" * 2**20, "(" * 10_000 + "1" + ")" * 10_000], ids=["megabyte", "brackets"]
)
def test_past_the_length_limit(reader, text):
    assert "longer than" in READERS[reader](text, Context()).reason


@pytest.mark.parametrize("reader", ["number", "list", "formula"])
@pytest.mark.parametrize("text", ["9^9^9^9", "(" * 240 + "1" + ")" * 240, "(9!)!", "\\sqrt" * 90 + "2"])
def test_past_the_other_limits(reader, text):
    assert "too" in READERS[reader](text, Context()).reason

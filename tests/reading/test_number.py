"""Answers that have one clear meaning."""

import json
import math
from decimal import ROUND_DOWN, localcontext
from fractions import Fraction

import pytest
import sympy

from quizgen.reading import Blank, Context, Number, Unsure, is_blank, read_number
from tests.reading.tables import cases

NOUNS = "bit nats symbol sample pairs ordered picture pound x-ray leaf false positives negatives parameters"
WORDED = Context(nouns=frozenset(NOUNS.split()))
SHARE = Context(low=Fraction(0), high=Fraction(1))

EXACT = {
    "0.964": r"""
        .964 ¦ ,964 ¦ +0.964 ¦ 00.964 ¦ 0.9640 ¦ 0,964 ¦ 0·964 ¦ 0. 964 ¦ 0 .964 ¦ 0.964. ¦ 0.964, ¦ 0.964;
        0.964! ¦ 0.964? ¦ 0.964... ¦ 0.964… ¦ 0.964.. ¦ ０．９６４ ¦ 0。964 ¦ ٠٫٩٦٤ ¦ ۰٫۹۶۴ ¦ ०.९६४ ¦ ๐.๙๖๔
        𝟎.𝟗𝟔𝟒 ¦ '0.964 ¦ "0.964" ¦ “0.964” ¦ ="0.964" ¦ **0.964** ¦ `0.964` ¦ (0.964) ¦ [0.964] ¦ {0.964}
        96.4% ¦ 96,4 % ¦ 96.4％ ¦ ٩٦٫٤٪ ¦ %96,4 ¦ 96.4 percent ¦ 96.4 per cent ¦ 96,4 Prozent ¦ 964‰
        9.64e-1 ¦ 9.64E-01 ¦ 9,64E-01 ¦ 964e-3 ¦ 9.64×10⁻¹ ¦ 9.64 x 10^-1 ¦ 9.64X10^(-1) ¦ 9.64*10**-1
        9.64·10^-1 ¦ 9.64ᴇ-1 ¦ 9.64⏨-1 ¦ 9.64 E-1 ¦ 9.64\times10^{-1} ¦ $0.964$ ¦ $$0.964$$ ¦ \(0.964\)
        \boxed{0.964} ¦ 96.4\% ¦ 96.4\,\% ¦ 0{,}964 ¦ \approx 0.964 ¦ \mathbf{0.964} ¦ \text{P} = 0.964
        ≈0.964 ¦ ~ 0.964 ¦ ~=0.964 ¦ ≒0.964 ¦ = 0.964 ¦ → 0.964 ¦ -> 0.964 ¦ => 0.964 ¦ ∴ 0.964
        about 0.964 ¦ approx. 0.964 ¦ Approximately 96.4% ¦ ca. 0,964 ¦ I think 0.964 ¦ it's 0.964
        P=0.964 ¦ p_1: 0.964 ¦ p₁ = 0.964 ¦ F1:0.964 ¦ F_1 = 0.964 ¦ $F_{1} = 0.964$ ¦ F1-score: 0.964
        P(y=1|x) = 0.964 ¦ P(y = 1 | x): 0.964 ¦ P(X > 3) = 0.964 ¦ P(not spam) = 0.964 ¦ E = 0.964
        \hat{y} = 0.964 ¦ ŷ≈0.964 ¦ σ(3.29) = 0.964 ¦ sigmoid(3.29) ≈ 0.964 ¦ R^2 = 0.964 ¦ R² = 0.964
        precision 0.964 ¦ Precision is 0.964. ¦ The precision is about 0.964 ¦ The answer is 0.964
        Answer: 0.964 ¦ ans 0.964 ¦ Final answer = 0.964 ¦ точность = 0,964 ¦ 精度：0.964 ¦ Précision : 0,964
        class 1: 0.964 ¦ true positive rate = 0.964 ¦ negative predictive value = 0.964 ¦ P ~ 0.964
        a) 0.964 ¦ (a) 0.964 ¦ a. 0.964 ¦ Q1a: 0.964 ¦ Q1a 0.964 ¦ Q1a) 0.964 ¦ 1a) 0.964 ¦ 1) 0.964 ¦ • 0.964
        Q1a = 0.964 ¦ a) P = 0.964 ¦ 0.964 (3dp) ¦ 0.964 3 d.p. ¦ 0.964 to 3 decimal places ¦ 0.964 (3 s.f.)
        0.964 (rounded) ¦ 0.964 (rounded to 3 places) ¦ 0.964, rounded ¦ 0.964 approx ¦ 0.964 (precision)
        0.964 (see my working) ¦ 0.964 [3 sig figs] ¦ 0.964 or so ¦ 0.964ish ¦ 0.964 :) ¦ 0.964 ✓
        0.964 because 27 of the 28 are right ¦ 0.964, which is high ¦ 0.964 = precision ¦ 96.4% precision
        0.964 (class 1) ¦ 0.964 for class 1 ¦ 0.964 (F1) ¦ p1 0.964 ¦ 0.964 - precision ¦ 0.964 (natural log)
        approximately equal to 0.964 ¦ 0.964 bits/symbol ¦ 0.964 nats per sample ¦ 0.964 (TP/(TP+FP))
        My answer is 0.964 ¦ 0.964 is my answer ¦ Ans. 0.964 ¦ area under the curve = 0.964
        accuracy (%) = 96.4% ¦ H = -Σ p log2 p = 0.964 ¦ point nine six four
        1. 0.964 ¦ $0.964 ¦ 0,964 € ¦ z = 3.29 => p = 0.964 ¦ z = 3.29; σ(z) = 0.964
        0.964 (96.4%) ¦ 0.964(96.4%) ¦ 96.4% (0.964) ¦ 0.964 or 96.4% ¦ 0.964 = 96.4% ¦ 0.964, i.e. 96.4%
        0.964 ≈ 0.96 ¦ 0.964 ≈ 96% ¦ 0.964 (≈ 0.96) ¦ 0.964 ≈ 1 ¦ zero point nine six four
    """,
    "27/28": r"""
        27 / 28 ¦ 27 /28 ¦ 27⁄28 ¦ 27∕28 ¦ ２７／２８ ¦ ²⁷⁄₂₈ ¦ (27)/(28) ¦ 54/56 ¦ 27.0/28.0 ¦ 27./28
        +27/28
        27 out of 28 ¦ 27 of 28 ¦ 27 in 28 ¦ 27 over 28 ¦ 27 divided by 28 ¦ 27/[27+1] ¦ 27/{27+1} ¦ 1–1/28
        \dfrac{27}{27+1} ¦ {27 \over 28} ¦ \left(\frac{27}{28}\right) ¦ 27 \div 28 ¦ 27*28^-1 ¦ 28分の27
        27/28 (0.964) ¦ 0.964 (27/28) ¦ 27/28 (96.4%) ¦ 27/28 (= 0.964) ¦ 27/28 (approx 0.96) ¦ 27/28=
        27/28 = 0.96 ¦ 27/28=0.9642 ¦ 27/28 → 0.964 ¦ 27/28 or 0.964 ¦ 27/28, 0.964 ¦ 27:28 = 0.964
        27/28 = 0.964285714... = 96.43% ¦ 27/28*100 = 96.4% ¦ 27/28 × 100% = 96.4% ¦ 27/28 so 0.964
        P = TP/(TP+FP)⏎= 27/(27+1)⏎= 0.964 ¦ 27/28⏎0.964 ¦ Precision:⏎27/28 ¦ 27/28 = 0.964 (3 d.p.)
        TP=27⏎FP=1⏎P=27/28=0.964
        TP = 27, FP = 1, so P = 27/28 ¦ TP = 27; FP = 1; answer: 27/28 ¦ \frac{TP}{TP+FP} = \frac{27}{28}
        P &= \frac{27}{28} \\ &\approx 0.964 ¦ 27/28 = 0.964 (96.4%) ¦ 96 3/7 % ¦ 27/50 ÷ (28/50)
    """,
    "3/8": r"""
        ⅜ ¦ 3/8 = 0.4 ¦ 3/8 = 0.37 ¦ 3/8 ≈ 0.38 ¦ 37½% ¦ three eighths ¦ 2·3/(2·3+3+7) ¦ 2x3/(2x3+3+7)
        2(0,5)(0,3)/(0,5+0,3) ¦ 2/(1/0.5+1/0.3) ¦ 2*(1/2)*(3/10)/(1/2+3/10) ¦ 2*50%*30%/(50%+30%) ¦ \frac38
        2*0.5*0.3/(0.5+0.3) = 0.4 ¦ 2PR/(P+R) = 0.375 ¦ 2 * P * R / (P + R) = 3/8 ¦ 2TP/(2TP+FP+FN) = 6/16
        P = 0.5, R = 0.3, therefore F1 = 0.375 ¦ 0.5 (0.5 + 0.25) ¦ 0.5(0.75) ¦ 2*0.5*0.3/(0.5+0.3) = 0.38
    """,
    "3/2": r"""
        1 1/2 ¦ 1½ ¦ 1 ½ ¦ 1¹⁄₂ ¦ 1\frac{1}{2} ¦ 1\tfrac12 ¦ 1,5 ¦ 150% ¦ one and a half ¦ 1.5 bits
        1.5nats
    """,
    "-3/2": """
        -1 1/2 ¦ −1½ ¦ - 1.5 ¦ –1,5 ¦ minus 1.5 ¦ negative 1.5 ¦ z = -1.5 ¦ z is minus 1.5 ¦ 3/-2
        -(3/2)
    """,
    "1/2": """
        half ¦ a half ¦ one half ¦ One-half ¦ ½ ¦ fifty percent ¦ 1 in 2 ¦ 2^-1 ¦ 2⁻¹ ¦ sin(pi/6)
        cos(π/3)
    """,
    "1/3": r"""
        0.(3) ¦ 0,(3) ¦ 0.3̇ ¦ 0.3̅ ¦ 0.\overline{3} ¦ 0.\dot3 ¦ 0.3 recurring ¦ 0.33 repeating
        a third
    """,
    "1/7": r"0.(142857) ¦ 0.1̇42857̇ ¦ 0.\overline{142857}",
    "12": r"""
        12. ¦ 12.0 ¦ twelve ¦ Twelve pairs ¦ 12 pairs ¦ 12 ordered pairs ¦ 12 (pairs) ¦ 3 x 4 ¦ 3×4 = 12 pairs
        12 pictures ¦ 12.00 pounds ¦ 12 X-rays ¦ 12個 ¦ 约12 ¦ np.float64(12.0) ¦ log(4096.0,2) ¦ LOG(4096;2)
        log(8192/2,2) ¦ log(4096, 2) ¦ In(e^12) ¦ Leaf 12 ¦ node 12 ¦ 12 leaves ¦ 12.0 °C
        3 times 4 ¦ 3(4) ¦ (3)(4) ¦ (3)4 ¦ 4!/2! ¦ 2*C(4,2) ¦ 2*4C2 ¦ 2\binom{4}{2} ¦ √144 ¦ sqrt 144 ¦ 12°
        square root of 144 ¦ \sqrt[3]{1728} ¦ ∛1728 ¦ 144^0.5 ¦ |-12| ¦ abs(-12) ¦ max(0,12) ¦ min(12; 13,5)
        log2(4096) ¦ log_2 4096 ¦ log₂4096 ¦ \log_{2}(4096) ¦ log2 4096 ¦ LOG10(1e12) ¦ ln(e^12) ¦ 6 log_3(9)
        np.sqrt(144) ¦ =SQRT(144) ¦ 1.2e1 ¦ 1.2E+01 ¦ 1.2e+1 ¦ n = 12 ¦ 12 false positives ¦ 16 + -2^2
        no. of pairs = 12 ¦ 6\log_{10}100 ¦ 5 + log2 128 ¦ 24⌟2
        3 positives x 4 negatives = 12 ¦ 12 (3 x 4) ¦ 12 parameters in total ¦ 13 minus 1
    """,
    "1040": "1 040 ¦ 1\u202f040 ¦ 1'040 ¦ 1,040.0 ¦ 1.040,00 ¦ 1 040,0 ¦ ١٬٠٤٠ ¦ 1.04e3 ¦ 1,040 = 1000 + 40",
    "1234567": "1,234,567 ¦ 1.234.567 ¦ 1 234 567 ¦ 12,34,567 ¦ 1’234’567",
    "0": "0 ¦ -0 ¦ 0.000 ¦ zero ¦ 0% ¦ 0/5 ¦ ln 1 ¦ sin(pi) ¦ ln(2) + ln(3) - ln(6) ¦ sqrt(2)^2 - 2",
    "-1/2": "¯0.5 ¦ ⁻0.5 ¦ ー0.5 ¦ －０．５ ¦ ‑0.5",
    "1": "one hundred percent ¦ 1 (100%) ¦ 3/2 - 0.5",
    "512": "2^3^2 ¦ 2⁹ ¦ 2ˆ9 ¦ 8 cubed ¦ 2 to the power of 9",
    "0.913": "2*0.96*0.87/(0.96+0.87) = 0.913",
    "0.915": "2*0.96*0.87/(0.96+0.87) = 0.915",
    "0.67": "7.4/11.1 = 0.67",
    "7389/11107": "7,389/11,107 ¦ 7.389/11.107 = 0.7",
}
e = math.e
INEXACT = {
    "e^2/(e^2+2e+1)": e**2 / (e + 1) ** 2,
    "E^2/(E^2+E+1)": e**2 / (e**2 + e + 1),
    "ℯ²÷(ℯ²+ℯ¹+ℯ⁰)": e**2 / (e**2 + e + 1),
    "e^1/(e^1+e^2)": 1 / (1 + e),
    "1/(1+e⁻⁴·⁸)": 1 / (1 + e**-4.8),
    "1/(1+e^-4,8)": 1 / (1 + e**-4.8),
    r"\frac{1}{1+e^{-4.8}}": 1 / (1 + e**-4.8),
    "=1/(1+EXP(-4.8))": 1 / (1 + e**-4.8),
    "-ln 0.665": -math.log(0.665),
    "-ln(0.665) nats": -math.log(0.665),
    r"-\ln\left(\frac{2}{3}\right)": math.log(1.5),
    "ln2": math.log(2),
    "ln 3/ln 2": math.log2(3),
    "2ln2": math.log(4),
    "ln^2(3)": math.log(3) ** 2,
    "log(2) = 0.693": math.log(2),
    "log(8)/log(3)": math.log(8, 3),
    "-(9/14)log2(9/14)-(5/14)log₂(5/14)": -9 / 14 * math.log2(9 / 14) - 5 / 14 * math.log2(5 / 14),
    "-0.25log2(0.25) - 0.75 log2(0.75)": 0.5 - 0.75 * math.log2(0.75),
    "-1/4 log2(1/4) - 3/4log2(3/4)": 0.5 - 0.75 * math.log2(0.75),
    "√6/4": 6**0.5 / 4,
    "2√3": 12**0.5,
    "1/√2": 0.5**0.5,
    "2π": math.tau,
    "e": e,
    "(-9)^(1/3)": -(9 ** (1 / 3)),
    "tanh(0.5) + sinh(2) - cosh(1)": math.tanh(0.5) + math.sinh(2) - math.cosh(1),
}
KEYS = [
    "exp(2)/(1 + e + exp(2))",
    "1/(1 + exp(-24/5))",
    "-ln(exp(7/25)/(exp(-57/20) + exp(43/50)))",
    "5*ln(14)/(14*ln(2))",
    "sqrt(6)/4",
    "-2^(1/3)",
    "pi",
    "2*e + 1",
    "abs(sin(4)) + cos(100)*tan(1/3)",
    "exp(-800)",
    "exp(2300)",
    "1 - 1/(1 + exp(-100))",
    "ln(1 + exp(-800))",
    "-ln(exp(300)/(1 + exp(300)))",
    "1 - exp(-1/10^50)",
    "ln(1 - exp(-50)) + exp(-50)",
    " + ".join(f"{n}*ln({n + 1})/ln(2)" for n in range(1, 28)),
]


@pytest.mark.parametrize(("typed", "expected"), list(cases(EXACT)))
def test_exact_values(typed, expected):
    reading = read_number(typed, WORDED)
    assert isinstance(reading, Number), reading
    assert reading.value == Fraction(expected)
    assert read_number(reading.shown.split(" = ")[0].split(" ≈ ")[0], Context()).value == reading.value


@pytest.mark.parametrize(("typed", "expected"), INEXACT.items())
def test_irrational_values(typed, expected):
    reading = read_number(typed, WORDED)
    assert isinstance(reading, Number), reading
    assert float(reading.value) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("key", KEYS)
def test_keys_read_to_thirty_digits(key):
    expected = Fraction(str(sympy.sympify(key, {"e": sympy.E}).evalf(1000, maxn=3000)))
    assert abs(read_number(key, Context()).value / expected - 1) < Fraction(1, 10**30)


def test_the_callers_decimal_context_has_no_effect():
    expected = read_number("-exp(1/7) + abs(-sin(5/3))", Context())
    with localcontext(prec=3, rounding=ROUND_DOWN):
        assert read_number("-exp(1/7) + abs(-sin(5/3))", Context()) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "undefined",
        "Undefined.",
        "not defined",
        "NaN",
        "0/0 = undefined",
        "P = 0/0, undefined",
        "undefined (0/0)",
        "precision is undefined",
        "undefined (no predicted positives)",
        "undefined because TP + FP = 0",
    ],
)
def test_undefined(typed):
    assert read_number(typed, SHARE) == Number(None, "undefined")


@pytest.mark.parametrize(
    "typed", ["", " \t\n", "-", "—", "--", "?", "???", "？", "...", "___", "\u200b", "\ufeff "]
)
def test_blank(typed):
    assert is_blank(typed)
    assert read_number(typed, SHARE) == Blank()


@pytest.mark.parametrize("typed", ["\u200e0.9\u200b64\u202c", "\ufeff0.964\xa0", "\t0.964\r\n", "0.964\0"])
def test_invisible_characters(typed):
    assert read_number(typed, SHARE) == Number(Fraction("0.964"), "0.964")


@pytest.mark.parametrize(
    ("typed", "context", "expected"),
    [
        ("1,040", Context(decimal_mark=","), "1.04"),
        ("1,040", Context(decimal_mark="."), "1040"),
        ("1,040", Context(low=Fraction(0), high=Fraction(2)), "1.04"),
        ("1,040", Context(low=Fraction(5)), "1040"),
        ("1,040", Context(whole=True), "1040"),
        ("1.040", Context(whole=True), "1040"),
        ("12.000", Context(whole=True), "12"),
        ("1.125", Context(decimal_mark=","), "1.125"),
        ("0,964", Context(decimal_mark="."), "0.964"),
        ("1,000", SHARE, "1"),
        ("0,5*1,040", Context(), "0.52"),
        ("log 8", Context(log_base=2), "3"),
        ("log(100)", Context(log_base=10), "2"),
        ("log(e)", Context(log_base="e"), "1"),
        ("log10(100)", Context(log_base=2), "2"),
        ("1.5 bits", Context(log_base=2, nouns=frozenset({"bits"})), "1.5"),
        ("25/2 = 12", Context(whole=True), "12"),
        ("28/27", SHARE, "28/27"),
        ("150", SHARE, "150"),
        ("46089", Context(whole=True), "46089"),
    ],
)
def test_context_settles_the_reading(typed, context, expected):
    assert read_number(typed, context).value == Fraction(expected)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("27/28", "27/28 ≈ 0.964286"),
        ("⅜", "3/8 = 0.375"),
        ("P = 0,960", "0.960"),
        ("96,4 %", "96.4% = 0.964"),
        ("1 1/2", "1 + 1/2 = 1.5"),
        ("-2^2", "-(2^2) = -4"),
        ("exp(-800)", "exp(-800) ≈ 3.66787e-348"),
    ],
)
def test_shown(typed, shown):
    assert read_number(typed, Context()).shown == shown


def test_typed_answers_read_fairly(data):
    keys = {"Q1a": 27 / 28, "Q2c": 3 / 8, "Q3a": e**2 / (e**2 + e + 1)}
    lines = (data / "typed-answers.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        reading, key = read_number(case["typed"], SHARE), keys[case["part"]]
        if isinstance(reading, Number):
            right = abs(reading.value - key) <= 0.001 or float(reading.value) == round(key, 2)
            verdict = "correct" if right else "wrong"
        else:
            verdict = "review" if isinstance(reading, Unsure) else "blank"
        assert verdict in case["verdicts"], (case, reading)


def test_percentage_points_are_passed_over_only_if_the_question_speaks_of_them():
    asked = Context(nouns=frozenset({"percentage", "points"}))
    assert read_number("22 percentage points", asked).value == 22
    assert isinstance(read_number("22 percentage", asked), Unsure)
    assert isinstance(read_number("22 percentage points", Context(nouns=frozenset({"points"}))), Unsure)

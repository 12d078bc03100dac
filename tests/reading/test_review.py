"""Answers that a person must look at."""

from fractions import Fraction

import pytest

from quizgen.reading import Context, Number, Unsure, read_number
from tests.reading.tables import cases

SHARE = Context(low=Fraction(0), high=Fraction(1))

# A few words of the reason, and the answers that get it.
REVIEW = {
    "more than one answer": """
        0.5 or 0.3 ¦ 0.5, 0.3 ¦ 0.5; 0.3 ¦ 0.5 and 0.3 ¦ 0.5⏎0.3 ¦ P = 0.5, R = 0.3 ¦ 0 or undefined
        0/0 = undefined = 0 ¦ F1 = 3/8 so F1 = 0.83 ¦ 3/8, answer: 0.83 ¦ 0, 964 ¦ 0.5 or 0.54
        P = 0.96, R = 0.964
    """,
    "do not agree": """
        3/8 = 0.83 ¦ 3/8 = 0.3 ¦ 3/8 = 0.39 ¦ 1/2 = 1 ¦ 1/3 = 0 ¦ 27/28 = 96.4 ¦ 0.964 = 0.964% ¦ 0.5 = -0.5
        2*0.5*0.3/(0.5+0.3) = 0.41 ¦ 2*0.96*0.87/(0.96+0.87) = 0.931 ¦ 0.964 (94.6%) ¦ 27/28 (= 0.9)
        0.96 = 0.964 = 0.961 ¦ 3 x 4 = 13 ¦ 30*40 = 1201
    """,
    "change its meaning": """
        not 0.5 ¦ less than 0.5 ¦ at least 0.5 ¦ < 0.001 ¦ >0.5 ¦ > 0.5 ¦ P >= 0.5 ¦ P != 0.5 ¦ P ≠ 0.5 ¦ ±0.5
        0.5 +/- 0.1 ¦ 0.5 +- 0.1 ¦ it isn't 0.5 ¦ P is not 0.5 ¦ 0.5 or more ¦ between 0.4 and 0.5
        0.5, no wait
        0.5 (wrong) ¦ p \\leq 0.5 ¦ ∞ ¦ 0.5 (or less) ¦ 1 - P(A) < P(B|A) = 0.5
    """,
    "date": """
        8-Mar ¦ Mar-08 ¦ 08. Mrz ¦ 8 mars ¦ 3-ago ¦ 4-févr. ¦ 8 мар ¦ 08.май ¦ March 8 ¦ 8th March ¦ 8-Mar-26
        March 8, 2026 ¦ Sunday, March 8, 2026 ¦ 8 de marzo de 2026 ¦ 3/8/2026 ¦ 3/8/26 ¦ 08.03.2026 ¦ 03/08
        2026-03-08 ¦ 2026-03-08 00:00:00 ¦ 2026-03-08T00:00:00 ¦ 3/8/2026 0:00 ¦ 2026/3/8 ¦ 3月8日 ¦ 3월 8일
        2026年3月8日 ¦ 46089 ¦ Jan-50 ¦ 3-Şub ¦ 08.03.
    """,
    "time": "03:04 ¦ 3:04 ¦ 3:04:00 ¦ 3:04 AM ¦ 27:28:00 ¦ 1 day, 3:28:00",
    "error message": "#DIV/0! ¦ #VALUE! ¦ #NAME? ¦ #N/A ¦ #WERT! ¦ #¡DIV/0! ¦ #ДЕЛ/0! ¦ ##### ¦ Err:502",
    "by zero": "3/0 ¦ 0/0 ¦ 1/(2-2) ¦ 0^-1 ¦ 0/0 = 0 ¦ 1/(ln(4) - 2ln(2))",
    "logarithm": "ln(0) ¦ ln(-1) ¦ log(2) ¦ log(8,2)",
    "no value": "sqrt(-1) ¦ (-8)^0.5 ¦ tan(pi/2) ¦ (1/2)!",
    "brackets do not match": r"1/(1+e^-2 ¦ 27/28) ¦ \frac{27}{28",
    "not clear": "1/2e ¦ 1/2(3) ¦ 1/2ln2 ¦ e^2pi ¦ 2^1/2 ¦ ln 2/3 ¦ sqrt 2pi ¦ 1/2/3/4 ¦ 3/4 ÷ 5/6 ¦ 1/2%",
    "two numbers": "0.5 0.3 ¦ 1 3/2 ¦ 0 964",
    "too large": "9^9^9^9 ¦ 1e9999 ¦ 10^2000 ¦ exp(9999) ¦ exp(-9999) ¦ 1*9999! ¦ sin(1e99) ¦ (1/3)^99999",
    "": r"""
        idk ¦ n/a ¦ none ¦ see above ¦ sigmoid(4.8) ¦ σ(4.8) ¦ softmax(2) ¦ TP/(TP+FP) ¦ P = ¦ B ¦ x ¦ 🙂
        half of 0.5 ¦ twice 0.3 ¦ over 0.5 ¦ moins 3 ¦ 0.5 (negative) ¦ 5 thousand ¦ 5 (thousand) ¦ 5k
        5 million ¦ 0.5 or x ¦ 0.5 or higher ¦ 2x = 1 ¦ P = 0.5 R = 0.3 ¦ P=0.5,R=0.3 ¦ 0.4 to 0.5
        0.4-0.5 ¦ 0.4 ~ 0.5 ¦ 0..5 ¦ 1.2.3 ¦ 0.9.64 ¦ O.964 ¦ 0.5- ¦ 27/ ¦ /28 ¦ 27//28 ¦ 27\28 ¦ e2 ¦ pie
        0.5 (0.3) ¦ 0.1(6) ¦ 0.16 recurring ¦ 27:28 ¦ 2·3 ¦ 0·5+0·3 ¦ 1,040 ¦ 12! ¦ 50% of 30 ¦ 10%3
        cos(60°) ¦ cos 60° ¦ sin 30 degrees ¦ 1/(2e+1) ¦ 0̶.̶5̶ ¦ 1 + 2 out of 5 ¦ one hundred and five
        0.5 because of the tie, but actually 0.6 ¦ __import__('os') ¦ =A1/B1 ¦ 0.5, times two ¦ (0.5, 0.3)
        1/2 1/3 ¦ 0.5 (1 - 0.5) ¦ 0.97 (27/(27+1)) ¦ (2) 0.5 ¦ 1/(1+e-4.8) ¦ +-3 ¦ 0.5+-0.1 ¦ 0:964 ¦ log28
        3/8 - 0.375 ¦ 3/8: 0.375 ¦ 0.375 - 37.5% ¦ ۰/۹۶۴ ¦ \sqrt 25 ¦ \frac 27 28 ¦ 3\frac{4}{2}
        1 - specificity ¦ 1 - recall
        P = 1, R = 1/2 ¦ P = 27/28, R = 27/31 ¦ z = 4.8, p = 0.992
        0.5 is too high ¦ 0.5, negated ¦ one of them ¦ 9.64x10-1 ¦ 9.64*10-1 ¦ 9.64e^-1 ¦ Q1a - 0.5
        - 0.5 ¦ the second one
    """,
}


@pytest.mark.parametrize(("typed", "reason"), list(cases(REVIEW)))
def test_review_has_a_reason_and_usable_suggestions(typed, reason):
    reading = read_number(typed, SHARE)
    assert isinstance(reading, Unsure), reading
    assert reason in reading.reason
    assert all(isinstance(read_number(suggestion, SHARE), Number) for suggestion in reading.suggestions)


@pytest.mark.parametrize(
    ("typed", "context", "suggestions"),
    [
        ("96.4", SHARE, ("96.4%",)),
        ("P = 96,4", SHARE, ("96.4%",)),
        ("100", SHARE, ("100%",)),
        ("27/28*100", SHARE, ("27/28",)),
        ("27/28*100 = 96.4", SHARE, ("27/28",)),
        ("0/0", SHARE, ("undefined",)),
        ("8-Mar", SHARE, ("3/8", "8/3")),
        ("46089", SHARE, ("3/8", "8/3")),
        ("27:28", SHARE, ("27/28", "27/(27 + 28)")),
        ("1,040", Context(), ("1.04", "1040")),
        ("1,040", Context(".", Fraction(0), Fraction(2)), ("1.04", "1040")),
        ("1/2e", SHARE, ("1/2*e", "1/(2*e)")),
        ("log 3", Context(), ("ln(3)", "log2(3)", "log10(3)")),
        ("1/(1+e^-2", SHARE, ("1/(1+e^-2)",)),
        ("0.1(6)", SHARE, ("1/6", "0.1*6")),
        ("O.964", SHARE, ("0.964",)),
        ("0, 964", SHARE, ("0.964",)),
        ("0.5 apples", SHARE, ("0.5",)),
        ("1.5 bits", Context(log_base="e"), ("1.5",)),
        ("not 0.5", SHARE, ()),
        ("half of 0.5", SHARE, ()),
        ("sigmoid(4.8)", SHARE, ()),
    ],
)
def test_suggestions(typed, context, suggestions):
    assert read_number(typed, context).suggestions == suggestions

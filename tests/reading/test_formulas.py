import math
from fractions import Fraction

import pytest

from quizgen.reading import Blank, Context, Expression, Unsure, read_formula
from tests.reading.tables import cases

TP, FP, FN, P, R, w1, w2, x, y, eta, y_hat = 0.3, 0.7, 1.1, 1.3, 1.7, 1.9, 2.3, 2.9, 3.1, 3.7, 0.41
POINT = {
    "TP": TP,
    "FP": FP,
    "FN": FN,
    "P": P,
    "R": R,
    "w_1": w1,
    "w2": w2,
    "x": x,
    "y": y,
    "eta": eta,
    "y_hat": y_hat,
}

FORMULAS = {
    2 * TP / (2 * TP + FP + FN): r"""
        2*TP/(2*TP + FP + FN) ¦ 2TP/(2TP+FP+FN) ¦ 2 tp / (2 tp + fp + fn) ¦ TP/(TP + ½(FP+FN))
        \frac{2\,\mathrm{TP}}{2\text{TP} + FP + FN} ¦ F1 = 2TP/(2TP+FP+FN) ¦ F_1: 2·TP÷[2·TP+FP+FN]
    """,
    2 * P * R / (P + R): """
        2PR/(P+R) ¦ 2pr/(p+r) ¦ 2 P R/(P+R) ¦ 2(P)(R)/(P+R) ¦ 2/(1/P+1/R) ¦ 2×P×R/(P+R). ¦ =2PR/(P+R)
        F1 = 2/(P^-1+R⁻¹) = 2PR/(P+R) ¦ F1 score is 2PR/(P+R) ¦ 2PR/(P+R), the harmonic mean
        2PR/(P+R) (harmonic mean)
    """,
    w1 * x + w2: r"""
        w_1*x + w2 ¦ w1x+w2 ¦ w₁x + w₂ ¦ w_{1}x + w_2 ¦ x W1 + W2 ¦ y = w1 x + w2 ¦ f(x) = w1x + w2
        y(x) = w1x+w2
    """,
    w1 - eta * (y_hat - y) * x: r"""
        w1 - eta*(y_hat - y)*x ¦ w1 − η(ŷ − y)x ¦ w_1 - \eta(\hat{y} - y)x ¦ w1 - eta (yhat-y) x
        w1 := w1 - ηx(ŷ-y) ¦ w1 ← w1 - ηx(ŷ-y) ¦ w1' = w1 - ηx(ŷ-y)
    """,
    1
    / (1 + math.exp(-x)): r"1/(1+e^-x) ¦ 1/(1 + exp(-x)) ¦ \frac{1}{1+e^{-x}} ¦ eˣ/(eˣ+1) ¦ σ(x) = 1/(1+e⁻ˣ)",
    x**2 * y: "x^2y ¦ x²y ¦ x**2*y ¦ xxy ¦ yx^2 ¦ dL/dw = x^2 y ¦ ∂L/∂w = x^2 y",
    abs(x - y): "|x-y| ¦ abs(x - y) ¦ sqrt((x-y)^2) ¦ max(x-y,y-x) ¦ max(0, y - x)",
    -y * math.log(y_hat): r"-y ln(y_hat) ¦ -y\ln\hat{y} ¦ -y log ŷ ¦ −ylnŷ",
    x / 2: "x/2 ¦ 0.5x ¦ 0,5x ¦ (1/2)x ¦ \\frac12x ¦ ½x",
    -(x**2): "-x^2",
}
DOUBTFUL = {
    "not clear": "1/2x ¦ e^2x ¦ e^-xy ¦ 2PR/P R ¦ ln 2x ¦ ln x/y",
    "not one of the question's symbols": "2z ¦ TN/(TN+FP) ¦ sigmoid(x) ¦ idk ¦ w3",
    "more than one": "x or y ¦ x; y",
    "do not agree": "x + y = 2x",
    "too large": "x + 9^9^9^9",
    "by zero": "x + 1/0",
    "": "x2 ¦ w12 ¦ (x+y ¦ x + ¦ not x ¦ x > y ¦ y = ¦ #NAME? ¦ x' ¦ x, squared ¦ x:y ¦ TP:(TP+FP)",
}


def read(typed, variables=tuple(POINT)):
    return read_formula(typed, variables, Context(log_base="e"))


@pytest.mark.parametrize(("typed", "expected"), list(cases(FORMULAS)))
def test_formulas(typed, expected):
    reading = read(typed)
    assert isinstance(reading, Expression), reading
    point = {name: Fraction(value) for name, value in POINT.items()}
    assert float(reading.at(point)) == pytest.approx(expected)
    assert read(reading.shown).at(point) == reading.at(point)


@pytest.mark.parametrize(("typed", "reason"), list(cases(DOUBTFUL)))
def test_review(typed, reason):
    reading = read(typed)
    assert isinstance(reading, Unsure), reading
    assert reason in reading.reason


def test_both_meanings_are_suggested():
    assert read("1/2x").suggestions == ("1/2*x", "1/(2*x)")
    assert read("e^2x").suggestions == ("e^2*x", "e^(2*x)")


def test_case_matters_when_it_tells_symbols_apart():
    assert read("n/N", ["n", "N"]).shown == "n/N"
    assert isinstance(read("Tp", ["TP", "tp"]), Unsure)


def test_symbols_come_before_constants():
    assert read("2e", ["e"]).at({"e": Fraction(3)}) == 6
    assert isinstance(read("2e-1", ["e"]), Unsure)
    assert read("pi", ["p", "i"]).shown == "p*i"
    assert read("p(1-p)", ["p"]).shown == "p*(1 - p)"


@pytest.mark.parametrize(
    "name", ["a", "ans", "lambda", "is", "no", "or", "n_pos", "precision", "lower", "q", "Q1"]
)
def test_any_name_can_be_a_symbol(name):
    assert read(f"{name} + 2*{name}", [name]).at({name: Fraction(2)}) == 6


def test_no_value_at_a_point():
    assert read("1/x").at({"x": Fraction(0)}) is None
    assert read("ln(x)").at({"x": Fraction(-1)}) is None
    assert read("x^x^x^x").at({"x": Fraction(9)}) is None


def test_blank():
    assert read("") == Blank()

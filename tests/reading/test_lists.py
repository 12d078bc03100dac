from fractions import Fraction

import pytest

from quizgen.reading import Blank, Context, Numbers, Unsure, read_numbers
from tests.reading.tables import cases

LISTS = {
    "0.2 0.5": r"""
        0.2, 0.5 ¦ 0.2,0.5 ¦ 0.2 0.5 ¦ .2 .5 ¦ .2,.5 ¦ 0.2;0.5 ¦ 0,2; 0,5 ¦ 0,2;0,5 ¦ 0,2, 0,5 ¦ 0,2 0,5
        0.2 and 0.5 ¦ 0,2 and 0,5 ¦ 0.2⏎0.5 ¦ 0.2,⏎0.5 ¦ [0.2, 0.5] ¦ (0.2; 0.5) ¦ {0.2 0.5} ¦ <0.2, 0.5>
        ⟨0.2, 0.5⟩ ¦ 1/5, 1/2 ¦ 1/5,1/2 ¦ 1/5 1/2 ¦ 1 / 5, 1 / 2 ¦ 20%, 50% ¦ 20 % 50 % ¦ 20%,50% ¦ ⅕, ½
        ０．２、０．５ ¦ ٠٫٢، ٠٫٥ ¦ w = [0.2, 0.5] ¦ w: 0.2, 0.5 ¦ (w1, w2) = (0.2, 0.5) ¦ w1 = 0.2, w2 = 0.5
        p1=0.2 p2=0.5 ¦ p1 = 1/5 = 0.2; p2 = 1/2 = 0.5 ¦ [0.2, 0.5]^T ¦ [0.2, 0.5]ᵀ ¦ array([0.2, 0.5])
        c(0.2, 0.5) ¦ [[0.2], [0.5]] ¦ \begin{pmatrix} 0.2 \\ 0.5 \end{pmatrix} ¦ $[\frac15, \frac{1}{2}]$
        0.2, 0.5. ¦ [0.2, 0.5,] ¦ a) 0.2, 0.5 ¦ 1 - 0.8, 1 - 0.5 ¦ 0.2, 0.5 (1 d.p.) ¦ 0.2 | 0.5
        [1/5, 1/2] = [0.2, 0.5] ¦ w = [1/5, 1/2] ≈ [0.2, 0.5] ¦ ≈ [0.2, 0.5] ¦ 0.2 , 0.5 ¦ [ 0.2  0.5 ]
    """,
    "1 -2 3": "1,-2,3 ¦ 1 -2 3 ¦ 1, −2, and 3 ¦ 1, -2 and 3 ¦ [1;-2;3] ¦ 1 → -2 → 3 ¦ [ 1. -2.  3.]",
    "1 2 3 4": r"1,2,3,4 ¦ [1 2; 3 4] ¦ [[1,2],[3,4]] ¦ 1, 2; 3, 4 ¦ \begin{bmatrix}1&2\\3&4\end{bmatrix}",
    "3 4": "1. 3⏎2. 4 ¦ a) 3⏎b) 4 ¦ 3,4 ¦ [3,4] ¦ (3,4) ¦ three, four",
    "0 1/2 1": "0 1/2 1 ¦ 0, 0,5, 1 ¦ 0; 0,5; 1 ¦ 0,0.5,1 ¦ 0,1/2,1",
    "1 2 3 4 5 6": "1,2,3; 4,5,6 ¦ 1,2,3,4,5 and 6",
    "1040 2000": "1 040; 2 000 ¦ 1 040, 2 000",
    "100 200": "100 200 ¦ 100, 200",
    "3/2 2": "1 1/2, 2 ¦ 1½ 2 ¦ 1 1/2; 2",
    "0.5": "0.5 ¦ [0.5] ¦ 1 - 0.5",
}
POINTS = {
    "0 0; 0.5 1": r"""
        (0, 0), (0.5, 1) ¦ (0,0),(0.5,1) ¦ (0,0) (0.5,1) ¦ (0,0)(.5,1) ¦ (0; 0); (0,5; 1) ¦ (0;0), (0,5;1)
        (0, 0), (0,5, 1) ¦ [(0, 0), (1/2, 1)] ¦ [[0,0],[0.5,1]] ¦ {(0,0), (½,1)} ¦ (0 0) (0.5 1)
        (0|0) (0,5|1) ¦ (0,0) → (0.5,1) ¦ (0,0)->(0.5,1) ¦ (0,0)-(0.5,1) ¦ (0, 0) and (0.5, 1) ¦ 0,0; 0.5,1
        0 0⏎0.5 1 ¦ (0, 0)⏎(0.5, 1) ¦ [0 0; 0.5 1] ¦ ROC: (0, 0), (0.5, 1). ¦ A = (0, 0), B = (0.5, 1)
        A(0, 0), B(0.5, 1) ¦ (x=0, y=0), (x=0.5, y=1) ¦ (0, 0), (\frac{1}{2}, 1) ¦ (0%, 0%), (50%, 100%)
    """,
    "0 5": "(0, 5) ¦ (0,5) ¦ 0, 5 ¦ 0 5 ¦ (0; 5) ¦ [(0, 5)] ¦ x = 0, y = 5",
    "0.5 0.25": "(0,5; 0,25) ¦ (0,5, 0,25) ¦ (1/(1+1), 1/(3+1)) ¦ (FPR, TPR) = (0.5, 0.25)",
}
DOUBTFUL = {
    1: """
        0,2,0,5 ¦ 0,5 ¦ 1,2, 3 ¦ 1 1/2 ¦ 1,,2 ¦ 1, 2, ... ¦ 1, x ¦ 1, 2 or 3 ¦ not 1, 2 ¦ w2 = 1, w1 = 2
        [1, 2 ¦ 1, 1/0 ¦ 1, undefined ¦ 8-Mar ¦ #REF! ¦ [1, 2] = [1, 3] ¦ [1, 2]/3 ¦ 1,040; 2 ¦ 1,05
        1,2 and 3 ¦ - 1⏎- 2 ¦ 1 - 2 - 3 ¦ 0.2/0.5/0.3 ¦ 1/3 (0.33) 2/3 (0.67)
        [1,2;3,4] ¦ [1, 2] = [1, 2, 3]
    """,
    2: "0, 0, 0.5, 1 ¦ (0, 0), (1) ¦ (0,5,1) ¦ (0, 0, 1) ¦ (0, 0), (1, x) ¦ 5 ¦ 0,5; 0,25 ¦ (0, 0) or (1, 1)",
}


@pytest.mark.parametrize(("typed", "expected"), list(cases(LISTS)))
def test_lists(typed, expected):
    reading = read_numbers(typed, Context(), 1)
    assert isinstance(reading, Numbers), reading
    assert reading.items == tuple((Fraction(item),) for item in expected.split())


@pytest.mark.parametrize(("typed", "expected"), list(cases(POINTS)))
def test_points(typed, expected):
    reading = read_numbers(typed, Context(), 2, "Which points (FPR, TPR)?")
    assert isinstance(reading, Numbers), reading
    assert reading.items == tuple(tuple(map(Fraction, point.split())) for point in expected.split(";"))


@pytest.mark.parametrize(("typed", "width"), list(cases(DOUBTFUL)))
def test_review(typed, width):
    assert isinstance(read_numbers(typed, Context(), width), Unsure)


def test_context_settles_commas():
    assert read_numbers("0,1,0,1", Context(whole=True), 1).shown == "0, 1, 0, 1"
    assert read_numbers("0,1", Context(decimal_mark="."), 1).shown == "0, 1"
    assert read_numbers("3,4", Context(decimal_mark=","), 1).suggestions == ("3.4", "3, 4")
    assert read_numbers("1,2, 3", Context(decimal_mark=","), 1).shown == "1.2, 3"
    assert read_numbers("1, 2", Context(decimal_mark=","), 1).shown == "1, 2"


def test_suggestions_repair_the_whole_list():
    assert read_numbers("20, 80", Context(high=Fraction(1)), 1).suggestions == ("20%, 80%",)
    assert read_numbers("0, 0, 0.5, 1", Context(), 2).suggestions == ("(0, 0), (0.5, 1)",)


def test_empty_list_is_not_a_blank():
    assert read_numbers("[]", Context(), 1) == Numbers((), "none")
    assert read_numbers(" - ", Context(), 1) == Blank()

import pytest

from quizgen.reading import Blank, Picks, Unsure, read_picks
from tests.reading.tables import cases

OPTIONS = [
    "Precision rises, and recall falls.",
    "**Recall** rises",
    "The $F_1$ score is $\\frac{1}{2}$",
    "A larger threshold",
    "Recall rises; precision falls",
]
NUMBERS = ["$0.375$", "$\\frac{1}{2}$", "0.964", "2"]

CLEAR = {
    "B": """
        B ¦ b ¦ (B) ¦ b) ¦ B. ¦ [b] ¦ "B" ¦ **B** ¦ Ｂ ¦ Ⓑ ¦ В ¦ Β ¦ option B ¦ Option (b) ¦ Answer: B ¦ B, B
        The answer is B. ¦ I think it's b ¦ B is correct ¦ B only ¦ Q1a: B ¦ B because it must ¦ B;
        Recall rises ¦ recall  RISES. ¦ **Recall** rises ¦ B) Recall rises ¦ b. recall rises
        B - Recall rises
        B (recall rises) ¦ (B) Recall rises ¦ Recall rises (B) ¦ Recall rises;
    """,
    "A": "a ¦ А ¦ Α ¦ Precision rises, and recall falls. ¦ A) Precision rises, and recall falls",
    "C": r"The F1 score is 1/2 ¦ The F₁ score is ½ ¦ The $F_1$ score is $\frac{1}{2}$ ¦ с",
    "D": "A larger threshold ¦ D) A larger threshold",
    "E": "Recall rises; precision falls",
    "A, C": """
        A,C ¦ a, c ¦ C, A ¦ A and C ¦ A & C ¦ A+C ¦ A C ¦ AC ¦ ac ¦ CA ¦ A;C; ¦ (A), (C) ¦ a) c) ¦ A⏎C ¦ А, С
        both A and C ¦ options A and C ¦ option A and option C ¦ [A, C] ¦ {a,c} ¦ A、C ¦ ['A', 'C']
    """,
    "A, B, D": """
        ABD ¦ DBA ¦ A, B, and D ¦ Precision rises, and recall falls., Recall rises, A larger threshold
        Recall rises;A larger threshold;Precision rises, and recall falls.;
        Precision rises, and recall falls.⏎; Recall rises⏎; A larger threshold
        A) Precision rises, and recall falls., B) Recall rises, D) A larger threshold
    """,
}
DOUBTFUL = {
    "do not match": "A) Recall rises ¦ C. Recall rises ¦ B) precision falls",
    "more than one": "A or C",
    "no option": "F ¦ z",
    "have letters": "2",
    "": """
        not B ¦ !B ¦ a) B ¦ A B ✓ C ¦ A-C ¦ all ¦ none ¦ bad ¦ idk ¦ Б ¦ Recall ¦ A, Z ¦ all but A
        #NAME? ¦ ()
        Recall rises (A)
    """,
}


@pytest.mark.parametrize(("typed", "letters"), list(cases(CLEAR)))
def test_clear_picks(typed, letters):
    positions = frozenset("ABCDE".index(letter) for letter in letters.split(", "))
    assert read_picks(typed, OPTIONS) == Picks(positions, letters)


@pytest.mark.parametrize(("typed", "reason"), list(cases(DOUBTFUL)))
def test_doubtful_picks(typed, reason):
    reading = read_picks(typed, OPTIONS)
    assert isinstance(reading, Unsure), reading
    assert reason in reading.reason


@pytest.mark.parametrize(
    ("typed", "letters"),
    list(
        cases(
            {
                "A": "0.375 ¦ 3/8 ¦ 0,375 ¦ 37.5% ¦ A) 3/8 ¦ a) 0.375",
                "B": "0.5 ¦ 1/2 ¦ ½",
                "C": "27/28",
                "D": "2 ¦ 2.0",
                "A, C": "0.375, 0.964",
            }
        )
    ),
)
def test_numeric_options_are_picked_by_value(typed, letters):
    assert read_picks(typed, NUMBERS).shown == letters


@pytest.mark.parametrize(
    "typed", ["0.4", "-0.375", "B) 0.375", "b) 3/8", "c. 0.5", "B = 0.375", "0.375 (B)", "2/2"]
)
def test_other_values_are_not_guessed(typed):
    assert isinstance(read_picks(typed, NUMBERS), Unsure)


def test_a_contradiction_suggests_both():
    assert read_picks("A) Recall rises", OPTIONS).suggestions == ("A", "B")


def test_texts_that_could_be_cut_in_two_ways():
    options = ["bias", "variance", "bias, variance", "noise"]
    assert read_picks("bias, variance", options).shown == "C"
    assert read_picks("bias, variance, noise", options).suggestions == ("A, B, D", "C, D")


def test_a_bare_capital_is_the_sheets_letter():
    assert read_picks("B", ["B", "A"]).shown == "B"
    assert read_picks("Model B", ["Model B", "Model A"]).shown == "A"


def test_long_options_may_be_joined_past_the_usual_limit():
    options = [f"{word} " * 80 + "end" for word in ("first", "second", "third")]
    assert read_picks(f"{options[0]}, {options[2]}", options).shown == "A, C"


def test_blank():
    assert read_picks("?", OPTIONS) == Blank()

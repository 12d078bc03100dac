import pytest

from quizgen.reading import Blank, Unsure, normalise_term, read_term
from tests.reading.tables import cases

SAME = {
    "recall": """
        Recall ¦ RECALL. ¦ the recall ¦ "recall" ¦ It is the recall ¦ it’s recall! ¦ Answer: recall
        **recall**
        I think it is called recall ¦ a) recall ¦ ｒｅｃａｌｌ ¦ \\text{recall} ¦ recall? ¦ rеcаll
    """,
    "naive Bayes": "Naïve Bayes ¦ naive-bayes ¦ naive–Bayes ¦ naive_bayes",
    "L2 regularisation": """
        L2 regularization ¦ L₂-Regularisation ¦ $L_2$ regularisation ¦ $L_{2}$ regularisation
    """,
    "k-nearest neighbours": "K nearest neighbors",
    "ROC": "R.O.C. ¦ roc",
    "Bayes' rule": "bayes rule",
    "epsilon-greedy": "ε-greedy ¦ $\\epsilon$-greedy",
    "bias and variance": "bias & variance",
    "type I error": "Type-I error",
}


@pytest.mark.parametrize(("typed", "term"), list(cases(SAME)))
def test_spellings_of_one_term(typed, term):
    assert read_term(typed).words == normalise_term(term)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("k-means", "k-means++"),
        ("recall", "not recall"),
        ("L1", "L2"),
        ("a", "the"),
        ("type I error", "type II error"),
        ("1", "-1"),
        ("A* search", "search"),
        ("过拟合", "欠拟合"),
        ("कम", "काम"),
    ],
)
def test_different_terms_stay_different(first, second):
    assert normalise_term(first) != normalise_term(second)


def test_no_word():
    assert read_term(" - ") == Blank()
    assert isinstance(read_term("!!!"), Unsure)
    assert isinstance(read_term("#NAME?"), Unsure)

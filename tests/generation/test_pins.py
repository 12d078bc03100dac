import re
import tomllib

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

import quizgen


def test_naive_bayes_is_trained_on_a_teachers_own_texts():
    texts = [["red red blue", "red", "green red"], ["blue green", "blue blue"]]
    words = CountVectorizer().fit(texts[0] + texts[1])
    model = MultinomialNB().fit(words.transform(texts[0] + texts[1]), [0, 0, 0, 1, 1])
    for seed in range(4):
        pinned = {"texts": [[text.split() for text in group] for group in texts]}
        solved = quizgen.solve("naive-bayes-text", pinned, seed=seed)
        expected = model.predict_proba(words.transform([" ".join(solved.values["new"])]))[0, 0]
        assert solved.parts["p"].value == pytest.approx(expected)


@pytest.mark.parametrize("labels", [[1, 0, 1, 1, 0, 0], [1, 1, 1, 0, 0, 0], [0, 1, 0, 0, 0, 1]])
def test_a_roc_curve_is_picked_for_a_teachers_own_scores(labels):
    pinned = {"labels": labels, "scores": [0.9, 0.8, 0.7, 0.4, 0.3, 0.2]}
    for seed in range(4):
        solved = quizgen.solve("roc-pick-curve", pinned, seed=seed)
        options = re.findall(r"^[A-D]: (.*)", solved.markdown, re.M)
        assert len(set(options)) == len(options) == 4


def test_the_other_values_are_drawn_to_fit_a_set_list():
    labels = quizgen.solve("confusion-from-labels", seed=1).values["labels"]
    for seed in range(6):
        values = quizgen.solve("confusion-from-labels", {"labels": labels}, seed=seed).values
        assert len(values["predictions"]) == len(labels)


@pytest.mark.parametrize(
    ("question", "pinned", "words"),
    [
        ("naive-bayes-text", {"new": ["x", "y"]}, "needs 'all(word in vocabulary for word in new)'"),
        ("naive-bayes-text", {"texts": ["a", "b"]}, "a list is needed"),
        ("roc-pick-curve", {"labels": [1, 0, 1]}, "drawn together with"),
        ("roc-pick-curve", {"labels": [1, 0], "scores": [0.5, 0.5]}, "needs 'len(unique("),
        ("softmax-probabilities", {"logits": 3}, "logits = ["),
    ],
)
def test_a_refusal_says_what_is_allowed_and_its_example_works(question, pinned, words):
    with pytest.raises(quizgen.QuizgenError, match=re.escape(words)) as refusal:
        quizgen.solve(question, pinned, seed=1)
    example = str(refusal.value).partition("Values of this form work: ")[2].removesuffix(".")
    values = tomllib.loads(example.replace("; ", "\n"))
    assert values.keys() >= pinned.keys()
    assert quizgen.solve(question, values, seed=2).values.items() >= values.items()

import random

from sklearn.feature_extraction.text import TfidfVectorizer

from quizgen.reviewing import similarity
from quizgen.reviewing.similarity import near_copies, similar_order

TEXT = "the model misses every sick patient so recall is zero while accuracy stays high on 病人"


def test_cosines_are_close_to_scikit_learns():
    chance = random.Random(1)
    texts = [" ".join(chance.choices(TEXT.split(), k=chance.randint(3, 30))) for _ in range(40)]
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(3, 5), sublinear_tf=True)
    theirs, ours = vectorizer.fit_transform(f" {x} " for x in texts).toarray(), similarity._vectors(texts)
    assert abs(theirs @ theirs.T - ours @ ours.T).max() < 0.08


def test_every_text_is_placed_once_whatever_its_length(monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK", 3)
    texts = ["", "a", "\ud800", "same words", "x" * 10_000, "same words", "Same  words"]
    assert sorted(similar_order(texts)) == list(range(7))
    assert sorted(near_copies(texts, [0, 1, 2, 1, 0, 1, 2])) == [(3, 6), (5, 6)]
    assert similar_order([]) == near_copies([], []) == []

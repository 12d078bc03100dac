import re

import numpy as np
from scipy.optimize import brentq
from scipy.stats import multinomial
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from tests.bank.oracle import oracle

MODELS_THE_INPUTS = "within each class|joint|Bayes|make up new|bell-shaped|Markov|class priors"


def family(text):
    return "generative" if re.search(MODELS_THE_INPUTS, text) else "discriminative"


def model_with(kind, priors, chances):
    """A scikit-learn model whose parameters are set by hand."""
    model = kind().fit(np.ones((2, len(chances[0]))), [0, 1])
    model.class_log_prior_, model.feature_log_prob_ = np.log(priors), np.log(chances)
    return model


@oracle("naive-bayes-posterior")
def test_posterior(v):
    model = model_with(BernoulliNB, [v.prior, 1 - v.prior], [v.if_first, v.if_second])
    x = [[int(answer == "yes") for answer in v.answers]]
    p, classes = model.predict_proba(x)[0, 0], v.story["classes"]
    picks = [classes[model.predict(x)[0]], classes[0 if p >= v.boundary else 1]]
    return {
        "joint": np.exp(model.predict_joint_log_proba(x)[0, 0]),
        "p": p,
        "decision": lambda text: re.findall(r"\*(\w+)\*", text) == list(dict.fromkeys(picks)),
    }


@oracle("naive-bayes-boundary")
def test_boundary(v):
    model = model_with(MultinomialNB, [0.5, 0.5], [v.if_first, v.if_second])

    def posterior(prior):
        model.class_log_prior_ = np.log([prior, 1 - prior])
        return model.predict_proba([[1, 1, 1]])[0]

    def prior_for(wanted):
        return brentq(lambda prior: posterior(prior)[0] - wanted, 0.01, 0.99, xtol=1e-13)

    return {"ratio": np.divide(*posterior(0.5)), "even": prior_for(0.5), "tipping": prior_for(v.boundary)}


@oracle("naive-bayes-smoothing")
def test_smoothing(v):
    counts = np.zeros(v.vocabulary)
    counts[: v.distinct] = 1
    counts[0] = v.occurrences
    counts[1] += v.tokens - counts.sum()
    assert np.count_nonzero(counts > 0) == v.distinct
    chances = np.exp(MultinomialNB(alpha=1).fit([counts], [0]).feature_log_prob_[0])
    return {"seen": chances[0], "unseen": chances[-1], "reserved": chances[counts == 0].sum()}


@oracle("naive-bayes-text")
def test_text(v):
    texts, labels = zip(*v.rows, strict=True)
    words = CountVectorizer().fit(texts)
    model = MultinomialNB(alpha=1).fit(words.transform(texts), labels)
    first = list(model.classes_).index(v.first)
    return {
        "prior": np.exp(model.class_log_prior_[first]),
        "likelihoods": [np.exp(model.feature_log_prob_[first, words.vocabulary_[word]]) for word in v.new],
        "p": model.predict_proba(words.transform([" ".join(v.new)]))[0, first],
    }


@oracle("naive-bayes-sequence")
def test_sequence(v):
    counts = [v.words.count(word) for word in v.story["words"]]
    model = model_with(MultinomialNB, [v.prior, 1 - v.prior], v.chances)
    joint = np.exp(model.predict_joint_log_proba([counts])[0, 0])
    bag = multinomial.pmf(counts, len(v.words), v.chances[0])
    return {"likelihood": joint / v.prior, "joint": joint, "bag": bag}


@oracle("hidden-markov-sequence")
def test_hidden_markov(v):
    joint = np.einsum("a,ab,bc,ax,by,cz->abcxyz", v.start, v.moves, v.moves, v.emits, v.emits, v.emits)
    np.testing.assert_allclose(joint.sum(), 1)
    a, b, c = (["noun", "verb"].index(tag) for tag in v.path)
    x, y, z = (v.story["words"].index(word) for word in v.words)
    return {
        "tag_path": joint[a, b, c].sum(),
        "joint": joint[a, b, c, x, y, z],
        "ratio": joint[b, a, c, y, x, z] / joint[a, b, c, x, y, z],
    }


@oracle("generative-or-discriminative")
def test_families(v):
    return {"family": family(v.description[0]), "models": lambda text: family(text) == v.wanted}

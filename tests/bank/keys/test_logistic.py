import re

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier

from tests.bank.oracle import oracle


def root(function, low=-100, high=100):
    return brentq(function, low, high, xtol=1e-14)


@oracle("logistic-bag-of-words")
def test_bag_of_words(v):
    x = CountVectorizer(vocabulary=v.vocabulary).transform([", ".join(v.clauses)]).toarray()[0]
    z = x @ v.weights + v.bias
    return {"x": x, "z": z, "p": expit(z)}


@oracle("logistic-parameters")
def test_parameters(v):
    def parameters(words):
        x = np.hstack([np.zeros((2, words)), np.zeros((2, v.measures)), np.eye(2, v.levels)])
        model = LogisticRegression().fit(x, [0, 1])
        return model.n_features_in_, model.coef_.size + model.intercept_.size

    features, size = parameters(v.vocabulary)
    return {"features": features, "parameters": size, "smaller_vocabulary": v.budget - parameters(0)[1]}


@oracle("logistic-threshold-crossing")
def test_threshold_crossing(v):
    return {
        "midpoint": root(lambda x: expit(v.weight * x + v.bias) - 0.5),
        "log_odds": root(lambda z: expit(z) - v.threshold),
        "crossing": root(lambda x: expit(v.weight * x + v.bias) - v.threshold),
    }


@oracle("logistic-read-curve")
def test_read_curve(v):
    weight, bias = np.polyfit([v.x_a, v.x_b], logit([0.5, v.p_b]), 1)
    np.testing.assert_allclose(v.slope, weight)  # the curve that is drawn
    return {"weight": weight, "bias": bias, "p": expit(weight * v.new_x + bias)}


@oracle("logistic-odds")
def test_odds(v):
    new_p = expit(logit(v.p) + v.weight * v.change)
    odds, new_odds = np.exp(logit([v.p, new_p]))
    return {"odds": odds, "factor": new_odds / odds, "new_p": new_p}


@oracle("logistic-boundary")
def test_boundary(v):
    def probability(point):
        return expit(np.dot([v.w_u, v.w_v], point) + v.bias)

    return {
        "boundary": lambda u: root(lambda height: probability([u, height]) - 0.5, -200, 200),
        "positives": lambda text: probability([int(n) for n in re.findall(r"-?\d+", text)]) >= 0.5,
    }


@oracle("logistic-gradient-step")
def test_gradient_step(v):
    model = SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=v.rate)
    model.partial_fit([v.x], [v.y], classes=[0, 1])
    model.coef_[0], model.intercept_[0] = v.weights, v.bias
    p = model.predict_proba([v.x])[0, 1]
    model.partial_fit([v.x], [v.y])
    before, after = np.append(v.weights, v.bias), np.append(model.coef_, model.intercept_)
    return {"p": p, "gradient": (before - after) / v.rate, "updated": after}

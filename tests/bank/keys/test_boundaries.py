"""The sigmoid's boundary at any threshold, and the sigmoid as a softmax."""

from scipy.optimize import brentq
from scipy.special import expit, logit, softmax

from tests.bank.oracle import oracle


@oracle("logistic-boundary-at-threshold")
def test_logistic_boundary_at_threshold(v):
    w1, w2, b = v.w1, v.w2, v.b

    def boundary(x1, threshold=v.threshold):
        return brentq(lambda x2: expit(w1 * x1 + w2 * x2 + b) - threshold, -50, 50, xtol=1e-14)

    threshold = v.threshold + (0.01 if v.raised else -0.01)
    way = "up" if boundary(0, threshold) > boundary(0) else "down"
    region = "grows" if expit(w2 * boundary(0) + b) > threshold else "shrinks"
    return {
        "cut": logit(v.threshold),
        "line": [boundary(1) - boundary(0), boundary(0)],
        "crossing": boundary(v.u),
        "moved": lambda text: way in text and region in text,
    }


@oracle("explain-softmax-sigmoid")
def test_explain_softmax_sigmoid(v):
    return {"p": softmax([v.z1, v.z2])[0]}

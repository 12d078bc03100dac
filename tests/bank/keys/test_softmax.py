import numpy as np
from scipy.optimize import brentq
from scipy.special import logit, softmax

from tests.bank.oracle import oracle


def gradient(function, at):
    """By a complex step, which loses no digits."""
    return np.array([function(at + 1e-30j * unit).imag / 1e-30 for unit in np.eye(len(at))])


@oracle("softmax-from-weights")
def test_from_weights(v):
    logits = (np.dot(v.x, v.printed) if v.by_column else np.dot(v.printed, v.x)) + v.biases
    return {"logits": logits, "p": softmax(logits)[v.target]}


@oracle("softmax-ratio")
def test_ratio(v):
    # One logit stands for all the unknown ones, and is set to give the probability that is printed.
    rest = brentq(lambda z: softmax([v.z_a, v.z_b, z])[0] - v.p_a, -50, 50, xtol=1e-14)

    def ratio(rise):
        a, b, _ = softmax([v.z_a, v.z_b + rise, rest])
        return a / b

    return {
        "ratio": ratio(0),
        "p_b": softmax([v.z_a, v.z_b, rest])[1],
        "rise": brentq(lambda rise: ratio(rise) - 1 / v.times, 0, 20, xtol=1e-14),
    }


@oracle("softmax-shift")
def test_shift(v):
    return {"p": softmax(v.logits)[v.target]}


@oracle("softmax-temperature")
def test_temperature(v):
    def ranked(temperature):
        return np.sort(softmax(np.divide(v.logits, temperature)))[::-1]

    needed = brentq(lambda t: ranked(t)[0] - v.times * ranked(t)[1], 0.01, 100, xtol=1e-14)
    return {"p": ranked(v.temperature)[0], "needed": needed}


@oracle("softmax-two-classes")
def test_two_classes(v):
    def probability(x):
        return softmax(np.multiply(v.weights, x) + v.biases)[v.own]

    weight, bias = np.polyfit([0, 1], logit([probability(0), probability(1)]), 1)
    return {"weight": weight, "bias": bias, "p": probability(v.x)}


@oracle("softmax-bars")
def test_bars(v):
    np.testing.assert_allclose(v.shares, softmax(v.logits))  # the chart that is marked right
    return {"p": softmax(v.logits + v.rise * np.eye(4)[v.raised])[v.raised]}


@oracle("softmax-applied-twice")
def test_applied_twice(v):
    return {"p": softmax(v.first).max(), "ceiling": softmax(np.eye(v.size)[0]).max()}


@oracle("softmax-gradient-step")
def test_gradient_step(v):
    def loss(logits):
        return -np.log(np.exp(logits[v.true_class - 1]) / np.exp(logits).sum())

    weights = np.array(v.weights)
    logits = weights * v.x + v.biases
    return {
        "p": softmax(logits),
        "gradient": gradient(loss, logits),
        "updated": weights - v.rate * gradient(lambda w: loss(w * v.x + v.biases), weights),
    }

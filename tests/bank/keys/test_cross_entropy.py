import re

import numpy as np
from scipy.optimize import brentq
from scipy.stats import entropy
from sklearn import metrics

from tests.bank.oracle import oracle


@oracle("cross-entropy-batch")
def test_batch(v):
    return {
        "summed": metrics.log_loss(v.labels, v.shares, labels=range(3), normalize=False),
        "averaged": metrics.log_loss(v.labels, v.shares, labels=range(3)),
    }


@oracle("cross-entropy-uniform")
def test_uniform(v):
    base, other_base = (2, np.e) if v.unit == "bits" else (np.e, 2)
    # From a one-hot target, the relative entropy is the cross-entropy.
    p = brentq(lambda p: entropy([1, 0], [p, 1 - p], base=base) - v.reached, 1e-9, 1, xtol=1e-15)
    return {
        "uniform": entropy(np.eye(v.classes)[0], np.ones(v.classes), base=base),
        "p": p,
        "converted": entropy([1, 0], [p, 1 - p], base=other_base),
    }


@oracle("cross-entropy-compare-models")
def test_compare_models(v):
    losses = [metrics.log_loss(v.labels, outputs) for outputs in v.outputs]
    accuracies = [metrics.accuracy_score(v.labels, np.array(outputs) >= 0.5) for outputs in v.outputs]
    assert accuracies[0] != accuracies[1]
    winners = [str(np.argmin(losses) + 1), str(np.argmax(accuracies) + 1)]
    return {
        "loss_1": losses[0],
        "loss_2": losses[1],
        "better": lambda text: re.findall(r"\d", text) == list(dict.fromkeys(winners)),
    }

import numpy as np
from scipy.optimize import brentq
from scipy.stats import hmean
from sklearn import metrics

from tests.bank.keys.outcomes import at_rates, outcomes
from tests.bank.oracle import oracle


@oracle("f1-from-rates")
def test_f1_from_rates(v):
    improved = [(v.precision + v.gain, v.recall), (v.precision, v.recall + v.gain)]
    return {
        "f1": metrics.f1_score(**at_rates(v.precision, v.recall)),
        "best": max(metrics.f1_score(**at_rates(*rates)) for rates in improved),
    }


@oracle("f1-missing-rate")
def test_f1_missing_rate(v):
    return {
        "missing": brentq(lambda rate: hmean([v.known, rate]) - v.f1, 0.01, 1),
        "ceiling": metrics.f1_score(**at_rates(v.known, 1)),
    }


@oracle("f-beta")
def test_f_beta(v):
    precision, recall, f_beta, _ = metrics.precision_recall_fscore_support(
        *outcomes(v.tp, v.fn, v.fp, 0), beta=v.beta, average="binary"
    )
    after_miss, after_alarm = (
        metrics.fbeta_score(*outcomes(v.tp, v.fn + miss, v.fp + 1 - miss, 0), beta=v.beta) for miss in (1, 0)
    )
    worse = "A miss is" if after_miss < after_alarm else "A false alarm is"
    return {
        "precision": precision,
        "recall": recall,
        "f_beta": f_beta,
        "purpose": lambda text: text.startswith(f"{worse} a worse error"),
    }


@oracle("accuracy-or-f1")
def test_accuracy_or_f1(v):
    models = {"X": outcomes(*v.x), "Y": outcomes(*v.y)}
    accuracy = {name: metrics.accuracy_score(*data) for name, data in models.items()}
    f1 = {name: metrics.f1_score(*data) for name, data in models.items()}
    first, second = max(accuracy, key=accuracy.get), max(f1, key=f1.get)
    claim = f"{first} is better on accuracy, and {second}"
    return {
        "accuracy_x": accuracy["X"],
        "accuracy_y": accuracy["Y"],
        "f1_x": f1["X"],
        "f1_y": f1["Y"],
        "ranking": lambda text: text.startswith(claim),
    }


@oracle("majority-baseline")
def test_majority_baseline(v):
    truth = (np.arange(v.n) < v.positives).astype(int)
    never, always = np.zeros_like(truth), np.ones_like(truth)
    precision = metrics.precision_score(truth, never, zero_division=np.nan)
    specificity, recall = metrics.recall_score(truth, never, average=None)
    measures = {
        "the precision": precision,
        "the recall": recall,
        "the specificity": specificity,
        "the share of its alarms that are false": 1 - precision,
        "the false positive rate": 1 - specificity,
        "the false negative rate": 1 - recall,
    }
    claim = ", and ".join(f"{x['name']} is {measures[x['name']]:g}" for x in (v.first, v.second))
    return {
        "accuracy": metrics.accuracy_score(truth, never),
        "rates": lambda text: text.lower() == claim.replace("nan", "undefined") + ".",
        "f1": metrics.f1_score(truth, always),
    }


@oracle("accuracy-paradox")
def test_accuracy_paradox(v):
    data = outcomes(v.tp, v.fn, v.fp, v.tn)
    precision, recall, _, _ = metrics.precision_recall_fscore_support(*data, average="binary")
    return {
        "accuracy": metrics.accuracy_score(*data),
        "precision": precision,
        "recall": recall,
        "verdict": lambda text: ("finds most" in text, "are real" in text) == (recall > 0.5, precision > 0.5),
    }


@oracle("accuracy-bounds")
def test_accuracy_bounds(v):
    """Tries every confusion matrix that has the stated accuracy."""
    negatives = v.n - v.positives
    tp, fp = np.meshgrid(np.arange(v.positives + 1), np.arange(negatives + 1))
    fits = np.isclose((tp + negatives - fp) / v.n, v.accuracy)
    tp, fp = tp[fits], fp[fits]
    precision, recall = tp / (tp + fp), tp / v.positives
    return {
        "errors": np.unique(v.positives - tp + fp).item(),
        "lowest_recall": recall.min(),
        "lowest_precision": precision.min(),
        "lowest_f1": hmean([precision, recall]).min(),
    }

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from tests.bank.keys.outcomes import outcomes
from tests.bank.oracle import oracle


@oracle("cross-validation")
def test_cross_validation(v):
    (size,) = {len(training) for training, _ in KFold(5).split(np.arange(v.size - v.test))}
    means = np.mean(v.scores, axis=1)
    return {"training": size, "means": means, "chosen": lambda text: text[-1] == "ABC"[means.argmax()]}


@oracle("learning-curves")
def test_learning_curves(v):
    gaps = np.subtract(v.validation, v.training)
    assert all(np.diff(v.training) >= 0) and all(np.diff(v.validation) <= 0)
    words = {
        (True, False): "It underfits",
        (False, True): "It overfits",
        (True, True): "It has both",
        (False, False): "It has neither",
    }[v.training[-1] > v.goal, gaps[-1] > 5]
    assert (v.validation[-1] <= v.goal) == (words == "It has neither")
    return {"gap": gaps[v.asked], "diagnosis": lambda text: text.startswith(words)}


@oracle("data-leakage")
def test_leakage(v):
    return {"scaled": StandardScaler().fit(np.c_[v.training]).transform(np.c_[v.test])}


@oracle("cohen-kappa")
def test_kappa(v):
    first, second = outcomes(*np.ravel(v.cells))
    return {
        "observed": metrics.accuracy_score(first, second),
        "chance": np.equal.outer(first, second).mean(),
        "kappa": metrics.cohen_kappa_score(first, second),
    }


@oracle("calibration-brier")
def test_calibration(v):
    labels = np.concatenate([np.arange(n) < hits for n, hits in zip(v.sizes, v.hits, strict=True)])
    forecasts = np.repeat(v.forecasts, v.sizes)
    observed, predicted = calibration_curve(labels, forecasts, n_bins=25)
    return {
        "observed": observed,
        "error": np.average(abs(observed - predicted), weights=v.sizes),
        "brier": metrics.brier_score_loss(labels, forecasts),
    }

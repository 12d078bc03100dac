import re
from fractions import Fraction

import numpy as np
from scipy import special, stats
from sklearn import metrics

from tests.bank.keys.outcomes import outcomes
from tests.bank.oracle import oracle


def point_of(labels, predictions):
    specificity, recall = metrics.recall_score(labels, np.asarray(predictions, dtype=int), average=None)
    return [1 - specificity, recall]


def outcomes_at(point, positives, negatives):
    fpr, tpr = point
    return outcomes(tpr * positives, (1 - tpr) * positives, fpr * negatives, (1 - fpr) * negatives)


@oracle("roc-rates")
def test_roc_rates(v):
    cells = np.array([v.tp, v.fn, v.fp, v.tn])
    before = outcomes(*cells)
    after = outcomes(*cells * np.repeat([1, v.factor] if v.grown == "negative" else [v.factor, 1], 2))
    fpr, tpr = point_of(*before)
    np.testing.assert_allclose(point_of(*after), [fpr, tpr])
    change = "rises" if metrics.precision_score(*after) > metrics.precision_score(*before) else "falls"
    return {"tpr": tpr, "fpr": fpr, "shift": lambda text: "stays" in text and change in text}


@oracle("roc-points")
def test_roc_points(v):
    passes = {"at least": np.greater_equal, "strictly above": np.greater}[v.wording]
    points = ([point_of(v.labels, passes(v.scores, threshold))] for threshold in v.thresholds)
    return dict(zip(("first", "second", "third"), points, strict=True))


@oracle("roc-pick-curve")
def test_roc_pick_curve(v):
    """Reads each option's points from the description of its picture."""
    curve = np.column_stack(metrics.roc_curve(v.labels, v.scores, drop_intermediate=False)[:2])

    def is_right(text):
        pairs = re.findall(r"\(([\d./]+), ([\d./]+)\)", text.partition("joins")[2])
        return np.allclose([[float(Fraction(x)) for x in pair] for pair in pairs], curve, atol=0.01)

    return {"curve": is_right}


@oracle("roc-trapezoids")
def test_roc_trapezoids(v):
    point = v.points[1 + "XYZ".index(v.name)]
    return {
        "auc": metrics.auc(*np.transpose(v.points)),
        "single": metrics.roc_auc_score(*outcomes_at(point, 10, 10)),
    }


@oracle("roc-space")
def test_roc_space(v):
    data = {name: outcomes_at(point, v.positives, v.negatives) for name, point in v.marks.items()}
    tests = {
        "no errors": np.array_equal,
        "at random": lambda truth, guess: guess.std() > 0 and abs(np.corrcoef(truth, guess)[0, 1]) < 1e-9,
        "positive for every": lambda truth, guess: guess.all(),
        "negative for every": lambda truth, guess: not guess.any(),
    }
    [fits] = [test for words, test in tests.items() if words in v.descriptions[v.role]]
    [(truth, guess)] = [each for each in data.values() if metrics.roc_auc_score(*each) < 0.499]
    return {
        "which": lambda text: fits(*data[text[-1]]),
        "inverted": [point_of(truth, 1 - guess)],
        "accuracy": metrics.accuracy_score(*data[v.names[4]]),
    }


@oracle("roc-compare")
def test_roc_compare(v):
    """Walks along both curves one false positive at a time."""
    alarms = np.arange(v.negatives + 1)
    found = np.array([np.interp(alarms / v.negatives, *np.transpose(c)) * v.positives for c in v.curves])
    larger = "XY"[np.argmax([metrics.auc(*np.transpose(curve)) for curve in v.curves])]
    earlier = "XY"[found[:, 1].argmax()]
    return {
        "found": found[:, round(v.limit * v.negatives)].max(),
        "alarms": alarms[found.max(axis=0) >= v.goal * v.positives - 1e-9].min(),
        "summary": lambda text: text.startswith(larger) and f"{earlier} is better" in text,
    }


CHANGES = {
    r"1 - s^{k}": lambda s, k: 1 - s**k,
    r"\dfrac{1}{k + s}": lambda s, k: 1 / (k + s),
    r"e^{-ks}": lambda s, k: np.exp(-k * s),
    r"-k \ln s": lambda s, k: -k * np.log(s),
    r"k - \sqrt{s}": lambda s, k: k - np.sqrt(s),
    r"1 - e^{-ks}": lambda s, k: 1 - np.exp(-k * s),
    r"k - \dfrac{1}{s}": lambda s, k: k - 1 / s,
    r"\dfrac{s}{k + s}": lambda s, k: s / (k + s),
    r"-(1 - s)^{k}": lambda s, k: -((1 - s) ** k),
}


def keeps_the_curve(text):
    """Tries the change on scores so finely interleaved that any tie or swap shows."""
    scores, labels = np.linspace(0.01, 0.99, 60), np.arange(60) % 2
    changed = {
        "by 100": 100 * scores,
        "Subtracting 0.5": scores - 0.5,
        "logarithm": np.log(scores),
        "log-odds": special.logit(scores),
        "sigmoid": special.expit(scores),
        "square root": np.sqrt(scores),
        "largest score": scores / scores.max(),
        "Standardising": stats.zscore(scores),
        "Rounding": scores.round(1),
        "at least 0.5": (scores >= 0.5).astype(float),
        "noise": np.random.default_rng(0).normal(scores, 0.02),
        "distance from 0.5": abs(scores - 0.5),
        "positives alone": scores + 0.1 * labels,
        "above 0.8": scores.clip(max=0.8),
        "by −1": -scores,
        "reciprocal": 1 / scores,
    }
    [after] = [values for words, values in changed.items() if words in text]
    return np.array_equal(*(metrics.roc_curve(labels, each)[:2] for each in (scores, after)))


@oracle("roc-rescaling")
def test_roc_rescaling(v):
    """One positive among 100 negatives can be placed to give the stated AUC."""
    labels, scores = [0] * 100 + [1], np.append(np.arange(0.005, 1, 0.01), v.auc)
    assert np.isclose(metrics.roc_auc_score(labels, scores), v.auc)
    change = CHANGES[v.formula.replace("<< k >>", "k")]
    return {
        "new_auc": metrics.roc_auc_score(labels, change(scores, v.k)),
        "new_threshold": np.polyval([v.scale, 0, -v.shift], v.threshold),
        "unchanged": keeps_the_curve,
    }

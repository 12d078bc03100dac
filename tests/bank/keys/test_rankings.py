"""Questions that look over every threshold of a ranking."""

from itertools import combinations

import numpy as np
from sklearn.metrics import accuracy_score, average_precision_score, precision_recall_curve, precision_score

from tests.bank.keys.outcomes import outcomes
from tests.bank.oracle import oracle


def labels_of(signs):
    return [int(sign == "+") for sign in signs]


def ranked(labels):
    return labels, -np.arange(len(labels))


@oracle("threshold-extremes")
def test_threshold_extremes(v):
    precision, recall, thresholds = precision_recall_curve(labels_of(v.signs), v.scores)
    precision, recall = precision[:-1], recall[:-1]  # the last point predicts nothing positive
    return {
        "precision_range": [precision.min(), precision.max()],
        "cut": thresholds[recall == 1].max(),
        "at_full_recall": precision[recall == 1].max(),
    }


@oracle("threshold-count-plots")
def test_threshold_count_plots(v):
    rows = np.array(v.rows)
    tp, fp = sorted(np.flatnonzero(rows[:, 0]), key=lambda line: rows[line, 0])
    fn, tn = sorted(np.flatnonzero(rows[:, -1]), key=lambda line: rows[line, -1])
    lines = [tp, fn, fp, tn]
    examples = outcomes(*rows[lines, v.at])
    return {
        "which": lambda text: text[-1] == "ABCD"[lines[v.asked]],
        "precision": precision_score(*examples),
        "accuracy": accuracy_score(*examples),
    }


@oracle("ranking-two-queries")
def test_ranking_two_queries(v):
    first, second = map(labels_of, v.signs)
    precision, recall, _ = precision_recall_curve(*ranked(first))
    aps = [average_precision_score(*ranked(labels)) for labels in (first, second)]
    return {
        "r_precision": [precision_score(x, np.arange(len(x)) < sum(x)) for x in (first, second)],
        "interpolated": precision[recall >= v.wanted - 1e-9].max(),
        "aps": aps,
        "mean_ap": np.mean(aps),
    }


@oracle("average-precision-bounds")
def test_average_precision_bounds(v):
    seen = np.flatnonzero(labels_of(v.signs))
    rankings = [np.isin(np.arange(v.n), [*seen, *rest]) for rest in combinations(range(v.shown, v.n), 2)]
    rankings.sort(key=lambda labels: (np.cumsum(labels) / np.arange(1, len(labels) + 1))[labels].mean())
    return {
        "highest": average_precision_score(*ranked(rankings[-1])),
        "lowest": average_precision_score(*ranked(rankings[0])),
    }


@oracle("roc-best-accuracy")
def test_roc_best_accuracy(v):
    p, n = v.positives, v.negatives
    scores = [accuracy_score(*outcomes(y * p, (1 - y) * p, x * n, (1 - x) * n)) for x, y in v.curve]
    return {"at_point": scores[v.asked + 1], "best": max(scores)}

"""The questions that are answered by filling in a matrix or drawing a curve."""

import numpy as np
from sklearn import metrics

from tests.bank.oracle import oracle


def roc(labels, scores):
    return np.column_stack(metrics.roc_curve(labels, scores, drop_intermediate=False)[:2])


@oracle("confusion-fill-matrix")
def test_confusion_fill_matrix(v):
    actual, predicted = v.shown
    no, yes = v.story["letters"]
    return {
        "matrix": metrics.confusion_matrix(actual, predicted, labels=[yes, no]),
        "accuracy": metrics.accuracy_score(actual, predicted),
        "precision": metrics.precision_score(actual, predicted, pos_label=yes),
        "recall": metrics.recall_score(actual, predicted, pos_label=yes),
    }


@oracle("multiclass-fill-matrix")
def test_multiclass_fill_matrix(v):
    classes = {"labels": v.story["letters"]}
    return {
        "matrix": metrics.confusion_matrix(*v.shown, **classes),
        "accuracy": metrics.accuracy_score(*v.shown),
        "recalls": metrics.recall_score(*v.shown, average=None, **classes),
        "precision": metrics.precision_score(*v.shown, average=None, **classes)[v.asked],
    }


@oracle("roc-draw")
def test_roc_draw(v):
    return {"curve": roc(v.labels, v.scores), "auc": metrics.roc_auc_score(v.labels, v.scores)}


@oracle("roc-draw-ties")
def test_roc_draw_ties(v):
    return {"curve": roc(v.labels, v.scores), "auc": metrics.roc_auc_score(v.labels, v.scores)}


@oracle("roc-draw-two")
def test_roc_draw_two(v):
    a, b = roc(v.labels, v.scores_a), roc(v.labels, v.scores_b)
    return {"curve_a": a, "curve_b": b, "best": max(tpr for fpr, tpr in [*a, *b] if fpr <= v.limit)}


@oracle("pr-curve-draw")
def test_pr_curve_draw(v):
    precision, recall, _ = metrics.precision_recall_curve(v.labels, v.scores)
    points = np.column_stack([recall, precision])[:-1]
    return {"curve": points, "best": precision[recall >= v.goal - 1e-9].max()}

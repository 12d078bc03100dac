"""Questions that reason about a confusion matrix: missing cells, harms, prevalence and guessing."""

import numpy as np
from scipy.optimize import brentq
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_score, recall_score

from quizgen.formula.chance import Stream
from quizgen.generation.draw import draw
from tests.bank.keys.outcomes import outcomes, weighted_outcomes
from tests.bank.oracle import LIBRARY, oracle


@oracle("confusion-missing-cell")
def test_confusion_missing_cell(v):
    def filled(x):
        return [x if cell == "?" else cell for row in v.shown for cell in row]

    missing = round(
        brentq(lambda x: accuracy_score(**weighted_outcomes(*filled(x))) - v.stated, 0, 500, xtol=0.1)
    )
    tp, fn, fp, tn = filled(missing)

    def second(x):
        return weighted_outcomes(v.found, tp + fn - v.found, x, fp + tn - x)

    recall = recall_score(**second(0))
    second_fp = round(brentq(lambda x: precision_score(**second(x)) - recall, 0, fp + tn, xtol=0.1))
    return {
        "missing": missing,
        "second_fp": second_fp,
        "second_accuracy": accuracy_score(**second(second_fp)),
    }


def test_figures_recover_the_cells_when_they_are_four_independent_equations():
    figures = {
        "test set size": lambda tp, fn, fp, tn: tp + fn + fp + tn,
        "number of positives": lambda tp, fn, fp, tn: tp + fn,
        "number of negatives": lambda tp, fn, fp, tn: fp + tn,
        "true positives": lambda tp, fn, fp, tn: tp,
        "precision": lambda tp, fn, fp, tn: tp / (tp + fp),
        "recall": lambda tp, fn, fp, tn: tp / (tp + fn),
        "false negative rate": lambda tp, fn, fp, tn: fn / (tp + fn),
        "specificity": lambda tp, fn, fp, tn: tn / (fp + tn),
        "accuracy": lambda tp, fn, fp, tn: (tp + tn) / (tp + fn + fp + tn),
        "error rate": lambda tp, fn, fp, tn: (fn + fp) / (tp + fn + fp + tn),
    }
    nudged = np.array([5, 2, 3, 11]) + 1e-20j * np.eye(4)

    def is_enough(text):
        names = text.lower().replace(" and ", ", ").split(", ")
        slopes = [[figures[name](*cells).imag * 1e20 for cells in nudged] for name in names]
        return np.linalg.matrix_rank(slopes, tol=1e-9) == 4

    question, stream = LIBRARY.question("confusion-missing-cell"), Stream("enough")
    options = {
        x.text: x.correct for _ in range(20) for x in draw(question, {}, stream).variant.keys[-1].options
    }
    assert len(options) == 8
    assert options == {text: is_enough(text) for text in options}


@oracle("confusion-choose-by-harm")
def test_confusion_choose_by_harm(v):
    # The printed order, label 1 first, is the order in which outcomes takes its counts.
    a, b = (outcomes(*np.ravel(matrix)) for matrix in v.printed)
    harms = [confusion_matrix(*model)[v.harm, 1 - v.harm] for model in (a, b)]
    right = f"A false {['negative', 'positive'][v.harm]}; use model {'XY'[np.argmin(harms)]}"
    return {
        "recall": recall_score(*a, pos_label=0),
        "precision": precision_score(*b, pos_label=0),
        "model": lambda text: text == right,
    }


@oracle("accuracy-prevalence")
def test_accuracy_prevalence(v):
    tpr, tnr = v.tpr, v.tnr

    def accuracy(p):
        cells = tpr * p, (1 - tpr) * p, (1 - tnr) * (1 - p), tnr * (1 - p)
        return np.average([1, 0, 0, 1], weights=cells)

    level = brentq(lambda p: accuracy(p) - (1 - p), 0, 1)
    return {"rule": accuracy, "in_use": accuracy(v.share), "level": level}


@oracle("random-classifier")
def test_random_classifier(v):
    cells = np.outer([v.positives, v.n - v.positives], [v.q, 1 - v.q])
    guesses = outcomes(*cells.ravel())
    return {
        "cells": cells,
        "accuracy": accuracy_score(*guesses),
        "precision": precision_score(*guesses),
        "f1": f1_score(*guesses),
    }

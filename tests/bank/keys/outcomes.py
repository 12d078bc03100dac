"""Turns what a sheet prints into the lists of examples that scikit-learn scores."""

import numpy as np


def outcomes(tp, fn, fp, tn):
    """True labels and predictions with these counts, which must be whole numbers."""
    counts = np.rint([tp, fn, fp, tn]).astype(int)
    np.testing.assert_allclose(counts, [tp, fn, fp, tn], atol=1e-6)
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


def weighted_outcomes(tp, fn, fp, tn):
    """Keyword arguments for a metric, where the cells need not be whole numbers."""
    return {"y_true": [1, 1, 0, 0], "y_pred": [1, 0, 1, 0], "sample_weight": [tp, fn, fp, tn]}


def at_rates(precision, recall):
    """Weighted outcomes with this precision and recall."""
    return weighted_outcomes(recall, 1 - recall, recall / precision - recall, 1)

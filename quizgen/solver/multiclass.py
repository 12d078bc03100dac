"""Confusion matrices of any number of classes. Rows are true classes, and columns are predictions."""

from collections import Counter
from collections.abc import Callable
from math import isqrt

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Labels, Number, Numbers, Rows
from quizgen.solver.confusion import f1_score, precision, recall
from quizgen.solver.exact import dot, ratio, total

_METRICS: dict[str, Callable[[Number, Number, Number], Number]] = {
    "precision": lambda tp, fn, fp: precision(tp, fp),
    "recall": lambda tp, fn, fp: recall(tp, fn),
    "f1": f1_score,
}


def count_matrix(labels: Labels, predictions: Labels, classes: Labels) -> Rows:
    """The confusion matrix of two lists, in the order of `classes`. Rows are true classes."""
    truths, guesses = check.class_labels(labels, "labels"), check.class_labels(predictions, "predictions")
    check.same_length(labels=truths, predictions=guesses)
    names, most = check.class_labels(classes, "classes"), isqrt(check.MAX_ITEMS)
    if len(set(names)) < len(names) or len(names) > most or not {*truths, *guesses} <= set(names):
        raise ValueError(f"'classes' must list every label and prediction once, and at most {most} classes.")
    cells = Counter(zip(truths, guesses, strict=True))
    return tuple(tuple(sympy.Integer(cells[truth, guess]) for guess in names) for truth in names)


def one_vs_rest_counts(matrix: Rows) -> Rows:
    """A row `[tp, fn, fp, tn]` for each class of a matrix whose rows are true classes."""
    table = check.count_rows(matrix, "matrix")
    if len(table) != len(table[0]):
        raise ValueError("'matrix' must be square, with a row and a column for each class.")
    actual = [total(row) for row in table]
    predicted = [total(column) for column in zip(*table, strict=True)]
    hits, everything = [row[index] for index, row in enumerate(table)], total(actual)
    return tuple(
        (tp, row - tp, column - tp, everything - row - column + tp)
        for tp, row, column in zip(hits, actual, predicted, strict=True)
    )


def matrix_accuracy(matrix: Rows) -> Number:
    """The share of a confusion matrix that lies on its diagonal."""
    return micro_average(matrix, "recall")


def per_class(matrix: Rows, metric: str) -> Numbers:
    """Each class's `"precision"`, `"recall"` or `"f1"`. Rows are true classes."""
    return tuple(_metric(metric)(tp, fn, fp) for tp, fn, fp, _ in one_vs_rest_counts(matrix))


def macro_average(matrix: Rows, metric: str) -> Number:
    """The plain mean of the classes' `"precision"`, `"recall"` or `"f1"`. Undefined if any class's is."""
    values = per_class(matrix, metric)
    return total(values) / len(values)


def micro_average(matrix: Rows, metric: str) -> Number:
    """The `"precision"`, `"recall"` or `"f1"` of all classes' counts added together."""
    tp, fn, fp, _ = map(total, zip(*one_vs_rest_counts(matrix), strict=True))
    return _metric(metric)(tp, fn, fp)


def weighted_average(matrix: Rows, metric: str) -> Number:
    """The mean of the classes' `"precision"`, `"recall"` or `"f1"`, each weighted by its number of true
    examples (its row's total)."""
    measure = _metric(metric)
    present = [(tp, fn, fp) for tp, fn, fp, _ in one_vs_rest_counts(matrix) if tp + fn != 0]
    supports = tuple(tp + fn for tp, fn, _ in present)
    return ratio(dot(supports, tuple(measure(*counts) for counts in present)), total(supports))


def _metric(name: str) -> Callable[[Number, Number, Number], Number]:
    if not isinstance(name, str) or name not in _METRICS:
        raise ValueError("'metric' must be 'precision', 'recall' or 'f1'.")
    return _METRICS[name]

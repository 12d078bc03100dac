"""The two-class confusion matrix and its metrics."""

from collections import Counter

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Label, Labels, Number, Numbers
from quizgen.solver.exact import ratio


def confusion_counts(labels: Labels, predictions: Labels, positive: Label = 1) -> Numbers:
    """The counts `[tp, fn, fp, tn]` of true labels against predictions. Every class but `positive` is
    negative."""
    truths, guesses = check.class_labels(labels, "labels"), check.class_labels(predictions, "predictions")
    check.same_length(labels=truths, predictions=guesses)
    positive = check.label(positive, "positive")
    if any(isinstance(label, str) != isinstance(positive, str) for label in truths + guesses):
        raise ValueError("The labels, the predictions and 'positive' must be all text or all numbers.")
    cells = Counter((t == positive, g == positive) for t, g in zip(truths, guesses, strict=True))
    return tuple(sympy.Integer(cells[truth, guess]) for truth in (True, False) for guess in (True, False))


def accuracy(tp: Number, fn: Number, fp: Number, tn: Number) -> Number:
    """The share of all examples that are classified correctly."""
    tp, fn, fp, tn = _counts(tp=tp, fn=fn, fp=fp, tn=tn)
    return ratio(tp + tn, tp + fn + fp + tn)


def error_rate(tp: Number, fn: Number, fp: Number, tn: Number) -> Number:
    """The share of all examples that are classified wrongly."""
    return 1 - accuracy(tp, fn, fp, tn)


def precision(tp: Number, fp: Number) -> Number:
    """The share of predicted positives that are positive. Undefined if nothing is predicted positive."""
    return _share_of_first(tp=tp, fp=fp)


def recall(tp: Number, fn: Number) -> Number:
    """The share of positives that are found: the true positive rate, or sensitivity."""
    return _share_of_first(tp=tp, fn=fn)


def specificity(tn: Number, fp: Number) -> Number:
    """The share of negatives that are predicted negative."""
    return _share_of_first(tn=tn, fp=fp)


def false_positive_rate(fp: Number, tn: Number) -> Number:
    """The share of negatives that are predicted positive."""
    return _share_of_first(fp=fp, tn=tn)


def false_negative_rate(fn: Number, tp: Number) -> Number:
    """The share of positives that are missed."""
    return _share_of_first(fn=fn, tp=tp)


def negative_predictive_value(tn: Number, fn: Number) -> Number:
    """The share of predicted negatives that are negative."""
    return _share_of_first(tn=tn, fn=fn)


def balanced_accuracy(tp: Number, fn: Number, fp: Number, tn: Number) -> Number:
    """The mean of recall and specificity."""
    return (recall(tp, fn) + specificity(tn, fp)) / 2


def f1_score(tp: Number, fn: Number, fp: Number) -> Number:
    """F1 from counts, `2 tp / (2 tp + fn + fp)`. It is 0 if there are errors but no true positives."""
    return f_beta_score(tp, fn, fp, 1)


def f_beta_score(tp: Number, fn: Number, fp: Number, beta: Number) -> Number:
    """F-beta from counts. A `beta` above 1 favours recall."""
    tp, fn, fp = _counts(tp=tp, fn=fn, fp=fp)
    weight = check.positive(beta, "beta") ** 2
    return ratio((1 + weight) * tp, (1 + weight) * tp + weight * fn + fp)


def f_measure(precision: Number, recall: Number, beta: Number = 1) -> Number:
    """F1, or F-beta, from precision and recall. Undefined if both are 0."""
    precision, recall = check.probability(precision, "precision"), check.probability(recall, "recall")
    weight = check.positive(beta, "beta") ** 2
    return ratio((1 + weight) * precision * recall, weight * precision + recall)


def recall_from_f1(f1: Number, precision: Number) -> Number:
    """The recall that gives this F1 at this precision; by symmetry, also the precision at a given recall.
    Undefined if no value between 0 and 1 does."""
    f1, precision = check.probability(f1, "f1"), check.probability(precision, "precision")
    found = ratio(f1 * precision, 2 * precision - f1)
    return sympy.nan if found.is_negative or (found - 1).is_positive or precision == 0 else found


def precision_at_prevalence(tpr: Number, fpr: Number, prevalence: Number) -> Number:
    """The precision of a classifier with these rates when a share `prevalence` of examples is positive."""
    share = check.probability(prevalence, "prevalence")
    return precision(check.probability(tpr, "tpr") * share, check.probability(fpr, "fpr") * (1 - share))


def error_cost(fn: Number, fp: Number, fn_cost: Number, fp_cost: Number) -> Number:
    """The total cost of the errors, given the cost of one of each kind."""
    fn, fp, fn_cost, fp_cost = _counts(fn=fn, fp=fp, fn_cost=fn_cost, fp_cost=fp_cost)
    return fn * fn_cost + fp * fp_cost


def cost_threshold(fn_cost: Number, fp_cost: Number) -> Number:
    """The probability above which predicting positive has the lower expected cost."""
    return _share_of_first(fp_cost=fp_cost, fn_cost=fn_cost)


def _counts(**counts: Number) -> Numbers:
    return tuple(check.amount(value, name) for name, value in counts.items())


def _share_of_first(**counts: Number) -> Number:
    first, second = _counts(**counts)
    return ratio(first, first + second)

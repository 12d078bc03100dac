"""Scored examples: thresholds, ROC curves and precision-recall curves."""

from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Labels, Number, Numbers, Rows
from quizgen.solver.confusion import confusion_counts
from quizgen.solver.exact import order_keys, ratio, total


class _Cut(NamedTuple):
    """The examples that score at least `threshold`."""

    threshold: Number
    tp: int
    fp: int


def predictions_at(scores: Numbers, threshold: Number, rule: str = ">=") -> Numbers:
    """1 for each score that passes the threshold and 0 for the others. `rule` is `">="` or `">"`."""
    if rule not in (">=", ">"):
        raise ValueError("'rule' must be '>=' or '>'.")
    values = (check.number(threshold, "threshold"), *check.numbers(scores, "scores"))
    bar, *keys = order_keys(values, "scores")
    return tuple(sympy.Integer(int(key >= bar if rule == ">=" else key > bar)) for key in keys)


def counts_at(labels: Labels, scores: Numbers, threshold: Number, rule: str = ">=") -> Numbers:
    """The counts `[tp, fn, fp, tn]` at a threshold. Label 1 is positive, and `rule` is `">="` or `">"`."""
    truths, predictions = check.binary_labels(labels, "labels"), predictions_at(scores, threshold, rule)
    check.same_length(labels=truths, scores=predictions)
    return confusion_counts(truths, predictions)


def threshold_table(labels: Labels, scores: Numbers) -> Rows:
    """A row `[threshold, tp, fn, fp, tn]` for each distinct score, highest first, under the `>=` rule."""
    cuts = _cuts(labels, scores)
    _, positives, negatives = cuts[-1]
    return tuple(
        (threshold, *map(sympy.Integer, (tp, positives - tp, fp, negatives - fp)))
        for threshold, tp, fp in cuts
    )


def roc_points(labels: Labels, scores: Numbers) -> Rows:
    """The ROC curve's points `[fpr, tpr]`: `[0, 0]`, then one for each distinct score, highest first.
    Tied scores make one diagonal step."""
    cuts = _cuts(labels, scores)
    _, positives, negatives = cuts[-1]
    return tuple((ratio(fp, negatives), ratio(tp, positives)) for _, tp, fp in [_Cut(None, 0, 0), *cuts])


def pr_points(labels: Labels, scores: Numbers) -> Rows:
    """The precision-recall curve's points `[recall, precision]`, one for each distinct score, highest
    first."""
    cuts = _cuts(labels, scores)
    return tuple((ratio(tp, cuts[-1].tp), ratio(tp, tp + fp)) for _, tp, fp in cuts)


def pair_counts(labels: Labels, scores: Numbers) -> Numbers:
    """Of all pairs of a positive and a negative, how many the positive `[wins, ties, loses]`."""
    cuts = _cuts(labels, scores)
    wins = ties = 0
    for above, cut in pairwise([_Cut(None, 0, 0), *cuts]):
        wins += (cut.fp - above.fp) * above.tp
        ties += (cut.fp - above.fp) * (cut.tp - above.tp)
    return tuple(map(sympy.Integer, (wins, ties, cuts[-1].tp * cuts[-1].fp - wins - ties)))


def ordered_pairs(labels: Labels, scores: Numbers) -> Number:
    """The number of positive-negative pairs in which the positive scores higher. A tie counts half."""
    wins, ties, _ = pair_counts(labels, scores)
    return wins + ties / 2


def roc_auc(labels: Labels, scores: Numbers) -> Number:
    """The area under the ROC curve, with a tie counting half. Undefined if a class is empty."""
    wins, ties, losses = pair_counts(labels, scores)
    return ratio(wins + ties / 2, wins + ties + losses)


def trapezoid_area(points: Rows) -> Number:
    """The area under straight lines through the points `[x, y]`, which must run from left to right."""
    table = check.rows(points, "points")
    if len(table[0]) != 2:
        raise ValueError("Each of 'points' must be a pair [x, y].")
    if any((right[0] - left[0]).is_negative for left, right in pairwise(table)):
        raise ValueError("'points' must run from left to right. Sort them first.")
    return total((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(table)) / 2


def average_precision(labels: Labels, scores: Numbers) -> Number:
    """The precision at each threshold, weighted by the recall gained there (steps, not trapezoids).
    Undefined if there are no positives."""
    cuts = _cuts(labels, scores)
    gains = (
        ratio((cut.tp - above.tp) * cut.tp, cut.tp + cut.fp)
        for above, cut in pairwise([_Cut(None, 0, 0), *cuts])
    )
    return ratio(total(gains), cuts[-1].tp)


def precision_at_k(labels: Labels, k: Number) -> Number:
    """The share of positives among the first `k` labels of a ranked list."""
    truths = check.binary_labels(labels, "labels")
    top = check.whole(k, "k", 1, len(truths))
    return ratio(sum(truths[:top]), top)


def _cuts(labels: Labels, scores: Numbers) -> list[_Cut]:
    truths, values = check.binary_labels(labels, "labels"), check.numbers(scores, "scores")
    check.same_length(labels=truths, scores=values)
    examples = zip(order_keys(values, "scores"), values, truths, strict=True)
    cuts, tp, seen = [], 0, 0
    for _, group in groupby(sorted(examples, key=itemgetter(0), reverse=True), key=itemgetter(0)):
        tied = list(group)
        tp += sum(truth for _, _, truth in tied)
        seen += len(tied)
        cuts.append(_Cut(tied[0][1], tp, seen - tp))
    return cuts

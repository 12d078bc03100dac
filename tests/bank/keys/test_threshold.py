import functools
import itertools

import numpy as np
from scipy.optimize import brentq
from sklearn import metrics

from tests.bank.keys.outcomes import at_rates, outcomes, weighted_outcomes
from tests.bank.oracle import oracle


@oracle("threshold-metrics")
def test_threshold_metrics(v):
    predictions = (np.array(v.scores) >= v.threshold).astype(int)
    precisions, recalls, _, _ = metrics.precision_recall_fscore_support(v.labels, predictions, average=None)
    return {"precision": precisions[1], "recall": recalls[1], "fpr": 1 - recalls[0]}


@oracle("threshold-move")
def test_threshold_move(v):
    """Makes up scores that fit the matrix and the story, and applies the new threshold to them."""
    labels, before = outcomes(v.tp, v.fn, v.fp, v.tn)
    scores = before.astype(float)
    for label, count in ((1, v.moved_positives), (0, v.moved_negatives)):
        movable = np.flatnonzero((labels == label) & (before == (v.new > v.old)))
        scores[movable[:count]] = (v.old + v.new) / 2
    assert np.array_equal(scores >= v.old, before)
    after = (scores >= v.new).astype(int)
    precision, recall, _, _ = metrics.precision_recall_fscore_support(labels, after, average="binary")
    return {"flagged": after.sum(), "precision": precision, "recall": recall}


@oracle("threshold-for-goal")
def test_threshold_for_goal(v):
    rows = []
    for threshold, tp, fp in zip(v.thresholds, v.tps, v.fps, strict=True):
        data = outcomes(tp, v.positives - tp, fp, v.negatives - fp)
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(*data, average="binary")
        rows.append({"threshold": threshold, "precision": precision, "recall": recall, "f1": f1})
    best = max((row for row in rows if row[v.kept] >= v.target), key=lambda row: row[v.other])
    return {"threshold": best["threshold"], "achieved": best[v.other], "best_f1": max(x["f1"] for x in rows)}


@functools.cache
def measures_at_each_threshold():
    """For every ranking of five items of both classes, the measures from the lowest threshold up."""
    scores, rankings = np.arange(5), []
    for labels in list(itertools.product([0, 1], repeat=5))[1:-1]:
        area, rows = metrics.roc_auc_score(labels, scores), []
        for threshold in scores:
            (tn, fp), (fn, tp) = np.histogram2d(labels, scores >= threshold, 2, [[0, 1], [0, 1]])[0]
            rows.append(
                {
                    "Recall": tp / (tp + fn),
                    "Precision": tp / (tp + fp),
                    "Specificity": tn / (tn + fp),
                    "Accuracy": (tp + tn) / len(labels),
                    "$F_1$": 2 * tp / (2 * tp + fp + fn),
                    "The false positive rate": fp / (fp + tn),
                    "FN": fn,
                    "The number of true negatives": tn,
                    "The sum TP + FP": tp + fp,
                    "The sum TP + FN": tp + fn,
                    "The total number of errors": fp + fn,
                    "The area under the ROC curve": area,
                    "The ranking": 0,
                }
            )
        rankings.append(rows)
    return rankings


@oracle("threshold-statements")
def test_threshold_statements(v):
    """A statement is certain if no ranking and no pair of thresholds is a counterexample."""
    claims = {
        " does not rise.": np.less_equal,
        " does not fall.": np.greater_equal,
        " stays the same.": np.equal,
        " rises.": np.greater,
        " falls.": np.less,
    }
    moves = [
        pair if v.verb == "raised" else pair[::-1]
        for rows in measures_at_each_threshold()
        for pair in itertools.combinations(rows, 2)
    ]

    def changes(measure):
        return np.array([after[measure] - before[measure] for before, after in moves])

    def is_certain(text):
        if text == "Precision and recall move in opposite directions.":
            return all(changes("Precision") * changes("Recall") <= 0)
        [ending] = [ending for ending in claims if text.endswith(ending)]
        return all(claims[ending](changes(text.removesuffix(ending)), 0))

    return {"certain": is_certain}


@oracle("score-line-errors")
def test_score_line_errors(v):
    scores, truth = np.array(v.scores), np.array(v.labels) == 1
    rate = {"precision": metrics.precision_score, "recall": metrics.recall_score}[v.metric]
    return {
        "errors": metrics.zero_one_loss(truth, scores > v.threshold, normalize=False),
        "rate": rate(truth, scores > v.threshold),
        "best_accuracy": max(np.mean((scores > t) == truth) for t in np.linspace(0, 1, 101)),
    }


@oracle("pr-curve-reading")
def test_pr_curve_reading(v):
    recall, precision = v.marks[v.names[v.second]]
    tp = round(recall * v.positives)
    flagged = {name: r * v.positives / p for name, (r, p) in v.marks.items()}
    np.testing.assert_allclose([*flagged.values()], np.round([*flagged.values()]))
    extreme = (min if v.highest else max)(flagged, key=flagged.get)
    return {
        "f1": metrics.f1_score(**at_rates(*reversed(v.marks[v.names[v.first]]))),
        "fp": np.flatnonzero(np.isclose(tp / (tp + np.arange(10_000)), precision)).item(),
        "threshold": lambda text: text == f"Point {extreme}",
    }


@oracle("metric-for-use-case")
def test_metric_for_use_case(v):
    """The labels here were given to the wordings, apart from the question's own lists."""
    wordings = {
        "Precision": ("emails that we block", "patient is referred", "in the reject bin are", "we decline a"),
        "Recall": ("all the spam", "patient is ill", "of the faulty parts", "payment is fraud"),
        "The false positive rate": ("genuine emails", "is healthy", "good parts", "is honest"),
        "Accuracy": ("all the emails", "at random", "all the parts", "all payments"),
    }
    asked = v.story["questions"][v.asked]
    misses_are_worse = ("cancer", "weapons", "court", "aircraft", "every study", "flood", "names", "gas")
    return {
        "metric": lambda text: any(words in asked for words in wordings[text]),
        "uses": lambda text: any(words in text for words in misses_are_worse) == (v.favoured == "recall"),
    }


@oracle("precision-prevalence")
def test_precision_prevalence(v):
    def population(share, fpr):
        return weighted_outcomes(
            *np.array([v.tpr, 1 - v.tpr]) * share, *np.array([fpr, 1 - fpr]) * (1 - share)
        )

    def shortfall(fpr):
        data = population(v.share, fpr)
        return np.average(data["y_true"][::2], weights=data["sample_weight"][::2]) - v.target

    return {
        "in_test": metrics.precision_score(**population(v.test_share, v.fpr)),
        "in_use": metrics.precision_score(**population(v.share, v.fpr)),
        "needed": brentq(shortfall, 0, 1, xtol=1e-15),
    }


@oracle("cost-of-errors")
def test_cost_of_errors(v):
    def costs(fn_cost):
        return np.column_stack([v.fns, v.fps]) @ [fn_cost, v.fp_cost]

    return {
        "cost": costs(v.fn_cost)[v.asked],
        "best": lambda text: text == f"Model {v.names[costs(v.fn_cost).argmin()]}",
        "break_even": brentq(lambda cost: np.diff(costs(cost)[v.pair]).item(), 0, 10_000),
    }


@oracle("cost-threshold")
def test_cost_threshold(v):
    def expected_costs(p):
        """Of passing and of acting. The loss matrix has a row for each true class, negative first."""
        return np.array([1 - p, p]) @ [[0, v.fp_cost], [v.fn_cost, 0]]

    passing, acting = expected_costs(v.p)
    threshold = brentq(lambda p: np.diff(expected_costs(p)).item(), 0, 1)
    return {"cost_of_acting": acting, "cost_of_passing": passing, "threshold": threshold}


@oracle("average-precision")
def test_average_precision(v):
    return {"average_precision": metrics.average_precision_score(v.labels, v.scores)}


@oracle("ranked-results")
def test_ranked_results(v):
    returned = [int(word == "yes") for word in v.judged]
    labels = returned + [1] * (v.relevant - sum(returned))
    in_top = (np.arange(len(labels)) < v.k).astype(int)
    # Results that are never returned come after endless irrelevant ones, so their precision is 0.
    ranks = [*range(len(returned)), *[len(returned)] * (len(labels) - len(returned) + 1)]
    weights = [1] * len(labels) + [1e15]
    return {
        "precision_at_k": metrics.precision_score(labels, in_top),
        "recall_at_k": metrics.recall_score(labels, in_top),
        "average_precision": metrics.average_precision_score(
            [*labels, 0], np.negative(ranks), sample_weight=weights
        ),
    }

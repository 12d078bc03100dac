import numpy as np
from sklearn import metrics

from tests.bank.keys.outcomes import outcomes, weighted_outcomes
from tests.bank.oracle import oracle

METRICS = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "accuracy": metrics.accuracy_score,
    "error rate": metrics.zero_one_loss,
    "F1": metrics.f1_score,
    "specificity": lambda **data: metrics.recall_score(**data, pos_label=0),
    "false positive rate": lambda **data: 1 - metrics.recall_score(**data, pos_label=0),
    "false negative rate": lambda **data: 1 - metrics.recall_score(**data),
}


def printed_cells(shown, classes, positive):
    """Each cell by its name, from a matrix with a row for each true class."""
    return {
        f"{'true' if truth == guess else 'false'} {'positives' if guess == positive else 'negatives'}": cell
        for truth, row in zip(classes, shown, strict=True)
        for guess, cell in zip(classes, row, strict=True)
    }


@oracle("confusion-cells")
def test_confusion_cells(v):
    cells = printed_cells(v.shown, v.classes, v.story["positive"])
    return {
        "name": next(name for name, count in cells.items() if count == v.cells[v.named]),
        "cell": cells[v.names[v.counted]],
        "total": np.sum(v.shown, axis=0 if v.by_prediction else 1)[v.classes.index(v.story["positive"])],
    }


@oracle("confusion-from-labels")
def test_confusion_from_labels(v):
    rows, classes = (v.truth_row, v.model_row), [v.story["positive"], v.story["negative"]]
    cells = metrics.confusion_matrix(*rows, labels=classes).ravel()
    return dict(zip(("tp", "fn", "fp", "tn"), cells, strict=True)) | {
        "error_rate": metrics.zero_one_loss(*rows),
        "rate": METRICS[v.metric](*rows, pos_label=classes[0]),
    }


@oracle("confusion-from-prose")
def test_confusion_from_prose(v):
    items = np.arange(v.n)
    first_flagged = v.actual - v.hits
    truth, flagged = items < v.actual, (first_flagged <= items) & (items < first_flagged + v.flagged)
    tn, fp, fn, tp = metrics.confusion_matrix(truth, flagged).ravel()
    assert tp == v.hits
    return {"fp": fp, "fn": fn, "tn": tn, "accuracy": metrics.accuracy_score(truth, flagged)}


@oracle("confusion-rates")
def test_confusion_rates(v):
    data = outcomes(v.tp, v.fn, v.fp, v.tn)
    predictive_values, (specificity, sensitivity), _, _ = metrics.precision_recall_fscore_support(
        *data, average=None
    )
    return {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "fpr": metrics.roc_curve(*data)[0][1],
        "predictive_value": predictive_values[int(v.side == "positive")],
    }


@oracle("metric-names")
def test_metric_names(v):
    """Works out what the definition describes, and finds the metric that has that value."""
    truth, guess = outcomes(7, 3, 11, 29)
    shares = {
        "actual positives that the model predicts positive": guess[truth == 1],
        "flags an item, given that the item is positive": guess[truth == 1],
        "predicted positives that are actually positive": truth[guess == 1],
        "is positive, given that the model flags it": truth[guess == 1],
        "actual negatives that the model predicts negative": 1 - guess[truth == 0],
        "does not flag an item, given that the item is negative": 1 - guess[truth == 0],
        "actual negatives that the model predicts positive": guess[truth == 0],
        "flags an item, given that the item is negative": guess[truth == 0],
        "actual positives that the model predicts negative": 1 - guess[truth == 1],
        "predictions that are right": truth == guess,
        "predictions that are wrong": truth != guess,
    }
    definition = v.definitions[v.defined]["text"]
    [share] = [items.mean() for words, items in shares.items() if definition.endswith(words)]
    [name] = [name for name, f in METRICS.items() if np.isclose(f(y_true=truth, y_pred=guess), share)]

    predictive_values, recalls, _, _ = metrics.precision_recall_fscore_support(truth, guess, average=None)
    rates = {name: f(y_true=truth, y_pred=guess) for name, f in METRICS.items()}
    rates |= dict.fromkeys(("sensitivity", "hit rate", "true positive rate"), recalls[1])
    rates["true negative rate"] = recalls[0]
    rates["negative predictive value"], rates["positive predictive value"] = predictive_values
    rates |= {f"1 − {name}": 1 - rate for name, rate in rates.items()}

    def are_equal(text):
        return np.isclose(*(rates[side.removeprefix("the ")] for side in text.lower().split(" and ")))

    return {"name": name, "same": are_equal}


@oracle("venn-precision-recall")
def test_venn_precision_recall(v):
    truth, guess = outcomes(v.tp, v.fn, v.fp, v.tn)
    return {
        "precision": metrics.precision_score(truth, guess),
        "recall": metrics.recall_score(truth, guess),
        "errors": metrics.zero_one_loss(truth, guess, normalize=False),
    }


@oracle("confusion-from-metrics")
def test_confusion_from_metrics(v):
    negatives = v.n - v.positives
    tps, fps = np.meshgrid(np.arange(1, v.positives + 1), np.arange(negatives + 1))
    fits = np.isclose(tps / v.positives, v.recall) & np.isclose(tps / (tps + fps), v.precision)
    tp, fp = tps[fits].item(), fps[fits].item()
    accuracy = metrics.accuracy_score(*outcomes(tp, v.positives - tp, fp, negatives - fp))
    return {"tp": tp, "fp": fp, "tn": negatives - fp, "accuracy": accuracy}


@oracle("metric-formula")
def test_metric_formula(v):
    cells = printed_cells(v.shown, v.classes, "Positive")
    letters = [cells[x] for x in ("true positives", "false negatives", "false positives", "true negatives")]

    def formula(metric):
        return lambda **counts: METRICS[metric](**weighted_outcomes(*(counts[x] for x in letters)))

    return {"rate": formula(v.first), "summary": formula(v.second)}

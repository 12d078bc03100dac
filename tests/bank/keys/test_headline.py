import numpy as np
from scipy.special import expit, softmax
from scipy.stats import mannwhitneyu
from sklearn import metrics

from tests.bank.oracle import oracle


def labels_and_predictions(v):
    counts = [v.tp, v.fn, v.fp, v.tn]
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


@oracle("confusion-metrics")
def test_confusion_metrics(v):
    outcomes = labels_and_predictions(v)
    return {
        "accuracy": metrics.accuracy_score(*outcomes),
        "error_rate": metrics.zero_one_loss(*outcomes),
        "precision": metrics.precision_score(*outcomes),
        "recall": metrics.recall_score(*outcomes),
    }


@oracle("f1-score")
def test_f1_score(v):
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        *labels_and_predictions(v), average="binary"
    )
    return {"precision": precision, "recall": recall, "f1": f1}


@oracle("roc-auc")
def test_roc_auc(v):
    scores, is_positive = np.array(v.scores), np.array(v.labels) == 1
    return {
        "pairs": np.outer(is_positive, ~is_positive).sum(),
        "ordered_pairs": mannwhitneyu(scores[is_positive], scores[~is_positive]).statistic,
        "auc": metrics.roc_auc_score(v.labels, v.scores),
    }


@oracle("softmax-probabilities")
def test_softmax_probabilities(v):
    return dict(zip(("p1", "p2", "p3"), softmax(v.logits), strict=True))


@oracle("logistic-output")
def test_logistic_output(v):
    z = np.dot(v.weights, v.x) + v.bias
    return {"z": z, "p": expit(z)}


@oracle("cross-entropy")
def test_cross_entropy(v):
    shares = softmax(v.logits)
    loss = metrics.log_loss([v.true_class - 1], [shares], labels=range(len(shares)))
    return {"p_true": shares[v.true_class - 1], "loss": loss}

import itertools
import re

import numpy as np
from scipy.special import expit
from sklearn import metrics
from sklearn.preprocessing import label_binarize

from tests.bank.oracle import oracle

# Words that settle what kind of output a task has, looked for in this order.
KINDS_OF_TASK = {
    "multilabel": "all that apply|every one of|lists which",
    "binary": "whether(?! a football| a blood)|or fraudulent|or rejects",
    "regression": "price|how many|temperature|weight of",
    "multiclass": "",
}


def kind_of_task(text):
    return next(kind for kind, words in KINDS_OF_TASK.items() if re.search(words, text))


def labels_and_predictions(matrix):
    counts = np.array(matrix)
    return [np.repeat(axis.ravel(), counts.ravel()) for axis in np.indices(counts.shape)]


@oracle("multiclass-or-binary")
def test_kind_of_task(v):
    return {"task_kind": kind_of_task(v.task[0]), "which": lambda text: kind_of_task(text) == v.wanted}


@oracle("one-vs-all-prediction")
def test_one_vs_all_prediction(v):
    scores = np.array(v.weights) @ v.x + v.biases
    outputs = expit(scores)
    return {
        "scores": scores,
        "prediction": lambda text: text == v.story["classes"][outputs.argmax()],
        "output": outputs.max(),
    }


@oracle("one-vs-all-size")
def test_one_vs_all_size(v):
    targets = label_binarize(np.repeat(range(v.classes), v.each), classes=range(v.classes)).T
    return {
        "models": len(targets),
        "parameters": np.ones((len(targets), v.features)).size + len(targets),
        "negatives": np.sum(targets[0] == 0),
        "pairwise": len(list(itertools.combinations(range(v.classes), 2))),
    }


@oracle("multiclass-averages")
def test_averages(v):
    outcomes = labels_and_predictions(v.matrix)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(*outcomes, average="macro")
    return {
        "macro_precision": precision,
        "macro_recall": recall,
        "macro_f1": f1,
        "micro_f1": metrics.f1_score(*outcomes, average="micro"),
        "weighted_f1": metrics.f1_score(*outcomes, average="weighted"),
    }


@oracle("multiclass-one-class")
def test_one_class(v):
    outcomes = labels_and_predictions(v.matrix)
    tn, fp, fn, _ = metrics.multilabel_confusion_matrix(*outcomes)[v.target].ravel()
    return {"fp": fp, "fn": fn, "tn": tn, "f1": metrics.f1_score(*outcomes, average=None)[v.target]}


@oracle("multiclass-compare-models")
def test_compare_models(v):
    def recall(hits, average):
        # Recall does not depend on where the errors go, so each goes to the next class.
        matrix = np.diag(hits) + np.roll(np.diag(np.subtract(v.supports, hits)), 1, axis=1)
        return metrics.recall_score(*labels_and_predictions(matrix), average=average)

    macro, micro = ([recall(hits, average) for hits in v.hits] for average in ("macro", "micro"))
    winners = [str(np.argmax(scores) + 1) for scores in (macro, micro)]
    return {
        "macro": macro[0],
        "micro": micro[0],
        "better": lambda text: re.findall(r"\d", text) == list(dict.fromkeys(winners)),
    }

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from quizgen.solver import confusion, multiclass
from tests.solver.exact_values import assert_close, call


def outcomes(classes):
    label = st.integers(0, classes - 1)
    pairs = st.lists(st.tuples(label, label), min_size=1, max_size=20)
    return pairs.map(lambda drawn: tuple(zip(*drawn, strict=True)))


@settings(max_examples=50)
@given(outcomes(2), st.sampled_from([0.5, 1, 2, 3]))
def test_two_class_metrics_match_scikit_learn(outcome, beta):
    tp, fn, fp, tn = counts = call(confusion.confusion_counts, *outcome)
    assert_close(counts, metrics.confusion_matrix(*outcome, labels=[1, 0]).ravel())
    (precision, npv), (recall, specificity), (f_beta, _), _ = metrics.precision_recall_fscore_support(
        *outcome, labels=[1, 0], beta=beta, average=None, zero_division=np.nan
    )
    assert_close(confusion.accuracy(*counts), metrics.accuracy_score(*outcome))
    assert_close(confusion.error_rate(*counts), metrics.zero_one_loss(*outcome))
    assert_close(confusion.precision(tp, fp), precision)
    assert_close(confusion.recall(tp, fn), recall)
    assert_close(confusion.specificity(tn, fp), specificity)
    assert_close(confusion.negative_predictive_value(tn, fn), npv)
    assert_close(confusion.false_positive_rate(fp, tn), 1 - specificity)
    assert_close(confusion.false_negative_rate(fn, tp), 1 - recall)
    assert_close(confusion.balanced_accuracy(*counts), (recall + specificity) / 2)
    assert_close(confusion.f1_score(tp, fn, fp), metrics.f1_score(*outcome, zero_division=np.nan))
    assert_close(call(confusion.f_beta_score, tp, fn, fp, beta), f_beta)
    if tp:
        p, r = confusion.precision(tp, fp), confusion.recall(tp, fn)
        assert_close(call(confusion.f_measure, p, r, beta), f_beta)
        assert confusion.recall_from_f1(confusion.f1_score(tp, fn, fp), p) == r
    if tp + fn and fp + tn:
        rates = confusion.recall(tp, fn), confusion.false_positive_rate(fp, tn)
        assert_close(confusion.precision_at_prevalence(*rates, (tp + fn) / sum(counts)), precision)


@settings(max_examples=40)
@given(outcomes(4))
def test_multiclass_metrics_match_scikit_learn(outcome):
    classes = [0, 1, 2, 3]
    matrix = call(multiclass.count_matrix, *outcome, classes)
    assert_close(matrix, metrics.confusion_matrix(*outcome, labels=classes))
    each = metrics.multilabel_confusion_matrix(*outcome, labels=classes)
    assert_close(multiclass.one_vs_rest_counts(matrix), each.reshape(4, 4)[:, ::-1])
    assert_close(multiclass.matrix_accuracy(matrix), metrics.accuracy_score(*outcome))
    scores = {
        average: metrics.precision_recall_fscore_support(
            *outcome, labels=classes, average=average, zero_division=np.nan
        )
        for average in (None, "micro", "macro", "weighted")
    }
    for index, metric in enumerate(["precision", "recall", "f1"]):
        # scikit-learn leaves an undefined class out of a mean; here it makes the mean undefined.
        undefined = np.isnan(scores[None][index])
        macro = np.nan if undefined.any() else scores["macro"][index]
        weighted = np.nan if scores[None][3][undefined].any() else scores["weighted"][index]
        assert_close(multiclass.per_class(matrix, metric), scores[None][index])
        assert_close(multiclass.micro_average(matrix, metric), scores["micro"][index])
        assert_close(multiclass.macro_average(matrix, metric), macro)
        assert_close(multiclass.weighted_average(matrix, metric), weighted)


def test_labels_may_be_words():
    labels, predictions = ["spam", "ham", "spam", "spam"], ["spam", "spam", "ham", "ham"]
    assert call(confusion.confusion_counts, labels, predictions, "spam") == (1, 2, 1, 0)


@pytest.mark.parametrize(("f1", "precision"), [(0.9, 0.5), (0.8, 0.4), (0.9, 0.1), (0.5, 0)])
def test_an_unreachable_f1_has_no_recall(f1, precision):
    assert call(confusion.recall_from_f1, f1, precision) is sympy.nan


def test_both_decisions_cost_the_same_at_the_cost_threshold():
    p = call(confusion.cost_threshold, 9, 1)
    assert p == sympy.Rational(1, 10)
    assert confusion.error_cost(p, 0, 9, 1) == confusion.error_cost(0, 1 - p, 9, 1) == sympy.Rational(9, 10)


def test_an_undefined_argument_gives_an_undefined_result():
    assert confusion.f_measure(call(confusion.precision, 0, 0), 0) is sympy.nan

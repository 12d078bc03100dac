import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu
from sklearn import metrics

from quizgen.solver import ranking
from quizgen.solver.logistic import sigmoid
from tests.solver.exact_values import assert_close, call, exact

# Few distinct scores, so that most examples have ties.
scores = st.integers(0, 8).map(lambda n: n / 8)
scored = st.lists(st.tuples(st.integers(0, 1), scores), min_size=1, max_size=14).map(
    lambda pairs: tuple(zip(*pairs, strict=True))
)
both_classes = scored.filter(lambda example: len(set(example[0])) == 2)


@given(both_classes)
def test_roc_matches_scikit_learn_and_scipy(example):
    labels, values = map(np.array, example)
    fpr, tpr, thresholds = metrics.roc_curve(*example, drop_intermediate=False)
    points = call(ranking.roc_points, *example)
    assert_close(points, np.column_stack([fpr, tpr]))
    assert_close(call(ranking.roc_auc, *example), metrics.roc_auc_score(*example))
    assert ranking.trapezoid_area(points) == call(ranking.roc_auc, *example)
    positives, negatives = values[labels == 1], values[labels == 0]
    statistic = mannwhitneyu(positives, negatives, method="exact").statistic
    assert_close(call(ranking.ordered_pairs, *example), statistic)
    gaps = np.subtract.outer(positives, negatives)
    assert_close(call(ranking.pair_counts, *example), [(gaps > 0).sum(), (gaps == 0).sum(), (gaps < 0).sum()])
    tp, fp = tpr * len(positives), fpr * len(negatives)
    table = np.column_stack([thresholds, tp, len(positives) - tp, fp, len(negatives) - fp])
    assert_close(call(ranking.threshold_table, *example), table[1:])


@given(scored.filter(lambda example: 1 in example[0]))
def test_precision_recall_matches_scikit_learn(example):
    precision, recall, _ = metrics.precision_recall_curve(*example)
    assert_close(call(ranking.pr_points, *example), np.column_stack([recall, precision])[-2::-1])
    assert_close(call(ranking.average_precision, *example), metrics.average_precision_score(*example))


@given(scored, scores, st.sampled_from([(">=", np.greater_equal), (">", np.greater)]))
def test_counts_at_a_threshold_match_scikit_learn(example, threshold, rule):
    predictions = rule[1](example[1], threshold).astype(int)
    assert_close(call(ranking.predictions_at, example[1], threshold, rule[0]), predictions)
    expected = metrics.confusion_matrix(example[0], predictions, labels=[1, 0]).ravel()
    assert_close(call(ranking.counts_at, *example, threshold, rule[0]), expected)


@settings(max_examples=25)
@given(both_classes)
def test_irrational_scores_rank_like_the_numbers_they_came_from(example):
    labels, values = exact(example)
    assert ranking.roc_points(labels, tuple(map(sigmoid, values))) == ranking.roc_points(labels, values)


def test_equal_scores_tie_whatever_their_form():
    one = sympy.Integer(1)
    assert ranking.pair_counts((1, 0), (sigmoid(one), 1 - sigmoid(-one))) == (0, 1, 0)


@pytest.mark.parametrize("label", [0, 1])
def test_an_empty_class_leaves_the_area_undefined(label):
    example = [label] * 2, [0.2, 0.7]
    assert call(ranking.ordered_pairs, *example) == 0
    assert call(ranking.roc_auc, *example) is sympy.nan
    assert ranking.trapezoid_area(call(ranking.roc_points, *example)) is sympy.nan
    assert_close(call(ranking.average_precision, *example), 1 if label else np.nan)


def test_precision_at_k():
    assert call(ranking.precision_at_k, [1, 0, 1, 1, 0], 3) == sympy.Rational(2, 3)


def test_the_longest_list_is_ranked():
    random = np.random.default_rng(1)
    example = random.integers(0, 2, 10_000).tolist(), (random.integers(0, 999, 10_000) / 1000).tolist()
    assert_close(call(ranking.roc_auc, *example), metrics.roc_auc_score(*example))
    assert_close(call(ranking.average_precision, *example), metrics.average_precision_score(*example))

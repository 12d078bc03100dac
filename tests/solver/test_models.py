from itertools import product

import numpy as np
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats
from scipy.differentiate import jacobian
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from quizgen.solver import bayes, logistic, softmax, trees
from tests.solver.exact_values import assert_close, call, exact, floats, tenths

few = settings(max_examples=30)
chances = st.integers(1, 99).map(lambda n: n / 100)


def vectors(values, size):
    return st.lists(values, min_size=size, max_size=size)


@few
@given(tenths, chances, st.integers(0, 1))
def test_sigmoid_logit_and_log_loss_match_scipy_and_scikit_learn(z, p, y):
    assert_close(call(logistic.sigmoid, z), special.expit(z))
    assert_close(call(logistic.logit, p), special.logit(p))
    assert logistic.sigmoid(call(logistic.logit, p)) == exact(p)
    assert_close(call(logistic.binary_cross_entropy, p, y), metrics.log_loss([y], [p], labels=[0, 1]))


@few
@given(vectors(chances, 3), vectors(tenths, 3), tenths, st.integers(0, 1))
def test_a_logistic_step_matches_scikit_learn(weights, x, bias, y):
    model = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.5)
    model.partial_fit([x], [y], classes=[0, 1])
    model.coef_, model.intercept_ = np.array([weights]), np.array([bias])
    assert_close(call(logistic.weighted_sum, weights, x, bias), model.decision_function([x])[0])
    model.partial_fit([x], [y])
    gradient = call(logistic.logistic_gradient, weights, x, bias, y)
    stepped = logistic.gradient_step(exact([*weights, bias]), gradient, exact(0.5))
    assert_close(stepped, [*model.coef_[0], *model.intercept_])


def test_bag_of_words_matches_scikit_learn():
    text, vocabulary = "good plot good cast dull end", ["dull", "good", "long"]
    expected = CountVectorizer(vocabulary=vocabulary).transform([text]).toarray()[0]
    assert_close(call(logistic.bag_of_words, text.split(), vocabulary), expected)


@few
@given(st.lists(tenths, min_size=1, max_size=5), st.sampled_from([0.5, 1, 2, 10]), st.data())
def test_softmax_and_cross_entropy_match_scipy(logits, temperature, data):
    index = data.draw(st.integers(0, len(logits) - 1))
    assert_close(call(softmax.softmax, logits, temperature), special.softmax(np.array(logits) / temperature))
    assert_close(call(softmax.cross_entropy, logits, index + 1), -special.log_softmax(logits)[index])
    slope = jacobian(lambda z: -special.log_softmax(z, axis=0), np.array(logits)).df[index]
    np.testing.assert_allclose(floats(call(softmax.softmax_gradient, logits, index + 1)), slope, atol=1e-7)


def test_logits_too_large_for_floats_stay_exact():
    assert_close(call(softmax.softmax, [1000, 1001]), special.softmax([0, 1]))
    assert_close(call(softmax.cross_entropy, [1000, 1001], 1), -special.log_softmax([0, 1])[0])


@few
@given(vectors(vectors(tenths, 2), 3), vectors(tenths, 2), vectors(tenths, 3))
def test_class_scores_match_numpy(weights, x, biases):
    assert_close(call(softmax.class_scores, weights, x, biases), np.array(weights) @ x + biases)


@few
@given(st.lists(chances, min_size=1, max_size=6))
def test_a_batch_loss_matches_scikit_learn(shares):
    expected = metrics.log_loss([1] * len(shares), shares, labels=[0, 1], normalize=False)
    assert_close(call(softmax.log_loss, shares), expected)


def test_infinite_logarithms_are_undefined():
    assert call(logistic.logit, 0) is call(logistic.logit, 1) is sympy.nan
    assert call(softmax.log_loss, [0.5, 0]) is call(logistic.binary_cross_entropy, 1, 0) is sympy.nan


@few
@given(
    vectors(st.integers(1, 9), 3),
    vectors(vectors(st.integers(0, 9), 4), 3),
    vectors(st.integers(0, 3), 4),
    st.sampled_from([0.5, 1, 2]),
)
def test_naive_bayes_matches_scikit_learn(priors, counts, document, alpha):
    model = MultinomialNB(alpha=alpha, class_prior=np.array(priors) / sum(priors)).fit(counts, [0, 1, 2])
    words = np.exp(model.feature_log_prob_[0])
    assert_close(call(bayes.word_probabilities, counts[0], alpha), words)
    assert_close(call(bayes.smoothed_probability, counts[0][1], sum(counts[0]), 4, alpha), words[1])
    assert_close(call(bayes.naive_bayes, priors, counts, document, alpha), model.predict_proba([document])[0])


def test_the_chance_of_a_sequence_and_the_posterior():
    assert call(bayes.sequence_probability, [0.5, 0.2, 0], [2, 1, 0]) == exact(0.05)
    assert call(bayes.posterior, [0.2, 0.8], [0.6, 0.1]) == exact([0.6, 0.4])
    assert call(bayes.posterior, [0.2, 0.8], [0, 0]) == (sympy.nan, sympy.nan)


def test_hidden_markov_paths_add_up_to_the_forward_probability():
    start, moves, emits = [0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]
    paths = product([1, 2], repeat=3)
    found = sum(call(bayes.hmm_path_probability, start, moves, emits, path, [1, 2, 3]) for path in paths)
    first, second, third = np.array(emits).T
    assert_close(found, ((start * first) @ moves * second) @ moves @ third)


@few
@given(vectors(vectors(st.integers(0, 8), 3), 3).filter(lambda table: np.sum(table) > 0))
def test_entropy_and_gain_match_scipy_and_scikit_learn(children):
    parent, sizes = np.sum(children, axis=0), np.sum(children, axis=1)
    gain = metrics.mutual_info_score(None, None, contingency=np.array(children)) / np.log(2)
    assert_close(call(trees.parent_counts, children), parent)
    assert_close(call(trees.entropy, parent.tolist()), stats.entropy(parent, base=2))
    assert_close(call(trees.information_gain, children), gain)
    assert_close(call(trees.split_entropy, children), stats.entropy(parent, base=2) - gain)
    spread = stats.entropy(sizes, base=2)
    assert_close(call(trees.gain_ratio, children), gain / spread if spread else np.nan)


@few
@given(vectors(st.integers(1, 8), 3), vectors(st.integers(0, 8), 3).filter(any))
def test_gini_matches_a_fitted_tree(left, right):
    model = DecisionTreeClassifier(max_depth=1).fit([[0]] * 3 + [[1]] * 3, [0, 1, 2] * 2, left + right)
    impurity, sizes = model.tree_.impurity, model.tree_.weighted_n_node_samples
    after = impurity[1:] @ sizes[1:] / sizes[0] if len(sizes) > 1 else impurity[0]
    assert_close(call(trees.gini, np.add(left, right).tolist()), impurity[0])
    assert_close(call(trees.split_gini, [left, right]), after)
    assert_close(call(trees.gini_gain, [left, right]), impurity[0] - after)


def test_round_entropies_are_exactly_round():
    assert call(trees.entropy, [4, 2, 1, 1]) == sympy.Rational(7, 4)
    assert call(trees.information_gain, [[2, 5], [6, 15]]) == 0
    assert call(trees.entropy, [0, 0]) is call(trees.gini, [0, 0]) is sympy.nan

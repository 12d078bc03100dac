"""Trees and Naive Bayes models that are trained on the rows that a sheet prints."""

from itertools import product

import numpy as np
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from tests.bank.oracle import oracle


@oracle("tree-from-rows")
def test_tree_from_rows(v):
    first, second, labels = v.shown
    gains = [mutual_info_score(feature, labels) / np.log(2) for feature in (first, second)]
    assert gains[0] > gains[1]
    cases = list(product(v.story["first"], v.story["second"]))
    assert set(cases) - set(zip(first, second, strict=True))

    # scikit-learn's splits are binary, so each branch of the root gets a tree of its own.
    def predict(a, b):
        branch = np.equal(first, a)
        rows = np.equal(second, b)[branch, None]
        return DecisionTreeClassifier().fit(rows, np.array(labels)[branch]).predict([[True]])[0]

    return {"gain_first": gains[0], "gain_second": gains[1], "leaf_labels": [predict(*c) for c in cases]}


@oracle("tree-numeric-split")
def test_tree_numeric_split(v):
    xs, labels = np.array(v.shown[0])[:, None], v.shown[1]

    def grown(rows, depth):
        return DecisionTreeClassifier(max_depth=depth, random_state=0).fit(rows, labels).tree_

    whole = grown(xs, None)
    candidates = sorted(whole.threshold[whole.feature == 0])
    stumps = [grown(xs < threshold, 1) for threshold in candidates]
    return {
        "candidates": candidates,
        "impurities": [np.average(x.impurity[1:], weights=x.n_node_samples[1:]) for x in stumps],
        "best": whole.threshold[0],
    }


@oracle("tree-compare-nodes")
def test_tree_compare_nodes(v):
    counts = np.ravel(v.nodes)
    leaves, labels = np.repeat(np.arange(8) // 2, counts)[:, None], np.repeat(np.arange(8) % 2, counts)
    predictions = DecisionTreeClassifier().fit(leaves, labels).predict(leaves)
    return {"ranking": np.argsort(entropy(v.nodes, axis=1)) + 1, "errors": np.sum(predictions != labels)}


@oracle("naive-bayes-categories")
def test_naive_bayes_categories(v):
    rows = np.array(v.rows)
    plain, smoothed = (CategoricalNB(alpha=alpha).fit(rows[:, :2], rows[:, 2]) for alpha in (1e-14, 1))
    rare = v.story["values"][0].index(v.rare)
    return {
        "likelihoods": [np.exp(plain.feature_log_prob_[j][0, v.new[j]]) for j in range(2)],
        "p": plain.predict_proba([v.new])[0, 0],
        "smoothed": smoothed.predict_proba([[rare, v.new[1]]])[0, 0],
    }


@oracle("naive-bayes-binarised")
def test_naive_bayes_binarised(v):
    counts, labels = np.array([row[1:] for row in v.rows]), [0, 0, 1, 1]
    new = np.array([[[v.twice, v.once, v.twice].count(word) for word in v.story["words"]]])
    binarised = MultinomialNB().fit(counts > 0, labels)
    return {
        "p_all": MultinomialNB().fit(counts, labels).predict_proba(new)[0, 0],
        "clipped": binarised.feature_count_,
        "p_once": binarised.predict_proba(new > 0)[0, 0],
    }

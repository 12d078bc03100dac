"""The trees here are walked as they are drawn: a leaf, or [test, if yes, if no]."""

import re

import numpy as np
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from tests.bank.oracle import oracle

WORDS_OF_DEFINITIONS = {
    "root": "no arrow leads to",
    "decision node": "node that tests",
    "branch": "one outcome",
    "child": "second node called",
    "splitting": "dividing",
    "pruning": "cutting",
}


def leaves(tree):
    return leaves(tree[1]) + leaves(tree[2]) if isinstance(tree, list) else [tree]


def decisions(tree):
    return [tree, *decisions(tree[1]), *decisions(tree[2])] if isinstance(tree, list) else []


def label(tree):
    return tree[0] if isinstance(tree, list) else tree


def pruned(tree, is_cut, tests_met=0):
    if not isinstance(tree, list) or is_cut(tree[0], tests_met):
        return "leaf"
    return [tree[0], *(pruned(child, is_cut, tests_met + 1) for child in tree[1:])]


def follow(tree, case):
    while isinstance(tree, list):
        feature, sign, cut = tree[0].removesuffix("?").split()
        passes = {"<": np.less, "≤": np.less_equal}[sign](case[feature], int(cut))
        tree = tree[1 if passes else 2]
    return tree


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def stump(row):
    """Fitted to the class counts of the yes child, followed by those of the no child."""
    model = DecisionTreeClassifier(max_depth=1)
    return model.fit([[0], [0], [1], [1]], [0, 1, 0, 1], sample_weight=row).tree_


@oracle("tree-follow")
def test_follow(v):
    a, b = (follow(v.tree, dict(zip(v.story["features"], case, strict=True))) for case in v.cases)
    counts = np.array([numbers(leaf["text"]) for leaf in leaves(v.tree)])
    return {
        "leaf": numbers(a["name"]),
        "p": numbers(b["text"])[0] / sum(numbers(b["text"])),
        "accuracy": 1 - counts.min(axis=1).sum() / counts.sum(),
    }


@oracle("tree-terms")
def test_terms(v):
    (name,) = (term for term, words in WORDS_OF_DEFINITIONS.items() if words in v.definition[0])
    (parent,) = (node[0] for node in decisions(v.tree) if str(v.numbers[v.asked]) in map(label, node[1:]))
    return {"name": name, "parent": int(parent), "leaves": [int(leaf) for leaf in leaves(v.tree)]}


@oracle("tree-pruning")
def test_pruning(v):
    at_node = pruned(v.tree, lambda name, _: name == v.names[v.cut])
    at_depth = pruned(v.tree, lambda _, tests_met: tests_met == v.limit)
    return {
        "leaves_left": len(leaves(at_node)),
        "tests_left": len(decisions(at_node)),
        "limited": len(leaves(at_depth)),
    }


@oracle("tree-split")
def test_split(v):
    return {
        "parent_entropy": entropy(np.sum(v.children, axis=0), base=2),
        "gain": mutual_info_score(None, None, contingency=np.array(v.children)) / np.log(2),
    }


@oracle("tree-gini")
def test_gini(v):
    stumps = [stump(row) for row in v.rows]
    after = [np.average(each.impurity[1:], weights=each.weighted_n_node_samples[1:]) for each in stumps]
    return {
        "parent_gini": stumps[0].impurity[0],
        "children_gini": after[0],
        "chosen": lambda text: text == v.story["tests"][np.argmin(after)],
    }

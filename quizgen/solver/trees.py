"""Impurity, and what a decision tree gains by a split."""

from collections.abc import Callable

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Number, Numbers, Rows
from quizgen.solver.exact import dot, ratio, total


def entropy(counts: Numbers) -> Number:
    """The entropy in bits of class counts or probabilities. An empty class adds nothing."""
    return -total(p * sympy.log(p, 2) for p in _shares(counts) if p != 0)


def gini(counts: Numbers) -> Number:
    """The Gini impurity of class counts or probabilities: 1 minus the sum of the squared shares."""
    return 1 - total(p**2 for p in _shares(counts))


def parent_counts(children: Rows) -> Numbers:
    """The class counts of a node, from a row of class counts for each of its children."""
    return tuple(map(total, zip(*check.count_rows(children, "children"), strict=True)))


def split_entropy(children: Rows) -> Number:
    """The children's entropy in bits, each weighted by its size. A row holds one child's class counts."""
    return _weighted(entropy, children)


def split_gini(children: Rows) -> Number:
    """The children's Gini impurity, each weighted by its size. A row holds one child's class counts."""
    return _weighted(gini, children)


def information_gain(children: Rows) -> Number:
    """The parent's entropy minus the children's weighted entropy, in bits."""
    return entropy(parent_counts(children)) - split_entropy(children)


def gini_gain(children: Rows) -> Number:
    """The parent's Gini impurity minus the children's weighted impurity."""
    return gini(parent_counts(children)) - split_gini(children)


def gain_ratio(children: Rows) -> Number:
    """The information gain divided by the entropy of the children's sizes."""
    return ratio(information_gain(children), entropy(tuple(map(total, children))))


def _shares(counts: Numbers) -> Numbers:
    counts = check.amounts(counts, "counts")
    size = total(counts)
    return tuple(ratio(count, size) for count in counts)


def _weighted(impurity: Callable[[Numbers], Number], children: Rows) -> Number:
    occupied = [child for child in check.count_rows(children, "children") if total(child) != 0]
    sizes = tuple(map(total, occupied))
    return ratio(dot(sizes, tuple(map(impurity, occupied))), total(sizes))

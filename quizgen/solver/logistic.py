"""Logistic regression."""

from collections import Counter

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Labels, Number, Numbers
from quizgen.solver.exact import dot, exp, ln, ratio


def bag_of_words(words: Labels, vocabulary: Labels) -> Numbers:
    """How often each word of the vocabulary occurs in a list of words. Case matters, and other words are
    ignored."""
    counts = Counter(check.class_labels(words, "words"))
    return tuple(sympy.Integer(counts[word]) for word in check.class_labels(vocabulary, "vocabulary"))


def weighted_sum(weights: Numbers, x: Numbers, bias: Number = 0) -> Number:
    """The dot product of the weights and the input, plus the bias."""
    weights, x = check.numbers(weights, "weights"), check.numbers(x, "x")
    check.same_length(weights=weights, x=x)
    return dot(weights, x) + check.number(bias, "bias")


def sigmoid(z: Number) -> Number:
    """The logistic function, `1 / (1 + exp(-z))`."""
    return 1 / (1 + exp(-check.number(z, "z")))


def logit(p: Number) -> Number:
    """The log-odds `ln(p / (1 - p))`, which undoes the sigmoid. Undefined at 0 and 1."""
    p = check.probability(p, "p")
    return ln(ratio(p, 1 - p))


def binary_cross_entropy(p: Number, y: Number) -> Number:
    """The log loss (natural logarithm) when the label is `y`, 0 or 1, and `p` is the probability given to
    1. Undefined if the true label was given no chance."""
    p = check.probability(p, "p")
    return -ln(p if check.whole(y, "y", 0, 1) else 1 - p)


def logistic_gradient(weights: Numbers, x: Numbers, bias: Number, y: Number) -> Numbers:
    """The gradient of one example's log loss: `(p - y) * x` for each weight, and last `p - y` for the
    bias."""
    error = sigmoid(weighted_sum(weights, x, bias)) - check.whole(y, "y", 0, 1)
    return (*(error * value for value in x), error)


def gradient_step(parameters: Numbers, gradient: Numbers, rate: Number) -> Numbers:
    """The parameters after one step of gradient descent, `parameter - rate * gradient`."""
    parameters, gradient = check.numbers(parameters, "parameters"), check.numbers(gradient, "gradient")
    check.same_length(parameters=parameters, gradient=gradient)
    rate = check.number(rate, "rate")
    return tuple(value - rate * slope for value, slope in zip(parameters, gradient, strict=True))

"""Softmax and its cross-entropy loss."""

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Number, Numbers, Rows
from quizgen.solver.exact import exp, ln, total
from quizgen.solver.logistic import weighted_sum

# Every probability holds the whole denominator, so a softmax's size is the square of this.
MAX_CLASSES = 100


def class_scores(weights: Rows, x: Numbers, biases: Numbers) -> Numbers:
    """The logit of each class, from a row of weights and a bias for each."""
    table, biases = check.rows(weights, "weights"), check.numbers(biases, "biases")
    check.same_length(weights=table, biases=biases)
    return tuple(weighted_sum(row, x, bias) for row, bias in zip(table, biases, strict=True))


def softmax(logits: Numbers, temperature: Number = 1) -> Numbers:
    """The probability of each of up to 100 classes. The logits are first divided by the temperature."""
    temperature = check.positive(temperature, "temperature")
    powers = [exp(z / temperature) for z in _logits(logits)]
    share = 1 / total(powers)
    return tuple(power * share for power in powers)


def cross_entropy(logits: Numbers, true_class: Number) -> Number:
    """The loss `-ln(p)` of one example, where `p` is the softmax probability of the true class. Classes
    are numbered from 1."""
    logits = _logits(logits)
    index = check.whole(true_class, "true_class", 1, len(logits)) - 1
    return ln(total(map(exp, logits))) - logits[index]


def log_loss(probabilities: Numbers) -> Number:
    """The summed loss (natural logarithm) of a batch, from the probability given to each example's true
    class. Divide by the batch's size for the mean."""
    return -total(map(ln, check.probabilities(probabilities, "probabilities")))


def softmax_gradient(logits: Numbers, true_class: Number) -> Numbers:
    """The gradient of the cross-entropy with respect to each logit: the probabilities minus the one-hot
    target. Classes are numbered from 1."""
    shares = softmax(logits)
    target = check.whole(true_class, "true_class", 1, len(shares))
    return tuple(p - 1 if number == target else p for number, p in enumerate(shares, start=1))


def _logits(logits: Numbers) -> Numbers:
    checked = check.numbers(logits, "logits")
    if len(checked) > MAX_CLASSES:
        raise ValueError(f"'logits' can hold at most {MAX_CLASSES} numbers.")
    return checked

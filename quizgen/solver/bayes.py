"""Bayes' rule, Naive Bayes and the chance of a sequence."""

from itertools import pairwise

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Number, Numbers, Rows
from quizgen.solver.exact import product, ratio, total


def posterior(priors: Numbers, likelihoods: Numbers) -> Numbers:
    """Each class's probability given the evidence, by Bayes' rule. The priors may be counts."""
    priors, likelihoods = check.amounts(priors, "priors"), check.amounts(likelihoods, "likelihoods")
    check.same_length(priors=priors, likelihoods=likelihoods)
    joint = [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]
    evidence = total(joint)
    return tuple(ratio(value, evidence) for value in joint)


def smoothed_probability(count: Number, tokens: Number, vocabulary_size: Number, alpha: Number = 1) -> Number:
    """A word's probability in a class with add-one (or add-`alpha`) smoothing:
    `(count + alpha) / (tokens + alpha * vocabulary_size)`."""
    count, tokens = check.amount(count, "count"), check.amount(tokens, "tokens")
    if (count - tokens).is_positive:
        raise ValueError("'count' cannot be more than 'tokens', the number of all the words in the class.")
    alpha = check.amount(alpha, "alpha")
    return ratio(count + alpha, tokens + alpha * check.positive(vocabulary_size, "vocabulary_size"))


def word_probabilities(counts: Numbers, alpha: Number = 1) -> Numbers:
    """The smoothed probability of every word of the vocabulary, from one class's counts of them."""
    counts = check.amounts(counts, "counts")
    tokens = total(counts)
    return tuple(smoothed_probability(count, tokens, len(counts), alpha) for count in counts)


def sequence_probability(probabilities: Numbers, counts: Numbers) -> Number:
    """The chance of one particular word sequence in which each word occurs `counts` times, when words are
    drawn independently."""
    chances = check.probabilities(probabilities, "probabilities")
    times = [check.whole(n, "counts[...]", 0, check.MAX_ITEMS) for n in check.items(counts, "counts")]
    check.same_length(probabilities=chances, counts=times)
    return product(zip(chances, times, strict=True))


def naive_bayes(priors: Numbers, word_counts: Rows, document: Numbers, alpha: Number = 1) -> Numbers:
    """Each class's posterior under multinomial Naive Bayes with smoothing. `word_counts` has a row of
    training counts for each class, and `document` counts the same words in the new text."""
    table = check.count_rows(word_counts, "word_counts")
    check.same_length(priors=check.items(priors, "priors"), word_counts=table)
    if len(check.items(document, "document")) != len(table[0]):
        raise ValueError("'document' must have one count for each column of 'word_counts'.")
    likelihoods = tuple(sequence_probability(word_probabilities(row, alpha), document) for row in table)
    return posterior(priors, likelihoods)


def hmm_path_probability(
    start: Numbers, transitions: Rows, emissions: Rows, states: Numbers, words: Numbers
) -> Number:
    """The joint chance that a hidden Markov model passes through `states` and emits `words`, both numbered
    from 1. Each table has a row for each state."""
    start = check.probabilities(start, "start")
    moves, emits = _chances(transitions, "transitions"), _chances(emissions, "emissions")
    check.same_length(start=start, transitions=moves, emissions=emits)
    if len(moves[0]) != len(moves):
        raise ValueError("'transitions' must be square, with a row and a column for each state.")
    path = [check.whole(state, "states[...]", 1, len(start)) - 1 for state in check.items(states, "states")]
    seen = [check.whole(word, "words[...]", 1, len(emits[0])) - 1 for word in check.items(words, "words")]
    check.same_length(states=path, words=seen)
    steps = (moves[before][after] for before, after in pairwise(path))
    outputs = (emits[state][word] for state, word in zip(path, seen, strict=True))
    return product((chance, 1) for chance in (start[path[0]], *steps, *outputs))


def _chances(table: Rows, name: str) -> Rows:
    return tuple(check.probabilities(row, f"{name}[...]") for row in check.rows(table, name))

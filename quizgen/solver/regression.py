"""Linear regression."""

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Number, Numbers, Rows
from quizgen.solver.exact import dot, ratio

MAX_FEATURES = 6


def mean_squared_error(targets: Numbers, predictions: Numbers) -> Number:
    """The mean of the squared differences. For labels of 0 or 1 and probabilities, it is the Brier score."""
    targets, predictions = check.numbers(targets, "targets"), check.numbers(predictions, "predictions")
    check.same_length(targets=targets, predictions=predictions)
    errors = tuple(y - guess for y, guess in zip(targets, predictions, strict=True))
    return dot(errors, errors) / len(errors)


def least_squares(inputs: Rows, targets: Numbers, penalty: Number = 0) -> Numbers:
    """The weights that minimise the sum of squared errors plus `penalty` times the sum of squared weights.
    `inputs` has a row of up to 6 features for each example: add a feature of 1 for an intercept, which is
    then penalised too. Undefined if no single set of weights is best."""
    inputs, targets = check.rows(inputs, "inputs"), check.numbers(targets, "targets")
    check.same_length(inputs=inputs, targets=targets)
    penalty, columns = check.amount(penalty, "penalty"), tuple(zip(*inputs, strict=True))
    if len(columns) > MAX_FEATURES:
        raise ValueError(f"'inputs' can have at most {MAX_FEATURES} features.")
    if not all(x.is_Rational for column in columns for x in column):
        raise ValueError("'inputs' must hold whole numbers, decimals or fractions. Round them first.")
    gram = sympy.Matrix([[dot(a, b) for b in columns] for a in columns]) + penalty * sympy.eye(len(columns))
    moments = tuple(dot(column, targets) for column in columns)
    return tuple(ratio(dot(tuple(row), moments), gram.det()) for row in gram.adjugate().tolist())

"""Compares a question's keys with an independent computation, over many draws."""

import functools

import numpy as np

from quizgen.bank.library import Library
from quizgen.formula.chance import Stream
from quizgen.formula.printing import json_value
from quizgen.generation.draw import draw
from quizgen.kinds.equivalence import sample_points

LIBRARY = Library()
DRAWS = 40
# The questions that have an oracle, filled in as the test modules are imported.
COVERED = set()


class Values:
    """A variant's values by name, as plain floats, lists and dicts. `.variant` is the variant itself."""

    def __init__(self, variant):
        self.variant = variant
        self._scope = variant.question.scope(variant.values)

    def __getattr__(self, name):
        return json_value(self._scope[name])


def oracle(question_id):
    """Makes a test of a function from Values to {part name: expected key}.

    Expect a number (nan for undefined), a list of numbers or points, or a term's text. For a choice, expect
    the right number, or a function that tells from an option's text whether it is right. For a formula,
    expect a function of its variables.
    """
    COVERED.add(question_id)

    def make_test(expected_keys):
        def test():
            question, stream = LIBRARY.question(question_id), Stream("oracle", question_id)
            for _ in range(DRAWS):
                variant = draw(question, {}, stream).variant
                expected = expected_keys(Values(variant))
                assert expected.keys() >= {part.name for part in question.parts if is_computed(part)}
                for part, key in zip(question.parts, variant.keys, strict=True):
                    if part.name in expected:
                        _compare(part, key, expected[part.name], f"{part.name} for {variant.values}")

        return test

    return make_test


def is_computed(part):
    return part.answer is not None or any(x.correct.names - {"true", "false"} for x in part.statements)


def _compare(part, key, expected, where):
    if part.kind == "term":
        assert key.answer.exact == expected, where
    elif part.kind == "formula":
        points = sample_points(part.variables, part.low, part.high)
        values = [expected(**{name: float(x) for name, x in point.items()}) for point in points]
        np.testing.assert_allclose([float(x) for x in key.answer.numbers], values, rtol=1e-9, err_msg=where)
    elif key.options:
        is_right = expected if callable(expected) else functools.partial(_shows, expected)
        assert [x.correct for x in key.options] == [bool(is_right(x.text)) for x in key.options], where
    else:
        actual = np.array([float(x) for x in key.answer.numbers] or [np.nan]).reshape(-1, key.answer.width)
        wanted = np.array(expected, dtype=float).reshape(-1, key.answer.width)
        if part.kind == "list" and not part.own.ordered:
            actual, wanted = (sorted(np.round(each, 11).tolist()) for each in (actual, wanted))
        np.testing.assert_allclose(actual, wanted, rtol=1e-9, atol=1e-12, err_msg=where)


def _shows(number, text):
    places = len(text.partition(".")[2])
    return abs(float(text.replace("−", "-")) - number) <= 0.5 * 10**-places + 1e-12

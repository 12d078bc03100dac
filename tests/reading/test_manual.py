"""The examples in docs/answers.md do what the page says."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from quizgen.reading import Context, Number, Numbers, Unsure, read_number, read_numbers

PAGE = (Path(__file__).parents[2] / "docs" / "answers.md").read_text(encoding="utf-8")


def examples(start):
    found = re.findall("`([^`]+)`", re.split("\n#", PAGE.split(start)[1])[0])
    assert found
    return found


@pytest.mark.parametrize("typed", examples("## Numbers"))
def test_numbers(typed):
    assert isinstance(read_number(typed, Context(nouns=frozenset({"nats", "pairs"}))), Number)


def test_working():
    found = examples("### Working")
    for typed, marked in zip(found[::2], found[1::2], strict=True):
        assert read_number(typed, Context()).value == Fraction(marked)


@pytest.mark.parametrize("typed", examples("| Kind | Examples |"))
def test_lists(typed):
    assert isinstance(read_numbers(typed, Context(), 2 if typed.startswith(("(", "[[")) else 1), Numbers)


@pytest.mark.parametrize("typed", examples("## What goes to review"))
def test_review(typed):
    assert isinstance(read_number(typed, Context(low=Fraction(0), high=Fraction(1))), Unsure)

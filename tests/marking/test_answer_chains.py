"""A student's answers to a whole question, and the fair verdicts for one part. They are model-labelled."""

import json
from pathlib import Path

import pytest

from quizgen.bank.library import Library
from tests.questions import mark, place

DATA = Path(__file__).parents[1] / "data"
LIBRARY = Library([DATA / "own-bank"])
LINES = (DATA / "answer-chains.jsonl").read_text(encoding="utf-8").splitlines()
CASES = list(map(json.loads, LINES))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['question']}.{case['part']}")
def test_the_verdict_is_fair(case):
    question = LIBRARY.question(case["question"])
    results = mark(place(question, **case["set"]), *(case["answers"].get(x.name, "") for x in question.parts))
    assert next(x.verdict for x in results if x.item.part == case["part"]) in case["verdicts"]

"""What holds for the built-in bank as a whole. tests/bank/keys compares each question's keys."""

import importlib
from pathlib import Path

import pytest

import quizgen
from quizgen.authoring.cues import cue_findings
from quizgen.authoring.samples import sample
from quizgen.formula.chance import Stream
from quizgen.kinds import KINDS
from tests.bank.oracle import COVERED, LIBRARY, is_computed

QUESTIONS = [LIBRARY.question(summary.id) for summary in LIBRARY.summaries()]
COUNTS = {"tp": 3, "fn": 7, "fp": 2, "tn": 8}
RANKING = {"labels": [1, 0, 1], "scores": [0.9, 0.6, 0.3]}
# Exam files rely on these values being enough to pin, and on these parts in this order.
FIXED_INTERFACES = {
    "confusion-metrics": (COUNTS, "accuracy error_rate precision recall"),
    "f1-score": (COUNTS, "precision recall f1"),
    "threshold-metrics": (RANKING | {"threshold": 0.6}, "precision recall fpr"),
    "roc-auc": (RANKING, "pairs ordered_pairs auc"),
    "softmax-probabilities": ({"logits": [2, 1, -1]}, "p1 p2 p3"),
    "cross-entropy": ({"logits": [2, 1, 0, -1, 3, 1], "true_class": 6}, "p_true loss"),
    "logistic-output": ({"weights": [0.5], "x": [3], "bias": -1}, "z p"),
    "multiclass-averages": (
        {"matrix": [[5, 1], [2, 7]]},
        "macro_precision macro_recall macro_f1 micro_f1 weighted_f1",
    ),
    "average-precision": (RANKING, "average_precision"),
    "tree-split": ({"children": [[2, 3, 1], [4, 0, 1], [3, 2, 2], [0, 1, 0]]}, "parent_entropy gain"),
}


@pytest.mark.parametrize("question_id", FIXED_INTERFACES)
def test_a_fixed_interface(question_id):
    values, parts = FIXED_INTERFACES[question_id]
    first, *others = (quizgen.solve(question_id, values, seed=seed).parts for seed in range(4))
    assert list(first) == parts.split()
    assert others == [first] * 3


def test_every_computed_key_has_an_independent_check():
    for path in (Path(__file__).parent / "keys").glob("test_*.py"):
        importlib.import_module(f"tests.bank.keys.{path.stem}")
    computed = {question.id for question in QUESTIONS if any(map(is_computed, question.parts))}
    assert len(computed) >= 50
    assert computed - COVERED == set()


@pytest.mark.parametrize(
    "question", [x for x in QUESTIONS if any(part.statements for part in x.parts)], ids=lambda x: x.id
)
def test_options_cannot_be_picked_by_their_wording_or_from_another_sheet(question):
    is_cheap = all(part.statements for part in question.parts)
    variants = sample(question, 200 if is_cheap else 40, Stream("cues", question.id)).variants
    for at, part in enumerate(question.parts):
        keys = [variant.keys[at] for variant in variants]
        assert list(cue_findings(part, keys)) == []
        if part.statements:
            assert len({frozenset(x.text for x in key.options if x.correct) for key in keys}) > 1


def test_the_bank_gives_no_credit_for_a_mistake():
    credits = {each.credit for question in QUESTIONS for part in question.parts for each in part.mistakes}
    assert credits == {0}


def test_the_bank_has_three_levels_and_every_kind_of_part():
    assert {question.difficulty for question in QUESTIONS} == {1, 2, 3}
    assert len({part.kind for question in QUESTIONS for part in question.parts}) == len(KINDS)

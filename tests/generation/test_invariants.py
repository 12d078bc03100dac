"""No route issues a variant that fails an invariant, or draws again to get round it."""

from pathlib import Path

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.formula.chance import Stream
from quizgen.generation.draw import draw
from quizgen.support.resources import QUESTION_BANK
from tests.questions import make_question

F1 = (QUESTION_BANK / "f1" / "f1-score.md").read_text(encoding="utf-8")
WRONG_F1 = F1.replace('"2 * precision * recall / (precision + recall) if', '"precision * recall if')
COMPLAINT = "'f1 == f1_score(tp, fn, fp)' does not hold, so a key may be wrong."


def write_question(text):
    Path("mine").mkdir(exist_ok=True)
    Path("mine/own.md").write_text(text, encoding="utf-8")


@pytest.fixture
def exam_file(run):
    Path("exam.toml").write_text(
        'title = "T"\nbank = ["mine"]\n[[questions]]\nid = "own"\n', encoding="utf-8"
    )
    return "exam.toml"


@pytest.mark.parametrize(
    "command",
    [
        "generate exam.toml --copies 2 --format md -o out",
        "generate --bank mine --topic mine --format md -o out",
        "preview mine/own.md --format md -o out",
        "solve own --bank mine",
    ],
)
def test_a_wrong_key_stops_the_command_before_anything_is_written(run, exam_file, command):
    write_question(WRONG_F1.replace('topic = "f1"', 'topic = "mine"'))
    message = " ".join(run(*command.split(), status=1).stderr.split())
    assert "own.md" in message and "invariants[2]" in message and COMPLAINT in message and "tp = " in message
    assert not Path("out").exists()


def test_a_correction_that_breaks_an_invariant_gets_a_warning_and_no_new_sheets(run, exam_file):
    write_question(F1)
    run("generate", exam_file, "--copies", 2, "--format", "md", "-o", "out")
    write_question(WRONG_F1)
    assert COMPLAINT in " ".join(
        run("regrade", "out", "--corrected", "mine/own.md", "--apply").stderr.split()
    )
    assert COMPLAINT in " ".join(run("add", "out", "--copies", 1, status=1).stderr.split())
    run("regrade", "out", "--undo", 1, "--apply")
    run("add", "out", "--copies", 1)
    assert len(list(Path("out/sheets").glob("*.md"))) == 3


def outcomes(invariant, **pinned):
    """The drawn `fp` for each of some seeds, or None where drawing is an error."""
    question = make_question(f"""
        invariants = ["{invariant}"]
        [draw]
        tp = "integer(11, 30)"
        fp = "integer(1, 2)"
        [parts.x]
        ask = "?"
        answer = "tp / (tp + 1)"
    """)
    found = []
    for seed in range(12):
        try:
            found.append(draw(question, pinned, Stream(seed)).variant.values["fp"])
        except QuizgenError as error:
            assert "does not hold" in str(error)
            found.append(None)
    return found


@pytest.mark.parametrize(
    ("invariant", "pinned"),
    [
        ("x == precision(tp, fp)", {}),
        ("x == precision(tp, fp)", {"tp": 20}),
        ("x * (tp + fp) == tp", {}),
        ("fp == 1", {"tp": 20}),
    ],
)
def test_a_key_that_is_wrong_on_some_draws_is_an_error_on_just_those(invariant, pinned):
    unguarded = outcomes("true", **pinned)
    assert set(unguarded) == {1, 2}
    assert outcomes(invariant, **pinned) == [1 if fp == 1 else None for fp in unguarded]


def test_a_limit_on_a_set_value_is_met_by_drawing_the_others_again():
    assert set(outcomes("fp < tp", tp=2)) == {1}


def test_set_values_may_make_a_key_undefined_where_the_solver_agrees():
    assert quizgen.solve("f1-score", {"tp": 0, "fn": 4, "fp": 0}).parts["precision"].exact == "undefined"

from pathlib import Path

import pytest

from quizgen.api.authoring import check
from tests.questions import question_text

FAULTY = """\
+++
title = "B"
topic = "t"
dificulty = 2
require = ["n > nn", "foo(n)"]
[draw]
n = "integr(1,9)"
[let]
a = "matmult(n, n)"
b = "zz + 1"
c = "2 +"
[parts.x]
ask = "<< yy >> << f1(n) >>"
answer = "cosine(n)"
marks = "two"
rnage = [0,1]
mistakes.m = { answer = "q", feedback = "No" }
[parts.y]
ask = "?"
kind = "lsit"
answer = "[a]"
ordered = true
[parts.z]
ask = "?"
anwser = "a"
[parts.w]
ask = "?"
kind = "choice"
options = [{text="a", correct="nope(1)"}, {text="b", correct="k"}]
[[examples]]
given = { m = 1 }
expect = { x = 1 }
+++
<< nope >> and << tabel(n) >>
![x](missing.png)

## Solution
<< also >>
"""


def faults(text):
    Path("bad.md").write_text(text, encoding="utf-8")
    (checked,) = check(["bad.md"], draws=3)
    return [(fault.place, fault.message) for fault in checked.faults]


def test_one_run_finds_every_fault_and_invents_none(run):
    assert sorted(place for place, _ in faults(FAULTY)) == sorted([
        *("dificulty", "require[1]", "require[2]", "draw.n", "let.a", "let.b", "let.c"),
        *("parts.x.ask", "parts.x.ask", "parts.x.answer", "parts.x.marks", "parts.x.rnage"),
        *("parts.x.mistakes.m.answer", "parts.y.kind", "parts.z.anwser"),
        *("parts.w.options[1].correct", "parts.w.options[2].correct", "examples[1].given"),
        *("line 34", "line 34", "line 35", "line 38"),
    ])  # fmt: skip


def test_a_formula_that_fails_on_a_draw_does_not_hide_the_next(run):
    front = """
        [draw]
        n = "integer(1, 999)"
        [let]
        a = "[n][2]"
        b = "matmul([n], [1, 2])"
        [parts.x]
        ask = "<< m >>"
        answer = "a + b"
    """
    assert sorted(place for place, _ in faults(question_text(front))) == ["let.a", "let.b", "parts.x.ask"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("matmult", "matmul"), ("f1", "f1_score"), ("SQRT", "sqrt"), ("l2_norm", "norm"), ("mult", "multiply")],
)
def test_an_unknown_function_is_answered_with_the_nearest(run, typed, offered):
    ((_, message),) = faults(question_text(f'[parts.x]\nask = "?"\nanswer = "{typed}(1)"'))
    assert f"'{offered}'" in message.partition("Did you mean")[2]

"""One question in memory, what a notebook shows, and the example notebook."""

import base64
import json
import os
import pickle
import re
import subprocess
import sys
from dataclasses import asdict
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sympy

import quizgen
from quizgen.kinds import KINDS
from tests.kind_samples import SAMPLES

NOTEBOOK = Path(__file__).parents[2] / "examples" / "notebook.ipynb"
COUNTS = {"tp": 27, "fn": 4, "fp": 1, "tn": 18}
X = sympy.Symbol("x")


def verdicts(result):
    return [part.verdict for part in result.parts]


def sample(folder, kind, title="Sample", table=None):
    """The sample question of a kind, with a = 3 and b = 7."""
    (folder / "sample.md").write_text(
        f'+++\ntitle = "{title}"\ntopic = "other"\n[draw]\na = "integer(2, 5)"\nb = "integer(6, 9)"\n'
        f'[parts.it]\nask = "What?"\nkind = "{kind}"\n{table or SAMPLES[kind].table}\n+++\n'
        "Take << a >> and << b >>.\n\n## Solution\n\nWorked out.\n",
        encoding="utf-8",
    )
    return quizgen.draw("sample", {"a": 3, "b": 7}, seed=1, banks=folder)


@pytest.fixture(scope="module")
def f1():
    return quizgen.draw("f1-score", COUNTS)


def test_marking_in_memory_agrees_with_grade(f1, worked_exam, tmp_path):
    (tmp_path / "a.csv").write_text("student,Q1a,Q1b,Q1c\n00123,0.5,87.1%,0.635\n", encoding="utf-8")
    stored = quizgen.grade(worked_exam, tmp_path / "a.csv").students[0].parts[:3]
    result = f1.mark({"precision": 0.5}, recall="87.1%", f1=0.635)
    assert result.parts == stored
    assert verdicts(result) == ["wrong", "correct", "follow_through"]
    assert (result.total, result.out_of) == (sum(x.marks for x in stored), sum(x.out_of for x in stored))


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("number", np.float32(3 / 7), np.float64(7 / 3)),
        ("number", sympy.Rational(3, 7), sympy.sqrt(2) / 2),
        ("number", sympy.Float(0.429), Fraction(1, 2)),
        ("number", np.array(3 / 7), 1e-20),
        ("count", np.int64(10), np.uint8(4)),
        ("count", (0.1 + 0.2) / 0.03, sympy.Integer(11)),
        ("list", np.array([3, 7]), (7, 3)),
        ("list", sympy.Matrix([3, 7]), np.array([[7.0], [3.0]])),
        ("list", pd.Series([3, 7]), range(2)),
        ("table", np.array([[3, 7], [10, 4]]), sympy.zeros(2, 2)),
        ("table", pd.DataFrame([[3, 7], [10, 4]]), [[None, 1], [1, 1]]),
        ("formula", 3.0 * X + 7, sympy.log(X) + sympy.E),
        ("term", np.str_("recall"), "loss"),
    ],
)
def test_answers_of_numpy_and_sympy(tmp_path, kind, right, wrong):
    question = sample(tmp_path, kind)
    assert verdicts(question.mark(it=right)) == ["correct"]
    assert verdicts(question.mark(it=wrong)) == ["wrong"]


def test_options_as_a_list_or_a_set(tmp_path):
    question = sample(tmp_path, "multiple")
    letters = re.findall(r"([A-D]): (?:Alpha|Beta)", str(question))
    assert verdicts(question.mark(it=letters)) == verdicts(question.mark(it=set(letters))) == ["correct"]


def test_what_is_no_number_is_never_taken_for_one(tmp_path):
    question = sample(tmp_path, "number", table='answer = "pi + a - 3"')
    assert verdicts(question.mark(it=sympy.pi)) == ["correct"]
    for answer in (sympy.oo, sympy.I, sympy.nan, float("nan"), np.inf, sympy.Integral(X, X), [], True):
        assert verdicts(question.mark(it=answer))[0] in ("wrong", "review", "blank")
    assert verdicts(question.mark(it=None)) == verdicts(question.mark()) == ["blank"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x.mark(precison=1), "no part 'precison'. Did you mean 'precision'"),
        (lambda x: x.mark(0.5), r"mark\(precision=...\)"),
        (lambda x: x.mark(f1=print), "f1: .* is not an answer"),
        (lambda x: x.mark(f1=10**5000), "f1: a number needs more than"),
        (lambda _: quizgen.draw("f1-score", [27]), "by name"),
        (lambda _: quizgen.draw("f1-score", {"tp": np.float64(2.5)}), "'tp' is a count"),
        (lambda _: quizgen.draw("f1-score", {"tp": np.nan}), "tp: 'NaN' is not a number"),
        (lambda _: quizgen.draw("f1-score", {"tp": sympy.sqrt(2)}), r"tp: sqrt\(2\) is not a fraction"),
    ],
)
def test_bad_input_is_refused(f1, call, message):
    with pytest.raises(quizgen.QuizgenError, match=message):
        call(f1)


@pytest.mark.parametrize(
    "logits",
    [
        np.array([2, 0.1, -1], dtype=np.float32),
        [np.int8(2), np.float64(0.1), sympy.Integer(-1)],
        sympy.Matrix([2, sympy.Rational(1, 10), -1.0]),
        pd.Series([2, 0.1, -1]),
    ],
)
def test_values_of_numpy_and_sympy_are_exact(logits):
    powers = [sympy.exp(x) for x in (2, sympy.Rational(1, 10), -1)]
    solution = quizgen.draw("softmax-probabilities", {"logits": logits}).solution
    assert abs((solution.expressions["p2"] - powers[1] / sum(powers)).evalf(40)) < 1e-30
    assert quizgen.solve("softmax-probabilities", {"logits": logits}).parts == solution.parts


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_shows_itself_and_takes_its_own_key(tmp_path, kind):
    question = sample(tmp_path, kind)
    solution = question.solution
    expected = {
        "number": sympy.Rational(3, 7),
        "count": 10,
        "list": sympy.Matrix([3, 7]),
        "table": sympy.Matrix([[3, 7], [10, 4]]),
        "formula": 3 * X + 7,
    }
    assert solution.expressions.get("it") == expected.get(kind)
    result = question.mark(solution.expressions or {"it": solution.parts["it"].exact or "Words."})
    assert verdicts(result) == ["review" if KINDS[kind].is_marked_by_hand else "correct"]
    assert "Worked out" in solution._repr_html_()
    assert "Worked out" not in question._repr_html_() + result._repr_html_()


def test_a_question_and_a_miss_show_no_key(f1):
    key = re.compile(r"0\.915|54/59|<mn>59</mn>")
    miss = f1.mark(f1=0.2)
    assert not key.search(" ".join([f1._repr_html_(), repr(f1), str(f1), miss._repr_html_(), repr(miss)]))
    assert key.search(f1.solution._repr_html_())


def test_users_text_stays_text(tmp_path):
    question = sample(tmp_path, "number", title="<u>Title</u>")
    for shown in (question, question.solution, question.mark(it="<u>1</u> or 2")):
        assert "&lt;u&gt;" in shown._repr_html_()
        assert "<u>" not in shown._repr_html_()


def test_solved_markdown_holds_its_figures(run):
    solved = quizgen.solve("tree-follow", seed=1)
    addresses = re.findall(r"\]\(([^)]+)\)", solved.markdown)
    assert addresses
    for address in addresses:
        assert b"<svg" in base64.b64decode(address.removeprefix("data:image/svg+xml;base64,"), validate=True)
        assert f'<img src="{address}"' in solved._repr_html_()
    assert "data:" not in run("solve", "tree-follow", "--seed", 1).stdout
    assert json.dumps(asdict(pickle.loads(pickle.dumps(solved))))


def test_styles_stay_inside_the_cell(browser, f1):
    page = browser.new_page()
    outside = '<h2 id="outside">Notes</h2><p class="hint">More</p>'
    looks = "[...document.querySelectorAll('body, body > :is(h2, p)')].map(x => getComputedStyle(x).color)"
    page.set_content(outside)
    before = page.evaluate(looks)
    page.set_content(outside + f1._repr_html_())
    assert page.evaluate(looks) == before
    assert page.evaluate("getComputedStyle(document.querySelector('.quizgen h2')).color") not in before
    page.close()


def test_the_example_notebook_runs_in_a_kernel(tmp_path):
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    if not (find_spec("nbclient") and find_spec("ipykernel")):
        reason = "needs a Jupyter kernel: pip install nbclient ipykernel"
        (pytest.fail if os.environ.get("QUIZGEN_REQUIRE_KERNEL") else pytest.skip)(reason)
    program = (
        "import sys, nbclient, nbformat\n"
        "nbformat.write(nbclient.execute(nbformat.read(sys.argv[1], 4), startup_timeout=300), 'ran.ipynb')"
    )
    # So that no kernel or setting of the user's is taken, and nothing is left behind.
    own = dict.fromkeys(("JUPYTER_DATA_DIR", "IPYTHONDIR", "TMPDIR"), str(tmp_path))
    subprocess.run([sys.executable, "-c", program, NOTEBOOK], cwd=tmp_path, env=os.environ | own, check=True)
    cells = json.loads((tmp_path / "ran.ipynb").read_text(encoding="utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert {output["output_type"] for output in outputs} == {"execute_result"}
    html = "".join(line for output in outputs for line in output["data"].get("text/html", ()))
    for shown in ("<math", "What went wrong", '<img src="data:image/svg', "3 marked", "Class report: Quiz 1"):
        assert shown in html

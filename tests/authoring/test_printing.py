"""No damaged sheet is issued, and a formula sheet that answers a part is reported."""

from pathlib import Path

import pytest

import quizgen
from quizgen.api.authoring import check
from quizgen.authoring.printing import formula_sheet_findings
from quizgen.bank.library import Library
from quizgen.documents.markup import check_markup, to_html
from quizgen.generation.render import write_question
from tests.questions import ONE_PART, place, question_text

FAULTS = Path(__file__).parents[1] / "data" / "sheet-faults"


def generate(folder, entries, head="", copies=1):
    (folder / "exam.toml").write_text(f'title = "Test"\n{head}\n{entries}', encoding="utf-8")
    banks = [FAULTS, folder]
    return quizgen.generate(
        folder / "exam.toml", folder / "out", banks=banks, formats=["md"], copies=copies, seed=1
    )


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("bars-in-table", r"\vert{}w\vert{}"),
        ("display-minus", "L = 4321 - y + z"),
        ("round-delimiters", "w_1 = 4321$"),
        ("round-delimiters-frac", r"\frac{1}{4321}"),
    ],
)
def test_maths_prints_as_meant(tmp_path, name, printed):
    generate(tmp_path, f'[[questions]]\nid = "{name}"\nset = {{ a = 4321 }}')
    sheet = next((tmp_path / "out" / "sheets").glob("*.md")).read_text(encoding="utf-8")
    assert printed in sheet
    assert "4321" in sheet


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a | b\n--|--\n$2|w|$ | 7", "|a|b|\n|-|-|\n|$2\\vert{}w\\vert{}$|7|"),
        ("|$|w|$|b|\n|-|-|\n|$5|$6|", "|$\\vert{}w\\vert{}$|b|\n|-|-|\n|\\$5|\\$6|"),
        ("So\n\\[\na\n- b\n\\]", "So\n\n$$\na - b\n$$"),
        (r"\( x^2 \) and `\(a\)` \[1\]", r"$x^2$ and `\(a\)` [1]"),
    ],
)
def test_other_ways_to_write_maths(written, meant):
    check_markup(written)
    assert to_html(written).split() == to_html(meant).split()


@pytest.mark.parametrize(
    "body",
    ["|a|b|\n|-|-|\n|P(a|b)|7|", r"Let $ \alpha $ be 1.", "Find $2^<< 10 >>$.", "It is {{ a }}.", r"$\nope$"],
)
def test_generate_refuses_what_check_refuses(tmp_path, body):
    (tmp_path / "bad.md").write_text(question_text(ONE_PART, body), encoding="utf-8")
    with pytest.raises(quizgen.QuizgenError) as refusal:
        generate(tmp_path, '[[questions]]\nid = "bad"')
    assert refusal.value.problem in check([tmp_path / "bad.md"], draws=2)[0].faults
    assert not (tmp_path / "out").exists()


def test_a_unit_is_printed_beside_its_box(tmp_path):
    (tmp_path / "q.md").write_text(question_text(f'{ONE_PART}\nunit = "<km>"'), encoding="utf-8")
    folder = generate(tmp_path, '[[questions]]\nid = "q"').folder
    assert r"\_ \<km\>" in next((folder / "sheets").glob("*.md")).read_text(encoding="utf-8")
    quizgen.export(folder, "html")
    assert "</div>&lt;km&gt;</div>" in next((folder / "sheets").glob("*.html")).read_text(encoding="utf-8")


def test_damage_in_a_rare_wording_is_found(tmp_path):
    front = f'[draw]\nrare = "chance(0.02)"\nn = "integer(100, 9999)"\n{ONE_PART}'.replace('"1"', '"n"')
    (tmp_path / "bad.md").write_text(
        question_text(front, r"<% if rare %>\alpha<% endif %> x"), encoding="utf-8"
    )
    with pytest.raises(quizgen.QuizgenError, match="printed as it stands"):
        generate(tmp_path, '[[questions]]\nid = "bad"', copies=300)


@pytest.mark.parametrize(
    ("ask", "key", "is_answered"),
    [
        (
            "Write the logistic function.",
            'kind = "formula"\nvariables = ["z"]\nanswer = "1/(1+exp(-z))"',
            True,
        ),
        ("Write the sigmoid at 2u.", 'kind = "formula"\nvariables = ["u"]\nanswer = "1/(1+exp(-2*u))"', True),
        (r"Name $\frac{1}{1 + e^{-z}}$.", 'kind = "term"\nanswer = "\'sigmoid\'"', True),
        ("Give the inverse of the sigmoid.", 'kind = "formula"\nvariables = ["p"]\nanswer = "ln(p)"', False),
    ],
)
def test_check_warns_of_a_formula_sheet_that_answers(tmp_path, ask, key, is_answered):
    front = f"formulas = ['Sigmoid: $s = \\dfrac{{1}}{{1 + e^{{-z}}}}$']\n[parts.x]\nask = '{ask}'\n{key}"
    (tmp_path / "q.md").write_text(question_text(front), encoding="utf-8")
    warnings = check([tmp_path / "q.md"], draws=2)[0].warnings
    assert any("formula sheet" in warning.message for warning in warnings) == is_answered


@pytest.mark.parametrize("formula_sheet", [True, False])
def test_generate_reports_another_questions_formula(tmp_path, formula_sheet):
    entries = '[[questions]]\nid = "f1-score"\n[[questions]]\nid = "metric-formula"\nset = { second = "F1" }'
    notices = generate(tmp_path, entries, f"formula_sheet = {str(formula_sheet).lower()}").notices
    assert [notice.place for notice in notices] == ["parts.summary"] * formula_sheet


def test_no_formula_in_the_bank_answers_a_part_of_it():
    library = Library([])
    questions = [library.question(name) for name in library.paths]
    lines = {line for question in questions for line in question.formulas}
    for question in questions:
        for seed in range(12 * any(part.kind in ("formula", "term") for part in question.parts)):
            placed = place(question, seed)
            assert not list(formula_sheet_findings(placed.variant, write_question(placed), lines))

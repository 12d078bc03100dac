"""A table that a class file gives a cell at a time, through to its feedback."""

import pytest

import quizgen
from tests.questions import question_text

PART = """kind = "table"
ask = "?"
answer = "[[5, 7], [5, 0.5]]"
rows = ["A", "B"]
columns = ["C", "D"]
marks = 4"""


@pytest.fixture
def graded(tmp_path):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "grid.md").write_text(question_text(f"[parts.z]\n{PART}"), encoding="utf-8")
    (tmp_path / "exam.toml").write_text('title = "T"\nbank = "bank"\n[[questions]]\nid = "grid"\n')
    (tmp_path / "roster.csv").write_text("id,name\ns1,Invented\n")
    quizgen.generate(
        tmp_path / "exam.toml", tmp_path / "exam", roster=tmp_path / "roster.csv", seed=1, formats=()
    )

    def graded(text):
        (tmp_path / "class.csv").write_text(text)
        result = quizgen.grade(tmp_path / "exam", tmp_path / "class.csv")
        assert not result.problems
        return result.students[0].parts[0]

    return graded


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("student;Q1a[1,1];Q1a[1,2];Q1a[2,1];Q1a[2,2]\ns1;5;7;5;0,5", 4),
        ("student,Q1a r1c1,Q1a r2c1,Q1a r1c2,Q1a r2c2\ns1,5,5,7,1/2", 4),
        ("student,Q1a_0_0,Q1a_0_1,Q1a_1_0,Q1a_1_1\ns1,5,,5,0.5", 3),
        ("student,Q1a[1],Q1a[2],Q1a[3],Q1a[4]\ns1,5,7,-,0.5", 3),
        ("student,Q1a,Q1a.1.1,Q1a.1.2,Q1a.2.1,Q1a.2.2\ns1,5 7; 5 0.5,,,,", 4),
        ("student,Q1a,Q1a.1.1,Q1a.1.2,Q1a.2.1,Q1a.2.2\ns1,5 7; 5 0.5,1,2,3,4", None),
        ("student,Q1a r1c1,Q1a r1c2\ns1,5,7", None),
        ("student,part,answer\ns1,Q1a r1c1,5\ns1,Q1a r1c2,7\ns1,Q1a r2c1,5\ns1,Q1a r2c2,9", 3),
    ],
)
def test_a_place_for_each_cell(graded, text, marks):
    assert graded(text).marks == marks


def test_feedback_shows_which_cells_were_wrong(graded, tmp_path):
    graded("student,Q1a\ns1,5 8; _ 0.5")
    quizgen.feedback(tmp_path / "exam", formats=["md"])
    (path,) = (tmp_path / "exam" / "results" / "feedback").glob("*.md")
    text = " ".join(path.read_text(encoding="utf-8").replace("*", "").split())
    assert "| A | 5 ✓ | 8 ✗ | > | B | ✗ | 0.5 ✓ |" in text
    assert "| A | 5 | 7 | | B | 5 | 0.5 |" in text

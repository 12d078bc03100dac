"""What a busy teacher does by accident, or wants to change afterwards."""

from pathlib import Path

from tests.reviewing.course import PINNED, Course, read_rows, write_rows


def grades():
    return [row["grade"] for row in read_rows("e/results/marks.csv")[:2]]


def test_grade_boundaries_can_be_moved_and_moved_back(run):
    course = Course(run, PINNED + "[grades]\nPass = 30\nFail = 0\n")
    course.answer(s1={"Q1a": "0.25"}, s2={"Q1a": "0.9"})
    assert grades() == ["Fail", "Fail"]
    preview = run("regrade", "e", "--grades", "Pass=10%, Fail=0")
    assert "From Fail to Pass: s1." in preview.stderr
    assert grades() == ["Fail", "Fail"]
    course.regrade("--grades", "Pass=10%, Fail=0")
    assert grades() == ["Pass", "Fail"]
    course.regrade("--undo", 1)
    assert grades() == ["Fail", "Fail"]
    for slip in ("70", "A=0.7", "A=170", "A=70,A=60", "A=seventy-odd"):
        course.regrade("--grades", slip, status=1)


def test_the_maximum_as_it_is_printed_is_full_marks(run):
    course = Course(run, PINNED + "marks = 10\n")
    out_of = course.part("s1", "share")["marks"]
    assert out_of != round(out_of, 2)
    run("override", "e", "s1", "Q1a", f"{out_of:.2f}", "--reason", "Right on paper")
    assert course.graded()["s1"]["Q1a"]["verdict"] == "correct"


def test_the_word_absent_is_not_a_zero(pinned):
    pinned.answer(s1={"Q1a": "Absent"}, s2={"Q1a": "absent", "Q1b": "0.75"})
    graded = pinned.graded()
    assert (graded["s1"]["total"], graded["s2"]["Q1a"]["verdict"]) == (None, "review")


def test_a_stray_row_is_taken_back_by_emptying_it(pinned):
    pinned.answer(s1={"Q1a": "0.25"})
    write_rows("stray.csv", [{"student": "s1", "Q1a": "-", "Q1b": "7"}])
    assert "1 mark fell" in pinned.run("grade", "e", "stray.csv").stdout
    assert pinned.marks("Q1a") == {"s1": 0}
    write_rows("stray.csv", [{"student": "s1", "Q1a": "", "Q1b": ""}])
    pinned.run("grade", "e", "stray.csv")
    assert pinned.marks("Q1a") == {"s1": 1}


def test_an_export_replaces_neither_the_answers_nor_the_whole_classs_file(pinned):
    typed = Path("e/answers.xlsx").read_bytes()
    pinned.run("export", "e", "--format", "xlsx", "-o", "e/answers.xlsx", status=1)
    assert Path("e/answers.xlsx").read_bytes() == typed
    pinned.run("export", "e", "--format", "print", "--student", "s1")
    assert [path.name for path in Path("e").glob("*.pdf")] == [f"print-{pinned.sheets()['s1']['code']}.pdf"]


def test_a_gradebook_keeps_percentages_when_a_pooled_part_is_dropped(run):
    course = Course(run, '[[questions]]\npool = ["shares", "twin"]\n')
    sheets = {who: sheet["questions"][0] for who, sheet in course.sheets().items()}
    assert {question["id"] for question in sheets.values()} == {"shares", "twin"}
    course.answer(
        **{who: {part["label"]: part["exact"] for part in its["parts"]} for who, its in sheets.items()}
    )
    course.regrade("twin.triple", "--drop")
    run("export", "e", "--format", "moodle-grades")
    assert {list(row.values())[1] for row in read_rows("e/results/moodle-grades.csv")} == {"7"}


def test_a_row_that_a_decimal_comma_made_too_long_is_refused(pinned):
    Path("a.csv").write_text("student,Q1a,Q1b\ns1,0,25,\ns2,0.25,\n", encoding="utf-8")
    assert "row 2: This row has 4 cells" in pinned.run("grade", "e", "a.csv", status=1).stderr
    Path("b.csv").write_text("student,Q1a,Q1b\ns3,1,9,\ns4,0.25,1,\n", encoding="utf-8")
    pinned.run("grade", "e", "b.csv")
    assert pinned.marks("Q1a") == {"s2": 1, "s3": 0, "s4": 1}

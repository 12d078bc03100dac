import csv
import json
from pathlib import Path

import openpyxl
import pytest

import quizgen
from quizgen.classfiles.tables.output import csv_bytes, unescape


def read(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return [{key: unescape(cell) for key, cell in row.items()} for row in csv.DictReader(file)]


def fill(name, **by_student):
    rows = [row | by_student.get(row["student"], {}) for row in read(name)]
    Path(name).write_bytes(csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)]))


def totals(exam):
    return [(row["status"], row["total"]) for row in read(exam / "results" / "marks.csv")]


def parts(exam, at=1):
    return [student.parts[at] for student in quizgen.grade(exam).students]


def test_a_file_goes_out_and_comes_back(run, written_exam):
    run("mark", written_exam, "-o", "m.csv")
    first = read("m.csv")[0]
    assert (first["answer"], first["now"]) == ("It misses the sick.", "waits")
    assert "none of the 50 sick" in first["key"]
    assert "missed (+1): Every sick patient is missed." in first["items"]
    assert "Marked 0 answers" in run("mark", written_exam, "m.csv").output
    fill("m.csv", s1={"rubric": "baseline missed", "comment": "=1+1"}, s2={"rubric": "-"})
    assert "Marked 2 answers" in run("mark", written_exam, "m.csv", "--marker", "Ann").output
    assert totals(written_exam) == [("final", "3"), ("final", "0"), ("absent", "")]
    assert "Marked 0 answers" in run("mark", written_exam, "m.csv", "--marker", "Ann").output
    assert "marked by Ann in m.csv" in run("history", written_exam, "s1").output
    part = json.loads(run("grade", written_exam, "--json").stdout)["students"][0]["parts"][1]
    assert (part["rubric"], part["comment"], part["marker"]) == (["baseline", "missed"], "=1+1", "Ann")
    fill("m.csv", s1={"rubric": "missed"}, s2={"mark": "clear"})
    run("mark", written_exam, "m.csv", "--marker", "Ann")
    assert totals(written_exam)[:2] == [("final", "2"), ("provisional", "0")]


def test_a_workbook_keeps_text_as_text(run, written_exam):
    Path("a.csv").write_text('student,Q1b\ns1,"=HYPERLINK(""x"")"\n', encoding="utf-8")
    run("grade", written_exam, "a.csv")
    run("mark", written_exam, "-o", "m.xlsx")
    book = openpyxl.load_workbook("m.xlsx")
    assert (book.active["D2"].value, book.active["D2"].data_type) == ('=HYPERLINK("x")', "s")
    book.active["F2"], book.active["F3"] = 2.5, "1/2"
    book.save("m.xlsx")
    run("mark", written_exam, "m.xlsx")
    assert [part.marks for part in parts(written_exam)] == [2.5, 0.5]


def test_stale_rows_are_refused_by_name_and_untouched_ones_say_nothing(run, written_exam):
    for name in ("ann.csv", "bo.csv"):
        run("mark", written_exam, "-o", name)
    fill("ann.csv", s1={"mark": "1"})
    run("mark", written_exam, "ann.csv", "--marker", "Ann")
    run("mark", written_exam, "-o", "later.csv")
    fill("bo.csv", s1={"mark": "2"}, s2={"mark": "2"})
    Path("a.csv").write_text("student,Q1b\ns2,A new answer.\n", encoding="utf-8")
    run("grade", written_exam, "a.csv")
    said = run("mark", written_exam, "bo.csv", "--marker", "Bo", status=1).output
    assert "row 2" in said and "Ann has marked it" in said
    assert "row 3" in said and "answer has changed" in said
    fill("ann.csv", s1={"mark": "3"})
    run("mark", written_exam, "ann.csv", "--marker", "Ann")
    run("mark", written_exam, "later.csv", "--marker", "Bo")
    assert [part.marks for part in parts(written_exam)] == [3, None]


def test_a_file_of_ones_own_gives_method_marks(run, written_exam):
    Path("m.csv").write_text(
        "student,part,mark,comment\ns2,q1a,0.5,Right method\ns1,why-not-accuracy.why,3,\n", encoding="utf-8"
    )
    run("mark", written_exam, "m.csv")
    Path("c.csv").write_text("student,part,comment\ns2,Q1a,Nearly\n", encoding="utf-8")
    run("mark", written_exam, "c.csv")
    part = parts(written_exam, 0)[1]
    assert (part.marks, part.verdict, part.hand_mark.comment) == (0.5, "partial", "Nearly")
    assert (
        "the teacher has marked it" in run("mark", written_exam, "m.csv", "--marker", "Bo", status=1).output
    )


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("s1,Q1b,baselin,", "baseline"),
        ("s1,Q1b,,4", "out of 3"),
        ("s1,Q9a,,1", "no part"),
        ("nobody,Q1b,,1", "nobody"),
        ("s1,Q1b,,1\ns1,Q1b,,2", "marks it differently"),
    ],
)
def test_a_bad_row_costs_no_other(run, written_exam, row, said):
    Path("m.csv").write_text(f"student,part,rubric,mark\n{row}\ns2,Q1b,better,\n", encoding="utf-8")
    assert said in run("mark", written_exam, "m.csv", status=1).output
    assert [part.marks for part in parts(written_exam)] == [None, 1]


def test_answers_are_not_taken_for_marks(run, written_exam):
    assert "needs the columns" in run("mark", written_exam, "course/answers.csv", status=1).output


@pytest.mark.parametrize(
    "text",
    [
        "student,Q1a,Q1b,Total\ns1,1,3,4\ns2,0,1.5,1.5\n",
        "student,Q1a,Q1b\ns1,0.95,2/3\ns2,0.3,1/3\n",
        "student,part,mark\ns1,Q1a,1\n",
        "student,part,comment\ns1,Q1b,Good\n",
        "student,part,rubric\ns1,Q1b,missed\n",
        *("m.csv", "m.xlsx", "course/quiz/results/marks.csv", "course/quiz/results/marks.xlsx"),
    ],
)
def test_marks_are_not_taken_for_answers(run, written_exam, text):
    name = "grid.csv" if "\n" in text else text
    if "\n" in text:
        Path(name).write_text(text, encoding="utf-8")
    else:
        run("report", written_exam) if "results" in name else run("mark", written_exam, "-o", name)
    assert "marks, not answers" in run("grade", written_exam, name, status=1).output
    assert len(quizgen.imports(written_exam)) == 1


def test_a_grid_without_written_parts_is_known_by_its_cells(run, worked_exam):
    rows = "00123,1,0.5,0\n00124,1,1,0\n"
    Path("grid.csv").write_text(f"student,Q1a,Q1b,Q1c\n{rows}", encoding="utf-8")
    assert "look like marks" in run("grade", worked_exam, "grid.csv", status=1).output
    Path("grid.csv").write_text(f"student,Q1a answer,Q1b,Q1c\n{rows}", encoding="utf-8")
    run("grade", worked_exam, "grid.csv")
    assert len(quizgen.imports(worked_exam)) == 1


@pytest.mark.parametrize("written", ["2/3", "3 / 3", "2 out of 3", "2 of 4"])
@pytest.mark.usefixtures("run")  # for its working folder
def test_a_mark_out_of_something_is_not_taken_for_a_fraction(written_exam, written):
    Path("m.csv").write_text(f"student,part,mark\ns1,Q1b,{written}\n", encoding="utf-8")
    (problem,) = quizgen.mark(written_exam, "m.csv").problems
    assert "Give the mark alone" in problem.message and parts(written_exam)[0].marks is None


@pytest.mark.usefixtures("run")
def test_columns_that_are_not_read_are_named(written_exam):
    Path("m.csv").write_text("student,part,Score,comment,spare\ns1,Q1b,2,Good.,\n", encoding="utf-8")
    (notice,) = quizgen.mark(written_exam, "m.csv").notices
    assert "'Score' was passed over" in notice.message
    Path("m.csv").write_text("student,part,mark,Marks\ns1,Q1b,2,3\n", encoding="utf-8")
    with pytest.raises(quizgen.QuizgenError, match="two columns are headed 'mark'"):
        quizgen.mark(written_exam, "m.csv")
    quizgen.mark(written_exam, out="own.xlsx")
    assert not quizgen.mark(written_exam, "own.xlsx").notices


@pytest.mark.usefixtures("run")
def test_a_number_that_may_be_shown_as_a_percentage_is_pointed_out(written_exam):
    book = openpyxl.Workbook()
    for row in (["student", "part", "mark"], ["s1", "Q1b", 0.5]):
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    book.save("m.xlsx")
    (notice,) = quizgen.mark(written_exam, "m.xlsx").notices
    assert "percentages" in notice.message and notice.place == "row 2"

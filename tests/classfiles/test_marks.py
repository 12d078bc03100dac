import csv
import io
from fractions import Fraction

import openpyxl

from quizgen.classfiles.marks import marks_csv, marks_xlsx
from quizgen.model.exam import Exam, Paper, Student
from quizgen.model.results import Item, PartResult, SheetResult
from tests.classfiles.samples import read, told

F1, AUC = Item(0, "f1-score", "f1"), Item(1, "roc-auc", "auc")
EXAM = Exam(Paper("Quiz"), (), boundaries={"Pass": Fraction(40), "Merit": Fraction(70)})


def result(student, marks, absent=False):
    """Each part is out of 5, and a mark of None awaits review."""
    parts = tuple(
        PartResult(
            f"Q{number}a", item, "", None, "partial", None if mark is None else Fraction(mark), Fraction(5)
        )
        for number, (item, mark) in enumerate(marks.items(), 1)
    )
    total = None if absent else sum(part.marks or Fraction(0) for part in parts)
    pending = sum(part.marks is None for part in parts)
    return SheetResult("K7M3PXD", Student(student, "=Ann"), parts, total, Fraction(10), pending)


def table(results):
    return list(csv.DictReader(io.StringIO(marks_csv(results, EXAM).decode("utf-8-sig"))))


CLASS = [
    result("007", {F1: 5, AUC: 2}),
    result("2", {F1: 5, AUC: "1.99999"}),
    result("3", {F1: 4, AUC: None}),
    result("4", {F1: 0, AUC: 0}, absent=True),
    result("5", {F1: "2/3", AUC: 0}),
]


def test_totals_grades_and_status():
    columns = ("status", "total", "percent", "grade", "pending", "Q1a", "Q2a")
    assert [tuple(map(row.get, columns)) for row in table(CLASS)] == [
        ("final", "7", "70", "Merit", "0", "5", "2"),
        ("final", "7", "69.99", "Pass", "0", "5", "2"),
        ("provisional", "4", "40", "", "1", "4", "review"),
        ("absent", "", "", "", "0", "", ""),
        ("final", "0.6667", "6.66", "", "0", "0.6667", "0"),
    ]


def test_a_column_holds_the_same_part_under_shuffling_and_pools():
    other = Item(1, "average-precision", "ap")
    rows = table([result("1", {F1: 1, AUC: 2}), result("2", {AUC: 3, F1: 4}), result("3", {F1: 5, other: 0})])
    assert [row["1. f1-score: f1"] for row in rows] == ["1", "4", "5"]
    assert [row["2. roc-auc: auc"] for row in rows] == ["2", "3", ""]
    assert "Q1a" not in rows[0]


def test_xlsx_has_numbers_as_numbers_and_text_as_text():
    book = openpyxl.load_workbook(io.BytesIO(marks_xlsx(CLASS, EXAM)))
    _, first, _, _, absent, _ = book["Marks"].values
    assert first == ("007", "=Ann", "K7M3PXD", "final", 7, 10, 70, "Merit", 0, 5, 2)
    assert book["Marks"]["B2"].data_type == "s"
    assert absent[3:5] == ("absent", None)
    assert list(book["Parts"].values)[2] == ("Q2a", "roc-auc", "auc", 5)
    assert list(book["Grades"].values)[1:] == [
        ("Merit", 70, 1),
        ("Pass", 40, 1),
        ("no grade", 0, 1),
        ("awaiting review", None, 1),
    ]


def test_marks_are_never_taken_for_answers(tmp_path):
    intake = read(tmp_path, marks_csv(CLASS, EXAM))
    assert intake.submissions == ()
    assert "holds marks, not answers" in told(intake.problems)

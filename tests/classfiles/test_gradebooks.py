import csv
import io
from fractions import Fraction

import pytest

from quizgen.classfiles.gradebooks import canvas_gradebook, moodle_gradebook
from quizgen.classfiles.roster import read_roster
from tests.classfiles.samples import save


def export(folder, write, roster, title="Quiz"):
    students = read_roster(save(folder, roster)).students
    book = write(title, [(student, Fraction(20, 3) * n) for n, student in enumerate(students)])
    rows = list(csv.reader(io.StringIO(book.content.decode("utf-8-sig"))))
    return rows, [student.id for student in book.left_out]


@pytest.mark.parametrize(
    ("roster", "field", "keys"),
    [
        ("id,email\n007,a@x.edu\n008,b@x.edu\n", "Email address", ["a@x.edu", "b@x.edu"]),
        ("id,email\n007,a@x.edu\n008,\n", "ID number", ["007", "008"]),
        ("id,email\n007,a@x.edu\n008,A@x.edu\n", "ID number", ["007", "008"]),
        ("Username,First name,Last name\nann,Ann,Lee\nbo,Bo,Ng\n", "Username", ["ann", "bo"]),
    ],
)
def test_moodle_is_given_a_column_that_finds_everyone(tmp_path, roster, field, keys):
    expected = [[field, "Quiz"], [keys[0], "0"], [keys[1], "6.6667"]]
    assert export(tmp_path, moodle_gradebook, roster) == (expected, [])


def test_a_row_that_would_abort_moodles_import_is_left_out(tmp_path):
    roster = "name,email\nAnn,a@x.edu\nBo,\nCy,=c@x.edu\n"
    assert export(tmp_path, moodle_gradebook, roster) == (
        [["Email address", "Quiz"], ["a@x.edu", "0"]],
        ["Bo", "=c@x.edu"],
    )


def test_canvas_gets_its_own_identity_columns_back(tmp_path):
    header = "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section"
    roster = (
        f'{header},Old (1)\n    Points Possible,,,,,,10\n"Lee, Ann",101,007,ann,i1,A,3\n=Bo,102,008,bo,,B,4\n'
    )
    rows, _ = export(tmp_path, canvas_gradebook, roster)
    assert rows == [
        [*header.split(","), "Quiz"],
        ["Lee, Ann", "101", "007", "ann", "i1", "A", "0"],
        ["'=Bo", "102", "008", "bo", "", "B", "6.6667"],
    ]


def test_another_rosters_id_never_passes_for_canvass_own(tmp_path):
    rows, left_out = export(tmp_path, canvas_gradebook, "id,name,email\n101,Ann Lee,a@x.edu\n-5,=Bo,\n")
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz"],
        ["Ann Lee", "", "101", "a@x.edu", "", "0"],
    ]
    assert left_out == ["-5"]


@pytest.mark.parametrize(("title", "column"), [("Final Score", "Final exam Score"), ("ML (2026)", "ML 2026")])
def test_a_title_that_canvas_would_misread_is_changed(tmp_path, title, column):
    rows, _ = export(tmp_path, canvas_gradebook, "id\n1\n", title)
    assert rows[0][-1] == column

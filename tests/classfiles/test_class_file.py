import contextlib

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quizgen.classfiles.class_file import read_class_file
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.roster import read_roster
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import LABELS, SAM, SHEETS, ZOE, answers, read, save, told

PIECES = [
    *',;\t"\n\r:\0',
    "student",
    "sheet",
    "part",
    "answer",
    "Timestamp",
    "name",
    "00123",
    ZOE,
    *LABELS,
    "1/2/26",
]


def test_a_file_of_no_known_shape_says_what_is_needed(tmp_path):
    intake = read(tmp_path, "who,first answer\n00123,0.5\n")
    assert intake.submissions == ()
    assert "a column for each part (Q1a, Q1b, ...)" in told(intake.problems)


def test_every_worksheet_with_answers_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, student in (("Monday", "00123"), ("Tuesday", "00124")):
        sheet = book.create_sheet(name)
        sheet.append(["student", *LABELS])
        sheet.append([student, "0.5"])
    book.save(tmp_path / "class.xlsx")
    intake = read_class_file(tmp_path / "class.xlsx", Directory(SHEETS))
    assert [code for code, _ in answers(intake)] == [ZOE, SAM]
    assert intake.submissions[1].place == "worksheet 'Tuesday', row 2"
    assert told(intake.notices) == "class.xlsx: The worksheet 'Sheet' has no answers."


@pytest.mark.parametrize(
    ("content", "mark"),
    [
        ("student;Q1a;Q1b\n00123;1,040;0,5\n", ","),
        ("student;Q1a;Q1b\n00123;1,040;2\n", None),
        ("student;Q1a;Q1b\n00123;1,040;0,5\n00124;1.04;0,5\n", None),
        ('student,Q1a,Q1b\n00123,"1,040",0.5\n', None),
        ('student,Q1a,Q1b\n00123,"1,040",2\n00124,2,"0,5"\n', None),
        ("Timestamp;student;Q1a;Q1b\n2026-03-04 10:00;00123;1,040;0,5\n", None),
        ([["student", "Q1a"], ["00123", 1.125]], "."),
        ([["student", "Q1a", "Q1b"], ["00123", "1,040", 1.125]], None),
    ],
)
def test_the_decimal_mark_is_set_only_when_the_file_settles_it(tmp_path, content, mark):
    assert read(tmp_path, content).submissions[0].responses[0].decimal_mark == mark


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["", "student,Q1a,Timestamp\n", "id,part,answer\n"]),
    st.lists(st.sampled_from(PIECES), max_size=30),
)
def test_any_text_is_read_or_refused_by_name(tmp_path, header, pieces):
    path = save(tmp_path, header + "".join(pieces))
    intake = read_class_file(path, Directory(SHEETS))
    assert all(problem.file == "class.csv" for problem in intake.problems)
    assert all(answer.label in LABELS for s in intake.submissions for answer in s.responses)
    with contextlib.suppress(QuizgenError):
        assert all(student.id for student in read_roster(path).students)

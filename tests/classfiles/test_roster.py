import datetime

import pytest

from quizgen.classfiles.roster import read_roster
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import save, told

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Exam 1 (4321),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lee, Ann",101,00123,ann1,Section A,7.50,75.00
"Ng, Bo",102,00124,bo2,Section B,EX,N/A
"Student, Test",999,,a1b2c3,Section A,,
"""


def people(folder, content):
    return [(s.id, s.name, s.email) for s in read_roster(save(folder, content)).students]


@pytest.mark.parametrize(
    "content",
    [
        "id,name,email\n007,Ann Lee,ann@x.edu\n",
        "Students\n\nE-mail Address ; Full Name;STUDENT_ID\nann@x.edu; Ann  Lee ;007\n;;\n",
        "Name:,Machine learning\nStudent #,Surname,Given name,Email,Year\n007,Lee,Ann,ann@x.edu,2\n",
        "Matrikelnummer\tVorname\tNachname\tE-Mail-Adresse\n007\tAnn\tLee\tann@x.edu\n",
        'ID,Student No.,Student,Email (university)\n1,"=""007""",Ann Lee,ann@x.edu\n',
        "student,name,email\n007,Ann Lee,ann@x.edu\n",
        "007,Ann Lee,ann@x.edu\n",
        "Spring class\n007,Ann Lee,ann@x.edu\n",
        "ann@x.edu,Ann,Lee,007\n",
        [["Class list"], [], [None, "Student ID", "Name", "Email"], [None, "007", "Ann Lee", "ann@x.edu"]],
    ],
)
def test_the_same_student_saved_many_ways(tmp_path, content):
    assert people(tmp_path, content) == [("007", "Ann Lee", "ann@x.edu")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("name,email\nAnn Lee,ann@x.edu\n", [("ann@x.edu", "Ann Lee", "ann@x.edu")]),
        ("name\nLee, Ann\nNg, Bo\n", [("Lee, Ann", "Lee, Ann", ""), ("Ng, Bo", "Ng, Bo", "")]),
        ("Ann Lee\nBo Ng\n", [("Ann Lee", "Ann Lee", ""), ("Bo Ng", "Bo Ng", "")]),
        ("007\n008\n", [("007", "", ""), ("008", "", "")]),
        ("student\ns1\ns2\n", [("s1", "", ""), ("s2", "", "")]),
        ("Name,Phone no,Banner ID\nAnn,5550001,B0071\n", [("B0071", "Ann", "")]),
    ],
)
def test_what_stands_as_the_id(tmp_path, content, expected):
    assert people(tmp_path, content) == expected


def test_a_missing_id_or_header_gives_a_notice(tmp_path):
    roster = read_roster(save(tmp_path, "id,name\n1,Ann\n,Bo\n"))
    assert [student.id for student in roster.students] == ["1", "Bo"]
    assert "'Bo' (row 3)" in told(roster.notices)
    assert "No header" in told(read_roster(save(tmp_path, "Ann\nBo\n")).notices)


def test_rules_and_totals_are_not_students(tmp_path):
    roster = read_roster(save(tmp_path, "id,name\n---,---\n1,Ann\nTotal: 1,\n"))
    assert [student.id for student in roster.students] == ["1"]
    assert "no student on row 4" in told(roster.notices)


def test_a_guessed_encoding_gives_a_notice(data):
    roster = read_roster(data / "class-files" / "excel-european.csv")
    assert roster.students[0].name == "Zoë Müller"
    assert roster.students[2].name in told(roster.notices)  # so few names may be taken for another code page
    assert "not UTF-8" in told(roster.notices)


def test_canvas_gradebook(tmp_path):
    ann, bo = read_roster(save(tmp_path, CANVAS)).students
    assert (ann.id, ann.name, bo.id) == ("00123", "Lee, Ann", "00124")
    assert dict(ann.columns) == {
        "Student": "Lee, Ann",
        "ID": "101",
        "SIS User ID": "00123",
        "SIS Login ID": "ann1",
        "Section": "Section A",
    }


def test_canvas_rows_about_posting_and_points_are_nobody_in_any_language(tmp_path):
    content = "Student,ID,Section,Exam (1)\n,,,Manual Posting\n    Punkte möglich,,,10\nAnn Lee,101,A,EX\n"
    roster = read_roster(save(tmp_path, content))
    assert ([student.id for student in roster.students], roster.notices) == (["101"], ())


def test_canvas_with_split_names_and_an_incomplete_sis_column(tmp_path):
    content = "LastName;FirstName;ID;SIS User ID;SIS Login ID;Section\n    Points Possible;;;;;\n"
    content += "Lee;Ann;101;00123;ann1;A\nNg;Bo;102;;bo2;A\nStudent;Test;999;;abc;A\n"
    assert people(tmp_path, content) == [("101", "Ann Lee", ""), ("102", "Bo Ng", "")]


@pytest.mark.parametrize(("number", "expected"), [("007", "007"), ("", "ann@x.edu")])
def test_moodle_grade_export(tmp_path, number, expected):
    content = "\ufeffFirst name,Last name,ID number,Institution,Department,Email address,Quiz: Exam (Real)\n"
    assert people(tmp_path, f"{content}Ann,Lee,{number},,,ann@x.edu,-\n") == [
        (expected, "Ann Lee", "ann@x.edu")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\ns1,Ann\ns2,Bo\nS1,Cy\ns2,Di\n", r"(?s)row 4: 'S1' is also on row 2.*row 5: 's2' .* row 3"),
        ("id,name\n", "no students"),
        ("<table>\n<tr><td>Ann</td></tr>\n</table>\n", "No header was recognised"),
        ('id,name\n1,"Ann\n2,Bo\n', "row 2: A quote"),
        ("id,name,email\n1,Lee, Ann,ann@x.edu\n", "row 2: This row has 4 cells"),
        ("id,name\n2.02E+11,Ann\n", "row 2: A spreadsheet has changed the id"),
        ([["id"], [datetime.date(2026, 3, 4)]], "row 2: A spreadsheet has changed the id"),
        ("id,name\n1," + "x" * 300, "at most 200 characters"),
        ("Tag,Anteil\n1.3.2026,0.5\n2.3.2026,0.7\n", "No header was recognised"),
    ],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(QuizgenError, match=message):
        read_roster(save(tmp_path, content))

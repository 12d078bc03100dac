"""Columns are known by their cells. Everyone here is invented."""

import os
import sys
import time
from pathlib import Path

import pytest

import quizgen
from quizgen.api.add import add
from quizgen.bank.exam_file import read_templates
from quizgen.classfiles import roster
from quizgen.classfiles.class_file import read_class_file
from quizgen.classfiles.gradebooks import canvas_gradebook
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.read_options import ReadOptions
from quizgen.classfiles.roster import read_roster
from quizgen.classfiles.timestamps import possible_times
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import ANN, LABELS, SAM, SHEETS, ZOE, answers, read, save, told

DATA = Path(__file__).parents[1] / "data"
SLIPS = DATA / "slips"


def directory_for(students):
    return Directory([(code, who, LABELS) for code, who in zip((ZOE, SAM, ANN), students, strict=False)])


@pytest.mark.parametrize("path", sorted((DATA / "rosters").iterdir()), ids=lambda path: path.stem)
def test_rosters_of_registries_and_systems(path):
    students = read_roster(path).students
    assert [student.name for student in students] == ["Mira Voss", "Teo Hask"]
    id = "mira@example.edu" if path.stem == "classroom" else "00420001"  # it has no ids
    assert students[0].id == id
    assert directory_for(students).find(student=id).code == ZOE


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("Lp.;Imię;Nazwisko;Indeks\n1;Ola;Bąk;310442\n2;Jan;Żak;310517\n", ("310442", "Ola Bąk", "")),
        (
            "E-posta,Ad Soyad,Öğrenci\na@x.tr,Ece Öz,2104551\nb@x.tr,Can Ay,2104552\n",
            ("2104551", "Ece Öz", "a@x.tr"),
        ),
        ("学号,姓名,专业\n20260011,王小明,数学\n20260012,李小红,物理\n", ("20260011", "王小明", "")),
        (
            "Список\n\nФИО\tГруппа\tЗачётка\nИван Орлов\tБ-21\t21-0457\nАнна Ким\tБ-21\t21-0458\n",
            ("21-0457", "Иван Орлов", ""),
        ),
        (
            "Kurssi CS101\nSähköposti;Etunimi;Sukunimi\na@x.fi;Aino;Aho\nb@x.fi;Eero;Oja\n",
            ("a@x.fi", "Aino Aho", "a@x.fi"),
        ),
        ("Apelido,Nome,Aluno\nReis,Rui,a81234\nLuz,Eva,a81235\n", ("a81234", "Rui Reis", "")),
        (
            "ID,Navn,Født,Studienr\n1,Bo Dam,03.04.2005,s204411\n2,Ea Bak,05.06.2004,s204412\n",
            ("s204411", "Bo Dam", ""),
        ),
        (
            "Tutor,الاسم,البريد\nt@x.eg,علي حسن,a@x.eg\nt@x.eg,منى سعيد,b@x.eg\n",
            ("a@x.eg", "علي حسن", "a@x.eg"),
        ),
        ("Name,Telefon,Punkte\nAnn Lee,01705550001,85\nBo Ng,01705550002,72\n", ("Ann Lee", "Ann Lee", "")),
        (
            "Azonosító;Név\nAB12CD;Kis Éva\nCsoport 2;\nEF34GH;Tót Pál\nÖsszesen:;2\n",
            ("AB12CD", "Kis Éva", ""),
        ),
    ],
)
def test_rosters_in_other_languages(tmp_path, content, first):
    one, _ = read_roster(save(tmp_path, content)).students
    assert (one.id, one.name, one.email) == first


def test_the_reading_is_shown_and_other_rows_are_named():
    read = read_roster(DATA / "rosters" / "classroom.csv")
    assert "no id, name from 'First Name' + 'Last Name', email from 'Email Address'" in read.reading
    assert "'Mira Voss'" in read.reading
    assert "row 2 ('Date 3/14/2026')" in told(read.notices)
    assert "row 3 ('Points 10')" in told(read.notices)


def test_options_settle_the_columns_and_the_encoding(tmp_path):
    path = save(tmp_path, "Konto;B;A;Číslo\nob;Dvořák;Oto;123456\njn;Nový;Jan;123457\n".encode("cp1250"))
    read = read_roster(path, ReadOptions("cp1250", "konto", "3+B"))
    assert (read.students[0].id, read.students[0].name, read.notices) == ("ob", "Oto Dvořák", ())
    assert directory_for(read.students).find(student="123457").code == SAM
    with pytest.raises(
        QuizgenError, match=r"no column 'Kotno', which --id-column names. Did you mean 'Konto'"
    ):
        read_roster(path, ReadOptions("cp1250", "Kotno"))


def test_text_that_starts_like_a_picture_is_read_once_its_encoding_is_given(tmp_path):
    path = save(tmp_path, "BM1001,Ann Lee\n")
    assert read_roster(path, ReadOptions("utf-8")).students[0].id == "BM1001"


def test_the_limit_on_sheets_holds_for_rosters(tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "MAX_SHEETS", 2)
    assert len(read_roster(save(tmp_path, "id\na1\na2\n")).students) == 2
    with pytest.raises(QuizgenError, match="at most 2 sheets"):
        read_roster(save(tmp_path, "id\na1\na2\na3\n"))


def test_canvas_gets_both_its_ids_back_and_a_changed_title_is_told():
    mira, _ = read_roster(DATA / "rosters" / "canvas-class-roster.csv").students
    book = canvas_gradebook("Midterm (2026)", [(mira, 3)])
    assert book.content.decode().splitlines()[1] == "Mira Voss,501,00420001,,,3"
    assert "exactly 'Midterm 2026'. It would misread 'Midterm (2026)'" in told(book.advice)


@pytest.mark.parametrize(
    "content",
    [
        "Wyniki\nNr;Indeks;Q1a\n1;00123;0.5\n",
        "Q1a,Kuka\n0.5,zoe@example.edu\n",
        f"Blatt,Q1a\n{ZOE},0.5\n",
        "Příjmení,Jméno,Q1a\nMüller,Zoë,0.5\n",
        "Id,Alkoi,Päättyi,Posti,Q1a\n124,4.3.2026 13.05,4.3.2026 13.09,zoe@example.edu,0.5\n",
        "Ryhmä,Kuka,Q1a\n124,00123,0.5\n",
        "Courriel,P [Q1a],Pts - P [Q1a],P [Q1a] [Note]\nzoe@example.edu,0.5,1,1 / 1\n",
        "Élève;Partie;Réponse\n00123;Q1a;0.5\n",
        "Matrícula: 00123\nQ1a: 0.5\n",
        "student,Q1a\n#00123,0.5\n",
    ],
)
def test_class_files_in_other_languages(tmp_path, content):
    intake = read(tmp_path, content)
    assert (answers(intake), intake.problems) == ([(ZOE, {"Q1a": "0.5"})], ())


@pytest.mark.parametrize("other", ["sam@example.edu", "00124", SAM, "Sam O'Neil"])
def test_every_identifying_cell_must_agree(tmp_path, other):
    intake = read(tmp_path, f"Wer,Q1a,Noch\n00123,0.5,{other}\n")
    assert intake.submissions == ()
    assert "O'Neil" in told(intake.problems)


def test_a_column_of_partners_is_passed_over(tmp_path):
    intake = read(tmp_path, "student,Partner,Q1a\n00123,00124,1\n00124,10126,2\n10126,00123,3\n")
    assert [code for code, _ in answers(intake)] == [ZOE, SAM, ANN]
    assert "'Partner' names other students" in told(intake.notices)


def test_a_named_column_of_a_class_file_is_the_only_one_read_for_ids(tmp_path):
    path = save(tmp_path, "id,Wer,Q1a\n00124,00123,1\n")
    intake = read_class_file(path, Directory(SHEETS), options=ReadOptions(id_column="Wer"))
    assert answers(intake) == [(ZOE, {"Q1a": "1"})]


def test_times_under_any_heading_give_the_order(tmp_path):
    intake = read(tmp_path, "Aikaleima,id,Q1a\n14.3.2026 13.05.00,00123,b\n14.3.2026 9.05.00,00123,a\n")
    assert [given["Q1a"] for _, given in answers(intake)] == ["a", "b"]


@pytest.mark.skipif(sys.platform == "win32", reason="the zone cannot be set there")
def test_a_time_without_a_zone_is_local(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        (times,) = possible_times(["3/14/2026 10:00:00", "2026/03/14 10:00:00 GMT"])
    time.tzset()
    assert (times["3/14/2026 10:00:00"].hour, times["2026/03/14 10:00:00 GMT"].hour) == (18, 10)


def test_a_later_header_is_followed_or_its_rows_are_refused(tmp_path):
    rows = "student,Q1a,Q1b\n00123,1,2\n1b,Student,q1a\n4,00124,3\nstudent,Q1a,Q2a\n10126,5,6\n"
    intake = read(tmp_path, rows)
    assert answers(intake) == [(ZOE, {"Q1a": "1", "Q1b": "2"}), (SAM, {"Q1a": "3", "Q1b": "4"})]
    assert "row 6: The header on row 5 has Q2a" in told(intake.problems)


def test_answers_cannot_pass_for_a_header(tmp_path):
    intake = read(tmp_path, "student,Q1a,Q1b\n00123,Q1b,Q1a\n00124,1,2\n")
    assert answers(intake)[1] == (SAM, {"Q1a": "1", "Q1b": "2"})


def test_prose_is_neither_a_shift_nor_a_name(tmp_path):
    prose = ("Ann Lee says that accuracy, alone, misleads on 1,000 cases.\n\nTP=3,FP=4,FN=5\n" * 130).strip()
    intake = read(tmp_path, f'Wer,Q1a,Q1b,Q2a,notes\n00123,1,"{prose}",2,\n00124,1,Ann Lee,2,late\n')
    assert [given["Q1b"] for _, given in answers(intake)] == [prose, "Ann Lee"]
    assert (intake.problems, intake.notices) == ((), ())


def test_a_class_file_in_an_old_encoding_shows_a_sample(tmp_path):
    notices = told(read(tmp_path, "student,name,Q1a\n00123,Zoë Müller,1\n".encode("cp1252")).notices)
    assert "'Zoë Müller'" in notices
    assert "--encoding" in notices


@pytest.fixture
def exam(tmp_path):
    return quizgen.generate(
        SLIPS / "exam.toml", tmp_path / "exam", roster=SLIPS / "roster.csv", formats=()
    ).folder


@pytest.mark.parametrize(
    "name", ["google-username", "google-portuguese", "microsoft-dutch", "heading-with-marks", "two-headers"]
)
def test_slips_that_cost_nothing(exam, name):
    graded = quizgen.grade(exam, SLIPS / f"{name}.csv")
    assert (graded.students[0].student.name, graded.students[0].total) == ("Mira Voss", 4)
    assert [problem.place for problem in graded.problems] == (["row 3"] if name == "google-username" else [])


@pytest.mark.parametrize("name", ["short-row", "comma-into-notes"])
def test_shifted_cells_are_named(exam, name):
    assert "Mira Voss (00420001) may be under the wrong parts" in told(
        quizgen.grade(exam, SLIPS / f"{name}.csv").notices
    )


def test_a_files_name_is_no_student(exam):
    with pytest.raises(QuizgenError, match="--roster"):
        add(exam, student=quizgen.Student("roster.csv"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_name_in_latin_1(exam, tmp_path):
    path = save(tmp_path, "id,Q1a\n00420001,0.9\n", os.fsdecode(b"r\xe9ponses.csv"))
    graded = quizgen.grade(exam, path)
    assert graded.students[0].total == 1
    assert graded.notices[0].file == "r\\xe9ponses.csv"


def test_a_count_must_be_whole(tmp_path):
    with pytest.raises(QuizgenError, match="'tp' is a count"):
        quizgen.solve("f1-score", {"tp": 2.5})
    path = save(tmp_path, 'title = "Q"\n[[questions]]\nid = "f1-score"\nset = { tn = 2.5 }\n', "exam.toml")
    with pytest.raises(QuizgenError, match="'tn' is a count"):
        quizgen.generate(path, tmp_path / "exam")
    assert quizgen.solve("f1-score", {"tp": 27.0}, seed=1).values["tp"] == 27


def test_what_macos_leaves_among_templates_is_passed_over(tmp_path):
    save(tmp_path, "", "wording.toml")
    save(tmp_path, b"\0\5\26\7\0\2\0\0Mac OS X\xff", "._wording.toml")
    assert list(read_templates(tmp_path)) == ["wording.toml"]

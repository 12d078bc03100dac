import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image

import quizgen
from quizgen.marking.counting import standing
from quizgen.store.database import open_store
from quizgen.store.moodle import attempt_codes, issued_codes
from quizgen.store.sheets import all_sheets
from quizgen.store.submissions import submissions_of
from tests.classfiles.samples import told

MIRA, TEO = "00420001", "00420002"
RIGHT = "0.9,0.6,0.72"


@pytest.fixture
def exam(run, data):
    shutil.copytree(data / "slips", "course")
    quizgen.generate("course/exam.toml", "course/exam", roster="course/roster.csv", seed=1, formats=())
    return Path("course/exam")


@pytest.fixture
def grade(exam):
    def grade(name, *rows, header="student,Q1a,Q1b,Q1c", **options):
        Path("course", name).write_text("\n".join([header, *rows]), encoding="utf-8")
        return quizgen.grade(exam, Path("course", name), **options)

    return grade


def totals(graded):
    by_id = {x.student.id: x.total for x in graded.students}
    return [by_id.get(MIRA), by_id.get(TEO)]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
@pytest.mark.parametrize("name", ["tutor-{}.csv", "answers.csv"])
def test_tutors_may_split_the_questions_even_under_one_name(exam, order, name):
    for tutor in order:
        graded = quizgen.grade(exam, shutil.copy(f"course/tutor-{tutor}.csv", name.format(tutor)))
    assert totals(graded) == [4, 4]
    assert "submissions" not in told(graded.notices)


def test_a_dash_is_a_blank_on_purpose_and_the_import_says_what_it_cost(grade, exam, run):
    grade("a.csv", f"{MIRA},{RIGHT}")
    Path("b.csv").write_text(f"student,Q1a,Q1b,Q1c\n{MIRA},,,-\n{TEO},0.9,,\n999,1,1,1", encoding="utf-8")
    said = run("grade", exam, "b.csv", status=1).stdout
    assert "Import 2, b.csv: 2 students, 1 new answer, 1 replaced, 1 refused." in said
    assert f"Mira Voss ({MIRA}), Q1c: '0.72' -> '-'" in said
    assert f"1 mark fell:\n  Mira Voss ({MIRA}): 4 -> 2" in said
    assert quizgen.grade(exam).students[0].parts[2].verdict == "blank"


@pytest.mark.parametrize("day", ["2020-03-04", "03/04/2020"])
def test_a_students_own_resubmission_replaces_the_whole_earlier_one(grade, day):
    header = "Timestamp,student,Q1a,Q1b,Q1c"
    grade("a.csv", f"{day} 10:00,{MIRA},{RIGHT}", header=header)
    graded = grade("b.csv", f"{day} 11:00,{MIRA},0.9,,", header=header)
    assert totals(graded) == [1, None]
    assert "leaves Q1b, Q1c blank" in told(graded.notices)


def test_an_id_corrected_in_place_moves_the_answers(grade):
    grade("a.csv", f"{MIRA},{RIGHT}")
    assert totals(grade("a.csv", f"{TEO},{RIGHT}")) == [None, 4]


@pytest.mark.parametrize("exam_moves", [True, False])
def test_an_emptied_row_is_withdrawn_after_the_course_folder_is_renamed(grade, exam, exam_moves):
    grade("a.csv", f"{MIRA},{RIGHT}", f"{TEO},{RIGHT}")
    if exam_moves:
        exam = Path("course").rename("renamed") / "exam"
    else:
        Path("renamed").mkdir()
        Path("course/a.csv").unlink()
    Path("renamed/a.csv").write_text(f"student,Q1a,Q1b,Q1c\n{MIRA},,,\n{TEO},{RIGHT}", encoding="utf-8")
    assert totals(quizgen.grade(exam, "renamed/a.csv")) == [None, 4]


def test_a_dry_run_says_the_same_and_writes_nothing(grade, exam):
    grade("a.csv", f"{MIRA},{RIGHT}")
    before = files(exam)
    tried = grade("a.csv", f"{MIRA},0.9,0.6,0.1", dry_run=True)
    assert files(exam) == before
    done = quizgen.grade(exam, "course/a.csv")
    assert (tried.students, tried.imports[0].fallen) == (done.students, done.imports[0].fallen)
    assert (tried.imports[0].number, done.imports[0].number, len(done.imports[0].fallen)) == (None, 2, 1)


def test_many_answers_taken_back_from_one_student_take_one_line(run):
    quizgen.generate(None, "long", copies=2, seed=1, formats=())
    with open_store(Path("long")) as store:
        first, second = (sheet.code for sheet in all_sheets(store))
    rows = f"sheet,Q1a,Q1b,Q2a,Q2b\n{first},5,6,7,8\n{second},5,6,7,\n"
    Path("a.csv").write_text(rows, encoding="utf-8")
    run("grade", "long", "a.csv")
    said = run("imports", "long", "--undo", 1).stdout
    assert f"{first}: 4 answers taken back (Q1a, Q1b, Q2a, Q2b)" in said
    assert said.count("-> (nothing)") == 3


def test_an_undo_restores_the_marks_and_the_file_can_come_again(grade, exam, run):
    first = grade("a.csv", f"{MIRA},{RIGHT}")
    marks = (exam / "results/marks.csv").read_bytes()
    second = grade("a.csv", f"{MIRA},,,", f"{TEO},{RIGHT}")
    assert totals(second) == [None, 4]
    assert f"Teo Hask ({TEO}): 4 -> absent" in run("imports", exam, "--undo", 2).stdout
    assert (exam / "results/marks.csv").read_bytes() == marks
    assert quizgen.grade(exam).students == first.students
    assert run("history", exam, MIRA).stdout.count("Import 2 undone") == 1
    assert "undone already" in run("imports", exam, "--undo", 2, status=1).stderr
    assert "no import 9" in run("imports", exam, "--undo", 9, status=1).stderr
    assert quizgen.grade(exam, "course/a.csv").students == second.students
    listed = json.loads(run("imports", exam, "--json").stdout)
    assert all(x.pop("received") for x in listed)
    assert listed == [
        {"number": number, "file": "a.csv", "students": students, "answers": answers, "undone": number == 2}
        for number, students, answers in [(1, 1, 3), (2, 2, 6), (3, 2, 6)]
    ]


def test_undoing_a_version_in_between_brings_back_nothing_that_a_later_one_took(grade, exam):
    for answers in (RIGHT, "0.9,0.6,0.1", "0.9,,"):
        grade("a.csv", f"{MIRA},{answers}")
    assert totals(quizgen.undo_import(exam, 2)) == [1, None]
    assert totals(quizgen.undo_import(exam, 3)) == [4, None]


def test_a_trial_tolerance_is_never_written(grade, exam):
    grade("a.csv", f"{MIRA},0.93,,")
    marks = (exam / "results/marks.csv").read_bytes()
    assert totals(quizgen.grade(exam, tolerance=0.05)) == [1, None]
    assert (exam / "results/marks.csv").read_bytes() == marks


def test_the_imports_of_format_1_are_listed_and_can_be_undone(data, tmp_path):
    exam = shutil.copytree(data / "format-1/exam", tmp_path / "exam")
    listed = quizgen.imports(exam)
    assert listed and all(x.students and not x.undone for x in listed)
    for each in reversed(listed):
        quizgen.undo_import(exam, each.number)
    with open_store(exam) as store:
        store.check_all()
        left = [x for code in issued_codes(store) for x in standing(submissions_of(store, code))]
        assert {x.route for x in left} <= {"web"} and not attempt_codes(store)


def test_another_terms_answers_are_warned_of(run):
    Path("class.csv").write_text("id\n" + "\n".join(f"s{n}" for n in range(8)), encoding="utf-8")
    Path("exam.toml").write_text('title = "T"\n[[questions]]\nid = "f1-score"\n', encoding="utf-8")
    rows = ["student,part,answer"]
    for seed in (1, 2):
        quizgen.generate("exam.toml", f"term-{seed}", roster="class.csv", seed=seed, formats=())
    with open_store(Path("term-1")) as store:
        for sheet in all_sheets(store):
            rows += [f"{sheet.student.id},{x},{key.answer.exact}" for x, _, key in sheet.questions[0].parts()]
    Path("a.csv").write_text("\n".join(rows), encoding="utf-8")
    assert "hardly fit" not in told(quizgen.grade("term-1", "a.csv").notices)
    assert "hardly fit" in told(quizgen.grade("term-2", "a.csv").notices)


@pytest.mark.parametrize("name", ["tutor-1.csv", "roster.csv", "exam.toml", "exam/answers.xlsx", "scans.pdf"])
def test_an_export_never_replaces_what_a_person_made(exam, run, name):
    Image.new("L", (50, 50)).save("course/scans.pdf")
    before = Path("course", name).read_bytes()
    for form in ("xlsx", "links", "json", "moodle-grades", "print"):
        assert "left alone" in run("export", exam, "--format", form, "-o", f"course/{name}", status=1).stderr
    assert Path("course", name).read_bytes() == before


@pytest.mark.parametrize(
    "form", ["xlsx", "json", "moodle", "canvas", "moodle-grades", "canvas-grades", "print", "key"]
)
def test_an_export_replaces_an_empty_file_or_an_earlier_export(grade, exam, form):
    grade("a.csv", f"{MIRA},{RIGHT}")
    Path("out").touch()
    for _ in range(2):
        assert quizgen.export(exam, form, "out").paths == (Path("out"),)


def test_a_percentage_given_by_hand_is_a_share_of_the_part(grade, exam, run):
    grade("a.csv", f"{MIRA},0.9,0.6,0.1")
    for written, marks in [
        ("100%", 2),
        ("25 %", 0.5),
        ("1", 1),
        ("75 percent", 1.5),
        ("0.5%", Fraction(1, 100)),
    ]:
        run("override", exam, MIRA, "Q1c", written, "--reason", "Method")
        assert quizgen.grade(exam).students[0].parts[2].marks == marks
    run("override", exam, MIRA, "Q1c", "101%", "--reason", "Method", status=1)

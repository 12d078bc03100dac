import json
import shutil

import openpyxl
import pytest

import quizgen
from quizgen.store.database import open_store
from quizgen.store.submissions import submissions_of
from tests.classfiles.samples import save, told

FILES = ["clean.csv", "excel-european.csv", "google-forms.csv", "long.tsv", "microsoft-forms.xlsx"]


def zoe(graded):
    return next(each for each in graded.students if each.student.id == "00123")


def typed(graded):
    return [part.typed for part in zoe(graded).parts[:2]]


def kept(exam):
    """Every Q1a that was ever stored for Zoë."""
    code = zoe(quizgen.grade(exam)).sheet
    with open_store(exam) as store:
        return sorted(each.submission.responses[0].text for each in submissions_of(store, code))


@pytest.fixture
def grade(worked_exam, tmp_path):
    """Saves rows under a name, and grades that file."""

    def grade(name, *rows, header="student,Q1a,Q1b"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        return quizgen.grade(worked_exam, save(tmp_path, "\n".join([header, *rows]), name))

    return grade


@pytest.mark.parametrize("name", FILES)
def test_one_class_saved_five_ways(run, worked_exam, data, name):
    folder = data / "class-files"
    output = json.loads(run("grade", worked_exam, folder / name, "--json").stdout)
    verdicts = {s["student"]: {p["label"]: p["verdict"] for p in s["parts"]} for s in output["students"]}
    assert verdicts == json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    stored = (worked_exam / "exam.db").read_bytes()
    assert json.loads(run("grade", worked_exam, folder / name, "--json").stdout) == output
    assert (worked_exam / "exam.db").read_bytes() == stored


def test_the_handed_out_workbook_is_graded(worked_exam):
    book = openpyxl.load_workbook(worked_exam / "answers.xlsx")
    book.active["D2"] = "27/28"
    book.save(worked_exam / "answers.xlsx")
    graded = quizgen.grade(worked_exam, worked_exam / "answers.xlsx")
    assert zoe(graded).parts[0].verdict == "correct"
    assert [each.student.id for each in graded.absent] == ["00124", "00125", "10126"]
    assert graded.problems == graded.notices == ()


def test_the_latest_counts_with_a_notice_and_both_are_kept(grade, worked_exam):
    grade("a.csv", "00123,1,2")
    graded = grade("b.csv", "00123,3,")
    assert typed(graded) == ["3", "2"]
    assert "b.csv: row 2: Zoë Müller (00123) has 2 submissions" in told(graded.notices)
    assert kept(worked_exam) == ["1", "3"]


def test_the_notice_names_the_file_that_answered_the_same_parts(grade):
    grade("ann.csv", "00123,1", header="student,Q1a")
    grade("bob.csv", "00123,2", header="student,Q1b")
    notices = told(grade("late.csv", "00123,3", header="student,Q1a").notices)
    assert "has 2 submissions" in notices and "(ann.csv, row 2)" in notices and "bob.csv" not in notices


def test_a_file_for_other_parts_is_not_said_to_replace_anything(grade):
    grade("ann.csv", "00123,1", header="student,Q1a")
    grade("late.csv", "00123,3", header="student,Q1a")
    notices = told(grade("bob.csv", "00123,2", header="student,Q1b").notices)
    assert "bob.csv: row 2" not in notices


def test_a_file_again_changes_nothing_even_if_sorted_or_edited_for_others(grade, worked_exam):
    grade("a.csv", "00123,1,2", "00124,5,5")
    grade("b.csv", "00123,3,4")
    assert typed(grade("a.csv", "00123,1,2", "00124,5,5")) == ["3", "4"]
    assert typed(grade("a.csv", "00124,6,6", "00123,1,2")) == ["3", "4"]
    assert typed(grade("moved/a.csv", "00123,1,2")) == ["3", "4"]
    assert kept(worked_exam) == ["1", "3"]


def test_an_edit_and_an_edit_back(grade, worked_exam):
    grade("a.csv", "00123,1,2")
    edited = grade("a.csv", "00123,3,2")
    assert typed(edited) == ["3", "2"]
    assert "has changed in Q1a since" in told(edited.notices)
    assert typed(grade("a.csv", "00123,1,2")) == ["1", "2"]
    assert kept(worked_exam) == ["1", "1", "3"]


def test_emptying_a_row_takes_its_answers_back(grade, worked_exam):
    grade("a.csv", "00123,1,2", "00124,,")
    assert zoe(grade("a.csv", "00123,,", "00124,1,2")).absent
    assert kept(worked_exam) == ["", "1"]


def test_an_id_and_an_answer_corrected_together_but_not_a_deleted_row(grade):
    header = "student,Q1a,Q1b,Q1c"
    grade("a.csv", "00123,1,2,3", "00124,4,5,6", "10126,7,7,7", header=header)
    graded = grade("a.csv", "00125,1,2,9", "00124,4,5,6", header=header)
    assert [each.student.id for each in graded.absent] == ["00123"]
    assert "(10126) is no longer read from this file" in told(graded.notices)


def test_a_file_in_the_exams_folder_moves_with_it(worked_exam, tmp_path):
    quizgen.grade(worked_exam, save(worked_exam, "student,Q1a\n00123,1", "answers.csv"))
    moved = shutil.move(worked_exam, tmp_path / "moved")
    assert zoe(quizgen.grade(moved, save(moved, "student,Q1a\n00123,", "answers.csv"))).absent


def test_a_file_may_be_reused_for_other_students_or_parts(grade):
    grade("a.csv", "00123,1", header="student,Q1a")
    grade("a.csv", "00124,9", header="student,Q1a")
    graded = grade("a.csv", "00123,2", header="student,Q1b")
    assert typed(graded) == ["1", "2"]
    assert "submissions" not in told(graded.notices)


def test_an_edit_back_wins_over_a_stage_that_overlapped_it(grade):
    grade("a.csv", "00123,1,2")
    grade("a.csv", "00123,8,9", header="student,Q1b,Q1c")
    assert typed(grade("a.csv", "00123,1,2")) == ["1", "2"]


def test_another_tutors_empty_row_erases_nothing(grade):
    grade("ann/answers.csv", "00123,1,2", "00124,,")
    graded = grade("bo/answers.csv", "00123,,", "00124,3,4")
    assert typed(graded) == ["1", "2"]
    assert "submissions" not in told(graded.notices)


def test_timestamps_decide_across_files_and_a_deleted_attempt_stops_counting(grade):
    header = "Timestamp,student,Q1a,Q1b"
    early, middle, late = (f"2020-03-04 1{n}:00,00123,{n},{n}" for n in range(3))
    grade("a.csv", late, middle, header=header)
    assert typed(grade("b.csv", early, header=header)) == ["2", "2"]
    assert typed(grade("a.csv", middle, header=header)) == ["1", "1"]


def test_a_refused_file_or_row_does_not_stop_the_rest(worked_exam, tmp_path):
    huge = "1" * 1_000_000
    path = save(tmp_path, f"student,Q1a,Q1b,Q1c\n999,1\n00123,{huge},9^9^9^9,{'(' * 10_000}\n00124,27/28\n")
    graded = quizgen.grade(worked_exam, tmp_path / "missing.csv", path)
    assert [problem.place for problem in graded.problems] == ["", "row 2"]
    assert [part.verdict for part in zoe(graded).parts[:3]] == ["review"] * 3
    assert graded.students[1].parts[0].verdict == "correct"


def test_an_interrupted_import_stores_nothing(worked_exam, data, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("quizgen.classfiles.importing._repeat_notice", interrupt)
    with pytest.raises(KeyboardInterrupt):
        quizgen.grade(worked_exam, *(data / "class-files" / name for name in FILES[:2]))
    assert quizgen.grade(worked_exam).students == ()

import csv

import openpyxl
import pytest

import quizgen
from tests.classfiles.samples import save


@pytest.fixture
def exam(worked_exam, tmp_path):
    """Zoë has 1 mark, Sam 1 and an answer in review, José none, and Ann is absent."""
    answers = "student,Q1a,Q1b\n00123,27/28,\n00124,27/28,0.8 or 0.9\n00125,0.1,\n"
    quizgen.grade(worked_exam, save(tmp_path, answers))
    return worked_exam


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("name", ["moodle-grades", "canvas-grades"])
def test_pending_answers_are_not_exported_as_final(run, exam, name):
    refusal = run("export", exam, "--format", name, status=1).stderr
    assert "await review: 00124" in refusal
    assert "--pending" in refusal
    assert not (exam / "results" / f"{name}.csv").exists()


@pytest.mark.parametrize(("pending", "sam"), [("skip", []), ("zero", ["1"]), ("full", ["2"])])
def test_moodle_file_has_no_blank(run, exam, pending, sam):
    notes = run("export", exam, "--format", "moodle-grades", "--pending", pending).stderr
    assert rows(exam / "results" / "moodle-grades.csv") == [
        ["Email address", "Worked examples"],
        ["zoe@example.edu", "1"],
        *(["sam@example.edu", mark] for mark in sam),
        ["jose@example.edu", "0"],
    ]
    assert "Absent, and so left out: 10126." in notes


def test_canvas_file_for_chosen_students(exam, tmp_path):
    (path,) = quizgen.export(exam, "canvas-grades", tmp_path, students=["00123"]).paths
    assert rows(path)[1:] == [["Zoë Müller", "", "00123", "zoe@example.edu", "", "1"]]


def test_xlsx_flags_provisional_totals(exam):
    exported = quizgen.export(exam, "xlsx")
    status = openpyxl.load_workbook(exported.paths[0])["Marks"]["D"]
    assert [cell.value for cell in status] == ["status", "final", "provisional", "final", "absent"]
    assert "00124" in str(exported.notices[0])


def test_refusals(worked_exam, data, tmp_path):
    with pytest.raises(quizgen.QuizgenError, match="nobody has a final mark"):
        quizgen.export(worked_exam, "moodle-grades")
    with pytest.raises(quizgen.QuizgenError, match="Did you mean 'zero'"):
        quizgen.export(worked_exam, "moodle-grades", pending="zeros")
    unnamed = quizgen.generate(data / "exam.toml", tmp_path / "unnamed", formats=()).folder
    with pytest.raises(quizgen.QuizgenError, match="no roster"):
        quizgen.export(unnamed, "canvas-grades")

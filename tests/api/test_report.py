import openpyxl
import pytest
from click.testing import CliRunner

from quizgen.api.generate import generate
from quizgen.api.grade import grade
from quizgen.api.report import report_html
from quizgen.classfiles.tables.output import csv_bytes
from quizgen.cli import main
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets
from tests.reporting.exams import Page, mistaken, right, write_exam


@pytest.fixture
def issued(tmp_path):
    exam_file = write_exam(tmp_path, "grades = { Pass = 50 }")
    generate(exam_file, tmp_path / "exam", copies=21, seed="report", formats=["md"])
    return tmp_path / "exam"


@pytest.fixture
def graded(issued):
    """One student is absent, nobody gets Q1a, and one answer needs review."""
    with open_store(issued) as store:
        _, *sheets = all_sheets(store)
    rows = [
        [sheet.code, *(mistaken(key) if label == "Q1a" else right(key) for label, _, key in sheet.parts())]
        for sheet in sheets
    ]
    rows[0][2] = "1 or 2"
    (issued / "class.csv").write_bytes(csv_bytes([["sheet", "Q1a", "Q1b", "Q2a"], *rows]))
    grade(issued, issued / "class.csv")
    return issued


def run(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


def test_the_command_writes_both_files_and_warns_of_what_matters(graded):
    result = run(graded)
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        f"Wrote {graded / 'results' / x}" for x in ("report.html", "marks.xlsx")
    ]
    assert "awaiting review: 1" in result.stderr
    assert "Q1a (share.share): stronger students missed" in result.stderr
    html = (graded / "results" / "report.html").read_text(encoding="utf-8")
    assert html == report_html(graded)
    assert "20 students sat the exam. 1 sheet with no answers is left out." in Page(html)["header"]
    headings, *rows = openpyxl.load_workbook(graded / "results" / "marks.xlsx")["Marks"].values
    assert [row[headings.index("grade")] for row in rows].count("Pass") == 19
    assert "Pass 50% 19 No grade 0% 0 Depends on review 1" in Page(html)["marks"]


def test_before_any_answers(issued):
    result = run(issued)
    assert (result.exit_code, "No answers have been handed in" in result.stderr) == (0, True)
    assert "No marks yet" in report_html(issued)


def test_a_spreadsheet_that_cannot_be_replaced_does_not_cost_the_report(graded):
    (graded / "results" / "marks.xlsx").mkdir()
    result = run(graded)
    assert (result.exit_code, "marks.xlsx" in result.stderr) == (1, True)
    assert (graded / "results" / "report.html").is_file()


def test_own_templates_apply_to_one_run(graded, tmp_path):
    (tmp_path / "own" / "report").mkdir(parents=True)
    (tmp_path / "own" / "report" / "topics.html").write_text(
        "{{ summary.sat }} Teilnehmende", encoding="utf-8"
    )
    run(graded, "--templates", tmp_path / "own")
    assert "20 Teilnehmende" in (graded / "results" / "report.html").read_text(encoding="utf-8")
    assert "Teilnehmende" not in report_html(graded)


def test_a_folder_that_is_not_an_exam(tmp_path):
    result = run(tmp_path)
    assert (result.exit_code, "no exam.db" in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []

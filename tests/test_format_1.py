"""What users stored with format 1 opens whole. Never regenerate tests/data/format-1: write a migration.

Its exam has answers from a file that was edited, the browser, a scan and Moodle, with overrides, regrades
and a late student. The people are invented.
"""

import json
import shutil
from pathlib import Path

import pytest

import quizgen
from quizgen.api.export import EXPORTERS
from quizgen.online.student_actions import visit
from quizgen.store.database import open_store
from tests.web.hall import links


@pytest.fixture
def expected(run, data):
    shutil.copytree(data / "format-1", ".", dirs_exist_ok=True)
    return json.loads(Path("expected.json").read_text(encoding="utf-8"))


def printed(run, *arguments):
    return json.loads(run(*arguments, "--json").stdout)


def marks(graded):
    return {
        each["student"]: {
            "total": each["total"],
            "out_of": each["out_of"],
            "parts": {
                x["label"]: [x["typed"], x["verdict"], x["marks"], x["mistake"]] for x in each["parts"]
            },
        }
        for each in graded["students"]
    }


def test_it_grades_the_same(run, expected):
    graded = printed(run, "grade", "exam")
    assert marks(graded) == expected
    assert [each["student"] for each in graded["absent"]] == ["006", "007"]


def test_files_that_it_has_read_are_still_known(run, expected):
    before = printed(run, "history", "exam", "002")
    assert marks(printed(run, "grade", "exam", "class.csv", "responses.csv")) == expected
    assert printed(run, "history", "exam", "002") == before


def test_its_history_is_whole_and_can_be_undone(run, expected):
    regrades = printed(run, "history", "exam")["regrades"]
    assert [each["undoes"] for each in regrades] == [None] * 5 + [5]
    assert regrades[0]["reason"] == "The key was the odds"
    events = printed(run, "history", "exam", "002", "Q1c")["events"]
    assert [x["reason"] for x in events if x["kind"] == "override"] == ["The method is right"]
    run("regrade", "exam", "--undo", 1, "--apply")
    assert marks(printed(run, "grade", "exam"))["003"]["parts"]["Q2a"] == ["0.25", "wrong", 0, None]


def test_scanned_handwriting_and_private_links_survive(run, expected):
    (picture,) = (x["picture"] for x in printed(run, "review", "exam")["groups"] if x["picture"])
    assert Path(picture).stat().st_size > 500
    run("export", "exam", "--format", "links")
    with open_store(Path("exam")) as store:
        seen = visit(store, links(Path("exam"))["003"]["link"].rpartition("/")[2])
    assert seen.texts["Q1b"] == "87.1%"
    assert seen.seat.handed_in


def test_everything_can_be_made_again_from_the_database_alone(run, expected):
    shutil.rmtree("bank")
    shutil.rmtree("layouts")
    for name in EXPORTERS.keys() - {"canvas-grades"}:  # that needs a roster from Canvas
        exported = quizgen.export("exam", name, students=["001"], pending="zero")
        assert exported.paths and all(path.exists() for path in exported.paths), name
    (sheet,) = Path("exam/sheets").glob("*.md")
    assert "Task 2" in sheet.read_text(encoding="utf-8")
    assert len(list(Path("exam/sheets/figures").glob("*.png"))) == 1
    assert len(quizgen.feedback("exam", formats=["html"]).sheets) == len(expected)
    assert all(path.exists() for path in quizgen.report("exam").files)


def test_its_exam_file_and_question_file_still_set_an_exam(run, expected):
    run("generate", "exam.toml", "--roster", "roster.csv", "--format", "md", "-o", "again")
    sheet, *_ = json.loads(run("export", "again", "--format", "json").stdout)["sheets"]
    keys = [part["value"] for part in sheet["questions"][1]["parts"][:3]]
    assert keys == pytest.approx([0.25, 1.386294, 80])

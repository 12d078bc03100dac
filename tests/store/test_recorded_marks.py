"""A recorded mark changes only through a new answer or a person's decision."""

import json
import os
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import quizgen
from quizgen.marking import mark
from quizgen.marking.recorded import mark_with_record
from quizgen.model.submission import Response
from quizgen.store.database import open_store
from quizgen.store.recording import outdated_codes
from quizgen.store.sheets import all_sheets
from tests.reviewing.course import PINNED, Course, read_rows, write_rows


def install_later_release(monkeypatch):
    """Its rules give half marks for what was right."""
    judge = mark.judge_response

    def stingy(*arguments, **named):
        reading, judgement = judge(*arguments, **named)
        is_right = judgement.verdict == "correct"
        return reading, half(judgement) if is_right else judgement

    def half(judgement):
        return type(judgement)("partial", Fraction(1, 2))

    monkeypatch.setattr(mark, "judge_response", stingy)
    monkeypatch.setattr(quizgen, "__version__", "9.0.0")


@pytest.fixture
def marked(run):
    course = Course(run, PINNED * 2)
    course.answer(s1={"Q1a": "0.25", "Q2a": "0.25"}, s2={"Q1a": "0.25"})
    return course


def totals(folder="e"):
    return {row["student"]: row["total"] for row in read_rows(f"{folder}/results/marks.csv") if row["total"]}


def test_recorded_marks_stand_everywhere_and_grade_counts_those_that_differ(marked, run, monkeypatch):
    def outputs():
        run("grade", "e")
        run("report", "e")
        run("feedback", "e", "--format", "md")
        files = {
            x: x.read_bytes() for x in Path("e/results").rglob("*") if x.suffix in (".csv", ".md", ".xlsx")
        }
        return files, marked.graded(), run("history", "e", "s1", "--json").stdout

    before = outputs()
    install_later_release(monkeypatch)
    assert outputs() == before
    assert "3 marks differently, on 2 sheets" in run("grade", "e").output
    assert (
        f"Marked by quizgen {json.loads(before[2])['events'][0]['releases'][0]}."
        in run("history", "e", "s1").output
    )


def test_a_new_answer_or_an_override_leaves_the_other_marks_alone(marked, run, monkeypatch):
    install_later_release(monkeypatch)
    marked.answer(s1={"Q2a": "1/4"})
    run("override", "e", "s2", "Q2a", "1", "--reason", "On paper")
    assert (marked.marks("Q1a"), marked.marks("Q2a")) == ({"s1": 1, "s2": 1}, {"s1": 0.5, "s2": 1})
    marked.regrade("--grades", "A=70,F=0")
    assert marked.marks("Q1a") == {"s1": 1, "s2": 1}


def test_remark_is_previewed_applied_and_undone(marked, run, monkeypatch):
    assert "marked that way already" in marked.regrade("--remark").output
    install_later_release(monkeypatch)
    assert "2 down" in run("regrade", "e", "--remark").output
    assert totals() == {"s1": "2", "s2": "1"}
    marked.regrade("--remark")
    assert totals() == {"s1": "1", "s2": "0.5"}
    assert "differently" not in run("grade", "e").output
    events = json.loads(run("history", "e", "s1", "--json").stdout)["events"]
    assert [event["total"] for event in events] == [2, 1]
    marked.regrade("--undo", 1)
    assert totals() == {"s1": "2", "s2": "1"}


def test_any_write_is_noted_and_the_next_command_records_what_a_server_left(marked):
    with open_store(Path("e")) as store:
        store.records_marks = False
        with store.transaction():
            store.connection.execute(
                "INSERT INTO withdrawals SELECT max(id), 'now', NULL, NULL FROM submissions"
            )
        assert len(outdated_codes(store)) == 1
    with open_store(Path("e")) as store:
        assert not outdated_codes(store)
        assert store.connection.execute("SELECT count(*) FROM marks").fetchone() == (1,)


@pytest.fixture
def old_rows(run, data):
    """Leaves a format-1 exam in exam/, and returns the rows of a marks.csv that is true to it."""
    shutil.copytree(data / "format-1/exam", "exam")
    shutil.copytree("exam", "upgraded")
    run("grade", "upgraded")
    Path("exam/results").mkdir()
    return read_rows("upgraded/results/marks.csv")


def test_an_upgrade_records_the_marks_in_a_current_file(old_rows, run, monkeypatch, caplog):
    write_rows("exam/results/marks.csv", old_rows)
    evidence, before = Path("exam/results/marks.csv").read_bytes(), totals("exam")
    install_later_release(monkeypatch)
    assert "Marked by quizgen 0.1.0." in run("history", "exam", "001").output
    assert "001" in caplog.text
    output = " ".join(run("grade", "exam").output.split())
    assert f"has {before['001']} in results/marks.format-1.csv" in output and "earlier marks stand" in output
    assert totals("exam") == before
    assert Path("exam/results/marks.format-1.csv").read_bytes() == evidence
    assert "format-1" not in run("grade", "exam").output


@pytest.mark.parametrize("flaw", ["stale", "edited"])
def test_an_upgrade_reports_a_row_that_it_cannot_trust(old_rows, run, flaw):
    row = old_rows[0]
    label = next(x for x in list(row)[9:] if row[x] == "1")
    row |= {"total": f"{float(row['total']) - 1:g}"} | ({label: "0"} if flaw == "stale" else {})
    write_rows("exam/results/marks.csv", old_rows)
    if flaw == "stale":
        os.utime("exam/results/marks.csv", (10**9, 10**9))
    notices = [x["message"] for x in json.loads(run("grade", "exam", "--json").stdout)["notices"]]
    (notice,) = (x for x in notices if "format-1" in x)
    assert row["student"] in notice and "out of date or had been edited" in notice
    assert totals("exam") == totals("upgraded")


def test_the_basis_of_a_mark_never_changes(marked):
    """Another digest for the same facts would re-mark every stored exam."""
    marked.run("override", "e", "s2", "Q1b", "1", "--reason", "On paper")
    marked.regrade("--tolerance", "0.01")
    with open_store(Path("e")) as store:
        query = "SELECT parts FROM marks JOIN sheets ON sheet = code WHERE student = 's2'"
        parts = json.loads(store.connection.execute(query).fetchone()[0])
    assert [part[0] for part in parts[:3]] == ["ca6a701c526ef5f2", "125f3b86ac619396", "b3e8a85bacc24c4f"]


def test_a_mark_recorded_from_a_bubble_sheet_does_not_stand_for_an_unread_script(tmp_path):
    folder = quizgen.generate({"questions": [{"id": "f1-score"}]}, tmp_path / "f1", seed=1, formats=()).folder
    with open_store(folder) as store:
        (sheet,) = all_sheets(store)

    def marked(record, **where):
        answers = {"Q1a": Response("Q1a", "", "Handwritten.", **where), "Q1c": Response("Q1c", "0.011")}
        return mark_with_record(sheet, answers, {}, None, {}, record, {})

    bubbles = marked({}, picture=b"ink")
    script = marked({mark.basis: mark for mark in bubbles.marks}, scan="page")
    assert [x.result.parts[2].verdict for x in (bubbles, script)] == ["wrong", "review"]

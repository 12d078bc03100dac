"""The commands as functions, called as a program calls them."""

import csv
import http.client
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

import quizgen


@pytest.fixture
def graded(worked_exam, tmp_path):
    (tmp_path / "typed.csv").write_text("student,Q1a,Q1b\n00123,0.964 or 0.8,<b>0.87\n00124,0.955,27/31\n")
    return quizgen.grade(worked_exam, tmp_path / "typed.csv")


def test_marks_as_rows(graded, worked_exam):
    parts, totals = pd.DataFrame(graded.rows()), pd.DataFrame(graded.totals())
    assert set(parts["student"]) == {"00123", "00124"}
    assert parts["marks"].dtype == totals["total"].dtype == float
    assert parts["marks"].isna().sum() == totals["pending"].sum() > 0
    assert parts["marks"].sum() == totals["total"].sum() == 1
    assert totals["total"].isna().sum() == len(graded.absent) == 2
    assert graded.absent[0].rows() == []
    assert "2 marked, 2 absent" in graded._repr_html_()
    assert "&lt;b&gt;0.87" in graded.students[0]._repr_html_()
    with pytest.raises(quizgen.QuizgenError, match="with_parts"):
        quizgen.grade(worked_exam, with_parts=False).rows()


def test_review(graded, worked_exam, tmp_path):
    listed = quizgen.review(worked_exam, out=tmp_path / "review.csv")
    first = listed.pending[0]
    assert (first.student.id, first.label, first.typed, first.key) == (
        "00123",
        "Q1a",
        "0.964 or 0.8",
        "0.964",
    )
    assert quizgen.review(worked_exam, tmp_path / "review.csv").pending == listed.pending
    after = quizgen.review(worked_exam, decisions={first.id: "read 0.964", "stale": "right"}, reason="Asked")
    assert (after.decided, len(after.problems), after.pending) == (1, 1, listed.pending[1:])
    event = quizgen.history(worked_exam, "00123", "Q1a").events[-1]
    assert (event.reason, event.after.total) == ("Asked", 1)


def test_regrade_override_and_history(graded, worked_exam):
    shown = quizgen.regrade(worked_exam, "Q1a", tolerance=np.float64(0.01))
    assert [(x.student.id, x.before.total, x.after.total) for x in shown.changes] == [("00124", 1, 2)]
    assert (shown.number, quizgen.history(worked_exam)) == (None, [])
    assert quizgen.regrade(worked_exam, "Q1a", accept=0.955, apply=True).number == 1
    assert quizgen.regrade(worked_exam, grades={"A": 70, "F": 0}, apply=True).number == 2
    assert [x.number for x in quizgen.history(worked_exam)] == [1, 2]
    overridden = quizgen.override(worked_exam, "00124", "Q1c", np.float32(0.5), reason="On paper")
    assert (overridden.before.total, overridden.after.total) == (2, Fraction(5, 2))


def test_add(worked_exam):
    ((code, student),) = quizgen.add(worked_exam, "00999", name="Late Comer").sheets
    assert (student.id, student.name) == ("00999", "Late Comer")
    assert quizgen.history(worked_exam, "00999").sheet == code


def test_mark(written_exam, tmp_path):
    file = tmp_path / "marking.csv"
    written = quizgen.mark(written_exam, out=file)
    assert (written.answers, written.unmarked) == (3, 2)  # the absent student may have written on paper
    rows = list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
    pd.DataFrame([x for x in rows if x["answer"]]).assign(mark=1).to_csv(file, index=False)
    stored = quizgen.mark(written_exam, file, marker="Ann")
    assert (stored.answers, stored.unmarked, stored.problems) == (2, 0, ())


def test_new_check_and_preview(tmp_path):
    path = quizgen.new("mine", tmp_path)
    (checked,) = quizgen.check(path, draws=5)
    assert (checked.id, checked.faults, checked.draws) == ("mine", (), 5)
    texts = [
        quizgen.preview("mine", tmp_path / out, format="md", seed=0, banks=tmp_path).paths[0].read_bytes()
        for out in "ab"
    ]
    assert texts[0] == texts[1]


def test_an_exam_as_a_dict_is_the_exam_in_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quizgen.new("mine", "bank")
    Path("quiz.toml").write_text(
        'bank = "bank"\ntolerance = 0.01\n[[questions]]\nid = "mine"\n'
        '[[questions]]\nid = "softmax-probabilities"\nmarks = 4\nset = { logits = [2, 1.5, 0] }\n'
        '[[questions]]\nask = "Why?"\nmodel_answer = "Because."\nmarks = 1.5\n',
        encoding="utf-8",
    )
    questions = (
        {"id": "mine"},
        {"id": "softmax-probabilities", "marks": np.int64(4), "set": {"logits": np.array([2, 1.5, 0])}},
        {"ask": "Why?", "model_answer": "Because.", "marks": 1.5},
    )
    exam = {"bank": Path("bank"), "tolerance": 0.01, "questions": questions}
    made = [quizgen.generate(x, seed=1, formats="md") for x in ("quiz.toml", exam, exam)]
    assert [x.folder.name for x in made] == ["quiz", "exam", "exam-2"]
    assert len({(x.folder / "solutions" / f"{x.sheets[0]}.md").read_bytes() for x in made}) == 1


def test_a_site_of_an_exam_as_a_dict(tmp_path):
    site = quizgen.site({"questions": [{"id": "f1-score"}]}, tmp_path / "site", variants=np.int64(2))
    assert (site.questions, site.variants) == (("f1-score",), 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: quizgen.generate({"questions": [{"idd": "f1"}]}, x), r"questions\[1\].idd: .* 'id'"),
        (lambda x: quizgen.generate({"instructions": "$\frac12$"}, x), "instructions: .* control character"),
        (lambda x: quizgen.regrade(x, "Q1a"), "Give one change: .* drop="),
        (lambda x: quizgen.regrade(x, places=-1), "places: give a whole number"),
        (lambda x: quizgen.review(x, decisions={"any": "maybe"}), "not a decision"),
        (lambda x: quizgen.history(x, None, "Q1a"), "Name the student"),
        (lambda x: quizgen.add(x, copies=1, name="Ann"), "go with a student's id"),
        (lambda x: quizgen.mark(x), "give out="),
        (lambda x: quizgen.preview("f1-score", x, format="doc"), "no format 'doc'"),
        (lambda _: quizgen.check("f1-score", draws=0), "draws: give a whole number"),
        (lambda x: quizgen.serve(x, port=0, banks=x), "are for practice"),
    ],
)
def test_misuse_is_refused(tmp_path, call, message):
    with pytest.raises(quizgen.QuizgenError, match=message):
        call(tmp_path)


def status_of(address):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    try:
        connection.request("GET", f"{parts.path or '/'}?{parts.query}")
        return connection.getresponse().status
    finally:
        connection.close()


def test_serve(worked_exam, tmp_path):
    with quizgen.serve(port=0, progress_file=tmp_path / "practice.db") as practice:
        assert (status_of(practice.address), practice.desk, practice.notices) == (200, None, [])
    for _ in range(2):  # closing lets go of the exam and of the port
        with quizgen.serve(worked_exam, port=urlsplit(practice.address).port) as exam:
            assert status_of(exam.desk) < 400
            assert exam.links.is_file()
            assert exam.desk not in repr(exam)
    exam.wait()

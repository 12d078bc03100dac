"""Sections, room to work, omitted parts and candidate numbers, from the exam file to the marks."""

import csv
import json
import re
from pathlib import Path

import pytest

import quizgen
from quizgen.bank.library import Library
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets

SECTIONED = """
shuffle = true
space = 2
without = ["gaussian", "smoothing", "svm"]
[[sections]]
title = "Counting"
instructions = "Show *working*."
marks = 12
space = 5
[[sections.questions]]
id = "f1-score"
marks = 6
parts.precision = { omit = true }
[[sections.questions]]
topic = "confusion-matrix"
count = 2
space = 0
[[sections]]
title = "Ideas"
[[sections.questions]]
id = "naive-bayes-concepts"
[[sections.questions]]
ask = "Why?"
marks = 3
"""
ONE = '[[questions]]\nid = "f1-score"\n'
ROSTER = "id,name\n10001,Ada Quill\n10002,Bo Tarn\n"


def generate(run, exam, *flags, roster=ROSTER, status=0):
    Path("exam.toml").write_text(exam, encoding="utf-8")
    Path("roster.csv").write_text(roster, encoding="utf-8")
    flags = flags or ("--roster", "roster.csv")
    return run("generate", "exam.toml", "--seed", 1, "--format", "md,html", *flags, status=status).output


def sheets():
    with open_store(Path("exam")) as store:
        return list(all_sheets(store))


def rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_sections_are_printed_and_shuffling_stays_within_them(run):
    said = generate(run, SECTIONED, "--copies", 8)
    assert re.search(r"Marks: +17\n +Minutes: +about \d+", said)
    orders = {tuple(x.entry for x in sheet.questions) for sheet in sheets()}
    assert len(orders) > 2
    assert all(sorted(order[:3]) == [0, 1, 1] for order in orders)
    run("export", "exam", "--format", "md", "-o", "again")
    code = sheets()[0].code
    text = Path(f"exam/sheets/{code}.md").read_text(encoding="utf-8")
    assert text == Path(f"again/sheets/{code}.md").read_text(encoding="utf-8")
    assert re.search(r"# Counting \(12 marks\)\s+Show \*working\*\.\s+## Question 1", text)
    assert re.search(r"# Ideas \(5 marks\)\s+## Question 4", text)
    assert text.count("&nbsp;") == 5 + 2 + 2
    assert "Counting" in Path(f"exam/sheets/{code}.html").read_text(encoding="utf-8")


def test_late_sheets_do_without_too(run):
    generate(run, 'without = ["smoothing"]\n[[questions]]\ntopic = "naive-bayes"\ncount = 4\nmarks = 2')
    run("add", "exam", "--copies", 8)
    assert not [x for x in Path("exam").glob("s*/*.md") if "smooth" in x.read_text(encoding="utf-8").lower()]


def test_a_practice_sheet_can_do_without(run):
    run("generate", "--topic", "naive-bayes", "--questions", 12, "--without", "smoothing", "--format", "md")
    texts = [x.read_text(encoding="utf-8").lower() for x in Path("practice").glob("s*/*.md")]
    assert len(texts) == 2
    assert "smooth" not in "".join(texts)
    assert "Choose another topic" in run("generate", "--topic", "f1", "--without", "f1", status=1).output
    assert re.search(r"\nsmoothing +\d+ +\d+", run("list").output)


def test_an_omitted_part_stays_out_of_marks_exports_and_corrections(run):
    generate(run, ONE + "set = { tp = 27, fn = 18, fp = 3, tn = 52 }\nparts.precision = { omit = true }")
    assert list(rows("exam/answers.csv")[0])[3:] == ["Q1a", "Q1b"]
    Path("in.csv").write_text("student,Q1a,Q1b\n10001,0.6,0.72\n", encoding="utf-8")

    def verdicts():
        graded = quizgen.grade("exam", "in.csv")
        return [part.verdict for part in graded.students[0].parts]

    assert verdicts() == ["correct", "correct"]
    run("export", "exam", "--format", "moodle", "-o", "moodle.xml")
    moodle = Path("moodle.xml").read_text(encoding="utf-8")
    assert "What is the recall" in moodle
    assert "What is the precision" not in moodle
    source = Library().question("f1-score").source.text
    Path("f1-score.md").write_text(
        source.replace('\nanswer = "tp / (tp + fn)"', '\nanswer = "tp / (tp + fn + 1)"'), encoding="utf-8"
    )
    run("regrade", "exam", "--corrected", "f1-score.md", "--reason", "Test", "--apply")
    assert verdicts()[0] == "wrong"
    assert [x.name for x in sheets()[0].questions[0].variant.question.parts] == ["recall", "f1"]


@pytest.mark.parametrize(
    ("exam", "message"),
    [
        ('without = ["gausian"]\n' + ONE, "Did you mean 'gaussian'"),
        ('without = ["smoothing"]\n[[questions]]\nid = "naive-bayes-text"', "text needs 'smoothing'"),
        ('without = ["roc"]\n[[questions]]\ntopic = "roc"', "every question in this pool needs 'roc'"),
        (ONE + 'without = ["svm"]', "Move it above"),
        ('[[sections]]\ntitle = "A"\n' + ONE, "Write [[sections.questions]]"),
        ('[[sections]]\ntitle = "A"', "sections[1]: this section has no questions"),
        ('[[sections]]\ntitle = "A"\nmarks = 3\nquestions = [{id = "f1-score", marks = 4}]', "come to 4"),
        ('[[sections]]\ntitle = "A"\nquestions = [{id = "f1-scor"}]', "sections[1].questions[1]"),
        (ONE + "space = -1", "questions[1].space"),
        ('candidate_numbers = "Seat"\n' + ONE, "no column 'Seat'"),
    ],
)
def test_mistakes_are_explained(run, exam, message):
    assert message in " ".join(generate(run, exam, status=1).split())


def test_papers_carry_a_number_and_answers_come_back_by_it(run):
    generate(run, "candidate_numbers = true\n" + ONE)
    run("add", "exam", "10003", "--name", "Cy Late")
    people = rows("exam/candidates.csv") + rows("exam/candidates-late.csv")
    assert [x["student"] for x in people] == ["10001", "10002", "10003"]
    for path in [
        *Path("exam").glob("s*/*.md"),
        *Path("exam").glob("sheets/*.html"),
        *Path("exam").glob("answers*.csv"),
    ]:
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"Quill|Tarn|Late|\b1000[123]\b", text)
        assert any(x["candidate number"] in text for x in people)
    number = people[1]["candidate number"]
    Path("in.csv").write_text(
        f"Candidate number,Q1a\n{number},{sheets()[1].questions[0].variant.keys[0].answer.exact}\n",
        encoding="utf-8",
    )
    graded = json.loads(run("grade", "exam", "in.csv", "--json").stdout)["students"]
    assert [x["student"] for x in graded if x["total"]] == ["10002"]


def test_the_rosters_own_numbers_are_used(run):
    roster = "Student ID,name,Candidate number\n10001,Ada Quill,0417\n10002,Bo Tarn,0988\n"
    generate(run, "candidate_numbers = true\n" + ONE, roster=roster)
    assert [(x.student.id, x.student.candidate) for x in sheets()] == [("10001", "0417"), ("10002", "0988")]
    Path("in.csv").write_text("candidate,Q1a\n988,0.5\n", encoding="utf-8")  # as a spreadsheet saves it
    graded = quizgen.grade("exam", "in.csv")
    assert [(x.student.id, x.parts[0].typed) for x in graded.students] == [("10002", "0.5")]


def test_a_number_that_is_a_classmates_id_is_refused(run):
    roster = "Student ID,name,Candidate number\n10001,Ada Quill,10002\n10002,Bo Tarn,77001\n"
    assert "mixed up" in generate(run, "candidate_numbers = true\n" + ONE, roster=roster, status=1)


def test_a_marker_sees_only_the_number(run):
    generate(run, 'candidate_numbers = true\n[[questions]]\nask = "Why?"\nmarks = 3')
    number = rows("exam/candidates.csv")[0]["candidate number"]
    Path("in.csv").write_text(f"candidate number,Q1a\n{number},Because.\n", encoding="utf-8")
    quizgen.grade("exam", "in.csv")
    run("mark", "exam", "-o", "marking.csv")
    assert rows("marking.csv")[0]["student"] == number
    Path("marked.csv").write_text(f"student,part,mark\n{number},Q1a,2\n", encoding="utf-8")
    run("mark", "exam", "marked.csv")
    assert rows("exam/results/marks.csv")[0]["total"] == "2"

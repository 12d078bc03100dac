import csv
import json
import re

import pytest

from tests.documents.printing import pages


@pytest.fixture
def sheets(run, worked_exam, tmp_path):
    """One student is right, one gives recall for Q1a, one needs review and one is away."""
    sheets = json.loads(run("export", worked_exam, "--format", "json").stdout)["sheets"]
    with (tmp_path / "typed.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "part", "answer"])
        for sheet, first in zip(sheets, ["27/28", "27/31", "0.9 or 0.8"], strict=False):
            keys = {part["label"]: part["exact"] for x in sheet["questions"] for part in x["parts"]}
            rows.writerows([sheet["student"], *answer] for answer in (keys | {"Q1a": first}).items())
    run("grade", worked_exam, "typed.csv")
    return sheets


def test_each_student_who_answered_gets_their_own_feedback(run, worked_exam, sheets):
    right, wrong, pending, _ = (sheet["code"] for sheet in sheets)
    result = run("feedback", worked_exam)
    assert "3 sheets" in result.stdout
    assert re.findall(r"sheet (\w+)\): the feedback is provisional", result.stderr) == [pending]
    folder = worked_exam / "results" / "feedback"
    texts = {path.stem: " ".join(pages(path.read_bytes())) for path in folder.glob("*.pdf")}
    assert texts.keys() == {right, wrong, pending}
    assert [code for code, text in texts.items() if "What went wrong: That is the recall" in text] == [wrong]
    index = list(csv.DictReader((folder / "index.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["student"], row["files"]) for row in index] == [
        (sheet["student"], f"{sheet['code']}.pdf") for sheet in sheets[:3]
    ]


def test_practice_has_fresh_numbers_for_only_what_went_wrong(run, worked_exam, sheets):
    wrong, folder = sheets[1]["code"], worked_exam / "results" / "feedback"
    run("feedback", worked_exam, "--format", "md", "--practice")
    assert {path.name for path in folder.glob("*practice*")} == {
        f"{wrong}-practice.md",
        f"{wrong}-practice-solutions.md",
    }
    practice = (folder / f"{wrong}-practice.md").read_text(encoding="utf-8")
    assert re.findall(r"## Question \d+: (.*) \(", practice) == ["Precision, recall and F1"]
    assert "| 27 | 4 |" in (folder / f"{wrong}.md").read_text(encoding="utf-8")
    assert "| 27 | 4 |" not in practice
    run("feedback", worked_exam, "--format", "md", "--practice")
    assert (folder / f"{wrong}-practice.md").read_text(encoding="utf-8") == practice


def test_writing_again_leaves_no_stale_file_and_keeps_other_students(run, worked_exam, sheets):
    run("feedback", worked_exam, "--format", "md", "--practice")
    run("feedback", worked_exam, "--format", "html", "--student", sheets[1]["student"])
    names = {path.name for path in (worked_exam / "results" / "feedback").glob("*.*")}
    assert names == {
        "index.csv",
        *(f"{x['code']}.{y}" for x, y in zip(sheets, ["md", "html", "md"], strict=False)),
    }


def test_feedback_before_grading_says_what_to_do(run, worked_exam):
    assert "quizgen grade" in run("feedback", worked_exam, status=1).stderr

import json
from contextlib import closing
from pathlib import Path

import pypdfium2
import pytest

from quizgen.model.submission import Response, Submission
from quizgen.store.database import open_store
from quizgen.store.submissions import add_submissions
from tests.reviewing.course import Course, read_rows, write_rows

CORRECTION = ('answer = "a / (a + b)"\nrange', 'answer = "b / (a + b)"\nrange')


def events(course, *arguments):
    return json.loads(course.run("history", "e", *arguments, "--json").stdout)["events"]


def files():
    return {
        path: path.read_bytes() for path in Path("e").rglob("*") if path.is_file() and path.name != "exam.db"
    }


def test_history_gives_the_mark_after_every_event(pinned):
    pinned.answer(s1={"Q1a": "0.25"})
    pinned.regrade("--corrected", pinned.corrected(*CORRECTION), "--reason", "Wrong class")
    pinned.answer(s1={"Q1a": "0.75"})
    pinned.regrade("Q1c", "--credit")
    pinned.regrade("--undo", 1)
    pinned.run("override", "e", "s1", "Q1a", 0.5, "--reason", "Appeal")
    of_part = events(pinned, "s1", "Q1a")
    assert [event["kind"] for event in of_part] == [
        "submission",
        "regrade",
        "submission",
        "regrade",
        "override",
    ]
    assert [event["parts"][0]["marks"] for event in of_part] == [1, 0, 1, 0, 0.5]
    assert [event["total"] for event in events(pinned, "s1")] == [1, 0, 1, 2, 1, 1.5]
    said = pinned.run("history", "e", "s1").stdout
    assert all(text in said for text in ("answers1.csv, row 2", "Wrong class", "Appeal", "Total: 1.5/7"))
    assert "(undone)" in pinned.run("history", "e").stdout.splitlines()[1]


def test_history_ends_at_the_mark_in_force_when_a_file_is_edited(pinned):
    for answer in ("0.25", ""):
        write_rows("a.csv", [{"student": "s1", "Q1a": answer, "Q1b": ""}])
        pinned.run("grade", "e", "a.csv")
    assert [event["total"] for event in events(pinned, "s1")] == [1, None, None]
    assert pinned.graded()["s1"]["total"] is None


def test_a_run_of_saves_while_typing_is_one_event(pinned):
    code = pinned.sheets()["s1"]["code"]
    with open_store(Path("e")) as store:
        for text in ("0", "0.2", "0.25"):
            add_submissions(
                store, [Submission(code, "web", "", "saved while typing", (Response("Q1a", text),))]
            )
    assert [event["total"] for event in events(pinned, "s1", "Q1a")] == [1]


def test_a_late_student_gets_a_sheet_and_nothing_else_changes(course):
    Path("e/answers.csv").write_text("half filled in", encoding="utf-8")
    issued, before = course.sheets(), files()
    course.run("add", "e", "007", "--name", "Late Comer")
    sheets = course.sheets()
    late = sheets.pop("007")
    assert sheets == issued and files().items() >= before.items()
    new = {path.relative_to("e").as_posix() for path in files().keys() - before.keys()}
    assert new == {
        f"sheets/{late['code']}.md",
        f"solutions/{late['code']}.md",
        "answers-late.csv",
        "answers-late.xlsx",
    }
    (row,) = read_rows("e/answers-late.csv")
    write_rows(
        "e/answers-late.csv", [row | {part["label"]: part["exact"] for part in late["questions"][0]["parts"]}]
    )
    course.run("add", "e", "--copies", 2)
    course.run("grade", "e", "e/answers-late.csv")
    assert course.graded()["007"]["total"] == 7 and len(read_rows("e/answers-late-2.csv")) == 2


def test_a_late_student_has_the_sheet_that_the_roster_would_have_given(course):
    write_rows("class.csv", [{"id": f"s{n}"} for n in range(1, 9)])
    assert "Added 2 sheets" in course.run("add", "e", "--roster", "class.csv").stdout
    assert "has a sheet already" in course.run("add", "e", "--roster", "class.csv").stdout
    course.run("generate", "exam.toml", "--roster", "class.csv", "--seed", 1, "--format", "md", "-o", "f")
    assert (
        course.run("export", "e", "--format", "json").stdout
        == course.run("export", "f", "--format", "json").stdout
    )


def test_a_late_student_gets_the_amended_questions(course):
    course.regrade("--corrected", course.corrected(*CORRECTION))
    course.regrade("--tolerance", 0.9)  # under which no draw would tell right from wrong
    course.regrade("Q1b", "--drop")
    course.run("add", "e", "s7")
    a, b = course.values("s7")
    assert (
        course.part("s7", "share")["exact"] == str(b / (a + b)) and course.part("s7", "triple")["marks"] == 0
    )
    assert not events(course, "s7")
    course.regrade("--undo", 1)
    assert course.part("s7", "share")["exact"] == str(a / (a + b))


def test_a_drop_in_a_pool_does_not_steer_late_students_picks(run):
    course = Course(run, '[[questions]]\npool = ["shares", "twin"]\n')
    assert "different totals" in course.regrade("twin.triple", "--drop").stderr
    write_rows("late.csv", [{"id": f"t{n}"} for n in range(12)])
    run("add", "e", "--roster", "late.csv")
    assert {course.sheets()[f"t{n}"]["questions"][0]["id"] for n in range(12)} == {"shares", "twin"}


def test_adding_again_writes_the_files_that_a_killed_run_did_not(course):
    course.run("add", "e", "s7")
    sheet = Path(f"e/sheets/{course.sheets()['s7']['code']}.md")
    content = sheet.read_bytes()
    sheet.unlink()
    course.run("add", "e", "s7")
    assert sheet.read_bytes() == content and len(course.sheets()) == 7


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["S1"], 1),
        (["0s1"], 1),
        (["x", "--email", "s1@example.edu"], 1),
        ([" "], 1),
        ([], 2),
        (["x", "--copies", 1], 2),
    ],
)
def test_nobody_gets_a_second_sheet(course, arguments, status):
    course.run("add", "e", *arguments, status=status)
    assert len(course.sheets()) == 6


def test_a_late_student_gets_an_answer_sheet_if_the_others_have_one(course):
    course.run("export", "e", "--format", "answer-sheets", "--student", "s1")
    course.run("add", "e", "s7")
    with closing(pypdfium2.PdfDocument("e/answers-late.pdf")) as document:
        assert course.sheets()["s7"]["code"] in document[0].get_textpage().get_text_bounded()


def test_typing_in_a_lost_page_leaves_the_scanned_answers(pinned):
    scanned = (Response("Q1a", "0.25"), Response("Q1b", "", "The page is missing."))
    with open_store(Path("e")) as store:
        add_submissions(
            store, [Submission(pinned.sheets()["s1"]["code"], "scan", "s.pdf", "page 1", scanned)]
        )
    write_rows("a.csv", [{"student": "s1", "Q1a": "", "Q1b": "0.75"}])
    pinned.run("grade", "e", "a.csv")
    assert [event["total"] for event in events(pinned, "s1")] == [1, 3]
    assert pinned.graded()["s1"]["total"] == 3

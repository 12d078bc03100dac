from pathlib import Path

import pytest
import xlsxwriter

from quizgen.api.review import decide, pending_groups
from quizgen.model.submission import Response, Submission
from quizgen.reviewing.queue import Decision
from quizgen.store.database import open_store
from quizgen.store.submissions import add_submissions
from tests.reviewing.course import read_rows, write_rows

TWO = "0.25 or 0.4"


def fill(course, *decisions, **saved_as):
    course.run("review", "e", "-o", "r.csv")
    rows = read_rows("r.csv")
    write_rows(
        "r.csv", [row | {"decision": text} for row, text in zip(rows, decisions, strict=True)], **saved_as
    )


def test_identical_answers_come_together_with_what_each_reading_would_get(pinned):
    pinned.answer(s1={"Q1a": TWO}, s2={"Q1a": TWO}, s3={"Q1a": "no idea"})
    group, other = pinned.pending()
    (case,) = group["cases"]
    assert (group["part"], group["typed"], other["typed"]) == ("shares.share", TWO, "no idea")
    assert [answer["student"] for answer in case["answers"]] == ["s1", "s2"]
    assert {reading["read_as"]: reading["verdict"] for reading in case["suggestions"]} == {
        "0.25": "correct",
        "0.4": "wrong",
    }
    assert "flags 20 cases" in case["question"] and case["key"] == "0.25"


def test_off_a_terminal_it_only_lists(pinned):
    pinned.answer(s1={"Q1a": TWO})
    assert TWO in pinned.run("review", "e", input="c").stdout
    assert pinned.marks("Q1a") == {"s1": None}


def test_a_reading_is_followed_through_and_settles_what_waited_for_it(pinned, terminal):
    pinned.answer(s1={"Q1a": TWO, "Q1b": "1.2"})
    assert len(pinned.pending()) == 2
    said = pinned.run("review", "e", input="r0.4\n").stdout
    assert "shares.triple" not in said and "No answers await review" in said
    assert read_rows("e/results/marks.csv")[0]["status"] == "final"
    result = pinned.graded()["s1"]
    assert (result["Q1a"]["typed"], result["Q1a"]["verdict"]) == (TWO, "wrong")
    assert result["Q1b"]["verdict"] == "follow_through"


def test_a_mark_for_an_unclear_answer_does_not_keep_later_parts_waiting(pinned, terminal):
    pinned.answer(s1={"Q1a": TWO, "Q1b": "1.2"})
    pinned.run("review", "e", input="w")
    assert pinned.graded()["s1"]["Q1b"]["verdict"] == "follow_through"


def test_each_key_press_is_saved_and_quitting_leaves_the_rest(pinned, terminal):
    pinned.answer(**{f"s{n}": {"Q1a": f"0.25 or 0.{n + 2}"} for n in range(1, 7)})
    pinned.run("review", "e", input="cxbsm0.5\nHalf\nq")
    assert list(pinned.marks("Q1a").values()) == [1, 0, None, 0.5, None, None]
    assert pinned.graded()["s2"]["Q1a"]["verdict"] == "blank"


def test_an_unclear_reading_is_asked_for_again(pinned, terminal):
    pinned.answer(s1={"Q1a": TWO})
    assert "itself unclear" in pinned.run("review", "e", input="r1 or 2\nr1/4\n").stderr
    assert pinned.marks("Q1a") == {"s1": 1}


def test_where_keys_differ_a_mark_is_given_key_by_key(course, terminal):
    course.answer(s1={"Q1a": "no idea"}, s2={"Q1a": "no idea"})
    (group,) = pending_groups("e")
    assert "different keys" in decide("e", [Decision(group.tokens, marks="1")]).problems[0].message
    assert course.marks("Q1a") == {"s1": None, "s2": None}
    course.run("review", "e", input="cewc")
    assert course.marks("Q1a") == {"s1": 0, "s2": 1}


def test_choices_are_grouped_only_among_the_same_options(course):
    course.answer(s1={"Q1d": "A or B"}, s2={"Q1d": "A or B"})
    assert len(course.pending()) == 2


@pytest.mark.parametrize("saved_as", [{}, {"encoding": "utf-16", "delimiter": "\t"}, {"delimiter": ";"}])
def test_decisions_are_read_from_a_file_once(pinned, saved_as):
    pinned.answer(**{f"s{n}": {"Q1a": f"=0.25 or 0.{n + 2}"} for n in range(1, 7)})
    fill(pinned, "read 1/4 (correct)", "Mark: 0,5", "RIGHT", "wrong", "blank", "", **saved_as)
    assert read_rows("e/results/marks.csv")[0]["status"] == "provisional"
    assert "Decided 5 answers" in pinned.run("review", "e", "r.csv").stdout
    assert read_rows("e/results/marks.csv")[0]["status"] == "final"
    assert list(pinned.marks("Q1a").values()) == [1, 0.5, 1, 0, 0, None]
    assert "Decided 0 answers" in pinned.run("review", "e", "r.csv").stdout


def test_the_file_can_come_back_as_a_workbook(pinned):
    pinned.answer(s1={"Q1a": TWO})
    fill(pinned, "right")
    (row,) = read_rows("r.csv")
    with xlsxwriter.Workbook("r.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 0, list(row)[::-1])
        sheet.write_row(3, 0, list(row.values())[::-1])
    pinned.run("review", "e", "r.xlsx")
    assert pinned.marks("Q1a") == {"s1": 1}


def test_the_row_for_one_key_wins_over_the_row_for_all(course):
    course.answer(s1={"Q1a": "no idea"}, s2={"Q1a": "no idea"})
    fill(course, "blank", "", "right")
    course.run("review", "e", "r.csv")
    assert course.marks("Q1a") == {"s1": 0, "s2": 1}


def test_bad_decisions_are_named_by_row_and_the_rest_are_kept(pinned):
    pinned.answer(**{f"s{n}": {"Q1a": f"0.25 or 0.{n + 2}"} for n in range(1, 6)})
    fill(pinned, "1", "mark 2", "read 1 or 2", "right", "right")
    pinned.answer(s5={"Q1a": "0.1 or 0.2"})
    errors = pinned.run("review", "e", "r.csv", status=1).stderr
    for expected in (
        "row 2: '1' is not a decision",
        "row 3: Q1a is out of 1",
        "row 4: the reading",
        "row 6: Q1a of s5",
    ):
        assert expected in errors
    assert list(pinned.marks("Q1a").values()) == [None, None, None, 1, None]


def test_an_old_file_does_not_undo_a_later_override(pinned):
    pinned.answer(s1={"Q1a": TWO})
    fill(pinned, "wrong")
    pinned.run("review", "e", "r.csv")
    pinned.run("override", "e", "s1", "Q1a", 1, "--reason", "Appeal")
    assert "decided otherwise" in pinned.run("review", "e", "r.csv", status=1).stderr
    assert pinned.marks("Q1a") == {"s1": 1}


def test_a_file_is_never_overwritten_nor_mistaken_for_decisions(pinned):
    pinned.answer(s1={"Q1a": TWO})
    fill(pinned, "right")
    pinned.run("review", "e", "-o", "r.csv", status=1)
    assert read_rows("r.csv")[0]["decision"] == "right"
    assert "no columns 'decision'" in pinned.run("review", "e", "class.csv", status=1).stderr


def test_scanned_answers_stand_alone_with_their_pictures(pinned):
    codes = [sheet["code"] for sheet in pinned.sheets().values()][:2]
    scans = [
        Submission(code, "scan", "s.pdf", "", (Response("Q1a", "", "Smudged.", picture=code.encode()),))
        for code in codes
    ]
    with open_store(Path("e")) as store:
        add_submissions(store, scans)
    assert [Path(group["picture"]).read_text(encoding="utf-8") for group in pinned.pending()] == codes


def test_an_override_is_set_shown_and_withdrawn(pinned):
    pinned.answer(s1={"Q1b": "9"})
    said = pinned.run("override", "e", "s1@example.edu", "shares.triple", "3/2", "--reason", "Method").stdout
    assert "Q1b: 0/2 -> 1.5/2" in said
    assert read_rows("e/results/marks.csv")[0]["Q1b"] == "1.5"
    assert pinned.graded()["s1"]["Q1b"]["note"] == "Method"
    pinned.run("override", "e", "s1", "q1b", "--withdraw", "--reason", "Wrong student")
    assert pinned.marks("Q1b") == {"s1": 0}


def test_an_override_keeps_the_reading_that_later_parts_follow(pinned):
    pinned.answer(s1={"Q1a": "no idea", "Q1b": "1.2"})
    fill(pinned, "read 0.4")
    pinned.run("review", "e", "r.csv")
    pinned.run("override", "e", "s1", "Q1a", 0.5, "--reason", "Method")
    assert pinned.graded()["s1"]["total"] == 2.5


def test_an_answer_that_changes_under_an_override_comes_up_for_review(pinned, terminal):
    pinned.answer(s1={"Q1a": "0.9"})
    pinned.run("override", "e", "s1", "Q1a", 0.5, "--reason", "Method")
    pinned.answer(s1={"Q1a": "0.25"})
    pinned.run("review", "e", input="1")
    assert pinned.marks("Q1a") == {"s1": 1}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["s1", "Q1a", 1], 2, "--reason"),
        (["s1", "Q1a", "--reason", "x"], 2, "either a mark"),
        (["s1", "Q1a", 1, "--reason", " "], 1, "give a reason"),
        (["s1", "Q1a", 2, "--reason", "x"], 1, "out of 1"),
        (["s1", "Q1a", "lots", "--reason", "x"], 1, "must be a number"),
        (["s1", "Q1", 1, "--reason", "x"], 1, "several parts"),
        (["s1", "Q7a", 1, "--reason", "x"], 1, "no part"),
        (["s9", "Q1a", 1, "--reason", "x"], 1, "s9"),
        (["s1", "Q1a", "--withdraw", "--reason", "x"], 1, "nothing was set"),
    ],
)
def test_a_bad_override_is_refused(pinned, arguments, status, message):
    assert message in pinned.run("override", "e", *arguments, status=status).stderr
    assert not pinned.graded()

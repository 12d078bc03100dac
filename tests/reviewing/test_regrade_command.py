import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from quizgen import QuizgenError
from quizgen.api.regrade import run_regrade
from quizgen.reviewing.proposals import Request
from tests.reviewing.course import ONE_QUESTION, PINNED, Course, read_rows

SHARE = 'answer = "a / (a + b)"\nrange'
OTHER_SHARE = 'answer = "b / (a + b)"\nrange'


def dump():
    with closing(sqlite3.connect("e/exam.db")) as connection:
        return list(connection.iterdump())


def test_it_shows_whose_marks_would_change_and_changes_nothing(pinned):
    pinned.answer(s1={"Q1a": "0.26"}, s2={"Q1a": "0.25"})
    before = dump()
    said = pinned.run("regrade", "e", "--tolerance", "0.01", input="y\n").stdout
    assert "Q1a '0.26' 0/1 -> 1/1" in said and "s2" not in said and "--apply" in said
    shown = json.loads(pinned.run("regrade", "e", "--tolerance", "0.01", "--json").stdout)
    assert [
        (change["student"], change["before"]["total"], change["after"]["total"])
        for change in shown["changes"]
    ] == [("s1", 0, 1)]
    assert shown["regrade"] is None and dump() == before


@pytest.mark.parametrize(("reply", "mark"), [("y\n", "1"), ("\n", "0")])
def test_on_a_terminal_it_asks(pinned, terminal, reply, mark):
    pinned.answer(s1={"Q1a": "0.26"})
    pinned.run("regrade", "e", "--tolerance", "0.01", input=reply)
    assert read_rows("e/results/marks.csv")[0]["Q1a"] == mark


def test_what_was_shown_is_what_is_applied(pinned):
    request = Request(tolerance="0.01")
    shown = run_regrade("e", request)
    pinned.answer(s1={"Q1a": "0.26"})
    with pytest.raises(QuizgenError, match="changed since"):
        run_regrade("e", request, apply=True, previewed=shown)
    assert pinned.marks("Q1a") == {"s1": 0}


@pytest.mark.parametrize(
    ("rule", "marks"),
    [
        (["--tolerance", "0.01"], [1, 0, 0]),
        (["--relative-tolerance", "20%"], [1, 1, 0]),
        (["Q1", "--places", 2], [1, 0, 0]),
        (["shares.share", "--significant-figures", 1], [1, 1, 1]),
        (["Q1b", "--tolerance", "0.2"], [0, 0, 0]),
    ],
)
def test_a_new_tolerance(pinned, rule, marks):
    pinned.answer(s1={"Q1a": "0.26"}, s2={"Q1a": "0.29"}, s3={"Q1a": "0.35"})
    pinned.regrade(*rule)
    assert list(pinned.marks("Q1a").values()) == marks


def test_the_trial_and_the_regrade_agree_and_spare_a_tolerance_of_a_part_s_own(run):
    course = Course(run, PINNED + "parts.triple.tolerance = 0.001\nparts.both.places = 5\n")
    course.answer(s1={"Q1a": "0.26", "Q1f": "20.02, 60"}, s2={"Q1b": "0.76"})
    tried = course.graded("--tolerance", 0.02)
    assert [result["total"] for result in tried.values()] == [2, 0]
    assert course.graded()["s1"]["total"] == 0
    course.regrade("--tolerance", 0.01)
    assert "Q1b" in course.regrade("--tolerance", 0.02).stderr
    assert course.graded() == tried


def test_a_tolerance_that_passes_a_mistake_is_pointed_out(pinned):
    pinned.answer(s1={"Q1a": "1/3"})
    assert "'odds'" in pinned.run("regrade", "e", "--tolerance", 0.1).stderr


def test_a_correction_keys_the_issued_numbers_and_can_be_undone(course):
    issued, (a, b), (c, d) = course.sheets(), course.values("s1"), course.values("s2")
    course.answer(s1={"Q1a": b / (a + b), "Q1b": 3 * b / (a + b)}, s2={"Q1a": c / (c + d)})
    course.regrade("--corrected", course.corrected(SHARE, OTHER_SHARE))
    Path("fixed/shares.md").unlink()
    assert course.marks("Q1a") == {"s1": 1, "s2": 0}
    assert course.graded()["s1"]["Q1b"]["verdict"] == "correct"
    assert course.values("s1") == (a, b) and course.part("s1", "share")["exact"] == str(b / (a + b))
    course.regrade("--undo", 1)
    assert course.sheets() == issued and course.marks("Q1a") == {"s1": 0, "s2": 1}


def test_a_correction_keeps_the_options_in_their_issued_order(course):
    options, both = (
        course.part("s1", "claims")["options"],
        [course.letter("s1", option) for option in ("A share", "Odds")],
    )
    course.answer(s1={"Q1e": ",".join(both)})
    course.regrade("--corrected", course.corrected('1.", correct = false', '1.", correct = true'))
    assert course.marks("Q1e") == {"s1": 1} and course.part("s1", "claims")["options"] == options


def test_a_correction_keeps_the_exam_s_marks_and_earlier_regrades(run):
    course = Course(run, PINNED + "parts.share.marks = 5\n")
    course.answer(s1={"Q1a": "0.76"})
    course.regrade("--tolerance", 0.01)
    course.regrade("Q1c", "--credit")
    course.regrade("--corrected", course.corrected(SHARE, OTHER_SHARE))
    assert course.graded()["s1"]["total"] == 6


def test_a_correction_that_rewords_the_question_is_pointed_out(course):
    assert (
        "what the question says"
        in course.regrade("--corrected", course.corrected("<< a >>", "<< 2 * a >>")).stderr
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[parts.both]", "[parts.counts]", "Keep their names"),
        ("marks = 2", "marks = 3", "Put its marks back"),
        ("[draw]", '[draw]\nc = "integer(1, 9)"', "'c' was not drawn"),
        ('b = "integer(51, 90)"', '[let]\nb = "70"', "'b' was drawn"),
        ("options = [", 'options = [{ text = "New.", correct = false },', "options have moved"),
        (SHARE, 'answer = "b / a"\nrange', "outside the part's range"),
        (OTHER_SHARE, 'answer = "a / 100000"\nrange', "none of the options"),
    ],
)
def test_a_correction_that_does_not_fit_what_was_issued_is_refused(course, old, new, message):
    before = dump()
    assert message in course.regrade("--corrected", course.corrected(old, new), status=1).stderr
    assert dump() == before


@pytest.mark.parametrize("written", ["odds", "a / b"])
def test_an_accepted_formula_is_worked_out_for_each_sheet(course, written):
    a, b = course.values("s1")
    course.answer(s1={"Q1a": f"{float(a / b):.3f}", "Q1b": 3 * a / b}, s2={"Q1a": a / b})
    course.regrade("Q1a", "--accept", written)
    assert course.marks("Q1a") == {"s1": 1, "s2": 0}
    assert course.graded()["s1"]["Q1b"]["verdict"] == "correct"


def test_an_accepted_formula_is_followed_through(pinned):
    pinned.answer(s1={"Q1a": "0.3", "Q1b": "1.2"})
    pinned.regrade("Q1b", "--accept", "4 * share")
    assert pinned.graded()["s1"]["Q1b"]["verdict"] == "follow_through"


@pytest.mark.parametrize(
    ("label", "written", "typed"),
    [("Q1a", "40%", "0.4"), ("Q1f", "60, 20", "60; 20"), ("Q1f", "b, a", "60, 20"), ("Q1c", "par", "Par")],
)
def test_a_fixed_answer_is_accepted_where_all_have_one_key(pinned, label, written, typed):
    pinned.answer(s1={label: typed})
    assert not pinned.marks(label)["s1"]
    pinned.regrade(label, "--accept", written)
    assert pinned.marks(label) == {"s1": 1}


def test_a_term_is_accepted_only_for_the_key_that_it_stands_for(course):
    keys = {who: course.part(who, "larger")["exact"] for who in course.sheets()}
    assert set(keys.values()) == {"odd", "even"}
    course.answer(**{who: {"Q1c": "uneven"} for who in keys})
    course.regrade("Q1c", "--accept", "uneven = odd")
    assert course.marks("Q1c") == {who: 1 if key == "odd" else None for who, key in keys.items()}


@pytest.mark.parametrize("written", ["odds are", "option 2"])
def test_an_accepted_option_costs_nothing_whether_ticked_or_not(course, written):
    ticks = {"s1": ["A share", "Odds"], "s2": ["A share"], "s3": ["A share", "negative"]}
    course.answer(
        **{who: {"Q1e": ",".join(course.letter(who, option) for option in its)} for who, its in ticks.items()}
    )
    course.regrade("Q1e", "--accept", written)
    assert course.marks("Q1e") == {"s1": 1, "s2": 1, "s3": 0.5}


def test_a_numeric_option_is_accepted_by_its_mistake(course):
    letters = {who: course.part(who, "pick")["mistakes"].get("flagged") for who in course.sheets()}
    picks = {who: {"Q1d": letter["exact"]} for who, letter in letters.items() if letter}
    course.answer(**picks)
    course.regrade("Q1d", "--accept", "flagged")
    assert picks and course.marks("Q1d") == dict.fromkeys(picks, 1)


def test_a_dropped_part_counts_for_nobody_and_needs_no_review(pinned):
    pinned.answer(s1={"Q1a": "0.25", "Q1b": "0.75"}, s2={"Q1a": "0.25 or 0.4", "Q1b": "1.2"})
    pinned.regrade("Q1a", "--drop")
    assert [
        (result["total"], result["out_of"], result["pending"]) for result in pinned.graded().values()
    ] == [(2, 6, 0)] * 2
    pinned.run("report", "e")
    pinned.regrade("--undo", 1)
    assert [
        (result["total"], result["out_of"], result["pending"]) for result in pinned.graded().values()
    ] == [
        (3, 7, 0),
        (0, 7, 2),
    ]


def test_credit_goes_to_all_but_the_absent_and_an_override_survives(pinned):
    pinned.answer(s1={"Q1a": "0.9"}, s2={"Q1b": "1 or 2"}, s3={"Q1b": "9"})
    pinned.run("override", "e", "s3", "Q1b", 0.5, "--reason", "Copied")
    assert "Q1b of s3" in pinned.regrade("Q1b", "--credit").stderr
    assert [row["total"] for row in read_rows("e/results/marks.csv")] == ["2", "2", "0.5", "", "", ""]


def test_any_regrade_can_be_undone_and_none_is_stored_twice(pinned):
    pinned.answer(s1={"Q1a": "0.26"})
    pinned.regrade("--tolerance", 0.01)
    pinned.regrade("Q1b", "--credit")
    assert "already" in pinned.regrade("Q1b", "--credit").stdout
    pinned.regrade("--undo", 1)
    assert pinned.graded()["s1"]["total"] == 2
    for number, message in [(1, "undone already"), (3, "itself an undo"), (4, "no regrade 4")]:
        assert message in pinned.regrade("--undo", number, status=1).stderr


def test_under_shuffling_a_label_is_refused_and_a_name_works(run):
    course = Course(run, "shuffle = true\n" + ONE_QUESTION * 2)
    course.answer(**{f"s{n}": {"Q1a": "0.99"} for n in range(1, 7)})
    assert "1:shares.triple or 2:shares.triple" in course.regrade("Q2b", "--credit", status=1).stderr
    course.regrade("2:shares.triple", "--credit")
    assert {result["total"] for result in course.graded().values()} == {2}
    assert set(course.marks("Q1b").values()) == {0, 2}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "Give one change"),
        (["Q1a", "--drop", "--credit"], 2, "Give one change"),
        (["--drop"], 2, "Name the part"),
        (["shares.tripel", "--drop"], 1, "Did you mean 'shares.triple'"),
        (["--tolerance", "wide"], 1, "must be a number"),
        (["--relative-tolerance", 5], 1, "share of the key"),
        (["Q1c", "--tolerance", 1], 1, "does nothing"),
        (["Q1", "--accept", "a"], 1, "Name one"),
        (["Q1a", "--accept", "0.3"], 1, "formula in the question's values"),
        (["Q1a", "--accept", "a / bb"], 1, "'bb' is not defined"),
        (["Q1a", "--accept", "[a, b]"], 1, "needs a number"),
        (["Q1c", "--accept", "uneven"], 1, "Say which"),
        (["Q1e", "--accept", "B"], 1, "not the same option"),
        (["Q1e", "--accept", "at most"], 1, "several options match"),
        (["--corrected", "bank/twin.md"], 1, "name the one question"),
        (["--corrected", "missing.md"], 1, "missing.md"),
    ],
)
def test_a_bad_regrade_is_refused(course, arguments, status, message):
    assert message in course.regrade(*arguments, status=status).stderr


KILLED = """
import os, sqlite3, sys
from quizgen.cli import main

connect = sqlite3.connect
def dying(*args, **kwargs):
    connection = connect(*args, **kwargs)
    connection.execute("PRAGMA cache_size = 1")  # so that half-made changes reach the file
    connection.set_trace_callback(lambda sql: sql.startswith(sys.argv[1]) and os._exit(9))
    return connection
sqlite3.connect = dying
main(sys.argv[2:])
"""


@pytest.mark.parametrize("statement", ["UPDATE exam", "UPDATE variants", "COMMIT"])
def test_a_killed_regrade_leaves_the_old_state_and_can_be_run_again(pinned, statement):
    pinned.answer(s1={"Q1a": "0.75"})
    before, change = dump(), ["--corrected", pinned.corrected(SHARE, OTHER_SHARE)]
    command = [sys.executable, "-c", KILLED, statement, "regrade", "e", *change, "--apply"]
    assert subprocess.run(command, check=False).returncode == 9
    assert dump() == before
    pinned.regrade(*change)
    assert pinned.marks("Q1a") == {"s1": 1}

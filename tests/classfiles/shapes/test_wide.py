import datetime

import pytest

from tests.classfiles.samples import ANN, SAM, SHEETS, ZOE, answers, read, told


@pytest.mark.parametrize(
    "heading",
    [
        "Q1b",
        " q1B ",
        "Q1(b)",
        "Q1_b",
        "1b",
        "Question 1 (b)",
        "[Q1b] Use Q1a.\xa0",
        "After Q1a: recall [Q1b]",
    ],
)
def test_spellings_of_a_label(tmp_path, heading):
    intake = read(tmp_path, f"Quiz on Q1a\nStudent ID,{heading},Comments\n00123,0.5,late\n")
    assert answers(intake) == [(ZOE, {"Q1b": "0.5"})]
    assert intake.problems == ()
    assert "no column for Q1a, Q2a" in told(intake.notices)


def test_a_question_with_one_part_needs_no_letter(tmp_path):
    intake = read(tmp_path, "student,Q1,Q2,Q7c\n00123,1,2,3\n")
    assert answers(intake) == [(ZOE, {"Q2a": "2"})]
    assert [problem.message[:16] for problem in intake.problems] == ["The column 'Q1' ", "The column 'Q7c'"]


def test_columns_about_an_answer_are_not_answers(tmp_path):
    header = "ID,Start time,Email,[Q1a] P,Points - [Q1a] P,[Q1a] P [Score],Q1a marks,How hard was Q1a?"
    intake = read(tmp_path, f"{header}\n124,,zoe@example.edu,0.5,1,1 / 1,1,very\n")
    assert answers(intake) == [(ZOE, {"Q1a": "0.5"})]
    assert "not from 'How hard was Q1a?'" in told(intake.notices)


def test_two_columns_for_one_part(tmp_path):
    intake = read(tmp_path, "student,Q1a,Q1a\n00123,,0.5\n00124,0.4,0.5\n")
    agreed, disputed = (submission.responses[0] for submission in intake.submissions)
    assert (agreed.text, agreed.doubt) == ("0.5", "")
    assert (disputed.text, disputed.doubt) == ("0.4 | 0.5", "The file gives Q1a more than one answer.")


def test_bad_rows_are_named_and_the_rest_are_read(tmp_path):
    rows = ["student,sheet,Q1a", "999,,1", f"00123,{SAM},2", ",,3", "00124,,0,5", '00124,,"4', '00124,,"5"']
    intake = read(tmp_path, "\n".join([*rows, "10126,,5"]))
    assert [problem.place for problem in intake.problems] == [f"row {n}" for n in range(2, 7)]
    assert answers(intake) == [(ANN, {"Q1a": "5"})]


def test_text_under_a_label_that_the_sheet_lacks(tmp_path):
    sheets = [(code, student, ["Q1a"]) for code, student, _ in SHEETS[:2]] + SHEETS[2:]
    intake = read(tmp_path, "student,Q1a,Q1b\n00123,1,2\n00124,3,(not on this sheet)\n", sheets)
    assert answers(intake) == [(ZOE, {"Q1a": "1"}), (SAM, {"Q1a": "3"})]
    assert [(problem.place, problem.message[:20]) for problem in intake.problems] == [
        ("row 2", "'2' is given for Q1b")
    ]


def test_a_header_alone_gives_a_notice(tmp_path):
    assert "no rows" in told(read(tmp_path, "student,Q1a\n").notices)


def test_an_empty_row_is_returned(tmp_path):
    assert read(tmp_path, "student,Q1a,Q1b\n00123\n").submissions[0].is_empty


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_megabyte_in_one_cell_is_kept(tmp_path, quote):
    huge = "9" * 1_000_000
    intake = read(tmp_path, f"student,Q1a\n00123,{quote}{huge}{quote}\n00124,1\n")
    assert answers(intake) == [(ZOE, {"Q1a": huge}), (SAM, {"Q1a": "1"})]


def test_a_date_cell_is_in_doubt(tmp_path):
    intake = read(tmp_path, [["student", "Q1a"], [123, datetime.date(1940, 3, 1)]])
    assert "3/40" in intake.submissions[0].responses[0].doubt


def test_joined_files_may_repeat_the_header(tmp_path):
    intake = read(tmp_path, "student,Q1a\n00123,1\nstudent,Q1a\n00124,2\n")
    assert (len(intake.submissions), intake.problems) == (2, ())


@pytest.mark.parametrize(
    ("upper", "lower", "order", "dated", "unsure"),
    [
        ("2026/03/04 1:00:00 PM GMT+1", "2026/03/04 11:58:00 AM GMT+1", "ba", True, False),
        ("3/4/2026 13:00", "3/4/2026 9:00", "ba", False, False),
        ("13/4/2026 9:00", "5/4/2026 9:00", "ba", True, False),
        ("4/3/2026 9:00", "3/4/2026 9:00", "ab", False, True),
        ("later", "sooner", "ab", False, True),
    ],
)
def test_a_students_submissions_come_in_order_of_time(tmp_path, upper, lower, order, dated, unsure):
    intake = read(tmp_path, f"Timestamp,student,Q1a\n{upper},00123,a\n{lower},00123,b\n")
    assert "".join(given["Q1a"] for _, given in answers(intake)) == order
    assert bool(intake.submissions[0].submitted) == dated
    assert ("do not show which" in told(intake.notices)) == unsure

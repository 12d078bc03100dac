import pytest

from tests.classfiles.samples import SAM, ZOE, answers, read


@pytest.mark.parametrize(
    "content",
    [
        "student,part,answer\n00123,Q1a,1\n00124,Q1a,3\n00123,Q1b,2\n",
        f"Answers\nResponse;Sheet code;Question\n1;{ZOE};q1A\n3;{SAM};1a\n2;{ZOE};Q1 (b)\n",
        "email,question,part,answer\nzoe@example.edu,1,a,1\nsam@example.edu,Q1,a,3\nzoe@example.edu,1,Q1b,2\n",
    ],
)
def test_rows_are_gathered_by_student(tmp_path, content):
    intake = read(tmp_path, content)
    assert answers(intake) == [(ZOE, {"Q1a": "1", "Q1b": "2"}), (SAM, {"Q1a": "3"})]
    assert intake.problems == ()


def test_a_part_given_again_is_a_second_submission(tmp_path):
    intake = read(tmp_path, "student,part,answer\n00123,Q1a,1\n00123,Q1b,2\n00123,Q1a,3\n")
    assert answers(intake) == [(ZOE, {"Q1a": "1", "Q1b": "2"}), (ZOE, {"Q1a": "3"})]


def test_an_unknown_student_is_named_once_and_each_unknown_part_by_row(tmp_path):
    intake = read(tmp_path, "student,part,answer\n9,Q1a,1\n9,Q1b,2\n00123,Q9a,3\n00123,,4\n00123,Q1a,5\n")
    assert [problem.place for problem in intake.problems] == ["row 2", "row 4", "row 5"]
    assert answers(intake) == [(ZOE, {"Q1a": "5"})]


def test_an_exam_with_one_sheet_needs_no_student(tmp_path):
    assert answers(read(tmp_path, "part,answer\nQ1a,1\n", [(ZOE, None, ["Q1a"])])) == [(ZOE, {"Q1a": "1"})]

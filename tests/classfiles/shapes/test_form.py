import pytest

from tests.classfiles.samples import LABELS, SAM, ZOE, answers, read, told


@pytest.mark.parametrize(
    "content",
    [
        f'# Q1a: an example\nSheet: {ZOE}\n\nQ1a: P = 3:4, "about"\nQ1b:\nQ2a: -1\n',
        f'\ufeffMy answers\r\nsheet code = {ZOE.lower()}\r\nq1A = P = 3:4, "about"\r\nQ1b\r\nQ2 -1',
        '**Student**: 00123\n- **Q1a:** P = 3:4, "about"\n1b)\nQ2(a):\n  -1\n',
    ],
)
def test_a_form_as_students_type_it(tmp_path, content):
    intake = read(tmp_path, content)
    assert answers(intake) == [(ZOE, {"Q1a": 'P = 3:4, "about"', "Q1b": "", "Q2a": "-1"})]
    assert intake.problems == ()


def test_no_code_is_needed_only_if_there_is_one_sheet(tmp_path):
    assert answers(read(tmp_path, "Q1a: 1\n", [(ZOE, None, LABELS)])) == [(ZOE, {"Q1a": "1"})]
    assert "Add the sheet code" in told(read(tmp_path, "Q1a: 1\n").problems)


def test_a_repeated_label_is_in_doubt_and_an_unknown_one_is_named(tmp_path):
    intake = read(tmp_path, f"Sheet: {ZOE}\nQ1a: 1\nQ1a: 2\nQ5a: 3\n")
    assert "more than one answer" in intake.submissions[0].responses[0].doubt
    assert "line 4: 'Q5a' is not a part" in told(intake.problems)


def test_two_forms_in_one_file_are_refused(tmp_path):
    intake = read(tmp_path, f"Sheet: {ZOE}\nQ1a: 1\nSheet: {SAM}\nQ1b: 2\n")
    assert intake.submissions == ()
    assert "its own file" in told(intake.problems)

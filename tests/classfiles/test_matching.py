import pytest

from quizgen.classfiles.matching import Directory, Match
from quizgen.model.exam import Student
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import ANN, LABELS, SAM, SHEETS, ZOE

DIRECTORY = Directory(SHEETS)


@pytest.mark.parametrize(
    "clues",
    [
        {"code": " k7m3pxd "},
        {"student": "00123\u200b"},
        {"student": "００１２３"},
        {"student": '="00123"'},
        {"student": ZOE},
        {"student": "zoe@example.edu"},
        {"email": "ZOE@example.edu"},
        {"student": "00123", "email": "anonymous"},
        {"student": "00123", "email": "zoe@home.example"},
        {"code": ZOE, "student": "00123", "email": "zoe@example.edu", "name": "Zoe"},
    ],
)
def test_plain_matches_need_no_notice(clues):
    assert DIRECTORY.find(**clues) == Match(ZOE)


@pytest.mark.parametrize(
    ("clues", "code", "notice"),
    [
        ({"student": "123"}, ZOE, "leading zeros"),
        ({"student": "123.0"}, ZOE, "leading zeros"),
        ({"name": "sam o'neil"}, SAM, "name alone"),
        ({"student": "Lee, Ann"}, ANN, "name alone"),
        ({"student": "999", "email": "ann@example.edu"}, ANN, "unknown id '999'"),
    ],
)
def test_assumptions_come_with_a_notice(clues, code, notice):
    match = DIRECTORY.find(**clues)
    assert match.code == code
    assert notice in match.notice


@pytest.mark.parametrize(
    ("clues", "message"),
    [
        ({"student": "999", "name": "Ann Lee"}, "'999' is not on the roster"),
        ({"email": "who@example.edu", "name": "Ann Lee"}, "not on the roster"),
        ({"code": ZOE, "student": "00124"}, "belongs to Zoë Müller .* belongs to O'Neil"),
        ({"code": ZOE, "student": "999"}, "but the id is '999'"),
        ({"student": "00123", "email": "sam@example.edu"}, "but the email"),
        ({"code": "K7M3PXA", "student": "00123"}, f"Did you mean {ZOE} \\(Zoë Müller\\)"),
        ({"student": "00123", "name": "Ann Lee"}, "work of Zoë Müller .* is Ann Lee"),
        ({}, "Nothing says whose"),
    ],
)
def test_refusals(clues, message):
    with pytest.raises(QuizgenError, match=message):
        DIRECTORY.find(**clues)


@pytest.mark.parametrize("typed", ["K7M3PX", "K7M3PXDD", "K73MPXD", "A7M3PXD", "A7M3PXA", "KAM4PXD"])
def test_nearest_code(typed):
    assert DIRECTORY.nearest_codes(typed) == [ZOE]


def test_a_code_that_is_far_from_all_has_no_suggestion():
    assert DIRECTORY.nearest_codes("AAAAPXD") == []


def test_lost_zeros_must_fit_one_student():
    directory = Directory([(ZOE, Student("007"), LABELS), (SAM, Student("07"), LABELS)])
    assert directory.find(student="07") == Match(SAM)
    assert directory.find(student="7", code=SAM) == Match(SAM)
    with pytest.raises(QuizgenError, match="could be 007 or 07"):
        directory.find(student="7")


def test_other_ids_on_the_roster_match():
    student = Student("00123", columns=(("ID", "101"), ("SIS Login ID", "ann1"), ("Section", "A")))
    directory = Directory([(ANN, student, LABELS)])
    assert directory.find(student="ann1") == Match(ANN)
    with pytest.raises(QuizgenError):
        directory.find(student="A")


def test_sheets_without_a_roster():
    directory = Directory([(ZOE, None, LABELS), (SAM, None, LABELS)])
    assert directory.find(code=SAM, student="42", name="Bo") == Match(SAM)
    with pytest.raises(QuizgenError, match="no roster"):
        directory.find(student="42")
    assert Directory([(ZOE, None, LABELS)]).find(name="Bo") == Match(ZOE)

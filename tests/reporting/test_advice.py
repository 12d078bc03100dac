import pytest

from quizgen.reporting.statistics.summary import summarise
from tests.reporting.classes import BLANK, PENDING, exam_of, question, results_of

EXAM = exam_of(question("one", [1, 1], "f1"), question("two", [1, 1], "roc"), question("three", [4], "tree"))


def summary_of(rows, exam=EXAM):
    return summarise(exam, results_of(exam, rows))


def test_mistakes_are_counted_by_student_among_those_with_a_decided_answer():
    same = question("same")
    rows = [["swap", "swap"], ["mean", "swap"], [1, BLANK], [PENDING, PENDING]]
    found = summary_of(rows, exam_of(same, same)).mistakes
    assert [(made.name, made.students, made.asked, len(made.items)) for made in found] == [
        ("swap", 2, 3, 2),
        ("mean", 1, 3, 1),
    ]


def test_each_weakness_is_reported_once():
    advice = summary_of(
        [["swap", "flip", 0, BLANK, 4]] * 6 + [[1, 1, 1, 1, 4]] * 3 + [[1, 1, 0, 1, 4]]
    ).advice
    assert [topic.topic for topic in advice.topics] == ["roc", "f1"]
    assert [mistake.name for mistake in advice.mistakes] == ["swap"]
    assert (advice.hardest.item.question, advice.hardest.item.part) == ("two", "a")
    assert [part.item.part for part in advice.skipped] == ["b"]
    assert [topic.topic for topic in advice.secure] == ["tree"]


def test_what_may_be_the_right_answer_is_not_taught_against():
    found = summary_of([[1, 1, 1, 1, "truth"]] * 30)
    assert len(found.keys.suspects) == 1
    assert (found.advice.mistakes, found.advice.topics, found.advice.hardest) == ((), (), None)


def test_four_students_are_not_a_pattern():
    advice = summary_of([["swap", 0, 0, BLANK, 4]] * 4).advice
    assert not any([advice.topics, advice.mistakes, advice.hardest, advice.skipped, advice.secure])


def test_a_hard_part_that_leans_backwards_comes_with_a_caution():
    strong, weak = [1, 1, 1, 1], [1, 0, 1, 0]
    found = summary_of([[*strong, 4]] * 4 + [[*strong, 0]] * 8 + [[*weak, 4]] * 5 + [[*weak, 0]] * 7)
    assert found.keys.suspects == ()
    assert [item.question for item in found.advice.unconfirmed] == ["three"]


@pytest.mark.parametrize(("other_part", "advised"), [([1, 1, 0], []), ([1, 0, "slip"], ["f1"])])
def test_a_doubted_key_alone_does_not_make_a_topic_weak(other_part, advised):
    rows = [["truth", given, 1, 1, 4 if given == 1 else 3] for given in other_part] * 10
    assert [topic.topic for topic in summary_of(rows).advice.topics] == advised

from fractions import Fraction

import pytest

from quizgen.api.regrade import run_regrade
from quizgen.api.review import history, override
from quizgen.model.results import Item
from quizgen.model.submission import Response, Submission
from quizgen.reviewing.hand_marking import (
    Conflict,
    answers_to,
    one_answer,
    save_mark,
    second_result,
    undo_mark,
)
from quizgen.reviewing.proposals import Request
from quizgen.reviewing.queue import Decision, find_pending, store_decisions
from quizgen.reviewing.rubrics import RubricEdit, change_rubric
from quizgen.store.database import open_store
from quizgen.store.marks import class_scores, compared_afresh, grade_store
from quizgen.store.sheets import one_sheet, sheet_codes
from quizgen.store.submissions import add_submissions
from quizgen.support.errors import QuizgenError

WHY, ACCURACY = (Item(0, "why-not-accuracy", part) for part in ("why", "accuracy"))


@pytest.fixture
def store(written_exam):
    with open_store(written_exam) as store:
        yield store
        assert not compared_afresh(store, grade_store(store), None).notices


def mark(store, student=0, label="Q1b", **given):
    code = sheet_codes(store)[student]
    return save_mark(store, code, label, one_answer(store, code, label).version, **given)


def marks(store, part=1):
    return [score.marks[part] for score in class_scores(store)[:2]]


def answer(store, label, text):
    add_submissions(store, [Submission(sheet_codes(store)[0], "web", "", "", (Response(label, text),))])


def test_totals_are_provisional_until_a_person_marks(store):
    assert marks(store) == [None, None]
    mark(store, comment="Only a comment.")
    assert class_scores(store)[0].pending == 1
    mark(store, rubric=["missed", "Baseline"], marker="Ann")
    mark(store, 1, rubric=[])
    assert [(x.total, x.pending) for x in class_scores(store)[:3]] == [(3, 0), (0, 0), (None, 0)]
    assert answers_to(store, [WHY])[0].result.hand_mark.rubric == ("baseline", "missed")


def test_a_mark_makes_a_student_present_and_a_comment_does_not(store):
    assert mark(store, 2, comment="Where were you?").is_absent
    assert mark(store, 2, marks="1.5").result.marks == class_scores(store)[2].total == 1.5


def test_nobody_overwrites_another_unseen(store):
    seen = answers_to(store, [WHY])[0]
    for _ in range(2):
        save_mark(store, seen.sheet, "Q1b", seen.version, marks="2", marker="Ann")
    with pytest.raises(Conflict, match="Ann has marked"):
        save_mark(store, seen.sheet, "Q1b", seen.version, marks="1", marker="Bo")
    with pytest.raises(Conflict):
        undo_mark(store, seen.sheet, "Q1b", seen.version)
    assert marks(store) == [2, None]


def test_an_old_review_decision_cannot_replace_a_marking(store):
    answer(store, "Q1a", "0.95 or 0.5")
    (group,) = find_pending(store)
    mark(store, label="Q1a", marks="0.5")
    assert store_decisions(store, [Decision(group.tokens, marks="0")]).problems
    assert marks(store, 0) == [0.5, 0]


def test_undo_steps_back_and_history_names_everyone(store):
    mark(store, marks="1", marker="Ann")
    last = mark(store, rubric=["missed", "better"], comment="Good.", marker="Bo")
    for wanted in (1, None):
        last = undo_mark(store, last.sheet, "Q1b", last.version, marker="Bo")
        assert last.result.marks == wanted
    events = history(store.folder, last.sheet, "Q1b").events[1:]
    assert [(x.summary, x.after.total) for x in events] == [
        ("Q1b marked by Ann: 1", 2),
        ("Q1b marked by Bo: missed, better; comment 'Good.'", 3),
        ("Q1b marking undone by Bo", 2),
        ("Q1b marking undone by Bo", 1),
    ]


@pytest.mark.parametrize("label", ["Q1a", "Q1b"])
def test_a_changed_answer_waits_again(store, label):
    marked = mark(store, label=label, marks="0.5", comment="Hm.")
    answer(store, label, "0.2")
    now = one_answer(store, marked.sheet, label).result
    assert (now.marks, now.hand_mark) == (None, None)
    with pytest.raises(Conflict, match="answer has changed"):
        save_mark(store, marked.sheet, label, marked.version, marks="1")
    answer(store, label, marked.result.typed)
    assert one_answer(store, marked.sheet, label).result.marks == 0.5


def test_a_second_marking_does_not_count(store):
    first = mark(store, marks="1", marker="Ann")
    both = save_mark(store, first.sheet, "Q1b", first.second_version, marks="3", marker="Bo", is_second=True)
    assert (marks(store)[0], second_result(store, both).marks, both.version) == (1, 3, first.version)


def test_an_override_and_credit_for_all_outrank_a_marker(store):
    code = mark(store, marks="1").sheet
    override(store.folder, code, "Q1b", 2, "Appeal")
    with pytest.raises(QuizgenError, match="only a comment"):
        mark(store, marks="3")
    assert mark(store, marks="1", comment="See me.").result.marks == 2
    override(store.folder, code, "Q1b", None, "Undone")
    assert marks(store) == [1, None]
    run_regrade(store.folder, Request(("Q1b",), credit=True), apply=True)
    assert marks(store) == [3, 3]


@pytest.mark.parametrize(
    "given", [{"marks": "4"}, {"marks": "-1"}, {"rubric": ["nope"]}, {"comment": "x" * 5001}]
)
def test_a_bad_marking_is_refused(store, given):
    with pytest.raises(QuizgenError):
        mark(store, **given)


def test_earlier_marks_follow_the_rubric_after_a_preview(store):
    mark(store, rubric=["baseline", "missed"])
    edits = [RubricEdit("missed", marks="0.5"), RubricEdit(text="Misreads << positives >>.", marks="-2")]
    preview = change_rubric(store, WHY, edits)
    assert [(x.before.total, x.after.total) for x in preview.changes] == [(3, 2.5)]
    assert marks(store) == [2, None]
    mark(store, 1, rubric=["missed"])
    with pytest.raises(Conflict):
        change_rubric(store, WHY, edits, apply=True, previewed=preview)
    number = change_rubric(store, WHY, edits, apply=True).number
    assert marks(store) == [1.5, 0.5]
    assert mark(store, 1, rubric=["missed", "item4"]).result.marks == 0
    run_regrade(store.folder, Request(undo=number), apply=True)
    assert marks(store) == [2, 1]


def test_items_on_a_calculated_part_add_to_the_rules_mark(store):
    edits = [RubricEdit("method", "Right formula.", "0.5"), RubricEdit("bare", "No working.", "-0.25")]
    assert not change_rubric(store, ACCURACY, edits, apply=True).changes
    mark(store, 0, "Q1a", rubric=["bare"])
    mark(store, 1, "Q1a", rubric=["method"])
    assert marks(store, 0) == [Fraction(3, 4), Fraction(1, 2)]
    assert mark(store, 0, "Q1a", rubric=["method"]).result.marks == 1


def test_a_rubric_of_deductions_starts_from_full_marks(store):
    edits = [RubricEdit(name, remove=True) for name in ("baseline", "missed", "better")]
    change_rubric(store, WHY, [*edits, RubricEdit("vague", "Vague.", "-1")], apply=True)
    assert mark(store, rubric=["vague"]).result.marks == 2


def test_a_corrected_question_keeps_the_markers_items(store, data, tmp_path):
    change_rubric(store, WHY, [RubricEdit("extra", "More.", "1")], apply=True)
    corrected = tmp_path / "why-not-accuracy.md"
    corrected.write_text((data / corrected.name).read_text().replace("Names a", "Gives a"))
    run_regrade(store.folder, Request(corrected=corrected), apply=True)
    with store.transaction(write=False):
        part = one_sheet(store, sheet_codes(store)[0]).questions[0].variant.question.parts[1]
    assert [x.text.source for x in part.rubric[2:]] == ["Gives a suitable metric.", "More."]


@pytest.mark.parametrize(
    "edit", [("", "<< nothing >>", "1"), ("", "Fine."), ("a b", "X", "1"), ("", "X", "9")]
)
def test_a_bad_item_is_refused(store, edit):
    with pytest.raises(QuizgenError):
        change_rubric(store, WHY, [RubricEdit(*edit)], apply=True)

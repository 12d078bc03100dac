import itertools
from collections import Counter
from dataclasses import replace

import pytest

from quizgen import QuizgenError
from quizgen.formula.chance import Stream
from quizgen.generation.assemble import Assembler
from quizgen.generation.codes import draw_code, is_code, tidy_code
from quizgen.generation.draw import draw
from quizgen.model.exam import Entry, Exam, Paper, Student
from tests.bank.oracle import LIBRARY
from tests.questions import make_question, place, verdicts

F1, ROC, SOFTMAX = map(LIBRARY.question, ("f1-score", "roc-auc", "softmax-probabilities"))
SMALL = make_question(
    '[stories.a]\n[stories.b]\n[draw]\nn = "integer(1, 20)"\n[parts.x]\nask = "?"\nanswer = "n"'
)


def sheets(questions, ids, seed="s", **settings):
    entries = tuple(each if isinstance(each, Entry) else Entry((each,)) for each in questions)
    assembler = Assembler(Exam(Paper("T"), entries, **settings), seed)
    return [assembler.sheet(Student(str(each))) for each in ids], assembler.warnings


def values(sheet):
    return [each.variant.values for each in sheet.questions]


def test_adding_a_student_or_a_question_changes_nobody_elses_numbers():
    before, _ = sheets([F1, ROC, F1], "ab")
    after, _ = sheets([SOFTMAX, F1, ROC, F1, F1], "cba")
    assert [(x.code, values(x)) for x in before] == [(x.code, values(x)[1:4]) for x in after[:0:-1]]
    assert values(before[0]) != values(sheets([F1, ROC, F1], "a", seed="t")[0][0])


def test_no_two_classmates_share_numbers_while_unused_ones_remain():
    made, warnings = sheets([SMALL], range(20))
    assert (sorted(values(x)[0]["n"] for x in made), warnings) == (list(range(1, 21)), ())
    made, warnings = sheets([SMALL], range(40))
    assert set(Counter(values(x)[0]["n"] for x in made).values()) == {2}
    assert "too few variants" in warnings[0].message


def test_a_question_set_twice_differs_on_each_sheet():
    assert all(values(x)[0]["n"] != values(x)[1]["n"] for x in sheets([SMALL, SMALL], range(60))[0])


def test_averaging_precision_and_recall_never_scores_however_it_is_rounded():
    for seed in range(150):
        placed = place(F1, seed)
        tp, fn, fp = (placed.variant.values[name] for name in ("tp", "fn", "fp"))
        for first, second, late in itertools.product((2, 3), (2, 3), (2, 3, 6)):
            precision, recall = round(tp / (tp + fp), first), round(tp / (tp + fn), second)
            typed = (f"{precision}", f"{recall}", f"{(precision + recall) / 2:.{late}f}")
            assert verdicts(placed, *typed) == ["correct", "correct", "wrong"], typed


def test_undefined_keys_and_twin_options_are_redrawn():
    question = make_question("""
        [draw]
        n = "integer(0, 2)"
        [parts.x]
        ask = "?"
        answer = "1 / n"
        [parts.y]
        ask = "?"
        kind = "choice"
        options = [{ text = "<< n >>", correct = true }, { text = "1", correct = false }]
    """)
    assert {place(question, seed).variant.values["n"] for seed in range(20)} == {2}


def test_redraws_are_capped_and_the_error_names_the_rule():
    question = make_question("""
        [draw]
        n = "integer(1, 9)"
        [parts.x]
        ask = "?"
        answer = "n"
        mistakes.close = { answer = "n + 0.004", feedback = "No." }
    """)
    with pytest.raises(QuizgenError, match=r"test.md: parts.x: .*the mistake 'close' would be marked right"):
        place(question)


def test_pinned_values_are_kept_and_a_clash_is_a_warning():
    drawn = draw(F1, {"tp": 27, "fn": 4, "fp": 4}, Stream(1))
    assert drawn.variant.values.items() >= {"tp": 27, "fn": 4, "fp": 4}.items()
    assert any("'gave_recall' would be marked right" in each.message for each in drawn.warnings)
    assert draw(F1, {"fp": 4}, Stream(1)).warnings == ()


@pytest.mark.parametrize(
    ("question", "pinned"),
    [
        (F1, {"tp": -3}),
        (F1, {"tp": "many"}),
        (SOFTMAX, {"logits": (1, 2)}),
        (ROC, {"labels": (1, 0), "scores": (1,)}),
    ],
)
def test_senseless_pinned_values_are_refused(question, pinned):
    with pytest.raises(QuizgenError, match="values"):
        draw(question, pinned, Stream(1))


def test_a_pool_gives_everyone_the_same_total_and_says_what_it_leaves_out():
    def worth(name, marks):
        question = make_question(f'[parts.x]\nask = "?"\nanswer = "1"\nmarks = {marks}')
        return replace(question, source=replace(question.source, id=name))

    pool = Entry(tuple(map(worth, "abcde", (1, 4, 2, 3, 9))), count=2)
    made, (warning,) = sheets([pool], range(30))
    assert {"".join(x.variant.question.id for x in sheet.questions) for sheet in made} == {"ab", "cd"}
    assert "never picks e," in warning.message


def test_shuffling_changes_the_order_and_not_the_numbers():
    plain, shuffled = (sheets([F1, ROC, SOFTMAX], "abcdef", shuffle=flag)[0] for flag in (False, True))
    assert len({tuple(x.entry for x in sheet.questions) for sheet in shuffled}) > 2
    for one, other in zip(plain, shuffled, strict=True):
        assert values(one) == [x.variant.values for x in sorted(other.questions, key=lambda x: x.entry)]


def test_the_check_character_catches_any_one_slip():
    stream = Stream("codes")
    for code in (draw_code(stream) for _ in range(50)):
        assert is_code(tidy_code(f" {code[:3].lower()}-{code[3:]} "))
        changed = {code[:at] + new + code[at + 1 :] for at in range(7) for new in "CDFHJKMNPRTVWXY3479"}
        swapped = {code[:at] + code[at + 1] + code[at] + code[at + 2 :] for at in range(6)}
        assert [each for each in changed | swapped if is_code(each)] == [code]

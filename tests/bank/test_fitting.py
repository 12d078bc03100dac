"""Leaving out parts, and what a course has not covered, across the whole bank."""

import re

import pytest

from quizgen.bank.fitting import fitted
from quizgen.bank.library import Library
from quizgen.generation.render import write_question, write_solution
from quizgen.support.errors import QuizgenError
from tests.questions import make_question, mark, place, verdicts

LIBRARY = Library()
# How a text would mention each word of the built-in bank.
MENTIONS = {
    "gaussian": r"gauss|bell.(shaped|curve)|normal(ly)? distribut",
    "smoothing": r"smooth(ing|ed)|laplace|add-(one|k)",
    "svm": r"\bsvm|support.vector",
    "hmm": r"\bhmm\b|hidden markov|viterbi",
    "gradient": r"gradient|backprop",
    "regularisation": r"regulari[sz]|\bridge|\blasso|weight decay",
    "convolution": r"convolution|max.pool",
    "gini": r"\bgini",
}


def strings(placed):
    """All that the sheet, its formula sheet and its solution say."""
    question, solution = write_question(placed), write_solution(placed)
    yield from (question.title, question.body, *question.formulas, solution.working)
    for part, key in zip(question.parts, solution.keys, strict=True):
        yield from (part.ask, *part.options, key.answer, *key.reasons)
        yield from (*(x.feedback for x in key.mistakes), *(x.text for x in key.rubric))


def test_the_bank_uses_only_the_words_that_are_tested_and_documented(data):
    found = LIBRARY.summaries()
    used = {word for x in found for word in (*x.needs, *x.partly_needs)} - {x.topic for x in found}
    manual = (data.parents[1] / "docs/questions.md").read_text(encoding="utf-8")
    assert used == MENTIONS.keys()
    assert all(f"| `{word}` |" in manual for word in MENTIONS)


@pytest.mark.parametrize("id", sorted(LIBRARY.paths))
def test_a_question_never_mentions_what_the_exam_is_without(id):
    whole = LIBRARY.question(id)
    words = [word for word, mention in MENTIONS.items() if re.search(mention, whole.source.text, re.I)]
    for without in {(word,) for word in words} | {tuple(words)} - {()}:
        if question := fitted(whole, without):
            mention = re.compile("|".join(MENTIONS[word] for word in without), re.I)
            for seed in range(40):
                assert not list(filter(mention.search, strings(place(question, seed)))), without


@pytest.mark.parametrize("id", sorted(LIBRARY.paths))
def test_any_part_of_a_question_can_be_omitted(id):
    whole = LIBRARY.question(id)
    for part in whole.parts if len(whole.parts) > 1 else ():
        placed = place(fitted(whole, (), [part.name]))
        assert placed.variant.question.marks == whole.marks - part.marks
        gone = f"({'abcdefghijklmnopqrstuvwxyz'[len(whole.parts) - 1]})"
        assert not [text for text in strings(placed) if re.search(rf"(^|[ *]){re.escape(gone)}", text)]
        results = mark(placed, *(key.answer.exact for key in placed.variant.keys))
        assert {x.verdict for x in results if x.typed.strip()} <= {"correct", "review"}


@pytest.mark.parametrize("id", sorted(LIBRARY.paths))
def test_working_is_lettered_so_that_it_can_go_with_an_omitted_part(id):
    question = LIBRARY.question(id)
    working = write_solution(place(question)).working
    if len(question.parts) > 1 and working.strip():
        assert re.search(r"\*\*\([a-z]\)", working)


def test_f1_score_does_not_count_scores_that_may_be_omitted():
    placed = place(fitted(LIBRARY.question("f1-score"), (), ["f1"]))
    assert "three" not in write_solution(placed).working


def test_doing_without_keeps_the_questions_that_only_touch_on_it():
    for id in (
        "generative-or-discriminative",
        "naive-bayes-concepts",
        "naive-bayes-sequence",
        "tree-concepts",
    ):
        whole = LIBRARY.question(id)
        assert fitted(whole, list(MENTIONS)).marks == whole.marks


CHAIN = """
[draw]
n = "choice([7, 11, 13])"
[parts.first]
ask = "A third of << n >>?"
answer = "n / 3"
[parts.second]
ask = "Add one."
answer = "first + 1"
[parts.third]
ask = "Double the sum."
answer = "2 * second"
[parts.fourth]
ask = "Square (c), as in $f (a)$."
answer = "third ^ 2"
"""
SOLUTION = (
    "With << n >>.\n## Solution\nStart.\n\n**(a)** One.\n\n**(b) to (c)** Two, from (a).\n\n**(d)** Four."
)


def omitting(*names, front=CHAIN, body=SOLUTION):
    return place(fitted(make_question(front, body), (), names), n=7)


@pytest.mark.parametrize(
    ("names", "working"),
    [
        (["first"], "Start. **(†)** One. **(a) to (b)** Two, from (†). **(c)** Four."),
        (["second"], "Start. **(a)** One. **(b)** Two, from (a). **(c)** Four."),
        (["fourth"], "Start. **(a)** One. **(b) to (c)** Two, from (a)."),
        (["second", "third", "fourth"], "Start. **(a)** One."),
    ],
)
def test_the_solution_keeps_what_the_rest_builds_on(names, working):
    assert " ".join(write_solution(omitting(*names)).working.split()) == working


def test_letters_close_up_but_not_in_maths():
    last = write_question(omitting("second")).parts[-1]
    assert (last.label, last.ask) == ("Q1c", "Square (b), as in $f (a)$.")


def test_follow_through_passes_over_an_omitted_part():
    assert verdicts(omitting("second"), "2.5", "7") == ["wrong", "follow_through"]


def test_rounding_an_omitted_step_is_not_punished():
    placed = place(
        fitted(LIBRARY.question("f1-score"), (), ["precision", "recall"]), tp=27, fn=4, fp=1, tn=18
    )
    assert verdicts(placed, f"{2 * 0.964 * 0.871 / (0.964 + 0.871):.3f}") == ["correct"]


@pytest.mark.parametrize(
    ("names", "body", "message"),
    [
        (["third"], SOLUTION, "'fourth' of test relies on 'third'"),
        (["first"], "No number here.", "'second' of test relies on 'first'"),
        (["second"], "In (b), use << n >>.", "refers to the part 'second'"),
        (["first", "second", "third", "fourth"], SOLUTION, "omits every part"),
    ],
)
def test_what_would_leave_a_part_unanswerable_is_refused(names, body, message):
    with pytest.raises(QuizgenError, match=message):
        omitting(*names, body=body)


def test_a_part_goes_with_the_part_that_it_uses():
    question = make_question(CHAIN.replace('"first + 1"', '"first + 1"\nneeds = ["sums"]'), SOLUTION)
    assert [part.name for part in fitted(question, ["sums"]).parts] == ["first"]


def test_a_part_with_too_few_options_left_goes():
    options = '[{text = "x", correct = true, needs = ["svm"]}, {text = "y", correct = false}]'
    question = make_question(f'[parts.p]\nask = "?"\nkind = "choice"\noptions = {options}')
    assert fitted(question, ["svm"]) is None

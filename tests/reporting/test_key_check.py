from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from quizgen.model.results import Item
from quizgen.model.submission import Override
from quizgen.reporting.statistics.key_check import binomial_at_most, check_keys
from quizgen.reporting.statistics.scores import tabulate
from quizgen.reporting.statistics.summary import summarise
from tests.reporting.classes import BLANK, PENDING, plain_exam, result_of, results_of, simulate, toss

EXAM = plain_exam()
FIRST = Item(0, "q0", "a")


def check(rows):
    return check_keys(tabulate(EXAM, results_of(EXAM, rows)))


def class_with(first_part, students=120):
    """`first_part` turns whether a student knew the first part into what is recorded for it."""
    random = np.random.default_rng(4)
    rows = toss(random, simulate(random, students, difficulty=np.full(24, -0.5))).tolist()
    return [[first_part(row[0]), *row[1:]] for row in rows]


@pytest.mark.parametrize(("successes", "trials"), [(0, 8), (3, 30), (30, 30), (1950, 5000)])
def test_binomial_tail(successes, trials):
    assert binomial_at_most(successes, trials, 0.4) == pytest.approx(stats.binom.cdf(successes, trials, 0.4))


def test_a_key_that_nobody_matches():
    (suspect,) = check(class_with(lambda knew: "truth" if knew else 0)).suspects
    assert (suspect.item, suspect.pattern, suspect.shared_mistake) == (FIRST, "hardly_any", "truth")


def test_a_key_that_rewards_a_mistake_names_the_best_sheets_that_missed_it():
    rows = class_with(lambda knew: 1 - knew)
    (suspect,) = check(rows).suspects
    assert (suspect.item, suspect.pattern, suspect.shared_mistake) == (FIRST, "reversed", None)
    assert suspect.stronger.right + suspect.weaker.right == sum(row[0] for row in rows)
    named = [rows[int(miss.place.sheet[1:])] for miss in suspect.misses]
    best = sorted((sum(row[3:]) for row in rows if not row[0]), reverse=True)
    assert [(row[0], sum(row[3:])) for row in named] == [(0, total) for total in best[:3]]


def test_the_parts_of_a_miskeyed_question_do_not_vouch_for_each_other():
    rows = [[1 - row[0]] * 3 + row[3:] for row in class_with(int)]
    assert [suspect.item.question for suspect in check(rows).suspects] == ["q0"] * 3


def test_a_hard_part_that_only_the_best_get_is_not_suspected():
    rows = sorted(class_with(lambda _: 0), key=sum)
    for best in rows[-5:]:
        best[0] = 1
    assert check(rows).suspects == ()


@pytest.mark.parametrize("given", [BLANK, PENDING])
def test_blank_and_pending_answers_say_nothing_about_a_key(given):
    found = check(class_with(lambda _: given))
    assert (found.suspects, found.checked, found.unchecked) == ((), 23, 1)


def test_a_small_class_is_not_checked():
    assert check(class_with(lambda _: 0, students=14)).checked == 0


def test_marks_given_by_the_teacher_clear_the_suspicion_and_the_mistake():
    def overridden(result):
        first, *others = result.parts
        override = Override(result.sheet, first.label, "Wrong key", first.typed, Fraction(1))
        return result_of(result.sheet, [replace(first, marks=Fraction(1), override=override), *others])

    found = summarise(
        EXAM, [overridden(result) for result in results_of(EXAM, class_with(lambda _: "truth"))]
    )
    assert (found.keys.suspects, found.mistakes) == ((), ())


def test_sound_exams_seldom_raise_an_alarm():
    random = np.random.default_rng(5)
    alarms = sum(bool(check(toss(random, simulate(random, 30))).suspects) for _ in range(200))
    assert alarms <= 10


def test_most_wrong_keys_are_found():
    random = np.random.default_rng(6)
    found = 0
    for _ in range(50):
        chances = simulate(random, 60)
        chances[:, 0] = (1 - chances[:, 0]) / 4  # only a wrong guess among five options can match
        found += FIRST in [suspect.item for suspect in check(toss(random, chances)).suspects]
    assert found >= 35

"""Each statistic against scipy, the standard library, or an example worked separately."""

import statistics
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from quizgen.marking.grades import grade_of
from quizgen.model.exam import Entry
from quizgen.reporting.statistics.scores import Withheld
from quizgen.reporting.statistics.summary import summarise
from tests.reporting.classes import (
    BLANK,
    DROPPED,
    PENDING,
    absent,
    exam_of,
    plain_exam,
    question,
    results_of,
    sheet,
    simulate,
)

WEIGHTS = np.array([1, 2, 1, 3, 1, 1, 2, 4])
EXAM = exam_of(
    question("one", [1, 2, 1], "f1"), question("two", [3, 1], "roc"), question("three", [1, 2, 4], "f1")
)
QUESTIONS = [slice(0, 3), slice(3, 5), slice(5, 8)]


@pytest.fixture
def marks():
    random = np.random.default_rng(1)
    return random.binomial(WEIGHTS, simulate(random, 60, questions=4, parts=2))


def summary_of(rows, exam=EXAM):
    return summarise(exam, results_of(exam, rows))


def hoyt(table):
    """Alpha by two-way analysis of variance, which shares no step with the formula in the code."""
    students, columns = table.shape
    residuals = table - table.mean(0) - table.mean(1, keepdims=True) + table.mean()
    error = (residuals**2).sum() / ((students - 1) * (columns - 1))
    return 1 - error / (columns * statistics.variance(table.mean(1).tolist()))


def by_question(marks):
    return np.column_stack([marks[:, parts].sum(1) for parts in QUESTIONS])


def test_distribution(marks):
    shares = [int(total) / 15 for total in marks.sum(1)]
    found = summary_of(marks).distribution
    lower, median, upper = statistics.quantiles(shares, n=4, method="inclusive")
    assert (found.mean, found.median) == pytest.approx((statistics.mean(shares), median))
    assert (found.lowest, found.highest) == pytest.approx((min(shares), max(shares)))
    assert found.spread.deviation == pytest.approx(statistics.stdev(shares))
    assert (found.spread.lower_quartile, found.spread.upper_quartile) == pytest.approx((lower, upper))
    assert [bin.final for bin in found.bins] == np.bincount(marks.sum(1), minlength=16).tolist()


@pytest.mark.parametrize("out_of", [1, 26, 49, 100, 150])
def test_an_even_spread_of_totals_draws_no_peaks(out_of):
    found = summary_of([[mark] for mark in range(out_of + 1)], exam_of(question("q", [out_of]))).distribution
    assert [bin.final for bin in found.bins] == [bin.last + 1 - bin.first for bin in found.bins]
    assert len({bin.final for bin in found.bins[:-1]}) == 1
    assert sum(bin.final for bin in found.bins) == out_of + 1


def test_sheets_out_of_different_totals_are_compared_by_percentage():
    found = summary_of([[1, DROPPED], [1, 0]], plain_exam(1, 2)).distribution
    assert (found.out_of, found.scale, found.mean) == (None, 100, 0.75)
    assert [(bin.first, bin.last) for bin in found.bins if bin.final] == [(50, 59), (90, 100)]


def test_difficulty_and_discrimination(marks):
    for column, part in enumerate(summary_of(marks).parts):
        expected = stats.pearsonr(marks[:, column], marks.sum(1) - marks[:, column])
        assert part.facility == pytest.approx(marks[:, column].mean() / WEIGHTS[column])
        assert part.discrimination.value == pytest.approx(expected.statistic)
        interval = (part.discrimination.low, part.discrimination.high)
        assert interval == pytest.approx(tuple(expected.confidence_interval()))


def test_reliability(marks):
    found = summary_of(marks).reliability
    alpha = hoyt(by_question(marks))
    assert found.alpha.value == pytest.approx(alpha)
    assert found.alpha_by_part == pytest.approx(hoyt(marks))
    assert found.standard_error * 15 == pytest.approx(stats.tstd(marks.sum(1)) * (1 - alpha) ** 0.5)
    exact_interval = 1 - (1 - alpha) * stats.f.ppf([0.975, 0.025], 59, 59 * 2)
    assert (found.alpha.low, found.alpha.high) == pytest.approx(tuple(exact_interval), abs=0.02)


def test_an_example_worked_on_paper():
    # The columns have variances 3/16, 4/16 and 3/16, and the totals 20/16: alpha = 3/2 * (1 - 1/2).
    # The middle column has covariance 1/4 with the rest, whose variance is 1/2: r = 1/sqrt(2).
    found = summary_of([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]] * 5, plain_exam(3, 1))
    assert found.reliability.alpha.value == pytest.approx(0.75)
    assert [part.facility for part in found.parts] == [0.75, 0.5, 0.25]
    assert found.parts[1].discrimination.value == pytest.approx(0.5**0.5)


def test_parts_that_stand_or_fall_together_do_not_make_a_random_exam_reliable():
    coins = list(product([0, 1], repeat=4)) * 2
    found = summary_of(np.repeat(coins, 4, axis=1), plain_exam(4, 4)).reliability
    assert found.alpha.value == pytest.approx(0)
    assert found.alpha_by_part == pytest.approx(0.8)


def test_mastery(marks):
    shares = {"f1": (marks[:, :3].sum(1) + marks[:, 5:].sum(1)) / 11, "roc": marks[:, 3:5].sum(1) / 4}
    topics = summary_of(marks).topics
    assert [topic.topic for topic in topics] == sorted(shares, key=lambda name: shares[name].mean())
    for topic in topics:
        bands, _ = np.histogram(shares[topic.topic], [0, 0.5, 0.8, 1])
        assert topic.mean == pytest.approx(shares[topic.topic].mean())
        assert [topic.struggling, topic.developing, topic.secure] == bands.tolist()


def test_shuffling_changes_no_statistic(marks):
    random = np.random.default_rng(3)
    shuffled = [
        sheet(f"S{n}", [(at, EXAM.entries[at].questions[0], row[QUESTIONS[at]]) for at in order.tolist()])
        for n, (row, order) in enumerate((row, random.permutation(3)) for row in marks.tolist())
    ]
    found, expected = summarise(EXAM, shuffled), summary_of(marks)
    assert [(part.item, part.facility, part.discrimination) for part in found.parts] == [
        (part.item, part.facility, part.discrimination) for part in expected.parts
    ]
    assert (found.reliability, found.topics) == (expected.reliability, expected.topics)


def test_a_pooled_question_is_measured_on_those_who_were_set_it(marks):
    one, two, three = (entry.questions[0] for entry in EXAM.entries)
    other, unused = question("other", [3, 1]), question("unused", [3, 1])
    exam = exam_of(one, Entry((two, other, unused)), three)
    results = [
        sheet(f"S{n}", [(0, one, row[:3]), (1, other if n < 25 else two, row[3:5]), (2, three, row[5:])])
        for n, row in enumerate(marks.tolist())
    ]
    found = summarise(exam, results)
    assert [part.students for part in found.parts] == [60] * 3 + [35] * 2 + [25] * 2 + [60] * 3
    set_other = marks[:25]
    expected = stats.pearsonr(set_other[:, 3], set_other.sum(1) - set_other[:, 3]).statistic
    assert found.parts[5].discrimination.value == pytest.approx(expected)
    assert found.reliability.alpha.value == pytest.approx(hoyt(by_question(marks)))
    assert found.reliability.alpha_by_part is None


def test_an_exam_that_is_one_pool_has_a_reliability_whatever_the_order(marks):
    pool = [entry.questions[0] for entry in EXAM.entries]
    results = [
        sheet(f"S{n}", [(0, pool[at % 3], row[QUESTIONS[at % 3]]) for at in range(n, n + 3)])
        for n, row in enumerate(marks.tolist())
    ]
    found = summarise(exam_of(Entry(tuple(pool), count=3)), results)
    assert found.reliability.alpha.value == pytest.approx(hoyt(by_question(marks)))


def test_absent_students_are_only_counted(marks):
    found, expected = summarise(EXAM, [absent(), *results_of(EXAM, marks)]), summary_of(marks)
    assert (found.sat, found.absent) == (60, 1)
    assert (found.distribution, found.parts) == (expected.distribution, expected.parts)


def test_pending_answers_are_missing_not_zero(marks):
    rows = marks.tolist()
    for row in rows[:10]:
        row[3] = PENDING
    found = summary_of(rows)
    decided = np.ma.array(marks, mask=[[given == PENDING for given in row] for row in rows])
    possible = ~decided.mask * WEIGHTS
    rest = (decided.sum(1) - marks[:, 0]) / (possible.sum(1) - 1)
    assert (found.pending, found.provisional) == (10, 10)
    assert found.parts[3].facility == pytest.approx(marks[10:, 3].mean() / 3)
    assert found.parts[0].discrimination.value == pytest.approx(stats.pearsonr(marks[:, 0], rest.data)[0])
    assert found.distribution.mean == pytest.approx((decided.sum(1) / possible.sum(1)).mean())
    assert sum(bin.provisional for bin in found.distribution.bins) == 10
    assert found.reliability.alpha.value == pytest.approx(hoyt(by_question(marks[10:])))


def test_a_part_with_only_its_blanks_marked_is_not_called_hard():
    exam = exam_of(question("sums", (1, 3)))
    summary = summary_of([[1, "pending"]] * 6 + [[1, "blank"]] * 6, exam)
    assert [part.facility for part in summary.parts] == [1, None]
    assert (summary.topics[0].mean, summary.advice.topics) == (1, ())
    assert summary.distribution.lowest == 0.25  # a blank still counts in its student's total


def test_a_dropped_part_counts_for_nothing(marks):
    found = summary_of([[*row[:7], DROPPED] for row in marks.tolist()])
    assert (found.parts[7].out_of, found.parts[7].facility) == (0, None)
    assert found.distribution.mean == pytest.approx(marks[:, :7].sum(1).mean() / 11)
    assert found.reliability.alpha.value == pytest.approx(hoyt(by_question(marks[:, :7])))
    assert found.reliability.alpha_by_part == pytest.approx(hoyt(marks[:, :7]))
    assert found.mistakes == ()


def test_a_statistic_says_why_it_is_withheld(marks):
    assert summary_of(marks[:19]).reliability == Withheld("too_few", 19)
    assert summary_of(marks[:19]).parts[0].discrimination == Withheld("too_few", 19)
    assert summary_of(marks[:20]).reliability.students == 20
    assert summary_of(marks[:4]).distribution.spread is None
    assert summary_of(marks[:, :3], exam_of(EXAM.entries[0])).reliability == Withheld("nothing_else", 60)
    assert summary_of([[1], [0]] * 10, plain_exam(1, 1)).parts[0].discrimination.reason == "nothing_else"


def test_rounding_error_is_not_taken_for_spread():
    tenths = [[Fraction(a, 10), Fraction(b, 10), Fraction(9 - a - b, 10)] for a in range(5) for b in range(5)]
    assert summary_of(tenths, plain_exam(3, 1)).reliability == Withheld("no_spread", 25)


def test_nobody():
    found = summarise(EXAM, [absent()])
    assert (found.sat, found.distribution, found.parts, found.topics) == (0, None, (), ())


def test_a_total_on_a_boundary_gets_the_grade():
    boundaries = {"Pass": Fraction(29), "Merit": Fraction(58)}
    found = [grade_of(Fraction(total), Fraction(100), boundaries) for total in (28, 29, 57, 58)]
    assert found == [None, "Pass", "Pass", "Merit"]


def test_a_grade_is_undecided_only_if_review_could_change_it():
    exam = exam_of(question("q", [9, 1]), boundaries={"B": Fraction(50), "A": Fraction(80)})
    grades = summary_of([[8, PENDING], [7, PENDING], [5, PENDING], [4, 0]], exam).grades
    assert [(band.name, band.students) for band in grades.bands] == [("A", 1), ("B", 1), (None, 1)]
    assert grades.undecided == 1


ANSWERS = st.sampled_from([0, 1, Fraction(1, 3), PENDING, BLANK, DROPPED, "slip"])


@settings(max_examples=60)
@given(st.lists(st.lists(ANSWERS, min_size=4, max_size=4), max_size=6), st.integers(1, 20))
def test_no_class_gives_a_number_that_is_not_one(rows, copies):
    found = summary_of(rows * copies, plain_exam(2, 2))
    assert "nan" not in repr(found)
    assert "inf" not in repr(found)
    assert all(0 <= part.facility <= 1 for part in found.parts if part.students)

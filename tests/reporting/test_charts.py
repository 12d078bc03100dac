import pytest

from quizgen.reporting.charts import histogram, stack
from quizgen.reporting.statistics.summary import summarise
from tests.reporting.classes import exam_of, question, results_of


@pytest.mark.parametrize("out_of", [1, 12, 26, 100])
def test_the_bar_and_the_median_stand_over_the_mark_on_the_axis(out_of):
    exam = exam_of(question("q", [out_of]))

    def chart_of(total):
        return histogram(summarise(exam, results_of(exam, [[total]] * 7)).distribution)

    for x, total in chart_of(0).ticks:
        chart = chart_of(total)
        (bar,) = [bar for bar in chart.bars if bar.bin.final]
        assert bar.x < x == chart.median < bar.x + bar.width
        assert list(chart.levels) == [0, 2, 4, 6, 8]


def test_segments_fill_the_bar_in_order():
    segments = stack(["full", "partial", "wrong"], {"wrong": 1, "partial": 0, "full": 3})
    assert [(segment.kind, segment.x, segment.width) for segment in segments] == [
        ("full", 0, 75),
        ("wrong", 75, 25),
    ]

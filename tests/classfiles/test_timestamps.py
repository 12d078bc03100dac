import pytest

from quizgen.classfiles.timestamps import possible_times


def readings(*cells):
    return [times[cells[0]].isoformat()[:19] for times in possible_times(cells)]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-14 13:05:09",
        "2026-03-14T14:05:09.250+01:00",
        "2026-03-14T13:05:09Z",
        "2026/03/14 6:35:09 PM GMT+5:30",
        "2026/03/14 5:05:09\u202fa.m. PST",
        "2026/03/15 12:05:09 AM GMT+11",
        "3/14/2026 13:05:09",
        "14.03.26 13.05.09",
        "Saturday, 14 March 2026, 1:05:09 PM",
        "Mar 14, 2026 13:05:09",
        "14-Mar-2026 08:05:09 UTC−5",
        "14 mars 2026 13:05:09",
        "14. 3. 2026 13:05:09",
    ],
)
def test_one_moment_written_many_ways(cell):
    assert readings(cell) == ["2026-03-14T13:05:09"]


def test_another_row_may_settle_day_and_month():
    assert readings("3/4/2026 9:00") == ["2026-04-03T09:00:00", "2026-03-04T09:00:00"]
    assert readings("3/4/2026 9:00", "3/14/2026 9:00") == ["2026-03-04T09:00:00"]
    assert readings("3/4/2026 9:00", "14/3/2026 9:00") == ["2026-04-03T09:00:00"]


def test_a_date_that_starts_with_its_year_has_one_reading():
    assert readings("2026-03-04 9:00") == ["2026-03-04T09:00:00"]


def test_a_column_that_mixes_both_orders_settles_neither():
    assert len(readings("3/4/2026 9:00", "14/3/2026 9:00", "3/14/2026 9:00", "3/15/2026 9:00")) == 2


def test_what_is_no_time_is_left_out():
    assert possible_times(
        [
            "",
            "soon",
            "5",
            "10:00",
            "March 2026",
            "3/4",
            "9" * 80,
            "2026-14-03 10:00",
            "2026-13-45 10:00",
            "0001-01-01 00:00+05",
        ]
    ) == [{}]

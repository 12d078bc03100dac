"""Set times, each student's own minutes, and the desk's warnings about changing them."""

import re
from datetime import UTC, datetime
from html import unescape

import pytest

from quizgen.documents.options import PrintOptions
from quizgen.online import timing
from quizgen.web import server
from tests.web.hall import ANN, JOSE, SAM, ZOE, Hall, marked, words

NOON = datetime(2030, 5, 17, 12, tzinfo=UTC).timestamp()


@pytest.fixture
def noon(wait):
    wait((NOON - timing.clock()) / 60 + 0.001)


@pytest.fixture
def homework(waiting_hall, noon):
    """Open from noon to three, with 30 minutes each."""
    waiting_hall.desk("times", opens="2030-05-17T12:00", closes="2030-05-17T15:00", zone="UTC", minutes="30")
    return waiting_hall


def start(hall, student):
    return hall.students.post(hall.path(student) + "/start", follow_redirects=True)


def state(hall, student):
    return hall.save(student).json["state"]


def go_ahead(hall, page):
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', page.text))
    action = re.search(r'action="/desk/([^"]+)"', page.text)[1]
    return hall.desk(action, **{name: unescape(value) for name, value in fields.items()})


def test_an_exam_opens_and_closes_by_the_clocks_of_its_zone(waiting_hall, noon, wait):
    hall = waiting_hall
    page = hall.desk("times", opens="2030-05-17T09:00", closes="2030-05-17T10:00", zone="America/New_York")
    assert 'value="2030-05-17T09:00"' in page.text and 'value="America/New_York"' in page.text
    shown = re.search(r'opens at <time datetime="([^"]+)"', hall.look(ZOE).text)[1]
    assert datetime.fromisoformat(shown).timestamp() == NOON + 3600
    assert "set to open later" in words(hall.desk("release", 400))
    seen = []
    for minutes in (59.9, 0.2, 59.8, 0.2):
        wait(minutes)
        seen.append(state(hall, ZOE))
    assert seen == ["waiting", "open", "open", "closed"]


def test_opening_early_keeps_the_set_close(waiting_hall, noon):
    waiting_hall.desk("times", opens="2030-05-17T13:00", closes="2030-05-17T14:00", zone="UTC")
    waiting_hall.desk("open")
    reply = waiting_hall.save(ZOE).json
    assert (reply["state"], reply["deadline"]) == ("open", 1000 * (NOON + 7200))


@pytest.mark.parametrize(
    ("form", "cure"),
    [
        ({"zone": "../Mars"}, "no time zone"),
        ({"opens": "tomorrow"}, "not a date and time"),
        ({"opens": "0030-05-17T12:00"}, "not a date and time"),
        ({"closes": "2030-05-17T12:30"}, "it is 2030-05-17 13:00 in Europe/London"),
        ({"opens": "2030-05-19T09:00", "closes": "2030-05-18T09:00"}, "close after it opens"),
        ({"closes": "2030-10-27T01:30"}, "clocks change"),
        ({"closes": "2031-03-30T01:30"}, "clocks change"),
        ({"minutes": "0"}, "whole number"),
    ],
)
def test_senseless_times_are_refused(waiting_hall, noon, form, cure):
    assert cure in words(waiting_hall.desk("times", 400, **{"zone": "Europe/London", **form}))


def test_only_the_start_button_starts_a_clock_or_shows_a_question(homework, wait):
    pages = [homework.look(ZOE), homework.look(ZOE, "/check"), homework.save(ZOE, Q1a="1")]
    pages.append(homework.students.post(homework.path(ZOE), data={"stamp": 1, "was-Q1a": "", "Q1a": "1"}))
    assert "You have 30 minutes" in words(pages[0]) and not any("precision" in page.text for page in pages)
    assert homework.look(ZOE, "/start").status_code == 405
    assert homework.hand_in(ZOE).status_code == 409
    wait(60)
    assert "precision" in start(homework, ZOE).text and homework.save(ZOE).json["answers"] == {}
    assert "Writing 1 Not started 3" in words(homework.teacher.get("/desk/"))
    wait(29.9)
    start(homework, ZOE)  # a second press buys no time
    homework.save(ZOE, Q1a="in time")
    wait(0.2)
    homework.save(ZOE, Q1a="late")
    assert "Your time is up" in words(start(homework, ZOE))
    assert marked(homework.folder, ZOE)["Q1a"].typed == "in time" and state(homework, SAM) == "ready"


def test_extra_minutes_add_and_the_close_ends_the_rest(homework, wait):
    for student in (SAM, ANN):
        homework.desk(f"sheets/{homework.code(student)}/extra-time", minutes="10")
    assert "You have 40 minutes" in words(homework.look(SAM))
    start(homework, SAM)
    wait(170)
    start(homework, ZOE)
    ends = [homework.save(student).json["deadline"] / 1000 for student in (SAM, ZOE)]
    assert [round((end - NOON) / 60) for end in ends] == [40, 180]
    assert "still open" in words(homework.desk("release", 400))
    wait(11)
    assert "precision" not in start(homework, JOSE).text
    assert [state(homework, student) for student in (ZOE, JOSE, ANN)] == ["closed", "closed", "ready"]
    homework.desk("release", 400)
    start(homework, ANN)
    homework.desk("release", 400)
    wait(10)
    homework.desk("release")


def test_clocks_outlast_a_restart_and_work_with_released_templates(worked_exam, place, data, noon, wait):
    look = PrintOptions(templates=data / "released-templates")
    with server.exam(place, worked_exam, look, print) as running:
        hall = Hall(worked_exam, running, [])
        hall.desk("times", opens="2030-05-17T12:10", zone="UTC", minutes="30")
        assert "has not opened" in words(start(hall, ZOE))
        wait(10)
        assert "You have 30 minutes" in words(hall.look(ZOE)) and "precision" in start(hall, ZOE).text
    wait(29)
    with server.exam(place, worked_exam, look, print) as running:
        hall = Hall(worked_exam, running, [])
        assert state(hall, ZOE) == "open"
        wait(2)
        assert (state(hall, ZOE), state(hall, SAM)) == ("closed", "ready")


def test_after_the_close_a_hand_in_stands_until_extra_minutes_are_given(hall, wait):
    hall.hand_in(ZOE)
    hall.desk("close")
    sheet = f"sheets/{hall.code(ZOE)}"
    assert "Let them carry on" not in hall.teacher.get(f"/desk/{sheet}").text
    assert "Give them extra minutes" in words(hall.desk(f"{sheet}/hand-back", 400))
    hall.desk(f"{sheet}/extra-time", minutes="0")
    assert state(hall, ZOE) == "handed_in"
    assert "They can write now" in words(hall.desk(f"{sheet}/extra-time", minutes="5"))
    assert state(hall, ZOE) == "open"


@pytest.mark.parametrize(
    ("action", "form", "warning"),
    [
        ("open", {}, "clears the time limit"),
        ("times", {"minutes": "30"}, "clears the time limit"),
        ("times", {"closes": "2030-05-17T15:00"}, "clears each student's time limit"),
        ("times", {"closes": "2030-05-17T15:00", "minutes": "5"}, "interrupts 1 of the class"),
    ],
)
def test_a_drastic_change_of_time_asks_first(homework, wait, action, form, warning):
    start(homework, ZOE)
    wait(10)
    before = homework.save(SAM).json["times"]
    page = homework.desk(action, ask="1", zone="UTC", **form)
    assert warning in words(page) and homework.save(SAM).json["times"] == before
    go_ahead(homework, page)
    assert homework.save(SAM).json["times"] != before


@pytest.mark.parametrize("action", ["open", "sheets/{}/extra-time"])
def test_releasing_with_answers_pending_and_reopening_afterwards_ask_first(hall, action):
    hall.save(ZOE, Q1a="0.964 or 0.5")
    hall.desk("close")
    page = hall.desk("release", ask="1")
    assert "awaiting your review: 1" in words(page) and state(hall, ZOE) == "closed"
    go_ahead(hall, page)
    hall.desk("withdraw")
    page = hall.desk(action.format(hall.code(ZOE)), ask="1", minutes="5")
    assert "may have the solutions" in words(page) and state(hall, ZOE) == "closed"
    go_ahead(hall, page)
    assert state(hall, ZOE) == "open"

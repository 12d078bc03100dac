"""Two markers at a real `quizgen serve`, in a real Chromium, by keyboard alone."""

import csv
import re
from fractions import Fraction

from playwright.sync_api import expect

import quizgen
from quizgen.api.review import history
from tests.web.hall import server_process
from tests.web.markers import PART, POINTS, make_class, results
from tests.web.test_browser import assert_usable

COMMENT = "Say <b>who</b> is missed."
RAMBLE = "Also, hospitals are expensive."


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)
    page.wait_for_selector("main:not([aria-busy])", timeout=60_000)


def tab_to(page, control):
    for _ in range(60):
        if control.evaluate("x => x === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError("the keyboard cannot reach it")


def shown(page):
    """The sheet on the screen and its answer, unless marking has ended."""
    if page.locator("#decision").count():
        return page.locator("#whose").inner_text().split()[-1], page.locator(".script").first.inner_text()
    return None


def mark(page, answer):
    ticks = [str(n) for n, point in enumerate(POINTS.values(), 1) if point in answer]
    ticks += ["4"] if RAMBLE in answer and page.get_by_text("Rambles.").count() else []
    keys(page, *ticks or "0")
    if POINTS["missed"] not in answer:
        keys(page, "c")
        if page.locator("#comments").count():
            keys(page, "w", "h", "o", "ArrowDown")
        else:
            page.keyboard.type(COMMENT)
    keys(page, "Enter")
    return ticks


def column(path, key, value):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: Fraction(row[value]) for row in csv.DictReader(file)}


def test_two_markers_mark_a_class_while_the_rubric_changes(person, tmp_path, data):
    answers = [
        " ".join([f"Answer {n}.", *(x for bit, x in enumerate([*POINTS.values(), RAMBLE]) if n >> bit & 1)])
        for n in range(30)
    ]
    folder, given = make_class(tmp_path, data, answers), {}
    with server_process(folder) as (_, desk):
        teacher = person(desk)
        teacher.goto(teacher.url + "marking")
        tab_to(teacher, teacher.get_by_label("Marker’s name"))
        teacher.keyboard.type("Bo\n")
        bo = person(teacher.locator(".marker samp").inner_text())
        assert_usable(teacher)
        markers = {"": teacher, "Bo": bo}
        for page in markers.values():
            tab_to(page, page.get_by_role("link", name=f"Mark {PART}"))
            page.keyboard.press("Enter")
            expect(page.locator("#decision")).to_be_focused()
        assert_usable(bo)

        first = shown(bo)
        keys(bo, "f")
        expect(bo.locator("#total")).to_have_text("3")
        keys(bo, "Enter")
        keys(bo, "z")
        assert shown(bo) == first and bo.locator("#total").inner_text() == "–"

        def mark_until(done):
            while len(given) < done:
                assert shown(teacher) != shown(bo)
                for name, page in markers.items():
                    if now := shown(page):
                        assert now[0] not in given
                        given[now[0]] = (name, now[1], mark(page, now[1]))

        mark_until(14)
        keys(teacher, "r")
        teacher.keyboard.type("Rambles.")
        keys(teacher, "Tab", "-", ".", "5")
        tab_to(teacher, teacher.get_by_label("Marks for item 1"))
        keys(teacher, ".", "5", "Enter")
        following = sum("1" in ticks for _, _, ticks in given.values())
        expect(teacher.locator("#preview h2")).to_have_text(f"{following} marks would change")
        assert_usable(teacher)
        keys(teacher, "Enter")
        keys(bo, "0", "Enter")
        expect(bo.get_by_role("alert")).to_contain_text("the rubric has just changed")
        keys(bo, "0")
        mark_until(30)

        keys(teacher, "ArrowLeft")
        expect(teacher.get_by_text("Marked by Teacher")).to_be_visible()
        keys(teacher, "l")
        expect(teacher.get_by_role("heading", name="Every answer is marked")).to_be_visible()
        assert_usable(teacher)

    worth = {"1": Fraction(1, 2), "2": 1, "3": 1, "4": Fraction(-1, 2)}
    expected = {code: max(0, sum(worth[x] for x in ticks)) for code, (_, _, ticks) in given.items()}
    assert {name for name, _, _ in given.values()} == {"", "Bo"}
    assert any("4" in ticks for _, _, ticks in given.values())
    assert column(folder / "results" / "marks.csv", "sheet", "total") == expected
    students = quizgen.grade(folder).students
    assert {x.sheet: (x.total, x.pending) for x in students} == {x: (expected[x], 0) for x in given}
    for format, key, field in [
        ("moodle-grades", "Email address", "email"),
        ("canvas-grades", "SIS User ID", "id"),
    ]:
        quizgen.export(folder, format, out := tmp_path / f"{format}.csv")
        assert column(out, key, "Midterm") == {getattr(x.student, field): expected[x.sheet] for x in students}
    written, parts = quizgen.feedback(folder, formats=["html"]).folder, results(folder)
    for student in students:
        code, (name, answer, _) = student.sheet, given[student.sheet]
        assert (parts[code].typed, parts[code].hand_mark.marker) == (answer, name)
        events = history(folder, code, "Q1b").events
        assert events[-1].after.total == expected[code]
        assert any("Bo" in event.summary for event in events) == (name == "Bo")
        page = (written / f"{code}.html").read_text("utf-8")
        assert f"Your result: {float(expected[code]):g} out of 4" in page
        assert ("Say &lt;b&gt;who&lt;/b&gt; is missed." in page) == (POINTS["missed"] not in answer)


def test_what_was_entered_outlasts_a_stopped_server(person, tmp_path, data):
    folder = make_class(tmp_path, data, ["One.", "Another."])
    with server_process(folder) as (_, desk):
        page = person(desk)
        page.goto(f"{page.url}marking/{PART}")
        code, _ = shown(page)
    keys(page, "2", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("still here")
    with server_process(folder, port=re.search(r":(\d+)/", desk)[1]):
        keys(page, "Enter")
        assert shown(page)[0] != code
    assert results(folder)[code].hand_mark.rubric == ("missed",)

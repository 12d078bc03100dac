"""A real Chromium against a real `quizgen serve`."""

import re
from datetime import datetime, timedelta, timezone
from urllib.parse import urlsplit

from playwright.sync_api import expect

import quizgen
from tests.web.hall import SAM, ZOE, links, marked, server_process

PHONE = {"width": 360, "height": 740}
NEPAL = {"timezone_id": "Asia/Kathmandu", "locale": "en-GB"}
expect.set_options(timeout=30_000)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def assert_usable(page):
    """It fits the screen, and a screen reader has a name for every control and picture."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    tree = page.locator("body").aria_snapshot()
    assert not re.search(r"- (textbox|spinbutton|searchbox|radio|checkbox|button|link|img)(?! \")", tree)


def open_exam(person, desk):
    teacher = person(desk)
    press(teacher, "Open the exam")
    expect(teacher.get_by_text("Stays open")).to_be_visible()
    return teacher


def saved(page):
    expect(page.locator("#saving")).to_have_text("✓ Saved")


def test_practice_on_a_phone_by_keyboard(person, tmp_path, data):
    with server_process("--progress", tmp_path / "p.db", "--bank", data / "document-bank") as (_, home):
        page = person(home, viewport=PHONE)
        assert_usable(page)
        page.locator(".topic", has_text="Layout").locator("summary").click()
        page.get_by_role("link", name="Every kind of part").click()
        flagged, passed = map(int, re.findall(r"\d+", page.locator(".statement p").inner_text()))
        page.get_by_label("What share").focus()
        page.keyboard.type(f"{flagged}/{passed}\n3 or 4\n")
        expect(page.locator("#Q1a-reading")).to_contain_text(f"Read as {flagged}/{passed}")
        expect(page.locator("#Q1b-reading")).to_contain_text("Unclear")
        expect(page.locator("#Q1c-box")).to_be_focused()
        press(page, "Check")
        expect(page.locator("#Q1a")).to_contain_text("Those are the odds")
        expect(page.locator("#result")).to_be_focused()
        assert_usable(page)
        page.fill("#Q1a-box", f"{flagged}/{flagged + passed}")
        press(page, "Check again")
        expect(page.locator("#Q1a")).to_contain_text("Correct")
        press(page, "Show the solution")
        expect(page.get_by_text("Divide the part by the whole")).to_be_visible()
        assert_usable(page)
        page.get_by_role("link", name="Try another").click()
        expect(page.get_by_role("button", name="Check", exact=True)).to_be_visible()
        page.goto(home)
        expect(page.locator(".card.missed")).to_contain_text("Every kind of part")


def test_practice_keeps_typing_after_back_and_enlarges_figures(person, tmp_path):
    with server_process("--progress", tmp_path / "p.db") as (_, home):
        page = person(f"{home.rstrip('/')}/practice/tree-follow/1", viewport=PHONE, has_touch=True)
        page.locator("input.box").first.fill("3/4")
        page.get_by_role("link", name="Topics").click()
        for topic in page.locator("[name=topic]").all()[:5]:
            topic.check()
        expect(page.locator("[name=questions]")).to_have_value("5")
        page.go_back()
        expect(page.locator("input.box").first).to_have_value("3/4")
        figure, button = (
            page.locator(".statement img").first,
            page.get_by_role("button", name="Enlarge").first,
        )
        figure.tap()
        assert page.locator("dialog img").bounding_box()["width"] > 1.25 * figure.bounding_box()["width"]
        press(page, "Close the figure")
        button.press("Enter")
        expect(page.locator("dialog div")).to_be_focused()
        page.keyboard.press("Escape")
        expect(button).to_be_focused()
        assert_usable(page)


def test_an_exam_from_opening_through_review_to_feedback(person, worked_exam):
    markup = "<img src=x onerror=document.title='run'>"
    with server_process(worked_exam) as (_, desk):
        student = person(links(worked_exam)[ZOE]["link"], viewport=PHONE, **NEPAL)
        expect(student.get_by_text("has not opened yet")).to_be_visible()
        teacher = open_exam(person, desk)
        assert "enter" not in teacher.url
        with student.expect_request("**/answers") as request:
            student.fill("#Q1a-box", "27/28")  # the page has noticed the opening by itself
        assert "/sheet/" not in request.value.all_headers().get("referer", "")
        student.fill("#Q1b-box", "0.871 or 0.5")
        student.fill("#Q2a-box", markup)
        expect(student.locator("#Q1b-reading")).to_contain_text("Unclear")
        saved(student)
        student.reload()
        expect(student.locator("#Q2a-box")).to_have_value(markup)
        assert_usable(student)
        student.fill("#Q1c-box", "0.915")
        press(student, "Check and hand in")  # at once, before the pause after typing is over
        expect(student.get_by_text("2 answers cannot be read")).to_be_visible()
        press(student, "Hand in")
        expect(student.get_by_text("with 4 answers")).to_be_visible()
        received = datetime.fromisoformat(student.locator("time").get_attribute("datetime"))
        local = received.astimezone(timezone(timedelta(hours=5, minutes=45)))
        expect(student.locator("time")).to_contain_text(f"{local:%H:%M}")

        expect(teacher.get_by_role("row", name="Zoë")).to_contain_text("Handed in")  # without a reload
        teacher.set_viewport_size(PHONE)
        assert_usable(teacher)
        teacher.get_by_role("link", name="Review").click()
        expect(teacher.get_by_text(markup)).to_be_visible()
        assert_usable(teacher)
        press(teacher, "Read as 0.871")
        expect(teacher.get_by_text("1 answer to decide")).to_be_visible()
        press(teacher, "No marks")
        expect(teacher.get_by_text("Nothing awaits review")).to_be_visible()
        teacher.get_by_role("link", name="Exam").click()
        press(teacher, "Close now")
        press(teacher, "Release feedback")
        expect(teacher.get_by_text("Feedback is released")).to_be_visible()
        student.get_by_role("link", name="See my sheet").click()
        expect(student.get_by_role("heading", level=1)).to_contain_text("Your result: 4 out of")
        assert_usable(student)


def test_answers_outlast_a_dropped_connection_a_closed_tab_and_a_restart(person, worked_exam):
    with server_process(worked_exam) as (process, desk):
        open_exam(person, desk).close()
        link = links(worked_exam)[ZOE]["link"]
        page = person(link)
        page.context.set_offline(True)
        page.fill("#Q1a-box", "27/28")
        expect(page.locator("#saving")).to_have_text("Not saved")
        expect(page.get_by_role("alert")).to_contain_text("Q1a")
        page.context.set_offline(False)
        saved(page)
        expect(page.get_by_role("status")).to_have_text("Your answers are saved.")
        process.kill()
        process.wait()
        page.fill("#Q1b-box", "27/31")
        expect(page.locator("#saving")).to_have_text("Not saved")
        page.close()
    with server_process(worked_exam, port=urlsplit(link).port):
        page = page.context.new_page()
        page.goto(link)
        expect(page.locator("#Q1b-box")).to_have_value("27/31")
        saved(page)
        assert page.evaluate("localStorage.length") == 0
    assert [marked(worked_exam, ZOE)[label].verdict for label in ("Q1a", "Q1b")] == ["correct", "correct"]


def test_an_older_window_never_wins_and_a_late_answer_is_never_called_saved(person, worked_exam):
    with server_process(worked_exam) as (_, desk):
        teacher = open_exam(person, desk)
        laptop, phone = (person(links(worked_exam)[ZOE]["link"]) for _ in range(2))
        laptop.context.set_offline(True)
        laptop.fill("#Q1a-box", "0.1")
        laptop.fill("#Q1b-box", "0.2")
        expect(laptop.locator("#saving")).to_have_text("Not saved")
        phone.wait_for_timeout(1000)  # stamps are only as good as the time a reply takes
        phone.fill("#Q1a-box", "0.9")
        saved(phone)
        laptop.context.set_offline(False)
        expect(laptop.locator("#Q1a-box")).to_have_value("0.9")
        expect(laptop.get_by_role("alert")).to_contain_text("another window")

        laptop.context.set_offline(True)
        laptop.fill("#Q1c-box", "0.777")
        press(teacher, "Close now")
        expect(teacher.get_by_role("heading", name="Closed")).to_be_visible()
        laptop.context.set_offline(False)
        expect(laptop.get_by_role("alert")).to_contain_text("do not count. Tell your teacher. Q1c: 0.777")
        expect(laptop.locator("#saving")).to_have_text("Not saved")
        expect(laptop.locator("#Q1c-box")).to_be_disabled()
    assert [marked(worked_exam, ZOE)[label].typed for label in ("Q1a", "Q1b", "Q1c")] == ["0.9", "0.2", ""]


def test_every_kind_of_part_is_saved_with_and_without_scripts(person, every_kind_exam):
    with server_process(every_kind_exam) as (_, desk):
        press(teacher := person(desk, java_script_enabled=False), "Open the exam")
        expect(teacher.get_by_text("Stays open")).to_be_visible()
        for student, scripts in ((ZOE, True), (SAM, False)):
            page = person(links(every_kind_exam)[student]["link"], java_script_enabled=scripts)
            page.fill("#Q1d-box", "(1, 2), (3, 4)")
            page.fill("#Q1e-box", "Overfitting")
            for option in ("#Q1f [value=C]", "#Q1f [value=A]", "#Q1g [value=B]"):
                page.check(option)
            press(page, "Check and hand in")
            expect(page.get_by_role("row", name="Q1g")).to_contain_text("B")
            page.get_by_role("link", name="Back to the questions").click()
            expect(page.locator("#Q1f [value=C]")).to_be_checked()
            page.get_by_label("No answer").check()
            press(page, "Check and hand in")
            press(page, "Hand in")
            expect(page.get_by_role("heading", name="Handed in")).to_be_visible()
            typed = [part.typed for part in marked(every_kind_exam, student).values()]
            assert typed[3:] == ["(1, 2), (3, 4)", "Overfitting", "A,C", ""]


def test_own_minutes_in_the_teachers_zone_and_replaced_addresses(person, worked_exam, tmp_path):
    with server_process(worked_exam) as (_, desk):
        teacher, other = person(desk, viewport=PHONE, **NEPAL), person(desk)
        student = person(links(worked_exam)[ZOE]["link"], viewport=PHONE, timezone_id="UTC", locale="en-GB")
        teacher.get_by_text("Set times").click()
        expect(teacher.get_by_label("Time zone")).to_have_value(re.compile("Asia/Kath?mandu"))
        teacher.get_by_label("Opens").fill("2090-01-02T09:00")
        teacher.get_by_label("Minutes each").fill("30")
        assert_usable(teacher)
        press(teacher, "Save the times")
        expect(student.get_by_text("The exam opens at")).to_contain_text("03:15 UTC")
        press(teacher, "Open now")
        press(teacher, "Go ahead")
        press(student, "Start")
        expect(student.locator("#clock")).to_contain_text("29:")
        student.fill("#Q1a-box", "0.1")
        saved(student)

        (file := tmp_path / "late.csv").write_text(f"student,Q1a\n{ZOE},0.2\n", encoding="utf-8")
        quizgen.grade(worked_exam, file)
        student.evaluate("dispatchEvent(new Event('online'))")  # saves waiting for its next look
        expect(student.locator("#Q1a-box")).to_have_value("0.2")
        expect(student.get_by_role("alert")).to_contain_text("changed by your teacher")

        teacher.get_by_text("Keep the desk private").click()
        press(teacher, "Replace the desk")
        teacher.get_by_role("link", name="Exam").click()
        teacher.get_by_role("link", name="Zoë").click()
        teacher.get_by_text("Private link").click()
        student.context.set_offline(True)
        student.fill("#Q1b-box", "0.3")
        press(teacher, "Replace the link")
        expect(teacher.get_by_text("The old link no longer works")).to_be_visible()
        student.context.set_offline(False)
        expect(student.locator("#saving")).to_have_text("Link no longer works")
        expect(student.get_by_role("alert")).to_contain_text("Q1b: 0.3")
        expect(other.get_by_role("alert")).to_contain_text("address was replaced")


def test_a_written_answer_grows_saves_itself_and_is_never_cut(person, tmp_path, data):
    (tmp_path / "exam.toml").write_text('[[questions]]\nid = "explain-accuracy"\n', encoding="utf-8")
    roster = data / "class-files" / "roster.csv"
    folder = quizgen.generate(
        tmp_path / "exam.toml", tmp_path / "exam", roster=roster, seed=1, formats=()
    ).folder
    with server_process(folder) as (_, desk):
        open_exam(person, desk)
        student = person(links(folder)[ZOE]["link"], viewport=PHONE)
        box, text = student.locator("#Q1b-box"), "\nFirst.\n" + "And more.\n" * 20
        low = box.bounding_box()["height"]
        box.press_sequentially("\nFirst.\n")
        student.keyboard.insert_text("And more.\n" * 20)
        saved(student)
        assert box.bounding_box()["height"] > 2 * low
        student.keyboard.insert_text("x" * 10_000)
        expect(student.locator("#alert")).to_contain_text(f"Characters to take out: {len(text)}.")
        student.fill("#Q1a-box", "0.5")
        expect(student.locator("#Q1a-reading")).to_contain_text("Read as 0.5")
        expect(student.locator("#saving")).to_have_text("Not saved")
        assert [part.typed for part in marked(folder, ZOE).values()] == ["0.5", text]
        student.reload()
        expect(box).to_have_value(text + "x" * 10_000)
        box.fill(text + "Done.")
        saved(student)
        assert_usable(student)
        assert marked(folder, ZOE)["Q1b"].typed == text + "Done."


def test_a_table_and_a_curve_are_saved_as_they_are_filled_in(person, tmp_path, data):
    exam_file = tmp_path / "drawn.toml"
    exam_file.write_text(
        'title = "Drawn"\n[[questions]]\nid = "confusion-fill-matrix"\n'
        "set.cases = [[1, 1], [1, 1], [1, 0], [0, 1], [0, 1], [0, 0], [0, 0], [0, 0]]\n"
        '[[questions]]\nid = "roc-draw"\nset = { labels = [1, 0, 1, 0], scores = [0.9, 0.8, 0.7, 0.6] }\n'
    )
    roster = data / "class-files" / "roster.csv"
    folder = quizgen.generate(exam_file, tmp_path / "exam", roster=roster, seed=1, formats=()).folder
    with server_process(folder) as (_, desk):
        open_exam(person, desk)
        page = person(links(folder)[SAM]["link"], viewport=PHONE, has_touch=True)
        page.get_by_text("Fill in the confusion matrix.").click()
        page.keyboard.type("2\n1\n\n3\n")
        expect(page.locator("#Q1a-box")).to_have_value("2 | 1; _ | 3")
        expect(page.locator("#Q1b-box")).to_be_focused()

        grid, box = page.locator("#Q2a svg"), page.locator("#Q2a-box")
        grid.scroll_into_view_if_needed()
        frame = page.locator("#Q2a .frame").bounding_box()

        def at(x, y):
            return frame["x"] + x * frame["width"], frame["y"] + (1 - y) * frame["height"]

        page.touchscreen.tap(*at(0.03, 0.46))
        expect(box).to_have_value("(0, 1/2)")
        page.mouse.click(*at(1, 0))
        page.mouse.down()
        page.mouse.move(*at(0.5, 0.5))
        page.mouse.up()
        expect(box).to_have_value("(0, 1/2), (1/2, 1/2)")
        grid.press("ArrowUp")
        grid.press("Space")
        page.get_by_role("button", name="Clear", exact=True).click()
        press(page, "Undo")
        expect(box).to_have_value("(0, 1/2), (1/2, 1/2), (1/2, 1)")
        saved(page)
        assert_usable(page)
        page.reload()
        expect(page.locator("#Q2a .point")).to_have_count(3)
        assert [x.input_value() for x in page.locator("#Q1a td input").all()] == ["2", "1", "", "3"]
    (result,) = (x for x in quizgen.grade(folder).students if x.student.id == SAM)
    assert {x.label: x.marks for x in result.parts if x.typed} == {"Q1a": 1.5, "Q2a": 3}

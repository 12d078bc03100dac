"""An invented class's scanned scripts are read, marked and handed back."""

import io
import re
import shutil
import sqlite3
import statistics
from contextlib import closing
from fractions import Fraction
from html import unescape

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

import quizgen
from quizgen.api.regrade import run_regrade
from quizgen.api.review import history, override, pending_groups
from quizgen.documents.options import PrintOptions
from quizgen.generation.render import write_solution
from quizgen.paper.scripts.pictures import script_pages
from quizgen.reviewing.proposals import Request
from quizgen.store.database import open_store
from quizgen.store.sheets import one_sheet, sheet_codes
from quizgen.support.resources import TEMPLATES
from quizgen.web import server
from tests.paper.simulator import scripts, students
from tests.paper.simulator.devices import Capture
from tests.web.hall import Hall, server_process, words
from tests.web.markers import invite, results, teacher
from tests.web.test_browser import assert_usable
from tests.web.test_marking_browser import tab_to

QUESTIONS = ("f1-score", "confusion-fill-matrix", "other-kinds", "in-words")
PRECISION, RECALL, F1 = (f"f1-score.{name}" for name in ("precision", "recall", "f1"))
COMMENT = "Say <b>which</b> class is #missed."


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The folder, and what each sheet says. The second student mixes up precision, and builds on it."""
    home = tmp_path_factory.mktemp("scripts")
    entries = "".join(f'[[questions]]\nid = "{name}"\n' for name in QUESTIONS)
    (home / "exam.toml").write_text(f'title = "Midterm"\n{entries}', encoding="utf-8")
    people = "".join(f"s{n}x,Invented Name{n}\n" for n in range(3))
    (home / "roster.csv").write_text(f"id,name\n{people}", encoding="utf-8")
    options = {"roster": home / "roster.csv", "banks": [scripts.BANK], "seed": 3, "formats": ()}
    folder, wrote = quizgen.generate(home / "exam.toml", home / "exam", **options).folder, {}
    with open_store(folder) as store:
        for code in sorted(sheet_codes(store)):
            keys = {x.label: x for q in one_sheet(store, code).questions for x in write_solution(q).keys}
            wrote[code] = {x: keys[x].plain for x in ("Q1a", "Q1b", "Q1c", "Q2a")}
            wrote[code] |= {"Q3b": keys["Q3b"].plain, "Q4a": "12 345|6.7"}
    second, third = list(wrote.values())[1:]
    second["Q1a"] = second["Q1c"] = second["Q1b"]  # the harmonic mean of two equal numbers
    third |= {"Q1b": "0.011", "Q3b": "A,B"}
    for page in scripts.export_pages(folder, home / "scripts.pdf"):
        hand = page.hand(np.random.default_rng(page.position), 0.7)
        for label in sorted(wrote[page.code].keys() & page.labels):
            text = wrote[page.code][label]
            scripts.answer(hand, page, label, "|".join(re.findall(r"\d+", text)) if label == "Q2a" else text)
        if page.labels:
            (home / f"{page.position}.jpg").write_bytes(scripts.photograph(hand, Capture(dpi=150)))
    quizgen.scan(folder, *sorted(home.glob("*.jpg")))
    return folder, wrote


@pytest.fixture
def scanned(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "exam"), original[1]


@pytest.fixture
def room(scanned, place):
    warnings = []
    with server.exam(place, scanned[0], PrintOptions(), warnings.append) as running:
        yield Hall(scanned[0], running, warnings)


def links(folder):
    with closing(sqlite3.connect(folder / "exam.db")) as db:
        return {code: f"/sheet/{x}" for code, x in db.execute("SELECT sheet, secret FROM online_seats")}


def form_for(client, address, code):
    page = client.get(address, query_string={"sheet": code})
    return {"sheet": code, "version": re.search(r'name="version" value="([^"]+)"', page.text)[1]}


def test_a_scanned_class_is_marked_by_keyboard_through_to_feedback(person, scanned):
    folder, wrote = scanned
    first, second, third = wrote

    def press(*keys, typed=""):
        page.keyboard.type(typed)
        for key in keys[:-1]:
            page.keyboard.press(key)
        with page.expect_navigation():
            page.keyboard.press(keys[-1])
        if page.locator("#text").count():
            expect(page.locator("#text")).to_be_focused()

    def follow(name):
        tab_to(page, page.get_by_role("link", name=name, exact=True))
        press("Enter")

    with server_process(folder) as (_, desk):
        page = person(desk)
        page.set_default_timeout(90_000)
        home = page.url
        page.goto(home + "marking")
        follow(f"Read {PRECISION}")
        assert_usable(page)
        press("/")  # a slip
        press("Control+z")
        expect(page.locator("#whose")).to_have_text(f"Sheet {first}", ignore_case=True)
        page.keyboard.press("ArrowDown")
        expect(page.locator("#whole")).to_be_focused()
        page.keyboard.press("Escape")
        for key in ("Space", "/", "Space"):
            press(key)
        expect(page.get_by_text("Nothing is left to read")).to_be_visible()
        press("p")
        follow(f"Contact sheet {RECALL}")
        assert_usable(page)
        press("c", "Enter")
        press("Enter", typed="0.011")
        for part, label in ((F1, "Q1c"), ("confusion-fill-matrix.matrix", "Q2a")):
            press("p")
            follow(f"Read {part}")
            press("Space")
            press("Enter", typed=wrote[second][label])
            press("Space")
        press("p")
        follow("Read other-kinds.measure")
        press("Enter", typed="-")
        press("p")
        follow("Mark in-words.why")
        assert page.locator("img.scan").first.evaluate("x => x.naturalWidth") > 500
        page.keyboard.press("g")
        expect(page.locator("#whole")).to_be_visible()
        page.keyboard.press("Escape")
        for _ in wrote:
            expect(page.locator("[name=twins]")).to_have_count(0)
            page.keyboard.type(f"1c{COMMENT}\n")
            page.wait_for_selector("main:not([aria-busy])")
        page.goto(home)
        token = page.locator("[name=token]").first.input_value()
        for action in ("open", "close", "release"):
            assert page.request.post(home + action, form={"token": token}).ok
        page.goto(home.removesuffix("/desk/") + links(folder)[second])
        expect(page.locator("section", has_text="Your script").get_by_text(COMMENT)).to_be_visible()
        assert_usable(page)

    marked = {x.sheet: x for x in quizgen.grade(folder).students}
    verdicts = {code: [x.verdict for x in marked[code].parts if x.label in wrote[code]] for code in wrote}
    assert verdicts == {
        first: ["correct", "correct", "correct", "correct", "correct", "partial"],
        second: ["wrong", "correct", "follow_through", "correct", "correct", "partial"],
        third: ["correct", "wrong", "correct", "correct", "blank", "partial"],
    }
    assert marked[second].parts[0].mistake == "gave_recall"
    assert not any(x.pending for x in marked.values())
    written = quizgen.feedback(folder, scripts=True, formats=("pdf", "html")).folder
    with pypdfium2.PdfDocument(written / f"{second}.pdf") as pdf:
        text = "".join("".join(x.get_textpage().get_text_range() for x in pdf).split())
    for beside in ("Q1a 0 of 1", "Q4a 1 of 2", COMMENT):
        assert beside.replace(" ", "") in text.partition("Yourscript")[2]
    assert "data:image/jpeg" in (written / f"{second}.html").read_text(encoding="utf-8")
    quizgen.feedback(folder, formats=("html",), students=[second])
    assert "data:image/jpeg" not in (written / f"{second}.html").read_text(encoding="utf-8")


def test_pictures_go_only_to_the_desk_its_markers_and_their_own_student(room, scanned):
    first, second, _ = scanned[1]
    bo, stranger, own = invite(room, "Bo", entry=0), room.students, links(room.folder)
    for which in ("working", "1"):
        mine, other = (f"/{part}/script/{first}/{which}" for part in (PRECISION, "in-words.why"))
        assert room.teacher.get(f"/desk/marking{other}").mimetype == "image/jpeg"
        assert bo.client.get(bo.home + mine).mimetype == "image/jpeg"
        assert bo.client.get(bo.home + other).status_code == 404
        assert stranger.get(f"/desk/marking{mine}").status_code == 403
        assert stranger.get(f"{own[first].replace('sheet', 'marker')}/marking{mine}").status_code == 404
    assert bo.client.get(f"{bo.home}/{PRECISION}/script/{first}/2").status_code == 404
    for suffix in ("", "/read", "/contact"):
        text = bo.client.get(f"{bo.home}/{PRECISION}{suffix}?names=1").text
        text, pictures = re.subn('"data:image/png[^"]+', "", text)
        assert pictures and not re.search("Invented|s[0-9]x|names=", text)

    def has_print(response, kind, question=0, number=1):
        with open_store(room.folder) as store:
            places = script_pages(store, first)[number - 1].places
        box = next(x.box for x in places if (x.kind, x.question) == (kind, question))
        corners = (box.x + 1, box.y + 1, box.x + box.width - 1, box.y + box.height - 1)
        return Image.open(io.BytesIO(response.data)).crop([6 * x for x in corners]).getextrema()[0] < 180

    whole = f"/{PRECISION}/script/{first}/1?names=1"
    assert has_print(room.teacher.get(f"/desk/marking{whole}"), "name")
    assert not has_print(bo.client.get(bo.home + whole), "name")
    with open_store(room.folder) as store:
        shared = next(x for x in script_pages(store, first) if {3, 4} <= {y.question for y in x.places})
    cy = invite(room, "Cy", entry=3)
    page = cy.client.get(f"{cy.home}/in-words.why/script/{first}/1")
    assert [has_print(page, "question", x, shared.number) for x in (3, 4)] == [False, True]

    for action in ("open", "close"):
        room.desk(action)
        assert stranger.get(f"{own[first]}/script/1").status_code == 404
    room.desk("release")
    pictures = [stranger.get(f"{own[code]}/script/1").data for code in (first, second)]
    assert pictures[0] == room.teacher.get(f"/desk/marking{whole}").data != pictures[1]
    assert [stranger.get(f"{own[first]}/script/{n}").status_code for n in (0, 99)] == [404, 404]
    room.desk("withdraw")
    assert stranger.get(f"{own[first]}/script/1").status_code == 404


def test_readings_are_attributed_guarded_and_lapse_with_their_page(room, scanned):
    folder, wrote = scanned
    first, second, third = wrote
    bo, desk = invite(room, "Bo"), f"marking/{PRECISION}/read"
    address = f"{bo.home}/{PRECISION}/read"
    form = form_for(bo.client, address, first)
    assert bo.client.post(address, data=form | {"text": wrote[first]["Q1a"]}).status_code == 303
    assert (
        history(folder, first, "Q1a").events[-1].reason == "Read from the script by Bo, with the key in view."
    )
    assert "since you saw it" in words(room.desk(desk, 409, text="0.1", **form))
    assert results(folder, "Q1a")[first].verdict == "correct"

    unclear = form_for(bo.client, address, second) | {"text": "0.2 or 0.3"}
    assert "save it again" in words(room.desk(desk, 409, **unclear))
    room.desk(desk, unclear="0.2 or 0.3", **unclear)
    (group,) = [x for x in pending_groups(folder) if x.typed == "0.2 or 0.3"]
    assert group.picture.startswith(b"\x89PNG")
    assert "data:image/png" in room.teacher.get("/desk/review").text
    room.desk(desk, clear="", **form_for(bo.client, address, second))
    assert results(folder, "Q1a")[second].note == "This answer is handwritten."
    assert "nothing to undo" in words(room.desk(f"marking/{RECALL}/read/undo", 400))
    override(folder, third, "Q1a", 1, "Seen on paper.")
    assert "has set this mark" in words(
        room.desk(desk, 409, text="0.1", **form_for(bo.client, address, third))
    )

    # The same page is scanned afresh, with another answer on it.
    assert room.desk("imports/1/undo").status_code == 200
    page = next(x for x in scripts.export_pages(folder, folder / "again.pdf") if x.code == first)
    hand = page.hand(np.random.default_rng(1), 0.7)
    scripts.answer(hand, page, "Q1a", "0.002")
    (folder / "again.jpg").write_bytes(scripts.photograph(hand, Capture(dpi=150)))
    quizgen.scan(folder, folder / "again.jpg")
    assert results(folder, "Q1a")[first].note == "This answer is handwritten."


def screen(room, part, code):
    return room.teacher.get(f"/desk/marking/{part}/read", query_string={"sheet": code})


def offered(room, part, code):
    """What Space says, and then what each mistake's key says."""
    values = re.findall(r'name="says" value="([^"]+)" data-key', screen(room, part, code).text)
    return list(map(unescape, values))


def read(room, part, code, status=None, **fields):
    form = form_for(room.teacher, f"/desk/marking/{part}/read", code) | fields
    return room.desk(f"marking/{part}/read", *filter(None, [status]), **form)


def is_listed_to_read(room, part, code):
    return code not in re.findall(
        r"read\?sheet=(\w+)", room.teacher.get(f"/desk/marking/{part}/contact?read=1").text
    )


def verdicts(room, code, *labels):
    return [results(room.folder, label)[code].verdict for label in labels]


@pytest.fixture
def short_mistake(room, scanned):
    """A sheet, a mistaken precision as it is offered and a place shorter, and the F1 from the shorter."""
    for code in scanned[1]:
        recall = 0.987  # high, so that the F1 moves with the precision
        for mistake in offered(room, PRECISION, code)[1:]:
            short = round(float(mistake), 2)
            f1, unrounded = (2 * x * recall / (x + recall) for x in (short, float(mistake)))
            if abs(f1 - unrounded) > 0.0025:
                read(room, RECALL, code, text=str(recall))
                return code, mistake, str(short), f"{f1:.3f}"
    pytest.fail("no sheet has a mistake whose rounding matters")


def test_a_confirmed_reading_waits_again_if_a_later_mark_turns_on_its_digits(room, short_mistake):
    code, mistake, short, f1 = short_mistake
    read(room, PRECISION, code, says=mistake)
    assert history(room.folder, code, "Q1a").events[-1].reason.endswith("It was confirmed, not typed.")
    assert f"Q1a of sheet {code} waits to be read again" in words(read(room, F1, code, text=f1))
    assert verdicts(room, code, "Q1a") == ["review"] and mistake not in offered(room, PRECISION, code)
    assert "Type them" in words(read(room, PRECISION, code, 409, says=mistake))
    room.desk(f"marking/{F1}/read/undo")
    assert verdicts(room, code, "Q1a", "Q1c") == ["wrong", "review"]
    read(room, F1, code, text=f1)
    read(room, PRECISION, code, text=short)
    assert verdicts(room, code, "Q1a", "Q1c") == ["wrong", "follow_through"]


def test_a_student_who_shortens_every_number_loses_nothing_to_the_space_bar(room, scanned):
    reopened = 0
    for code in scanned[1]:
        with open_store(room.folder) as store:
            exact = [float(key.answer.numbers[0]) for key in one_sheet(store, code).questions[0].variant.keys]
        short = {PRECISION: round(exact[0], 2), RECALL: round(exact[1], 2)}
        for part in short:
            read(room, part, code, says=offered(room, part, code)[0])
        read(room, F1, code, text=f"{statistics.harmonic_mean(short.values()):.3f}")
        for part in (x for x in short if is_listed_to_read(room, x, code)):
            assert verdicts(room, code, "Q1a", "Q1b").count("review")
            read(room, part, code, text=str(short[part]))
            reopened += 1
        assert verdicts(room, code, "Q1a", "Q1b", "Q1c") == ["correct"] * 3
    assert reopened


def test_a_typed_reading_stands_whatever_follows_it(room, short_mistake):
    code, mistake, _, f1 = short_mistake
    read(room, PRECISION, code, text=mistake)
    read(room, F1, code, text=f1)
    assert verdicts(room, code, "Q1a") == ["wrong"] and not is_listed_to_read(room, PRECISION, code)


def test_a_confirmed_key_that_a_narrower_tolerance_fails_is_read_again(room, scanned):
    first, second, third = scanned[1]
    keys = {code: offered(room, PRECISION, code)[0] for code in scanned[1]}
    read(room, PRECISION, first, says=keys[first])
    read(room, PRECISION, second, text=keys[second])
    for label in ("Q1b", "Q1c", "Q2a", "Q4a"):
        override(room.folder, first, label, 0, "Not wanted here.")
    assert not quizgen.feedback(room.folder, formats=["md"], students=[first]).notices
    (notice,) = run_regrade(room.folder, Request(("Q1a",), tolerance="0.0000001"), apply=True).notices
    assert "own digits may still pass" in notice.message and notice.message.count("Q1a of") == 1
    assert [is_listed_to_read(room, PRECISION, code) for code in (first, second)] == [True, False]
    assert not offered(room, PRECISION, first)
    (notice,) = quizgen.feedback(room.folder, formats=["md"], students=[first]).notices
    assert "may rise once Q1a is read" in notice.message
    read(room, PRECISION, third, says=offered(room, PRECISION, third)[0])
    assert verdicts(room, third, "Q1a") == ["correct"]
    read(room, PRECISION, first, text=keys[first])
    assert verdicts(room, first, "Q1a") == ["wrong"] and not is_listed_to_read(room, PRECISION, first)


def test_readings_follow_an_accepted_answer_a_corrected_key_and_a_dropped_part(room, scanned, tmp_path):
    first, second, third = scanned[1]
    read(room, PRECISION, first, says=offered(room, PRECISION, first)[0])
    read(room, PRECISION, second, says=offered(room, PRECISION, second)[1])
    source = (TEMPLATES.parent / "question_bank" / "f1" / "f1-score.md").read_text(encoding="utf-8")
    (tmp_path / "f1-score.md").write_text(source.replace('"tp / (tp + fp)"', '"tp / (tp + 2 * fp)"'), "utf-8")
    for request, marks in [
        (Request(("Q1a",), accept="tp / (tp + fn)"), [1, 1]),
        (Request(corrected=tmp_path / "f1-score.md"), [0, 1]),
        (Request(("Q1a",), drop=True), [0, 0]),
    ]:
        run_regrade(room.folder, request, apply=True)
        assert [results(room.folder, "Q1a")[code].marks for code in (first, second)] == marks
        assert not any(is_listed_to_read(room, PRECISION, code) for code in (first, second))
    assert f"Read {PRECISION}" in words(room.teacher.get("/desk/marking"))
    read(room, PRECISION, third, text="0.2")
    read(room, RECALL, third, text="0.6")
    read(room, F1, third, text="0.3")
    assert results(room.folder, "Q1c")[third].verdict == "follow_through"


def test_a_part_that_others_build_on_is_read_even_if_it_has_a_mark(room, scanned):
    code, me = next(iter(scanned[1])), teacher(room)
    for part in (PRECISION, F1):
        me.open(part, sheet=code)
        me.save(marks="0.5")
    assert [is_listed_to_read(room, part, code) for part in (PRECISION, F1)] == [True, False]
    read(room, PRECISION, code, text="0.123")
    assert results(room.folder, "Q1a")[code].marks == 0.5 and not is_listed_to_read(room, PRECISION, code)


def test_a_wrong_answer_waits_for_the_unread_one_that_it_may_follow_from(room, scanned):
    code = next(iter(scanned[1]))
    override(room.folder, code, "Q1a", 0, "Plainly wrong.")
    read(room, RECALL, code, text="0.6")
    read(room, F1, code, text="0.3")
    waiting = results(room.folder, "Q1c")[code]
    assert waiting.marks is None and "Q1a, which nobody has read" in waiting.note
    override(room.folder, code, "Q1a", None, "To be read first.")
    read(room, PRECISION, code, text="0.2")
    assert verdicts(room, code, "Q1a", "Q1c") == ["wrong", "follow_through"]


def test_marks_outlast_a_rescan_but_wait_for_a_look_at_a_new_spare_page(room, scanned):
    folder, wrote = scanned
    code, me = next(iter(wrote)), teacher(room)

    def marks():
        return [results(folder, label)[code].marks for label in ("Q1a", "Q2a", "Q4a")]

    def scan(hand, name, **options):
        (folder / name).write_bytes(scripts.photograph(hand, Capture(dpi=150)))
        return " ".join(x.message for x in quizgen.scan(folder, folder / name, **options).graded.notices)

    read(room, PRECISION, code, text="0.123")
    read(room, "confusion-fill-matrix.matrix", code, text=wrote[code]["Q2a"])
    for part in (PRECISION, "in-words.why"):
        me.open(part, sheet=code)
        me.save(marks="0.5", comment=COMMENT)
    half = Fraction(1, 2)
    page = next(x for x in scripts.export_pages(folder, folder / "again.pdf") if x.code == code)
    scripts.answer(hand := page.hand(np.random.default_rng(1), 0.7), page, "Q1a", "0.123")
    assert "scanned twice" in scan(hand, "again.jpg") and marks() == [half, 2, half]

    (pdf,) = quizgen.export(folder, "spare-pages").paths
    for question, label in ((4, "Q4a"), (1, "Q1a")):
        hand = students.some_hand(students.print_page(pdf, 1)[0], (0, 0), np.random.default_rng(question))
        scripts.write(hand, "3 7 0.42", 40, 100)
        said = scan(hand, f"{question}.jpg", assign=[f"{question}.jpg={code}/Q{question}"])
        assert f"a new page for {label}, which had been read or marked" in said
    assert marks() == [None, 2, None]
    assert f"The mark was 0.5. The comment was: {COMMENT}" in unescape(
        words(me.open("in-words.why", sheet=code))
    )
    assert "mark it again" in words(read(room, PRECISION, code, text="0.123"))
    quizgen.undo_import(folder, 3)
    assert marks()[1:] == [2, half]
    assert "Q4a a scanned answer nothing" in words(room.desk("imports/1/undo"))
    assert marks() == [None, None, None]


def test_a_teachers_template_with_no_place_for_the_pages_is_named_with_its_cure(scanned, data, tmp_path):
    folder, code = scanned[0], next(iter(scanned[1]))
    own = shutil.copytree(data / "released-templates", tmp_path / "own")
    options = {"scripts": True, "formats": ("pdf", "html"), "templates": own, "students": [code]}
    notices = [x for x in quizgen.feedback(folder, **options).notices if x.file]
    assert [x.file for x in notices] == ["typst/feedback.typ", "html/feedback.html"]
    for notice in notices:
        above, end, below = (own / notice.file).read_text(encoding="utf-8").rpartition("{% endfor %}")
        (own / notice.file).write_text(f"{above}{end}\n{notice.message.partition(': ')[2]}{below}", "utf-8")
    written = quizgen.feedback(folder, **options)
    assert not any(x.file for x in written.notices)
    assert "data:image/jpeg" in (written.folder / f"{code}.html").read_text(encoding="utf-8")
    assert b"DCTDecode" in (written.folder / f"{code}.pdf").read_bytes()


def test_a_drawn_curve_is_offered_as_pictures_and_stored_exactly(tmp_path, place):
    folder = tmp_path / "exam"
    page = next(x for x in scripts.issue(folder, ["roc-draw"], 1, 3) if x.labels)
    (tmp_path / "1.jpg").write_bytes(
        scripts.photograph(page.hand(np.random.default_rng(1)), Capture(dpi=150))
    )
    quizgen.scan(folder, tmp_path / "1.jpg")
    with server.exam(place, folder, PrintOptions(), print) as running:
        room = Hall(folder, running, [])
        key, *mistakes = offered(room, "roc-draw.curve", page.code)
        pictures = re.findall(
            r'"likely">.*?<img src="([^"]+)', screen(room, "roc-draw.curve", page.code).text
        )
        assert len(set(pictures)) == 1 + len(mistakes) > 1
        read(room, "roc-draw.curve", page.code, says=key)
        run_regrade(folder, Request(("Q1a",), tolerance="0.0000001"), apply=True)
        assert "/" in key and verdicts(room, page.code, "Q1a") == ["correct"]

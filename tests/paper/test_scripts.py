import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import quizgen
from quizgen.api.add import add
from quizgen.api.scan import place_page
from quizgen.paper.scripts import reader
from quizgen.paper.scripts.pictures import answer_picture, page_picture, script_pages, working_picture
from quizgen.paper.scripts.places import A4, qr_code
from quizgen.paper.storage import loose_pages
from quizgen.store.database import open_store
from quizgen.store.recording import stored_answers
from quizgen.support.errors import QuizgenError
from tests.paper.simulator import exams, scripts, students
from tests.paper.simulator.devices import Capture

QUESTIONS = ["f1-score", "other-kinds", "in-words", "confusion-metrics", "roc-auc"]
RELEASED = Path(__file__).parents[1] / "data" / "released-templates"


class Script:
    """One student's script in a copy of the exam, with a hand over each page."""

    def __init__(self, folder, pages):
        self.folder, self.pages, self.code, self._hands = folder, pages, pages[0].code, {}

    def hand(self, page):
        if page.number not in self._hands:
            self._hands[page.number] = page.hand(np.random.default_rng(page.number), 0.7)
        return self._hands[page.number]

    def page_of(self, label):
        return next(page for page in self.pages if label in page.labels)

    def answer(self, label, text):
        scripts.answer(self.hand(self.page_of(label)), self.page_of(label), label, text)

    def picture(self, page, name="", **how):
        return self.save(self.hand(page), name or f"{page.number}.jpg", **how)

    def save(self, hand, name, **how):
        path = self.folder / name
        path.write_bytes(scripts.photograph(hand, Capture(dpi=150, **how)))
        return path

    def scan(self, *pages, **options):
        return quizgen.scan(self.folder, *map(self.picture, pages), **options)

    def read(self, function, *args):
        with open_store(self.folder) as store:
            return function(store, self.code, *args)

    def given(self):
        return {label: x.doubt or x.text for label, x in self.read(stored_answers).items() if x.is_given}

    def loose(self):
        with open_store(self.folder) as store:
            return loose_pages(store)


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts") / "exam"
    return folder, scripts.issue(folder, QUESTIONS, 2, 1)


@pytest.fixture(scope="module")
def scanned(printed, tmp_path_factory):
    script = copy_of(printed, tmp_path_factory.mktemp("scanned"))
    for label, text in {"Q1a": "0.25", "Q2b": "C", "Q2c": "A,E", "Q3a": "|12", "Q4a": "7"}.items():
        script.answer(label, text)
    scripts.write(script.hand(script.pages[0]), "ADA", 30, name_of(script).y + name_of(script).height / 2)
    assert scripts.work(script.hand(script.pages[0]), script.pages[0], 1)
    files = [script.picture(page, turn=91 * page.number) for page in reversed(script.pages)]
    assert not quizgen.scan(script.folder, *files).graded.problems
    return script


@pytest.fixture
def script(printed, tmp_path):
    return copy_of(printed, tmp_path)


def copy_of(printed, place):
    folder, pages = printed
    return Script(shutil.copytree(folder, place / "exam"), [x for x in pages if x.code == pages[0].code])


def name_of(script):
    return next(place.box for place in script.pages[0].places if place.kind == "name")


def grey(picture):
    return np.asarray(Image.open(io.BytesIO(picture)))


def assert_places_match_the_print(pages):
    """Each part's printed label lies in its strip, and each option's letter just after its square."""
    with closing(pypdfium2.PdfDocument(pages[0].pdf)) as document:
        assert len(document) == len(pages)
        for page in pages:
            text, height = document[page.position - 1].get_textpage(), document[0].get_height()
            assert f"{page.code}/{page.number}" in text.get_text_range()
            for place in page.places:
                x, y, width, tall = (getattr(place.box, n) * 72 / 25.4 for n in ("x", "y", "width", "height"))
                if place.kind == "part":
                    assert place.label in text.get_text_bounded(x, height - y - tall, x + width, height - y)
                elif place.symbol:
                    beside = text.get_text_bounded(x + width, height - y - tall, x + 2 * width, height - y)
                    assert beside.strip() == place.symbol
                elif place.kind == "box":
                    assert not text.get_text_bounded(
                        x + 3, height - y - tall + 3, x + width - 3, height - y - 3
                    )


def test_scripts_fill_whole_leaves_and_their_places_match_the_print(printed):
    pages = printed[1]
    assert [page.number for page in pages] == [1, 2, 3, 4] * 2
    assert not pages[3].labels
    assert sum(len(page.of("Q3a", "box")) for page in pages[:4]) == 4
    assert_places_match_the_print(pages)


@pytest.mark.parametrize("look", [{"paper": "letter", "large_print": True}, {"templates": RELEASED}])
def test_other_looks_and_the_released_templates_make_sound_scripts(script, look):
    pages = scripts.export_pages(script.folder, script.folder / "other.pdf", **look)
    assert_places_match_the_print(pages)
    script.pages = [page for page in pages if page.code == script.code]
    script.answer("Q2b", "B")
    script.answer("Q2d", "1")
    script.scan(*{script.page_of(x).number: script.page_of(x) for x in ("Q2b", "Q2d")}.values())
    given = {label: text for label, text in script.given().items() if "not been scanned" not in text}
    assert given == {"Q2b": "B", "Q2d": reader.HANDWRITTEN}


def test_templates_that_draw_no_box_are_refused(script, tmp_path):
    (tmp_path / "own" / "typst").mkdir(parents=True)
    style = (RELEASED / "typst" / "style.typ").read_text(encoding="utf-8")
    changed = style.replace("#let answer-box(width) =", "#let answer-box(width) = [....]\n//")
    (tmp_path / "own" / "typst" / "style.typ").write_text(changed, encoding="utf-8")
    with pytest.raises(QuizgenError, match="Q1a has no empty `rect`"):
        quizgen.export(script.folder, "scripts", templates=tmp_path / "own")
    assert not (script.folder / "scripts.pdf").exists()


def test_ticks_are_read_and_other_ink_waits_for_a_person(scanned):
    assert scanned.given() == {
        **dict.fromkeys(("Q1a", "Q3a", "Q4a"), reader.HANDWRITTEN),
        **dict.fromkeys(("Q1b", "Q1c"), reader.WORKING),
        "Q2b": "C",
        "Q2c": "A,E",
    }
    again = quizgen.scan(scanned.folder, scanned.folder / "1.jpg")
    assert (again.new_pages, again.known_pages) == (0, 1)


def test_pictures_show_the_part_and_hide_the_name(scanned):
    written, empty = (grey(scanned.read(answer_picture, x))[27:-27, 56:-56] for x in ("Q4a", "Q4b"))
    assert written.min() < 140 and empty.min() > 200
    assert grey(scanned.read(working_picture, 1)).shape[0] > 400
    first, box = scanned.read(script_pages)[0], name_of(scanned)
    rows = slice(round(6 * box.y) + 8, round(6 * (box.y + box.height)) - 8)
    with open_store(scanned.folder) as store:
        assert grey(page_picture(store, first))[rows].min() > 200
        assert grey(page_picture(store, first, named=True))[rows, 160:240].min() < 140
        assert len(page_picture(store, first, named=True)) < 120_000


def test_a_damaged_picture_is_found_when_it_is_read_and_stops_nothing_else(scanned, tmp_path):
    copy = Script(shutil.copytree(scanned.folder, tmp_path / "exam"), scanned.pages)
    key = copy.read(script_pages)[0].key
    with closing(sqlite3.connect(copy.folder / "exam.db")) as connection, connection:
        connection.execute("UPDATE pictures SET content = substr(content, 2) WHERE key = ?", (key,))
    assert not quizgen.grade(copy.folder).problems
    with pytest.raises(QuizgenError, match="damaged"):
        copy.read(answer_picture, "Q1a")


@pytest.mark.parametrize("slip", ["two", "crossed out", "ringed", "ruled out", "note", "hidden"])
def test_an_unclear_tick_waits_for_a_person(script, slip):
    label = "Q2b" if slip == "two" else "Q2c"
    page = script.page_of(label)
    hand, box = script.hand(page), page.of(label, "choice", "multiple")[1].box
    circle = box.x + box.width / 2, box.y + box.height / 2, box.width / 2
    hand.style = "tick"
    script.answer(label, "A,B" if slip in ("two", "crossed out") else "A")
    if slip == "crossed out":
        hand.cross_out(*circle)
    elif slip == "ringed":
        hand.ring(*circle)
    elif slip == "ruled out":
        hand.style = "cross"
        hand.mark(*circle)
    elif slip == "note":
        scripts.write(hand, "B 1", box.x + 45, circle[1])
    elif slip == "hidden":
        hand.cover(box.x - 1, box.y - 1, 6, 6)
    script.scan(page)
    assert script.read(stored_answers)[label].doubt


def test_a_missing_page_waits_and_a_doubled_one_is_compared_and_an_undo_takes_it_back(script):
    page = script.page_of("Q2b")
    script.answer("Q2c", "A")
    problems = script.scan(page).graded.problems
    assert [f"{script.code}/3" in x.message for x in problems].count(True) == 1
    assert "Page 3 of the script has not been scanned." in script.given().values()
    script.answer("Q2c", "D")
    second = quizgen.scan(script.folder, script.picture(page, "again.jpg")).graded
    assert any("scanned twice" in notice.message for notice in second.notices)
    assert script.read(stored_answers)["Q2c"].doubt
    quizgen.undo_import(script.folder, 2)
    assert script.given()["Q2c"] == "A"
    assert len(script.read(script_pages)) == 1


def test_a_page_with_no_readable_code_waits_to_be_placed(script):
    page, code = script.page_of("Q2b"), qr_code(A4)
    script.answer("Q2b", "D")
    script.hand(page).cover(code.x, code.y, code.width, code.height)
    assert "QR code cannot be read" in script.scan(page).graded.problems[0].message
    (loose,) = script.loose()
    with pytest.raises(QuizgenError, match="does not look like"):
        place_page(script.folder, loose.digest, f"{script.code}/3")
    place_page(script.folder, loose.digest, f"{script.code}/{page.number}")
    assert script.given()["Q2b"] == "D" and not script.loose()
    assert quizgen.scan(script.folder, script.folder / f"{page.number}.jpg").known_pages == 1
    quizgen.undo_import(script.folder, 2)
    assert script.loose() == [loose]


def test_extra_working_reaches_its_question(script):
    last = script.pages[-1]
    script.answer("Q2b", "A")
    scripts.answer(script.hand(last), last, "", "5")
    scripts.write(script.hand(last), "0.125", 40, 100)
    (pdf,) = quizgen.export(script.folder, "spare-pages").paths
    front, back = (
        students.some_hand(students.print_page(pdf, n)[0], (0, 0), np.random.default_rng(n)) for n in (1, 2)
    )
    scripts.write(front, "3 7 0.42", 40, 100)
    files = [
        script.save(front, "front.jpg"),
        script.save(back, "back.jpg"),
        *map(script.picture, script.pages),
    ]
    (problem,) = quizgen.scan(script.folder, *files).graded.problems
    assert (problem.file, len(script.loose())) == ("front.jpg", 1)
    assert {label[:2] for label in script.given()} == {"Q2", "Q5"}
    refused = quizgen.scan(script.folder, files[0], assign=[f"front.jpg={script.code}/Q9"])
    assert "no question 9" in refused.graded.problems[0].message
    quizgen.scan(script.folder, files[0], assign=[f"front.jpg={script.code}/Q1"])
    assert script.given()["Q1a"] == reader.WORKING and not script.loose()
    assert [len(grey(script.read(working_picture, n))) > 1782 for n in (1, 4, 5)] == [True, False, True]


def test_a_student_may_have_both_bubbles_and_a_script(script):
    sheet = exams.export_pages(script.folder, script.folder / "bubbles.pdf")[0]
    hand = students.some_hand(*sheet.on_paper(), np.random.default_rng(1), 0.8)
    hand.style, fields = "fill", {field.label: field for field in sheet.fields}
    for label, text in {"Q1a": "0.5", "Q2b": "A"}.items():
        students.fill_field(hand, fields[label], text)
    for label, text in {"Q1a": "0.5", "Q1b": "0.25", "Q2b": "B", "Q2c": "C"}.items():
        script.answer(label, text)
    files = [script.save(hand, "bubbles.jpg"), *map(script.picture, script.pages)]
    notices = quizgen.scan(script.folder, *files).graded.notices
    given = script.given()
    assert (given["Q1a"], given["Q1b"], given["Q2c"]) == ("0.5", reader.HANDWRITTEN, "C")
    assert "disagree" in given["Q2b"]
    assert not any("twice" in notice.message for notice in notices)


def test_a_late_student_gets_a_script(script):
    (path,) = add(script.folder, copies=1).answer_sheets
    assert path.name == "scripts-late.pdf"
    assert quizgen.scan(script.folder, path).new_pages == 4


def test_tables_and_grids_to_draw_on_wait_for_a_person(tmp_path):
    questions = ["confusion-fill-matrix", "roc-draw-two"]
    pages = scripts.issue(tmp_path / "exam", questions, 1, 1, "formula_sheet = true")
    script = Script(tmp_path / "exam", pages)
    assert len(script.page_of("Q1a").of("Q1a", "box")) == 4
    grids = [x.label for page in pages for x in page.places if x.kind == "box" and x.box.height > 40]
    assert len(grids) == 2
    script.answer("Q1a", "||7")
    script.scan(*(page for page in pages if page.labels))
    given = script.given()
    assert set(given) == {"Q1a", *grids}
    assert given["Q1a"] == reader.HANDWRITTEN

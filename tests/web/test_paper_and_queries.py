import re
from contextlib import closing
from html import unescape

import pypdfium2
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

import quizgen
from quizgen.api.review import history, override
from quizgen.cli.explanation import print_explanation
from quizgen.documents.options import PrintOptions
from quizgen.model.results import Item
from quizgen.reviewing.hand_marking import one_answer, save_mark
from quizgen.reviewing.rubrics import RubricEdit, change_rubric
from quizgen.store.database import open_store
from quizgen.web import server
from tests.web.hall import Hall, marked, server_process, words

MARKUP = '<script>x()</script> <b>b</b> #panic("p") ] [l](javascript:y) *s* $m$ << positives >> {z} | @r'
ITEM = "<img src=x onerror=y> #panic(1) ] {{ 7*7 }} @r"  # Markdown, as in a question file


@pytest.fixture
def hall(written_exam, place):
    with server.exam(place, written_exam, PrintOptions(), print) as running:
        yield Hall(written_exam, running, [])


def mark(hall, student, label="Q1b", **given):
    with open_store(hall.folder) as store:
        code = hall.code(student)
        save_mark(store, code, label, one_answer(store, code, label).version, **given)


def release(hall):
    for action in ("open", "close", "release"):
        hall.desk(action)


@pytest.fixture
def marked_hall(hall):
    with open_store(hall.folder) as store:
        edits = [RubricEdit("odd", ITEM, "-0.5"), RubricEdit("un_used-x", "Never ticked.", "-1")]
        change_rubric(store, Item(0, "why-not-accuracy", "why"), edits, apply=True)
        edits = [RubricEdit("method", "The right formula.", "0.5")]
        change_rubric(store, Item(0, "why-not-accuracy", "accuracy"), edits, apply=True)
    mark(hall, "s1", rubric=["missed", "odd"], comment=f"{MARKUP}\n# Second line", marker="Secret Marker")
    mark(hall, "s2", rubric=["missed", "better"])
    mark(hall, "s2", "Q1a", rubric=["method"])
    return hall


def plain(html):
    assert not re.search(r"<script>x|<b>b<|<img src=x|href=.javascript", html)
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())


def pdf_text(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in document).split())


def feedback_texts(hall, student):
    folder = quizgen.feedback(hall.folder, formats=["pdf", "md", "html"], students=[student]).folder
    stem = folder / hall.code(student)
    markdown, html = (stem.with_suffix(x).read_text(encoding="utf-8") for x in (".md", ".html"))
    pages = (MarkdownIt().render(markdown), html, hall.look(student).text)
    return [*map(plain, pages), pdf_text(stem.with_suffix(".pdf"))]


def test_every_form_of_feedback_has_the_items_comment_and_model_answer(marked_hall, capsys):
    release(marked_hall)
    print_explanation(quizgen.grade(marked_hall.folder).students[0], marked_hall.folder)
    for text in (*feedback_texts(marked_hall, "s1"), " ".join(capsys.readouterr().out.split())):
        for wanted in (MARKUP, "# Second line", ITEM, "none of the 50 sick patients"):
            assert wanted in text
        assert re.search(r"(?i)earned( \+1)?: Every sick|is missed\. Earned", text)
        assert re.search(r"(?i)missed( \+1)?: Names a|metric\. Missed", text)
        for hidden in ("Never ticked", "Secret Marker", "The right formula"):
            assert hidden not in text
    assert all("The right formula" in text for text in feedback_texts(marked_hall, "s2"))


def test_an_override_hides_the_ticks_and_its_reason_but_not_the_comment(marked_hall):
    override(marked_hall.folder, "s1", "Q1b", 3, "A private reason")
    release(marked_hall)
    page = words(marked_hall.look("s1"))
    assert "Second line" in page
    assert not re.search("Missed|private reason", page)


def test_the_longest_comment_is_printed_whole(hall):
    mark(hall, "s1", "Q1a", comment="\n".join(f"Line {n} of it." for n in range(300)))
    text = feedback_texts(hall, "s1")[-1]
    assert all(f"Line {n} of it." in text for n in range(300))


def test_the_report_and_the_key_show_the_rubric(marked_hall, tmp_path):
    report = plain(marked_hall.teacher.get("/desk/report").text.partition("</style>")[2])
    for row in ("high accuracy. 2 of 2", "suitable metric. 1 of 2", f"{ITEM} 1 of 2", "is missed. 0 of 2"):
        assert row in report
    quizgen.export(marked_hall.folder, "key", out=tmp_path / "key.pdf")
    key = pdf_text(tmp_path / "key.pdf")
    for wanted in (ITEM, "none of the 50 sick", "The right formula", "(un_used-x)", "[3]"):
        assert wanted in key
    assert ITEM in plain(marked_hall.teacher.get(f"/desk/scripts/{marked_hall.code('s1')}").text)


def ask(hall, student, text, part="Q1b"):
    return hall.students.post(hall.path(student) + "/queries", data={"part": part, "text": text}).status_code


def test_a_query_goes_to_the_desk_and_the_reply_comes_back(marked_hall):
    hall = marked_hall
    assert ask(hall, "s1", "Too soon") == 404
    release(hall)
    assert [ask(hall, "s1", text) for text in (MARKUP, MARKUP, "Another")] == [303, 303, 400]
    assert [ask(hall, "s3", "Absent"), ask(hall, "s2", " "), ask(hall, "s2", "x" * 2001)] == [404, 400, 400]
    assert ask(hall, "s2", "Which?", "Q9a") == 400
    assert "1 query awaits" in words(hall.teacher.get("/desk/"))
    assert MARKUP in plain(hall.teacher.get("/desk/queries").text)
    assert hall.students.get("/desk/queries").status_code == 403
    hall.desk("queries", query="1", reply=f"No: {MARKUP}")
    assert f"Your query {MARKUP} Your teacher’s reply No: {MARKUP}" in plain(hall.look("s1").text)
    assert "Your query" not in words(hall.look("s2"))
    assert "awaits" not in words(hall.teacher.get("/desk/"))
    assert ask(hall, "s1", "Another") == 303


def script_form(hall, student):
    page = hall.teacher.get(f"/desk/scripts?who={student}", follow_redirects=True).text
    return {name: unescape(value) for name, value in re.findall(r'name="(Q1.-\w+)" value="([^"]*)"', page)}


def type_in(hall, student, form, status=200, **boxes):
    typed = {name.replace("_", "-"): text for name, text in boxes.items()}
    return hall.desk(f"scripts/{hall.code(student)}", status, **form | typed)


def test_a_script_is_provisional_until_its_written_part_is_marked(hall):
    assert "count as absent" in words(type_in(hall, "s3", script_form(hall, "s3")))
    page = type_in(hall, "s3", script_form(hall, "s3"), Q1a_answer="19/20")
    assert "1 out of 4. Still waiting for a mark or for review: Q1b." in words(page)
    assert "3 out of 4" in words(type_in(hall, "s3", script_form(hall, "s3"), Q1b_items="13"))
    assert marked(hall.folder, "s3")["Q1b"].hand_mark.rubric == ("baseline", "better")
    type_in(hall, "s3", script_form(hall, "s3"), Q1a_answer="")
    assert marked(hall.folder, "s3")["Q1a"].verdict == "blank"
    quizgen.undo_import(hall.folder, 3)
    assert marked(hall.folder, "s3")["Q1a"].verdict == "correct"


def test_a_script_sent_unchanged_stores_nothing(marked_hall):
    before = history(marked_hall.folder, "s1")
    type_in(marked_hall, "s1", script_form(marked_hall, "s1"))
    assert history(marked_hall.folder, "s1") == before


def test_a_mark_beside_a_corrected_answer_stands(marked_hall):
    type_in(marked_hall, "s2", script_form(marked_hall, "s2"), Q1a_answer="0.35")
    assert marked(marked_hall.folder, "s2")["Q1a"].marks == 0.5


def test_a_refused_script_keeps_what_was_typed_and_stores_none_of_it(hall):
    form = script_form(hall, "s2")
    page = type_in(hall, "s2", form, 400, Q1a_answer="0.951", Q1b_items="7")
    assert 'value="0.951"' in page.text and "from 1 to 3" in page.text
    mark(hall, "s2", marks="2", marker="Ann")
    assert "has changed" in words(type_in(hall, "s2", form, 400, Q1b_items="1"))
    assert [part.marks for part in marked(hall.folder, "s2").values()] == [0, 2]
    type_in(hall, "s2", form, Q1a_answer="0.95")  # a box that was left alone undoes nobody's mark
    assert [part.marks for part in marked(hall.folder, "s2").values()] == [1, 2]


def test_scripts_are_typed_by_keyboard_alone(written_exam, browser):
    with server_process(written_exam) as (_, desk), browser.new_context() as context:
        page = context.new_page()
        page.goto(desk)
        page.goto(page.url + "scripts")
        expect(page.get_by_label("Sheet code")).to_be_focused()
        page.keyboard.type("s3\n")
        expect(page.get_by_label("Q1a Answer")).to_be_focused()
        page.keyboard.type("0.95\n12")
        for _ in range(2):
            page.keyboard.press("Tab")
        page.keyboard.type("Good.\n")
        expect(page.get_by_role("status")).to_contain_text("3 out of 4")
        expect(page.get_by_label("Sheet code")).to_be_focused()
    assert marked(written_exam, "s3")["Q1b"].hand_mark.comment == "Good."

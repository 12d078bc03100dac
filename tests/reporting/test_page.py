import json
import re
from dataclasses import replace

import pytest

from quizgen.bank.exam_file import load_exam
from quizgen.generation.assemble import Assembler
from quizgen.marking.mark import mark_sheet
from quizgen.model.exam import Student
from quizgen.model.submission import Response
from quizgen.reporting.page import report_page
from quizgen.reporting.statistics.summary import summarise
from tests.reporting.exams import Page, mistaken, right, write_exam

HOSTILE = """</title></style></svg><script>alert(1)</script><img src=x onerror="alert(1)">{{ 7*7 }}&amp;"""


def report_of(exam_file, students, answer, read_as=None):
    """`answer` gives what a student types, from their position, the part's name and its key."""
    exam = load_exam(exam_file)
    assembler = Assembler(exam, "seed")
    sheets = [assembler.sheet(Student(f"id-{n}", "Invented Name")) for n in range(students)]
    results = [
        mark_sheet(
            sheet, {label: Response(label, answer(n, part.name, key)) for label, part, key in sheet.parts()}
        )
        for n, sheet in enumerate(sheets)
    ]
    if read_as:
        results = [
            replace(result, parts=[replace(part, read_as=read_as) for part in result.parts])
            for result in results
        ]
    return report_page(exam, summarise(exam, results), {sheet.code: sheet for sheet in sheets}.get), sheets


def first_third_right(student, part, key):
    return right(key) if student < 10 else mistaken(key)


def nobody_gets_the_share(student, part, key):
    return mistaken(key) if part == "share" or student % 5 == 0 else right(key)


def test_the_page_states_what_happened(tmp_path):
    html, sheets = report_of(write_exam(tmp_path, "grades = { Pass = 50 }"), 30, first_third_right)
    page = Page(html)
    cases = sum(map(int, sheets[10].questions[0].variant.values.values()))
    assert "30 students sat" in page["header"]
    assert "Teach shares again The class earned 33% of the marks" in page["findings"]
    assert "“gave odds” 20 of 30 students made it in Q1a (Shares)" in page["findings"]
    assert f"Divide by all {cases} cases" in page["mistakes"]
    assert "Only the diagonal is useless." in page["mistakes"]
    assert "0 marks: 20 students. 3 marks: 10 students." in page["marks"]
    assert "Pass 50% 10 No grade 0% 20" in page["marks"]
    assert page.values("aria-label").count("Correct: 10; Wrong: 20.") == 3
    assert "no clear sign of a wrong key in the 3 parts" in page["keys"]
    assert "Cronbach’s alpha0.89" in page["reliability"]  # 2 * (1 - (4 + 1) / 9)


def test_a_doubted_key_comes_first_with_sheets_to_check(tmp_path):
    html, sheets = report_of(write_exam(tmp_path), 30, nobody_gets_the_share)
    page = Page(html)
    _, _, key = next(sheets[1].parts())
    assert page["findings"].startswith("What to do next Check the key of Q1a")
    assert "gave odds" not in page["findings"]
    row = rf"{sheets[1].code} Q1a {mistaken(key)} ≈ \S+ {float(key.answer.numbers[0]):.3f}"
    assert re.search(row, page["keys"])


def test_shuffled_and_pooled_parts_are_quoted_from_the_right_question(tmp_path):
    exam_file = write_exam(
        tmp_path, "shuffle = true", entries=['id = "curve"', 'pool = ["share", "share-again"]']
    )
    page = Page(report_of(exam_file, 30, first_third_right)[0])
    before, *pooled = page["parts"].split("Q2 Shares shares from a pool")
    assert "Q1 Reading a curve curves (a) How good is this?" in before
    assert len(pooled) == 2
    assert all("(a) What share of the" in text and "Too few students" in text for text in pooled)


@pytest.mark.parametrize("students", [1, 14])
def test_a_small_class_is_told_what_it_is_too_small_for(tmp_path, students):
    page = Page(report_of(write_exam(tmp_path), students, first_third_right)[0])
    assert all("class is too small" in page[section] for section in ("parts", "keys", "reliability"))
    assert (
        ("Too few students" in page["findings"]) == ("needs 5 students" in page["marks"]) == (students == 1)
    )


def test_a_class_with_full_marks(tmp_path):
    page = Page(report_of(write_exam(tmp_path), 20, lambda student, part, key: right(key))[0])
    assert "No topic, part or mistake stands out" in page["findings"]
    assert page["parts"].count("No spread of marks") == 3
    assert "Everybody has the same total" in page["reliability"]


def test_pending_answers_make_it_provisional(tmp_path):
    html, _ = report_of(
        write_exam(tmp_path), 20, lambda _, part, key: "1 or 2" if part == "passed" else right(key)
    )
    page = Page(html)
    assert "Provisional. 20 answers from 20 students await" in page["header"]
    assert "3 marks: 20 students (20 provisional)" in page["marks"]
    assert "needs 20 final totals, and there are 0" in page["reliability"]


def test_a_dropped_part(tmp_path):
    exam_file = write_exam(tmp_path, entries=['id = "share"\nparts.share.marks = 0', 'id = "curve"'])
    page = Page(report_of(exam_file, 30, nobody_gets_the_share)[0])
    assert page["parts"].count("Dropped") == 1
    assert "no clear sign of a wrong key in the 2 parts" in page["keys"]
    assert "gave odds" not in page["mistakes"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    text = json.dumps(HOSTILE + "W" * 60)
    settings = f"title = {text}\ncourse = {text}\ngrades = {{ {text} = 50 }}"
    exam_file = write_exam(tmp_path_factory.mktemp("awkward"), settings, HOSTILE + "W" * 60)
    return report_of(exam_file, 30, nobody_gets_the_share, read_as="<i>answer</i>" + "W" * 90)[0]


def test_html_in_titles_and_feedback_stays_text(awkward):
    page = Page(awkward)
    assert not {"script", "i"} & {tag for tag, _ in page.elements}
    assert page.values("onerror") == []
    assert all(HOSTILE in page[section] for section in ("header", "marks", "mistakes", "parts", "keys"))
    assert "<i>Odds</i>" in page["mistakes"]
    assert "<i>answer</i>" in page["keys"]


def test_the_page_stands_alone_and_names_nobody(awkward):
    page = Page(awkward)
    anchors = page.values("id")
    assert len(anchors) == len(set(anchors))
    assert set(page.values("href")) <= {"data:,", *(f"#{anchor}" for anchor in anchors)}
    assert {source.partition(";")[0] for source in page.values("src")} == {"data:image/svg+xml"}
    assert not any(text in awkward for text in ("url(", "@import", "Invented Name", "id-1"))
    charts = [attributes for tag, attributes in page.elements if tag == "svg"]
    assert all({"aria-label", "aria-labelledby", "aria-hidden"} & chart.keys() for chart in charts)


def test_nothing_overflows_a_phone_or_a_laptop(awkward, browser):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.set_content(awkward)
        for width in (320, 720, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width

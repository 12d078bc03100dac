"""`quizgen site` as a teacher runs it, and its pages as a student uses them."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import quizgen
from quizgen.bank.library import Library
from quizgen.kinds.context import reading_context
from quizgen.reading import Number, read_number
from tests.offline.trials import STUDENT

QUESTION = """+++
title = "Shares <b>"
topic = "sums"
difficulty = 1
[draw]
a = "{a}"
[parts.share]
ask = "What is << a >>/7?"
answer = "a / 7"
range = [0, 1]
mistakes.other = {{ answer = "a / 8", feedback = "You divided by eight." }}
[parts.twice]
ask = "And twice that?"
answer = "2 * share"
[parts.why]
kind = "written"
ask = "Why?"
marks = 2
model_answer = "Sevenths recur."
rubric.recur = {{ text = "Says that they recur.", marks = 1 }}
rubric.seven = {{ text = "Names seven.", marks = 1 }}
+++
There are << a >>.

## Solution

Divide by seven.
"""


def bank_of(folder, a="3"):
    (bank := folder / "bank").mkdir()
    (bank / "shares.md").write_text(QUESTION.format(a=a), encoding="utf-8")
    return bank


@pytest.fixture(scope="module")
def shares(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shares")
    return quizgen.site(out=folder / "my site #1", banks=[bank_of(folder)], topics=["sums"]).index


def published(folder, name="a"):
    """Returns the value that each variant of the site shows for a name."""
    texts = (x.read_text(encoding="utf-8") for x in Path(folder).glob("quizgen-files/questions/*/*.js"))
    return {int(re.search(rf"<samp>{name} = (\d+)<", text)[1]) for text in texts}


def issued(run, folder):
    return {int(x) for x in re.findall(r'"a": ?(\d+)', run("export", folder, "--format", "json").stdout)}


def test_it_never_has_an_exams_variants(run, tmp_path):
    bank_of(tmp_path, "integer(1, 6)")
    Path("quiz.toml").write_text(
        'title = "Quiz"\nbank = "bank"\n[[questions]]\nid = "shares"\n', encoding="utf-8"
    )
    run("generate", "quiz.toml", "--copies", 3, "--seed", 1, "--format", "md")
    assert "too few variants" in run("site", "quiz.toml", "--seed", 1, status=1).output
    assert "drawn apart" in run("site", "quiz.toml", "--avoid", "quiz", "--seed", 1).output
    assert published("site") == set(range(1, 7)) - issued(run, "quiz")
    Path("quiz.toml").write_text(
        Path("quiz.toml").read_text(encoding="utf-8") + "set = { a = 2 }\n", encoding="utf-8"
    )
    run("site", "quiz.toml", "--variants", 5, "--seed", 1)
    assert published("site") == {1, 3, 4, 5, 6}


def test_the_same_seed_gives_the_same_site_but_not_the_exams_numbers(run, tmp_path):
    text = QUESTION.format(a="integer(1000, 999999)").replace("range = [0, 1]\n", "")
    (bank_of(tmp_path) / "shares.md").write_text(text, encoding="utf-8")
    common = ("--bank", "bank", "--topic", "sums", "--seed", 1)
    run("generate", *common, "--questions", 1, "--copies", 5, "--format", "md", "-o", "quiz")
    for folder in ("one", "two"):
        run("site", *common, "-o", folder)
    assert Path("one/index.html").read_bytes() == Path("two/index.html").read_bytes()
    assert len(published("one")) == 20 and len(issued(run, "quiz")) == 5
    assert not published("one") & issued(run, "quiz")


def test_it_replaces_only_its_own_files(run, tmp_path, worked_exam):
    command = ("site", "--bank", bank_of(tmp_path, "integer(1, 6)"), "--topic", "sums")
    run(*command)
    Path("site/CNAME").write_text("kept", encoding="utf-8")
    run(*command, "--variants", 2)
    assert len(published("site")) == 2
    assert sorted(x.name for x in Path("site").iterdir()) == ["CNAME", "index.html", "quizgen-files"]
    Path("site/index.html").write_text("My course", encoding="utf-8")
    assert "it is kept" in run(*command, status=1).output
    assert Path("site/index.html").read_text(encoding="utf-8") == "My course"
    assert "must not be published" in run(*command, "-o", worked_exam, status=1).output
    assert "1 to 200" in run("site", "--variants", 0, status=1).output
    assert "no topic" in run("site", "--topic", "rock", "-o", "new", status=1).output


def test_templates_copied_from_the_release_still_work(visit, tmp_path, data):
    bank, templates = bank_of(tmp_path), data / "released-templates"
    site = quizgen.site(out=tmp_path / "site", banks=[bank], topics=["sums"], templates=templates)
    page = visit(site.index, "#/shares")
    page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_text("Sevenths recur")).to_be_visible()


READ = [
    "3/7",
    ".4286",
    "0,429",
    "42.9%",
    "42,9 %",
    "4.29e-1",
    "4.29×10⁻¹",
    "1 − 4/7",
    "√(9/49)",
    "-2^2 + 31/7",
]
READ += ["2(0.5)(3/7)", "exp(ln(3) - ln(7))", "2^3^2/1195", "0.43", "0.4", "0.375", "⅜", "1/(1+e^-2)", "0"]
UNREAD = [
    "idk",
    "1,040",
    "1/2e",
    "e^2pi",
    "3/0",
    "1 1/2",
    "0.4(2)",
    "log(3)",
    "42.9",
    "0.5 or 0.3",
    "9^9^9^9",
]
UNREAD += ["(" * 200, "constructor", "<img src=x onerror=alert(1)>", "3/7/2026", "max(3)", "1½"]


def test_what_it_reads_it_reads_as_grade_does_and_the_rest_is_never_wrong(visit, shares):
    jobs = [{"address": "#/shares/1", "trials": [[text, "", ""] for text in READ + UNREAD]}]
    shown = visit(shares).evaluate(f"(jobs) => {{ {STUDENT}; return answerAll(jobs); }}", jobs)
    verdicts = {text: parts[0]["verdict"] for text, parts in zip(READ + UNREAD, shown, strict=True)}
    assert {verdicts[text] for text in UNREAD} == {"review"}
    part = Library([shares.parents[1] / "bank"]).question("shares").parts[0]
    for text in READ:
        reading = read_number(text, reading_context(part))
        assert isinstance(reading, Number)
        assert verdicts[text] == ("correct" if abs(reading.value * 7 - 3) < 0.011 else "wrong"), text


def test_a_student_on_a_phone(visit, shares):
    page = visit(shares, viewport={"width": 360, "height": 740})
    page.get_by_role("link", name="Sums").click()
    expect(page.get_by_role("heading", level=1).first).to_contain_text("Shares <b>")
    expect(page.get_by_text("Divide by seven")).to_be_hidden()
    boxes, verdicts = page.locator(".box"), page.locator(".checked")
    boxes.nth(0).fill("3/7")
    page.get_by_role("button", name="Check").click()
    page.get_by_role("link", name="Topics").click()
    expect(page.get_by_text("Not started")).to_be_visible()  # one right part is not a right question
    page.go_back()
    expect(boxes.nth(0)).to_have_value("3/7")
    for at, text in enumerate(["0.375", "0.75", "They recur."]):
        boxes.nth(at).fill(text)
    page.get_by_role("button", name="Check").click()
    expect(verdicts.nth(0)).to_contain_text("You divided by eight")
    expect(verdicts.nth(1)).to_contain_text("may be the right step from your answer to (a)")
    boxes.nth(0).fill("0.429")
    boxes.nth(1).fill("0.857")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Divide by seven")).to_be_visible()
    page.get_by_label("Says that they recur").check()
    page.reload()
    expect(page.locator("#result")).to_contain_text("3 of 4")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_text("For an exam file").click()
    expect(page.locator(".names")).to_contain_text(re.compile('id = "shares".*twice.*a = 3', re.S))
    page.get_by_role("link", name="Topics").click()
    expect(page.get_by_text("0 of 1 right · recent score 75%")).to_be_visible()
    page.get_by_role("link", name="Practise what I missed").click()
    expect(boxes.nth(0)).to_have_value("")
    page.get_by_role("link", name="Topics").click()
    page.get_by_text("Progress is kept").click()
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_text("Not started")).to_be_visible()


@pytest.mark.parametrize("stored", ["{", json.dumps([None, 3])])
def test_damaged_progress_is_started_afresh(visit, shares, stored):
    page = visit(shares, "#/shares")
    page.evaluate("(text) => localStorage.setItem(localStorage.key(0), text)", stored)
    page.get_by_role("link", name="Skip", exact=True).click()
    page.get_by_role("button", name="Show the solution").click()
    page.get_by_role("link", name="Topics").click()
    expect(page.get_by_text("Worth another go")).to_be_visible()


def test_a_figure_loads_and_can_be_enlarged(visit, tmp_path):
    (tmp_path / "trees.toml").write_text('title = "T"\n[[questions]]\nid = "tree-follow"\n', encoding="utf-8")
    page = visit(quizgen.site(tmp_path / "trees.toml", tmp_path / "site", variants=1).index, "#/tree-follow")
    page.locator(".statement .enlarge").click()
    expect(page.locator("dialog img")).to_be_visible()
    assert page.locator(".statement img").evaluate("(figure) => figure.naturalWidth") > 0

import random
import re
from collections import Counter
from io import BytesIO
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt

from quizgen.documents.options import PrintOptions
from quizgen.store import practice as stored_practice
from quizgen.support.errors import QuizgenError
from quizgen.support.resources import QUESTION_BANK
from quizgen.web import server
from tests.documents.printing import pages
from tests.web.hall import words

QUESTION = """+++
title = "{title}"
topic = "sums"
[draw]
a = "integer(11, 99)"
[parts.double]
kind = "count"
ask = "What is twice that?"
answer = "2 * a"
mistakes.squared = {{ answer = "a * a", feedback = "That is its square." }}
+++
The number is << a >>.

## Solution

Add it to itself.
"""


@pytest.fixture
def app(tmp_path, place, data):
    (bank := tmp_path / "bank").mkdir()
    for name in ("one", "two", "three"):
        (bank / f"{name}.md").write_text(QUESTION.format(title=f"Sum {name}"), encoding="utf-8")
    return server.practice(
        place, [bank, data / "document-bank"], PrintOptions(), tmp_path / "new" / "p.db", print
    )


def answer(client, work, path="/practice/one/1", **form):
    number = int(re.search(r"The number is (\d+)", client.get(path).text)[1])
    return words(client.post(path, data={"Q1a": work(number), **form}, follow_redirects=True))


def test_a_mistake_is_named_before_the_solution_is_shown(app):
    client = app.test_client()
    page = answer(client, lambda a: a * a)
    assert "That is its square." in page and "Add it to itself" not in page
    page = answer(client, lambda a: f"2*{a}")
    assert "All correct" in page and "Add it to itself" in page


def test_a_variant_that_fails_an_invariant_is_not_shown(app, tmp_path):
    text = QUESTION.format(title="Sum one").replace("[draw]", 'invariants = ["double == a"]\n[draw]')
    (tmp_path / "bank" / "one.md").write_text(text, encoding="utf-8")
    page = words(app.test_client().get("/practice/one/1"))
    assert "does not hold" in page and "The number is" not in page


def test_only_the_first_readable_try_counts_and_only_for_that_browser(app):
    first, second = app.test_client(), app.test_client()
    answer(first, lambda a: a * a)
    answer(first, lambda a: 2 * a)
    assert "Unclear" in answer(second, lambda a: "1 or 2")
    answer(second, lambda a: 2 * a)
    assert "0 of 3 right · recent score 0%" in words(first.get("/"))
    assert "1 of 3 right · recent score 100%" in words(second.get("/"))
    assert "recent score" not in words(first.post("/forget", follow_redirects=True))
    assert "recent score" in words(second.get("/"))


def test_what_was_missed_comes_up_more_until_it_is_got_right(app):
    client = app.test_client()
    answer(client, lambda a: "", reveal="1")
    answer(client, lambda a: 2 * a, "/practice/two/1")
    random.seed(1)
    offered = Counter(client.get("/next?topic=sums").location.split("/")[2] for _ in range(100))
    assert offered["one"] > offered["three"] > offered["two"] > 0
    assert client.get("/next?missed=1&after=one").location.startswith("/practice/one/")
    answer(client, lambda a: 2 * a, "/practice/one/2")
    assert client.get("/next?missed=1").location == "/"


def test_each_question_is_fresh_and_a_reload_keeps_it(app):
    client = app.test_client()
    paths = [client.get("/next?question=one").location for _ in range(6)]
    assert len({words(client.get(path)) for path in paths}) > 1
    assert client.get(paths[0]).text == client.get(paths[0]).text


def test_checking_works_without_cookies(app):
    assert "All correct" in answer(app.test_client(use_cookies=False), lambda a: 2 * a)


def test_progress_is_bounded(app, tmp_path, monkeypatch):
    monkeypatch.setattr(stored_practice, "MAX_PER_BROWSER", 2)
    monkeypatch.setattr(stored_practice, "MAX_IN_ALL", 3)
    counts = []
    for client in (app.test_client(), app.test_client()):
        for seed in range(4 - 2 * len(counts)):
            answer(client, str, f"/practice/one/{seed}")
        with stored_practice.open_progress(tmp_path / "new" / "p.db") as connection:
            counts.append(connection.execute("SELECT count(*) FROM attempts").fetchone()[0])
    assert counts == [2, 3]


def test_a_sheet_downloads_with_its_solutions(app):
    client = app.test_client()
    pdf = pages(client.get("/download?topic=sums&questions=2&format=pdf").data)
    assert "twice that" in pdf[0] and "Add it to" not in pdf[0] and "Add it to" in pdf[-1]
    markdown = client.get("/download?topic=layout&questions=3&format=md").text
    assert "Divide the part" in markdown and "figures/" not in markdown
    assert '<img src="data:image/png;base64,iVBOR' in MarkdownIt().render(markdown)
    with ZipFile(BytesIO(client.get("/download?topic=layout&questions=3&format=zip").data)) as archive:
        linked = set(re.findall(r"\]\((figures/.*?)\)", archive.read("practice.md").decode()))
        assert linked and linked == set(archive.namelist()) - {"practice.md"}


def test_a_pages_downloads_are_one_sheet_with_every_ticked_topic(app):
    client = app.test_client()
    seed, other = (re.search(r'name="seed" value="(\w+)"', client.get("/").text)[1] for _ in range(2))
    address = f"/download?topic=sums&topic=f1&topic=roc&topic=sums&questions=2&seed={seed}"
    markdown = client.get(f"{address}&format=md").text
    pdf = " ".join(pages(client.get(f"{address}&format=pdf").data))
    assert seed != other and "Question 3" in markdown and "Question 4" not in markdown
    assert re.search(r"The number is \d+", markdown)[0] in pdf
    assert re.search(r"code:\*\* (\S+)", markdown, re.IGNORECASE)[1] in pdf


def test_the_standard_mix_repeats_no_question(app):
    markdown = app.test_client().get("/download?questions=6&format=md&seed=1").text
    assert len(set(re.findall(r"## Question \d+: (.*)", markdown))) == 6


def f1(app, client, seed, right, **form):
    """Answers so many parts of f1-score with their keys."""
    parts = list(app.extensions["practice"].sheet("f1-score", seed).parts())[:right]
    keys = {label: key.answer.exact for label, _, key in parts}
    return words(client.post(f"/practice/f1-score/{seed}", data=keys | form, follow_redirects=True))


def is_missed(client):
    return client.get("/next?missed=1").location != "/"


def test_an_unfinished_question_is_not_right_and_clears_no_miss(app):
    client = app.test_client()
    client.get("/")
    f1(app, client, "1", 1)
    home = words(client.get("/"))
    assert re.search(r"0 of \d+ right · recent score [1-9]\d%", home) and not is_missed(client)
    f1(app, client, "2", 0, reveal="1")
    f1(app, client, "3", 1)
    assert is_missed(client)
    f1(app, client, "1", None)  # begun first, but finished last
    assert not is_missed(client)


def test_giving_up_with_an_unreadable_answer_is_a_miss(app):
    answer(client := app.test_client(), lambda a: "idk", reveal="1")
    assert is_missed(client)


def test_mending_an_old_miss_does_not_bring_it_back(app):
    client = app.test_client()
    answer(client, lambda a: a * a)
    answer(client, lambda a: 2 * a, "/practice/one/2")
    answer(client, lambda a: 2 * a)
    assert not is_missed(client)


def test_notes_name_parts_as_the_page_does(app):
    (client := app.test_client()).get("/")
    page = f1(app, client, "1", 0, Q1a="0.31", Q1b="0.47", Q1c="0.3736")
    assert "your answer to (a) and (b)" in page and "Q1" not in page


def test_released_progress_counts_but_is_not_marked_against_new_numbers(app, tmp_path):
    old = (
        '{"question":"one","seed":"1","answers":{"Q1a":"4321"},"first_tries":{"Q1a":[1.0,1.0]},'
        '"revealed":true}'
    )
    with stored_practice.open_progress(tmp_path / "new" / "p.db") as connection:
        connection.execute("INSERT INTO attempts VALUES (1, 'b', 'one', '1', ?)", (old,))
    (client := app.test_client()).set_cookie("quizgen_practice", "b")
    assert "1 of 3 right · recent score 100%" in words(client.get("/"))
    page = words(client.get("/practice/one/1"))
    assert "may have changed" in page and "4321" in page and "0 of 1" not in page
    assert "may have changed" not in answer(client, lambda a: a * a)
    assert "0 of 3 right · recent score 50%" in words(client.get("/"))


def test_answers_are_not_marked_against_a_changed_question(app, tmp_path, place):
    answer(client := app.test_client(), lambda a: 2 * a)
    text = QUESTION.format(title="Sum one").replace("11, 99", "111, 999")
    (tmp_path / "bank" / "one.md").write_text(text, encoding="utf-8")
    later = server.practice(place, [tmp_path / "bank"], PrintOptions(), tmp_path / "new" / "p.db", print)
    (back := later.test_client()).set_cookie("quizgen_practice", client.get_cookie("quizgen_practice").value)
    page = words(back.get("/practice/one/1"))
    assert "may have changed" in page and "Add it to itself" not in page


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/next?topic=none", 404),
        ("/next?question=none", 404),
        ("/practice/one/NOT-A-SEED", 404),
        ("/download?questions=21", 400),
        ("/download?format=exe", 400),
        ("/download?topic=<b>", 400),
    ],
)
def test_a_wrong_address_is_explained(app, path, status):
    response = app.test_client().get(path, follow_redirects=True)
    assert response.status_code == status and "<b>" not in response.text


def test_own_templates_replace_pages_and_styles(tmp_path, place):
    (own := tmp_path / "own" / "web" / "static").mkdir(parents=True)
    (own / "site.css").write_text("body { color: red }", encoding="utf-8")
    (own.parent / "base.html").write_text("Our course {% block main %}{% endblock %}", encoding="utf-8")
    client = server.practice(
        place, [], PrintOptions(tmp_path / "own"), tmp_path / "p.db", print
    ).test_client()
    assert client.get("/").text.startswith("Our course")
    assert client.get("/static/site.css").text == "body { color: red }"


def test_progress_is_never_written_into_another_database(place, worked_exam):
    before = (worked_exam / "exam.db").read_bytes()
    with pytest.raises(QuizgenError, match="something other than practice"):
        server.practice(place, [], PrintOptions(), worked_exam / "exam.db", print)
    assert (worked_exam / "exam.db").read_bytes() == before


def test_every_question_in_the_bank_can_be_practised(tmp_path, place):
    app = server.practice(place, [], PrintOptions(), tmp_path / "p.db", print)
    client, offered = app.test_client(), app.extensions["practice"]
    assert set(offered.questions) == {path.stem for path in QUESTION_BANK.glob("*/*.md")}
    for question in offered.questions:
        path = f"/practice/{question}/1"
        parts = list(offered.sheet(question, "1").parts())
        keys = {label: "My words." if part.rubric else key.answer.exact for label, part, key in parts}
        boxes = re.findall(r'<(?:input|textarea) [^>]*name="(\w+)"', client.get(path).text)
        assert set(boxes) == set(keys), question
        solved = client.post(path, data=keys, follow_redirects=True).text
        if ticks := {label: [x.name for x in part.rubric] for label, part, _ in parts if part.rubric}:
            solved = client.post(f"{path}/ticks", data=ticks, follow_redirects=True).text
        assert "All correct" in solved and ("Model answer" if ticks else "Worked solution") in solved, (
            question
        )

import pytest

import quizgen
from quizgen.documents.options import PrintOptions
from quizgen.online import timing
from quizgen.web import server
from tests.web.hall import Hall


@pytest.fixture
def place():
    with server.listening("127.0.0.1", 0, None) as place:
        yield place


@pytest.fixture
def waiting_hall(worked_exam, place):
    warnings = []
    with server.exam(place, worked_exam, PrintOptions(), warnings.append) as running:
        yield Hall(worked_exam, running, warnings)


@pytest.fixture
def hall(waiting_hall):
    waiting_hall.desk("open")
    return waiting_hall


@pytest.fixture
def wait(monkeypatch):
    """Stops the exam's clock, and moves it on by so many minutes."""
    now = [timing.clock()]
    monkeypatch.setattr(timing, "clock", lambda: now[0])

    def wait(minutes):
        now[0] += 60 * minutes

    return wait


@pytest.fixture
def every_kind_exam(tmp_path, data):
    exam_file = tmp_path / "kinds.toml"
    exam_file.write_text('title = "Kinds"\n[[questions]]\nid = "every-kind"\n', encoding="utf-8")
    roster, banks = data / "class-files" / "roster.csv", [data / "document-bank"]
    return quizgen.generate(
        exam_file, tmp_path / "kinds", roster=roster, banks=banks, seed=1, formats=()
    ).folder


@pytest.fixture
def person(browser):
    """Opens a page in a browser profile of its own. A script error or a blocked resource fails the test."""
    contexts, faults = [], []

    def person(address, **options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        context.on("dialog", lambda dialog: dialog.accept())
        page = context.new_page()
        page.goto(address)
        return page

    yield person
    for context in contexts:
        context.close()
    assert faults == []

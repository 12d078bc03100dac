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

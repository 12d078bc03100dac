import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import quizgen
from quizgen.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command line in an empty folder. A traceback fails the test, as does another exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def worked_exam(tmp_path, data):
    """The folder of tests/data/exam.toml, issued to the four students of class-files/roster.csv."""
    roster = data / "class-files" / "roster.csv"
    return quizgen.generate(data / "exam.toml", tmp_path / "worked", roster=roster, seed=1, formats=()).folder


@pytest.fixture(scope="session")
def browser():
    """A real Chromium. CI sets QUIZGEN_REQUIRE_BROWSER, so that these tests cannot be skipped there."""
    names = (os.environ.get("QUIZGEN_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        reason = "needs Chromium: install it, or set QUIZGEN_CHROMIUM to its path"
        (pytest.fail if os.environ.get("QUIZGEN_REQUIRE_BROWSER") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def written_exam(tmp_path, data):
    """An exam of why-not-accuracy.md for s1 to s3. s1 has Q1a right and s2 wrong; both wrote in Q1b."""
    folder = tmp_path / "course"
    folder.mkdir()
    shutil.copy(data / "why-not-accuracy.md", folder)
    entry = 'id = "why-not-accuracy"\nset = { positives = 50, negatives = 950 }'
    (folder / "exam.toml").write_text(f'title = "Quiz"\nbank = "."\n[[questions]]\n{entry}\n')
    (folder / "roster.csv").write_text("id,name\ns1,Ada One\ns2,Ben Two\ns3,Cy Three\n")
    (folder / "answers.csv").write_text("student,Q1a,Q1b\ns1,0.95,It misses the sick.\ns2,0.3,No idea.\n")
    roster = folder / "roster.csv"
    exam = quizgen.generate(folder / "exam.toml", folder / "quiz", roster=roster, seed=1, formats=())
    quizgen.grade(exam.folder, folder / "answers.csv")
    return exam.folder

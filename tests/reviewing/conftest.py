import pytest

from tests.reviewing.course import PINNED, Course


@pytest.fixture
def course(run):
    return Course(run)


@pytest.fixture
def pinned(run):
    """Everyone has a = 20 and b = 60, so the share is 0.25."""
    return Course(run, PINNED)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("quizgen.cli.console.is_interactive", lambda: True)

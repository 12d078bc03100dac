from pathlib import Path

import pytest

import quizgen

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="session")
def issue(tmp_path_factory):
    """Issues copies of an exam, given the ids of its questions or the tables of its file."""

    def issue(*questions, copies=2, title="Test"):
        folder = tmp_path_factory.mktemp("lms")
        banks = [(DATA / name).as_posix() for name in ("lms-bank", "document-bank")]
        tables = "".join(f"[[questions]]\n{x if '=' in x else f'id = {x!r}'}\n" for x in questions)
        (folder / "exam.toml").write_text(f"title = {title!r}\nbank = {banks}\n{tables}", encoding="utf-8")
        return quizgen.generate(
            folder / "exam.toml", folder / "exam", copies=copies, seed=6, formats=()
        ).folder

    return issue


@pytest.fixture(scope="session")
def whole_bank(issue):
    return issue(*(question.id for question in quizgen.list_questions()), copies=1)


@pytest.fixture(scope="session")
def awkward(issue):
    return issue("awkward", "every-kind", title="Maths / <ML> & more")

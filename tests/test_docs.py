"""Follows the manual as a reader would."""

import re
import shlex
from pathlib import Path

import click
import pytest

from quizgen.bank.exam_file import load_exam
from quizgen.cli import main
from scripts.reference import PAGES

ROOT = Path(__file__).parents[1]
ALL_PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"(?:Save this as `(?P<file>[^`]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>.*?)^```$", re.S | re.M
)
COMMAND = re.compile(r"^(?:\$ )?quizgen (.*)$", re.M)


def blocks(page):
    return list(BLOCK.finditer(page.read_text(encoding="utf-8")))


def page_name(page):
    return page.name


@pytest.mark.parametrize(
    "page", [page for page in ALL_PAGES if "\n$ quizgen" in page.read_text("utf-8")], ids=page_name
)
def test_a_pages_session_runs(run, page):
    """Files to save, commands after a $ and Python, in their order, in one folder."""
    for block in blocks(page):
        if block["file"]:
            Path(block["file"]).parent.mkdir(exist_ok=True)
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
        elif block["language"] == "console":
            for line in COMMAND.findall(block["text"]):
                run(*shlex.split(line, comments=True))
        elif block["language"] == "python":
            exec(block["text"], {})  # noqa: S102
    assert list(Path().rglob("exam.db"))


@pytest.mark.parametrize("page", ALL_PAGES, ids=page_name)
def test_every_command_and_flag_that_a_page_shows_exists(page):
    for line in (line for block in blocks(page) for line in COMMAND.findall(block["text"])):
        name, *words = line.partition("#")[0].split()
        command = main.get_command(click.Context(main), name)
        assert command, line
        known = {
            flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)
        }
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", " ".join(words))) <= known, line


@pytest.mark.parametrize("page", ALL_PAGES, ids=page_name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_exam_files_in_the_manual_load(tmp_path):
    counts = []
    for block in (x for x in blocks(ROOT / "docs" / "exams.md") if x["language"] == "toml"):
        (tmp_path / "exam.toml").write_text(block["text"], encoding="utf-8")
        counts.append(sum(entry.count for entry in load_exam(tmp_path / "exam.toml").entries))
    assert counts == [3, 1, 3]


@pytest.mark.parametrize("name", PAGES)
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == PAGES[name](), (
        "run python scripts/reference.py"
    )

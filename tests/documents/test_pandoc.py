"""The whole bank's Markdown, through a real pandoc and as GitHub reads it."""

import os
import re
import shutil
import subprocess
from html import unescape
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt

from quizgen.bank.library import Library
from quizgen.documents.printer import Printer
from quizgen.generation.assemble import Assembler
from quizgen.model.exam import Entry, Exam, Paper

MATHS = re.compile(r"(?<!\\)(?:\$\$.+?\$\$|\$.+?\$)", re.DOTALL)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    """A file with a sheet of every question and then its solutions, beside its figures."""
    folder, library = tmp_path_factory.mktemp("markdown"), Library([])
    exam = Exam(Paper("Bank"), tuple(Entry((library.question(x.id),)) for x in library.summaries()))
    (folder / "figures").mkdir()
    for name, content in Printer(exam).files(Assembler(exam, "seed").sheet(None), ["md"]).files.items():
        if name.endswith(".md"):
            with (folder / "bank.md").open("ab") as file:
                file.write(content + b"\n")
        else:
            (folder / name.partition("/")[2]).write_bytes(content)
    return folder / "bank.md"


def test_the_manuals_command_gives_word_every_formula_and_figure(bank):
    if not (shutil.which("pandoc") and shutil.which("rsvg-convert")):
        stop = pytest.fail if os.environ.get("QUIZGEN_REQUIRE_PANDOC") else pytest.skip
        stop("needs pandoc and rsvg-convert: install them")
    command = ["pandoc", "-f", "gfm+tex_math_dollars", bank.name, "-o", "bank.docx"]
    run = subprocess.run(command, cwd=bank.parent, capture_output=True, encoding="utf-8", check=True)
    assert run.stderr == ""
    with ZipFile(bank.with_suffix(".docx")) as word:
        document = word.read("word/document.xml").decode()
    markdown = bank.read_text(encoding="utf-8")
    assert document.count("<m:oMath>") == len(MATHS.findall(markdown)) > 500
    assert document.count("<w:drawing>") == markdown.count("](figures/") > 10
    assert not re.findall(r".{0,30}(?:`|\\[a-zA-Z]).{0,30}", re.sub("<.*?>", "", document))


def test_no_formula_changes_when_it_is_read_as_markdown_first(bank):
    markdown = bank.read_text(encoding="utf-8")
    html = unescape(MarkdownIt("commonmark").enable("table").render(markdown))
    meant = [re.sub(r"\\\\(?=\n|\\ )", r"\\", x).split() for x in MATHS.findall(markdown)]
    assert [x.split() for x in MATHS.findall(html)] == meant

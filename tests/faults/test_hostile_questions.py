"""A bad question file is refused by `generate`, which names it and leaves nothing behind.

tests/formula and tests/bank have the limits on single formulas and fields.
"""

import gzip
import io
from itertools import count
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from tests.questions import ONE_PART, question_text

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><image href="../decoy.png"/></svg>'
DRAWN = '[draw]\nn = "integer(1, 9999)"\n'


def picture(size, kind="PNG", mode="RGB"):
    Image.new(mode, size, "red").save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.fixture
def generate(run, tmp_path):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "dot.png").write_bytes(picture((8, 8)))
    (tmp_path / "decoy.png").write_bytes(picture((8, 8)))
    (tmp_path / "decoy.txt").write_text("DECOY", encoding="utf-8")
    (tmp_path / "exam.toml").write_text('bank = "bank"\n[[questions]]\nid = "q"', encoding="utf-8")

    def generate(front=ONE_PART, body="Body.", formats="md", status=1, name="q.md"):
        Path("bank", name).write_text(question_text(front, body), encoding="utf-8")
        result = run("generate", "exam.toml", "--format", formats, "-o", "out", status=status)
        assert bool(list(tmp_path.glob("*out*"))) == (status == 0)
        return result.stderr

    return generate


def loop(times, body):
    return f"<% for a in range({times}) %>{body}<% endfor %>"


def many_parts(ask):
    return "".join(f'[parts.p{number}]\nask = "{ask}"\nanswer = "1"\n' for number in range(20))


CASES = {
    "a rule that never holds": (f'require = ["n < 0"]\n{DRAWN}{ONE_PART}', "", "no usable variant"),
    "a circle": (f'[let]\na = "b"\nb = "a"\n{ONE_PART}', "", "Break the circle"),
    "an endless key": ("data" + ".a" * 40_000 + f" = 1\n{ONE_PART}", "", "nested too deeply"),
    "an endless quoted key": ("data" + '."a"' * 20_000 + f" = 1\n{ONE_PART}", "", "nested too deeply"),
    "a deep list": (f"[data]\na = {'[' * 200}{']' * 200}\n{ONE_PART}", "", "nested too deeply"),
    "a huge file": (ONE_PART, "<< 1 >>" * 20_000, "larger than 100,000 bytes"),
    "a loop of statements": (ONE_PART, loop(9999, "<% set b = a %>" * 500), "steps"),
    "many long texts": (many_parts(loop(99, "word " * 100)), "", "grows past"),
    "endless maths": (ONE_PART, loop(9999, "$x$ "), "pieces of maths"),
    "one picture, many times": (ONE_PART, loop(999, "![A dot](dot.png)"), "at most 40 pictures"),
    "an include in a story": (
        f"[data]\nt = \"<% include '../decoy.txt' %>\"\n{ONE_PART}",
        "<< t >>",
        "include",
    ),
    "internals in a story": (f'[data]\nt = "<< t.__class__ >>"\n{ONE_PART}', "<< t >>", "__class__"),
    "the sandbox's own hook": (ONE_PART, "<< _run >>", "cannot be used"),
    "a picture with a made-up path": (ONE_PART, "![A](<< '../decoy' ~ '.png' >>)", "out in full"),
    "a picture with an overlong name": (ONE_PART, f"![A]({'a' * 290}.png)", "does not exist"),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_refused_by_name(generate, case):
    front, body, words = CASES[case]
    message = generate(front, body)
    assert "q.md" in message
    assert words in message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("![A][r]\n\n[r]: ../decoy.png", "not part of the exam"),
        ("![A](<../decoy.png>)", "not part of the exam"),
        (r"$\input{../decoy.txt}$", "cannot be printed"),
        (r"$\def\a{\a\a}\a$", "cannot be printed"),
        pytest.param("|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "|a|\n" * 200, "5,000 cells", id="table"),
    ],
)
def test_markdown_and_maths_reach_no_file_and_do_not_grow(generate, body, words):
    assert words in generate(body=body, formats="pdf")


def test_typst_and_html_in_a_question_are_only_words(generate):
    generate(body='#read("/../decoy.txt") <img src="../decoy.png">', formats="pdf,html", status=0)
    with pypdfium2.PdfDocument(next(Path("out", "sheets").glob("*.pdf"))) as pdf:
        assert "#read(" in pdf[0].get_textpage().get_text_range()
    assert "<img" not in next(Path("out", "sheets").glob("*.html")).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("packed.svg", lambda: gzip.compress(SVG) + b"<svg", "not really a .svg"),
        ("wide.svg", lambda: SVG.decode().encode("utf-16-le") + b"<svg", "not really a .svg"),
        ("vast.png", lambda: picture((8000, 8000), mode="1"), "million pixels"),
    ],
)
def test_a_picture_cannot_hide_what_it_holds(generate, name, content, words):
    Path("bank", name).write_bytes(content())
    assert words in generate(body=f"![A]({name})")


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_an_honest_picture_is_printed(generate, kind):
    Path("bank", f"red.{kind}").write_bytes(picture((60, 40), kind))
    generate(body=f"![A red box](red.{kind})", formats="pdf", status=0)
    with pypdfium2.PdfDocument(next(Path("out", "sheets").glob("*.pdf"))) as pdf:
        pixels = pdf[0].render(rev_byteorder=True).to_numpy()
        assert ((pixels[..., 0] > 240) & (pixels[..., 1] < 20)).sum() > 2_000


@pytest.mark.parametrize(
    ("name", "target", "words"),
    [("other.md", "../decoy.txt", "outside the bank"), ("circle.png", "circle.png", "does not exist")],
)
def test_links_lead_nowhere(generate, name, target, words):
    try:
        Path("bank", name).symlink_to(target)
    except OSError:
        pytest.skip("this account cannot make links")
    assert words in generate(body="![A](circle.png)")


@pytest.fixture
def slow_machine(monkeypatch):
    """A second passes between any two looks at the processor's clock."""
    monkeypatch.setattr("time.thread_time", count(1).__next__)


def test_slow_algebra_is_stopped_within_a_few_operations(generate, slow_machine, monkeypatch):
    monkeypatch.setattr("quizgen.formula.values._SECONDS_BETWEEN_CHECKS", 0)
    front = f'[parts.x]\nask = "?"\nanswer = "{"sigmoid(" * 6}1{")" * 6}"'
    assert "more than 3 seconds" in generate(front)


def test_slow_draws_are_given_up_early(generate, slow_machine):
    assert "no usable variant in 11 draws" in generate(f'require = ["n < 0"]\n{DRAWN}{ONE_PART}')


@pytest.mark.parametrize(
    "heading", ["## **Solution**", "Solution\n--------", "###\xa0Model answer", "__Solution__"]
)
def test_a_solution_under_another_heading_does_not_reach_the_sheet(generate, heading):
    assert "'## Solution'" in generate(body=f"Body.\n\n{heading}\n\nIt is 1.")


def test_a_question_saved_carelessly_still_keeps_its_solution_off_the_sheet(generate):
    Path("bank", "notes.md").write_bytes("Zoë's notes\n".encode("cp1252") * 60_000)
    generate(body="Body.\n\n##\xa0Solution\u200b\n\nThe working.", status=0, name="q.MD")
    sheet, solution = (next(Path("out", each).glob("*.md")).read_bytes() for each in ("sheets", "solutions"))
    assert (b"The working" in sheet, b"The working" in solution) == (False, True)


def test_a_question_without_front_matter_is_named(generate):
    Path("bank", "q.md").write_text("---\ntitle: Test\n---\n", encoding="utf-8")
    assert "q.md: is passed over" in generate(name="other.md")


def test_a_special_space_in_toml_is_named(generate):
    assert "line 4, column 13: not valid TOML (Invalid value). There is a special space" in generate(
        f"difficulty =\xa01\n{ONE_PART}"
    )

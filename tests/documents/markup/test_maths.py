import re
import unicodedata
from collections import Counter
from html import unescape
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pypdfium2
import pytest
import typst
from markdown_it import MarkdownIt

from quizgen.documents.markup import MARKDOWN, TYPST, check_markup, to_html, to_plain
from quizgen.documents.printer import Printer
from quizgen.support.errors import QuizgenError
from tests.documents.printing import exam_of, sheet_of

DATA = Path(__file__).parents[2] / "data"
FORMULAS = [
    line
    for name in ("formulas.txt", "more-formulas.txt")
    for line in (DATA / name).read_text(encoding="utf-8").splitlines()
]


@pytest.fixture(scope="module")
def typeset():
    """Each printed character of some Markdown, with its box: left, bottom, right, top."""
    compiler = typst.Compiler(font_paths=typst.Fonts(include_system_fonts=False))
    exam = exam_of("short")
    library, _ = Printer(exam).typst_sources(sheet_of(exam))

    def characters(markdown):
        source = f'#import "style.typ": *\n#set document(title: "t")\n{TYPST.write(markdown)}'
        files = library | {"main.typ": source.encode()}
        with pypdfium2.PdfDocument(compiler.compile(files, pdf_standards="ua-1")) as pdf:
            page = pdf[0].get_textpage()
            units = [chr(pypdfium2.raw.FPDFText_GetUnicode(page, at)) for at in range(page.count_chars())]
            return [(unit, page.get_charbox(at)) for at, unit in enumerate(units) if not unit.isspace()]

    return characters


def alphanumerics(text):
    text = text.encode("utf-16", "surrogatepass").decode("utf-16")
    return Counter(re.findall("[A-Za-z0-9]", unicodedata.normalize("NFKD", text)))


@pytest.mark.parametrize("latex", FORMULAS)
def test_the_pdf_and_the_page_show_the_same_letters_and_digits(latex, typeset):
    for markdown in (f"${latex}$", f"$${latex}$$"):
        html = re.sub(r"<mphantom>.*?</mphantom>|<wbr>", "", to_html(markdown))
        assert "<math" in html
        printed = "".join(unit for unit, _ in typeset(markdown))
        assert alphanumerics(printed) == alphanumerics("".join(fromstring(html).itertext()))


@pytest.mark.parametrize("latex", FORMULAS)
def test_markdown_keeps_the_maths(latex):
    def shown(markdown):
        return "".join(unicodedata.normalize("NFKC", to_plain(markdown)).split())

    written = MARKDOWN.write(f"${latex}$")
    assert shown(written) == shown(f"${latex}$")
    # GitHub reads it as Markdown first, which must change nothing but the spelling of a row break.
    if r"\hline" not in latex:  # the manual says to display these
        assert unescape(MarkdownIt().renderInline(written)) == written.replace("\\\\\\ ", "\\\\ ")
    assert "operatorname" not in written


def test_a_digit_after_a_fraction_stays_beside_it(typeset):
    boxes = dict(typeset(r"$$\frac{1}{2}3$$"))
    assert boxes["1"][1] > boxes["3"][1] > boxes["2"][1]
    assert boxes["3"][0] > boxes["2"][2]


def test_a_power_of_a_fraction_is_not_put_in_its_denominator(typeset):
    boxes = dict(typeset(r"$$\frac{7}{8}^2$$"))
    assert boxes["2"][1] > boxes["7"][1]


@pytest.mark.parametrize(
    "markdown",
    [
        "$$S = " + " + ".join(rf"\frac{{{n}}}{{7}}" for n in range(100, 160)) + " = 1$$",
        r"$$\frac{1}{" + " + ".join(f"e^{{{n}}}" for n in range(60)) + "}$$",
        r"So $\left(" + " + ".join(f"{n}" for n in range(100, 160)) + r"\right)$ it is.",
        "|" + " 0.125 |" * 30 + "\n|" + "--|" * 30 + "\n|" + " 0.375 |" * 30,
        "w" * 300,
    ],
    ids=["sum", "fraction", "inline", "table", "word"],
)
def test_nothing_runs_off_the_page(markdown, typeset):
    boxes = [box for _, box in typeset(markdown)]
    assert len(boxes) > 150
    assert min(box[0] for box in boxes) > 68
    assert max(box[2] for box in boxes) < 595 - 68


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\frac{27}{28} \approx 0.964", "27/28 ≈ 0.964"),
        (r"\frac{a}{bc}", "a/(bc)"),
        (r"\frac{1}{2}3", "1/2 ⋅ 3"),
        (r"\frac{x}{y}^2", "(x/y)^2"),
        (r"\frac{e^{z_1}}{1 + e^{-2}}", "e^(z_1)/(1 + e^(-2))"),
        (r"\text{5\% of x}", "5% of x"),
        (r"50% + 1", "50% + 1"),
        (r"\begin{aligned} a &= 1 \\[2pt] &= 2 \end{aligned}", "a = 1 = 2"),
        (r"a = 1 \\ b = 2", "a = 1; b = 2"),
        (r"\text{if $x > 0$ then}", "if x > 0 then"),
    ],
)
def test_plain_text(latex, plain):
    assert to_plain(f"$${latex}$$").strip() == plain


@pytest.mark.parametrize(
    ("markdown", "named"),
    [
        (r"$\foo{x}$", r'unknown command "\foo"'),
        (r"$$\begin{tikzcd} a \end{tikzcd}$$", 'environment "tikzcd"'),
        (r"$\eqref{a}$", r"\eqref is not supported"),
        (r"$\underbrace{x}_{a \\ b}$", r"\substack"),
        (r"$x^2^3$", "duplicate"),
        ("$" + r"\sqrt{" * 2500 + "x" + "}" * 2500 + "$", "nested too deeply"),
        (r"$ \frac{1}{2} $", r"'\frac' would be printed as it stands"),
        ("![](a.png)", "no alt text"),
    ],
    ids=range(8),
)
def test_what_will_not_print_is_refused_by_name(markdown, named):
    with pytest.raises(QuizgenError, match=re.escape(named)):
        check_markup(markdown)

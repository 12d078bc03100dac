import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from quizgen.documents.markup import HTML, MARKDOWN, TYPST, to_html, to_inline_html, to_plain
from quizgen.documents.markup.html import HtmlWriter

TABLE = "| | Yes | No |\n|---|---|---|\n| Spam | 27 | 4 |\n| Ham | 1 | 118 |"
SHAPES = [
    r"Of {0} cases, ${1}/{2}$ or **{0}.{1}%** cost \${2}.",
    r"$$P = \frac{{{0}}}{{{0} + {1}}} \approx 0.{2}$$",
    r"$x^{0} + x_{{{1}}} + \frac {2} 2$",
    r"$\mathbf{{{0}}} + \sqrt[{1}]{{{2}}}$",
    r"$a \hspace{{{0}.{1}em}} b \kern{2}pt c$",
    "| a | {0} |\n|---|---|\n| **b** | -{1}.{2} |",
    "{0}. first\n{1}. second {2}\n\nafter\n\n- {0}\n\n  more\n\n- b",
    "&#{0}; ![curve {1}](f-{2}.svg) `{0}`",
    "$$\nx = {0}\n\n+ {1}\n$$\n\n> {2}",
]


@pytest.mark.parametrize("shape", SHAPES)
@given(st.lists(st.sampled_from([0, 1, 7, 12, 65, 999, 123456, 97531000]), min_size=3, max_size=3))
def test_reusing_a_conversion_never_changes_it(shape, numbers):
    text = shape.format(*numbers)
    for writer in (HTML, MARKDOWN, TYPST):
        afresh = re.sub("\0(.*?)\0", lambda name, w=writer: w.address(name[1]), writer.write_afresh(text))
        assert writer.write(text) == afresh


def test_raw_html_and_script_links_stay_text():
    html = to_html(r"<script>x</script> [a](javascript:x) [b](/here) $\text{<img src=x>}$")
    assert not re.search("<(script|a|img)", html)
    assert "&lt;script&gt;" in html


def test_prices_are_not_maths():
    assert to_inline_html("It costs $5 or $10.") == "It costs $5 or $10."


def test_a_table_has_row_headers_and_aligned_numbers():
    html = to_html(TABLE)
    assert '<th scope="row" style="text-align: left">Spam</th>' in html
    assert '<td style="text-align: right">118</td>' in html
    assert to_plain(TABLE).splitlines()[2:] == ["Spam   27    4", "Ham     1  118"]


def test_a_bar_in_maths_does_not_end_a_cell():
    table = "| a | b |\n|---|---|\n| $P(x|y)$ | $\\|w\\|$ |"
    assert to_plain(table).splitlines()[-1].split() == ["P(x|y)", "‖w‖"]
    assert MARKDOWN.write(table).splitlines()[-1].count("|") == 3


def test_maths_for_an_lms_is_tex():
    assert HtmlWriter("tex").write("$a<b$ and\n$$50%$$") == (
        '<p>\\(a&lt;b\\) and</p>\n<div class="equation">\\[50\\%\\]</div>'
    )


def test_pictures_get_their_address():
    assert to_inline_html('![a "b"](x.svg)', lambda name: f"/f?{name}&1") == (
        '<img src="/f?x.svg&amp;1" alt="a &quot;b&quot;">'
    )
    assert MARKDOWN.write("![a](x.svg)", lambda name: f"figures/{name}") == "![a](figures/x.svg)"


@pytest.mark.parametrize(
    ("source", "written"),
    [
        (r"$x_1$, $\{a\}$ and 2-$x$", r"$x_1$, $\lbrace a\rbrace$ and 2- $x$"),
        (r"$$a \, b$$", "$$\na \\ b\n$$"),
        (r"the $n$th of $50\%$", r"the $n$ th of $50$%"),
        (r"$\hat{y}_i<w^*|x|$", r"$\hat{y} _ i < w^\ast \vert x\vert$"),
        (r"$\begin{matrix}1\\2\end{matrix}$", r"$\begin{matrix}1\\\ 2\end{matrix}$"),
        (r"$$\begin{matrix}1\\ - 2\end{matrix}$$", "$$\n\\begin{matrix}1\\\\\n{}- 2\\end{matrix}\n$$"),
    ],
)
def test_maths_is_respelt_so_that_it_holds_no_markdown(source, written):
    assert MARKDOWN.write(source) == written


@given(st.text("ab1 .-+=#*_`~[]()<>&;!|\\$:", min_size=1).filter(str.strip))
def test_a_name_stays_text_in_markdown(name):
    html = MarkdownIt("commonmark").enable("strikethrough").render(MARKDOWN.text(name))
    assert re.findall("<.*?>", html) == ["<p>", "</p>"]
    assert unescape(html[3:-5]) == " ".join(name.split())

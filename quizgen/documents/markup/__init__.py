"""Turns a question's Markdown into Typst, HTML, GitHub's Markdown or plain text.

The dialect is CommonMark with tables, maths in dollars or LaTeX's brackets, and `![alt](name)` pictures.
Raw HTML stays text. Maths that cannot be printed raises `QuizgenError`, naming the command.
Conversions are remembered.
"""

import re

from markupsafe import Markup

from quizgen.documents.markup.delimiters import overlong_row
from quizgen.documents.markup.html import HtmlWriter
from quizgen.documents.markup.markdown import MarkdownWriter
from quizgen.documents.markup.parse import Span
from quizgen.documents.markup.plain import PlainWriter
from quizgen.documents.markup.typst import TypstWriter
from quizgen.documents.markup.writer import PictureUrl
from quizgen.support.errors import QuizgenError

HTML = HtmlWriter("mathml")
MARKDOWN = MarkdownWriter()
TYPST = TypstWriter()
_PLAIN = PlainWriter()


def to_html(markdown: str, picture_url: PictureUrl = str) -> Markup:
    return Markup(HTML.write(markdown, picture_url))


def to_inline_html(markdown: str, picture_url: PictureUrl = str) -> Markup:
    """Converts to HTML with no paragraph around it: for a label, an option or a cell."""
    return Markup(HTML.write_inline(markdown, picture_url))


def to_plain(markdown: str) -> str:
    # A table's columns are padded to fit its numbers, so its conversion cannot be reused for others.
    return _PLAIN.write_afresh(markdown) if "|" in markdown else _PLAIN.write(markdown)


class _CheckingWriter(TypstWriter):
    def span(self, span: Span) -> str:
        if span.kind == "text" and (stray := re.search(r"\\[a-zA-Z]{2,}|[\^_]\{|\$\$", span.text)):
            raise QuizgenError(
                f"'{stray[0]}' would be printed as it stands, in: {span.text.strip()[:80]}. "
                "Put maths between dollars, with no space just inside them and no digit just outside."
            )
        if span.kind == "picture" and not span.text.strip():
            raise QuizgenError(
                f"The picture '{span.target}' has no alt text. Write it as ![what it shows](file)."
            )
        return super().span(span)


_CHECKING_WRITER = _CheckingWriter()


def check_markup(markdown: str) -> None:
    """Raises `QuizgenError` if any of the text would not be printed as its author meant."""
    if row := overlong_row(markdown):
        raise QuizgenError(
            f"This row has more cells than its table has columns, so some would be lost: {row[:80]}. "
            "Add a column, or write a bar that is only text as \\|."
        )
    _CHECKING_WRITER.write(markdown)

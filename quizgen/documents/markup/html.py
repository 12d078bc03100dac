"""Converts Markdown to HTML."""

import re
from html import escape
from typing import Literal, assert_never

from quizgen.documents.markup.html_maths import html_maths
from quizgen.documents.markup.latex import parse_maths, portable
from quizgen.documents.markup.parse import (
    Block,
    Code,
    DisplayMaths,
    ListBlock,
    Paragraph,
    Quote,
    Rule,
    Span,
    Spans,
    Table,
)
from quizgen.documents.markup.writer import (
    MarkupWriter,
    inline_latex,
    is_only_pictures,
    is_web_address,
    replace_controls,
)

MathsFormat = Literal["mathml", "tex"]

# Moodle and Canvas drop a page's own style sheet, so there a table carries its looks with it.
_LMS_TABLE = (
    ' style="border-collapse: collapse; margin: 0.8em 0; border-top: 2px solid; border-bottom: 2px solid"'
)
_LMS_CELL = "; padding: 0.25em 0.8em"
_LMS_HEADER = "; border-bottom: 1px solid"
# Browsers would let the full stop after a formula start a line.
_MATHS_AND_PUNCTUATION = re.compile(r"<math(?:(?!</math>).)*+</math>[.,;:?!)]++(?!</span>)")


class HtmlWriter(MarkupWriter):
    curly_quotes = True
    gap = "\n"

    def __init__(self, maths: MathsFormat) -> None:
        r"""Writes maths as MathML, or with "tex" leaves it in `\( \)` and `\[ \]` for an LMS to typeset."""
        super().__init__()
        self._tex = maths == "tex"

    def text(self, text: str) -> str:
        return escape(replace_controls(text))

    def address(self, url: str) -> str:
        return escape(url)

    def block(self, block: Block) -> str:
        match block:
            case Paragraph(spans, heading=True):
                return f'<p class="heading"><strong>{self.spans(spans)}</strong></p>'
            case Paragraph(spans):
                kind = ' class="pictures"' if is_only_pictures(block) else ""
                return f"<p{kind}>{self.spans(spans)}</p>"
            case DisplayMaths(latex):
                return f'<div class="equation">{self.maths(latex, display=True)}</div>'
            case Code(text):
                return f"<pre><code>{escape(text)}</code></pre>"
            case Rule():
                return "<hr>"
            case Quote(blocks):
                return f"<blockquote>{self.blocks(blocks)}</blockquote>"
            case ListBlock(start, items):
                body = "".join(f"<li>{self._item(item)}</li>" for item in items)
                return f"<ul>{body}</ul>" if start is None else f'<ol start="{start}">{body}</ol>'
            case Table():
                return self._table(block)
            case _:
                assert_never(block)

    def _item(self, blocks: tuple[Block, ...]) -> str:
        if len(blocks) == 1 and isinstance(blocks[0], Paragraph):
            return self.spans(blocks[0].spans)
        return self.blocks(blocks)

    def _table(self, table: Table) -> str:
        header, *body = (
            f"<tr>{''.join(self._cell(table, row, column) for column in range(len(table.aligns)))}</tr>"
            for row in range(len(table.rows))
        )
        head = f"<thead>{header}</thead>" if any(table.rows[0]) else ""
        style = _LMS_TABLE if self._tex else ""
        return f'<div class="table"><table{style}>{head}<tbody>{"".join(body)}</tbody></table></div>'

    def _cell(self, table: Table, row: int, column: int) -> str:
        content = self.spans(table.rows[row][column])
        style = f"text-align: {table.aligns[column]}"
        if self._tex:
            style += _LMS_CELL + (_LMS_HEADER if row == 0 else "")
        if content and (row == 0 or (column == 0 and table.row_headers)):
            return f'<th scope="{"row" if row else "col"}" style="{style}">{content}</th>'
        return f'<td style="{style}">{content}</td>'

    def spans(self, spans: Spans) -> str:
        return _MATHS_AND_PUNCTUATION.sub(
            r'<span style="white-space: nowrap">\g<0></span>', super().spans(spans)
        )

    def span(self, span: Span) -> str:
        match span.kind:
            case "text":
                return escape(span.text, quote=False)
            case "code":
                return f"<code>{escape(span.text, quote=False)}</code>"
            case "maths" | "display":
                return self.maths(inline_latex(span), display=False)
            case "break":
                return "<br>"
            case "picture":
                style = ' style="max-width: 100%; height: auto"' if self._tex else ""
                return f'<img src="{self.picture_slot(span)}" alt="{escape(span.text)}"{style}>'
            case "link" if is_web_address(span.target):
                return f'<a href="{escape(span.target)}">{self.spans(span.children)}</a>'
            case "link":
                return self.spans(span.children)
        return f"<{span.kind}>{self.spans(span.children)}</{span.kind}>"

    def maths(self, latex: str, display: bool) -> str:
        root = parse_maths(latex, display)  # also for TeX: what cannot be printed is refused everywhere
        if not self._tex:
            return html_maths(root, display)
        tex = escape(portable(latex), quote=False)
        return rf"\[{tex}\]" if display else rf"\({tex}\)"

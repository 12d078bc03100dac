"""Converts Markdown to readable text, for terminals."""

from textwrap import indent
from typing import assert_never

from quizgen.documents.markup.latex import parse_maths
from quizgen.documents.markup.parse import (
    Block,
    Code,
    DisplayMaths,
    ListBlock,
    Paragraph,
    Quote,
    Rule,
    Span,
    Table,
)
from quizgen.documents.markup.plain_maths import plain_maths
from quizgen.documents.markup.writer import MarkupWriter, hanging_indent, list_markers, replace_controls

_PADDING = {"left": str.ljust, "center": str.center, "right": str.rjust}


class PlainWriter(MarkupWriter):
    def text(self, text: str) -> str:
        return replace_controls(text)

    def address(self, url: str) -> str:
        return url

    def block(self, block: Block) -> str:
        match block:
            case Paragraph(spans):
                return self.spans(spans)
            case DisplayMaths(latex):
                return f"    {plain_maths(parse_maths(latex, True))}"
            case Code(text):
                return indent(text, "    ")
            case Rule():
                return "---"
            case Quote(blocks):
                return indent(self.blocks(blocks), "    ")
            case ListBlock(_, items):
                return "\n".join(map(hanging_indent, list_markers(block), map(self.blocks, items)))
            case Table():
                return self._table(block)
            case _:
                assert_never(block)

    def _table(self, table: Table) -> str:
        rows = [[self.spans(cell) for cell in row] for row in table.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        return "\n".join(
            "  ".join(
                _PADDING[align](cell, width)
                for cell, width, align in zip(row, widths, table.aligns, strict=True)
            ).rstrip()
            for row in rows
        )

    def span(self, span: Span) -> str:
        match span.kind:
            case "maths" | "display":
                return plain_maths(parse_maths(span.text, False))
            case "break":
                return "\n"
            case "picture":
                return f"[{span.text}]"
        return span.text + self.spans(span.children)

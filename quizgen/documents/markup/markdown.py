"""Converts a question's Markdown to the Markdown that GitHub renders as meant."""

import re
from typing import assert_never
from urllib.parse import quote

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
    hanging_indent,
    inline_latex,
    is_web_address,
    list_markers,
    replace_controls,
)

_SPECIAL = re.compile(r"[\\`*\[\]<>$|~#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=](?:[-= ]|$)))")
# GitHub reads Markdown inside plain dollars, so maths with any of these goes in its quoted forms.
_NEEDS_QUOTING = re.compile(r"\\[^a-zA-Z]|[*<>&`~]|(?<![a-zA-Z0-9])_|\]\(|^[-+#] ")
_OPERATOR_NAME = re.compile(r"\\operatorname(\*?) ?\{((?:[^{}]|\{[^{}]*\})*)\}( ?[_^]|)")
_HYPHEN = r"\text{-}"
_RULERS = {"left": ":--", "center": ":-:", "right": "--:"}
_EMPHASIS_MARKS = {"strong": "**", "em": "*", "s": "~~"}


class MarkdownWriter(MarkupWriter):
    def text(self, text: str) -> str:
        return _BLOCK_START.sub(r"\1\\", _escape(" ".join(replace_controls(text).split())))

    def address(self, url: str) -> str:
        return quote(url, safe="/:%")

    def block(self, block: Block) -> str:
        match block:
            case Paragraph(spans, heading=True):
                return f"#### {self.spans(spans)}"
            case Paragraph(spans):
                return "\n".join(_BLOCK_START.sub(r"\1\\", line) for line in self.spans(spans).split("\n"))
            case DisplayMaths(latex):
                latex = _for_github(latex, display=True)
                return f"```math\n{latex}\n```" if _NEEDS_QUOTING.search(latex) else f"$$\n{latex}\n$$"
            case Code(text):
                fence = _backticks(text, least=3)
                return f"{fence}\n{text}\n{fence}"
            case Rule():
                return "---"
            case Quote(blocks):
                return "\n".join(f"> {line}".rstrip() for line in self.blocks(blocks).split("\n"))
            case ListBlock(_, items):
                gap = "\n" if all(len(item) == 1 for item in items) else "\n\n"
                return gap.join(map(hanging_indent, list_markers(block), map(self.blocks, items)))
            case Table():
                return self._table(block)
            case _:
                assert_never(block)

    def _table(self, table: Table) -> str:
        rows = [[re.sub(r"(?<!\\)\|", r"\\|", self.spans(cell)) for cell in row] for row in table.rows]
        for row, source in zip(rows[1:], table.rows[1:], strict=True):
            if table.row_headers and [span.kind for span in source[0]] == ["text"]:
                row[0] = f"**{row[0]}**"
        rows.insert(1, [_RULERS[align] for align in table.aligns])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def spans(self, spans: Spans) -> str:
        parts = list(map(self.span, spans))
        for index, span in enumerate(spans):
            if span.kind in ("maths", "display"):
                before, after = "".join(parts[:index])[-1:], "".join(parts[index + 1 :])[:1]
                if _NEEDS_QUOTING.search(parts[index]) or before not in " (" or after not in " .,;:?!)":
                    parts[index] = f"$`{parts[index][1:-1]}`$"
        return "".join(parts)

    def span(self, span: Span) -> str:
        match span.kind:
            case "text":
                return _escape(span.text)
            case "code":
                return code_span(span.text)
            case "maths" | "display":
                return f"${_for_github(inline_latex(span), display=False)}$"
            case "break":
                return "\\\n"
            case "picture":
                return f"![{_escape(span.text)}]({self.picture_slot(span)})"
            case "link" if is_web_address(span.target):
                return f"[{self.spans(span.children)}](<{span.target}>)"
        mark = _EMPHASIS_MARKS.get(span.kind, "")
        return f"{mark}{self.spans(span.children)}{mark}"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code_span(text: str) -> str:
    fence, space = _backticks(text, least=1), " " if "`" in text else ""
    return f"{fence}{space}{text}{space}{fence}"


def _for_github(latex: str, display: bool) -> str:
    parse_maths(latex, display)  # what cannot be printed is refused in every format
    return _OPERATOR_NAME.sub(_replace_operator_name, portable(latex))


def _replace_operator_name(match: re.Match[str]) -> str:
    r"""Rewrites `\operatorname`, which GitHub forbids. `\mathop` is the same, but puts scripts underneath."""
    star, name, script = match.groups()
    upright = rf"\mathrm{{{name.replace('-', _HYPHEN)}}}"
    return upright + script if script and not star else rf"\mathop{{{upright}}}{script}"

"""Converts a question's Markdown to the Markdown that GitHub, VS Code, Jupyter and pandoc all read alike."""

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
# Only plain dollars work everywhere, and GitHub reads Markdown between them. So maths must hold none.
_MATHS_TOKEN = re.compile(
    r"(?P<words>\\text[a-z]* ?\{(?:\\.|[^{}\\])*\})"
    r"|\\begin\{array\} ?\{[^{}]*\}|\\[a-zA-Z]+_?|\\.|\]\(|[^\W_]_|."
)
# These have no other name that all four know, so their full-width forms stand in.
_WIDE = {sign: chr(ord(sign) + 0xFEE0) for sign in "%#&$_{}*`<"}
_RESPELT = {
    **dict.fromkeys((r"\,", r"\:", r"\;", r"\>", "~"), "\\ "),
    **{f"\\{sign}": rf"\text{{{_WIDE[sign]}}}" for sign in "%#&$_"},
    **{sign: f" {sign} " for sign in "<>&_"},
    r"\!": " ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
    "](": "] (",
}
_LINE_START = re.compile(r"(?m)^ *(?=[-+=#>]+(?: |$)|\d+[.)](?: |$))")
_OPERATOR_NAME = re.compile(r"\\operatorname(\*?) ?\{((?:[^{}]|\{[^{}]*\})*)\}( ?[_^]|)")
_HYPHEN = r"\text{-}"
_RULERS = {"left": ":--", "center": ":-:", "right": "--:"}
_EMPHASIS_MARKS = {"strong": "**", "em": "*", "s": "~~"}


class MarkdownWriter(MarkupWriter):
    def text(self, text: str) -> str:
        return _BLOCK_START.sub(r"\1\\", _escape(" ".join(replace_controls(text).split())))

    def address(self, url: str) -> str:
        return url if url.startswith("data:") else quote(url, safe="/:%")

    def block(self, block: Block) -> str:
        match block:
            case Paragraph(spans, heading=True):
                return f"#### {self.spans(spans)}"
            case Paragraph(spans):
                return "\n".join(_BLOCK_START.sub(r"\1\\", line) for line in self.spans(spans).split("\n"))
            case DisplayMaths(latex):
                return f"$$\n{_maths(latex, display=True)}\n$$"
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
                # A dollar that touches a word is money.
                opening, closing = " " * (before not in " \n("), " " * (after.isalnum() or after == "_")
                parts[index] = f"{opening}{parts[index]}{closing}"
        return "".join(parts)

    def span(self, span: Span) -> str:
        match span.kind:
            case "text":
                return _escape(span.text)
            case "code":
                return code_span(span.text)
            case "maths" | "display":
                latex = _maths(inline_latex(span), display=False)
                number = latex.removesuffix(_RESPELT[r"\%"]).rstrip("\\ ")
                return f"${number}$%" if number not in ("", latex) else f"${latex}$"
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


def _maths(latex: str, display: bool) -> str:
    parse_maths(latex, display)  # what cannot be printed is refused in every format
    latex = _OPERATOR_NAME.sub(_replace_operator_name, portable(latex))
    # GitHub keeps a row break only at the end of a line. In a line, it makes one of `\\` and `\ `.
    row_break = "\\\\\n" if display else "\\\\\\ "
    latex = _MATHS_TOKEN.sub(lambda match: row_break if match[0] == r"\\" else _respelt(match), latex)
    latex = re.sub(r"\\\\\\ +(?=\\hline)", r"\\\\ ", latex)  # which must start its row
    latex = re.sub(r"\\\\\\ +(?=\\end\{)", " ", latex)  # the space would make one more row
    latex = re.sub(r"\\$", r"\\ {}", re.sub(r"(?<=[ \n]) +", "", latex).strip())
    return _LINE_START.sub("{}", latex) if display else latex


def _respelt(token: re.Match[str]) -> str:
    if token["words"]:
        words = re.sub(r"\\[,:;!]|~", " ", token[0])
        return re.sub(r"\\([%#&$_{}])|([*`]|<(?! ))", lambda sign: _WIDE[sign[1] or sign[2]], words)
    return _RESPELT.get(token[0], token[0])


def _replace_operator_name(match: re.Match[str]) -> str:
    r"""Rewrites `\operatorname`, which GitHub forbids. `\mathop` is the same, but puts scripts underneath."""
    star, name, script = match.groups()
    upright = rf"\mathrm{{{name.replace('-', _HYPHEN)}}}"
    return upright + script if script and not star else rf"\mathop{{{upright}}}{script}"

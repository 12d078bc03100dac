"""Parses Markdown into the small tree from which every output format is written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from quizgen.documents.markup.delimiters import with_safe_maths
from quizgen.support.errors import QuizgenError

MAX_CELLS = 5_000  # Markdown fills out short rows, so a small text can make a table that exhausts Typst

Align = Literal["left", "center", "right"]


@dataclass(frozen=True, slots=True)
class Span:
    kind: str  # text, code, maths, display, break, picture, or around children: strong, em, s, link
    text: str = ""  # for a picture, its alt text
    target: str = ""
    children: tuple["Span", ...] = ()


Spans = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    spans: Spans
    heading: bool = False


@dataclass(frozen=True, slots=True)
class DisplayMaths:
    latex: str


@dataclass(frozen=True, slots=True)
class Code:
    text: str


@dataclass(frozen=True, slots=True)
class Rule:
    pass


@dataclass(frozen=True, slots=True)
class Quote:
    blocks: tuple["Block", ...]


@dataclass(frozen=True, slots=True)
class ListBlock:
    start: int | None  # None for bullets
    items: tuple[tuple["Block", ...], ...]


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[Spans, ...], ...]  # the first is the header
    aligns: tuple[Align, ...]
    row_headers: bool


Block = Paragraph | DisplayMaths | Code | Rule | Quote | ListBlock | Table

_NUMBER = re.compile(r"[-+−–]?(\\?\$)?[\d.,]*\d ?(\\?%)?|[-–—?]?")
_CONTAINERS = {"strong_open": "strong", "em_open": "em", "s_open": "s", "link_open": "link"}
_LEAVES = {
    "code_inline": "code",
    "math_inline": "maths",
    "math_inline_double": "display",
    "hardbreak": "break",
}


@cache
def _parser(curly_quotes: bool, inline: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": curly_quotes})
    parser.enable(["table", "strikethrough", "smartquotes"])
    # Without the first two, "$5 or $10" would be maths.
    parser.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True
    )
    if not inline:
        parser.disable(["inline", "smartquotes", "text_join"])
    return parser


def parse(markdown: str, curly_quotes: bool = False) -> tuple[Block, ...]:
    markdown = with_safe_maths(markdown)
    # Spans are parsed apart, and remembered, unless they may need the text's link definitions.
    tokens = _parser(curly_quotes, inline="]:" in markdown).parse(markdown)
    return tuple(_blocks(iter(tokens), curly_quotes))


def _blocks(tokens: Iterator[Token], curly_quotes: bool) -> Iterator[Block]:
    """Yields the blocks up to the token that closes their container."""
    for token in tokens:
        match token.type:
            case "paragraph_open" | "heading_open":
                spans = _next_spans(tokens, curly_quotes)
                yield from _paragraphs(spans) if token.tag == "p" else [Paragraph(spans, heading=True)]
            case "math_block":
                yield DisplayMaths(token.content)
            case "fence" if token.info.strip() == "math":
                yield DisplayMaths(token.content)
            case "fence" | "code_block":
                yield Code(token.content.rstrip("\n"))
            case "hr":
                yield Rule()
            case "blockquote_open":
                yield Quote(tuple(_blocks(tokens, curly_quotes)))
            case "bullet_list_open" | "ordered_list_open":
                items = []
                while next(tokens).type == "list_item_open":
                    items.append(tuple(_blocks(tokens, curly_quotes)))
                yield ListBlock(int(token.attrs.get("start", 1)) if token.tag == "ol" else None, tuple(items))
            case "table_open":
                yield _table(tokens, curly_quotes)
            case _:
                return


def _next_spans(tokens: Iterator[Token], curly_quotes: bool) -> Spans:
    inline, _closing = next(tokens), next(tokens)
    return _spans(iter(inline.children)) if inline.children else parse_spans(inline.content, curly_quotes)


@lru_cache(maxsize=4096)
def parse_spans(markdown: str, curly_quotes: bool = False) -> Spans:
    if re.fullmatch(r"[A-Za-z0-9 .,]+", markdown):
        return (Span("text", markdown),)
    (inline,) = _parser(curly_quotes, inline=True).parseInline(with_safe_maths(markdown))
    return _spans(iter(inline.children or ()))


def _spans(tokens: Iterator[Token]) -> Spans:
    spans: list[Span] = []
    for token in tokens:
        if token.nesting < 0:
            break
        if token.type in _CONTAINERS:
            spans.append(Span(_CONTAINERS[token.type], "", str(token.attrs.get("href", "")), _spans(tokens)))
        elif token.type == "image":
            alt = "".join(
                child.content or " " * (child.type == "softbreak") for child in token.children or ()
            )
            spans.append(Span("picture", alt, str(token.attrs["src"])))
        elif token.type in _LEAVES:
            spans.append(Span(_LEAVES[token.type], token.content))
        elif text := (" " if token.type == "softbreak" else token.content):
            before = spans.pop().text if spans and spans[-1].kind == "text" else ""
            spans.append(Span("text", before + text))
    return tuple(spans)


def _paragraphs(spans: Spans) -> Iterator[Block]:
    """Yields a paragraph, cut at any displayed maths within it."""
    for displayed, group in groupby(spans, lambda span: span.kind == "display"):
        run = list(group)
        if displayed:
            yield from (DisplayMaths(span.text) for span in run)
            continue
        for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
            if run[end].kind == "text":
                run[end] = Span("text", strip(run[end].text, " "))
        if any(span.kind != "text" or span.text for span in run):
            yield Paragraph(tuple(span for span in run if span.kind != "text" or span.text))


def _table(tokens: Iterator[Token], curly_quotes: bool) -> Table:
    rows: list[list[Spans]] = []
    written_aligns: list[str] = []
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type in ("th_open", "td_open"):
            rows[-1].append(_next_spans(tokens, curly_quotes))
            if token.type == "th_open":
                written_aligns.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
    if len(rows) * len(written_aligns) > MAX_CELLS:
        raise QuizgenError(f"A table has more than {MAX_CELLS:,} cells. Make it smaller.")
    columns = [[row[column] for row in rows[1:]] for column in range(len(written_aligns))]
    bold = bool(columns[0]) and all([span.kind for span in cell] == ["strong"] for cell in columns[0])
    aligns = tuple(map(_align, written_aligns, columns))
    return Table(tuple(map(tuple, rows)), aligns, row_headers=bold or not rows[0][0])


def _align(written: str, cells: Sequence[Spans]) -> Align:
    if written == "center":
        return "center"
    numbers = not written and all(_NUMBER.fullmatch(bare_text(cell)) for cell in cells)
    return "right" if numbers or written == "right" else "left"


def bare_text(spans: Spans) -> str:
    """Returns the spans' text without their formatting."""
    return "".join(span.text + bare_text(span.children) for span in spans)

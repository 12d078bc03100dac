"""Converts Markdown to Typst markup, which calls the functions of templates/typst/markup.typ."""

import re
from collections.abc import Iterable
from math import ceil
from typing import assert_never
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import (
    APPLY_FUNCTION,
    CLOSING,
    OPENING,
    RELATIONS,
    maths_error,
    parse_maths,
    split_line,
    text_of,
)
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
from quizgen.documents.markup.plain_maths import plain_maths
from quizgen.documents.markup.reuse import SHORT_NUMBER
from quizgen.documents.markup.typst_maths import UnsupportedMathsError, aligned_rows, typst_maths
from quizgen.documents.markup.typst_signs import length_in_ems, typst_string
from quizgen.documents.markup.writer import (
    MarkupWriter,
    inline_latex,
    is_only_pictures,
    is_web_address,
    replace_controls,
)

_FUNCTIONS = {"strong": "strong", "em": "emph", "s": "strike"}
_ALWAYS_FITS = 22  # ems, even in large print
_SET_APART = ("#displayed", "#data-table", "#pictures")
_PARAGRAPH = re.compile(r'#(?:"|strong|emph|maths).*')
_LONG_WORD = re.compile(r"[^\s\d]\S{39,}|\d{40,}")


class TypstWriter(MarkupWriter):
    """Writes Typst. All words are written as strings, so no character in them is ever markup."""

    curly_quotes = True

    def text(self, text: str) -> str:
        return _typst_text(" ".join(replace_controls(text).split()))

    def address(self, url: str) -> str:
        return typst_string(url)

    def joined(self, written: list[str]) -> str:
        """Joins blocks, keeping a paragraph on the page of an equation, table or picture after it."""
        return self.gap.join(
            f"#lead-in[{block}]"
            if following.startswith(_SET_APART) and _PARAGRAPH.fullmatch(block)
            else block
            for block, following in zip(written, [*written[1:], ""], strict=False)
        )

    def block(self, block: Block) -> str:
        match block:
            case Paragraph(spans, heading=True):
                return f"#subheading[{self.spans(spans)}]"
            case Paragraph(spans):
                return f"#pictures[{self.spans(spans)}]" if is_only_pictures(block) else self.spans(spans)
            case DisplayMaths(latex):
                return _display_maths(latex)
            case Code(text):
                return f"#raw(block: true, {typst_string(text)})"
            case Rule():
                return "#line(length: 100%, stroke: 0.4pt)"
            case Quote(blocks):
                return f"#quote(block: true)[{self.blocks(blocks)}]"
            case ListBlock(start, items):
                bodies = ", ".join(f"[{self.blocks(item)}]" for item in items)
                return f"#list({bodies})" if start is None else f"#enum(start: {start}, {bodies})"
            case Table():
                return self._table(block)
            case _:
                assert_never(block)

    def _table(self, table: Table) -> str:
        """Writes a table. A bare number is a string, so that Typst can tell its width without measuring."""
        rows = "".join(f"({''.join(f'{self._cell(cell)}, ' for cell in row)}), " for row in table.rows)
        widths = "".join(
            f"{max(0 if _is_number(cell) else _min_cell_width(cell) for cell in column):.1f}, "
            for column in zip(*table.rows, strict=True)
        )
        return (
            f"#data-table(({rows}), aligns: ({', '.join(table.aligns)},), "
            f"row-headers: {str(table.row_headers).lower()}, widths: ({widths}))"
        )

    def _cell(self, cell: Spans) -> str:
        return typst_string(cell[0].text) if _is_number(cell) else f"[{self.spans(cell)}]"

    def span(self, span: Span) -> str:
        match span.kind:
            case "text":
                return _typst_text(span.text)
            case "code":
                return f"#raw({typst_string(span.text)})"
            case "maths" | "display":
                return _inline_maths(inline_latex(span))
            case "break":
                return "#linebreak()"
            case "picture":
                return f"#picture({self.picture_slot(span)}, {typst_string(span.text or span.target)})"
            case "link" if is_web_address(span.target):
                return f"#link({typst_string(span.target)})[{self.spans(span.children)}]"
            case "link":
                return self.spans(span.children)
        return f"#{_FUNCTIONS[span.kind]}[{self.spans(span.children)}]"


def _typst_text(text: str) -> str:
    return f"#breakable({typst_string(text)})" if _LONG_WORD.search(text) else f"#{typst_string(text)}"


def _is_number(cell: Spans) -> bool:
    return len(cell) == 1 and cell[0].kind == "text" and bool(re.fullmatch(r"[-−]?[0-9.]+", cell[0].text))


def _min_cell_width(cell: Spans) -> float:
    """Returns the width of the longest word or formula, since a cell can wrap only between those."""
    widths = [0.0]
    for span in cell:
        if span.kind in ("maths", "display"):
            widths.append(_estimate_width(parse_maths(span.text, False)))
        else:
            widths += [_min_cell_width(span.children), *map(_estimate_text_width, span.text.split())]
    return max(widths)


def _maths_source(elements: Iterable[Element], latex: str) -> str:
    try:
        return typst_maths(elements) or '""'
    except UnsupportedMathsError as error:
        raise maths_error(str(error), latex) from None


def _alt_text(root: Element) -> str:
    return typst_string(plain_maths(root) or "blank")


def _inline_maths(latex: str) -> str:
    root = parse_maths(latex, False)
    maths = f"maths({_alt_text(root)}, ${_maths_source(root, latex)}$)"
    # Typst breaks a line between a formula's terms, but not inside a bracket or a fraction.
    longest = max((_estimate_width([element]) for element in root), default=0)
    return f"#shrink({maths}, inline: true)" if longest > 2 * _ALWAYS_FITS else f"#{maths}"


def _display_maths(latex: str) -> str:
    root = parse_maths(latex, True)
    width = ceil(_estimate_width(root))
    pieces = split_line(root) if width > _ALWAYS_FITS else [list(root)]
    sources = [_maths_source(piece, latex) for piece in pieces]
    if len(root) == 1 and (rows := aligned_rows(root[0])):
        sources = [" \\ ".join(rows)]
    listed = "".join(
        f', ("{_piece_role(piece)}", ${source}$)' for piece, source in zip(pieces, sources, strict=True)
    )
    return f"#displayed({_alt_text(root)}, {width}{listed})"


def _piece_role(piece: list[Element]) -> str:
    if not piece or piece[0].tag != "mo":
        return "term"
    return "relation" if text_of(piece[0]) in RELATIONS else "sign"


def _estimate_width(elements: Iterable[Element]) -> float:
    """Returns a generous width in ems. Measuring is slow, so Typst measures only what may not fit."""
    return sum(map(_element_width, elements))


def _element_width(element: Element) -> float:
    match element.tag:
        case "mn":
            return _estimate_text_width(text_of(element))
        case "mi" | "mtext":
            return 0.1 + _estimate_text_width(text_of(element))
        case "mo":
            return 0.5 if text_of(element) in OPENING + CLOSING + APPLY_FUNCTION + "," else 1.35
        case "mspace":
            return float(length_in_ems(element.get("width", "")).removesuffix("em") or 0)
        case "mfrac" | "mover" | "munder" | "munderover":
            return 0.3 + max(map(_element_width, element))
        case "mtable":
            columns: dict[int, float] = {}
            for row in element:
                for column, cell in enumerate(row):
                    columns[column] = max(columns.get(column, 0), _estimate_width(cell) + 1)
            return sum(columns.values())
    return _estimate_width(element) + (1 if element.tag in ("msqrt", "mroot", "menclose") else 0)


def _estimate_text_width(text: str) -> float:
    text = SHORT_NUMBER.sub(lambda number: "0.0000" if number[1] else "000", text)
    return sum(
        0.52 if character.islower() or character in "0123456789. " else 0.8 if character < "\u2e80" else 1
        for character in text
    )

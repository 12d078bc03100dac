"""Converts MathML to Typst. Every sign is escaped and every structure is a call, so nothing is regrouped."""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import NO_FENCE, is_fenced, text_of
from quizgen.documents.markup.typst_signs import (
    is_large_operator,
    typst_identifier,
    typst_operator,
    typst_space,
    typst_string,
    typst_symbol,
)

_ACCENTS = {
    "ˆ": "\u0302",
    "\u0302": "\u0302",
    "˜": "\u0303",
    "~": "\u0303",
    "\u0303": "\u0303",
    "¯": "\u0304",
    "˘": "\u0306",
    "˙": "\u0307",
    "¨": "\u0308",
    "˚": "\u030a",
    "ˇ": "\u030c",
    "\u030c": "\u030c",
    "´": "\u0301",
    "`": "\u0300",
    "\u20d7": "\u20d7",
    "→": "\u20d7",
    "←": "\u20d6",
    "↔": "\u20e1",
    "\u20db": "\u20db",
}
_SPANNERS = {"\u0332": "line", "⏞": "brace", "⏟": "brace", "⎴": "bracket", "⎵": "bracket"} | {
    "⏜": "paren",
    "⏝": "paren",
}
_ENCLOSURES = {
    "box": "boxed({})",
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel({}, inverted: #true)",
    "updiagonalstrike downdiagonalstrike": "cancel({}, cross: #true)",
}
_TEXT_STYLES = {"b": "bold", "i": "italic", "em": "italic", "code": "mono"} | {
    "math-core-serif-font": "serif",
    "math-core-sans-serif-font": "sans",
}
_EMPTY = '""'


class UnsupportedMathsError(Exception):
    """Raised for MathML that has no counterpart here. The message says what."""


def typst_maths(elements: Iterable[Element]) -> str:
    source = ""
    for part in filter(None, map(_element, elements)):
        if source and source[-1] not in ')"}' and part[0] not in '"\\#':
            # Typst prints a space that stands next to a string, but not a comment.
            source += "/**/" if '"' in part else " "
        source += part
    return source


def _argument(element: Element) -> str:
    return _element(element) or _EMPTY


def _element(element: Element) -> str:
    source = _unstyled(element)
    if not source:
        return ""
    if colour := re.search(r"(?<![-\w])color:\s*(#[0-9A-Fa-f]{6})", element.get("style", "")):
        source = f'coloured(#rgb("{colour[1]}"), {source})'
    if element.tag != "mtable" and "displaystyle" in element.attrib:
        size = "display" if element.get("displaystyle") == "true" else "inline"
        size = {"1": "script", "2": "sscript"}.get(element.get("scriptlevel", ""), size)
        source = f"{size}({source})"
    return source


def _unstyled(element: Element) -> str:
    match element.tag, list(element):
        case "mi", []:
            return typst_identifier(element)
        case "mn", []:
            number = text_of(element)
            return number if re.fullmatch(r"[0-9]+(\.[0-9]+)?", number) else typst_string(number)
        case "mo", []:
            return typst_operator(element)
        case "mtext", _:
            return _text(element)
        case "mspace", []:
            return typst_space(element.get("width") or element.get("style", ""))
        case "mrow", children:
            return f"lr({_fenced(children)})" if is_fenced(element) else typst_maths(children)
        case "mfrac", [above, below] if element.get("linethickness", "").rstrip("remptx") == "0":
            return f"mat(delim: #none, {_argument(above)}; {_argument(below)})"
        case "mfrac", [above, below]:
            return f"frac({_argument(above)}, {_argument(below)})"
        case "msqrt", children:
            return f"sqrt({typst_maths(children) or _EMPTY})"
        case "mroot", [radicand, index]:
            return f"root({_argument(index)}, {_argument(radicand)})"
        case "msub", [base, below]:
            return _attach(_base(base), br=below)
        case "msup", [base, above]:
            return _attach(_base(base), tr=above)
        case "msubsup", [base, below, above]:
            return _attach(_base(base), br=below, tr=above)
        case "mmultiscripts", [base, marker, below, above] if marker.tag == "mprescripts":
            return _attach(_base(base), bl=below, tl=above)
        case "mover", [base, mark] if element.get("accent"):
            return _accent("over", base, text_of(mark))
        case "munder", [base, mark] if element.get("accentunder"):
            return _accent("under", base, text_of(mark))
        case "mover" | "munder", [label, strut] if strut.tag == "mspace":  # the label of a long arrow
            return _element(label)
        case "mover", [base, above]:
            return _attach(_limits(base), t=above)
        case "munder", [base, below]:
            return _attach(_limits(base), b=below)
        case "munderover", [base, below, above]:
            return _attach(_limits(base), b=below, t=above)
        case "mtable", _:
            return _table(element)
        case "menclose", children if element.get("notation") in _ENCLOSURES:
            return _ENCLOSURES[element.attrib["notation"]].format(typst_maths(children) or _EMPTY)
        case "mphantom", children:
            return f"phantom({typst_maths(children) or _EMPTY})"
        case "mpadded", children:
            return _padded(element, typst_maths(children) or _EMPTY)
    raise UnsupportedMathsError(f"'{element.get('notation', element.tag)}' is not supported")


def _fenced(children: list[Element]) -> str:
    """Writes the inside of `lr`, which stretches its first and last items, and any `mid`."""
    left, right = (
        "#box()" if text_of(end) == NO_FENCE else typst_symbol(text_of(end))
        for end in (children[0], children[-1])
    )
    source = left
    run: list[Element] = []
    for child in children[1:-1]:
        if child.tag == "mo" and child.get("stretchy") == "true" and "minsize" not in child.attrib:
            source += f'{typst_maths(run)}/**/class("normal", mid({typst_symbol(text_of(child))}))'
            run = []
        else:
            run.append(child)
    return source + typst_maths(run) + right


def _text(element: Element) -> str:
    parts = [typst_string(element.text)] if element.text else []
    for child in element:
        style = _TEXT_STYLES.get(child.get("class", child.tag))
        if style is None:
            raise UnsupportedMathsError(f"the text style '{child.get('style', child.tag)}' is not supported")
        parts.append(f"{style}({_text(child) or _EMPTY})")
        if child.tail:
            parts.append(typst_string(child.tail))
    return "".join(parts).replace("\xa0", " ")


def _padded(element: Element, source: str) -> str:
    if element.get("width") == "0":
        return f"narrow({source})"
    if element.get("height") == "0":
        return f"flat({source})"
    if sides := re.fullmatch(r"padding-left:(.*);padding-right:(.*);", element.get("style", "")):
        return typst_space(sides[1]) + source + typst_space(sides[2])
    raise UnsupportedMathsError("moving or overlapping a symbol is not supported")


def _base(base: Element) -> str:
    """Writes the base of a script. One with scripts of its own is closed off, or Typst would merge them."""
    source = _argument(base)
    return f"{source}{_EMPTY}" if source.startswith("attach(") else source


def _limits(base: Element) -> str:
    source = _argument(base)
    if base.tag == "mo" and is_large_operator(text_of(base)):
        movable = base.get("movablelimits") != "false" and "INTEGRAL" not in unicodedata.name(text_of(base))
        return source if movable else f"limits({source})"
    if base.tag == "mo" and text_of(base) in "→←↔⇒⇐⇔↦":
        return f"limits(stretch({typst_symbol(text_of(base))}))"
    return f"limits({source})"


def _attach(base: str, **scripts: Element) -> str:
    return (
        f"attach({base}, {', '.join(f'{place}: {_argument(script)}' for place, script in scripts.items())})"
    )


def _accent(side: str, base: Element, mark: str) -> str:
    if mark in _SPANNERS:
        return f"{side}{_SPANNERS[mark]}({_argument(base)})"
    if side == "over" and mark in _ACCENTS:
        return f"accent({_argument(base)}, {typst_symbol(_ACCENTS[mark])})"
    raise UnsupportedMathsError(f"the accent '{mark}' {side} a symbol is not supported")


def aligned_rows(table: Element) -> list[str] | None:
    """Returns the rows of an `aligned` environment with their alignment points, or None for another table."""
    style = table[0][0].get("style", "") if table.tag == "mtable" and len(table) and len(table[0]) else ""
    if (
        table.get("displaystyle") != "true"
        or "text-align: right" not in style
        or "padding-right: 0" not in style
    ):
        return None
    return [
        "".join(
            ("" if column == 0 else "&" if column % 2 else "&#h(2em)") + typst_maths(cell)
            for column, cell in enumerate(row)
        )
        for row in table
    ]


def _table(table: Element) -> str:
    if (lines := aligned_rows(table)) is not None:
        rows = "; ".join(f"display({line or _EMPTY})" for line in lines)
        return f"mat(delim: #none, row-gap: #0.6em, {rows})"
    size = "display" if table.get("displaystyle") == "true" else "inline"
    size = "script" if table.get("scriptlevel") == "1" else size
    if rules := _table_rules(table):
        return _ruled_table(table, size, rules)
    rows = "; ".join(", ".join(_cell(cell, size) for cell in row) or _EMPTY for row in table)
    gap = "0.1em" if size == "script" else "0.35em"
    return f"mat(delim: #none, column-gap: #1em, row-gap: #{gap}, {rows or _EMPTY})"


def _cell(cell: Element, size: str) -> str:
    source = f"{size}({typst_maths(cell) or _EMPTY})"
    return {"left": f"&{source}", "right": f"{source}&", "center": source}[_cell_alignment(cell)]


def _cell_alignment(cell: Element) -> str:
    side = re.search("text-align: (left|right)", cell.get("style", ""))
    return side[1] if side else "center"


def _ruled_table(table: Element, size: str, rules: str) -> str:
    widest = max(table, key=len)
    cells = [
        f"{size}({typst_maths(row[column]) if column < len(row) else ''}{_EMPTY})"
        for row in table
        for column in range(len(widest))
    ]
    return f"ruled(#({', '.join(map(_cell_alignment, widest))},), {rules}, {', '.join(cells)})"


def _table_rules(table: Element) -> str:
    outer = table.get("style", "")
    across = {0} if "border-top" in outer else set()
    down = {0} if "border-left" in outer else set()
    if "border-bottom" in outer:
        across.add(len(table))
    for row_number, row in enumerate(table):
        for column, cell in enumerate(row):
            if "border-top" in cell.get("style", ""):
                across.add(row_number)
            if "border-right" in cell.get("style", ""):
                down.add(column + 1)
    if not across and not down:
        return ""
    return f"#{tuple(sorted(across))}, #{tuple(sorted(down))}"

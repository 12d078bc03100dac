"""Writes MathML for browsers, correcting what Chromium draws badly. Styles are inline, so it needs no CSS."""

from collections.abc import Iterable
from html import escape
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import RELATIONS, split_line, text_of

_RULE = "0.05em solid currentcolor"
_STRIKE = "linear-gradient(to {} right, transparent 47%, currentcolor 48% 52%, transparent 53%)"
_ENCLOSURES = {
    "box": f"border: {_RULE}; padding: 0.25em",
    "updiagonalstrike": f"background: {_STRIKE.format('bottom')}",
    "downdiagonalstrike": f"background: {_STRIKE.format('top')}",
    "updiagonalstrike downdiagonalstrike": f"background: {_STRIKE.format('bottom')}, {_STRIKE.format('top')}",
}
# Chromium puts a lone combining mark beside its letter, so each gets the sign that stands alone.
_SPACING_ACCENTS = {"\u20d7": "→", "\u0302": "^", "\u030c": "ˇ"}
_PIECE_LENGTH = 12  # in elements: a sum longer than this may also break at its signs


def html_maths(root: Element, display: bool) -> str:
    """Writes a formula. Browsers never break a line inside `math`, so a chain of steps becomes several."""
    style = ' displaystyle="true"' if display else ""
    pieces = _pieces(root) if display or len(root) > _PIECE_LENGTH else [list(root)]
    # A sign that begins a piece keeps its spacing only if something stands before it.
    maths = [
        f"<math{style}>{'<mi></mi>' if index else ''}{_row(piece)}</math>"
        for index, piece in enumerate(pieces)
    ]
    return "<wbr>".join(maths)


def _pieces(root: Element) -> list[list[Element]]:
    pieces: list[list[Element]] = []
    for piece in split_line(root):
        joins = pieces and text_of(piece[0]) not in RELATIONS and pieces[-1][-1].tag != "mspace"
        if joins and sum(1 for element in pieces[-1] for _ in element.iter()) < _PIECE_LENGTH:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces


def _row(elements: Iterable[Element]) -> str:
    return "".join(_element(element) + escape(element.tail or "", quote=False) for element in elements)


def _element(element: Element) -> str:
    attributes = dict(element.attrib)
    children = list(element)
    match element.tag, children:
        case "menclose", _:
            return f'<mrow style="{_ENCLOSURES.get(attributes["notation"], "")}">{_row(children)}</mrow>'
        case "mover" | "munder", [base, mark] if text_of(mark) in "\u0332¯" and mark.tag == "mo":
            side = "top" if element.tag == "mover" else "bottom"
            style = f"border-{side}: {_RULE}; padding-{side}: 0.12em"
            name = "bar" if side == "top" else "underline"
            return f'<mrow style="{style}" aria-description="{name}">{_element(base)}</mrow>'
        case "mover", [base, mark] if text_of(mark) in _SPACING_ACCENTS and mark.tag == "mo":
            size = ' mathsize="70%"' if mark.get("stretchy") == "false" else ""
            sign = f'<mo stretchy="{mark.get("stretchy")}"{size}>{_SPACING_ACCENTS[text_of(mark)]}</mo>'
            return f'<mover accent="true">{_element(base)}{sign}</mover>'
        case "mfrac", _:  # or two fractions side by side read as one
            attributes["style"] = "padding-inline: 0.12em"
        case "mrow", [first, _, *_] if first.tag == "mtext":  # or words around a sign lose its spacing
            element = Element("mrow")
            element.extend([Element("mi"), *children])
        case "span", _ if "sans" in attributes.get("class", ""):
            attributes = {"style": "font-family: sans-serif"}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{element.tag}{written}>{escape(element.text or '', quote=False)}{_row(element)}</{element.tag}>"

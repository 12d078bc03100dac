"""Writes MathML as one line of readable text, for terminals and for alt text."""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import (
    APPLY_FUNCTION,
    NO_FENCE,
    OPENING,
    RELATIONS,
    SIGNS,
    is_fenced,
    text_of,
)

_SPACED = RELATIONS | SIGNS | frozenset("×⋅÷∈∉∣→←∪∩∼≔⊕⊙⊗⊂⊆")
_ACCENT_NAMES = {"ˆ": "hat", "\u0302": "hat", "¯": "bar", "\u0332": "bar", "˜": "tilde", "~": "tilde"} | {
    "\u20d7": "vec",
    "→": "vec",
    "˙": "dot",
    "¨": "ddot",
}
_SIMPLE = re.compile(r"[\w.′∞⊤∗]+")


def plain_maths(root: Element) -> str:
    return re.sub(r"\s+", " ", _row(root)).strip().replace("−", "-").replace(" ,", ",").replace(": =", " :=")


def _row(elements: Iterable[Element]) -> str:
    text = ""
    previous = ""
    for element in elements:
        part = _element(element)
        if element.tag == "mo" and part in _SPACED:
            unary = part in SIGNS and (not text.strip() or text.rstrip()[-1] in {*_SPACED, *OPENING, ","})
            part = part if unary else f" {part} "
        elif re.match(r"[\w(]", part) and previous == "mfrac":
            part = f" ⋅ {part}"
        elif element.tag == "mfrac" and text.strip() and text[-1] not in f" +−{OPENING}":
            part = f"({part})"
        elif re.match(r"\w", part) and previous.startswith(("msu", "munder")):
            part = f" {part}"
        text += part
        previous = element.tag
    return text


def _operand(element: Element) -> str:
    """Writes the element as one operand, in brackets unless it needs none."""
    text = _element(element).strip()
    while element.tag == "mrow" and len(element) == 1:
        element = element[0]
    product = element.tag == "mrow" and len(element) > 1 and element[0].tag != "mspace" and not text.isupper()
    if (_SIMPLE.fullmatch(text) and not product) or is_fenced(element) or element.tag in ("mo", "msqrt"):
        return text
    return text if re.fullmatch(r"\([^()]*\)", text) or element.tag == "msup" else f"({text})"


def _script(base: Element, *scripts: tuple[str, Element]) -> str:
    text = f"({_element(base)})" if base.tag in ("mfrac", "msup") else _element(base)
    if base.tag == "mrow" and not is_fenced(base) and any(child.tag == "mo" for child in base):
        text = _operand(base)
    for mark, script in scripts:
        if shown := _element(script).strip():
            nested = re.fullmatch(r"\w+[_^].*", shown)
            text += shown if shown in "′″‴" else mark + (f"({shown})" if nested else _operand(script))
    return text


def _element(element: Element) -> str:
    match element.tag, list(element):
        case "mo", _:
            sign = text_of(element)
            if sign == APPLY_FUNCTION:
                return " " if element.get("lspace") else ""
            return {NO_FENCE: "", ",": "," if element.get("rspace") == "0" else ", "}.get(sign, sign)
        case "mi" | "mn" | "mtext", _:
            return re.sub("[\U0001d400-\U0001d7ff]|[\ufe00\ufe01]", _unstyled_letter, text_of(element))
        case "mspace", _:
            return " " if element.get("width") else ""
        case "mphantom", _:
            return ""
        case "mfrac", [above, below] if element.get("linethickness") == "0":
            return f"{_element(above)} choose {_element(below)}"
        case "mfrac", [above, below]:
            return f"{_operand(above)}/{_operand(below)}"
        case "msqrt", _:
            return f"sqrt({_row(element)})"
        case "mroot", [radicand, index]:
            return f"({_element(radicand)})^(1/{_operand(index)})"
        case "mover", [base, mark] if element.get("accent"):
            name = _ACCENT_NAMES.get(text_of(mark))
            return f"{name}({_element(base)})" if name else _element(base)
        case "munder", [base, _] if element.get("accentunder"):
            return _element(base)
        case "mover" | "munder", [base, label] if base.get("accent") or base.get("accentunder"):
            return f"({_element(base)}) [{_element(label)}]"  # a brace with a label
        case "mover", [base, _] if base.tag == "mo":
            return f" {text_of(base)} "
        case "msub" | "munder", [base, below]:
            return _script(base, ("_", below))
        case "msup" | "mover", [base, above]:
            return _script(base, ("^", above))
        case "msubsup" | "munderover", [base, below, above]:
            return _script(base, ("_", below), ("^", above))
        case "mtable", rows:
            return _table(rows)
    return _row(element)


def _unstyled_letter(match: re.Match[str]) -> str:
    return "" if match[0] in "\ufe00\ufe01" else unicodedata.normalize("NFKC", match[0])


def _table(rows: list[Element]) -> str:
    text = ""
    for row in rows:
        line = " ".join(_row(cell).strip() for cell in row).strip()
        continues = not text or line[:1] in RELATIONS
        text += f" {line}" if continues else f"; {line}"
    return text.strip()

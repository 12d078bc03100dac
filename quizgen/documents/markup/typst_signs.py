"""Writes single strings, letters, signs and spaces in Typst, each escaped."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import APPLY_FUNCTION, CLOSING, NO_FENCE, OPENING, SIGNS, text_of


def typst_string(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def typst_symbol(character: str) -> str:
    return character if character.isalpha() else f"\\u{{{ord(character):x}}}"


def typst_identifier(element: Element) -> str:
    name = text_of(element).replace("\ufe00", "")
    if name.endswith("\ufe01") and len(name) == 2:
        return f"scr({typst_symbol(unicodedata.normalize('NFKC', name[0]))})"
    if len(name) != 1:
        return typst_string(name.replace("\ufe01", ""))
    if element.get("mathvariant") == "normal":
        return f"upright({typst_symbol(name)})"
    return typst_symbol(name) if name.isalpha() else f'class("normal", {typst_symbol(name)})'


def typst_operator(element: Element) -> str:
    sign = text_of(element)
    if sign == APPLY_FUNCTION:
        return typst_space(element.get("lspace", ""))
    if sign == NO_FENCE:
        return ""
    if len(sign) != 1:
        return f'class("relation", {typst_string(sign)})'
    written = typst_symbol(sign)
    if size := element.get("minsize"):
        written = f"lr({written}, size: #{length_in_ems(size)})"
    if sign in "|‖":
        side = {"prefix": "opening", "postfix": "closing"}.get(element.get("form", ""), "normal")
        return f'class("{side}", {written})'
    tight = element.get("rspace") == "0" and (sign == "," or element.get("lspace") == "0")
    if tight and sign not in SIGNS and sign not in OPENING + CLOSING and not is_large_operator(sign):
        return f'class("normal", {written})'
    return written


def is_large_operator(sign: str) -> bool:
    return len(sign) == 1 and any(word in unicodedata.name(sign, "") for word in ("N-ARY", "INTEGRAL"))


def length_in_ems(css: str) -> str:
    """Converts the first length in some CSS to ems, as in "0.500em". Returns "" if there is none."""
    match = re.search(r"(-?[\d.]+)(r?em|ex)", css)
    return f"{float(match[1]) * (0.43 if match[2] == 'ex' else 1):.3f}em" if match else ""


def typst_space(css: str) -> str:
    length = length_in_ems(css)
    return f"#h({length})" if length else ""

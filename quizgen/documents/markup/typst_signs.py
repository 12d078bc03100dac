"""Single strings, letters, signs and spaces as Typst writes them, each escaped."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import APPLY_FUNCTION, CLOSING, NO_FENCE, OPENING, SIGNS, text_of


def typst_string(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def symbol(character: str) -> str:
    return character if character.isalpha() else f"\\u{{{ord(character):x}}}"


def identifier(element: Element) -> str:
    name = text_of(element).replace("\ufe00", "")
    if name.endswith("\ufe01") and len(name) == 2:
        return f"scr({symbol(unicodedata.normalize('NFKC', name[0]))})"
    if len(name) != 1:
        return typst_string(name.replace("\ufe01", ""))
    if element.get("mathvariant") == "normal":
        return f"upright({symbol(name)})"
    return symbol(name) if name.isalpha() else f'class("normal", {symbol(name)})'


def operator(element: Element) -> str:
    sign = text_of(element)
    if sign == APPLY_FUNCTION:
        return space(element.get("lspace", ""))
    if sign == NO_FENCE:
        return ""
    if len(sign) != 1:
        return f'class("relation", {typst_string(sign)})'
    written = symbol(sign)
    if size := element.get("minsize"):
        written = f"lr({written}, size: #{css_length(size)})"
    if sign in "|‖":
        side = {"prefix": "opening", "postfix": "closing"}.get(element.get("form", ""), "normal")
        return f'class("{side}", {written})'
    tight = element.get("rspace") == "0" and (sign == "," or element.get("lspace") == "0")
    if tight and sign not in SIGNS and sign not in OPENING + CLOSING and not is_large(sign):
        return f'class("normal", {written})'
    return written


def is_large(sign: str) -> bool:
    return len(sign) == 1 and any(word in unicodedata.name(sign, "") for word in ("N-ARY", "INTEGRAL"))


def css_length(css: str) -> str:
    match = re.search(r"(-?[\d.]+)(r?em|ex)", css)
    return f"{float(match[1]) * (0.43 if match[2] == 'ex' else 1):.3f}em" if match else ""


def space(css: str) -> str:
    length = css_length(css)
    return f"#h({length})" if length else ""

"""Estimates how wide things print. Measuring is slow, so Typst measures only what may not fit."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from quizgen.documents.markup.latex import APPLY_FUNCTION, CLOSING, OPENING, text_of
from quizgen.documents.markup.reuse import SHORT_NUMBER
from quizgen.documents.markup.typst_signs import length_in_ems


def estimate_width(elements: Iterable[Element]) -> float:
    """Returns a generous width in ems."""
    return sum(map(_width, elements))


def _width(element: Element) -> float:
    match element.tag:
        case "mn":
            return estimate_text_width(text_of(element))
        case "mi" | "mtext":
            return 0.1 + estimate_text_width(text_of(element))
        case "mo":
            return 0.5 if text_of(element) in OPENING + CLOSING + APPLY_FUNCTION + "," else 1.35
        case "mspace":
            return float(length_in_ems(element.get("width", "")).removesuffix("em") or 0)
        case "mfrac" | "mover" | "munder" | "munderover":
            return 0.3 + max(map(_width, element))
        case "mtable":
            columns: dict[int, float] = {}
            for row in element:
                for column, cell in enumerate(row):
                    columns[column] = max(columns.get(column, 0), estimate_width(cell) + 1)
            return sum(columns.values())
    return estimate_width(element) + (1 if element.tag in ("msqrt", "mroot", "menclose") else 0)


def estimate_text_width(text: str) -> float:
    text = SHORT_NUMBER.sub(lambda number: "0.0000" if number[1] else "000", text)
    return sum(
        0.52 if character.islower() or character in "0123456789. " else 0.8 if character < "\u2e80" else 1
        for character in text
    )

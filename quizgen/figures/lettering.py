"""Estimates the room that text needs, without loading a font."""

import unicodedata
from functools import lru_cache

# In ems: the wider of Libertinus Serif, which a PDF uses, and Times, which most browsers fall back on.
_EMS = {
    " .,": 0.25,
    "ijl:;'|!/": 0.3,
    "ftI()[]-J": 0.38,
    "rs": 0.39,
    "acez?": 0.46,
    "0123456789": 0.5,
    "bdghknopquvxy_*$#": 0.545,
    "FPS+−=<>≤≥×": 0.58,
    "BELTZ": 0.67,
    "ACDGHKNOQRUVXYw": 0.75,
    "m&%": 0.84,
}
_WIDTHS = {character: width for characters, width in _EMS.items() for character in characters}
LINE_HEIGHT = 1.2
BOLD_WIDTH = 1.1


def text_width(text: str, size: float) -> float:
    return _ems(text) * size


def wrap(text: str, width: float, size: float) -> list[str]:
    """Breaks at spaces only, so a long word may overrun."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def block_size(lines: list[str], size: float) -> tuple[float, float]:
    return max((text_width(line, size) for line in lines), default=0), len(lines) * size * LINE_HEIGHT


@lru_cache(maxsize=1024)
def _ems(text: str) -> float:
    return sum(map(_character_width, unicodedata.normalize("NFD", text)))


def _character_width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if unicodedata.combining(character):
        return 0
    if unicodedata.category(character) == "No" and unicodedata.digit(character, None) is not None:
        return 0.4
    return 0.7 if character.islower() else 1

"""Caches conversions. Students' texts differ mostly in their numbers, so each shape is converted once.

With a plain cache in its place, `generate` takes about a fifth longer for Markdown.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from quizgen.support.errors import QuizgenError

_PLACEHOLDER = "97531"  # followed by three digits that say which number it stands for
_PLACEHOLDERS = re.compile(rf"{_PLACEHOLDER}(\d\d\d)")
# Digits are left in place where they may be syntax: after a letter, a command or a script sign, in an
# entity, before a unit, or as the number of a list's item. So are long numbers, which need more room.
_NUMBER = re.compile(
    r"([0-9](?<![\w^#][0-9])(?:(?<=[0-9]\.[0-9])[0-9]{0,4}|[0-9]{0,2}))"
    r"(?![0-9]|(?:\.[0-9]+)? ?(?:e[mx]|pt|mu|[cm]m)\b)"
)
# A number that may be replaced, or its placeholder. No conversion may depend on the length of one.
SHORT_NUMBER = re.compile(
    rf"(?<!\d)(?:{_PLACEHOLDER})?\d{{1,3}}(\.(?:{_PLACEHOLDER}\d{{3}}|\d{{1,5}}))?(?!\d)"
)
_ITEM = re.compile(r"(?m)^[ >*+-]*\d+[.)](?:\s|$)")
_GAP = re.compile(r"\n(?:[ \t]*\n)+(?![ \t\n]|[-*+]\s|\d+[.)]\s)")


def chunks(markdown: str) -> Iterator[str]:
    """Yields runs of whole blocks that mean the same alone as together."""
    if "```" in markdown or "~~~" in markdown or "]:" in markdown:
        yield markdown
        return
    held = ""
    for chunk in _GAP.split(markdown):
        held = f"{held}\n\n{chunk}" if held else chunk
        if held.count("$$") % 2 == 0:
            yield held
            held = ""
    if held:
        yield held


class _Shape:
    """The texts that differ only in their numbers."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        self.example: tuple[list[str], str] | None = None  # the first one's numbers, and its conversion

    def learn(self, convert: Callable[[str], str], numbers: list[str], converted: str) -> str | None:
        """Returns the conversion as a format string, provided that it gives back the example exactly."""
        first, *others = self.words
        try:
            general = convert(
                first + "".join(f"{_PLACEHOLDER}{at:03}{words}" for at, words in enumerate(others))
            )
        except QuizgenError:
            return None
        general = general.replace("{", "{{").replace("}", "}}")
        if {int(at) for at in _PLACEHOLDERS.findall(general)} != set(range(len(others))):
            return None
        pattern = _PLACEHOLDERS.sub(lambda match: f"{{{int(match[1])}}}", general)
        return pattern if pattern.format(*numbers) == converted else None


def reusing(convert: Callable[[str], str]) -> Callable[[str], str]:
    """Wraps `convert` so that it runs at most twice for texts that differ only in their numbers."""
    shape_of = lru_cache(maxsize=4096)(_Shape)

    @lru_cache(maxsize=4096)
    def pattern_of(shape: _Shape) -> str | None:
        return shape.example and shape.learn(convert, *shape.example)

    @lru_cache(maxsize=4096)
    def converted(text: str) -> str:
        pieces = _NUMBER.split(text)
        if not 1 < len(pieces) < 2000 or _PLACEHOLDER in text or _ITEM.search(text):
            return convert(text)
        shape, numbers = shape_of(tuple(pieces[::2])), pieces[1::2]
        if shape.example is None:
            shape.example = (numbers, result := convert(text))
            return result
        pattern = pattern_of(shape)
        return convert(text) if pattern is None else pattern.format(*numbers)

    return converted

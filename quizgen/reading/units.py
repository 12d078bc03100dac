"""Takes a unit off a number. The reader knows no units itself: they come from the question."""

import re
from functools import lru_cache

from quizgen.reading.characters import normalise_unicode
from quizgen.reading.remarks import CHANGES_SIZE
from quizgen.reading.tokens import FUNCTIONS

_WORD = r"[^\W\d_]+"
# The words that follow a number, up to the end or to the next sign of a calculation.
_PHRASE = re.compile(rf"(?<=[0-9)%‰]) ?({_WORD}(?:[-/ ]{_WORD})*?)(?=$| [-+*/x] )")
_LINKS = frozenset({"in", "of", "the", "per"})
_ARITHMETIC = frozenset({*FUNCTIONS, "e", "pi", "x", "decrease", "drop", "fall", "down"})
# These change no size.
_COUNTED = re.compile(r"(?i)(?:true|false) negative|negative(?=s| \w)|times$|percentage(?= point)")


def without_unit(text: str, unit: str) -> str:
    """Drops the unit that a part states, such as `km/h`, wherever it follows a number."""
    return _unit_pattern(unit).sub("", text) if unit else text


@lru_cache(maxsize=256)
def _unit_pattern(unit: str) -> re.Pattern[str]:
    plain = re.sub(r"\^\(([0-9])\)", r"^\1", normalise_unicode(unit))
    word = len(plain) > 2 and plain.isalpha()
    pattern = f"(?i:{re.escape(plain.removesuffix('s'))}s?)" if word else re.escape(plain)
    pattern = re.sub(r"\\\^([0-9])", r"(?:\\^?\1|\\^\\(\1\\))", pattern)
    return re.compile(rf"(?<=[0-9)]) ?{pattern}(?![\w^(]|/[^\W\d])")


def without_nouns(text: str, nouns: frozenset[str]) -> str:
    """Drops the words after a number if the question uses them all, and none can change the number."""
    stems = _stems(nouns)

    def dropped(phrase: re.Match[str]) -> str:
        words = re.findall(rf"(?:[^\W\d_]-)?{_WORD}", phrase[1])  # an x-ray is one word
        is_known = all(word in _LINKS or _stem(word) in stems for word in words) and words[-1] not in _LINKS
        is_arithmetic = any(word.lower() in _ARITHMETIC for word in phrase[1].replace("/", " ").split())
        if is_known and not is_arithmetic and not CHANGES_SIZE.search(_COUNTED.sub("", phrase[1])):
            return ""
        return phrase[0]

    return _PHRASE.sub(dropped, text) if nouns else text


@lru_cache(maxsize=1024)
def _stems(nouns: frozenset[str]) -> frozenset[str]:
    return frozenset(map(_stem, nouns))


def _stem(word: str) -> str:
    """Returns what a word's singular and plural share. Case matters in a short one, as in MB and Mb."""
    if len(word) <= 2:
        return word
    return re.sub(r"(?<=...)(?:ies|ves|[efy]?(?<!s)s|[efy])$", "", word.casefold())

"""Sheet codes, such as K7M3PXD: seven characters, the last of which checks the rest."""

import re
import unicodedata

from quizgen.formula.chance import Stream

# No vowels, so no words, months or exponents, and nothing that passes for another character in handwriting.
_LETTERS = "CDFHJKMNPRTVWXY"
_DIGITS = "3479"
# Its size is prime, which lets the check character catch any one wrong character and any swap of two.
_ALPHABET = _LETTERS + _DIGITS
# Letter, digit, letter is the start of no date, number or sum of money in any spreadsheet.
_PATTERN = (_LETTERS, _DIGITS, _LETTERS, _ALPHABET, _ALPHABET, _ALPHABET)


def _check_character(body: str) -> str:
    total = sum(weight * _ALPHABET.index(character) for weight, character in enumerate(body, 2))
    return _ALPHABET[-total % len(_ALPHABET)]


def draw_code(stream: Stream) -> str:
    body = "".join(choices[stream.below(len(choices))] for choices in _PATTERN)
    return body + _check_character(body)


def claim_code(stream: Stream, taken: set[str]) -> str:
    """Returns the stream's first code that is not in `taken`, and adds it there."""
    while (code := draw_code(stream)) in taken:
        pass
    taken.add(code)
    return code


def tidy_code(text: str) -> str:
    """Returns a code as typed, without its case, spaces, dashes or invisible characters."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()


def is_code(text: str) -> bool:
    body, check = text[:-1], text[-1:]
    fits = len(body) == len(_PATTERN) and all(map(str.__contains__, _PATTERN, body))
    return fits and check == _check_character(body)

"""Reads an answer that should be a short term."""

import re
import unicodedata
from functools import lru_cache

from quizgen.reading.characters import is_blank, normalise_unicode, plain_text, spell_out
from quizgen.reading.doubts import Doubt
from quizgen.reading.spreadsheets import refuse_errors
from quizgen.reading.types import Blank, Term, Unsure

_OPENING = re.compile(
    r"(?:(?:i think|i believe|i would say|id say)(?: that)? )?"
    r"(?:(?:(?:the |my |final )*(?:answer|term|ans)(?: is)?|(?:it|this|that) is|its|thats) )?"
    r"(?:(?:called|known as) )?(?:(?:the|an?) )?(?=\S)"
)
_ENUMERATOR = re.compile(r"(?i)^(?:q[0-9]+[a-z]?[.:)]?|\(?[a-z]\)) +")
_WORD = re.compile(
    r"(?:(?<!\w)-)?[0-9]+(?:\.[0-9]+)?(?!\w)|(?<!\*)\b[a-z]\*"
    r"|(?:[^\W_]|[\u0900-\u0dff\u0e00-\u0eff\u3099\u309a])+"  # these scripts write vowels as marks
    r"|[+#<>=≠¬]+"
)
_SIGN = re.compile(r"(?<![^\s=:(])[-√~!](?=[^\W\d]|\()|^[-√](?= )")
_AMERICAN = re.compile(r"(?<=[a-z]{3})([iy])z(?=(?:e|es|ed|er|ers|ing|ation|ations)$)")
_LOOK_ALIKES = str.maketrans("аеорсух", "aeopcyx")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": None})


def read_term(text: str) -> Blank | Unsure | Term:
    """Reads a term, without an opening such as `I think it is`."""
    if is_blank(text):
        return Blank()
    try:
        plain = plain_text(text)
        refuse_errors(plain)
    except Doubt as doubt:
        return Unsure(doubt.reason)
    words = _words(plain)
    sign = sign_of(plain)
    return Term(words, sign + words, sign) if words else Unsure("No word was found in it.")


def sign_of(text: str) -> str:
    """Returns a sign that stands before a word and may change its meaning, as in `-recall`."""
    sign = _SIGN.search(normalise_unicode(text))
    return sign[0] if sign else ""


@lru_cache(maxsize=4096)  # every answer is compared with all of a question's synonyms
def normalise_term(text: str) -> str:
    """Returns the words that matter, in lower case, without accents, and with a space between each."""
    try:
        return _words(plain_text(text))
    except Doubt:
        return _words(normalise_unicode(text))


def _words(text: str) -> str:
    text = unicodedata.normalize("NFD", _ENUMERATOR.sub("", text).casefold())
    text = re.sub("[\u0300-\u0337\u0339-\u036f]", "", text).replace("=\u0338", "≠")
    text = spell_out(re.sub(r"\w+", _in_one_alphabet, text))
    text = re.sub(r"(?<=\b[a-z])\.(?=[a-z]\b)|_ ?(?=[0-9])", "", text.translate(_UNACCENTED))  # r.o.c., L_2
    words = [_AMERICAN.sub(r"\1s", word) for word in _WORD.findall(text.replace("&", " and "))]
    joined = " ".join(words).replace("neighbor", "neighbour")
    opening = _OPENING.match(joined)
    return joined[opening.end() :] if opening else joined


def _in_one_alphabet(word: re.Match[str]) -> str:
    """Replaces Cyrillic look-alikes in a Latin word, which are slips between keyboard layouts."""
    return word[0].translate(_LOOK_ALIKES) if re.search("[a-z]", word[0]) else word[0]

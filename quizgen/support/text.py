"""Decodes users' text files, and words counts and lists for messages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quizgen.support.errors import QuizgenError


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        """Whether the encoding is ASCII or a UTF. Detection can mistake any other for a similar one."""
        return self.encoding.lower().startswith(("utf", "ascii"))


def decode_text(content: bytes, file: object, encoding: str | None = None) -> Decoded:
    """Returns a file's text and the encoding that it was read in, which is detected unless it is given."""
    if encoding is None:
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        encoding = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise QuizgenError(
            "This is not text, or starts like a file of another kind. Remove any control characters, and "
            "save it as UTF-8. For a roster or class file that is UTF-8 already, add --encoding utf-8.",
            file,
        )
    try:
        return Decoded(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except LookupError:
        raise QuizgenError(f"There is no text encoding '{encoding}'. Try utf-8 or cp1252.", file) from None
    except UnicodeError:
        raise QuizgenError(f"This is not valid {encoding} text. Save it again as UTF-8.", file) from None


def valid_text(name: str) -> str:
    """Returns a file name or an argument made fit to store: a byte that is not UTF-8 shows as \\xe9."""
    return re.sub("[\ud800-\udfff]", lambda odd: f"\\x{ord(odd[0]) & 0xFF:02x}", name)


def count(number: int, noun: str) -> str:
    """Returns a phrase such as "1 sheet" or "1,200 sheets"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """Returns a phrase such as "Ann, Bo and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more

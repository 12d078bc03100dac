"""Reads which options a student chose, given as letters, as the options' texts, or as both."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

from quizgen.reading.characters import MAX_LENGTH, is_blank, normalise_unicode, plain_text
from quizgen.reading.doubts import Choices, Doubt
from quizgen.reading.number import parse_number
from quizgen.reading.remarks import without_explanation
from quizgen.reading.spreadsheets import refuse_dates, refuse_errors
from quizgen.reading.types import Blank, Context, Picks, Unsure
from quizgen.reading.working import Evaluated, is_rounding, parse_value

Words = tuple[str, ...]

_LOOK_ALIKES = str.maketrans("авсенкмαβεηικ", "abcehkmabehik")
_WORD = re.compile(r"[0-9]*\.?[0-9]+(?:[,/+][0-9.]*[0-9])*|[^\W\d_]+|[^\s_*`$\"']")
# Those that rewriting LaTeX, superscripts and fractions has put in.
_ADDED_BRACKETS = [re.compile(pattern) for pattern in (r"(?<=[(/^])\(([\w.]+)\)", r"\(([\w.]+/[\w.]+)\)")]
_NOT_ONE_VALUE = re.compile(r"(?i)\b(?:[a-df-z]|and|or)\b|\be ?[).:=]|^e |, |[;\n]|[^\W\d\x00-\x7fπ]")
_KEY = re.compile(r"[A-Z](?:, ?[A-Z])*")
_OPENING = re.compile(
    r"(?i)^(?:q[0-9]+[a-z]?[.:)]? )?(?:i think |i (?:choose|chose|pick) )?(?:it'?s |it is )?"
    r"(?:(?:the |my |correct |final )*(?:answers?|ans|options?|choices?|letters?)\b"
    r"(?: is| are)? ?[:=]? ?|both |= ?)?"
)
_CLOSING = re.compile(r"(?i) (?:only|(?:is|are) (?:correct|true|right))\.?$")
_SEPARATORS = frozenset({",", ";", "and", "&", "+", "/", "|", ".", "und", "et", "y", "и", "option"})
_BRACKETS = frozenset("()[]{}")
_AFTER_LETTER = frozenset(")].:-=")
_LETTER_THEN_VALUE = re.compile(r"\(?([^\W\d])(?:[).:=] ?| - | )(.+)")
_NOT_AN_OPTION = "It is not the letter or the text of an option."


def read_picks(text: str, options: Sequence[str]) -> Blank | Unsure | Picks:
    """Reads the chosen options. `options` are the texts on the sheet, which letters them from A."""
    if is_blank(text):
        return Blank()
    options = tuple(options)
    try:
        positions = _positions(text, options)
    except Doubt as doubt:
        return Unsure(doubt.reason, doubt.usable_suggestions(lambda other: _positions(other, options)))
    return Picks(positions, _letters(positions))


def _letters(positions: frozenset[int]) -> str:
    return ", ".join(ascii_uppercase[position] for position in sorted(positions))


def _positions(text: str, options: Words) -> frozenset[int]:
    if len(text) <= MAX_LENGTH and _KEY.fullmatch(text):  # capitals are the sheet's letters first of all
        positions = frozenset(ascii_uppercase.index(letter) for letter in text if letter.isalpha())
        if max(positions) < len(options):
            return positions
    text = plain_text(text, MAX_LENGTH + sum(map(len, options)))
    refuse_errors(text)
    if labelled := re.fullmatch(r"\(?[a-z]\) ?([A-Z](?:[, ]+[A-Z])*)", text):
        raise Doubt("Its first letter may be an option or the label of the part.", labelled[1])
    texts = tuple(map(_option_words, options))
    trimmed = _CLOSING.sub("", _OPENING.sub("", without_explanation(text)))
    for attempt in dict.fromkeys((text, trimmed)):
        if found := _by_words(_words(attempt), texts) or _by_value(attempt, options):
            if len(found) > 1:
                raise Doubt("It fits more than one choice of options.", *sorted(map(_letters, found)))
            return found.pop()
    if 0 < len(set(text) & set(ascii_uppercase[: len(options)])) == len(text):  # capitals, in any order
        return frozenset(map(ascii_uppercase.index, text))
    raise _no_match_doubt(trimmed, texts)


def _words(text: str) -> Words:
    for added in _ADDED_BRACKETS:
        text = added.sub(r"\1", text)
    words = _WORD.findall(re.sub(r"(?<=[0-9]) ?([/+]) ?(?=[0-9])", r"\1", text).casefold().replace("\n", ";"))
    return tuple(words[:-1] if words[-1:] in (["."], ["?"], ["!"], ["✓"]) else words)


@lru_cache(maxsize=4096)
def _option_words(option: str) -> Words:
    try:
        return _words(plain_text(option.replace("\n", " "), len(option)))
    except Doubt:
        return _words(normalise_unicode(option))


def _position(word: str, count: int) -> int | None:
    position = ascii_uppercase.find(word.translate(_LOOK_ALIKES).upper()) if len(word) == 1 else -1
    return position if 0 <= position < count else None


def _by_words(words: Words, texts: tuple[Words, ...]) -> set[frozenset[int]]:
    """Returns each set of options that the words could be a list of."""
    whole = {frozenset({n}) for n, text in enumerate(texts) if text == words and text}
    if whole and (len(words) > 1 or _position(words[0], len(texts)) is None):
        return whole
    ways: list[set[frozenset[int]]] = [set() for _ in range(len(words) + 1)]
    ways[0].add(frozenset())
    for start, word in enumerate(words):
        so_far = sorted(ways[start], key=sorted)[:3]  # enough to tell one way from several
        if so_far and (word in _SEPARATORS or word in _BRACKETS):
            ways[start + 1].update(so_far)
        for end, picked in _picks_at(words, start, texts) if so_far else ():
            ways[end].update(earlier | picked for earlier in so_far)
    return ways[-1] - {frozenset()}


def _picks_at(words: Words, start: int, texts: tuple[Words, ...]) -> Iterator[tuple[int, frozenset[int]]]:
    """Yields each pick that could start here, with where it ends."""

    def separated(end: int) -> bool:
        return end == len(words) or words[end] in _SEPARATORS

    word = words[start]
    follows_letter = any(
        _position(before, len(texts)) is not None and words[start - 1] in (before, ")", "]", ".", "(")
        for before in words[max(start - 2, 0) : start]
    )
    for position, text in enumerate(texts):
        end = start + len(text)
        if text and words[start:end] == text and separated(end) and not follows_letter:
            yield end, frozenset({position})
        if (
            text
            and words[start:end] == text
            and words[end : end + 3] == ("(", ascii_lowercase[position], ")")
        ):
            yield end + 3, frozenset({position})
    letter = _position(word, len(texts))
    if letter is not None:
        yield start + 1, frozenset({letter})
        for gap in (1, 2, 3):
            end = start + gap + len(texts[letter])
            marks = set(words[start + 1 : start + gap])
            if marks <= _AFTER_LETTER | {"("} and words[start + gap : end] == texts[letter] and texts[letter]:
                yield end, frozenset({letter})
    elif len(word) <= len(texts) and word not in _SEPARATORS:
        run = [n for letter in word if (n := _position(letter, len(texts))) is not None]
        if len(set(run)) == len(word) and (run == sorted(run) or len(run) == 2):  # AC, but not "bad"
            yield start + 1, frozenset(run)


def _by_value(text: str, options: Words) -> set[frozenset[int]]:
    """Returns the numeric options that a number stands for, in whatever form it is typed."""
    values = [_option_value(option) for option in options]
    if not any(values):
        return set()
    if found := _options_equal_to(text, values):
        return {frozenset({position}) for position in found}
    lettered = _LETTER_THEN_VALUE.fullmatch(text)
    letter = _position(lettered[1].casefold(), len(options)) if lettered else None
    if lettered and letter is not None and letter in _options_equal_to(lettered[2], values):
        return {frozenset({letter})}
    return set()


def _options_equal_to(text: str, values: list[Evaluated | None]) -> list[int]:
    if _NOT_ONE_VALUE.search(text):
        return []
    try:
        number = parse_number(text, Context()).value
    except Doubt:
        return []
    if number is None:
        return []
    known = {position: value for position, value in enumerate(values) if value}
    return [position for position, value in known.items() if value.number == number] or [
        position
        for position, value in known.items()
        if (value.places or 0) >= 2 and is_rounding(value, number)
    ]


@lru_cache(maxsize=4096)
def _option_value(option: str) -> Evaluated | None:
    choices = Choices()
    try:
        value = parse_value(plain_text(option), Context(decimal_mark="."), choices)
    except Doubt:
        return None
    return None if choices.taken else value


def _no_match_doubt(text: str, texts: tuple[Words, ...]) -> Doubt:
    """Returns the `Doubt` that says why no option fits."""
    words, count = _words(text), len(texts)
    if not words:
        return Doubt(_NOT_AN_OPTION)
    refuse_dates(text)
    if "or" in words and (found := _by_words(tuple(word for word in words if word != "or"), texts)):
        return Doubt("It gives more than one answer.", *_letters(min(found, key=sorted)).split(", "))
    if len(words) == 1 and len(words[0]) == 1 and words[0].isascii() and words[0].isalpha():
        return Doubt(f"There is no option {words[0].upper()}.")
    if len(words) == 1 and words[0] in map(str, range(1, count + 1)):
        return Doubt("It is a number, but the options have letters.", ascii_uppercase[int(words[0]) - 1])
    lettered = _LETTER_THEN_VALUE.fullmatch(text)
    if lettered and (letter := _position(lettered[1].casefold(), count)) is not None:
        others = sorted(map(_letters, _by_words(_words(lettered[2]), texts)))
        return Doubt("Its letter and the text beside it do not match.", ascii_uppercase[letter], *others)
    partly = [n for n, option in enumerate(texts) if f" {' '.join(words)} " in f" {' '.join(option)} "]
    return Doubt(_NOT_AN_OPTION, *([ascii_uppercase[partly[0]]] if len(partly) == 1 else []))

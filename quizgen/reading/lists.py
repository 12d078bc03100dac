"""Reads an answer that should be a list of numbers or of points."""

import re
from fractions import Fraction
from itertools import accumulate, pairwise

from quizgen.reading.characters import is_blank, plain_text
from quizgen.reading.doubts import MAX_DEPTH, TOO_DEEP, Doubt
from quizgen.reading.number import parse_number
from quizgen.reading.remarks import (
    CHANGES_MEANING,
    STEPS_DISAGREE,
    is_name,
    outside_brackets,
    without_enumerator,
    without_precision,
)
from quizgen.reading.spreadsheets import refuse_dates, refuse_errors
from quizgen.reading.types import Blank, Context, Numbers, Unsure
from quizgen.reading.units import without_unit

_COMMAS = "Its commas may be decimal marks or may separate the numbers."
_ROWS = re.compile(r"(?:,? ?[;\n])+")
_WORDS = re.compile(r"(?i),? (?:and|then|&|\|) |→|-+>")
_SPACED_COMMA = re.compile(r", | ,|(?<=[)\]}]),|,(?=[(\[{])")
_COMMA = re.compile(",")
_SPACE = re.compile(r"(?<![-+*/^=≈:]) (?![+*/^=≈%]|- )")
_BETWEEN_BRACKETS = re.compile(r"(?<=[)\]}]) ?-? ?(?=[(\[{])")
_EQUALS = re.compile(r"[=≈:]|\b(?:is|are)\b")
_WRAPPING = re.compile(
    r"^(?:(?:np\.|numpy\.)?array|(?:torch\.)?tensor|c|[A-DF-Z][0-9]?)(?=\()|(?<=[)\]])(?:\^\(?T\)?|'|T)$"
)
_EMPTY = re.compile(r"(?i)none|empty|∅|[(\[] ?[)\]]")
_PAIRS = re.compile(r"(?:-?[1-9][0-9]*,[0-9]+; ?)+-?[0-9]+,[0-9]+")  # decimals, or the rows of a matrix
_TWO_PAIRS = re.compile(r"\[?-?[0-9]+,[0-9]+; ?-?[0-9]+,[0-9]+\]?")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_CONTINUES = re.compile(r"0[0-9]{2}|ln|log|exp|sqrt")  # as in 1 040 and 2 ln(2)
_RUN_TOGETHER = re.compile(r"-?[0-9.]+(?:( ?[-/] ?)-?[0-9.]+)(?:\1-?[0-9.]+)+")
_SIGNED_RUN = re.compile(r"[-+]?[0-9.]+(?: [-+][0-9.]+)+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

_NAME = r"[^\W\d]\w*"
_LABEL = re.compile(
    rf"\(((?:{_NAME}[,;] ?)+{_NAME})\) ?[=≈:]"  # (FPR, TPR) = ...
    rf"|({_NAME})\)? ?[=≈:]"
    rf"|(?<=[0-9%] )({_NAME})(?=[,;)]|$)"  # 0.25 FPR
)
_NUMBERED = re.compile(r"([^\W\d]+)([0-9]+)")


def read_numbers(text: str, context: Context, width: int, asked: str = "") -> Blank | Unsure | Numbers:
    """Reads items of `width` coordinates. `asked` is the question, which may name them in their order."""
    if is_blank(text):
        return Blank()
    try:
        numbers = _numbers(text, context, width)
        _check_label_order(plain_text(text), asked)
        return numbers
    except Doubt as doubt:
        return Unsure(doubt.reason, doubt.usable_suggestions(lambda other: _numbers(other, context, width)))


def _numbers(text: str, context: Context, width: int) -> Numbers:
    text = without_unit(plain_text(text), context.unit)
    refuse_errors(text)
    refuse_dates(text)
    if re.search(r"[ ,;]\.\.\.|\betc\b", text):
        raise Doubt("Its list is not written out in full.")
    if re.fullmatch(r"(?:- [^\n]+(?:\n+|$)){2,}", text):
        raise Doubt(
            "Its dashes may be bullets or minus signs.", re.sub("(?m)^- ", "", text).replace("\n", ", ")
        )
    if joined := _RUN_TOGETHER.fullmatch(text):
        raise Doubt("It may be a list or a calculation.", text.replace(joined[1], ", "))
    if " +" in text and _SIGNED_RUN.fullmatch(text):
        raise Doubt("It may be a list or a calculation.", text.replace(" ", ", "))
    if text.startswith(("1. ", "1) ")) and "\n2" in text:
        text = re.sub(r"(?m)^[0-9]+[.)] ", "", text)
    text = "\n".join(without_enumerator(line.strip()) for line in text.split("\n"))
    text = without_precision(text).rstrip(".,; ").removesuffix(" respectively")
    if max(accumulate(map(_depth_change, text), initial=0)) > MAX_DEPTH:
        raise Doubt(TOO_DEEP)
    if _EMPTY.fullmatch(text):
        return Numbers((), "none")
    rows = _chained([_rows(form, context, width) for form in _forms(text)])
    if not rows:
        raise Doubt("No number was found in it.")
    read = [[_coordinate(item, rows, context) for item in row] for row in rows]
    shown = _list_text([[shown for _, shown in row] for row in read])
    return Numbers(tuple(tuple(value for value, _ in row) for row in read), shown)


def _rows(text: str, context: Context, width: int) -> list[list[str]]:
    text = _without_label(text)
    return [[item] for item in _items(text, context)] if width == 1 else _points(text, context, width)


def _forms(text: str) -> list[str]:
    """Returns both lists of `w = [1/5, 1/2] = [0.2, 0.5]`."""
    forms = _split(_EQUALS, text)
    if len(forms) > 2 and _is_label(forms[0]):
        del forms[0]
    chained = all(_unwrapped(form) != form and not _is_label(form) for form in forms)
    return forms if chained else [text]


def _chained(forms: list[list[list[str]]]) -> list[list[str]]:
    if any(len(form) != len(forms[0]) for form in forms):
        raise Doubt(STEPS_DISAGREE)
    return [[" = ".join(steps) for steps in zip(*rows, strict=True)] for rows in zip(*forms, strict=True)]


def _is_label(text: str) -> bool:
    names = is_name(text) or all(is_name(name.strip()) for name in _unwrapped(text).split(","))
    return names and not CHANGES_MEANING.search(text)


def _list_text(rows: list[list[str]]) -> str:
    return ", ".join(row[0] if len(row) == 1 else f"({', '.join(row)})" for row in rows)


def _coordinate(text: str, rows: list[list[str]], context: Context) -> tuple[Fraction, str]:
    try:
        number = parse_number(text, context)
    except Doubt as doubt:
        percentages = [_list_text([[f"{item}%" for item in row] for row in rows])]
        repairs = [
            _list_text([[other if item == text else item for item in row] for row in rows])
            for other in doubt.suggestions
        ]
        suggestions = percentages if doubt.suggestions == (f"{text}%",) else repairs
        raise Doubt(f"“{text[:30]}” in the list: {doubt.reason}", *suggestions) from None
    if number.value is None:
        raise Doubt("One of its numbers is undefined.")
    return number.value, number.shown


def _without_label(text: str) -> str:
    """Drops the `w =` of `w = [1, 2]`, but leaves the labels of `w1 = 1, w2 = 2` on their items."""
    signs = list(outside_brackets(_EQUALS, text))
    if signs:
        label, rest = text[: signs[0].start()].strip(), text[signs[0].end() :].strip()
        if len(signs) == 1 and (not label or _is_label(label)):
            text = rest
    return _WRAPPING.sub("", text)


def _split(pattern: re.Pattern[str], text: str) -> list[str]:
    pieces, start = [], 0
    for match in outside_brackets(pattern, text):
        pieces.append(text[start : match.start()].strip())
        start = match.end()
    return [*pieces, text[start:].strip()]


def _depth_change(character: str) -> int:
    return (character in "([{") - (character in ")]}")


def _unwrapped(text: str) -> str:
    """Returns the text without a pair of brackets that holds all of it."""
    if text[:1] == "<" and text[-1:] == ">":
        return text[1:-1].strip()
    if not text or _CLOSERS.get(text[0]) != text[-1]:
        return text
    if 0 in accumulate(map(_depth_change, text[:-1])):
        return text
    return text[1:-1].strip().rstrip(",;").strip()


def _items(text: str, context: Context, alone: bool = True) -> list[str]:
    """Splits at the strongest separator. What lies between strong separators may hold a decimal comma."""
    bracketed = False
    while (inside := _unwrapped(text)) != text:
        text, bracketed = inside, True
    if not text:
        raise Doubt("Its list has a gap.")
    alone = alone or bracketed
    if context.decimal_mark != "," and (bracketed or context.decimal_mark) and _PAIRS.fullmatch(text):
        raise Doubt(_COMMAS, text.replace(",", "."), text.replace(",", ", "))
    if len(pieces := _split(_ROWS, text)) > 1:
        return [item for piece in pieces for item in _items(piece, context, alone=False)]
    text = ", ".join(_split(_WORDS, text))
    if len(pieces := _split(_SPACED_COMMA, text)) > 1:
        _refuse_uneven_commas(pieces, context)
        return [item for piece in pieces for item in _between_commas(piece, context)]
    if len(pieces := _spaced(text, alone)) > 1:
        return [item for piece in pieces for item in _items(piece, context, alone=False)]
    return _at_bare_commas(text, context, alone, bracketed)


def _between_commas(text: str, context: Context) -> list[str]:
    if not text or _unwrapped(text) != text:
        return _items(text, context)
    return _at_bare_commas(text, context, alone=False, bracketed=False)


def _refuse_uneven_commas(pieces: list[str], context: Context) -> None:
    """Raises `Doubt` for `1,2, 3`, which may only lack a space. `0,2, 0,5` has decimal commas."""
    pairs = [piece for piece in pieces if re.fullmatch(r"-?[0-9]+,[0-9]+", piece)]
    if not pairs or context.decimal_mark == ",":
        return
    points = any("." in piece for piece in pieces)
    if points or not (len(pairs) == len(pieces) or all(re.match("-?0,", pair) for pair in pairs)):
        listed = ", ".join(pieces)
        raise Doubt(_COMMAS, re.sub(",(?! )", ", ", listed), re.sub(",(?! )", ".", listed))


def _spaced(text: str, alone: bool) -> list[str]:
    pieces = _split(_SPACE, text)
    if len(pieces) < 2 or not all(re.search(r"[0-9]|^(?:e|pi)$", piece) for piece in pieces):
        return [text]
    if any(map(_CONTINUES.match, pieces[1:])):
        return [text]
    if " (" in text and len({_unwrapped(piece) == piece for piece in pieces}) > 1:
        if alone:
            raise Doubt("It is not clear where each number ends. Commas would settle it.")
        return [text]
    if re.fullmatch(r"-?[1-9][0-9]* [0-9]+/[0-9]+", text):
        if not alone:
            return [text]
        raise Doubt("It may be one mixed number or two numbers.", ", ".join(pieces))
    return pieces


def _at_bare_commas(text: str, context: Context, alone: bool, bracketed: bool) -> list[str]:
    pieces = _split(_COMMA, text)
    if len(pieces) == 1 or (not alone and _THOUSANDS.fullmatch(text)):
        return [text]
    points = "." in text or context.whole or all("/" in piece for piece in pieces)
    if not points and not alone and all(map(_is_one_decimal_comma, re.findall("[0-9]*(?:,[0-9]*)+", text))):
        return [text]
    wholes, decimals = pieces[::2], pieces[1::2]
    paired = ", ".join(map(".".join, zip(wholes, decimals, strict=False)))
    pairable = len(wholes) == len(decimals) and re.fullmatch(r"(?:-?[0-9]+\.[0-9]+%?(?:, |$))+", paired)
    if any(re.match("0[0-9]", piece) for piece in pieces):
        raise Doubt(_COMMAS, *([paired] if pairable else []))
    zeros = context.decimal_mark is None and not bracketed and all(piece in ("0", "-0") for piece in wholes)
    if pairable and not points and (context.decimal_mark == "," or zeros):
        raise Doubt(_COMMAS, paired, ", ".join(pieces))
    return pieces


def _is_one_decimal_comma(figures: str) -> bool:
    return re.fullmatch("[0-9]+,[0-9]+", figures) is not None


def _points(text: str, context: Context, width: int) -> list[list[str]]:
    while (inside := _unwrapped(text)) != text and _holds_points(inside):
        text = inside
    if context.decimal_mark != "." and width == 2 and _TWO_PAIRS.fullmatch(text):
        inside = _unwrapped(text)
        raise Doubt(_COMMAS, f"({inside.replace(',', '.')})", "(" + re.sub("; ?", "), (", inside) + ")")
    pieces = [text]
    separators = [_ROWS, _WORDS]
    if (_holds_points(text) and len(_split(_ROWS, text)) == 1) or text.endswith((")", "]", "}")):
        separators += [_COMMA, _BETWEEN_BRACKETS]
    for separator in separators:
        pieces = [part for piece in pieces for part in _split(separator, piece) if part]
    rows = [_coordinates(_without_label(piece), context, width) for piece in pieces]
    if any(len(row) != width for row in rows):
        flat = [item for row in rows for item in row]
        grouped = _list_text([flat[start : start + width] for start in range(0, len(flat), width)])
        raise Doubt(f"Each point needs {width} coordinates, in brackets.", grouped)
    return rows


def _holds_points(text: str) -> bool:
    """Returns whether the text has a bracket with a separator inside, or is rows of a matrix."""
    inner = re.search(r"[(\[{](?:[^()\[\]{}]|\([^()]*\))*?(?:[,;|]|[0-9.] +-?[0-9.])", text)
    rows = _split(_ROWS, text)
    return inner is not None or (len(rows) > 1 and all(re.search(", |[0-9] -?[0-9]", row) for row in rows))


def _coordinates(text: str, context: Context, width: int) -> list[str]:
    """Splits one point. The number of coordinates is known, which settles `(0,5)` and `(0,5; 1)`."""
    inside = _unwrapped(text)
    for separator in (re.compile(r"[;|]"), _SPACED_COMMA, _SPACE, _COMMA):
        pieces = _split(separator, inside)
        if len(pieces) == width and all(pieces) and not any(piece.endswith(",") for piece in pieces):
            return pieces
    return _items(text, context)


def _simplified(text: str) -> str:
    return re.sub(r"[_{}]", "", text).casefold()


def _check_label_order(text: str, asked: str) -> None:
    """Raises `Doubt` if labels suggest another order, since a list is marked by position alone.

    Labels must count up, as in `w1, w2` and `x, y`, or be in the order in which `asked` names them.
    """
    labels = [
        name for match in _LABEL.findall(text) for name in re.findall(_NAME, _simplified("".join(match)))
    ]
    names = list(dict.fromkeys(labels))
    if len(names) < 2:
        return
    last_named = {name: at for at, name in enumerate(re.findall(_NAME, _simplified(asked)))}

    def follows(first: str, second: str) -> bool:
        a, b = _NUMBERED.fullmatch(first), _NUMBERED.fullmatch(second)
        if a and b and a[1] == b[1]:
            return int(a[2]) < int(b[2])
        if first in last_named and second in last_named:
            return last_named[first] < last_named[second]
        return len(first) == len(second) == 1 and ord(second) - ord(first) == 1

    is_regular = labels == names * (len(labels) // len(names))  # each point names its coordinates alike
    if not (is_regular and all(follows(*pair) for pair in pairwise(names))):
        raise Doubt("Its labels may not be in the order that the question asks for.")

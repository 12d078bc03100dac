"""Cuts plain text into numerals, names and signs."""

import re
from functools import lru_cache
from typing import NamedTuple

from quizgen.reading.doubts import Ambiguity, Choices, Doubt, NotMathematics
from quizgen.reading.names import Names, spell_out
from quizgen.reading.numerals import numeral
from quizgen.reading.readings import Context
from quizgen.reading.tree import Binary, Node, Symbol, integer

MOST_TOKENS = 500
RAISED_DOT = Ambiguity("Its raised dot may be a decimal point or may mean times.")
LETTER_E = Ambiguity("Its e may be the number e or may mean a power of ten.")


class Token(NamedTuple):
    kind: str  # "numeral", "symbol", "function", "end", or the sign itself
    text: str
    spaced: bool  # a space comes before it
    node: Node | None = None


_END = Token("end", "", False)
_SIGNS = {sign: sign for sign in "+-*/^()|%‰!:_,"} | {"**": "^", "·": "*", ";": ","}
_SIGNS |= dict.fromkeys("[{", "(") | dict.fromkeys("]}", ")")
_SIGN_TOKENS = {
    space + sign: Token(kind, sign, bool(space)) for sign, kind in _SIGNS.items() for space in ("", " ")
}
_TIMES = re.compile(r"(?<=[0-9)\]%!]) ?[xXхХ] ?(?=[-0-9(\[.√]|e\b|pi|ln|log|exp|sqrt)|(?<=[a-z]) [xX] ")
_RAISED_DECIMAL = re.compile(r"(?<![0-9.,·])([0-9]+)·([0-9]+)(?![0-9.,·])")
_ONLY_RAISED = re.compile(r"-?([0-9]+)·[0-9]+ ?%?")
_ARGUMENTS = re.compile(r"(?i)(?:max|min|binomial|comb|ncr) ?\(")
_MODULE = re.compile(r"\b(?:math|np|numpy|Math|torch)\.(?=[A-Za-z])")
_CHOOSE = re.compile(r"\b([0-9]+) ?(?:C|choose) ?([0-9]+)\b|\bC\(([0-9]+)[,;] ?([0-9]+)\)")
_LOG_OF_TWO = re.compile(r"(?i)log ?\([1-9][0-9]*,(?:2|10)\)")
# As Excel and Python write it, where the comma cannot sensibly be a decimal mark.
_LOG_AND_BASE = re.compile(
    r"(?i)log ?\(([^(),;]*[/.][^(),;]*(?<!/0))[,;] ?(2|10)\)|log ?\(([^(),;]+)(?:, |; ?)(2|10)\)"
)
_CONSTANT_E = re.compile(r"(?<![A-Za-z])e(?:\^|\*\*|xp)")
_NEEDS_REWRITING = re.compile(r"[·,;CхХX]|(?<!e)x|[a-z]\.|choose")


@lru_cache(maxsize=256)
def _scanner(names: Names) -> re.Pattern[str]:
    return re.compile(
        r"( ?(?:\*\*|[-+*/^()\[\]{}|%‰!:_·;,]))"
        r"|( ?)(?:([0-9]+) ([0-9]+)/([0-9]+)(?![0-9^]|[.,][0-9])"
        r"|((?<![_g])[1-9][0-9]{0,2}(?: [0-9]{3})+(?![0-9])(?:[.,][0-9]+)?"  # but not the 2 128 of log2 128
        r"|[0-9]+(?:[.,'][0-9]+)*|\.[0-9]+)"
        r"(?:\.(?![0-9.])(?=[-+*/)e]))?(?:(e[-+]?[0-9]+)(?![0-9^]|\.[0-9]))?"
        rf"|({names.pattern})|([^\W\d]+|.))",
        re.IGNORECASE | re.DOTALL | re.ASCII,
    )


def tokenise(text: str, names: Names, context: Context, choices: Choices) -> list[Token]:
    text = spell_out(text).replace("е", "e")  # the Cyrillic letter
    if _NEEDS_REWRITING.search(text):
        text = _rewritten(text, names, choices)
    text = text.replace("  ", " ").strip()
    tokens: list[Token] = []
    for sign, space, whole, above, below, digits, exponent, name, other in _scanner(names).findall(text):
        if sign:
            tokens.append(_SIGN_TOKENS[sign])
        elif digits:
            if exponent and "e" in names.variables:
                raise Doubt("Its e may be the question's symbol or may mean a power of ten.")
            tokens += _numeral(digits, exponent, bool(space), text, context, choices)
        elif name:
            tokens.append(_name(name, bool(space), names, tokens))
        elif whole:
            tokens.append(_mixed_number(whole, above, below, bool(space), tokens))
        else:
            raise NotMathematics(_unknown(other, text, names))
    if len(tokens) > MOST_TOKENS:
        raise Doubt("It is too long to work out.")
    return [*tokens, _END, _END, _END]


def _rewritten(text: str, names: Names, choices: Choices) -> str:
    text = _MODULE.sub("", text)
    if "x" not in names.variables:
        text = _TIMES.sub("*", text)
    if "c" not in names.variables:
        text = _CHOOSE.sub(lambda match: f"binomial({match[1] or match[3]}; {match[2] or match[4]})", text)
    text = _LOG_AND_BASE.sub(lambda match: f"log{match[2] or match[4]}({match[1] or match[3]})", text)
    if _LOG_OF_TWO.search(text):
        raise Doubt("The comma in its logarithm may be a decimal mark or may give the base.")
    if _ARGUMENTS.search(text) and ", " not in text and ";" not in text:
        text = text.replace(",", ", ")
    if "·" in text and _has_raised_point(text, choices):
        text = _RAISED_DECIMAL.sub(r"\1.\2", text)
    return re.sub(r"^(-?),(?=[0-9])", r"\1.", text)


def _has_raised_point(text: str, choices: Choices) -> bool:
    if only := _ONLY_RAISED.fullmatch(text):
        return only[1] == "0" or choices.meaning(RAISED_DOT) == 0
    pairs = _RAISED_DECIMAL.findall(text)
    likely = any(whole == "0" or len(rest) > 2 or rest[0] == "0" != rest for whole, rest in pairs)
    return likely and "." not in text and choices.meaning(RAISED_DOT) == 0


def _numeral(
    digits: str, exponent: str, spaced: bool, text: str, context: Context, choices: Choices
) -> list[Token]:
    if exponent and _is_constant_e(digits, exponent, text, choices):
        return [
            Token("numeral", digits, spaced, numeral(digits, 0, text, context, choices)),
            Token("symbol", "e", False, Symbol("e", constant=True)),
            _SIGN_TOKENS[exponent[1]],
            Token("numeral", exponent[2], False, integer(int(exponent[2]))),
        ]
    power = int(exponent[1:]) if exponent else 0
    return [Token("numeral", digits + exponent, spaced, numeral(digits, power, text, context, choices))]


def _is_constant_e(digits: str, exponent: str, text: str, choices: Choices) -> bool:
    """Tell the 2e+1 of `e^2/(e^2+2e+1)` from the 2e+1 that is twenty."""
    if len(exponent) != 3 or exponent[:2] not in ("e+", "e-") or not digits.isdigit() or digits == "1":
        return False
    if text.lstrip("-") == digits + exponent:
        return False
    if exponent[1] == "+":
        return _CONSTANT_E.search(text) is not None or choices.meaning(LETTER_E) == 0
    return _CONSTANT_E.search(text) is not None and choices.meaning(LETTER_E) == 0


def _name(text: str, spaced: bool, names: Names, before: list[Token]) -> Token:
    meaning = names.meaning(text)
    if isinstance(meaning, str):
        return Token("function", meaning, spaced)
    if not spaced and not names.variables and before and before[-1].kind == "symbol":
        raise NotMathematics(f"“{before[-1].text}{text}” is not understood.")
    return Token("symbol", text, spaced, meaning)


def _mixed_number(whole: str, above: str, below: str, spaced: bool, before: list[Token]) -> Token:
    bound_to_the_left = bool(before) and before[-1].kind in ("^", "_", "function")
    bound_to_the_left |= bool(before) and before[-1].kind == "/" and not before[-1].spaced
    if int(above) >= int(below) or above[0] == "0" or len(above) == 3 or bound_to_the_left:
        raise Doubt("It has two numbers with no sign between them.")
    node = Binary("+", integer(int(whole)), Binary("/", integer(int(above)), integer(int(below))))
    return Token("numeral", f"{whole} {above}/{below}", spaced, node)


def _unknown(piece: str, text: str, names: Names) -> str:
    word = next((word for word in re.findall(r"[^\W\d]\w*", text) if piece in word), piece)
    if names.variables and word[0].isalpha():
        symbols = ", ".join(name for spellings in names.variables.values() for name in spellings)
        return f"“{word[:30]}” is not one of the question's symbols ({symbols})."
    return f"“{word[:30]}” is not understood."

"""Splits plain text into numerals, names and signs."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from quizgen.formula.precision import MAX_EXPONENT
from quizgen.reading.characters import spell_out
from quizgen.reading.doubts import OUT_OF_BOUNDS, Ambiguity, Choices, Doubt, NotMathematics
from quizgen.reading.tree import Binary, Node, Numeral, Symbol, integer
from quizgen.reading.types import Context

_OWN_NAMES = "exp ln log lg sqrt cbrt abs sin cos tan tanh sinh cosh max min binomial floor ceil"
FUNCTIONS = {name: name for name in _OWN_NAMES.split()} | {
    "√": "sqrt",
    "∛": "cbrt",
    "ceiling": "ceil",
    "factorial": "!",
    "ld": "log2",
    "lb": "log2",
    "loge": "ln",
    "comb": "binomial",
    "ncr": "binomial",
}

_MAX_TOKENS = 500
RAISED_DOT = Ambiguity("Its raised dot may be a decimal point or may mean times.")
LETTER_E = Ambiguity("Its e may be the number e or may mean a power of ten.")

SEPARATOR = Ambiguity("Its comma or point may be a decimal mark or may separate thousands.")

_THOUSANDS = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<separator>[., '])[0-9]{3}(?:(?P=separator)[0-9]{3})*"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"  # lakhs and crores
    r"(?:(?P<mark>[.,])(?P<decimals>[0-9]+))?"
)
_ONE_GROUP = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DECIMAL = re.compile(r"([0-9]*)[.,]([0-9]+)")
_SURE_DECIMAL_COMMA = re.compile(r"(?<![0-9.,])(?:0,[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,}))(?![0-9]|,[0-9])")


class Names:
    """The names that an answer may use: functions, constants, and the variables in any spelling."""

    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables: dict[str, list[str]] = {}
        for variable in variables:
            self.variables.setdefault(_name_key(variable).lower(), []).append(variable)
        # With variables p and i, `pi` is their product.
        self.constants = {"e"} if {"p", "i"} <= self.variables.keys() else {"e", "pi"}
        spellings = {name: re.escape(name) for name in (*FUNCTIONS, *self.constants)}
        spellings |= {name: "_?".join(map(re.escape, name)) for name in self.variables if name}
        self.pattern = "|".join(spellings[name] for name in sorted(spellings, key=len, reverse=True))

    def meaning(self, text: str) -> Symbol | str:
        """Returns the variable or constant that a name stands for, or the function's usual name."""
        bare = _name_key(text)
        lower = bare.lower()
        candidates = self.variables.get(lower, [])
        exact = [name for name in candidates if name == text] or [
            name for name in candidates if _name_key(name) == bare
        ]
        if exact:
            return Symbol(exact[0])
        if text in self.constants or (lower in self.constants and not candidates):
            return Symbol(lower, constant=True)
        if len(candidates) > 1:
            raise Doubt(f"“{text}” could be {' or '.join(candidates)}.")
        return Symbol(candidates[0]) if candidates else FUNCTIONS[lower]


@lru_cache(maxsize=256)
def names_for(variables: tuple[str, ...]) -> Names:
    return Names(variables)


def _name_key(name: str) -> str:
    return spell_out(name).replace("_", "").strip()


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
    """Returns the text's tokens, then three end tokens so that the parser can look ahead."""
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
            tokens += _numeral_tokens(digits, exponent, bool(space), text, context, choices)
        elif name:
            tokens.append(_name_token(name, bool(space), names, tokens))
        elif whole:
            tokens.append(_mixed_number(whole, above, below, bool(space), tokens))
        else:
            raise NotMathematics(_unknown_word_reason(other, text, names))
    if len(tokens) > _MAX_TOKENS:
        raise Doubt("It is too long to work out.")
    return [*tokens, _END, _END, _END]


def _rewritten(text: str, names: Names, choices: Choices) -> str:
    """Rewrites notations such as `2 x 3`, `5C2` and `log(x, 2)` as the grammar has them."""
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


def _numeral_tokens(
    digits: str, exponent: str, spaced: bool, text: str, context: Context, choices: Choices
) -> list[Token]:
    if exponent and _is_constant_e(digits, exponent, text, choices):
        return [
            Token("numeral", digits, spaced, _parse_numeral(digits, 0, text, context, choices)),
            Token("symbol", "e", False, Symbol("e", constant=True)),
            _SIGN_TOKENS[exponent[1]],
            Token("numeral", exponent[2], False, integer(int(exponent[2]))),
        ]
    power = int(exponent[1:]) if exponent else 0
    return [
        Token("numeral", digits + exponent, spaced, _parse_numeral(digits, power, text, context, choices))
    ]


def _is_constant_e(digits: str, exponent: str, text: str, choices: Choices) -> bool:
    """Tells the 2e+1 of `e^2/(e^2+2e+1)` from the 2e+1 that is twenty."""
    if len(exponent) != 3 or exponent[:2] not in ("e+", "e-") or not digits.isdigit() or digits == "1":
        return False
    if text.lstrip("-") == digits + exponent:
        return False
    if exponent[1] == "+":
        return _CONSTANT_E.search(text) is not None or choices.meaning(LETTER_E) == 0
    return _CONSTANT_E.search(text) is not None and choices.meaning(LETTER_E) == 0


def _name_token(text: str, spaced: bool, names: Names, before: list[Token]) -> Token:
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


def _unknown_word_reason(piece: str, text: str, names: Names) -> str:
    word = next((word for word in re.findall(r"[^\W\d]\w*", text) if piece in word), piece)
    if names.variables and word[0].isalpha():
        symbols = ", ".join(name for spellings in names.variables.values() for name in spellings)
        return f"“{word[:30]}” is not one of the question's symbols ({symbols})."
    return f"“{word[:30]}” is not understood."


def _parse_numeral(digits: str, exponent: int, text: str, context: Context, choices: Choices) -> Numeral:
    """Reads `digits`, which stand somewhere in `text`, with their decimal mark and thousands separators."""
    whole, decimals = (digits, "") if digits.isdigit() else _split_digits(digits, text, context, choices)
    if abs(exponent) > MAX_EXPONENT:
        raise Doubt(OUT_OF_BOUNDS)
    places = len(decimals) - exponent
    figures = int(whole + decimals)
    value = Fraction(figures, 10**places) if places > 0 else Fraction(figures * 10**-places)
    shown = (whole.lstrip("0") or "0") + (f".{decimals}" if decimals else "")
    if exponent:
        shown += f"{'' if decimals else '.0'}e{exponent}"
    return Numeral(value, shown, places)


def _split_digits(digits: str, text: str, context: Context, choices: Choices) -> tuple[str, str]:
    """Returns the digits before the decimal mark and those after it."""
    decimal = _DECIMAL.fullmatch(digits)
    if decimal and not (
        _ONE_GROUP.fullmatch(digits) and _separates_thousands(digits, text, context, choices)
    ):
        return decimal[1], decimal[2]
    grouped = _THOUSANDS.fullmatch(digits)
    if not grouped or grouped["mark"] == (grouped["separator"] or ","):
        raise Doubt(
            f"“{digits}” is not one number.", re.sub("[' ]", ".", text) if " " not in digits else text
        )
    return re.sub("[^0-9]", "", grouped["whole"]), grouped["decimals"] or ""


def _separates_thousands(digits: str, text: str, context: Context, choices: Choices) -> bool:
    if "." in digits:
        # The sheets print decimal points, so only a count gives cause to doubt one.
        doubtful = context.whole and context.decimal_mark != "." and digits == text
        if doubtful and (context.decimal_mark == "," or not digits.endswith("000")):
            return choices.meaning(SEPARATOR) == 1
        return False
    if _SURE_DECIMAL_COMMA.search(text):
        return False
    if context.decimal_mark:
        return context.decimal_mark == "."
    return choices.meaning(SEPARATOR) == 1

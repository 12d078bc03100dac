"""One written number: its decimal mark, thousands separators, exponent and recurring digits."""

import re
from fractions import Fraction

from quizgen.reading.doubts import Ambiguity, Choices, Doubt
from quizgen.reading.readings import Context
from quizgen.reading.tree import Numeral

LARGEST_EXPONENT = 1100
OUT_OF_BOUNDS = "It has a number that is too large or too small to work out."
SEPARATOR = Ambiguity("Its comma or point may be a decimal mark or may separate thousands.")

_THOUSANDS = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<separator>[., '])[0-9]{3}(?:(?P=separator)[0-9]{3})*"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"  # lakhs and crores
    r"(?:(?P<mark>[.,])(?P<decimals>[0-9]+))?"
)
_ONE_GROUP = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DECIMAL = re.compile(r"([0-9]*)[.,]([0-9]+)")
_SURE_DECIMAL_COMMA = re.compile(r"(?<![0-9.,])(?:0,[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,}))(?![0-9]|,[0-9])")
_RECURRING = re.compile(
    r"(?<![0-9.,])([0-9]*)[.,]([0-9]*)"
    r"(?:([0-9][\u0305\u0304\u0307](?:[0-9]*[\u0305\u0304\u0307])*)(?![0-9])"
    r"|(?<=[.,])\(([0-9]+)\)"
    r"|([0-9]) ?\(?(?:recurring|repeating|repeated)\b\)?)"
)


def numeral(digits: str, exponent: int, text: str, context: Context, choices: Choices) -> Numeral:
    """Read `digits`, which stand somewhere in `text`."""
    whole, decimals = (digits, "") if digits.isdigit() else _split(digits, text, context, choices)
    if abs(exponent) > LARGEST_EXPONENT:
        raise Doubt(OUT_OF_BOUNDS)
    places = len(decimals) - exponent
    figures = int(whole + decimals)
    value = Fraction(figures, 10**places) if places > 0 else Fraction(figures * 10**-places)
    shown = (whole.lstrip("0") or "0") + (f".{decimals}" if decimals else "")
    if exponent:
        shown += f"{'' if decimals else '.0'}e{exponent}"
    return Numeral(value, shown, places)


def _split(digits: str, text: str, context: Context, choices: Choices) -> tuple[str, str]:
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


def recurring_as_fractions(text: str) -> str:
    """Rewrite `0.(3)`, `0.16̇` and `0.3 recurring`."""
    return _RECURRING.sub(_recurring, text)


def _recurring(match: re.Match[str]) -> str:
    whole, fixed = match[1], match[2]
    if match[5] and fixed.strip(match[5]):
        raise Doubt("It does not say which digits recur.")
    cycle = re.sub("[^0-9]", "", match[3] or match[4] or match[5])
    return f"({recurring_value(whole, fixed, cycle)})"


def recurring_value(whole: str, fixed: str, cycle: str) -> Fraction:
    return (int(whole + fixed or "0") + Fraction(int(cycle), 10 ** len(cycle) - 1)) / int(10 ** len(fixed))

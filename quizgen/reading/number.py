"""Reads an answer that should be one number."""

import re
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from quizgen.reading import spreadsheets
from quizgen.reading.characters import MAX_LENGTH, is_blank, plain_text
from quizgen.reading.doubts import Doubt, NotMathematics, all_readings
from quizgen.reading.grammar import PERCENT
from quizgen.reading.remarks import conclusion, split_clauses
from quizgen.reading.spellings import likely_meant, respelled
from quizgen.reading.tokens import SEPARATOR
from quizgen.reading.tree import Numeral, to_text, with_value
from quizgen.reading.types import Blank, Context, Number, Unsure
from quizgen.reading.working import Evaluated, as_percentage, marked_value, parse_value
from quizgen.support.numbers import six_figures

_MAX_PLAIN_LENGTH = 70
_DECIMAL = re.compile(r"(-?(?:0|[1-9][0-9]{0,3}))(?:\.([0-9]{1,30}))?")
_COMMA_DECIMAL = re.compile(r"0,[0-9]{1,30}")
_PERCENTAGE = re.compile(r"((?:0|[1-9][0-9]?)(?:\.[0-9]{1,30}|,[0-9]{1,2})?) ?%")
_FRACTION = re.compile(r"(-?(?:0|[1-9][0-9]{0,30}))/([1-9][0-9]{0,30})")
# Text like this has no label, remark or second value, so nothing need look for them.
_ARITHMETIC = re.compile(
    r"(?:[-+*/^)0-9]|(?<![0-9)])\(|\.(?=[0-9])| [-+] |exp\(|ln\(|sqrt\(|e(?![a-z])|pi)++"
)
# Except for these: dates, a value given twice, bold type, plus or minus, and exponents without a ^.
_ONLY_LOOKS_ARITHMETIC = re.compile(
    r"[-/.0-9]+(?: - [/.0-9]+)?|\*.*|[0-9.]*\+-[0-9.]+|.*\+ ?e-.*|-?[0-9.]+(?:\*10-|e\^\(?-)[0-9]+\)?"
)
_SPAN = re.compile(r"([0-9.]+) ?- ?([0-9.]+)%?")


def read_number(text: str, context: Context) -> Blank | Unsure | Number:
    """Reads one number, which may come with a label, working, a unit or a remark."""
    if is_blank(text):
        return Blank()
    try:
        return parse_number(text, context)
    except Doubt as doubt:
        return Unsure(doubt.reason, doubt.usable_suggestions(lambda other: parse_number(other, context)))


def parse_number(text: str, context: Context) -> Number:
    """Reads as `read_number` does, but raises `Doubt` where that returns `Unsure`."""
    if context.in_percent:
        return _percentage(text, replace(context, in_percent=False))
    if len(text) <= _MAX_PLAIN_LENGTH and (plain := _plain_number(text, context.high == 1, context.whole)):
        return plain
    value = _value(text, context)
    if value is None:
        return Number(None, "undefined")
    if not _in_range(value.number, context):
        _refuse_likely_slip(text, value, context)
    shown = to_text(value.node)
    if value.places is not None and _DECIMAL.fullmatch(shown):
        return Number(value.number, shown)
    return Number(value.number, with_value(shown, value.number))


def _percentage(text: str, context: Context) -> Number:
    """Reads an answer in per cent. Its % may be the unit, as in `100 - 46%`, or mean /100: `1 - 46%`."""
    plain = respelled(text, context)
    if "%" not in plain:
        return parse_number(text, context)
    readings: dict[Fraction, Number] = {}
    doubts = []
    for scale, written in ((1, re.sub(" ?%", "", plain)), (100, plain)):
        try:
            number = parse_number(written, Context(context.decimal_mark, nouns=context.nouns))
        except Doubt as doubt:
            doubts.append(doubt)
            continue
        if number.value is None:
            return number
        value = number.value * scale
        digits, is_exact = six_figures(value)
        readings.setdefault(value, Number(value, f"{'' if is_exact else '≈ '}{digits}%"))
    if not readings:
        raise doubts[0]
    likely = [value for value in readings if 0 <= value <= 100] or list(readings)
    if len(likely) > 1:
        raise Doubt(PERCENT.reason, *(six_figures(value)[0] for value in likely))
    return readings[likely[0]]


@lru_cache(maxsize=8192)
def _plain_number(text: str, is_share: bool, is_count: bool) -> Number | None:
    """Reads a plain decimal, fraction or percentage quickly, as most answers are one of those."""
    if match := _DECIMAL.fullmatch(text):
        whole, decimals = match.groups("")
        numerator, denominator = int(whole + decimals), 10 ** len(decimals)
        if numerator > denominator and (is_share or (is_count and decimals)):
            return None
        return Number(Fraction(numerator, denominator), text)
    if match := _FRACTION.fullmatch(text):
        value = Fraction(int(match[1]), int(match[2]))
        return Number(value, with_value(text, value))
    if _COMMA_DECIMAL.fullmatch(text):
        return _plain_number(text.replace(",", "."), is_share, is_count)
    if match := _PERCENTAGE.fullmatch(text):
        figures = match[1].replace(",", ".")
        value = Fraction(figures) / 100
        return Number(value, with_value(f"{figures}%", value))
    return None


def _value(text: str, context: Context) -> Evaluated | None:
    readings: list[Evaluated] | list[Evaluated | None]
    if len(text) <= MAX_LENGTH and _ARITHMETIC.fullmatch(text) and not _ONLY_LOOKS_ARITHMETIC.fullmatch(text):
        readings, ambiguities = all_readings(lambda choices: parse_value(text, context, choices))
    else:
        plain = respelled(text, context)
        clauses = conclusion(split_clauses(plain))
        try:
            readings, ambiguities = all_readings(lambda choices: marked_value(clauses, context, choices))
        except NotMathematics as doubt:
            raise Doubt(doubt.reason, *likely_meant(plain)) from None
    if len(readings) == 1:
        return readings[0]
    values = list({value.number: value for value in reversed(readings) if value}.values())[::-1]
    if ambiguities == [SEPARATOR]:
        values = [value for value in values if _in_range(value.number, context)] or values
    if len(values) > 1:
        raise Doubt(ambiguities[0].reason, *(_suggestion(value) for value in values))
    return values[0] if values else None


def _suggestion(value: Evaluated) -> str:
    """Returns text that reads without doubt: `1.04` for `1.040`, which would be doubted again as a count."""
    text = to_text(value.node)
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) else text


def _in_range(number: Fraction, context: Context) -> bool:
    if context.whole and number.denominator > 1:
        return False
    return (context.low is None or number >= context.low) and (context.high is None or number <= context.high)


def _refuse_likely_slip(text: str, value: Evaluated, context: Context) -> None:
    """Raises `Doubt` if a value outside the range has a likely cause other than a wrong answer."""
    node, number = value
    plain = isinstance(node, Numeral) and node.text[-1].isdigit()
    if context.high == 1 and 1 < number <= 100:
        reason = "It may be a percentage without its % sign."
        if plain:
            raise Doubt(reason, f"{to_text(node)}%")
        if share := as_percentage(value):
            raise Doubt(reason, to_text(share.node))
    if plain and number.denominator == 1 and number.numerator in spreadsheets.DATE_SERIALS:
        raise spreadsheets.serial_doubt(number.numerator)
    if number < 0 and (span := _SPAN.fullmatch(plain_text(text))):
        raise Doubt("It may be a range of values or a subtraction.", *span.groups())
    if number < 0 and (bullet := re.fullmatch(r"- (.+)", plain_text(text))):
        raise Doubt("Its dash may be a bullet or a minus sign.", bullet[1], f"-{bullet[1]}")
    if context.decimal_mark and "," in text:
        other = _value(text, replace(context, decimal_mark="," if context.decimal_mark == "." else "."))
        if other and _in_range(other.number, context):
            raise Doubt(SEPARATOR.reason, _suggestion(other), _suggestion(value))

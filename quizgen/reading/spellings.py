"""Ways to write one number that the grammar would miss, or would read as something else."""

import re

from quizgen.reading import spreadsheets
from quizgen.reading.characters import plain_text
from quizgen.reading.doubts import Doubt
from quizgen.reading.numerals import recurring_as_fractions, recurring_value
from quizgen.reading.readings import Context
from quizgen.reading.words import CHANGES_SIZE, UNDEFINED, words_as_signs

_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(-?0)(?:\. | \. ?)(?=[0-9]+$)", r"\1."),  # a phone puts a space after a point
        (r"(?:^|(?<=[-= ]))[$£€¥₹] ?(?=[0-9])|(?<=[0-9]) ?[$£€¥₹]$", ""),
        (r"^[0-9]{1,2}\. (?=-?[0-9]+[./][0-9])", ""),  # the number of the question
        (r" ?\(%\)(?= ?[=:])", ""),
        (r"^(-?[0-9]+)[⌟┘]([0-9]+)$", r"\1/\2"),  # a calculator's fraction sign
        (r"^\(-\) ?(?=[0-9.])", "-"),  # a calculator's key for a negative number
        (r"(?<![A-Za-z])In(?=\()", "ln"),
        (r"^(?:np\.float64|tensor)\((-?[0-9.]+)\)$", r"\1"),
        (r"^[约約약] ?(?=[-0-9])|(?<=[0-9%]) ?(?:[個个개]|です|입니다)$", ""),  # "about", a counter, "it is"
        (r"^% ?([0-9.,]+)$", r"\1%"),  # Turkish
        (r"^([0-9]+) ?(?:分の|分之|분의) ?([0-9]+)$", r"\2/\1"),  # Japanese, Chinese and Korean
        (r"(?<![\w.,^])([0-9]+[.,][0-9]+) ?[eE] ?([-+]?) ?([0-9]+)$", r"\1e\2\3"),
        (rf"(?i)\b({UNDEFINED.pattern[4:]}) \((?!or ).*\)\.?$", r"\1"),
    )
]
# Each has a pattern for the end of a link, a reason, and what may have been meant.
_TRAPS = [
    (re.compile(rf"(?:^|(?<=[=≈:])) ?{pattern}$"), reason, meanings)
    for pattern, reason, meanings in (
        (r"(-?[0-9]+), ([0-9]+%?)", "It may be one decimal or more than one answer.", (r"\1.\2",)),
        (r"(-?0)[:;]([0-9]+)", "It may be a mistyped decimal.", (r"\1.\2",)),
        (r"\(([0-9e])\) ([0-9.,/]+)", "Its bracket may hold a label or a factor.", (r"\2", r"\1*\2")),
        (r"(1/\(1 ?\+ ?e)(-[0-9.]+\))", "Its exponent may have lost its ^ sign.", (r"\1^\2",)),
        (r"([3-9]|[1-9][0-9]+)!", "Its ! may or may not mean a factorial.", (r"\1", r"(\1)!")),
        (r"(-?[0-9.,]+) ?[*xX·] ?10(-[0-9]+)", "Its exponent may have lost its ^ sign.", (r"\1e\2",)),
        (
            r"(-?[1-9][.,][0-9]+) ?[eE]\^\(?(-[0-9]+)\)?",
            "Its e may be the number e or may mean a power of ten.",
            (r"\1e\2", r"\1*exp(\2)"),
        ),
    )
]
_MAYBE_RECURRING = re.compile(r"(-?)([0-9]+)[.,]([0-9]+)\(([0-9]+)\)")
_PERSIAN_SLASH = re.compile(r"\s*-?[۰-۹]+/[۰-۹]+\s*")
_DEGREES = re.compile(r"(?i)(?:sin|cos|tan).*(?:°|deg)")
_OTHER_UNIT = {"e": re.compile(r"(?i)(?<![a-z])bits?\b"), 2: re.compile(r"(?i)(?<![a-z])nats?\b")}
_LONE_NUMBER = re.compile(r"(?<![\w.,])-?[0-9]*[.,]?[0-9]+(?:/[0-9]+| ?%)?")
_HAS_WORD = re.compile("[A-Za-z]{3}|[0-9] [a-z]{2} ")


def respelled(text: str, context: Context) -> str:
    """The answer in plain digits and signs, with its labels and remarks still on."""
    persian = _PERSIAN_SLASH.fullmatch(text)
    text = plain_text(text)
    if persian:
        raise Doubt("Its slash may be a decimal mark or a division.", text.replace("/", "."), text)
    spreadsheets.refuse_errors(text)
    spreadsheets.refuse_dates(text)
    _refuse_traps(text)
    other_unit = _OTHER_UNIT.get(context.log_base)
    if other_unit and other_unit.search(text):
        raise Doubt("Its unit is not the one that the question uses.", other_unit.sub("", text).strip())
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    text = recurring_as_fractions(text)
    return words_as_signs(text) if _HAS_WORD.search(text) else text


def _refuse_traps(text: str) -> None:
    for pattern, reason, meanings in _TRAPS:
        if match := pattern.search(text):
            raise Doubt(reason, *map(match.expand, meanings))
    if match := _MAYBE_RECURRING.fullmatch(text):
        sign, whole, fixed, cycle = match.groups()
        raise Doubt(
            "Its bracket may hold recurring digits or a factor.",
            f"{sign}{recurring_value(whole, fixed, cycle)}",
            f"{sign}{whole}.{fixed}*{cycle}",
        )
    if _DEGREES.search(text):
        raise Doubt("It has an angle in degrees, and only radians are worked out.")


def likely_meant(text: str) -> list[str]:
    """The one number in a text that has unknown words, or a number with a letter typed for a digit."""
    if re.fullmatch(r"[-0-9.,/OolI]+", text) and re.search("[0-9]", text):
        return [text.translate(str.maketrans("OolI", "0011"))]
    if re.fullmatch(r"[0-9]+\\[0-9]+", text):
        return [text.replace("\\", "/")]
    numbers = _LONE_NUMBER.findall(text)
    rest = _LONE_NUMBER.sub("", text)
    alone = len(numbers) == 1 and not re.search(r"[-+*/^(0-9]", rest)
    return numbers if alone and not CHANGES_SIZE.search(rest) else []

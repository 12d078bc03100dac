"""Rewrites ways to write a number that the grammar would miss or misread, such as `two thirds`."""

import re
from fractions import Fraction

from quizgen.reading import spreadsheets
from quizgen.reading.characters import plain_text
from quizgen.reading.doubts import Doubt
from quizgen.reading.remarks import CHANGES_SIZE, UNDEFINED
from quizgen.reading.types import Context
from quizgen.reading.units import without_unit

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
# Each has a pattern for the end of a clause, a reason, and what may have been meant.
_AMBIGUOUS = [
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
# The first number of root(64,3) and root3(64) may be the degree of the root, and 3 the base of log(27,3).
_TWO_ARGUMENTS = re.compile(
    r"(?i)root ?(?:\([^()]*[,;][^()]*\)|(?:[0-9]+|\([0-9]+\)) ?\()|log ?\([1-9][0-9]+,[3-9]\)"
)
_DEGREES = re.compile(r"(?i)(?:sin|cos|tan).*(?:°|deg)")
_OTHER_UNIT = {"e": re.compile(r"(?i)(?<![a-z])bits?\b"), 2: re.compile(r"(?i)(?<![a-z])nats?\b")}
_LONE_NUMBER = re.compile(r"(?<![\w.,])-?[0-9]*[.,]?[0-9]+(?:/[0-9]+| ?%)?")
_HAS_WORD = re.compile("[A-Za-z]{3}|[0-9] [a-z]{2} ")
_RECURRING = re.compile(
    r"(?<![0-9.,])([0-9]*)[.,]([0-9]*)"
    r"(?:([0-9][\u0305\u0304\u0307](?:[0-9]*[\u0305\u0304\u0307])*)(?![0-9])"
    r"|(?<=[.,])\(([0-9]+)\)"
    r"|([0-9]) ?\(?(?:recurring|repeating|repeated)\b\)?)"
)

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {"nought": 0}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_DENOMINATORS = {word: n for n, word in enumerate(_PARTS.split(), 2)} | {"fourth": 4, "halve": 2}
_DIGIT = "|".join(["nought", *_SMALL.split()[:10]])
_COUNT = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT}))?|nought|{_SMALL.replace(' ', '|')})"
_FRACTION = re.compile(
    rf"(?i)(?<!\w)(?:(an?|{_COUNT})[- ]({'|'.join(_DENOMINATORS)})s?|^half)(?=\.?$| ?[=(])"
)
_NUMBER = re.compile(rf"(?i)\b({_COUNT})\b(?: point((?: (?:{_DIGIT})\b)+))?(?![- ](?:vs|hot|versus)\b)")

_NUMERAL = r"[0-9]+(?:[.,][0-9]+)?"
_SIGNS = [
    (re.compile(pattern, re.IGNORECASE), sign)
    for pattern, sign in (
        (r" ?(?<![a-z])(?:per ?cent|pct|prozent|procent|pour ?cent|por ?ci?ento|per ?cento)\b", "%"),
        (r" ?\bper ?mille?\b", "‰"),
        (
            rf"(?<![^ =(])(?<![-+*/^] )({_NUMERAL}) (?:out of|of|in|over) ({_NUMERAL})(?! ?[-+*/^0-9])",
            r"\1/\2",
        ),
        (r"(?<=[0-9)]) divided by ", " / "),
        (r"(?<=[0-9)]) (?:times|multiplied by) (?=[-0-9(.])", "*"),
        (r"(?<=[0-9)e]) to the power(?: of)? ", "^"),
        (r"(?<=[0-9)]) squared\b", "^2"),
        (r"(?<=[0-9)]) cubed\b", "^3"),
        (r"(?<=[0-9)]) plus (?=[0-9(.])", " + "),
        (r"(?:\bminus|(?:^|(?<=[=:] )|(?<=is ))(?:negative|neg)) (?=[0-9(.])", "-"),
        (r"\b(?:the )?(?:square )?root(?: of)? ?(?=[0-9(.])(?<!cube root )(?<!cube root of )", "sqrt "),
    )
]


def respelled(text: str, context: Context) -> str:
    """Returns the answer in plain digits and signs, with its labels and remarks still on."""
    persian = _PERSIAN_SLASH.fullmatch(text)
    text = without_unit(plain_text(text), context.unit)
    if persian:
        raise Doubt("Its slash may be a decimal mark or a division.", text.replace("/", "."), text)
    spreadsheets.refuse_errors(text)
    spreadsheets.refuse_dates(text)
    _refuse_ambiguous(text)
    other_unit = _OTHER_UNIT.get(context.log_base)
    if other_unit and other_unit.search(text):
        raise Doubt("Its unit is not the one that the question uses.", other_unit.sub("", text).strip())
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    text = recurring_as_fractions(text)
    return words_as_signs(text) if _HAS_WORD.search(text) else text


def _refuse_ambiguous(text: str) -> None:
    for pattern, reason, meanings in _AMBIGUOUS:
        if match := pattern.search(text):
            raise Doubt(reason, *map(match.expand, meanings))
    if match := _MAYBE_RECURRING.fullmatch(text):
        sign, whole, fixed, cycle = match.groups()
        raise Doubt(
            "Its bracket may hold recurring digits or a factor.",
            f"{sign}{recurring_value(whole, fixed, cycle)}",
            f"{sign}{whole}.{fixed}*{cycle}",
        )
    if _TWO_ARGUMENTS.search(text):
        raise Doubt("One of its numbers may be the degree of a root or the base of a logarithm.")
    if _DEGREES.search(text):
        raise Doubt("It has an angle in degrees, and only radians are worked out.")


def likely_meant(text: str) -> list[str]:
    """Suggests the one number among unknown words, or a digit where a letter was typed."""
    if re.fullmatch(r"[-0-9.,/OolI]+", text) and re.search("[0-9]", text):
        return [text.translate(str.maketrans("OolI", "0011"))]
    if re.fullmatch(r"[0-9]+\\[0-9]+", text):
        return [text.replace("\\", "/")]
    numbers = _LONE_NUMBER.findall(text)
    rest = _LONE_NUMBER.sub("", text)
    alone = len(numbers) == 1 and not re.search(r"[-+*/^(0-9]", rest)
    return numbers if alone and not CHANGES_SIZE.search(rest) else []


def recurring_as_fractions(text: str) -> str:
    """Rewrites `0.(3)`, `0.16̇` and `0.3 recurring` as fractions."""
    return _RECURRING.sub(_recurring, text)


def _recurring(match: re.Match[str]) -> str:
    whole, fixed = match[1], match[2]
    if match[5] and fixed.strip(match[5]):
        raise Doubt("It does not say which digits recur.")
    cycle = re.sub("[^0-9]", "", match[3] or match[4] or match[5])
    return f"({recurring_value(whole, fixed, cycle)})"


def recurring_value(whole: str, fixed: str, cycle: str) -> Fraction:
    """Returns the value of the digits `whole.fixed`, followed by `cycle` for ever."""
    return (int(whole + fixed or "0") + Fraction(int(cycle), 10 ** len(cycle) - 1)) / int(10 ** len(fixed))


def words_as_signs(text: str) -> str:
    """Rewrites English numbers and operators, such as `three out of four`, in digits and signs."""
    text = re.sub(r"(?i)(?<=\w) and a half\b", " 1/2", text)
    text = re.sub(
        r"(?i)^point (?=[a-z])", "zero point ", re.sub(r"(?i)^(?:a|one) hundred\b(?! and)", "100", text)
    )
    text = _FRACTION.sub(_fraction, text)
    text = _NUMBER.sub(_number, text)
    for pattern, sign in _SIGNS:
        text = pattern.sub(sign, text)
    return text


def _count(words: str) -> int:
    return sum(_VALUES.get(word, 1) for word in re.split("[- ]", words.casefold()))


def _fraction(match: re.Match[str]) -> str:
    denominator = _DENOMINATORS.get((match[2] or "half").casefold())
    return f"{_count(match[1] or 'one')}/{denominator}" if match[0].isascii() else match[0]


def _number(match: re.Match[str]) -> str:
    decimals = "".join(str(_count(word)) for word in (match[2] or "").split())
    return f"{_count(match[1])}.{decimals}".rstrip(".") if match[0].isascii() else match[0]

"""Words that stand for numbers and signs, and words that change what a number means."""

import re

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

UNDEFINED = re.compile(
    r"(?i)undefined|undef|not defined|indeterminate|nan|not a number|dne|does(?: not|n't) exist|ill-defined"
)
# A label or a remark that holds one of these is not skipped.
CHANGES_MEANING = re.compile(
    r"(?i)[<>≤≥≠±¬∞]|!=|=/=|/=|\+/?-(?= ?[0-9.]+$)|n't\b"
    r"|\b(?:not|no(?!\.? of)|never|neither|nor|isnt|cannot|except|nicht|pas|не"
    r"|less|more|fewer|greater|smaller|larger|bigger|higher|lower|least(?! squares)|most"
    r"|above|below|under(?! the)|between|up to"
    r"|but|too|wrong|wait|instead|actually|unless|either|otherwise|ignore)\b"
)
# These make a number another number, so they cannot be in a remark, though they can be in a label.
CHANGES_SIZE = re.compile(
    r"(?i)[%‰]|\b(?:half|halved|twice|doubled?|triple|times|minus|plus|negative|negated|neg|squared|cubed|root"
    r"|inverse|inverted|reciprocal|complement|opposite|percentage|hundred|thousand|million|billion|dozen|tenth"
    r"|hundredth|thousandth|third|quarter|over|undefined|infinity|inf|ln|log|exp|sqrt|pi|or)s?\b"
)


def words_as_signs(text: str) -> str:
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

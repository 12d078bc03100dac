"""Cuts an answer into the links of a chain, and takes labels, units and remarks off each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from quizgen.reading.doubts import Doubt
from quizgen.reading.words import CHANGES_MEANING, CHANGES_SIZE, UNDEFINED

QUALIFIED = "It has a word or sign that may change its meaning."
STEPS_DISAGREE = "Its steps do not agree with each other."
TWO_ANSWERS = "It gives more than one answer."


class Link(NamedTuple):
    text: str
    joint: str  # what follows it: "=", "or", "and", "so", or "" at the end


_JOINT = re.compile(
    r"(?i)(?P<then>(?:=>|-+>|→)(?= ?[^\W\d][\w ]*(?:\([^()]*\))? ?[=≈]))"
    r"|(?P<equals>=>|-+>|→|:=|~=|=~|=+|[≈~]|\b(?:is|equal to|equals?|gives|was|be|i\.e\.|ie)(?!\w)"
    r"|(?<=[^\W\d]) ?:(?! ?\()|:(?= *\n))"
    r"|(?P<or>\b(?:or|oder|ou|или)\b)"
    r"|(?P<so>\b(?:so|therefore|hence|thus)\b|∴|\b(?:my |the )?(?:final )?(?:answer|ans)\b\.?)"
    r"|(?P<and>[;\n&]|,(?= |$)|\.(?= (?-i:[A-Z]))|\band\b| -+ (?=[a-z]{4,} [a-z]{2})"
    r"|(?<=[0-9%]) -+ (?<!^1 - )(?=[a-z]{5,}$))"
)
_COLON_LABEL = re.compile(
    r"(?i)^(?!(?:e|pi|exp|ln|log|sqrt)(?![a-z]))([^\W\d][\w '@-]*(?:\([^()]*\))?) ?:(?!=)"
)
_ENUMERATOR = re.compile(
    r"(?i)^(?:(?:q|question |part )[0-9]* ?\(?[a-z]?\)?(?<=[0-9a-z)])[.:]?(?<!^q) (?![=≈])"
    r"|\([0-9]*[a-df-z]\) |[0-9]*[a-z]\) ?|[0-9]{1,2}\) |[0-9]*[a-df-z]\. |[0-9]+[a-z]: ?|[·*] )(?=\S)(?!- )"
)
_EXPLANATION = re.compile(r"(?is)(?<=[^\s,;])[ ,;]++\(?(?:because|since|as there|as the)\b.*")
_PRECISION = re.compile(
    r"(?i)(?:^|(?<![ ,])[ ,]++|(?<=[0-9%‰])(?=[(\[])|(?<=\())([(\[])?"
    r"(?:(?:rounded|correct|truncated|accurate)(?: off| up| down)? )?"
    r"(?:to |at )?(?<![0-9.,])[0-9]{1,2} ?"
    r"(?:d\.? ?p\.?s?|s\.? ?f\.?|sig(?:nificant|\.)? ?(?:fig(?:ure)?s?|digits)\.?"
    r"|dec(?:imal|\.)? ?(?:places?|pl\.?)|decimals?|places)(?(1)[)\]])(?!\w)"
)
_APPROXIMATELY = (
    r"about|approx(?:imately|\.)?|around|roughly|circa|ca\.?|exactly|i think|i guess|maybe|probably"
)
_QUANTITIES = (
    r"precision|recall|accuracy|specificity|sensitivity|f1|f-1|auc|tpr|fpr|score|probability|prob|loss|entropy"
    r"|gain|error|rate|total|result|value|mean|average|variance|distance"
)
_BEFORE = re.compile(
    rf"(?i)^(?:(?:{_APPROXIMATELY}|{_QUANTITIES}|the|my|final|it'?s|it|i get|i got|we get|there are|just"
    r"|only|leaf|node|class|[pr][0-9]?)(?: +|(?<=\.)))+(?!- )"
)
_UNITS = (
    r"bit|nat|shannon|pair|point|sample|example|instance|item|case|message|email|patient|image|observation"
    r"|parameter|param|weight|neuron|unit|layer|node|step|epoch|iteration|update|batch|batche|fold|model|fit"
    r"|classe|class|cluster|feature|token|pixel|px|channel|prediction|error|mistake|degree|deg|radian|rad"
    r"|(?:true |false )?(?:positive|negative)(?=s)|(?:true|false) (?:positive|negative)|people|row|time(?=s)"
    # What the bank's stories count. A unit that may be a multiple of the one asked for goes to review.
    r"|x-ray|account|advert|alarm|article|attempt|bag|bearing|berrie|board|borrower|casting|claim|clause|clip"
    r"|comment|cow|crater|curve|customer|document|dollar|egg|essay|euro|eye|file|gearboxe|headline|learner"
    r"|leaf|leave|line|link|molecule|mole|night|note|pack|page|panel|paper|payment|picture|pipe|post|pound"
    r"|prescription|recipe|recording|reference|referral|return|review|scan|seal|section|seedling|session|song"
    r"|subscriber|ticket|title|transaction|tree|upload|video|weld|well|word"
)
_NOTES = r"class [0-9]+|f-?1(?: score)?|(?:using |in )?(?:natural log(?:arithm)?|(?:log )?base[- ](?:2|e|10))"
_AFTER = re.compile(
    rf"(?i)(?:(?<=[0-9)%‰]) ?|(?<=[a-z]) )(?:(?:ordered|trainable|in) )?"
    rf"(?:(?:{_UNITS})s?(?:/(?:sample|symbol|token))?|{_APPROXIMATELY}|{_QUANTITIES}"
    r"|rounded(?: off| up| down)?|or so|-?ish|° ?c?|by convention"
    rf"|per (?:sample|example|symbol|token)|for class [0-9a-z]|\((?:{_NOTES})\))$"
)
_INNER_UNIT = re.compile(rf"(?i)(?<=[0-9]) (?:{_UNITS})s?(?= [-+*/x] )")
_ASIDE = re.compile(r"(?<=\S) ?[(\[]([^\W\d][^()\[\]0-9]*)[)\]]$")
_ENDING = re.compile(
    r"(?:(?<![0-9)])!|(?<=[.,][0-9])!|(?<=[.,][0-9]{2})!|(?<=[.,][0-9]{3})!|[?., ✓✔✅👍]|:\)|:-\))+$"
)
_ELLIPSIS = re.compile(r"(?<=[0-9])\.\.\.+(?! ?[0-9])")
_NAME = re.compile(r"[^\W\d][\w' -]*(?:\([^()]*\))?")
_VALUE_THEN_NAME = re.compile(
    r"(?:[-+(.0-9]|e\^|exp|ln|log|sqrt)(?:.*[0-9)%‰](?<!log2)|(?<=[0-9]))"
    r"[ ,.]*[^\W\d][\w ]*(?:\([^()+*/-]*\))?"
)


def without_explanation(text: str) -> str:
    """Drop `because ...`, unless that goes on to offer something else."""
    explanation = _EXPLANATION.search(text)
    if explanation and not re.search(
        r"(?i)\b(?:or|but|also|actually|wait|instead|so|answer)\b", explanation[0]
    ):
        return text[: explanation.start()]
    return text


def without_enumerator(text: str) -> str:
    """Drop the `a)` or `Q1a:` that was copied from the sheet."""
    return _ENUMERATOR.sub("", text)


def without_precision(text: str) -> str:
    """Drop `(3 d.p.)` and the like."""
    return _PRECISION.sub("", text)


def outside_brackets(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    depth = position = 0
    for match in pattern.finditer(text):
        before = text[position : match.start()]
        depth += sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        position = match.start()
        if depth <= 0:
            yield match


def links_of(text: str) -> list[Link]:
    text = without_precision(without_explanation(without_enumerator(text)))
    text = _COLON_LABEL.sub(r"\1=", _ELLIPSIS.sub("", text)).removesuffix(" or so")
    if CHANGES_MEANING.search(
        re.sub(r"\([^()]*[|=][^()]*\)|[Pp]r?\([^()]*\)|=>|-+>", "", UNDEFINED.sub("", text))
    ):
        raise Doubt(QUALIFIED)
    links: list[Link] = []
    start = 0
    for match in outside_brackets(_JOINT, text):
        joint = {"equals": "=", "then": "so"}.get(str(match.lastgroup), str(match.lastgroup))
        if piece := text[start : match.start()].strip():
            links.append(Link(piece, joint))
        elif links and links[-1].joint == "and":  # a new line or a comma, then `=` or `so`
            links[-1] = Link(links[-1].text, joint)
        if match[0].lower().rstrip(".").endswith(("answer", "ans")):
            links.append(Link("answer", "="))
        start = match.end()
    if piece := _ENDING.sub("", text[start:]).strip():
        links.append(Link(piece, ""))
    return links


def conclusion(links: list[Link]) -> list[Link]:
    """The last statement, if it is plainly the result of those before it. Otherwise all the links.

    It is plain after `so` or `answer`, as in `P = 0.5, R = 0.3, so F1 = 0.375`, and when it uses an earlier
    statement, as in `z = 4.8; p = 1/(1+e^-4.8)`.
    """
    starts = [index for index in range(2, len(links) - 1) if links[index - 1].joint != "="]
    if not starts or any(link.joint == "or" for link in links):
        return links
    working, last = links[: starts[-1]], links[starts[-1] :]
    label = last[0].text
    if not (is_name(working[0].text) and is_name(label)) or any(link.text == label for link in working):
        return links
    if any(link.joint != "=" for link in last[:-1]):
        return links
    several = any(link.joint == "and" for link in working)
    announced = working[-1].joint == "so" and (several or label != "answer")
    return (
        last if announced or any(_uses(step.text, link.text) for step in last for link in working) else links
    )


def _uses(step: str, earlier: str) -> bool:
    if step == earlier or (len(earlier) == 1 and earlier.isdigit()) or not re.search(r"[+*/(^]|.-", step):
        return False
    return re.search(rf"(?<![\w.]){re.escape(earlier)}(?![\w.])", step) is not None


def bare(text: str) -> str:
    """One link without the words around its value."""
    text = _INNER_UNIT.sub("", text)
    while True:
        shorter = _AFTER.sub("", _ENDING.sub("", _BEFORE.sub("", text)))
        shorter = without_aside(shorter)
        if shorter == text or not shorter:
            return text
        text = shorter


def without_aside(text: str) -> str:
    """Drop a closing remark in brackets."""
    aside = _ASIDE.search(text)
    if aside and is_remark(aside[1]) and re.search(r"[0-9)%‰]$|[a-z]{5}$", text[: aside.start()]):
        return text[: aside.start()]
    return text


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def is_remark(text: str) -> bool:
    """Whether it is only words, and none of them bears on the value."""
    words = re.fullmatch(r"[^\W\d](?:[^\W\d]|[ .,'!-])*", text) and re.search(r"[^\W\d]{3}", text)
    return bool(words) and not CHANGES_SIZE.search(text)


def can_be_skipped(link: Link) -> bool:
    """Whether a link that is not arithmetic is a label, a formula in symbols or a remark."""
    if link.joint == "=":
        return bool(re.search(r"[^\W\d]", link.text)) and not _VALUE_THEN_NAME.fullmatch(link.text)
    return is_remark(link.text)

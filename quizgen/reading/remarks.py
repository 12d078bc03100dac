"""Splits an answer into clauses, and takes labels and remarks off each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from quizgen.reading.doubts import Doubt

QUALIFIED = "It has a word or sign that may change its meaning."
STEPS_DISAGREE = "Its steps do not agree with each other."
TWO_ANSWERS = "It gives more than one answer."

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


class Clause(NamedTuple):
    """A piece of an answer between two joiners, such as `27/28` in `P = 27/28 = 0.964`."""

    text: str
    joiner: str  # what follows it: "=", "or", "and", "so", or "" at the end


_JOINER = re.compile(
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
_NOTES = r"class [0-9]+|f-?1(?: score)?|(?:using |in )?(?:natural log(?:arithm)?|(?:log )?base[- ](?:2|e|10))"
_AFTER = re.compile(
    r"(?i)(?:(?<=[0-9)%‰]) ?|(?<=[a-z]) )(?:in )?"
    rf"(?:{_APPROXIMATELY}|{_QUANTITIES}"
    r"|rounded(?: off| up| down)?|or so|-?ish|° ?c?|by convention"
    rf"|per (?:sample|example|symbol|token)|for class [0-9a-z]|\((?:{_NOTES})\))$"
)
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
    """Drops `because ...`, unless that goes on to offer something else."""
    explanation = _EXPLANATION.search(text)
    if explanation and not re.search(
        r"(?i)\b(?:or|but|also|actually|wait|instead|so|answer)\b", explanation[0]
    ):
        return text[: explanation.start()]
    return text


def without_enumerator(text: str) -> str:
    """Drops the `a)` or `Q1a:` that was copied from the sheet."""
    return _ENUMERATOR.sub("", text)


def without_precision(text: str) -> str:
    """Drops `(3 d.p.)` and the like."""
    return _PRECISION.sub("", text)


def outside_brackets(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yields the pattern's matches that are not inside brackets."""
    depth = position = 0
    for match in pattern.finditer(text):
        before = text[position : match.start()]
        depth += sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        position = match.start()
        if depth <= 0:
            yield match


def split_clauses(text: str) -> list[Clause]:
    """Splits at `=`, `or`, `and`, `so` and the like. Raises `Doubt` if a word such as `not` is there."""
    text = without_precision(without_explanation(without_enumerator(text)))
    text = _COLON_LABEL.sub(r"\1=", _ELLIPSIS.sub("", text)).removesuffix(" or so")
    if CHANGES_MEANING.search(
        re.sub(r"\([^()]*[|=][^()]*\)|[Pp]r?\([^()]*\)|=>|-+>", "", UNDEFINED.sub("", text))
    ):
        raise Doubt(QUALIFIED)
    clauses: list[Clause] = []
    start = 0
    for match in outside_brackets(_JOINER, text):
        joiner = {"equals": "=", "then": "so"}.get(str(match.lastgroup), str(match.lastgroup))
        if piece := text[start : match.start()].strip():
            clauses.append(Clause(piece, joiner))
        elif clauses and clauses[-1].joiner == "and":  # a new line or a comma, then `=` or `so`
            clauses[-1] = Clause(clauses[-1].text, joiner)
        if match[0].lower().rstrip(".").endswith(("answer", "ans")):
            clauses.append(Clause("answer", "="))
        start = match.end()
    if piece := _ENDING.sub("", text[start:]).strip():
        clauses.append(Clause(piece, ""))
    return clauses


def conclusion(clauses: list[Clause]) -> list[Clause]:
    """Returns the last statement if it is plainly the result of those before it, or else all the clauses.

    It is plain after `so` or `answer`, as in `P = 0.5, R = 0.3, so F1 = 0.375`, and when it uses an earlier
    statement, as in `z = 4.8; p = 1/(1+e^-4.8)`.
    """
    starts = [index for index in range(2, len(clauses) - 1) if clauses[index - 1].joiner != "="]
    if not starts or any(clause.joiner == "or" for clause in clauses):
        return clauses
    working, last = clauses[: starts[-1]], clauses[starts[-1] :]
    label = last[0].text
    if not (is_name(working[0].text) and is_name(label)) or any(clause.text == label for clause in working):
        return clauses
    if any(clause.joiner != "=" for clause in last[:-1]):
        return clauses
    several = any(clause.joiner == "and" for clause in working)
    announced = working[-1].joiner == "so" and (several or label != "answer")
    return (
        last
        if announced or any(_uses(step.text, clause.text) for step in last for clause in working)
        else clauses
    )


def _uses(step: str, earlier: str) -> bool:
    if step == earlier or (len(earlier) == 1 and earlier.isdigit()) or not re.search(r"[+*/(^]|.-", step):
        return False
    return re.search(rf"(?<![\w.]){re.escape(earlier)}(?![\w.])", step) is not None


def without_remarks(text: str) -> str:
    """Returns a clause without the words around its value."""
    while True:
        shorter = _AFTER.sub("", _ENDING.sub("", _BEFORE.sub("", text)))
        shorter = without_aside(shorter)
        if shorter == text or not shorter:
            return text
        text = shorter


def without_aside(text: str) -> str:
    """Drops a closing remark in brackets."""
    aside = _ASIDE.search(text)
    if aside and is_remark(aside[1]) and re.search(r"[0-9)%‰]$|[a-z]{5}$", text[: aside.start()]):
        return text[: aside.start()]
    return text


def is_name(text: str) -> bool:
    """Returns whether the text could be a label, such as `recall` or `P(y)`."""
    return _NAME.fullmatch(text) is not None


def is_remark(text: str) -> bool:
    """Returns whether the text is only words, none of which bears on the value."""
    words = re.fullmatch(r"[^\W\d](?:[^\W\d]|[ .,'!-])*", text) and re.search(r"[^\W\d]{3}", text)
    return bool(words) and not CHANGES_SIZE.search(text)


def can_be_skipped(clause: Clause) -> bool:
    """Returns whether a clause that is not arithmetic is a label, a formula in symbols or a remark."""
    if clause.joiner == "=":
        return bool(re.search(r"[^\W\d]", clause.text)) and not _VALUE_THEN_NAME.fullmatch(clause.text)
    return is_remark(clause.text)

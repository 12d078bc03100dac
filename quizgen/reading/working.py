"""Finds the one value that an answer gives, among its labels, working and restatements."""

import re
from itertools import combinations, pairwise

from quizgen.reading.chains import Value, agree, as_percentage, to_mark
from quizgen.reading.doubts import Choices, Disagreement, Doubt, NotMathematics
from quizgen.reading.evaluation import ZeroOverZero, evaluate
from quizgen.reading.grammar import parse
from quizgen.reading.names import names_for
from quizgen.reading.readings import Context
from quizgen.reading.remarks import STEPS_DISAGREE, TWO_ANSWERS, Link, bare, can_be_skipped, is_name, links_of
from quizgen.reading.tree import Binary, written
from quizgen.reading.words import UNDEFINED

MOST_VALUES = 12

_NO_VARIABLES = names_for(())
_BRACKETED_END = re.compile(r"(.*[0-9)%])( ?)[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_PLAIN_VALUE = re.compile(r"-?[0-9.,]+(?:/[0-9]+| ?%)?")
_FORMULA = re.compile(r"[-+*/() 2]*[TF][PN](?:[-+*/() 2]|[TF][PN])*")  # as in 0.96 (TP/(TP+FP))
_SAYS_SO = re.compile(r"(?i)[=≈~]|or\b|i\.?e\b|about|approx|exactly")


def value_of(text: str, context: Context, choices: Choices) -> Value:
    node = parse(text, _NO_VARIABLES, context, choices)
    return Value(node, evaluate(node))


def marked_value(links: list[Link], context: Context, choices: Choices) -> Value | None:
    """The value to mark, or None if the answer is "undefined"."""
    undefined = any(UNDEFINED.fullmatch(bare(link.text)) for link in links)
    values = _values(links, undefined, context, choices)
    if undefined:
        if values:
            raise Disagreement(TWO_ANSWERS, "undefined", written(values[-1].node))
        return None
    if not values:
        raise NotMathematics("No number was found in it.")
    if len(values) == 1:
        return values[0]
    if len(values) > MOST_VALUES:
        raise Doubt("It has too many values to compare.")
    if any("%" in link.text for link in links):
        values = [_in_percent(value, values[-1]) for value in values]
    chain = all(link.joint in ("=", "") for link in links)
    if chain and context.whole and len(values) == 2 and values[0].number // 1 == values[1].number:
        return values[1]  # a count, rounded down
    if not all(agree(*pair) for pair in combinations(values, 2)) or (
        not chain and _are_rivals(links, values)
    ):
        reason = STEPS_DISAGREE if chain else TWO_ANSWERS
        raise Disagreement(reason, *(written(value.node) for value in reversed(values)))
    return to_mark(values, context.whole)


def _are_rivals(links: list[Link], values: list[Value]) -> bool:
    """`0.5 or 0.54` and `P = 0.96, R = 0.964` are two answers, though one is the other rounded."""
    if len({value.number for value in values}) == 1:
        return False
    starts = [links[0], *(link for before, link in pairwise(links) if before.joint != "=")]
    labels = {link.text for link in starts if link.joint == "=" and is_name(link.text)} - {"answer"}
    return len(labels) > 1 or any(value.places is not None and value.places < 2 for value in values)


def _values(links: list[Link], undefined: bool, context: Context, choices: Choices) -> list[Value]:
    values: list[Value] = []
    for index, link in enumerate(links):
        text = bare(link.text)
        names_a_result = index == 0 and link.joint == "=" and text.lower() in ("e", "pi", "π")
        if UNDEFINED.fullmatch(text) or (names_a_result and len(links) > 1):
            continue
        try:
            values += _restated(text, context, choices) or [value_of(text, context, choices)]
        except ZeroOverZero:
            if not undefined:
                raise
        except NotMathematics:
            offered = link.joint == "or" or (index > 0 and links[index - 1].joint == "or" and not link.joint)
            if len(links) == 1 or offered or not can_be_skipped(link):
                raise
    return values


def _restated(text: str, context: Context, choices: Choices) -> list[Value]:
    """Both values of `27/28 (0.964)`. Nothing if the bracket is a factor, as in `2(0.5 + 0.3)`."""
    _refuse_side_by_side(text, context, choices)
    match = _BRACKETED_END.fullmatch(text) or re.fullmatch(r"(.*[a-z]{3}s)( )\((.*)\)", text)
    if not match:
        return []
    before, space, inside = bare(match[1]), match[2], match[3].strip()
    if _SAYS_SO.match(inside) or "=" in inside:
        inner = [value_of(bare(link.text), context, choices) for link in links_of(inside)]
        return [value_of(before, context, choices), *inner]
    plain = [_PLAIN_VALUE.fullmatch(side) is not None for side in (before, inside)]
    if not any(plain) or re.search(r"(?i)log_?[0-9]+$", before):
        return []
    if plain[0] and space and _FORMULA.fullmatch(inside):
        return [value_of(before, context, choices)]
    try:
        first, second = value_of(before, context, choices), value_of(inside, context, choices)
    except Doubt:
        return []
    if all(plain) and (before[-1] == "%") != inside.endswith("%"):
        return [first, second]
    agreed = agree(first, second)
    is_sum = isinstance(second.node, Binary) and second.node.operator in "+-"  # as in 0.5 (1 - 0.5)
    if agreed and space and before != inside and not is_sum:
        return [first, second]
    if (space and plain[0] and (agreed or not is_sum)) or (agreed and before != inside and all(plain)):
        product = written(Binary("*", first.node, second.node))
        raise Doubt("Its bracket may hold a factor or a second answer.", before, inside, product)
    return []


def _refuse_side_by_side(text: str, context: Context, choices: Choices) -> None:
    """`3/8 - 0.375` is more likely one value twice than a way to write zero."""
    sides = re.split(" [-/] |: ", text)
    if len(sides) != 2 or not all(map(_PLAIN_VALUE.fullmatch, sides)):
        return
    forms = {("/" in side, "%" in side) for side in sides}
    if len(forms) > 1 and agree(*(value_of(side, context, choices) for side in sides)):
        raise Doubt("It may give one value twice, or may be a calculation.", *sides)


def _in_percent(value: Value, last: Value) -> Value:
    """In `27/28 * 100 = 96.4%`, the first link is a percentage too."""
    share = as_percentage(value)
    return share if share and not agree(value, last) else value

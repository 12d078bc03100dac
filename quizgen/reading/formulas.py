"""Reads an answer that should be a formula in the question's symbols."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from quizgen.reading.characters import is_blank, plain_text
from quizgen.reading.doubts import Choices, Disagreement, Doubt, NotMathematics, every_reading
from quizgen.reading.evaluation import evaluate
from quizgen.reading.grammar import parse
from quizgen.reading.names import names_for
from quizgen.reading.readings import Blank, Context, Expression, Unsure
from quizgen.reading.remarks import (
    STEPS_DISAGREE,
    TWO_ANSWERS,
    Link,
    is_name,
    is_remark,
    links_of,
    without_aside,
)
from quizgen.reading.spreadsheets import refuse_errors
from quizgen.reading.tree import Node, constant_parts, written

_MOST_LINKS = 8
_WORDY_END = re.compile(r" \((?:[a-z]+ )*[a-z]{4,}\)$")
_SAME = Fraction(1, 10**20)


def read_formula(text: str, variables: Sequence[str], context: Context) -> Blank | Unsure | Expression:
    if is_blank(text):
        return Blank()
    # The range describes the formula's value, and says nothing of the numbers inside it.
    context = Context(context.decimal_mark, log_base=context.log_base)
    read = partial(_formula, variables=tuple(variables), context=context)
    try:
        node = read(text)
    except Doubt as doubt:
        return Unsure(doubt.reason, doubt.usable_suggestions(read))
    return Expression(partial(_at, node), written(node))


def _at(node: Node, point: Mapping[str, Fraction]) -> Fraction | None:
    try:
        return evaluate(node, point)
    except Doubt:
        return None


def _formula(text: str, variables: tuple[str, ...], context: Context) -> Node:
    text = plain_text(text)
    refuse_errors(text)
    links = _links(text, variables, context)
    if len(links) > _MOST_LINKS:
        raise Doubt("It has too many steps to compare.")
    nodes, met = every_reading(lambda choices: _last_link(links, variables, context, choices))
    if not all(_same(nodes[0], node, variables) for node in nodes[1:]):
        raise Doubt(met[0].reason, *map(written, nodes))
    _refuse_valueless(nodes[0], variables)
    return nodes[0]


def _links(text: str, variables: tuple[str, ...], context: Context) -> list[Link]:
    """A bare formula is tried first, so that a symbol may have a name such as `lower` or `ans`."""
    names = names_for(variables)
    before, colon, after = text.partition(":")
    if colon and not after.startswith("=") and re.fullmatch(names.pattern, before.strip(), re.IGNORECASE):
        raise Doubt(
            "Its colon may follow a label or may mean a division.", after.strip(), f"{before}/{after}"
        )
    try:
        parse(text, names, context, Choices())
    except Doubt:
        aside = _WORDY_END.search(text)
        has_symbol = aside and any(word in names.variables for word in re.findall("[a-z]+", aside[0]))
        links = links_of(without_aside(text) if aside and not has_symbol else text)
        if links and links[-1].joint == "=":
            raise Doubt("It stops before it is complete.") from None
        return links
    return [Link(text, "")]


def _last_link(links: list[Link], variables: tuple[str, ...], context: Context, choices: Choices) -> Node:
    nodes = []
    for index, link in enumerate(links):
        leads_on = link.joint == "=" and index < len(links) - 1
        if index == 0 and leads_on and is_name(link.text) and "-" not in link.text.partition("(")[0]:
            continue
        if (
            index
            and index == len(links) - 1
            and links[index - 1].joint == "="
            and _is_foreign(link, variables)
        ):
            continue  # 2 - 3u = v
        try:
            nodes.append(parse(link.text, names_for(variables), context, choices))
        except NotMathematics:
            closing_remark = nodes and links[index - 1].joint == "and" and is_remark(link.text)
            if not (leads_on or closing_remark):
                raise
            if leads_on and not index and _is_unsolved(link.text, variables):
                raise Doubt("It is an equation that has not been solved for what was asked.") from None
    if not nodes:
        raise Doubt("No formula was found in it.")
    if not all(_same(node, nodes[-1], variables) for node in nodes[:-1]):
        chain = all(link.joint in ("=", "") for link in links)
        reason = STEPS_DISAGREE if chain else TWO_ANSWERS
        raise Disagreement(reason, *map(written, reversed(nodes)))
    return nodes[-1]


def _is_foreign(link: Link, variables: tuple[str, ...]) -> bool:
    """Whether it is one short name that is no formula in the question's symbols."""
    if not re.fullmatch(r"[^\W\d]\w{0,3}", link.text):
        return False
    return not re.fullmatch(f"(?:{names_for(variables).pattern})+", link.text, re.IGNORECASE)


def _is_unsolved(left: str, variables: tuple[str, ...]) -> bool:
    """`2v` and `3u + 2v` are, but `1 - FNR` and `TP/(TP+FN)` only say in other words what follows."""
    names = set(re.findall(r"[^\W\d]\w*", left))
    has_symbol = any(name.lower() in names_for(variables).variables for name in names)
    return has_symbol or (len(names) == 1 and not re.fullmatch(r"1 ?- ?\w+", left))


def _points(variables: tuple[str, ...]) -> list[dict[str, Fraction]]:
    """Unrelated values: between 0 and 1 rising and falling, above 1, and of both signs."""
    shares = [Fraction(3 * n * n + 17, 3 * n * n + 5 * n + 101) for n in range(1, len(variables) + 1)]
    mixed = [share * (-3) ** (n % 2 + 1) for n, share in enumerate(shares)]
    rows = shares, shares[::-1], [1 / share for share in shares], mixed
    return [dict(zip(variables, row, strict=True)) for row in rows]


def _same(first: Node, second: Node, variables: tuple[str, ...]) -> bool:
    pairs = [(_at(first, point), _at(second, point)) for point in _points(variables)]
    close = [abs(a - b) <= _SAME * abs(a) for a, b in pairs if a is not None and b is not None]
    return bool(close) and all(close)


def _refuse_valueless(node: Node, variables: tuple[str, ...]) -> None:
    """Refuse a formula with a part, such as `1/0` or `9^9^9`, that has no value whatever the symbols are."""
    try:
        evaluate(node, _points(variables)[0])
    except Doubt:
        for part in constant_parts(node):
            evaluate(part)

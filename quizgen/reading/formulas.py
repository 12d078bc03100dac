"""Reads an answer that should be a formula in the question's symbols."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from quizgen.reading.characters import is_blank, plain_text
from quizgen.reading.doubts import Choices, Disagreement, Doubt, NotMathematics, all_readings
from quizgen.reading.evaluation import evaluate
from quizgen.reading.grammar import parse
from quizgen.reading.remarks import (
    STEPS_DISAGREE,
    TWO_ANSWERS,
    Clause,
    is_name,
    is_remark,
    split_clauses,
    without_aside,
)
from quizgen.reading.spreadsheets import refuse_errors
from quizgen.reading.tokens import names_for
from quizgen.reading.tree import Node, constant_parts, to_text
from quizgen.reading.types import Blank, Context, Expression, Unsure
from quizgen.support.numbers import FORMULA_NOISE, is_close

_MAX_CLAUSES = 8
_WORDY_END = re.compile(r" \((?:[a-z]+ )*[a-z]{4,}\)$")


def read_formula(text: str, variables: Sequence[str], context: Context) -> Blank | Unsure | Expression:
    """Reads a formula in `variables`, which may come with a label or with steps that agree."""
    if is_blank(text):
        return Blank()
    # The range describes the formula's value, and says nothing of the numbers inside it.
    context = Context(context.decimal_mark, log_base=context.log_base)
    read = partial(_formula, variables=tuple(variables), context=context)
    try:
        node = read(text)
    except Doubt as doubt:
        return Unsure(doubt.reason, doubt.usable_suggestions(read))
    return Expression(partial(_value_at, node), to_text(node))


def _value_at(node: Node, point: Mapping[str, Fraction]) -> Fraction | None:
    try:
        return evaluate(node, point)
    except Doubt:
        return None


def _formula(text: str, variables: tuple[str, ...], context: Context) -> Node:
    text = plain_text(text)
    refuse_errors(text)
    clauses = _clauses(text, variables, context)
    if len(clauses) > _MAX_CLAUSES:
        raise Doubt("It has too many steps to compare.")
    nodes, ambiguities = all_readings(lambda choices: _last_formula(clauses, variables, context, choices))
    if not all(_are_equivalent(nodes[0], node, variables) for node in nodes[1:]):
        raise Doubt(ambiguities[0].reason, *map(to_text, nodes))
    _refuse_undefined_part(nodes[0], variables)
    return nodes[0]


def _clauses(text: str, variables: tuple[str, ...], context: Context) -> list[Clause]:
    """Splits into clauses. Tries a bare formula first, so that a symbol may be named `lower` or `ans`."""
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
        clauses = split_clauses(without_aside(text) if aside and not has_symbol else text)
        if clauses and clauses[-1].joiner == "=":
            raise Doubt("It stops before it is complete.") from None
        return clauses
    return [Clause(text, "")]


def _last_formula(
    clauses: list[Clause], variables: tuple[str, ...], context: Context, choices: Choices
) -> Node:
    nodes = []
    for index, clause in enumerate(clauses):
        leads_on = clause.joiner == "=" and index < len(clauses) - 1
        if index == 0 and leads_on and is_name(clause.text) and "-" not in clause.text.partition("(")[0]:
            continue
        if (
            index
            and index == len(clauses) - 1
            and clauses[index - 1].joiner == "="
            and _is_unknown_name(clause, variables)
        ):
            continue  # 2 - 3u = v
        try:
            nodes.append(parse(clause.text, names_for(variables), context, choices))
        except NotMathematics:
            closing_remark = nodes and clauses[index - 1].joiner == "and" and is_remark(clause.text)
            if not (leads_on or closing_remark):
                raise
            if leads_on and not index and _is_unsolved(clause.text, variables):
                raise Doubt("It is an equation that has not been solved for what was asked.") from None
    if not nodes:
        raise Doubt("No formula was found in it.")
    if not all(_are_equivalent(node, nodes[-1], variables) for node in nodes[:-1]):
        chain = all(clause.joiner in ("=", "") for clause in clauses)
        reason = STEPS_DISAGREE if chain else TWO_ANSWERS
        raise Disagreement(reason, *map(to_text, reversed(nodes)))
    return nodes[-1]


def _is_unknown_name(clause: Clause, variables: tuple[str, ...]) -> bool:
    """Returns whether the clause is one short name that is no formula in the question's symbols."""
    if not re.fullmatch(r"[^\W\d]\w{0,3}", clause.text):
        return False
    return not re.fullmatch(f"(?:{names_for(variables).pattern})+", clause.text, re.IGNORECASE)


def _is_unsolved(left: str, variables: tuple[str, ...]) -> bool:
    """Tells a left side such as `2v` or `3u + 2v` from `1 - FNR`, which only names what follows."""
    names = set(re.findall(r"[^\W\d]\w*", left))
    has_symbol = any(name.lower() in names_for(variables).variables for name in names)
    return has_symbol or (len(names) == 1 and not re.fullmatch(r"1 ?- ?\w+", left))


def _sample_points(variables: tuple[str, ...]) -> list[dict[str, Fraction]]:
    """Returns unrelated values: between 0 and 1 rising and falling, above 1, and of both signs."""
    shares = [Fraction(3 * n * n + 17, 3 * n * n + 5 * n + 101) for n in range(1, len(variables) + 1)]
    mixed = [share * (-3) ** (n % 2 + 1) for n, share in enumerate(shares)]
    rows = shares, shares[::-1], [1 / share for share in shares], mixed
    return [dict(zip(variables, row, strict=True)) for row in rows]


def _are_equivalent(first: Node, second: Node, variables: tuple[str, ...]) -> bool:
    pairs = [(_value_at(first, point), _value_at(second, point)) for point in _sample_points(variables)]
    close = [is_close(b, a, FORMULA_NOISE) for a, b in pairs if a is not None and b is not None]
    return bool(close) and all(close)


def _refuse_undefined_part(node: Node, variables: tuple[str, ...]) -> None:
    """Raises `Doubt` if a part, such as `1/0` or `9^9^9`, has no value whatever the symbols are."""
    try:
        evaluate(node, _sample_points(variables)[0])
    except Doubt:
        for part in constant_parts(node):
            evaluate(part)

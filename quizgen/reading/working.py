"""Finds the one value to mark among an answer's labels, working and restatements, if they all agree."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

from quizgen.reading.doubts import Choices, Disagreement, Doubt, NotMathematics
from quizgen.reading.evaluation import ZeroOverZero, evaluate
from quizgen.reading.grammar import parse
from quizgen.reading.remarks import (
    STEPS_DISAGREE,
    TWO_ANSWERS,
    UNDEFINED,
    Clause,
    can_be_skipped,
    is_name,
    split_clauses,
    without_remarks,
)
from quizgen.reading.tokens import names_for
from quizgen.reading.tree import Binary, Call, Node, Numeral, integer, to_text
from quizgen.reading.types import Context
from quizgen.reading.units import without_nouns
from quizgen.support.numbers import is_close, place_unit

_MAX_ROUNDING_ERROR = Fraction(1, 50)  # that rounded numbers in the working may explain
_MAX_PERTURBATIONS = 16

_MAX_VALUES = 12

_NO_VARIABLES = names_for(())
_BRACKETED_END = re.compile(r"(.*[0-9)%])( ?)[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_PLAIN_VALUE = re.compile(r"-?[0-9.,]+(?:/[0-9]+| ?%)?")
_FORMULA = re.compile(r"[-+*/() 2]*[TF][PN](?:[-+*/() 2]|[TF][PN])*")  # as in 0.96 (TP/(TP+FP))
_RESTATES = re.compile(r"(?i)[=≈~]|or\b|i\.?e\b|about|approx|exactly")


class Evaluated(NamedTuple):
    """A tree and its value."""

    node: Node
    number: Fraction

    @property
    def places(self) -> int | None:
        """Returns the last decimal place of a plain number, which may have been rounded there."""
        return _places(self.node)

    @property
    def unit(self) -> Fraction:
        return Fraction(0) if self.places is None else place_unit(self.places)


def _places(node: Node) -> int | None:
    if isinstance(node, Numeral):
        return node.places
    if isinstance(node, Call) and node.function == "-":
        return _places(node.arguments[0])
    match node:
        case Binary("*", Numeral() | Call("-") as figures, Binary("^", Numeral(10), power)):  # 9.64*10^-1
            places, exponent = _places(figures), evaluate(power)
            return None if places is None or exponent.denominator > 1 else places - int(exponent)
    return None


def is_rounding(rounded: Evaluated, number: Fraction) -> bool:
    """Returns whether `rounded` is the number, or is the number rounded or cut short."""
    if is_close(rounded.number, number):
        return True
    gap, places = abs(rounded.number - number), rounded.places
    if places is None or (places < 2 and gap > abs(number) / 10):  # 1/2 = 1 is not rounding
        return False
    cut_short = places >= 2 and abs(rounded.number) < abs(number) and rounded.number * number > 0
    return gap <= rounded.unit / 2 or (cut_short and gap < rounded.unit)


def _agree(first: Evaluated, second: Evaluated) -> bool:
    """Returns whether rounding, of the result or in the working, explains any difference."""
    if is_rounding(first, second.number) or is_rounding(second, first.number):
        return True
    gap = abs(first.number - second.number) - max(first.unit, second.unit) / 2
    if gap > abs(first.number) * _MAX_ROUNDING_ERROR:
        return False
    error = _rounding_error(first) + _rounding_error(second)
    coarse = any(value.places is not None and value.places < 1 for value in (first, second))
    return error > 0 and (abs(first.number - second.number) if coarse else gap) <= error


def _value_to_mark(values: list[Evaluated], whole: bool) -> Evaluated:
    """Returns the most exact of values that agree.

    Working with decimals in it may itself be rounded, so a result given to two figures or more beats it.
    """
    plain = [value for value in values if value.places is not None]
    working = [value for value in values if value.places is None]
    if whole and values[-1].number.denominator == 1:
        return values[-1]
    exact = [value for value in working if not any(_perturbed(value.node))]
    if exact:
        return exact[-1]
    if not plain:
        return working[-1]
    result = min(reversed(plain), key=lambda value: value.unit)
    coarse = result.unit > Fraction(1, 100) or abs(result.number) < 10 * result.unit
    return working[-1] if working and coarse and is_rounding(result, working[-1].number) else result


def as_percentage(value: Evaluated) -> Evaluated | None:
    """Returns `27/28` for `27/28 * 100`, whose writer left off the % sign."""
    match value.node:
        case Binary("*", share, Numeral(100)) | Binary("*", Numeral(100), share):
            return Evaluated(share, value.number / 100)
        case Binary("/", Binary("*", Numeral(100), _) | Binary("*", _, Numeral(100)), _):
            return Evaluated(Binary("/", value.node, integer(100)), value.number / 100)
    return None


def _rounding_error(value: Evaluated) -> Fraction:
    """Returns how far the working could be off if its decimals were rounded."""
    error = Fraction(0)
    if value.places is None:
        for _, node in zip(range(_MAX_PERTURBATIONS), _perturbed(value.node), strict=False):
            try:
                error += abs(evaluate(node) - value.number)
            except Doubt:
                continue
    return error


def _perturbed(node: Node) -> Iterator[Node]:
    """Yields copies of the tree, each with one decimal of two figures or more moved by half a unit."""
    if isinstance(node, Numeral):
        if node.places is not None and "." in node.text and node.value >= 10 * place_unit(node.places):
            yield Numeral(node.value + place_unit(node.places) / 2, node.text)
    elif isinstance(node, Binary):
        for left in _perturbed(node.left):
            yield Binary(node.operator, left, node.right)
        for right in _perturbed(node.right):
            yield Binary(node.operator, node.left, right)
    elif isinstance(node, Call):
        for index, argument in enumerate(node.arguments):
            for other in _perturbed(argument):
                yield Call(node.function, (*node.arguments[:index], other, *node.arguments[index + 1 :]))


def parse_value(text: str, context: Context, choices: Choices) -> Evaluated:
    """Parses and evaluates arithmetic that has no label or remark."""
    node = parse(text, _NO_VARIABLES, context, choices)
    return Evaluated(node, evaluate(node))


def marked_value(clauses: list[Clause], context: Context, choices: Choices) -> Evaluated | None:
    """Returns the value to mark, or None if the answer is "undefined"."""
    undefined = any(UNDEFINED.fullmatch(_bare(clause.text, context)) for clause in clauses)
    values = _values(clauses, undefined, context, choices)
    if undefined:
        if values:
            raise Disagreement(TWO_ANSWERS, "undefined", to_text(values[-1].node))
        return None
    if not values:
        raise NotMathematics("No number was found in it.")
    if len(values) == 1:
        return values[0]
    if len(values) > _MAX_VALUES:
        raise Doubt("It has too many values to compare.")
    if any("%" in clause.text for clause in clauses):
        values = [_in_percent(value, values[-1]) for value in values]
    chain = all(clause.joiner in ("=", "") for clause in clauses)
    if chain and context.whole and len(values) == 2 and values[0].number // 1 == values[1].number:
        return values[1]  # a count, rounded down
    if not all(_agree(*pair) for pair in combinations(values, 2)) or (
        not chain and _are_separate_answers(clauses, values)
    ):
        reason = STEPS_DISAGREE if chain else TWO_ANSWERS
        raise Disagreement(reason, *(to_text(value.node) for value in reversed(values)))
    return _value_to_mark(values, context.whole)


def _bare(text: str, context: Context) -> str:
    """Returns a clause without its remarks and nouns."""
    return without_remarks(without_nouns(without_remarks(text), context.nouns))


def _are_separate_answers(clauses: list[Clause], values: list[Evaluated]) -> bool:
    """Detects two answers of which one is the other rounded: `0.5 or 0.54`, or `P = 0.96, R = 0.964`."""
    if len({value.number for value in values}) == 1:
        return False
    starts = [clauses[0], *(clause for before, clause in pairwise(clauses) if before.joiner != "=")]
    labels = {clause.text for clause in starts if clause.joiner == "=" and is_name(clause.text)} - {"answer"}
    return len(labels) > 1 or any(value.places is not None and value.places < 2 for value in values)


def _values(clauses: list[Clause], undefined: bool, context: Context, choices: Choices) -> list[Evaluated]:
    values: list[Evaluated] = []
    for index, clause in enumerate(clauses):
        text = _bare(clause.text, context)
        names_a_result = index == 0 and clause.joiner == "=" and text.lower() in ("e", "pi", "π")
        if UNDEFINED.fullmatch(text) or (names_a_result and len(clauses) > 1):
            continue
        try:
            values += _restated(text, context, choices) or [parse_value(text, context, choices)]
        except ZeroOverZero:
            if not undefined:
                raise
        except NotMathematics:
            offered = clause.joiner == "or" or (
                index > 0 and clauses[index - 1].joiner == "or" and not clause.joiner
            )
            if len(clauses) == 1 or offered or not can_be_skipped(clause):
                raise
    return values


def _restated(text: str, context: Context, choices: Choices) -> list[Evaluated]:
    """Returns both values of `27/28 (0.964)`, or none if the bracket is a factor, as in `2(0.5 + 0.3)`."""
    _refuse_side_by_side(text, context, choices)
    match = _BRACKETED_END.fullmatch(text) or re.fullmatch(r"(.*[a-z]{3}s)( )\((.*)\)", text)
    if not match:
        return []
    before, space, inside = _bare(match[1], context), match[2], match[3].strip()
    if _RESTATES.match(inside) or "=" in inside:
        inner = [
            parse_value(_bare(clause.text, context), context, choices) for clause in split_clauses(inside)
        ]
        return [parse_value(before, context, choices), *inner]
    plain = [_PLAIN_VALUE.fullmatch(side) is not None for side in (before, inside)]
    if not any(plain) or re.search(r"(?i)log_?[0-9]+$", before):
        return []
    if plain[0] and space and _FORMULA.fullmatch(inside):
        return [parse_value(before, context, choices)]
    try:
        first, second = parse_value(before, context, choices), parse_value(inside, context, choices)
    except Doubt:
        return []
    if all(plain) and (before[-1] == "%") != inside.endswith("%"):
        return [first, second]
    agreed = _agree(first, second)
    is_sum = isinstance(second.node, Binary) and second.node.operator in "+-"  # as in 0.5 (1 - 0.5)
    if agreed and space and before != inside and not is_sum:
        return [first, second]
    if (space and plain[0] and (agreed or not is_sum)) or (agreed and before != inside and all(plain)):
        product = to_text(Binary("*", first.node, second.node))
        raise Doubt("Its bracket may hold a factor or a second answer.", before, inside, product)
    return []


def _refuse_side_by_side(text: str, context: Context, choices: Choices) -> None:
    """Raises `Doubt` for `3/8 - 0.375`, which is more likely one value twice than a way to write zero."""
    sides = re.split(" [-/] |: ", text)
    if len(sides) != 2 or not all(map(_PLAIN_VALUE.fullmatch, sides)):
        return
    forms = {("/" in side, "%" in side) for side in sides}
    if len(forms) > 1 and _agree(*(parse_value(side, context, choices) for side in sides)):
        raise Doubt("It may give one value twice, or may be a calculation.", *sides)


def _in_percent(value: Evaluated, last: Evaluated) -> Evaluated:
    """Reads the first clause of `27/28 * 100 = 96.4%` as a percentage too."""
    share = as_percentage(value)
    return share if share and not _agree(value, last) else value

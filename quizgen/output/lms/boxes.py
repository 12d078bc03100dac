"""Each part that is typed, as the boxes that an LMS can mark: one number, or one of a list of texts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from quizgen.bank.question import Part, Tolerance
from quizgen.formula.arithmetic import round_half_away
from quizgen.formula.evaluate import Scope
from quizgen.formula.values import FormulaError, rational
from quizgen.intake.moodle.replies import is_typed_whole, typeable
from quizgen.marking.kinds import KINDS
from quizgen.marking.kinds.formula import sample_points
from quizgen.marking.sheet import Answer, Key, Variant
from quizgen.marking.tolerance import could_be_accepted

_EXACT = Tolerance(absolute=Fraction(0))
_SEPARATORS = (", ", ",", " ", "; ", ";")


@dataclass(frozen=True, slots=True)
class NumberBox:
    key: Fraction
    tolerance: Tolerance
    mistakes: Mapping[str, Fraction]  # those that can be told from the key
    clashes: tuple[str, ...]  # and those that cannot
    where: tuple[tuple[str, Fraction], ...] = ()  # for a formula, the values of its variables


@dataclass(frozen=True, slots=True)
class TextBox:
    right: tuple[str, ...]  # the first is the one to show
    mistakes: Mapping[str, tuple[str, ...]]
    clashes: tuple[str, ...]


Box = NumberBox | TextBox


def boxes_for(part: Part, key: Key, variant: Variant) -> Sequence[Box]:
    """A list has a box for each of its numbers, in increasing order if its order is free."""
    if part.kind == "term" or not key.answer.digits or (part.kind == "list" and is_typed_whole(part, key)):
        return [_text_box(part, key)]
    if part.kind == "formula":
        return [_formula_box(part, key, variant.question.scope(variant.values))]
    numbers = _in_order(key.answer, part)
    mistakes = {name: _in_order(answer, part) for name, answer in key.mistakes.items()}
    tolerance = _EXACT if part.kind == "count" else part.tolerance
    return [
        _number_box(number, tolerance, {name: x[at] for name, x in mistakes.items() if at < len(x)})
        for at, number in enumerate(numbers)
    ]


def _in_order(answer: Answer, part: Part) -> list[Fraction]:
    numbers, width = answer.numbers, answer.width
    items = [numbers[at : at + width] for at in range(0, len(numbers), width)]
    return [number for item in (items if part.ordered else sorted(items)) for number in item]


def _number_box(
    key: Fraction,
    tolerance: Tolerance,
    mistakes: Mapping[str, Fraction],
    where: tuple[tuple[str, Fraction], ...] = (),
) -> NumberBox:
    tolerance = typeable(tolerance, key)
    clashes = tuple(name for name, value in mistakes.items() if could_be_accepted(tolerance, key, value))
    apart = {name: value for name, value in mistakes.items() if name not in clashes}
    return NumberBox(key, tolerance, apart, clashes, where)


def _formula_box(part: Part, key: Key, scope: Scope) -> NumberBox:
    """Its value at the roundest point that tells it from its mistakes, and one variable from another."""
    points = sample_points(part.variables, part.low, part.high)
    for places in (0, 1, 2, None):
        found = []
        for point in points:
            where = {name: x if places is None else round_half_away(x, places) for name, x in point.items()}
            is_telling = len({0, 1, *where.values()}) == len(where) + 2
            if (is_telling or places is None) and (box := _value_at(where, part, key, scope)):
                found.append(box)
        best = min(found, key=lambda box: len(box.clashes), default=None)
        if best and not best.clashes:
            break
    assert best is not None  # a key is defined at its own sample points
    return best


def _value_at(where: Mapping[str, Fraction], part: Part, key: Key, scope: Scope) -> NumberBox | None:
    assert part.answer is not None
    there, kind = scope.supposing({name: rational(x) for name, x in where.items()}), KINDS["number"]
    try:
        answer, mistakes = kind.answer(part.answer, part, there), kind.mistakes(part, there)
    except FormulaError:  # rounding took the point outside the formula's domain
        return None
    values = {name: x.numbers[0] for name, x in mistakes.items() if name in key.mistakes}
    return _number_box(answer.numbers[0], part.tolerance, values, tuple(where.items())) if answer else None


def _text_box(part: Part, key: Key) -> TextBox:
    right = _texts(key.answer, part)
    clashes = tuple(x for x, y in key.mistakes.items() if KINDS[part.kind].confusable(key.answer, y, part))
    mistakes = {name: _texts(answer, part) for name, answer in key.mistakes.items() if name not in clashes}
    return TextBox(right, mistakes, clashes)


def _texts(answer: Answer, part: Part) -> tuple[str, ...]:
    if part.kind == "list" and answer.digits:
        numbers = list(map(str, _in_order(answer, part)))
        texts = [separator.join(numbers) for separator in _SEPARATORS]
    elif part.kind == "term":
        groups = ([main, *others] for main, others in part.synonyms.items())
        is_same = KINDS["term"].confusable
        synonyms = next((group for group in groups if is_same(answer, Answer(group[0]), part)), [])
        texts = [text for term in (answer.exact, *synonyms) for text in _spellings(term)]
    else:
        texts = [answer.exact]
    return tuple({text.casefold(): text for text in texts}.values())


def _spellings(term: str) -> Iterator[str]:
    """The commonest of those that quizgen's own reader takes for the same term."""
    words = re.split(r"\s+|(?<=\w)-(?=\w)", term.strip())
    yield term.strip()
    yield from (joint.join(words) for joint in (" ", "-", ""))
    yield from (f"{article} {' '.join(words)}" for article in ("the", "an" if term[0] in "aeiou" else "a"))
    yield re.sub(r"^(multi|non|sub|over|under)(?=[a-z]{3})", r"\1-", term.strip())

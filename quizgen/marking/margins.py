"""How far from its key an answer may be and still earn marks, for a page that cannot work the part again."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from quizgen.formula.evaluate import Scope
from quizgen.formula.values import FormulaError
from quizgen.kinds import KINDS
from quizgen.kinds.lookup import accepted_ranges
from quizgen.marking.follow_through import Numbers, routes, supposing
from quizgen.marking.rounded_working import Working
from quizgen.marking.rounding import allows_rounding, is_worked
from quizgen.model.question import Part
from quizgen.model.sheet import Key, Variant

# Causes are tried one at a time, and together they can do somewhat more.
_TOGETHER = 2


def working_margins(part: Part, key: Key, variant: Variant) -> Numbers:
    """Returns how far rounded working can move each of the key's numbers."""
    exact = key.answer.numbers
    if not (part.answer and exact and allows_rounding(part) and is_worked(part, variant)):
        return (Fraction(0),) * len(exact)
    scope = supposing(variant.question.scope(variant.values, with_variables=False), ())
    reaches = (Working(way, scope, part.tolerance, exact).reach for way in (part.answer, *part.routes))
    return tuple(_TOGETHER * max(each) for each in zip(*reaches, strict=True))


def carried_margins(part: Part, key: Key, variant: Variant) -> Numbers | None:
    """Returns how far each number can move if it is worked from right answers as they were rounded.

    Returns None if there is no telling.
    """
    question, margins = variant.question, (Fraction(0),) * len(key.answer.digits)
    keys = {x.name: (x, its) for x, its in zip(question.parts, variant.keys, strict=True)}
    for way, uses in routes(question)[part.name]:
        scope = question.scope(variant.values, with_variables=False)
        moved = _moved(way, key.answer.numbers, [keys[name] for name in uses], scope)
        if moved is None:
            return None
        margins = tuple(map(max, margins, moved))
    return margins


def _moved(way: Part, exact: Numbers, earlier: Sequence[tuple[Part, Key]], scope: Scope) -> Numbers | None:
    assert way.answer is not None
    total, plain = [Fraction(0)] * len(exact), replace(way, mistakes=())
    for parent, key in earlier:
        numbers = key.answer.numbers
        for at, number in enumerate(numbers):
            if number.denominator == 1 or not KINDS[parent.kind].is_rounded:
                continue
            ends = (end for ends in accepted_ranges(parent.tolerance, number) for end in ends)
            farthest = max((abs(end - number), end) for end in ends)[1]
            given = (*numbers[:at], farthest, *numbers[at + 1 :])
            own = [(x, its, given if x is parent else its.answer.numbers) for x, its in earlier]
            try:
                answer = KINDS[way.kind].answer(way.answer, plain, supposing(scope, own))
            except FormulaError:
                return None
            if not answer or len(answer.digits) != len(exact):
                return None
            total = [x + _TOGETHER * abs(a - b) for x, a, b in zip(total, answer.numbers, exact, strict=True)]
    return tuple(total)

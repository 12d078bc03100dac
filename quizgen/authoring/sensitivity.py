"""Finds the parts whose answers move far when the working is rounded as the sheet asks for answers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from quizgen.authoring.samples import Finding
from quizgen.marking.follow_through import supposing
from quizgen.marking.rounded_working import Working
from quizgen.marking.rounding import allows_rounding
from quizgen.model.question import Part
from quizgen.model.sheet import Key, Variant
from quizgen.support.numbers import place_unit

# An answer has moved far if it is out by more than both of these.
_FAR_UNITS, _FAR_SHARE = 10, Fraction(1, 100)
_MOST_SHEETS = 0.1
_LEAST_SEEN = 3


def sensitivity_findings(position: int, variants: Sequence[Variant]) -> Iterator[Finding]:
    part = variants[0].question.parts[position]
    if not allows_rounding(part) or part.keep_digits:
        return
    moved = sum(_moves_far(part, variant.keys[position], variant) for variant in variants)
    if moved >= _LEAST_SEEN and moved > _MOST_SHEETS * len(variants):
        message = (
            f"rounding the working moves the answer far on {moved / len(variants):.0%} of sheets, where "
            "marking cannot tell rounding from a slip. Change the numbers, or warn students with "
            "keep_digits = true."
        )
        yield Finding(f"parts.{part.name}", message, is_fault=False)


def _moves_far(part: Part, key: Key, variant: Variant) -> bool:
    assert part.answer is not None
    exact, scope = key.answer.numbers, supposing(variant.question.scope(variant.values), ())
    rounded = Working(part.answer, scope, part.tolerance, exact).as_asked if exact else ()
    return rounded is None or any(
        abs(mine - true)
        > max(_FAR_UNITS * place_unit(part.tolerance.places_for(true)), _FAR_SHARE * abs(true))
        for mine, true in zip(rounded, exact, strict=True)
    )

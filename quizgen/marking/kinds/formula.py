"""A formula in named symbols. Two formulas are the same if they agree at every sample point."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from quizgen.bank.question import Part
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text, latex
from quizgen.formula.values import UNDEFINED, Value, is_number
from quizgen.marking.kinds.kind import WRONG, Judgement, PartKind, misfit
from quizgen.marking.kinds.numeric import digits
from quizgen.marking.reading import read_formula
from quizgen.marking.reading.readings import Blank, Context, Expression, Unsure
from quizgen.marking.sheet import Answer, Key

_POINTS = 8
_GRID = 997  # a prime, so that no point is a round number at which different formulas meet
_SPAN = 10
_SAME = Fraction(1, 10**12)
_NEARLY = Fraction(1, 200)


@lru_cache(maxsize=256)
def sample_points(
    variables: tuple[str, ...], low: Fraction | None, high: Fraction | None
) -> list[dict[str, Fraction]]:
    """Stored keys hold their values at these points, so the points can never change."""
    start = low if low is not None else high - _SPAN if high is not None else Fraction(0)
    span = high - start if high is not None else _SPAN

    def coordinate(point: int, position: int) -> Fraction:
        noise = int.from_bytes(hashlib.sha256(bytes([point, position])).digest()[:4], "big")
        # Each variable visits every stretch of its range, so x and |x| differ wherever the range allows.
        stretch = (point * (2 * position + 1) + position) % _POINTS
        return start + span * (stretch + Fraction(1 + noise % (_GRID - 1), _GRID)) / _POINTS

    return [{name: coordinate(point, at) for at, name in enumerate(variables)} for point in range(_POINTS)]


def _agree(keys: Sequence[Fraction], values: Sequence[Fraction | None], within: Fraction) -> bool:
    return len(keys) == len(values) and all(
        value is not None and abs(value - key) <= within * (abs(key) or _SAME)
        for key, value in zip(keys, values, strict=True)
    )


def _sampled(reading: Expression, part: Part) -> list[Fraction | None]:
    return [reading.at(point) for point in sample_points(part.variables, part.low, part.high)]


class FormulaKind(PartKind[Expression]):
    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        value = scope.evaluate(formula)
        if value is not UNDEFINED and not is_number(value):
            raise misfit(formula, value, "a formula in its variables")
        samples = [
            scope.supposing(at).evaluate(formula) for at in sample_points(part.variables, part.low, part.high)
        ]
        if any(sample is UNDEFINED for sample in (value, *samples)):
            return None
        return Answer(exact_text(value), tuple(map(digits, samples)))

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Expression:
        return read_formula(text, part.variables, context)

    def accepts(self, reading: Expression, answer: Answer, part: Part) -> bool:
        return _agree(answer.numbers, _sampled(reading, part), _SAME)

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return _agree(answer.numbers, other.numbers, _NEARLY)

    def judge(self, reading: Expression, part: Part, key: Key) -> Judgement:
        judgement = super().judge(reading, part, key)
        if judgement is WRONG and _agree(key.answer.numbers, _sampled(reading, part), _NEARLY):
            return Judgement(
                "review", note="This is very nearly the key, as if a constant in it were rounded."
            )
        return judgement

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        return f"${latex(value)}$", answer.exact

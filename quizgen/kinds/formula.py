"""A formula in named symbols. Two formulas are the same if they agree at every sample point."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text, latex, plain
from quizgen.formula.values import UNDEFINED, FormulaError, Value, is_number, rational
from quizgen.kinds.boxes import Box, LmsForm, NumberBox, number_box
from quizgen.kinds.kind import ANSWER_KEYS, WRONG, Judgement, PartKind, misfit
from quizgen.kinds.numeric import NumberKind, digits
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot
from quizgen.model.submission import Response
from quizgen.reading import Blank, Context, Expression, Unsure, read_formula
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import FORMULA_NOISE, round_half_away

_POINTS = 8
_GRID = 997  # a prime, so that no point is a round number at which different formulas meet
_SPAN = 10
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
        value is not None and abs(value - key) <= within * (abs(key) or FORMULA_NOISE)
        for key, value in zip(keys, values, strict=True)
    )


def _sampled(reading: Expression, part: Part) -> list[Fraction | None]:
    return [reading.at(point) for point in sample_points(part.variables, part.low, part.high)]


def _value_box(part: Part, key: Key, scope: Scope) -> NumberBox:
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
    there, kind = scope.with_values({name: rational(x) for name, x in where.items()}), NumberKind()
    try:
        answer, mistakes = kind.answer(part.answer, part, there), kind.mistakes(part, there)
    except FormulaError:  # rounding took the point outside the formula's domain
        return None
    values = {name: x.numbers[0] for name, x in mistakes.items() if name in key.mistakes}
    ask = Phrase("lms", "value", {"values": ", ".join(f"{name} = {plain(x)}" for name, x in where.items())})
    return number_box(answer.numbers[0], part.tolerance, values, ask) if answer else None


class FormulaKind(PartKind[Expression]):
    shared_keys = ANSWER_KEYS | {"variables", "range"}
    slot = Slot("text", "formula")
    is_calculated = True
    guess_limits = None

    def complete(self, part: Part, given: Collection[str]) -> Part:
        part = super().complete(part, given)
        if not part.variables:
            message = """'variables' is missing. List the symbols, as in ["a", "b"]."""
            raise QuizgenError(message, place=f"parts.{part.name}")
        return part

    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        value = scope.evaluate(formula)
        if value is not UNDEFINED and not is_number(value):
            raise misfit(formula, value, "a formula in its variables")
        samples = [
            scope.with_values(at).evaluate(formula)
            for at in sample_points(part.variables, part.low, part.high)
        ]
        if any(sample is UNDEFINED for sample in (value, *samples)):
            return None
        return Answer(exact_text(value), tuple(map(digits, samples)))

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Expression:
        return read_formula(text, part.variables, context)

    def accepts(self, reading: Expression, answer: Answer, part: Part) -> bool:
        return _agree(answer.numbers, _sampled(reading, part), FORMULA_NOISE)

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

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        return (Phrase("hint", "formula", {"variables": ", ".join(part.variables)}),)

    def lms_form(self, part: Part, key: Key) -> LmsForm:
        """Asks for the formula, and then for its value at a point, which is all that an LMS can mark."""
        ask = Phrase("lms", "formula", {"variables": ", ".join(part.variables)})
        return LmsForm((Slot("number"),), is_rounded=True, unmarked=ask, caveat="formula")

    def lms_boxes(self, part: Part, key: Key, scope: Scope) -> Sequence[Box]:
        return [_value_box(part, key, scope)] if key.answer.digits else super().lms_boxes(part, key, scope)

    def lms_response(self, label: str, texts: Sequence[str], part: Part, key: Key) -> Response:
        formula, value = texts
        doubt = "" if formula else "The formula is missing, but its value is given."
        return Response(label, formula or value, doubt)

"""A formula in named symbols. Two formulas are the same if they agree at every sample point."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text, latex, plain
from quizgen.formula.values import UNDEFINED, FormulaError, Value, is_number, rational
from quizgen.kinds.boxes import Box, LmsForm, NumberBox, number_box
from quizgen.kinds.equivalence import (
    NEARLY,
    agree,
    as_typed,
    doubt_about_right,
    doubt_about_wrong,
    further_values,
    sample_points,
    sampled,
    steps_differ,
)
from quizgen.kinds.kind import ANSWER_KEYS, CORRECT, UNKNOWN, WRONG, Flaw, Judgement, PartKind, misfit
from quizgen.kinds.lookup import Known, Lookup
from quizgen.kinds.numeric import digits
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot
from quizgen.model.submission import Response
from quizgen.reading import Blank, Context, Expression, Unsure, read_formula
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import FORMULA_NOISE, round_half_away

_BROWSER_NOISE = Fraction(1, 10**9)  # a browser works to 16 digits, and a formula may lose several


def _sample(formula: Formula, value: Value, scope: Scope, point: Mapping[str, Fraction]) -> Value:
    """Returns a formula's value at a point: exactly if that can be done, which it cannot for 2^d or n!."""
    try:
        return scope.with_values({name: rational(x) for name, x in point.items()}).evaluate(formula)
    except FormulaError:
        from quizgen.formula import irrational

        return irrational.value_at(value, point)


def _value_box(part: Part, key: Key, scope: Scope) -> NumberBox:
    """Returns a box for the formula's value at one point.

    That is the roundest point that tells it from its mistakes, and one variable from another.
    """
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
    formulas = {"": part.answer} | {x.name: x.answer for x in part.mistakes if x.name in key.mistakes}
    try:
        found = {name: _sample(x, scope.evaluate(x), scope, where) for name, x in formulas.items()}
    except FormulaError:  # rounding took the point outside the formula's domain
        return None
    values = {name: Fraction(digits(x)) for name, x in found.items() if x is not UNDEFINED}
    answer = values.pop("", None)
    ask = Phrase("lms", "value", {"values": ", ".join(f"{name} = {plain(x)}" for name, x in where.items())})
    return None if answer is None else number_box(answer, part.tolerance, values, ask)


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
        points = sample_points(part.variables, part.low, part.high)
        samples = [_sample(formula, value, scope, point) for point in points]
        if any(sample is UNDEFINED for sample in (value, *samples)):
            return None
        return Answer(exact_text(value), tuple(map(digits, samples)))

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Expression:
        return read_formula(text, part.variables, context)

    def accepts(self, reading: Expression, answer: Answer, part: Part) -> bool:
        return agree(answer.numbers, sampled(reading, part), FORMULA_NOISE)

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        if not agree(answer.numbers, other.numbers, NEARLY):
            return False
        reading = as_typed(other.exact, part.variables)
        return not (isinstance(reading, Expression) and steps_differ(reading, part, Key(answer)))

    def judge(self, reading: Expression, part: Part, key: Key) -> Judgement:
        judgement = super().judge(reading, part, key)
        if judgement is not WRONG and judgement is not CORRECT:
            return judgement
        doubt = (doubt_about_wrong if judgement is WRONG else doubt_about_right)(reading, part, key)
        return Judgement("review", note=doubt) if doubt else judgement

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        for flaw in super().flaws(part, key):
            where = " somewhere in its variables' range (0 to 10, unless 'range' is set)"
            yield replace(flaw, message=flaw.message + where) if flaw.kind == "undefined" else flaw

    def is_answered_by(self, names: Sequence[str], formula: str, ask: str, part: Part, key: Key) -> bool:
        # "The derivative of the sigmoid" does not ask for the sigmoid.
        asked = (rf"(?i)(?<!of )(?<!of the )(?<!\w){re.escape(x)}(?![\w'])" for x in names if len(x) > 1)
        if any(re.search(pattern, ask) for pattern in asked):
            return True
        reading = as_typed(formula, part.variables)
        return isinstance(reading, Expression) and self.accepts(reading, key.answer, part)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        return f"${latex(value)}$", answer.exact

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        return (Phrase("hint", "formula", {"variables": ", ".join(part.variables)}),)

    def lookup(self, part: Part, key: Key) -> Lookup:
        points, further = sample_points(part.variables, part.low, part.high), further_values(part, key)

        def known(
            judgement: Judgement, values: Sequence[Fraction], within: Fraction = _BROWSER_NOISE
        ) -> Known:
            ends = ((x, within * (abs(x) or 1)) for x in values)
            unchecked = [[()]] * (len(points) + len(further) - len(values))
            return Known(judgement, [*([[(x - gap, x + gap)]] for x, gap in ends), *unchecked])

        answers = [known(CORRECT, (*key.answer.numbers, *(value for _, value in further)))]
        for answer in key.mistakes.values():
            values = {tuple(x.values()): value for x, value in zip(points, answer.numbers, strict=True)}
            reading = Expression(lambda point, values=values: values[tuple(point.values())], "")  # type: ignore[misc]
            if not agree(key.answer.numbers, answer.numbers, FORMULA_NOISE):
                answers.append(known(self.judge_mistakes(reading, part, key.mistakes), answer.numbers))
        answers.append(known(UNKNOWN, key.answer.numbers, NEARLY))
        # Formulas that differ between whole numbers may be equal at them.
        otherwise = UNKNOWN if re.search(r"floor\(|ceil\(", key.answer.exact) else WRONG
        everywhere = [*points, *(point for point, _ in further)]
        return Lookup("formula", otherwise, {}, answers, points=everywhere, needed=len(points))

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

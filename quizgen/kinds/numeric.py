"""Numbers and counts, and what all kinds that take part in follow-through share."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeVar

import msgspec

from quizgen.bank.units import asks_for_percentage
from quizgen.formula.arithmetic import approximate
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text, plain
from quizgen.formula.steps import result_latex
from quizgen.formula.values import UNDEFINED, Value, is_irrational, is_number, rational
from quizgen.kinds import tolerance
from quizgen.kinds.boxes import EXACT
from quizgen.kinds.kind import ANSWER_KEYS, WRONG, Flaw, Judgement, PartKind, misfit
from quizgen.kinds.lookup import Known, Lookup, accepted_ranges, zones
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot
from quizgen.reading import Blank, Context, Number, Unsure, read_number
from quizgen.support.numbers import decimal_places, fixed, leading_place, place_unit, rounded_text

R = TypeVar("R")

LONGEST_EXACT = 400  # characters; safely within what the reader takes
_STEP_KEYS = ANSWER_KEYS | {"range", "follow_through", "routes", "unit"}
_ROUNDING_KEYS = {"places", "significant_figures", "tolerance", "relative_tolerance"}
_OUT_OF = re.compile(
    r"(?i)\s*([0-9][0-9.,]*)(?: [a-z]+)?(?: (?:out )?of (?:the )?[0-9]+(?: [a-z]+)?| ?/ ?[0-9]+ [a-z]+)\.?\s*"
)


def digits(value: Value) -> str:
    return _thirty_digits(approximate(value)) if is_irrational(value) else exact_text(value)


def _thirty_digits(number: Fraction) -> str:
    return rounded_text(number, leading_place(number) + 29)


def short(number: Fraction, part: Part) -> str:
    """Writes a number rounded as the sheet asks, unless it is shorter than that anyway."""
    places = part.tolerance.places_for(number)
    needed = decimal_places(number)
    return plain(number) if needed is not None and needed <= places else rounded_text(number, places)


def in_range(number: Fraction, part: Part) -> bool:
    return (part.low is None or number >= part.low) and (part.high is None or number <= part.high)


class Cell(NamedTuple):
    """One number of an answer whose numbers each earn their share."""

    subscript: str  # picks it out of a formula's value, as "[0][1]" does
    reading: Number | None  # None if it was left empty
    judgement: Judgement


class NumericKind(PartKind[R]):
    shared_keys = _STEP_KEYS | _ROUNDING_KEYS | {"keep_digits"}
    is_rounded = True
    is_calculated = True
    guess_limits = (0.15, 0.4)

    @abstractmethod
    def numbers(self, reading: R) -> tuple[Fraction, ...]:
        """Returns all that the student gave, in the order of Answer.numbers."""

    @abstractmethod
    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        """Numbers in the shape of this answer, to stand in a later formula."""

    def paired(self, reading: R, answer: Answer, part: Part) -> tuple[Fraction, ...]:
        """Returns the student's numbers, each in the position of the answer's number that it stands for."""
        return self.numbers(reading)

    def cells(self, reading: R, part: Part, key: Key) -> Sequence[Cell]:
        """Judges each of the key's numbers by itself, if each earns its share."""
        return ()

    def follows(self, reading: R, answer: Answer, part: Part) -> bool:
        """Returns whether the reading is this answer, which was worked out from the student's own numbers."""
        return self.accepts(reading, answer, part)

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        unit = (Phrase("hint", "unit", {"unit": part.unit}),) if part.unit else ()
        return (*unit, Phrase("hint", "keep_digits")) if part.keep_digits else unit

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if not all(in_range(number, part) for number in key.answer.numbers):
            yield Flaw("the key is outside the part's range", kind="wrong")
        yield from super().flaws(part, key)


class NumberKind(NumericKind[Number]):
    shared_keys = NumericKind.shared_keys | {"allow_undefined"}
    slot = Slot("number", "number")

    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        value = scope.evaluate(formula)
        if value is UNDEFINED:
            return None
        if not is_number(value):
            raise misfit(formula, value, "a number")
        exact = exact_text(value)
        if not is_irrational(value) and len(exact) <= LONGEST_EXACT:
            return Answer(exact, (exact,))
        if len(exact) > LONGEST_EXACT:
            exact = _thirty_digits(approximate(value))
        return Answer(exact, (digits(value),))

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Number:
        return read_number(text, context)

    def accepts(self, reading: Number, answer: Answer, part: Part) -> bool:
        if reading.value is None or not answer.digits:
            return reading.value is None and not answer.digits
        return tolerance.accepts(part.tolerance, answer.numbers[0], reading.value)

    def judge(self, reading: Number, part: Part, key: Key) -> Judgement:
        judgement = super().judge(reading, part, key)
        if judgement is not WRONG or not reading.value or not key.answer.digits:
            return judgement
        share = key.answer.numbers[0] / 100
        is_share = share / 2 < reading.value < 2 * share and asks_for_percentage(part)
        if is_share and tolerance.accepts(part.tolerance, share, reading.value):
            return Judgement("review", note="It may be the right percentage, written as a share of 1.")
        return judgement

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return bool(answer.digits and other.digits) and tolerance.could_be_accepted(
            part.tolerance, answer.numbers[0], other.numbers[0]
        )

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        if not answer.digits:
            return "undefined", "undefined"
        number = answer.numbers[0]
        return f"${result_latex(value, part.tolerance.places_for(number))}$", short(number, part)

    def display_mistake(self, answer: Answer, formula: Formula, part: Part, scope: Scope) -> str:
        return short(answer.numbers[0], part).replace("-", "−")

    def numbers(self, reading: Number) -> tuple[Fraction, ...]:
        return () if reading.value is None else (reading.value,)

    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        return rational(numbers[0]) if numbers else UNDEFINED

    def lookup(self, part: Part, key: Key) -> Lookup:
        rule, right = part.tolerance if self.is_rounded else EXACT, key.answer.numbers
        values = [*right, *(x for mistake in key.mistakes.values() for x in mistake.numbers)]
        values += [x / 100 for x in right if asks_for_percentage(part)]
        ranges = (ends for value in values for ends in accepted_ranges(rule, value))
        known = list(zones(ranges, lambda number: self.judge(Number(number, ""), part, key)))
        if part.high == 1:  # the right percentage without its sign, even if a mistake gives it too
            doubt = Judgement("review", note=Phrase("offline", "percent"))
            ranges = ((100 * low, 100 * high) for x in right for low, high in accepted_ranges(rule, x))
            known[:0] = (Known(doubt, [[[ends]]]) for ends in ranges if ends[0] > 1)
        texts = self.judge_texts(("undefined", "not defined", "NaN"), part, key)
        return Lookup("number", WRONG, texts, known, [right] if right else (), whole=not self.is_rounded)

    def simulated(self, answer: Answer, part: Part, style: int) -> str:
        if not self.is_rounded or not answer.digits or style < 2:
            return answer.exact
        (number,) = answer.numbers
        if style == 2 and part.low == 0 and part.high == 1:
            return f"{fixed(number * 100, part.tolerance.places_for(number) - 2)}%"
        return short(number, part)


class _CountKeys(msgspec.Struct, frozen=True):
    halves: bool = False  # whether it may end in a half, as when a tie counts half


class CountKind(NumberKind):
    """Exact, whatever the tolerance."""

    shared_keys = _STEP_KEYS
    own_keys = _CountKeys
    slot = Slot("number", "count")
    is_rounded = False
    guess_limits = (0.3, 0.5)

    def complete(self, part: Part, given: Collection[str]) -> Part:
        return super().complete(part if "range" in given else replace(part, low=Fraction(0)), given)

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        return Phrase("hint", "count" if part.own.halves else "whole"), *super().hint(part, key)

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Number:
        if share := _OUT_OF.fullmatch(text):
            return Unsure("It may give the count and its total, or their ratio.", (share[1],))
        return read_number(text, msgspec.structs.replace(context, whole=not part.own.halves))

    def accepts(self, reading: Number, answer: Answer, part: Part) -> bool:
        return self.numbers(reading) == answer.numbers

    def follows(self, reading: Number, answer: Answer, part: Part) -> bool:
        """Returns whether the count follows. From a wrong start it may not be whole, and may be rounded."""
        if reading.value is None or not answer.digits:
            return self.accepts(reading, answer, part)
        (number,) = answer.numbers
        places = decimal_places(reading.value)
        if places is None:
            return reading.value == number
        return 2 * abs(reading.value - number) <= place_unit(places)

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return answer.numbers == other.numbers

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if any(number.denominator > 1 + part.own.halves for number in key.answer.numbers):
            yield Flaw("the key is not a whole number (or a half, with halves = true)", kind="wrong")
        yield from super().flaws(part, key)

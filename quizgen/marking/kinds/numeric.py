"""Numbers, counts and lists of numbers: the kinds that take part in follow-through."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeVar

from quizgen.bank.question import Part, Tolerance
from quizgen.formula.arithmetic import approximate, leading_place
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import decimal_places, exact_text, plain, rounded_text
from quizgen.formula.steps import result_stages
from quizgen.formula.values import UNDEFINED, Value, is_irrational, is_number, rational
from quizgen.marking import tolerance
from quizgen.marking.kinds.kind import WRONG, Flaw, Judgement, PartKind, misfit
from quizgen.marking.reading import read_number, read_numbers
from quizgen.marking.reading.readings import Blank, Context, Number, Numbers, Unsure
from quizgen.marking.sheet import Answer, Key

R = TypeVar("R")

_LONGEST_EXACT = 400  # characters; safely within what the reader takes
_MOST_ITEMS = 30
_OUT_OF = re.compile(
    r"(?i)\s*([0-9][0-9.,]*)(?: [a-z]+)?(?: (?:out )?of (?:the )?[0-9]+(?: [a-z]+)?| ?/ ?[0-9]+ [a-z]+)\.?\s*"
)


def digits(value: Value) -> str:
    return _thirty_digits(approximate(value)) if is_irrational(value) else exact_text(value)


def _thirty_digits(number: Fraction) -> str:
    return rounded_text(number, leading_place(number) + 29)


def short(number: Fraction, part: Part) -> str:
    """Rounded as the sheet asks, unless it is shorter than that anyway."""
    places = part.tolerance.places_for(number)
    needed = decimal_places(number)
    return plain(number) if needed is not None and needed <= places else rounded_text(number, places)


def in_range(number: Fraction, part: Part) -> bool:
    return (part.low is None or number >= part.low) and (part.high is None or number <= part.high)


class NumericKind(PartKind[R]):
    @abstractmethod
    def numbers(self, reading: R) -> tuple[Fraction, ...]:
        """All that the student gave, in the order of Answer.numbers."""

    @abstractmethod
    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        """Numbers in the shape of this answer, to stand in a later formula."""

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if not all(in_range(number, part) for number in key.answer.numbers):
            yield Flaw("the key is outside the part's range", kind="wrong")
        yield from super().flaws(part, key)


class NumberKind(NumericKind[Number]):
    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        value = scope.evaluate(formula)
        if value is UNDEFINED:
            return None
        if not is_number(value):
            raise misfit(formula, value, "a number")
        exact = exact_text(value)
        if not is_irrational(value) and len(exact) <= _LONGEST_EXACT:
            return Answer(exact, (exact,))
        if len(exact) > _LONGEST_EXACT:
            exact = _thirty_digits(approximate(value))
        return Answer(exact, (digits(value),))

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Number:
        return read_number(text, context)

    def accepts(self, reading: Number, answer: Answer, part: Part) -> bool:
        if reading.value is None or not answer.digits:
            return reading.value is None and not answer.digits
        return tolerance.accepts(part.tolerance, answer.numbers[0], reading.value)

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return bool(answer.digits and other.digits) and tolerance.could_be_accepted(
            part.tolerance, answer.numbers[0], other.numbers[0]
        )

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        if not answer.digits:
            return "undefined", "undefined"
        number = answer.numbers[0]
        stages = result_stages(value, part.tolerance.places_for(number), as_fraction=False)
        chain = " ".join(f"{relation} {text}" for relation, text in stages).removeprefix("= ")
        return f"${chain}$", short(number, part)

    def display_mistake(self, answer: Answer, formula: Formula, part: Part, scope: Scope) -> str:
        return short(answer.numbers[0], part).replace("-", "−")

    def numbers(self, reading: Number) -> tuple[Fraction, ...]:
        return () if reading.value is None else (reading.value,)

    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        return rational(numbers[0]) if numbers else UNDEFINED


class CountKind(NumberKind):
    """Exact, whatever the tolerance."""

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Number:
        if share := _OUT_OF.fullmatch(text):
            return Unsure("It may give the count and its total, or their ratio.", (share[1],))
        return super().read(text, part, key, context)

    def accepts(self, reading: Number, answer: Answer, part: Part) -> bool:
        return self.numbers(reading) == answer.numbers

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return answer.numbers == other.numbers

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if any(number.denominator > 1 + part.halves for number in key.answer.numbers):
            yield Flaw("the key is not a whole number (or a half, with halves = true)", kind="wrong")
        yield from super().flaws(part, key)


class ListKind(NumericKind[Numbers]):
    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        value = scope.evaluate(formula)
        if value is UNDEFINED or value == ():
            return None
        items = [x if type(x) is tuple else (x,) for x in value] if type(value) is tuple else []
        coordinates = [x for item in items for x in item]
        if any(x is UNDEFINED for x in coordinates):
            return None
        is_regular = len({len(item) for item in items}) == 1 and all(map(is_number, coordinates))
        if not (is_regular and coordinates and len(items) <= _MOST_ITEMS):
            raise misfit(formula, value, f"a list of up to {_MOST_ITEMS} numbers, or of points of one size")
        answer = Answer(exact_text(value), tuple(map(digits, coordinates)), len(items[0]))
        if len(answer.exact) > _LONGEST_EXACT:
            return Answer(self.display(answer, value, part)[1], answer.digits, answer.width)
        return answer

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Numbers:
        return read_numbers(text, context, key.answer.width, part.ask.source)

    def accepts(self, reading: Numbers, answer: Answer, part: Part) -> bool:
        return _lists_match(_items(answer), reading.items, part, tolerance.accepts)

    def judge(self, reading: Numbers, part: Part, key: Key) -> Judgement:
        judgement, typed = super().judge(reading, part, key), self.numbers(reading)
        # 1,5,2,5 reads as four numbers but may be two, and 0,2, 1 reads as two but may be three.
        fewer, more = sorted((typed, key.answer.numbers), key=len)
        fractions = [sum(number.denominator > 1 for number in each) for each in (fewer, more)]
        if judgement is WRONG and len(more) > len(fewer) and fractions == [len(more) - len(fewer), 0]:
            note = "It has the wrong number of items, but its commas may have been misread."
            return Judgement("review", note=note)
        return judgement

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return _lists_match(_items(answer), _items(other), part, tolerance.could_be_accepted)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        items = (", ".join(short(number, part) for number in item) for item in _items(answer))
        text = ", ".join(f"({item})" if answer.width > 1 else item for item in items)
        return text.replace("-", "−"), text

    def numbers(self, reading: Numbers) -> tuple[Fraction, ...]:
        return tuple(number for item in reading.items for number in item)

    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        flat = tuple(map(rational, numbers))
        return flat if answer.width == 1 else _in_groups(flat, answer.width)


Items = Sequence[tuple[Fraction, ...]]


def _in_groups(numbers: tuple[Value, ...], width: int) -> tuple[tuple[Value, ...], ...]:
    return tuple(numbers[start : start + width] for start in range(0, len(numbers), width))


def _items(answer: Answer) -> Items:
    return _in_groups(answer.numbers, answer.width)


def _lists_match(
    keys: Items, given: Items, part: Part, rule: Callable[[Tolerance, Fraction, Fraction], bool]
) -> bool:
    def fits(key: tuple[Fraction, ...], item: tuple[Fraction, ...]) -> bool:
        return len(key) == len(item) and all(map(partial(rule, part.tolerance), key, item))

    if len(keys) != len(given):
        return False
    if part.ordered:
        return all(map(fits, keys, given))
    # Tolerances can overlap, so items are paired off by augmenting paths, not first come, first served.
    holder: dict[int, int] = {}

    def place(item: int, tried: set[int]) -> bool:
        for key in range(len(keys)):
            if key not in tried and fits(keys[key], given[item]):
                tried.add(key)
                if key not in holder or place(holder[key], tried):
                    holder[key] = item
                    return True
        return False

    return all(place(item, set()) for item in range(len(given)))

"""Numbers, counts and lists of numbers: the kinds that take part in follow-through."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

import msgspec

from quizgen.bank.units import asks_for_percentage
from quizgen.formula.arithmetic import approximate
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text, plain
from quizgen.formula.steps import result_latex
from quizgen.formula.values import UNDEFINED, Value, is_irrational, is_number, rational
from quizgen.kinds import tolerance
from quizgen.kinds.boxes import Box, LmsForm, number_boxes
from quizgen.kinds.kind import ANSWER_KEYS, WRONG, Flaw, Judgement, PartKind, misfit
from quizgen.model.question import Part, Tolerance
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot
from quizgen.reading import Blank, Context, Number, Numbers, Unsure, read_number, read_numbers
from quizgen.support.numbers import decimal_places, fixed, leading_place, place_unit, rounded_text

R = TypeVar("R")

_LONGEST_EXACT = 400  # characters; safely within what the reader takes
_MOST_ITEMS = 30
_SEPARATORS = (", ", ",", " ", "; ", ";")
_STEP_KEYS = ANSWER_KEYS | {"range", "follow_through", "routes", "unit"}
_ROUNDING_KEYS = {"places", "significant_figures", "tolerance", "relative_tolerance"}
_JOINED = re.compile(r"\*| \+ ")  # as the reader shows 19x19x16 and 1+2+3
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
    shared_keys = _STEP_KEYS | _ROUNDING_KEYS | {"keep_digits"}
    is_rounded = True
    is_calculated = True
    guess_limits = (0.15, 0.4)

    @abstractmethod
    def numbers(self, reading: R) -> tuple[Fraction, ...]:
        """All that the student gave, in the order of Answer.numbers."""

    @abstractmethod
    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        """Numbers in the shape of this answer, to stand in a later formula."""

    def paired(self, reading: R, answer: Answer, part: Part) -> tuple[Fraction, ...]:
        """The student's numbers, each in the position of the answer's number that it stands for."""
        return self.numbers(reading)

    def follows(self, reading: R, answer: Answer, part: Part) -> bool:
        """Whether the reading is this answer, which was worked out from the student's own numbers."""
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
        """From a wrong start it may not be whole, and may then be left so or rounded."""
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


class _ListKeys(msgspec.Struct, frozen=True):
    ordered: bool = True


class ListKind(NumericKind[Numbers]):
    own_keys = _ListKeys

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
        fractions = [sum(number.denominator > 1 for number in numbers) for numbers in (fewer, more)]
        if judgement is WRONG and len(more) > len(fewer) and fractions == [len(more) - len(fewer), 0]:
            note = "It has the wrong number of items, but its commas may have been misread."
            return Judgement("review", note=note)
        if judgement is WRONG and fewer is typed and len(more) > len(typed) and _JOINED.search(reading.shown):
            listed = _JOINED.sub(", ", re.sub(r" [=≈] [^,]*", "", reading.shown))
            suggestions = (listed,) if re.fullmatch(r"[-0-9., ]+", listed) else ()
            return Judgement("review", note="It may be a list or a calculation.", suggestions=suggestions)
        return judgement

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return _lists_match(_items(answer), _items(other), part, tolerance.could_be_accepted)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        items = (", ".join(short(number, part) for number in item) for item in _items(answer))
        text = ", ".join(f"({item})" if answer.width > 1 else item for item in items)
        return text.replace("-", "−"), text

    def numbers(self, reading: Numbers) -> tuple[Fraction, ...]:
        return tuple(number for item in reading.items for number in item)

    def paired(self, reading: Numbers, answer: Answer, part: Part) -> tuple[Fraction, ...]:
        keys = _items(answer)
        if part.own.ordered or len(keys) != len(reading.items):
            return self.numbers(reading)
        by_size = zip(sorted(range(len(keys)), key=keys.__getitem__), sorted(reading.items), strict=True)
        return tuple(number for _, item in sorted(by_size) for number in item)

    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        flat = tuple(map(rational, numbers))
        return flat if answer.width == 1 else _in_groups(flat, answer.width)

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        rest = Phrase("hint", "ordered" if part.own.ordered else "unordered"), *super().hint(part, key)
        if (width := key.answer.width) == 1:
            return Phrase("hint", "numbers", with_comma=Phrase("hint", "numbers_with_commas")), *rest
        point = f"({'; '.join('xyz'[:width]) if width <= 3 else 'a; b; ...'})"
        with_comma = Phrase("hint", "points", {"point": point})
        return Phrase("hint", "points", {"point": point.replace(";", ",")}, with_comma), *rest

    def accepted(self, written: str, part: Part, keys: Sequence[Key]) -> tuple[str, str | None]:
        is_one_list = written.startswith("[") or re.fullmatch(r"\w+(\([^()]*\))?", written)
        return written if is_one_list and not written.isdecimal() else f"[{written}]", None

    def lms_form(self, part: Part, key: Key) -> LmsForm:
        """Returns a box for each number, in increasing order if the order is free."""
        if _is_typed_whole(part, key):
            return LmsForm((self.slot,), (Phrase("lms", "whole_list"),), caveat="list_as_text")
        places = (divmod(at, key.answer.width) for at in range(len(key.answer.digits)))
        slots = tuple(Slot("number", row=row, column=column) for row, column in places)
        hint = (Phrase("lms", "increasing"),) if len(slots) > 1 and not part.own.ordered else ()
        return LmsForm(slots, (*hint, *super().hint(part, key)), is_rounded=True)

    def lms_boxes(self, part: Part, key: Key, scope: Scope) -> Sequence[Box]:
        if _is_typed_whole(part, key):
            return super().lms_boxes(part, key, scope)
        mistakes = {name: _in_order(answer, part) for name, answer in key.mistakes.items()}
        return number_boxes(_in_order(key.answer, part), part.tolerance, mistakes)

    def spellings(self, answer: Answer, part: Part) -> Sequence[str]:
        numbers = list(map(str, _in_order(answer, part)))
        return [separator.join(numbers) for separator in _SEPARATORS] if numbers else [answer.exact]


Items = Sequence[tuple[Fraction, ...]]


def _in_groups(numbers: tuple[Value, ...], width: int) -> tuple[tuple[Value, ...], ...]:
    return tuple(numbers[start : start + width] for start in range(0, len(numbers), width))


def _items(answer: Answer) -> Items:
    return _in_groups(answer.numbers, answer.width)


def _in_order(answer: Answer, part: Part) -> list[Fraction]:
    items = _items(answer)
    return [number for item in (items if part.own.ordered else sorted(items)) for number in item]


def _is_typed_whole(part: Part, key: Key) -> bool:
    """Whether an LMS has one box for all the numbers: a box for each would say how many there are."""
    numbers = key.answer.numbers
    return not numbers or (
        not part.own.ordered and key.answer.width == 1 and all(x.denominator == 1 for x in numbers)
    )


def _lists_match(
    keys: Items, given: Items, part: Part, rule: Callable[[Tolerance, Fraction, Fraction], bool]
) -> bool:
    def fits(key: tuple[Fraction, ...], item: tuple[Fraction, ...]) -> bool:
        return len(key) == len(item) and all(map(partial(rule, part.tolerance), key, item))

    if len(keys) != len(given):
        return False
    if part.own.ordered:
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

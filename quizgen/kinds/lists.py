"""A list of numbers or of points, typed or drawn."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

import msgspec

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text
from quizgen.formula.values import UNDEFINED, Value, is_number, rational
from quizgen.kinds import curves, tolerance
from quizgen.kinds.boxes import Box, LmsForm, number_boxes
from quizgen.kinds.cells import judge_cells, judge_together
from quizgen.kinds.kind import CORRECT, WRONG, Flaw, Judgement, misfit
from quizgen.kinds.lookup import Known, Lookup, pattern_of
from quizgen.kinds.numeric import LONGEST_EXACT, Cell, NumericKind, digits, short
from quizgen.model.question import Part, Tolerance
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot
from quizgen.reading import Blank, Context, Numbers, Unsure, read_numbers
from quizgen.support.errors import QuizgenError

T = TypeVar("T")

_MOST_ITEMS = 30
_SEPARATORS = (", ", ",", " ", "; ", ";")
_VALUE = re.compile(r"(?<=[0-9]) [=≈] -?[0-9.]+")  # which would bury a curve's many fractions
_JOINED = re.compile(r"\*| \+ ")  # as the reader shows 19x19x16 and 1+2+3


class _ListKeys(msgspec.Struct, frozen=True):
    ordered: bool = True
    partial: bool = False  # whether each item earns its share
    plot: curves.PlotKeys | None = None


class ListKind(NumericKind[Numbers]):
    own_keys = _ListKeys

    def complete(self, part: Part, given: Collection[str]) -> Part:
        if plot := part.own.plot:
            place = f"parts.{part.name}"
            if "ordered" in given:
                message = "points on a plot can be placed in any order. Remove this."
                raise QuizgenError(message, place=f"{place}.ordered")
            own = msgspec.structs.replace(part.own, ordered=False)
            part = replace(part, own=own, labels=curves.labels(plot, f"{place}.plot"))
        return super().complete(part, given)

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
        if part.own.plot and len(items[0]) != 2:
            raise misfit(formula, value, "a list of points [x, y] to plot")
        answer = Answer(exact_text(value), tuple(map(digits, coordinates)), len(items[0]))
        if len(answer.exact) > LONGEST_EXACT:
            return Answer(self.display(answer, value, part)[1], answer.digits, answer.width)
        return answer

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Numbers:
        reading = read_numbers(text, context, key.answer.width, part.ask.source)
        if isinstance(reading, Numbers) and _is_curve(part):
            return Numbers(curves.as_drawn(reading.items, part), _VALUE.sub("", reading.shown))
        return reading

    def accepts(self, reading: Numbers, answer: Answer, part: Part) -> bool:
        return _share(_items(answer), reading.items, part, tolerance.accepts) == 1

    def cells(self, reading: Numbers, part: Part, key: Key) -> Sequence[Cell]:
        is_in_place = part.own.ordered and key.answer.width == 1
        if not (part.own.partial and is_in_place and len(reading.items) == len(key.answer.digits)):
            return ()
        return judge_cells({f"[{at}]": x for at, x in enumerate(self.numbers(reading))}, part, key)

    def _judge_items(self, reading: Numbers, part: Part, key: Key) -> Judgement:
        whole = super().judge(reading, part, key)
        if whole is CORRECT or not part.own.partial:
            return whole
        if cells := self.cells(reading, part, key):
            return judge_together(cells, key)
        share = _share(_items(key.answer), reading.items, part, tolerance.accepts)
        if share <= whole.credit:
            return whole
        return replace(
            whole, verdict="partial", credit=share, note=whole.note or Phrase("note", "some_items")
        )

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if part.own.plot:
            yield from curves.flaws(_items(key.answer), part, key)
        yield from super().flaws(part, key)

    def is_one_number(self, part: Part, key: Key) -> bool:
        return False

    def slots(self, part: Part, key: Key) -> tuple[Slot, ...]:
        if part.own.plot:
            return (replace(self.slot, plot=curves.plot_of(part, key)),)
        return super().slots(part, key)

    def judge(self, reading: Numbers, part: Part, key: Key) -> Judgement:
        judgement, typed = self._judge_items(reading, part, key), self.numbers(reading)
        if part.own.plot:  # it may have any number of points
            return judgement
        is_unexplained = judgement is WRONG or (judgement.verdict == "partial" and not judgement.mistake)
        # 1,5,2,5 reads as four numbers but may be two, and 0,2, 1 reads as two but may be three.
        fewer, more = sorted((typed, key.answer.numbers), key=len)
        fractions = [sum(number.denominator > 1 for number in numbers) for numbers in (fewer, more)]
        if is_unexplained and len(more) > len(fewer) and fractions == [len(more) - len(fewer), 0]:
            note = "It has the wrong number of items, but its commas may have been misread."
            return Judgement("review", note=note)
        if is_unexplained and fewer is typed and len(more) > len(typed) and _JOINED.search(reading.shown):
            listed = _JOINED.sub(", ", re.sub(r" [=≈] [^,]*", "", reading.shown))
            suggestions = (listed,) if re.fullmatch(r"[-0-9., ]+", listed) else ()
            return Judgement("review", note="It may be a list or a calculation.", suggestions=suggestions)
        return judgement

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return _share(_items(answer), _items(other), part, tolerance.could_be_accepted) == 1

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        return _written(_items(answer), part)

    def display_mistake(self, answer: Answer, formula: Formula, part: Part, scope: Scope) -> str:
        items = _items(answer)
        if items and answer.width == 2 and _is_curve(part):
            items = curves.corners(curves.as_drawn(items, part))
        return _written(items, part)[0]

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
        return flat if answer.width == 1 else in_groups(flat, answer.width)

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        shares = [Phrase("hint", "by_corner" if _is_curve(part) else "by_item")] if part.own.partial else []
        rest = (*shares, *super().hint(part, key))
        if plot := part.own.plot:
            return Phrase("hint", "curve" if plot.joined else "place"), *rest
        rest = Phrase("hint", "ordered" if part.own.ordered else "unordered"), *rest
        if (width := key.answer.width) == 1:
            return Phrase("hint", "numbers", with_comma=Phrase("hint", "numbers_with_commas")), *rest
        point = f"({'; '.join('xyz'[:width]) if width <= 3 else 'a; b; ...'})"
        with_comma = Phrase("hint", "points", {"point": point})
        return Phrase("hint", "points", {"point": point.replace(";", ",")}, with_comma), *rest

    def accepted(self, written: str, part: Part, keys: Sequence[Key]) -> tuple[str, str | None]:
        is_one_list = written.startswith("[") or re.fullmatch(r"\w+(\([^()]*\))?", written)
        return written if is_one_list and not written.isdecimal() else f"[{written}]", None

    def lookup(self, part: Part, key: Key) -> Lookup:
        if not key.answer.digits:
            return super().lookup(part, key)
        plot = curves.plot_of(part, key) if _is_curve(part) else None
        stops = (plot.x.stops, plot.y.stops) if plot else ()

        def known(answer: Answer) -> Known:
            items = _items(answer)
            judgement = self.judge(Numbers(tuple(items), ""), part, key)
            if not plot:
                return Known(judgement, pattern_of(items, part.tolerance))
            corners = pattern_of(curves.wanted(items, part), part.tolerance)
            return Known(judgement, corners, curves.spare(items, stops, part))

        answers = [known(x) for x in (key.answer, *key.mistakes.values())]
        right = curves.wanted(_items(key.answer), part) if plot else _items(key.answer)
        return Lookup("list", WRONG, {}, answers, right, part.own.ordered, part.own.partial, stops=stops)

    def lms_form(self, part: Part, key: Key) -> LmsForm:
        """Returns a box for each number, in increasing order if the order is free."""
        if _is_typed_whole(part, key):
            return LmsForm((self.slot,), (Phrase("lms", "whole_list"),), caveat="list_as_text")
        places = (divmod(at, key.answer.width) for at in range(len(_in_order(key.answer, part))))
        slots = tuple(Slot("number", row=row, column=column) for row, column in places)
        hint = (Phrase("lms", "increasing"),) if len(slots) > 1 and not part.own.ordered else ()
        if _is_curve(part):
            axes = curves.plot_of(part, key)
            hint = (Phrase("lms", "corners", {"x": axes.x.label, "y": axes.y.label}),)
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


def in_groups(numbers: tuple[T, ...], width: int) -> tuple[tuple[T, ...], ...]:
    return tuple(numbers[start : start + width] for start in range(0, len(numbers), width))


def _items(answer: Answer) -> Items:
    return in_groups(answer.numbers, answer.width)


def _in_order(answer: Answer, part: Part) -> list[Fraction]:
    items = _items(answer)
    if _is_curve(part):
        return [number for point in curves.corners(curves.as_drawn(items, part)) for number in point]
    return [number for item in (items if part.own.ordered else sorted(items)) for number in item]


def _is_typed_whole(part: Part, key: Key) -> bool:
    """Returns whether an LMS has one box for all the numbers, since a box each would say how many."""
    numbers = key.answer.numbers
    return not numbers or (
        not part.own.ordered and key.answer.width == 1 and all(x.denominator == 1 for x in numbers)
    )


def _written(items: Items, part: Part) -> tuple[str, str]:
    """Returns the items in Markdown and in plain text."""
    texts = [[short(number, part) for number in item] for item in items]
    text = ", ".join(f"({', '.join(item)})" if len(item) > 1 else item[0] for item in texts)
    return text.replace("-", "−"), text


def _is_curve(part: Part) -> bool:
    return bool(part.own.plot and part.own.plot.joined)


def _share(
    keys: Items, given: Items, part: Part, rule: Callable[[Tolerance, Fraction, Fraction], bool]
) -> Fraction:
    """Returns the share of the items that are right, of the key's or of those given if they are more."""

    def fits(key: tuple[Fraction, ...], item: tuple[Fraction, ...]) -> bool:
        return len(key) == len(item) and all(map(partial(rule, part.tolerance), key, item))

    if _is_curve(part):
        return curves.share(keys, given, part, fits)
    if not (keys and given) or (len(keys) != len(given) and not part.own.partial):
        return Fraction(keys == given)
    if not part.own.ordered:
        right = _paired_off(keys, given, fits)
    elif len(keys) == len(given):
        right = sum(map(fits, keys, given))
    else:
        right = _in_sequence(keys, given, fits)
    return Fraction(right, max(len(keys), len(given)))


def _in_sequence(keys: Items, given: Items, fits: curves.Fits) -> int:
    """Counts the most items that are right and in order, so that one left out does not spoil the rest."""
    most = [0] * (len(given) + 1)
    for key in keys:
        before = most.copy()
        for at, item in enumerate(given):
            most[at + 1] = max(most[at], before[at + 1], before[at] + fits(key, item))
    return most[-1]


def _paired_off(keys: Items, given: Items, fits: curves.Fits) -> int:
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

    return sum(place(item, set()) for item in range(len(given)))

"""Finds whether rounding along the way explains a number that misses its key."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Literal

from quizgen.formula.arithmetic import approximate
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.rounded import RoundedScope, Rounder, Step
from quizgen.formula.values import FormulaError, Value
from quizgen.kinds.tolerance import accepts, roundings
from quizgen.model.question import Tolerance
from quizgen.support.numbers import decimal_places, leading_place, place_unit, round_half_away

Numbers = tuple[Fraction, ...]
# From the best: rounding gives the number, might give it, gives it only if too coarse, or does not.
Fit = Literal["sure", "possible", "coarse", "none"]
FITS: tuple[Fit, ...] = ("sure", "possible", "coarse", "none")

# A gap within so many units of the last place, or such a share of the key, is always looked into fully.
_ALWAYS_UNITS, _ALWAYS_SHARE = 20, Fraction(1, 10)
_MARGIN = 10
_FEW_STEPS = 8
_MOST_STEPS = 60
# What the same working in another order may cost, as a share of the key: e^1.47 is also 1.632^3.
_REARRANGED = Fraction(1, 1000)


def is_coarsely_rounded(tolerance: Tolerance, key: Fraction, number: Fraction) -> bool:
    """Whether the number is the key itself, rounded to fewer places than the sheet asks for."""
    places, given = tolerance.places_for(key), decimal_places(number)
    return bool(number) and given is not None and given < places and number == round_half_away(key, given)


class Working:
    """What one formula gives to students who round their working. `exact` is what it gives to others."""

    def __init__(self, formula: Formula, scope: Scope, tolerance: Tolerance, exact: Numbers) -> None:
        self._formula, self._scope, self._tolerance, self.exact = formula, scope, tolerance, exact
        self._settled: dict[str, Value] = {}

    def fit(self, typed: Numbers) -> Fit:
        """Returns how well rounding explains the worst of the numbers."""
        return max((self.fit_at(at, number) for at, number in enumerate(typed)), key=FITS.index)

    def fit_at(self, at: int, number: Fraction) -> Fit:
        """Returns how well rounding explains the number in one position of the answer."""
        key = self.exact[at]
        if accepts(self._tolerance, key, number):
            return "sure"
        if not number:
            return "none"
        gap, places = abs(number - key), self._tolerance.places_for(key)
        if gap > _ALWAYS_UNITS * place_unit(places) and gap > max(
            self._blur * max(abs(key), Fraction(1)), abs(key) * _ALWAYS_SHARE
        ):
            return "coarse" if is_coarsely_rounded(self._tolerance, key, number) else "none"
        # The answer's own rounding, which may be to one place fewer.
        last = place_unit(places if number % place_unit(places - 1) else places - 1) / 2
        # `reach` takes the steps one at a time, and together they can do somewhat more.
        if gap <= 2 * self.reach[at] + last:
            if any(self._is_written(x[at], number) for x in self._results()):
                return "sure"
            if gap <= self.reach[at] + place_unit(places) / 2:
                return "possible"
        is_coarse = is_coarsely_rounded(self._tolerance, key, number)
        if is_coarse or any(self._is_written(x[at], number) for x in self._coarse_results):
            return "coarse"
        return "none"

    @cached_property
    def as_asked(self) -> Numbers | None:
        """The result if every step is rounded as the sheet asks for answers."""
        return self._work(_rounder(self._tolerance.places_for))

    @cached_property
    def reach(self) -> Numbers:
        """How far each number can move if every step is out by as much as rounding can make it."""
        reach = [Fraction(0)] * len(self.exact)
        for moved in range(len(self._steps)):
            for at, number in enumerate(self._work(self._mover(moved)) or ()):
                reach[at] += abs(number - self.exact[at])
        return tuple(
            max(far, abs(key) * _REARRANGED) if self._steps or key.denominator > 10**15 else far
            for far, key in zip(reach, self.exact, strict=True)
        )

    @cached_property
    def _blur(self) -> Fraction:
        """A generous bound on the share by which even coarse rounding moves a result, found quickly."""
        unit = self._tolerance.places_for
        return _MARGIN * Fraction(sum(float(place_unit(unit(x.value)) / abs(x.value)) for x in self._steps))

    @cached_property
    def _steps(self) -> Sequence[Step]:
        """The steps whose results have more places than the sheet asks for."""
        steps: list[Step] = []

        def note(step: Step) -> Fraction:
            if self._is_long(step.value):
                steps.append(step)
            return step.value

        self._work(note)
        if len(steps) > _FEW_STEPS:
            with suppress(FormulaError):
                rounded = RoundedScope(self._scope, _rounder(self._tolerance.places_for), {})
                rounded.result(self._formula)
                self._settled = rounded.unchanged()  # spares working these out again for each step
        # A number is rounded the same way wherever it turns up.
        return list({step.value: step for step in reversed(steps)}.values())[-_MOST_STEPS:]

    def _is_long(self, value: Fraction) -> bool:
        needed = decimal_places(value)
        return needed is None or needed > self._tolerance.places_for(value)

    def _mover(self, moved: int) -> Rounder:
        value = self._steps[moved].value
        shifted = value + place_unit(self._tolerance.places_for(value)) / 2
        return lambda step: shifted if step.value == value else step.value

    def _results(self) -> Iterator[Numbers]:
        """Yields the results of the usual habits: rounding each step, some sorts of step, or only one."""
        if not self._steps:
            return
        asked = self._tolerance.places_for
        sorts = sorted({"named", *(step.operation for step in self._steps)} - {"sum"})
        habits = [(), *(x for size in range(len(sorts), 0, -1) for x in combinations(sorts, size))]
        precisions: list[Callable[[Fraction], int]] = [
            asked,
            lambda x: asked(x) + 1,
            lambda x: max(asked(x), leading_place(x) + self._tolerance.places - 1),  # as many figures
        ]
        rounders = [
            *(_rounder(places, habit) for places in precisions for habit in habits),
            *(_rounder(asked, at=place) for place in dict.fromkeys(step.place for step in self._steps)),
        ]
        yield from filter(None, map(self._work, rounders))

    @cached_property
    def _coarse_results(self) -> list[Numbers]:
        rounder = _rounder(
            lambda x: self._tolerance.places_for(x) - 1, ("function", "quotient", "product", "named")
        )
        result = self._work(rounder, is_fine=False)
        return [result] if result and result != self.exact else []

    def _work(self, rounder: Rounder, is_fine: bool = True) -> Numbers | None:
        try:
            scope = RoundedScope(self._scope, rounder, self._settled if is_fine else {})
            numbers = tuple(_flat(scope.result(self._formula)))
        except FormulaError:  # such as a division by what was rounded to 0
            return None
        return numbers if len(numbers) == len(self.exact) else None

    def _is_written(self, result: Fraction, number: Fraction) -> bool:
        """Whether the number is this result, as the sheet asks for it or to one place fewer."""
        unit = place_unit(self._tolerance.places_for(result))
        return 2 * abs(number - result) <= unit or number in roundings(self._tolerance, result)


def _rounder(places: Callable[[Fraction], int], sorts: Collection[str] = (), at: object = None) -> Rounder:
    """Rounds every step, or only those of some sorts, or only those at one place in the formulas."""

    def rounded(step: Step) -> Fraction:
        is_left = (sorts and step.operation not in sorts) or (at is not None and step.place != at)
        return step.value if is_left or not step.value else round_half_away(step.value, places(step.value))

    return rounded


def _flat(value: Value) -> Iterator[Fraction]:
    if type(value) is tuple:
        for item in value:
            yield from _flat(item)
    else:
        yield approximate(value)

"""Finds the other sheets that a student's answers to a question would fit.

A set of sheets is an int with a bit for each, so that a large class is compared without visiting every pair.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import and_, or_
from typing import Literal, NamedTuple

from quizgen.marking.follow_through import numeric_kind
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import Sheet

Sheets = int
Numbers = tuple[float, ...]
Keys = Mapping[str, Numbers]  # one sheet's, by label
Extent = Literal["whole", "all but one", "strays"]  # which of the answers to a question fit

_SHOWN = re.compile(r"(?:^|[ (])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)\)?(?=, |$)")  # `2/3 ≈ 0.666667, 2`


class Place(NamedTuple):
    """A question on a sheet, wherever shuffling or a pool put it."""

    question: str
    occurrence: int  # an exam may set a question twice


class Fit(NamedTuple):
    """The other sheets that some of a student's answers to one question fit."""

    question: str  # the id
    extent: Extent
    strays: int  # how many of the answers the student's own numbers do not explain
    sheets: Sheets
    explaining: Sheets  # those whose numbers explain a stray answer, which shows who had it first
    holders: Sheets  # all the other sheets that have this question
    labels: tuple[str, ...]  # of the answers
    places: tuple[Place, ...]  # where to look on those sheets


def is_stray(result: PartResult) -> bool:
    """Returns whether nothing on its own sheet explains an answer: no key, mistake or earlier answer."""
    return result.verdict == "wrong" and not result.mistake and not result.note


def _is_explained(result: PartResult) -> bool:
    """Returns whether an answer comes from its own sheet's numbers, and not just from an earlier answer."""
    return result.verdict == "correct" or bool(result.mistake)


def keys_of(sheet: Sheet) -> Keys:
    numbers = ((label, key.answer.numbers) for label, _, key in sheet.parts())
    return {
        label: tuple(float(x) for x in own if abs(x.numerator) < x.denominator << 999)
        for label, own in numbers
    }


def placed_parts(result: SheetResult) -> Iterator[tuple[Place, list[PartResult]]]:
    seen: Counter[str] = Counter()
    for (_, question), parts in groupby(result.parts, lambda part: (part.item.entry, part.item.question)):
        yield Place(question, seen[question]), list(parts)
        seen[question] += 1


class _Column:
    """The sheets that have each value in one place."""

    def __init__(self, positions: Mapping[float, list[int]]) -> None:
        self._values = sorted(positions)
        self._sheets = [_as_set(positions[value]) for value in self._values]

    def near(self, value: float, reach: float) -> Sheets:
        low, high = bisect_left(self._values, value - reach), bisect_right(self._values, value + reach)
        return reduce(or_, self._sheets[low:high], 0)


class Index:
    """What a class wrote, and its keys. Only numbers count: too many share an option or a term."""

    def __init__(self, exam: Exam, results: Sequence[SheetResult], keys: Sequence[Keys] = ()) -> None:
        self._is_shuffled = exam.shuffle
        self._parts = {
            (at, question.id, part.name): part
            for at, entry in enumerate(exam.entries)
            for question in entry.questions
            for part in question.parts
            if numeric_kind(part)
        }
        self._numbers: dict[str | None, Numbers] = {None: ()}
        self._found: dict[tuple[Place, str, str | None], tuple[Sheets, Sheets]] = {}
        self._columns: dict[tuple[Place, str, bool, int, int], _Column] = {}
        self._with_strays: list[list[tuple[Place, list[PartResult]]]] = [[] for _ in results]
        holders: defaultdict[Place, list[int]] = defaultdict(list)
        # By place, part, and whether the sheet's own numbers explain the value.
        given: defaultdict[tuple[Place, str, bool], defaultdict[Numbers, list[int]]]
        given = defaultdict(lambda: defaultdict(list))
        for position, result in enumerate(results):
            for place, parts in placed_parts(result):
                holders[place].append(position)
                answered, has_stray = [], False
                for part in parts:
                    item = part.item
                    if (item.entry, item.question, item.part) not in self._parts:
                        continue
                    if keys:
                        given[place, item.part, True][keys[position][part.label]].append(position)
                    if numbers := self._read(part.read_as):
                        given[place, item.part, _is_explained(part)][numbers].append(position)
                        answered.append(part)
                        has_stray |= is_stray(part)
                if has_stray:
                    self._with_strays[position].append((place, answered))
        self._holders = {place: _as_set(positions) for place, positions in holders.items()}
        self._add_columns(given)

    def _add_columns(self, given: Mapping[tuple[Place, str, bool], Mapping[Numbers, list[int]]]) -> None:
        for where, answers in given.items():
            columns: defaultdict[tuple[int, int], defaultdict[float, list[int]]]
            columns = defaultdict(lambda: defaultdict(list))
            for numbers, positions in answers.items():
                for at, number in enumerate(numbers):
                    columns[len(numbers), at][number] += positions
            self._columns |= {(*where, *at): _Column(values) for at, values in columns.items()}

    def _read(self, shown: str | None) -> Numbers:
        if shown not in self._numbers:
            self._numbers[shown] = tuple(map(float, _SHOWN.findall(shown or "")))
        return self._numbers[shown]

    def fits(self, position: int) -> Iterator[list[Fit]]:
        """Yields the fits of each question in which this student has a stray answer."""
        others = ~(1 << position)
        for own, answers in self._with_strays[position]:
            # With the order shuffled, either setting of a question could have been taken for this one.
            places = [x for x in self._holders if x.question == own.question] if self._is_shuffled else [own]
            strays = [at for at, answer in enumerate(answers) if is_stray(answer)]
            extents: dict[Extent, Sheets] = {"whole": 0, "all but one": 0, "strays": 0}
            labels = tuple(answer.label for answer in answers)
            explaining = explaining_all = holders = 0
            for place in places:
                fitted, explained = zip(*(self.sheets(place, answer) for answer in answers), strict=True)
                extents["whole"] |= reduce(and_, fitted)
                extents["strays"] |= reduce(and_, (fitted[at] for at in strays))
                for at in strays if len(strays) > 1 and len(answers) > 2 else ():
                    extents["all but one"] |= reduce(and_, fitted[:at] + fitted[at + 1 :])
                explaining |= reduce(or_, (explained[at] for at in strays))
                explaining_all |= reduce(and_, (explained[at] for at in strays))
                holders |= self._holders[place] & others
            # Two who write 0.5 in every box agree all through their sheets without having met.
            is_varied = len({self._read(answer.read_as) for answer in answers}) > 1
            allowed = others if is_varied else others & explaining_all
            yield [
                Fit(own.question, extent, len(strays), found, explaining, holders, labels, tuple(places))
                for extent, sheets in extents.items()
                if (found := sheets & allowed)
            ]

    def sheets(self, place: Place, answer: PartResult) -> tuple[Sheets, Sheets]:
        """Returns the sheets with this as an answer or a key, and those of them whose numbers explain it."""
        item = answer.item
        known = place, item.part, answer.read_as
        if known not in self._found:
            part, numbers = self._parts[item.entry, item.question, item.part], self._read(answer.read_as)
            reaches = [_reach(number, answer.read_as or "", part) for number in numbers]

            def near(is_explained: bool) -> Iterator[Sheets]:
                for at, (number, reach) in enumerate(zip(numbers, reaches, strict=True)):
                    column = self._columns.get((place, item.part, is_explained, len(numbers), at))
                    yield column.near(number, reach) if column else 0

            explained = reduce(and_, near(True))
            self._found[known] = explained | reduce(and_, near(False)), explained
        return self._found[known]


def _reach(number: float, shown: str, part: Part) -> float:
    """Returns how far a number may be from the one that it was copied from, by being rounded another way."""
    kind = numeric_kind(part)
    if not (kind and kind.is_rounded and 1e-100 < abs(number) < 1e100):
        return 0
    places = part.tolerance.places_for(Fraction(number))
    is_written_in_full = "/" in shown or any(len(x) >= places for x in re.findall(r"\.(\d+)", shown))
    is_shortened = places > 1 and not is_written_in_full and round(number, places - 1) == number
    return (5.01 if is_shortened else 1.01) * 10.0**-places


def _as_set(positions: Iterable[int]) -> Sheets:
    return reduce(or_, (1 << position for position in positions), 0)

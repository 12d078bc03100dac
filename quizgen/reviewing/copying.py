"""Weighs answers that fit another student's sheet against coincidence. docs/copying.md has the method."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import NamedTuple

from quizgen.model.exam import Exam, Student
from quizgen.model.results import SheetResult
from quizgen.reviewing.fitting import Extent, Fit, Index, Keys, Sheets, placed_parts

# How often a copier might take so much of a question. These only rank the evidence: the chance does
# not assume them.
_LIKELIHOOD: dict[Extent, float] = {"whole": 0.2, "all but one": 0.01, "strays": 0.01}
_MAX_CHANCE = 1 / 20


@dataclass(frozen=True, slots=True)
class Resemblance:
    """Answers that do not fit a student's own numbers, but do fit another sheet."""

    student: Student | None
    sheet: str
    source: Student | None
    source_sheet: str
    parts: tuple[str, ...]  # labels on the student's sheet
    source_parts: tuple[str, ...]  # the same parts on the source's sheet
    chance: float  # that coincidence gives anyone in the class a fit as close


class _Clue(NamedTuple):
    fit: Fit
    sheets: Sheets  # those of the fit for which no other clue in this question is stronger
    weight: int


class _Case(NamedTuple):
    weight: int
    student: int  # positions in the class
    source: int
    fits: tuple[Fit, ...]


def find_copying(exam: Exam, results: Sequence[SheetResult], keys: Sequence[Keys] = ()) -> list[Resemblance]:
    """Returns the resemblances that coincidence would seldom give, strongest first.

    Without each sheet's `keys`, answers are compared only with what others wrote.
    """
    index = Index(exam, results, keys)
    fits = [list(index.fits(at)) for at in range(len(results))]
    clues = _weighed(fits)
    strongest = (_strongest(at, questions) for at, questions in clues.items())
    cases = [x for x in strongest if x and _is_weighty(x) and _shows_who_was_first(x, fits[x.source])]
    by_chance = {at: _coincidences(questions) for at, questions in clues.items()}
    heaviest = {at: max(weights, default=0) for at, weights in by_chance.items()}
    found, chance = [], 0.0
    # Each case is set against all who are not yet named, so that many copiers do not hide each other.
    for case in sorted(cases, key=lambda case: (-case.weight, case.student)):
        expected = sum(
            number
            for at, weights in by_chance.items()
            if heaviest[at] >= case.weight
            for weight, number in weights.items()
            if (weight, -at) >= (case.weight, -case.student)
        )
        chance = max(chance, expected)
        if chance > _MAX_CHANCE:
            break
        found.append(_resemblance(case, results, index, chance))
        del by_chance[case.student]
    return found


def chance_text(chance: float) -> str:
    """Returns a chance as odds, to two figures and never overstated."""
    if chance < 1e-6:
        return "under 1 in a million"
    odds = int(1 / chance + 1e-9)
    return f"1 in {odds - odds % 10 ** max(len(str(odds)) - 2, 0):,}"


def _weighed(fits: Sequence[list[list[Fit]]]) -> dict[int, list[list[_Clue]]]:
    """Returns the clues in each question, for the students who have some in two questions or more.

    A fit weighs more if it is to few sheets, and if few in the class have so many stray answers that fit.
    """
    alike: Counter[tuple[str, Extent, int]] = Counter(
        (fit.question, fit.extent, strays)
        for questions in fits
        for question in questions
        for fit in question
        for strays in range(1, fit.strays + 1)
    )

    def weight(fit: Fit) -> int:
        holders = fit.holders.bit_count()
        share = fit.sheets.bit_count() / holders * alike[fit.question, fit.extent, fit.strays] / holders
        return _weight(_LIKELIHOOD[fit.extent] / share)

    def clues(question: list[Fit]) -> Iterator[_Clue]:
        taken = 0
        for its_weight, fit in sorted(((weight(fit), fit) for fit in question), key=lambda pair: -pair[0]):
            if its_weight > 0 and fit.sheets & ~taken:
                yield _Clue(fit, fit.sheets & ~taken, its_weight)
                taken |= fit.sheets

    weighed = ([found for x in questions if (found := list(clues(x)))] for questions in fits)
    return {at: questions for at, questions in enumerate(weighed) if len(questions) > 1}


def _strongest(student: int, questions: list[list[_Clue]]) -> _Case | None:
    """Returns the case for the sheet with the most weight, in two questions or more."""
    once = twice = explaining = 0
    for clue in (clue for question in questions for clue in question):
        twice |= once & clue.sheets
        once |= clue.sheets
        explaining |= clue.sheets & clue.fit.explaining
    cases, left = [], twice & explaining
    while left:
        source = left.bit_length() - 1
        left ^= 1 << source
        clues = [clue for question in questions for clue in question if clue.sheets >> source & 1]
        case = _Case(sum(x.weight for x in clues), student, source, tuple(x.fit for x in clues))
        cases.append(case)
    # Another copier of the same source fits as well, but their numbers explain less.
    return max(cases, key=lambda case: (case.weight, _explained(case)), default=None)


def _is_weighty(case: _Case) -> bool:
    """Returns whether a case outweighs the number of pairs. A class's best case may still be slight."""
    sheets = reduce(and_, (fit.holders for fit in case.fits)).bit_count()
    margin = min(max(sheets / 1000, 1), 2)  # a large class has more slips that agree
    return case.weight >= _weight(margin * sheets**2)


def _weight(odds: float) -> int:
    """Returns a logarithm, in whole steps so that weights can be added and tallied."""
    return round(4 * math.log(odds))


def _shows_who_was_first(case: _Case, of_source: list[list[Fit]]) -> bool:
    """Returns False for a case that might be turned round: a source shares its own slips with its copier."""
    against = sum(
        any((fit.sheets & fit.explaining) >> case.student & 1 for fit in question) for question in of_source
    )
    return _explained(case) > min(against, 1)


def _explained(case: _Case) -> int:
    return sum(fit.explaining >> case.source & 1 for fit in case.fits)


def _coincidences(questions: list[list[_Clue]]) -> dict[int, float]:
    """Returns how many sheets would reach each weight if each question's numbers were dealt out afresh."""
    # By weight, questions that fit (counted up to two), and the sheets that have all those questions.
    shares: dict[tuple[int, int, Sheets], float] = {(0, 0, -1): 1.0}
    for question in questions:
        after = defaultdict(float, shares)
        for clue in question:
            own = clue.sheets.bit_count() / clue.fit.holders.bit_count()
            for (weight, count, holders), share in shares.items():
                if both := holders & clue.fit.holders:
                    after[weight + clue.weight, min(count + 1, 2), both] += share * own
        shares = after
    expected: defaultdict[int, float] = defaultdict(float)
    for (weight, count, holders), share in shares.items():
        if count == 2:
            expected[weight] += share * holders.bit_count()
    return expected


def _resemblance(case: _Case, results: Sequence[SheetResult], index: Index, chance: float) -> Resemblance:
    own, other = results[case.student], results[case.source]
    mine, theirs = {part.label: part for part in own.parts}, dict(placed_parts(other))
    pairs: list[tuple[str, str]] = []
    for fit in case.fits:
        settings = (
            [
                (label, part.label)
                for label in fit.labels
                for part in theirs[place]
                if part.item.part == mine[label].item.part
                and index.sheets(place, mine[label])[0] >> case.source & 1
            ]
            for place in fit.places
            if place in theirs
        )
        pairs.extend(sorted(settings, key=len)[-1])
    parts, source_parts = zip(*pairs, strict=True)
    return Resemblance(own.student, own.sheet, other.student, other.sheet, parts, source_parts, chance)

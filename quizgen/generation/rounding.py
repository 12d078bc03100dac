"""Finds mistakes that score only because a student rounded the earlier answers first."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from quizgen.formula.evaluate import Scope
from quizgen.formula.values import FormulaError
from quizgen.kinds import KINDS
from quizgen.kinds.kind import Flaw
from quizgen.kinds.tolerance import roundings
from quizgen.marking.follow_through import Numbers, numeric_kind, supposing
from quizgen.model.question import Mistake, Part
from quizgen.model.sheet import Answer, Key

_MAX_COMBINATIONS = 16
# How many times more than the key a mistake is taken to move, at most, when its inputs are rounded.
_MARGIN = 4


def flaws_after_rounding(
    part: Part, key: Key, earlier: Sequence[tuple[Part, Key]], scope: Scope
) -> Iterator[Flaw]:
    """Yields a flaw if a mistake is too near what rounded inputs give, which follow-through accepts."""
    kind = numeric_kind(part)
    assert kind is not None and part.answer is not None
    students = []
    for numbers in _ways_to_round(earlier):
        student = supposing(scope, [(*pair, own) for pair, own in zip(earlier, numbers, strict=True)])
        with suppress(FormulaError):
            students.append((student, kind.answer(part.answer, part, student) or key.answer))
    near = _near_mistakes(part, key, [answer for _, answer in students])
    for student, answer in students if near else ():
        for mistake in near:
            with suppress(FormulaError):
                mistakes = [key.mistakes[mistake.name], kind.answer(mistake.answer, part, student)]
                if any(
                    x and kind.confusable(right, x, part) for x in mistakes for right in (key.answer, answer)
                ):
                    yield Flaw(
                        f"the mistake '{mistake.name}' would be marked right after rounding", mistake.name
                    )
                    return


def _ways_to_round(earlier: Sequence[tuple[Part, Key]]) -> list[tuple[Numbers, ...]]:
    ways = [_written_forms(part, key.answer.numbers) for part, key in earlier]
    if math.prod(map(len, ways)) <= _MAX_COMBINATIONS:
        combinations = list(itertools.product(*ways))
    else:
        combinations = [tuple(forms[min(way, len(forms) - 1)] for forms in ways) for way in (1, 2)]
    exact = tuple(key.answer.numbers for _, key in earlier)
    return [numbers for numbers in combinations if numbers != exact]


def _written_forms(part: Part, numbers: Numbers) -> list[Numbers]:
    if not KINDS[part.kind].is_rounded:
        return [numbers]
    rounded = zip(*(roundings(part.tolerance, number) for number in numbers), strict=True)
    return list(dict.fromkeys([numbers, *rounded]))


def _near_mistakes(part: Part, key: Key, accepted: Sequence[Answer]) -> list[Mistake]:
    """Returns the mistakes worth working out for each way of rounding, which is most of a draw's cost."""
    mistakes = [mistake for mistake in part.mistakes if mistake.name in key.mistakes]
    if not KINDS[part.kind].is_one_number(part, key) or not all(
        answer.digits for answer in (key.answer, *accepted)
    ):
        return mistakes
    (truth,) = key.answer.numbers
    drift = max((abs(answer.numbers[0] - truth) for answer in accepted), default=0)
    slack = part.tolerance.allowance(truth) or 0
    reach = _MARGIN * drift + slack + Fraction(20) / Fraction(10) ** part.tolerance.places_for(truth)
    return [x for x in mistakes if abs(key.mistakes[x.name].numbers[0] - truth) <= reach]

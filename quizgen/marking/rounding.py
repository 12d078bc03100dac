"""The verdict on an answer that misses its key because the working was rounded."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from quizgen.formula.evaluate import Scope, function_name
from quizgen.formula.parse import Formula
from quizgen.kinds.kind import FULL_CREDIT, Judgement
from quizgen.kinds.numeric import NumericKind
from quizgen.marking.follow_through import (
    Attempt,
    is_named_mistake,
    is_sound,
    judge_match,
    numeric_kind,
    own_mistakes,
    supposing,
)
from quizgen.marking.rounded_working import Fit, Numbers, Working, is_coarsely_rounded
from quizgen.model.question import Part, Question, Tolerance
from quizgen.model.sheet import Answer, Key, Variant
from quizgen.model.slots import Phrase
from quizgen.support.numbers import decimal_places, place_unit

_ROUNDED = Judgement("correct", FULL_CREDIT, note=Phrase("note", "rounded_working"))
# How many times more than the key a mistake is taken to move, at most, when its working is rounded.
_MISTAKE_MARGIN = 4
# Working a part out again is slow, so an answer is looked into only if it is within so many units of the
# last place, or such a share of the key. Products can be tiny, and lose much more in rounding.
_NEAR = (25, Fraction(1, 10))
_NEAR_WITH_PRODUCTS = (50, Fraction(1, 2))
_EXACT_NODES = (ast.Name, ast.Constant, ast.Add, ast.Sub, ast.BinOp, ast.Load, ast.Subscript)


def allows_rounding(part: Part) -> bool:
    """Whether rounded working is allowed for. An explicit tolerance says all that is allowed."""
    kind, rule = numeric_kind(part), part.tolerance
    return bool(kind and kind.is_rounded) and rule.absolute is None and rule.relative is None


def is_worked(part: Part, variant: Variant) -> bool:
    """Whether there is anything to round on the way to the part's answer."""
    return part.name in _worked_in_steps(variant.question) or any(
        type(value) is Fraction and decimal_places(value) is None
        for value in variant.values.values()  # such as a third
    )


def judge_rounding(
    reading: Any, part: Part, key: Key, variant: Variant, tried: Sequence[Attempt], found: Judgement
) -> Judgement:
    """Improves on what was found without allowing for rounded working. It never takes marks away."""
    kind = numeric_kind(part)
    if not kind or found.verdict == "review" or found.credit == 1 or not allows_rounding(part):
        return found
    is_mistake = is_named_mistake(found)
    fits: set[Fit] = set()
    typed = kind.paired(reading, key.answer, part)
    if len(typed) == 1 == len(key.answer.digits) and is_coarsely_rounded(
        part.tolerance, key.answer.numbers[0], typed[0]
    ):
        fits.add("coarse")
    for attempt in _near_attempts(reading, part, key, variant, tried) if is_worked(part, variant) else ():
        working = _working(attempt.way, attempt.scope, attempt.answer)
        fit = working.fit(kind.paired(reading, attempt.answer, part))
        if fit == "none" or not is_sound(attempt.way, part, key, variant):
            continue
        earned = judge_match(reading, key, attempt, found) if attempt.earlier else _ROUNDED
        if fit != "coarse" and (earned.verdict == "wrong" or 0 < found.credit >= earned.credit):
            continue
        if fit == "sure" and not is_mistake and not _may_be_mistake(reading, kind, key, attempt, working):
            return replace(earned, unrounded=attempt.answer.numbers if attempt.earlier else ())
        fits.add(fit)
    if found.credit or not fits:
        return found
    carried = key.mistakes[found.mistake].numbers if found.mistake in key.mistakes else found.unrounded
    # A mistake that gives the very number is a better explanation than rounding that only might.
    if "sure" in fits or ("possible" in fits and not is_mistake):
        return Judgement("review", note=Phrase("note", "may_be_rounded"), unrounded=carried)
    if "coarse" in fits and not _is_exactly(found.mistake, kind.numbers(reading), key, tried):
        return Judgement("wrong", note=Phrase("note", "coarse"), unrounded=carried)
    return found


def _is_exactly(mistake: str | None, typed: Numbers, key: Key, tried: Sequence[Attempt]) -> bool:
    """Whether the mistake gives these very numbers, with no rounding at all."""
    answers = (key.mistakes, *(own_mistakes(key, attempt) for attempt in tried)) if mistake else ()
    return any(mistake in named and named[mistake].numbers == typed for named in answers)


def _working(way: Part, scope: Scope, answer: Answer) -> Working:
    assert way.answer is not None
    return Working(way.answer, scope, way.tolerance, answer.numbers)


@lru_cache(maxsize=1024)
def _worked_in_steps(question: Question) -> frozenset[str]:
    """The parts that have anything to round on the way, unlike a ratio of two sums of counts."""
    formulas = question.graph.formulas
    counts = [x.name for x in question.parts if (kind := numeric_kind(x)) and not kind.is_rounded]
    given = {*counts, *question.draws}

    def has_steps(formula: Formula) -> bool:
        last = formula.tree
        is_ratio = isinstance(last, ast.BinOp) and isinstance(last.op, ast.Div)
        trees = [last.left, last.right] if isinstance(last, ast.BinOp) and is_ratio else [last]
        for name in question.graph.dependencies([formula], stop_at=given) & (formulas.keys() - given):
            tree = formulas[name].tree
            if not (isinstance(tree, ast.Call) and function_name(tree) in ("count", "len")):
                trees.append(tree)
        return not all(isinstance(node, _EXACT_NODES) for tree in trees for node in ast.walk(tree))

    return frozenset(
        x.name for x in question.parts if x.answer and any(map(has_steps, (x.answer, *x.routes)))
    )


@lru_cache(maxsize=1024)
def _with_products(question: Question) -> frozenset[str]:
    """The parts whose own formulas multiply, at any remove."""
    graph = question.graph

    def multiplies(formula: Formula) -> bool:
        names = graph.dependencies([formula], stop_at=question.draws) - {*question.draws}
        trees = [formula.tree, *(graph.formulas[name].tree for name in names & graph.formulas.keys())]
        return any(
            isinstance(node, ast.Mult | ast.Pow)
            or (isinstance(node, ast.Call) and function_name(node) == "prod")
            for tree in trees
            for node in ast.walk(tree)
        )

    return frozenset(part.name for part in question.parts if part.answer and multiplies(part.answer))


def _is_near(tolerance: Tolerance, key: Fraction, number: Fraction, units: int, share: Fraction) -> bool:
    (a, b), (c, d) = number.as_integer_ratio(), key.as_integer_ratio()  # whole numbers are much quicker
    gap = abs(a * d - c * b)
    if gap * share.denominator <= abs(c) * b * share.numerator:
        return True
    up, down = place_unit(tolerance.places_for(key)).as_integer_ratio()
    return gap * down <= units * b * d * up


def _near_attempts(
    reading: Any, part: Part, key: Key, variant: Variant, tried: Sequence[Attempt]
) -> Iterator[Attempt]:
    """Yields each route from the true numbers, and then from the student's own, that ends near the answer."""
    kind = numeric_kind(part)
    assert kind is not None
    near = _NEAR_WITH_PRODUCTS if part.keep_digits or part.name in _with_products(variant.question) else _NEAR

    def ends_near(answer: Answer) -> bool:
        typed, numbers = kind.paired(reading, answer, part), answer.numbers
        return 0 < len(typed) == len(numbers) and all(
            _is_near(part.tolerance, *pair, *near) for pair in zip(numbers, typed, strict=True)
        )

    if ends_near(key.answer):
        scope = supposing(variant.question.scope(variant.values, with_variables=False), ())
        for way in (part, *(replace(part, answer=route) for route in part.routes)):
            yield Attempt(way, (), (), scope, key.answer)
    yield from (attempt for attempt in tried if ends_near(attempt.answer))


def _may_be_mistake(
    reading: Any, kind: NumericKind[Any], key: Key, attempt: Attempt, working: Working
) -> bool:
    """Whether a named mistake, with its own working rounded, gives the answer too."""
    part = attempt.way
    answers = own_mistakes(key, attempt)
    for mistake in part.mistakes:
        answer = answers.get(mistake.name)
        typed = kind.paired(reading, answer, part) if answer else ()
        if not answer or len(typed) != len(answer.numbers):
            continue
        is_close = all(
            abs(mine - its) <= _MISTAKE_MARGIN * reach + 10 * place_unit(part.tolerance.places_for(its))
            for mine, its, reach in zip(typed, answer.numbers, working.reach, strict=True)
        )
        if (
            is_close
            and Working(mistake.answer, attempt.scope, part.tolerance, answer.numbers).fit(typed) == "sure"
        ):
            return True
    return False

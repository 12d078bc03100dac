"""Credit for a right step from the student's own earlier answers."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from quizgen.formula.evaluate import Scope
from quizgen.formula.values import FormulaError
from quizgen.kinds import KINDS, tolerance
from quizgen.kinds.kind import FULL_CREDIT, WRONG, Judgement
from quizgen.kinds.numeric import NumericKind, in_range
from quizgen.model.question import Part, Question
from quizgen.model.sheet import Answer, Key, Variant
from quizgen.model.slots import Phrase, in_english
from quizgen.support.numbers import FORMULA_NOISE

Numbers = tuple[Fraction, ...]

_MOST_COMBINATIONS = 16


class Earlier(NamedTuple):
    """What a student gave for a part that a later one builds on."""

    label: str
    part: Part
    key: Key
    judgement: Judgement
    # What the student may have carried forward: the numbers typed, then those before they were rounded.
    # Of an answer in review, each thing that it may mean. None at all for a blank.
    candidates: tuple[Numbers, ...]


def numeric_kind(part: Part) -> NumericKind[Any] | None:
    kind = KINDS[part.kind]
    return kind if isinstance(kind, NumericKind) else None


@lru_cache(maxsize=1024)
def routes(question: Question) -> Mapping[str, tuple[tuple[Part, tuple[str, ...]], ...]]:
    """For each part, its ways from earlier parts: the part with that formula, and the parts that it uses."""
    numeric = [part.name for part in question.parts if numeric_kind(part)]

    def ways(part: Part) -> Iterator[tuple[Part, tuple[str, ...]]]:
        for way in (part, *(replace(part, answer=route) for route in part.routes)):
            uses = question.graph.dependencies(way.formulas, stop_at=numeric)
            if part.name in numeric and (names := tuple(name for name in numeric if name in uses)):
                yield way, names

    return {part.name: tuple(ways(part)) for part in question.parts}


@lru_cache(maxsize=1024)
def parents(question: Question) -> Mapping[str, tuple[str, ...]]:
    """For each part, the earlier parts whose answers go straight into it, by any route."""
    return {
        name: tuple(x.name for x in question.parts if any(x.name in uses for _, uses in ways))
        for name, ways in routes(question).items()
    }


def leads_to_key(way: Part, key: Key, scope: Scope) -> bool:
    """Whether a route, given the true earlier answers, gives the key."""
    assert way.answer is not None
    try:
        answer = KINDS[way.kind].answer(way.answer, way, scope)
    except FormulaError:
        return False
    found, wanted = answer.numbers if answer else (), key.answer.numbers
    return len(found) == len(wanted) and all(
        abs(a - b) <= FORMULA_NOISE * max(abs(b), FORMULA_NOISE) for a, b in zip(found, wanted, strict=True)
    )


@lru_cache(maxsize=1024)
def built_on(question: Question) -> frozenset[str]:
    """The parts that are some later part's parent."""
    return frozenset().union(*parents(question).values())


def sound_routes(
    question: Question, part: Part, key: Key, scope: Scope
) -> Iterator[tuple[Part, tuple[str, ...]]]:
    """Those of `routes` that marking follows for this variant, and that a draw must therefore allow for."""
    for way, uses in routes(question)[part.name]:
        if way is part or leads_to_key(way, key, scope):
            yield way, uses


def supposing(scope: Scope, answers: Sequence[tuple[Part, Key, Numbers]]) -> Scope:
    """The variant as a student with these earlier answers sees it."""
    values = {
        part.name: kind.value(numbers, key.answer)
        for part, key, numbers in answers
        if (kind := numeric_kind(part))
    }
    return scope.with_values(values, is_exact=False)


def follow_any_route(
    reading: Any, part: Part, key: Key, variant: Variant, earlier: Sequence[Earlier], direct: Judgement
) -> Judgement:
    """As `follow_through`, by whichever route does best for the student."""
    if not part.routes:
        return follow_through(reading, part, variant, earlier, direct)
    scope = variant.question.scope(variant.values)
    outcomes = [
        follow_through(reading, way, variant, [x for x in earlier if x.part.name in uses], direct)
        for way, uses in sound_routes(variant.question, part, key, scope)
    ]
    return max([*outcomes, direct], key=lambda outcome: (outcome.credit, outcome.verdict == "review"))


def follow_through(
    reading: Any, part: Part, variant: Variant, earlier: Sequence[Earlier], direct: Judgement = WRONG
) -> Judgement:
    """Improves on the judgement against the true key, if it can."""
    kind = KINDS[part.kind]
    recomputed = list(_recomputations(part, variant, earlier))
    for used, scope, answer in recomputed:
        if kind.accepts(reading, answer, part):
            followed = _judge_match(reading, part, answer, scope, earlier, used)
            if followed.verdict == "review" or (
                followed.verdict != "wrong" and followed.credit >= direct.credit
            ):
                return replace(followed, unrounded=answer.numbers)
            direct = followed if direct is WRONG else direct
    if direct is WRONG and recomputed:
        direct = _named_mistake(reading, part, recomputed[0][1])
    return direct


def _recomputations(
    part: Part, variant: Variant, earlier: Sequence[Earlier]
) -> Iterator[tuple[Sequence[Numbers], Scope, Answer]]:
    assert part.answer is not None
    usable = [
        [x for x in parent.candidates if x and all(in_range(n, parent.part) for n in x)] for parent in earlier
    ]
    truth = tuple(parent.key.answer.numbers for parent in earlier)
    true_scope = variant.question.scope(variant.values)
    for used in itertools.islice(itertools.product(*usable), _MOST_COMBINATIONS):
        if used == truth:
            continue
        try:
            scope = supposing(
                true_scope, [(x.part, x.key, own) for x, own in zip(earlier, used, strict=True)]
            )
            answer = KINDS[part.kind].answer(part.answer, part, scope)
        except FormulaError:  # the student's numbers lead nowhere, such as to a list of the wrong length
            continue
        if answer and all(in_range(number, part) for number in answer.numbers):
            yield used, scope, answer


def _named_mistake(reading: Any, part: Part, scope: Scope) -> Judgement:
    """The mistake, if any, that gives this answer from the student's own numbers."""
    kind = KINDS[part.kind]
    try:
        return kind.judge_mistakes(reading, part, kind.mistakes(part, scope))
    except FormulaError:
        return WRONG


def _judge_match(
    reading: Any,
    part: Part,
    answer: Answer,
    scope: Scope,
    earlier: Sequence[Earlier],
    used: Sequence[Numbers],
) -> Judgement:
    joined = _joined([parent.label for parent in earlier])
    labels, fields = in_english(joined), {"labels": joined}
    verdicts = [parent.judgement.verdict for parent in earlier]
    # An accuracy of 0.996 may be written as 1, but that does not make the error rate 0.
    if all(verdict == "correct" for verdict in verdicts) and any(answer.numbers):
        return Judgement("correct", FULL_CREDIT, note=Phrase("note", "rounded", fields))
    if _is_trivial(reading, part, answer, used):
        return Judgement("wrong", note=Phrase("note", "trivial", fields))
    if "review" in verdicts:
        return Judgement("review", note=f"It may follow from {labels}. Decide how to read that first.")
    # Earlier answers that are right, or a known slip, were not made up to suit this one.
    is_honest = any(parent.judgement.credit or parent.judgement.mistake for parent in earlier)
    if not is_honest and (_is_at_an_end(answer, part) or _named_mistake(reading, part, scope) is not WRONG):
        note = f"It follows from {labels}, but with those values so would a guess or a known mistake."
        return Judgement("review", note=note)
    if not is_honest and _are_convenient(used):
        return Judgement("review", note=f"It follows from {labels}, but those values make the step easy.")
    return Judgement("follow_through", part.follow_through, note=Phrase("note", "follow_through", fields))


def _joined(labels: Sequence[str]) -> Phrase | str:
    *others, last = labels or [""]
    return Phrase("note", "both", {"first": _joined(others), "second": last}) if others else last


def _is_trivial(reading: Any, part: Part, answer: Answer, used: Sequence[Numbers]) -> bool:
    """Whether the marks could be had without doing the step: by copying, or by writing 0 or 1."""
    kind = numeric_kind(part)
    assert kind is not None
    inputs = {number for numbers in used for number in numbers}
    if inputs == {0} or set(kind.numbers(reading)) <= {0, 1, part.low, part.high}:
        return True
    return any(kind.confusable(answer, Answer("", tuple(map(str, x)), answer.width), part) for x in used)


def _are_convenient(used: Sequence[Numbers]) -> bool:
    """All 0 or 1, or all equal. They may be honest, or may have been chosen to spare the work."""
    inputs = [number for numbers in used for number in numbers]
    return set(inputs) <= {0, 1} or (len(inputs) > 1 and len(set(inputs)) == 1)


def _is_at_an_end(answer: Answer, part: Part) -> bool:
    """Such as the sigmoid of 50, which anyone can put at 0.9999."""
    return all(
        tolerance.roundings(part.tolerance, number)[0] in (part.low, part.high) for number in answer.numbers
    )

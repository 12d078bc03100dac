"""Credit for a right step from the student's own earlier answers."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import FormulaError
from quizgen.kinds import KINDS, tolerance
from quizgen.kinds.kind import FULL_CREDIT, WRONG, Judgement
from quizgen.kinds.numeric import NumericKind, in_range
from quizgen.marking.rounded_working import Numbers as Numbers
from quizgen.model.question import Part, Question
from quizgen.model.sheet import Answer, Key, Variant
from quizgen.model.slots import Phrase
from quizgen.support.numbers import FORMULA_NOISE

_MOST_COMBINATIONS = 16
# The notes of a wrong answer whose cause is known, though it has no mistake's name.
_EXPLAINED = ("coarse", "may_be_rounded")
# The notes of an answer in review whose numbers are clear, so that later parts need not wait for it.
_CLEAR = ("may_be_rounded", "may_be_copied")


class Earlier(NamedTuple):
    """What a student gave for a part that a later one builds on."""

    label: str
    part: Part
    key: Key
    judgement: Judgement
    # What the student may have carried forward: the numbers typed, then those before they were rounded.
    # Of an answer in review, each thing that it may mean. None at all for a blank.
    candidates: tuple[Numbers, ...]
    is_unread: bool = False  # it is handwriting on a script, so its numbers are not yet known

    @property
    def is_explained(self) -> bool:
        """Whether it is right or a known slip, and so was not made up to suit a later part."""
        found = self.judgement
        # A table with some cells right may have anything in the rest.
        is_right = bool(found.credit) and found.verdict != "partial"
        return is_right or is_named_mistake(found) or _note_name(found) in _EXPLAINED

    @property
    def is_unclear(self) -> bool:
        return self.judgement.verdict == "review" and _note_name(self.judgement) not in _CLEAR


class Attempt(NamedTuple):
    """A part worked out by one route, from one choice of the student's earlier numbers."""

    way: Part  # the part, with that route as its formula
    earlier: Sequence[Earlier]
    used: Sequence[Numbers]
    scope: Scope
    answer: Answer


def _note_name(judgement: Judgement) -> str:
    return judgement.note.key if isinstance(judgement.note, Phrase) else ""


def is_named_mistake(judgement: Judgement) -> bool:
    return bool(judgement.mistake) or _note_name(judgement) == "several_mistakes"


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


def supposing(scope: Scope, answers: Sequence[tuple[Part, Key, Numbers]]) -> Scope:
    """The variant as a student with these earlier answers sees it."""
    values = {
        part.name: kind.value(numbers, key.answer)
        for part, key, numbers in answers
        if (kind := numeric_kind(part))
    }
    return scope.with_values(values, is_exact=False)


def attempts(part: Part, variant: Variant, earlier: Sequence[Earlier]) -> list[Attempt]:
    """Works the part out from the student's earlier answers, by every route."""
    return [
        attempt
        for way, uses in routes(variant.question)[part.name]
        for attempt in attempts_by(way, variant, [x for x in earlier if x.part.name in uses])
    ]


def attempts_by(way: Part, variant: Variant, earlier: Sequence[Earlier]) -> Iterator[Attempt]:
    assert way.answer is not None
    usable = [
        [
            x
            for x in parent.candidates
            if x and (is_named_mistake(parent.judgement) or _in_range(x, parent.part))
        ]
        for parent in earlier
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
            answer = KINDS[way.kind].answer(way.answer, way, scope)
        except FormulaError:  # the student's numbers lead nowhere, such as to a list of the wrong length
            continue
        if answer and _in_range(answer.numbers, way):
            yield Attempt(way, earlier, used, scope, answer)


def _in_range(numbers: Numbers, part: Part) -> bool:
    return all(in_range(number, part) for number in numbers)


def is_sound(way: Part, part: Part, key: Key, variant: Variant) -> bool:
    """Whether marking follows this way to the part: its own formula, or a route that gives the key."""
    if way.answer not in part.routes:
        return True
    return leads_to_key(way, key, supposing(variant.question.scope(variant.values), ()))


def follow_through(
    reading: Any, part: Part, key: Key, variant: Variant, tried: Sequence[Attempt], direct: Judgement = WRONG
) -> Judgement:
    """Improves on the judgement against the true key, by whichever route does best for the student."""
    kind = numeric_kind(part)
    if not (kind and tried):
        return direct
    outcomes = []
    for _, group in itertools.groupby(tried, lambda attempt: id(attempt.way)):
        by_route, outcome = list(group), direct
        for attempt in by_route:
            if kind.follows(reading, attempt.answer, part) and is_sound(attempt.way, part, key, variant):
                followed = judge_match(reading, key, attempt, direct)
                if followed.verdict == "review" or (
                    followed.verdict != "wrong" and followed.credit >= direct.credit
                ):
                    outcome = replace(followed, unrounded=attempt.answer.numbers)
                    break
                outcome = followed if outcome is WRONG else outcome
        outcomes.append(_named_mistake(reading, key, by_route[0]) if outcome is WRONG else outcome)
    if part.routes:
        outcomes.append(direct)
    return max(outcomes, key=lambda x: (x.credit, x.verdict == "review", x is not WRONG))


def _repeats_a_mistake(reading: Any, key: Key, attempt: Attempt) -> bool:
    """Whether another route only leads to an earlier part's mistake, made again in this part.

    Three logits each divided by their sum add up to 1, which must not earn the third by 1 - p1 - p2.
    """
    part = attempt.way
    if part.rules == 1 or part.answer not in part.routes:
        return False
    kind = KINDS[part.kind]
    return any(
        kind.accepts(reading, answer, part) or kind.confusable(attempt.answer, answer, part)
        for parent in attempt.earlier
        for name, answer in key.mistakes.items()
        if name in parent.key.mistakes
        and is_named_mistake(parent.judgement)
        and parent.judgement.mistake in (name, None)
    )


def own_mistakes(key: Key, attempt: Attempt) -> dict[str, Answer]:
    """Returns what each named mistake gives from the student's own numbers."""
    part, names = attempt.way, frozenset(parent.part.name for parent in attempt.earlier)
    changed = tuple(x for x in part.mistakes if _reaches(x.answer, names, attempt.scope))
    kept = {name: x for name, x in key.mistakes.items() if all(name != other.name for other in changed)}
    try:
        return kept | KINDS[part.kind].mistakes(replace(part, mistakes=changed), attempt.scope)
    except FormulaError:
        return {}


def _reaches(formula: Formula, names: frozenset[str], scope: Scope) -> bool:
    waiting, seen = set(formula.names), set()
    while waiting and not waiting & names:
        seen |= waiting
        waiting = {x for name in waiting & scope.formulas.keys() for x in scope.formulas[name].names} - seen
    return bool(waiting)


def _named_mistake(reading: Any, key: Key, attempt: Attempt) -> Judgement:
    """The mistake, if any, that gives this answer from the student's own numbers."""
    return KINDS[attempt.way.kind].judge_mistakes(reading, attempt.way, own_mistakes(key, attempt))


def judge_match(reading: Any, key: Key, attempt: Attempt, direct: Judgement) -> Judgement:
    """Judges an answer that is what the student's own earlier numbers give."""
    part, earlier, used, _, answer = attempt
    wrong = [parent for parent in earlier if parent.judgement.verdict != "correct"]
    if not wrong:
        rounded = [x for x, own in zip(earlier, used, strict=True) if own != x.key.answer.numbers]
        # An accuracy of 0.996 may be written as 1, but that does not make the error rate 0.
        if not any(answer.numbers):
            return Judgement("wrong", note=Phrase("note", "coarse"))
        return Judgement("correct", FULL_CREDIT, note=_note("rounded", rounded))
    if _repeats_a_mistake(reading, key, attempt):
        return WRONG
    is_explained = all(parent.is_explained for parent in earlier)
    # An easy step that also gives a named mistake, on the true numbers, may be either.
    if (not is_explained or is_named_mistake(direct)) and _is_easy(reading, attempt):
        if direct.credit or (not is_explained and (direct is not WRONG or _is_unworked(reading, attempt))):
            return Judgement("wrong", note=_note("trivial", wrong))
        return Judgement("review", note=_note("may_be_copied", wrong))
    if unclear := [parent for parent in earlier if parent.is_unclear]:
        return Judgement("review", note=_note("waiting", unclear))
    if not any(parent.is_explained for parent in earlier):
        if _is_at_an_end(answer, part) or _named_mistake(reading, key, attempt) is not WRONG:
            return Judgement("review", note=_note("may_be_guessed", wrong))
        if _are_convenient(used):
            return Judgement("review", note=_note("easy", wrong))
    return Judgement("follow_through", part.follow_through, note=_note("follow_through", wrong))


def unless_unread(judgement: Judgement, earlier: Sequence[Earlier]) -> Judgement:
    """Has a wrong answer wait for any earlier one that nobody has read, since it may follow from that."""
    unread = [parent for parent in earlier if parent.is_unread]
    if unread and judgement.verdict == "wrong":
        return Judgement("review", note=_note("unread", unread))
    return judgement


def _note(name: str, parents: Sequence[Earlier]) -> Phrase:
    return Phrase("note", name, {"labels": _joined([parent.label for parent in parents])})


def _joined(labels: Sequence[str]) -> Phrase | str:
    *others, last = labels or [""]
    return Phrase("note", "both", {"first": _joined(others), "second": last}) if others else last


def _is_easy(reading: Any, attempt: Attempt) -> bool:
    """Whether the marks could be had without doing the step: by copying, or by writing 0 or 1."""
    part, _, used, _, answer = attempt
    kind = numeric_kind(part)
    assert kind is not None
    inputs = {number for numbers in used for number in numbers}
    if inputs == {0} or set(kind.numbers(reading)) <= {0, 1, part.low, part.high}:
        return True
    return any(kind.confusable(answer, Answer("", tuple(map(str, x)), answer.width), part) for x in used)


def _is_unworked(reading: Any, attempt: Attempt) -> bool:
    """Whether an easy step shows no work at all. Otherwise it may have come out so by chance."""
    part, earlier, used, _, _ = attempt
    kind = numeric_kind(part)
    assert kind is not None
    typed = kind.numbers(reading)
    unexplained = [own for parent, own in zip(earlier, used, strict=True) if not parent.is_explained]
    return (
        all(set(own) <= {0, 1} for own in unexplained)
        or (kind.is_rounded and set(typed) <= {part.low, part.high})
        or (len(unexplained) > 1 and typed in unexplained)
    )


def _are_convenient(used: Sequence[Numbers]) -> bool:
    """All 0 or 1, or all equal. They may be honest, or may have been chosen to spare the work."""
    inputs = [number for numbers in used for number in numbers]
    return set(inputs) <= {0, 1} or (len(inputs) > 1 and len(set(inputs)) == 1)


def _is_at_an_end(answer: Answer, part: Part) -> bool:
    """Such as the sigmoid of 50, which anyone can put at 0.9999."""
    return all(
        tolerance.roundings(part.tolerance, number)[0] in (part.low, part.high) for number in answer.numbers
    )

"""Draws until a variant is usable and no classmate has it, and then tests its invariants."""

import hashlib
import time
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from quizgen.formula.chance import Stream
from quizgen.formula.parse import Formula
from quizgen.formula.values import MAX_STEPS, FormulaError, Value
from quizgen.generation.candidate import Candidate, Fault, free_values
from quizgen.generation.invariants import require_invariants, value_limits
from quizgen.generation.pins import advising_on
from quizgen.kinds import is_all_written
from quizgen.marking.follow_through import numeric_kind
from quizgen.model.question import Question
from quizgen.model.sheet import Variant
from quizgen.support.errors import Problem, QuizgenError

MAX_REDRAWS = 2_000
MAX_PINNED_REDRAWS = 200
_MAX_MISFITS = 100
MAX_WASTED_STEPS = 10 * MAX_STEPS
MAX_WASTED_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Drawn:
    variant: Variant
    fingerprint: bytes
    warnings: tuple[Problem, ...] = ()


def fingerprint(variant: Variant, pinned: Mapping[str, Value]) -> bytes:
    """Returns a hash that two variants share if one can be copied from the other; empty if nothing varies."""
    question = variant.question
    names = [name for name in ("story", *question.draws) if name in variant.values and name not in pinned]
    # Where there is something to calculate, another story around the same numbers is the same variant.
    if calculated := [part.answer for part in question.parts if part.answer and numeric_kind(part)]:
        content: list[object] = [variant.values[name] for name in free_values(question, calculated, pinned)]
    else:
        content = [variant.values[name] for name in names]
        content += [sorted(option.text for option in key.options) for key in variant.keys if key.options]
    return hashlib.blake2b(repr(content).encode(), digest_size=12).digest() if content else b""


class DistinctVariants:
    """Draws one question for a class, without repeats while unused variants remain."""

    def __init__(self, question: Question, pinned: Mapping[str, Value] | None = None) -> None:
        self.question = question
        self.pinned = pinned or {}
        self.used: set[bytes] = set()

    def draw(self, stream: Stream, on_this_sheet: Collection[bytes] = ()) -> Drawn:
        warnings: tuple[Problem, ...] = ()
        # The last unused variant of n takes about n draws to find.
        tries = 100 + 12 * len(self.used)
        for _ in range(tries):
            drawn = _draw_untested(self.question, self.pinned, stream)
            if not drawn.fingerprint or not (
                drawn.fingerprint in self.used or drawn.fingerprint in on_this_sheet
            ):
                break
        else:
            self.used.clear()  # starts another round, so that repeats are spread evenly
            message = (
                "has too few variants for this class, so some sheets share one. Widen its [draw] ranges."
            )
            warnings = () if is_all_written(self.question) else (Problem(message, self.question.id),)
        with advising_on(self.question, self.pinned):
            require_invariants(drawn.variant, self.pinned)
        self.used.add(drawn.fingerprint)
        return Drawn(drawn.variant, drawn.fingerprint, drawn.warnings + warnings)


def draw(question: Question, pinned: Mapping[str, Value], stream: Stream) -> Drawn:
    """Returns a usable variant whose invariants hold."""
    drawn = _draw_untested(question, pinned, stream)
    with advising_on(question, pinned):
        require_invariants(drawn.variant, pinned)
    return drawn


def _draw_untested(question: Question, pinned: Mapping[str, Value], stream: Stream) -> Drawn:
    with advising_on(question, pinned), question.blamed(pinned):
        variant, faults = _best_variant(question, pinned, stream)
    cure = "with the values that are set. Change them if that matters."
    warnings = tuple(Problem(f"{fault.message} {cure}", question.id, fault.place) for fault in faults)
    return Drawn(variant, fingerprint(variant, pinned), warnings)


def _best_variant(
    question: Question, pinned: Mapping[str, Value], stream: Stream
) -> tuple[Variant, list[Fault]]:
    """Returns the first faultless variant or, if pinned values allow none, the least faulty one."""
    rejections: Counter[Fault] = Counter()
    best: tuple[Variant, list[Fault]] | None = None
    wasted = tries = misfits = 0
    started = time.thread_time() if pinned else 0
    deadline: float | None = None
    limits = value_limits(question, pinned) if pinned else []
    while tries < (MAX_PINNED_REDRAWS if best else MAX_REDRAWS) and wasted < MAX_WASTED_STEPS:
        tries += 1
        try:
            candidate = Candidate(question, pinned, stream)
            variant, faults = _examine(candidate, bool(pinned), limits)
        except FormulaError:
            # A set list may be of another length than one that is drawn to go with it.
            misfits += 1
            if pinned and misfits < _MAX_MISFITS and time.thread_time() < started + MAX_WASTED_SECONDS:
                continue
            if best:
                break
            raise
        if variant and all(fault.is_pinned for fault in faults):
            return variant, faults
        if variant and pinned and (best is None or len(faults) < len(best[1])):
            best = variant, faults
        rejections.update(faults)
        wasted += candidate.scope.budget.spent
        # Only on the way to a refusal, so that no sheet depends on the speed of the machine.
        deadline = deadline or time.thread_time() + MAX_WASTED_SECONDS
        if not best and time.thread_time() > deadline:
            break
    if best:
        return best
    fault, count = rejections.most_common(1)[0]
    _raise_if_past_a_limit(fault, question)
    raise QuizgenError(
        f"no usable variant in {tries:,} draws: in {count:,} of them {fault.message}. "
        f"{'Change the values that are set.' if pinned else 'Widen the [draw] ranges, or loosen that rule.'}",
        question.source.file,
        fault.place,
    )


def _examine(
    candidate: Candidate, has_pins: bool, limits: list[Formula]
) -> tuple[Variant | None, list[Fault]]:
    """Returns the variant, or None if it can never be issued, and its faults."""
    if not has_pins:
        if fault := next(candidate.unmet_requirements(), None):
            return None, [fault]
        variant = candidate.variant()
        fault = next(candidate.faults(variant), None)
        return (None, [fault]) if fault else (variant, [])
    if faults := list(candidate.broken_invariants(limits)):
        _raise_if_pins_are_wrong(faults, candidate.question)
        return None, faults
    variant = candidate.variant()
    faults = [*candidate.unmet_requirements(), *candidate.faults(variant)]
    _raise_if_pins_are_wrong(faults, candidate.question)
    return None if any(fault.kind == "wrong" for fault in faults) else variant, faults


def _raise_if_pins_are_wrong(faults: list[Fault], question: Question) -> None:
    for fault in faults:
        if fault.kind == "wrong" and fault.is_pinned:
            _raise_if_past_a_limit(fault, question)
            message = f"{fault.message} with the values that are set. Correct them."
            raise QuizgenError(message, question.source.file, fault.place)


def _raise_if_past_a_limit(fault: Fault, question: Question) -> None:
    for rule in (x for x in question.invariants if x.place == fault.place):
        message = f"this question needs '{rule.source}', which does not hold with the values that are set."
        raise QuizgenError(f"{message} Correct them.", question.source.file, fault.place)

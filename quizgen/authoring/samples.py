"""Draws many variants of a question, and reports on the draws that had to be thrown away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from quizgen.formula.chance import Stream
from quizgen.generation.candidate import Candidate, Fault
from quizgen.generation.draw import MAX_REDRAWS, MAX_WASTED_STEPS
from quizgen.generation.invariants import for_example
from quizgen.model.question import Question
from quizgen.model.sheet import Variant

FAULTY_ACCEPTANCE = 0.05
LOW_ACCEPTANCE = 0.15


@dataclass(frozen=True, slots=True)
class Finding:
    place: str
    message: str
    is_fault: bool = True  # otherwise a warning


@dataclass
class Sample:
    variants: list[Variant] = field(default_factory=list)
    attempts: int = 0
    rejections: Counter[Fault] = field(default_factory=Counter)
    examples: dict[Fault, str] = field(default_factory=dict)  # for a wrong key, the first values that gave it

    @property
    def acceptance(self) -> float:
        return len(self.variants) / self.attempts


def sample(question: Question, draws: int, stream: Stream) -> Sample:
    found = Sample()
    wasted = 0
    # A question that is going to fail on its acceptance rate need not be drawn in full.
    while len(found.variants) < draws and wasted < MAX_WASTED_STEPS:
        if found.attempts >= MAX_REDRAWS and found.acceptance < FAULTY_ACCEPTANCE / 2:
            break
        found.attempts += 1
        candidate = Candidate(question, {}, stream)
        faults = list(islice(candidate.unmet_requirements(), 1))
        if not faults:
            variant = candidate.variant()
            faults = [*candidate.faults(variant), *candidate.broken_invariants(question.invariants)]
        if not faults:
            found.variants.append(variant)
        wasted = wasted + candidate.scope.budget.spent if faults else 0
        found.rejections.update(faults)
        for fault in faults:
            if fault.kind in ("undefined", "wrong") and fault not in found.examples:
                found.examples[fault] = for_example(candidate.values)
    return found


def rejection_findings(found: Sample) -> Iterator[Finding]:
    for fault, example in found.examples.items():
        share = f"{found.rejections[fault]:,} of {found.attempts:,} draws"
        yield Finding(
            fault.place, f"{fault.message} in {share}. {example} Correct it, or add a 'require' rule."
        )
    if found.acceptance < LOW_ACCEPTANCE:
        fault, count = found.rejections.most_common(1)[0]
        yield Finding(
            fault.place,
            f"only {found.acceptance:.1%} of draws can be used: in {count / found.attempts:.0%} of them "
            f"{fault.message}. Change [draw] so that this is rarer.",
            found.acceptance < FAULTY_ACCEPTANCE,
        )

"""Puts questions through many draws, to find what one look at a preview would miss."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from quizgen.authoring import cues, soundness, spread
from quizgen.authoring.loading import load_with_faults
from quizgen.authoring.samples import Finding, Sample, rejection_findings, sample
from quizgen.authoring.sensitivity import sensitivity_findings
from quizgen.formula.chance import Stream
from quizgen.generation.draw import fingerprint
from quizgen.kinds import has_written_part, is_all_written
from quizgen.model.question import Question
from quizgen.support.errors import Problem, QuizgenError


@dataclass(frozen=True, slots=True)
class Checked:
    id: str
    faults: tuple[Problem, ...]
    warnings: tuple[Problem, ...] = ()
    draws: int = 0  # usable variants that were examined
    distinct: int = 0  # different ones among them
    acceptance: float = 0  # the share of attempts that were usable


def _check_file(path: Path, draws: int) -> Checked:
    findings: list[Finding] = []
    found = Sample()
    question = None
    try:
        question, findings = load_with_faults(path)
        if question:
            findings += soundness.wording_findings(question)
            with question.blamed():
                findings += soundness.example_findings(question)
                found = sample(question, draws, Stream("check", question.id))
                findings += _sample_findings(question, found)
    except QuizgenError as error:
        findings.append(Finding(error.problem.place, error.problem.message))
        findings += soundness.formula_findings(question) if question else ()
    findings = _without_repeats(findings)
    problems = [(Problem(x.message.strip(), str(path), x.place), x.is_fault) for x in findings]
    return Checked(
        id=path.stem,
        faults=tuple(problem for problem, is_fault in problems if is_fault),
        warnings=tuple(problem for problem, is_fault in problems if not is_fault),
        draws=len(found.variants),
        distinct=len({fingerprint(variant, {}) for variant in found.variants}),
        acceptance=found.acceptance if found.attempts else 0,
    )


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Drops a fault that was found again on a variant, which only adds the variant's values."""
    kept: list[Finding] = []
    for finding in findings:
        if not any(
            x.place == finding.place and finding.message.startswith(x.message) for x in kept if x.is_fault
        ):
            kept.append(finding)
    return kept


def _sample_findings(question: Question, found: Sample) -> Iterator[Finding]:
    yield from rejection_findings(found)
    if not found.variants:
        return
    is_fixed = has_written_part(question) and not (question.draws or question.stories)
    if not (is_fixed or is_all_written(question)):
        yield from spread.variety_findings(question, found.variants)
    for position, part in enumerate(question.parts):
        keys = [variant.keys[position] for variant in found.variants]
        yield from () if is_fixed else spread.guessing_findings(part, keys)
        yield from cues.cue_findings(part, keys)
        yield from spread.mistake_findings(part, keys)
        yield from sensitivity_findings(position, found.variants)
    first_at: dict[tuple[str, bool], Finding] = {}
    for variant in found.variants:
        for finding in soundness.variant_findings(variant):
            first_at.setdefault((finding.place, finding.is_fault), finding)
    yield from first_at.values()
    if not any(is_fault for _, is_fault in first_at):
        yield from soundness.typesetting_findings(found.variants)

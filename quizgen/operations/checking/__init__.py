"""Puts questions through many draws, to find what one look at a preview would miss."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from quizgen.bank.library import load_question
from quizgen.bank.question import Question
from quizgen.errors import Problem, QuizgenError
from quizgen.formula.chance import Stream
from quizgen.generation.draw import fingerprint
from quizgen.operations.authoring import question_files
from quizgen.operations.checking import soundness, spread
from quizgen.operations.checking.findings import Checked, Finding
from quizgen.operations.checking.sampling import Sample, rejection_findings, sample
from quizgen.operations.parallel import in_parallel
from quizgen.operations.paths import AnyPath, refusing_os_errors
from quizgen.operations.progress import Progress, tracked


@refusing_os_errors
def check(
    questions: Iterable[AnyPath] = (),
    *,
    draws: int,
    banks: Iterable[AnyPath] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> list[Checked]:
    """Checks questions, given by id or by path. With none, all in the banks, or else all built-in ones."""
    paths = question_files(questions, banks)
    checked = in_parallel(partial(_checker, draws), paths, min(jobs, len(paths)))
    return list(tracked(checked, len(paths), "Checking", progress))


def _checker(draws: int) -> Callable[[Path], Checked]:
    return partial(_check_file, draws=draws)


def _check_file(path: Path, draws: int) -> Checked:
    findings: list[Finding] = []
    found = Sample()
    try:
        question = load_question(path)
        with question.blamed():
            findings += [*soundness.wording_findings(question), *soundness.example_findings(question)]
            found = sample(question, draws, Stream("check", question.id))
            findings += _sample_findings(question, found)
    except QuizgenError as error:
        findings.append(Finding(error.problem.place, error.problem.message))
    problems = [(Problem(each.message.strip(), str(path), each.place), each.is_fault) for each in findings]
    return Checked(
        id=path.stem,
        faults=tuple(problem for problem, is_fault in problems if is_fault),
        warnings=tuple(problem for problem, is_fault in problems if not is_fault),
        draws=len(found.variants),
        distinct=len({fingerprint(variant, {}) for variant in found.variants}),
        acceptance=found.acceptance if found.attempts else 0,
    )


def _sample_findings(question: Question, found: Sample) -> Iterator[Finding]:
    yield from rejection_findings(found)
    if not found.variants:
        return
    yield from spread.variety_findings(question, found.variants)
    for position, part in enumerate(question.parts):
        keys = [variant.keys[position] for variant in found.variants]
        yield from spread.guessing_findings(part, keys)
        yield from spread.mistake_findings(part, keys)
    first_at: dict[str, Finding] = {}
    for variant in found.variants:
        for finding in soundness.variant_findings(variant):
            first_at.setdefault(finding.place, finding)
    yield from first_at.values() or soundness.typesetting_findings(found.variants)

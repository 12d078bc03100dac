"""Says what a question allows, when it cannot be drawn with the values that a teacher has set."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from quizgen.bank.toml import inline
from quizgen.formula.chance import Stream
from quizgen.formula.printing import json_value
from quizgen.formula.values import FormulaError, Value
from quizgen.generation.candidate import Candidate
from quizgen.model.question import Question
from quizgen.support.errors import QuizgenError

_MAX_EXAMPLE = 1_000  # characters
_TRIES = 200


@contextmanager
def advising_on(question: Question, pinned: Mapping[str, Value]) -> Iterator[None]:
    """Adds to an error the values that have to agree with those set, and an example that works."""
    try:
        yield
    except QuizgenError as error:
        if not pinned:
            raise
        problem, together = error.problem, _drawn_together(question, pinned)
        sentences = [problem.message]
        if unset := [name for name in together if name not in pinned]:
            sentences.append(f"They are drawn together with {', '.join(unset)}, which you can set to agree.")
        if example := _example(question, together):
            sentences.append(f"Values of this form work: {example}.")
        raise QuizgenError(" ".join(sentences), problem.file, problem.place) from None


def _drawn_together(question: Question, pinned: Mapping[str, Value]) -> list[str]:
    """Returns the set names, and the others that share a draw with them and that the question itself uses."""
    names = [*(["story"] if question.stories else []), *question.draws]
    graph = question.graph
    sources = {x: graph.dependencies([graph.formulas[x]]) & {*names} for x in question.draws}
    roots = set(pinned).union(*(sources.get(name, ()) for name in pinned))
    worked = (formula for name, formula in graph.formulas.items() if name not in question.draws)
    used = graph.dependencies(worked, stop_at=question.draws)
    linked = {name for name in used if name in roots or roots & sources.get(name, set())}
    return [name for name in names if name in pinned or name in linked]


def _example(question: Question, names: list[str]) -> str:
    stream = Stream("example")
    with suppress(FormulaError):
        for _ in range(_TRIES):
            candidate = Candidate(question, {}, stream)
            if not any(candidate.unmet_requirements()):
                values = {name: json_value(candidate.values[name]) for name in names}
                written = "; ".join(f"{name} = {inline(value)}" for name, value in values.items())
                return written if len(written) <= _MAX_EXAMPLE else ""
    return ""

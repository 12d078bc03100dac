"""The commands that look into the bank: list and solve."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from quizgen.bank.library import Library, QuestionInfo
from quizgen.bank.question_file import check_pins
from quizgen.bank.toml import in_file, literals
from quizgen.documents.keys_json import single_value
from quizgen.formula.chance import Stream, new_seed
from quizgen.formula.printing import json_value
from quizgen.generation.draw import draw
from quizgen.generation.render import write_question, write_solution
from quizgen.model.sheet import OPTION_LETTERS, SheetQuestion
from quizgen.support.arguments import listed, listed_paths
from quizgen.support.errors import Problem
from quizgen.support.files import AnyPath, refusing_os_errors


@refusing_os_errors
def list_questions(topics: Iterable[str] = (), *, banks: Iterable[AnyPath] = ()) -> list[QuestionInfo]:
    """Lists the questions on the given topics, or all, from the built-in bank and the given folders."""
    return Library(listed_paths(banks)).summaries(listed(topics))


@dataclass(frozen=True, slots=True)
class SolvedPart:
    exact: str  # text that a student could type
    value: float | None  # None where the answer is not one number


@dataclass(frozen=True, slots=True)
class Solved:
    values: Mapping[str, Any]  # as JSON holds them
    parts: Mapping[str, SolvedPart]
    markdown: str  # the question and its worked solution
    notices: tuple[Problem, ...]


@refusing_os_errors
def solve(
    question_id: str,
    values: Mapping[str, object] | None = None,
    *,
    seed: str | int | None = None,
    banks: Iterable[AnyPath] = (),
) -> Solved:
    """Works out a question for the given values, drawing any others. The float 0.1 means one tenth."""
    question = Library(listed_paths(banks)).question(question_id)
    with in_file(""):
        pinned = literals(values or {}, "")
    check_pins(question, pinned, "")
    drawn = draw(question, pinned, Stream(new_seed() if seed is None else str(seed), question.id))
    placed = SheetQuestion(1, 0, drawn.variant)
    parts = {
        x.name: SolvedPart(key.answer.exact, single_value(key.answer, x)) for _, x, key in placed.parts()
    }
    return Solved(json_value(dict(drawn.variant.values)), parts, _markdown(placed), drawn.warnings)


def _markdown(placed: SheetQuestion) -> str:
    question = write_question(placed)
    blocks = [f"# {question.title}", question.body]
    for part in question.parts:
        blocks.append(f"({part.label[-1]}) {part.ask}")
        blocks += [
            f"{letter}: {option}" for letter, option in zip(OPTION_LETTERS, part.options, strict=False)
        ]
    return "\n\n".join([*blocks, "## Solution", write_solution(placed).working])

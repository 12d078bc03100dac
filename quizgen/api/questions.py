"""The commands that look into the bank: list and solve."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from quizgen.api.python_values import pinned_values
from quizgen.bank.library import Library, QuestionInfo
from quizgen.bank.question_file import check_pins
from quizgen.documents.keys_json import single_value
from quizgen.formula.chance import Stream, new_seed
from quizgen.formula.printing import json_value
from quizgen.generation.draw import draw
from quizgen.model.sheet import SheetQuestion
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
    markdown: str  # the question and its worked solution, with any figures inside it
    notices: tuple[Problem, ...]

    def _repr_html_(self) -> str:
        from quizgen.documents.notebook import markdown_html

        return markdown_html(self.markdown)


@refusing_os_errors
def solve(
    question_id: str,
    values: Mapping[str, object] | None = None,
    *,
    seed: str | int | None = None,
    banks: Iterable[AnyPath] = (),
) -> Solved:
    """Works out a question for the given values, drawing any others. The float 0.1 means one tenth."""
    return solved_of(*draw_one(question_id, values, seed, banks))


def draw_one(
    question_id: str, values: Mapping[str, object] | None, seed: str | int | None, banks: Iterable[AnyPath]
) -> tuple[SheetQuestion, tuple[Problem, ...]]:
    """Returns a variant as the first question of a sheet, and warnings about the values."""
    question = Library(listed_paths(banks)).question(question_id)
    pinned = pinned_values(values)
    check_pins(question, pinned, "")
    drawn = draw(question, pinned, Stream(new_seed() if seed is None else str(seed), question.id))
    return SheetQuestion(1, 0, drawn.variant), drawn.warnings


def solved_of(placed: SheetQuestion, notices: tuple[Problem, ...]) -> Solved:
    from quizgen.documents.notebook import solved_markdown  # which `list` does without

    parts = {
        x.name: SolvedPart(key.answer.exact, single_value(key.answer, x)) for _, x, key in placed.parts()
    }
    return Solved(json_value(dict(placed.variant.values)), parts, solved_markdown(placed), notices)

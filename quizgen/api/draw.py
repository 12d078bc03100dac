"""One question in memory: drawn, answered and marked, with no folder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from quizgen.api.python_values import answer_text, as_sympy
from quizgen.api.questions import Solved, draw_one, solved_of
from quizgen.documents import notebook
from quizgen.documents.markup import to_plain
from quizgen.formula.printing import json_value
from quizgen.kinds import KINDS
from quizgen.marking.mark import mark_sheet
from quizgen.model.results import PartResult, part_row
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.model.submission import Response
from quizgen.support.errors import Problem, QuizgenError, suggest
from quizgen.support.files import AnyPath, refusing_os_errors


@dataclass(frozen=True, slots=True)
class Marked:
    parts: tuple[PartResult, ...]
    total: Fraction
    out_of: Fraction
    pending: int  # answers that were unclear, or that only a person can mark
    _placed: SheetQuestion = field(repr=False, compare=False)

    def rows(self) -> list[dict[str, Any]]:
        """Returns a row for each part, as `pandas.DataFrame` takes them."""
        return list(map(part_row, self.parts))

    def _repr_html_(self) -> str:
        return notebook.result_html(self._placed, self.parts, self.total)


@dataclass(frozen=True, slots=True)
class Solution(Solved):
    _placed: SheetQuestion = field(repr=False, compare=False)

    @property
    def expressions(self) -> dict[str, Any]:
        """Returns the exact keys as sympy objects, by part. Options, terms and prose have none."""
        variant = self._placed.variant
        scope = variant.question.scope(variant.values)
        return {
            part.name: as_sympy(scope[part.name])
            for _, part, key in self._placed.parts()
            if KINDS[part.kind].is_calculated and not key.options
        }

    def _repr_html_(self) -> str:
        return notebook.solution_html(self._placed)


@dataclass(frozen=True, slots=True)
class DrawnQuestion:
    """A question with its numbers. Nothing that it shows or prints holds a key."""

    id: str
    parts: tuple[str, ...]  # their names, which `mark` takes
    values: Mapping[str, Any] = field(repr=False)  # as JSON holds them
    notices: tuple[Problem, ...] = field(repr=False)
    _placed: SheetQuestion = field(repr=False, compare=False)

    def mark(self, answers: Mapping[str, object] | None = None, /, **named: object) -> Marked:
        """Marks answers, given by the names of their parts, as `grade` would. Nothing is stored.

        An answer is text as a student types it, a number, a list, an array or a sympy expression.
        """
        labels = {part.name: label for label, part, _ in self._placed.parts()}
        if answers is not None and not hasattr(answers, "items"):
            raise QuizgenError(f"name the part, as in mark({self.parts[0]}=...).")
        responses = {}
        for name, answer in [*(() if answers is None else answers.items()), *named.items()]:
            if name not in labels:
                raise QuizgenError(f"{self.id} has no part '{name}'. {suggest(str(name), labels)}")
            label, text = labels[name], answer_text(answer, name)
            responses[label] = Response(label, text, decimal_mark=None if isinstance(answer, str) else ".")
        result = mark_sheet(Sheet("", None, (self._placed,)), responses)
        return Marked(result.parts, result.total or Fraction(0), result.out_of, result.pending, self._placed)

    @property
    def solution(self) -> Solution:
        """Returns the keys and the worked solution."""
        solved = solved_of(self._placed, self.notices)
        return Solution(solved.values, solved.parts, solved.markdown, solved.notices, self._placed)

    def __str__(self) -> str:
        return to_plain(notebook.question_markdown(self._placed))

    def _repr_html_(self) -> str:
        return notebook.question_html(self._placed)


@refusing_os_errors
def draw(
    question_id: str,
    values: Mapping[str, object] | None = None,
    seed: str | int | None = None,
    *,
    banks: Iterable[AnyPath] = (),
) -> DrawnQuestion:
    """Draws a question to answer, with the given values and any others at random. A seed repeats a draw."""
    placed, notices = draw_one(question_id, values, seed, banks)
    parts = tuple(part.name for part in placed.variant.question.parts)
    return DrawnQuestion(question_id, parts, json_value(dict(placed.variant.values)), notices, placed)

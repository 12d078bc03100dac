"""Follow-through and rounded working for each cell of a table by itself, as if it were a part."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from quizgen.formula.parse import Formula, parse_formula
from quizgen.kinds import DEFAULT_KIND
from quizgen.kinds.cells import judge_together
from quizgen.kinds.kind import WRONG, Judgement
from quizgen.kinds.numeric import Cell
from quizgen.marking.follow_through import Attempt, follow_through, numeric_kind
from quizgen.marking.rounding import judge_rounding
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key, Variant


def judge_by_cell(
    reading: Any, part: Part, key: Key, variant: Variant, tried: Sequence[Attempt], whole: Judgement
) -> Judgement:
    """Improves on the judgement of the whole answer, which needs every cell to fit in the same way."""
    kind = numeric_kind(part)
    if not kind or whole.credit == 1 or whole.suggestions or not (cells := kind.cells(reading, part, key)):
        return whole
    tried = [x for x in tried if len(x.answer.digits) == len(cells)]
    ways = {id(x.way): x.way for x in tried}

    def second_look(at: int, cell: Cell) -> Cell:
        if cell.reading is None or cell.judgement.verdict == "correct":
            return cell
        narrowed = {name: _one_cell(way, cell.subscript) for name, way in ways.items()}
        attempts = [x._replace(way=narrowed[id(x.way)], answer=_at(x.answer, at)) for x in tried]
        one, own = _one_cell(part, cell.subscript), Key(_at(key.answer, at))
        found = follow_through(cell.reading, one, own, variant, attempts, cell.judgement)
        return cell._replace(judgement=judge_rounding(cell.reading, one, own, variant, attempts, found))

    together = judge_together([second_look(at, cell) for at, cell in enumerate(cells)], key)
    if whole.verdict in ("follow_through", "review"):  # the cells together are better evidence than each
        is_better = together.credit > whole.credit if whole.credit else together.credit == 1
        return together if is_better else whole
    if together is WRONG:
        return whole
    return together if together.mistake or together.credit == 1 else replace(together, mistake=whole.mistake)


def _at(answer: Answer, at: int) -> Answer:
    return Answer(answer.digits[at], answer.digits[at : at + 1])


def _one_cell(part: Part, index: str) -> Part:
    assert part.answer is not None
    routes = tuple(_indexed(route, index) for route in part.routes)
    return replace(part, kind=DEFAULT_KIND, answer=_indexed(part.answer, index), routes=routes, mistakes=())


@lru_cache(maxsize=4096)
def _indexed(formula: Formula, index: str) -> Formula:
    return parse_formula(f"({formula.source}\n){index}", formula.place)

"""A table of numbers, in which each cell earns its share."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated

import msgspec

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text
from quizgen.formula.values import UNDEFINED, Value, is_irrational, is_number, rational
from quizgen.kinds import tolerance
from quizgen.kinds.boxes import LmsForm
from quizgen.kinds.cells import judge_cells, judge_together
from quizgen.kinds.kind import UNKNOWN, WRONG, Flaw, Judgement, misfit
from quizgen.kinds.lists import in_groups
from quizgen.kinds.lookup import Known, Lookup, pattern_of
from quizgen.kinds.numeric import LONGEST_EXACT, Cell, NumericKind, digits, short
from quizgen.model.question import Part, Text
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot, join_cells
from quizgen.model.submission import Response
from quizgen.reading import Blank, Context, Number, Unsure
from quizgen.reading.grids import read_grid
from quizgen.reading.types import Grid
from quizgen.support.errors import QuizgenError, suggest

_MOST_CELLS = 48


class _TableKeys(msgspec.Struct, frozen=True):
    rows: Annotated[tuple[str, ...], msgspec.Meta(min_length=1, max_length=12)] = ("",)
    columns: Annotated[tuple[str, ...], msgspec.Meta(min_length=1, max_length=8)] = ("",)
    whole: bool = False  # whether the cells are counts
    by_cell: tuple[str, ...] = ()  # the mistakes that are named on the evidence of any one cell


class TableKind(NumericKind[Grid]):
    shared_keys = NumericKind.shared_keys - {"unit"}
    own_keys = _TableKeys

    def complete(self, part: Part, given: Collection[str]) -> Part:
        place, (height, width) = f"parts.{part.name}", _shape(part)
        if not 2 <= height * width <= _MOST_CELLS:
            message = f"give headings in 'rows' and 'columns' that make from 2 to {_MOST_CELLS} cells."
            raise QuizgenError(message, place=place)
        names = [mistake.name for mistake in part.mistakes]
        for name in set(part.own.by_cell).difference(names):
            message = f"'{name}' is not a mistake of this part. {suggest(name, names)}"
            raise QuizgenError(message, place=f"{place}.by_cell")
        labels = tuple(
            Text(heading, f"{place}.{side}[{number}]")
            for side in ("rows", "columns")
            for number, heading in enumerate(getattr(part.own, side), 1)
        )
        return super().complete(replace(part, labels=labels), given)

    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        cells, value = _cells(formula, part, scope), scope.evaluate(formula)
        if all(x is UNDEFINED for x in cells):
            return None
        if part.answer and any(formula is mistake.answer for mistake in part.mistakes):
            right = _cells(part.answer, part, scope) if any(x is UNDEFINED for x in cells) else cells
            cells = [other if x is UNDEFINED else x for x, other in zip(cells, right, strict=False)]
        if not cells or any(x is UNDEFINED for x in cells):
            return None
        width = _shape(part)[1]
        answer = Answer(exact_text(in_groups(tuple(cells), width)), tuple(map(digits, cells)), width)
        if len(answer.exact) > LONGEST_EXACT or any(map(is_irrational, cells)):
            texts = tuple(map(exact_text, cells))
            exact = join_cells(in_groups(texts, width))
            exact = exact if len(exact) <= LONGEST_EXACT else self.display(answer, value, part)[1]
            return Answer(exact, answer.digits, width)
        return answer

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Grid:
        grid = read_grid(text, msgspec.structs.replace(context, whole=part.own.whole), *_shape(part))
        if isinstance(grid, Grid) and any(cell and cell.value is None for cell in grid.cells):
            return Unsure("One of its numbers is undefined.")
        return grid

    def numbers(self, reading: Grid) -> tuple[Fraction, ...]:
        return tuple(number or Fraction(0) for number in _typed(reading))

    def paired(self, reading: Grid, answer: Answer, part: Part) -> tuple[Fraction, ...]:
        return () if None in reading.cells else self.numbers(reading)

    def value(self, numbers: Sequence[Fraction], answer: Answer) -> Value:
        flat = tuple(map(rational, numbers))
        return flat if answer.width in (1, len(flat)) else in_groups(flat, answer.width)

    def accepts(self, reading: Grid, answer: Answer, part: Part) -> bool:
        return len(reading.cells) == len(answer.digits) and all(
            number is not None and tolerance.accepts(part.tolerance, right, number)
            for right, number in zip(answer.numbers, _typed(reading), strict=True)
        )

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return len(answer.digits) == len(other.digits) and all(
            tolerance.could_be_accepted(part.tolerance, *pair)
            for pair in zip(answer.numbers, other.numbers, strict=True)
        )

    def cells(self, reading: Grid, part: Part, key: Key) -> Sequence[Cell]:
        height, width = _shape(part)
        indexes = (
            f"[{row + column}]" if 1 in (height, width) else f"[{row}][{column}]"
            for row in range(height)
            for column in range(width)
        )
        return judge_cells(dict(zip(indexes, _typed(reading), strict=True)), part, key, part.own.by_cell)

    def judge(self, reading: Grid, part: Part, key: Key) -> Judgement:
        typed = _typed(reading)
        empty = [right for right, number in zip(key.answer.numbers, typed, strict=True) if number is None]
        if empty and not any(empty) and 0 not in typed:
            filled = join_cells(
                in_groups(tuple(x.shown if x else "0" for x in reading.cells), _shape(part)[1])
            )
            return Judgement("review", note="Its empty cells may stand for 0.", suggestions=(filled,))
        return judge_together(self.cells(reading, part, key), key)

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if part.own.whole and any(number.denominator > 1 for number in key.answer.numbers):
            yield Flaw("a cell of the key is not a whole number", kind="wrong")
        yield from super().flaws(part, key)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        rows = in_groups(tuple(short(number, part) for number in answer.numbers), answer.width)
        matrix = r" \\ ".join(" & ".join(row) for row in rows)
        return rf"$\begin{{bmatrix}} {matrix} \end{{bmatrix}}$", "; ".join(" ".join(row) for row in rows)

    def display_cells(self, answer: Answer, part: Part) -> tuple[str, ...]:
        return tuple(short(number, part).replace("-", "−") for number in answer.numbers)

    def is_one_number(self, part: Part, key: Key) -> bool:
        return False

    def slots(self, part: Part, key: Key) -> tuple[Slot, ...]:
        height = _shape(part)[0]
        return tuple(
            Slot("number", "cell", row=row, column=column, headings=(left, top))
            for row, left in enumerate(key.labels[:height])
            for column, top in enumerate(key.labels[height:])
        )

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        whole = [Phrase("hint", "whole_cells")] if part.own.whole else []
        return Phrase("hint", "table"), *whole, *super().hint(part, key)

    def lookup(self, part: Part, key: Key) -> Lookup:
        def known(answer: Answer) -> Known:
            judgement = self.judge(Grid(tuple(Number(x, "") for x in answer.numbers), ""), part, key)
            return Known(judgement, pattern_of(in_groups(answer.numbers, 1), part.tolerance))

        right, clues = key.answer.numbers, []
        mistakes = {name: known(answer) for name, answer in key.mistakes.items()}
        for mistake in (x for x in part.mistakes if x.name in mistakes):
            changed = [at for at, x in enumerate(key.mistakes[mistake.name].numbers) if x != right[at]]
            for cells in filter(
                None, [[at] for at in changed] if mistake.name in part.own.by_cell else [changed]
            ):
                pattern = [x if at in cells else [()] for at, x in enumerate(mistakes[mistake.name].pattern)]
                clues.append(
                    Known(replace(UNKNOWN if mistake.credit else WRONG, mistake=mistake.name), pattern)
                )
        answers = [known(key.answer), *mistakes.values()]
        return Lookup(
            "cells", WRONG, {}, answers, in_groups(right, 1), shares=True, clues=clues, whole=part.own.whole
        )

    def lms_form(self, part: Part, key: Key) -> LmsForm:
        hint = (Phrase("hint", "whole"),) if part.own.whole else super().hint(part, key)
        return LmsForm(self.slots(part, key), hint, is_rounded=not part.own.whole)

    def lms_response(self, label: str, texts: Sequence[str], part: Part, key: Key) -> Response:
        text = join_cells(in_groups(tuple(texts), key.answer.width))
        return msgspec.structs.replace(super().lms_response(label, texts, part, key), text=text)


def _shape(part: Part) -> tuple[int, int]:
    return len(part.own.rows), len(part.own.columns)


def _typed(reading: Grid) -> list[Fraction | None]:
    return [cell.value if cell else None for cell in reading.cells]


def _cells(formula: Formula, part: Part, scope: Scope) -> list[Value]:
    """Returns the formula's cells, row by row, or none if it is undefined."""
    value, (height, width) = scope.evaluate(formula), _shape(part)
    if value is UNDEFINED:
        return []
    is_flat = 1 in (height, width)
    rows, lengths = ((value,), [height * width]) if is_flat else (value, [width] * height)
    if type(rows) is tuple and [len(row) if type(row) is tuple else 0 for row in rows] == lengths:
        cells = [cell for row in rows for cell in row]
        if all(x is UNDEFINED or is_number(x) for x in cells):
            return cells
    needed = f"a list of {height * width} numbers" if is_flat else f"{height} rows of {width} numbers"
    raise misfit(formula, value, f"{needed}, to fit its 'rows' and 'columns'")

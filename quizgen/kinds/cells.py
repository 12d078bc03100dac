"""Credit by the cell, for a table and for a list whose items each earn their share."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from quizgen.kinds.kind import CORRECT, NO_CREDIT, WRONG, Judgement
from quizgen.kinds.numeric import Cell
from quizgen.kinds.tolerance import accepts
from quizgen.model.question import Mistake, Part
from quizgen.model.results import Verdict
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase
from quizgen.reading import Number

_EMPTY = Judgement("blank")


def judge_cells(
    typed: Mapping[str, Fraction | None], part: Part, key: Key, by_cell: Collection[str] = ()
) -> list[Cell]:
    """Judges the number at each index. A mistake named in `by_cell` need not show in all its cells."""
    numbers = list(typed.values())
    explained = [
        (mistake, _explained(numbers, part, key.answer, key.mistakes[mistake.name], mistake.name in by_cell))
        for mistake in part.mistakes
        if mistake.name in key.mistakes
    ]

    def judge(at: int, number: Fraction | None) -> Judgement:
        if number is None:
            return _EMPTY
        if accepts(part.tolerance, key.answer.numbers[at], number):
            return CORRECT
        return _blamed([(mistake, len(cells)) for mistake, cells in explained if at in cells])

    return [
        Cell(index, None if number is None else Number(number, ""), judge(at, number))
        for at, (index, number) in enumerate(typed.items())
    ]


def _explained(
    typed: Sequence[Fraction | None], part: Part, right: Answer, mistaken: Answer, is_by_cell: bool
) -> set[int]:
    """Returns the positions of the cells that a mistake accounts for."""
    if len(mistaken.digits) != len(typed):
        return set()
    changed = {at: x for at, x in enumerate(mistaken.numbers) if x != right.numbers[at]}
    found = {
        at
        for at, value in changed.items()
        if (number := typed[at]) is not None and accepts(part.tolerance, value, number)
    }
    return found if is_by_cell or len(found) == len(changed) else set()


def _blamed(mistakes: Sequence[tuple[Mistake, int]]) -> Judgement:
    """Blames a wrong cell on the mistake that accounts for the most cells."""
    if not mistakes:
        return WRONG
    most = max(count for _, count in mistakes)
    best = [mistake for mistake, count in mistakes if count == most]
    credit = min(mistake.credit for mistake in best)
    return Judgement("partial" if credit else "wrong", credit, best[0].name if len(best) == 1 else None)


def judge_together(cells: Sequence[Cell], key: Key) -> Judgement:
    """Adds up the cells' judgements. The note's `verdicts` has each cell's, for feedback to draw."""
    found = [cell.judgement for cell in cells]
    verdicts = [x.verdict for x in found]
    if set(verdicts) == {"correct"}:
        return next((x for x in found if x.note), CORRECT)
    carried = tuple(_carried(cell, right) for cell, right in zip(cells, key.answer.numbers, strict=True))
    if doubt := next((x for x in found if x.verdict == "review"), None):
        return Judgement("review", note=doubt.note, unrounded=carried)
    credit = sum((x.credit for x in found), NO_CREDIT) / len(found)
    right = verdicts.count("correct") + verdicts.count("follow_through")
    verdict: Verdict = "follow_through" if right == len(found) else "partial" if credit else "wrong"
    mistake = next(iter(Counter(x.mistake for x in found if x.mistake).most_common(1)), (None,))[0]
    if not (credit or mistake or right):
        return WRONG
    fields = {"right": right, "count": len(found), "verdicts": " ".join(verdicts)}
    note = Phrase("note", "cells_followed" if "follow_through" in verdicts else "cells", fields)
    return Judgement(verdict, credit, mistake, note, unrounded=carried)


def _carried(cell: Cell, right: Fraction) -> Fraction:
    """Returns the cell's number before it was rounded. For an empty cell the student may have the key's."""
    if cell.judgement.unrounded:
        return cell.judgement.unrounded[0]
    if cell.reading is None or cell.reading.value is None or cell.judgement.verdict == "correct":
        return right
    return cell.reading.value

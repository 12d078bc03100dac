"""Tells a file of marks from a file of answers. Marks read as answers would replace them, and score 0."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from quizgen.classfiles.headings import columns_by_role, simplify
from quizgen.classfiles.tables.table import Table
from quizgen.kinds import KINDS
from quizgen.marking.mark import mark_sheet
from quizgen.model.submission import Submission
from quizgen.store.database import Store
from quizgen.store.sheets import one_sheet
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import round_half_away

_ROWS_TRIED = 40
_FEWEST_CELLS = 6
_LEAST_MARKS = 0.9  # the share of cells; a grid may hold a few words, such as "late"
_MOST_RIGHT = 1 / 3  # the share of cells that a grid may get right by chance, if read as answers
_MARK = re.compile(r"([0-9]{1,4}(?:[.,][0-9]{1,9})?|[.,][0-9]{1,2})(?: ?/ ?([0-9]{1,4}(?:\.[0-9]{1,2})?))?")
_NO_MARK = ("", "-", "review")
_CURE = "Marks go in with `quizgen mark`."


def refuse_marks_by_heading(table: Table) -> None:
    """Refuses marks.csv, a mark file, and any list of parts that has marks and no answers."""
    for row in table.head()[:5]:
        words = {simplify(cell) for cell in row.cells}
        if {"total", "outof", "status"} <= words:
            raise QuizgenError("This file holds marks, not answers. Give the file of answers.", table.file)
        roles, marking = columns_by_role(row.cells), words & {"rubric", "mark", "marks", "comment"}
        if "part" in words and marking and ("rubric" in marking or "answer" not in roles):
            raise QuizgenError(f"This file holds marks, not answers. {_CURE}", table.file)


def refuse_marks_by_cells(store: Store, rows: Sequence[Submission]) -> None:
    """Refuses a grid whose cells are all marks that their parts allow, and seldom right answers.

    It also refuses a grid with such marks under just one written part.
    """
    rows = [row for row in rows if not row.is_empty]
    marks: list[Fraction | None] = []
    written: defaultdict[str, list[bool]] = defaultdict(list)
    has_full, tried = False, []
    for row in rows[:: len(rows) // _ROWS_TRIED + 1]:
        sheet = one_sheet(store, row.sheet)
        given = {x.label: x for x in row.responses if x.text.strip() not in _NO_MARK}
        tried.append((sheet, given))
        for label, part, _ in sheet.parts():
            if label in given:
                marks.append(mark := _as_mark(given[label].text, part.marks))
                has_full |= mark == part.marks
                if KINDS[part.kind].is_marked_by_hand:
                    written[label].append(mark is not None)
    numbers = [mark for mark in marks if mark is not None]
    has_only_marks = len(numbers) == len(marks) > 1
    labels = [label for label, cells in written.items() if all(cells) and (cells[1:] or has_only_marks)]
    is_like_marks = len(numbers) >= max(_FEWEST_CELLS, _LEAST_MARKS * len(marks)) and len(set(numbers)) > 1
    if is_like_marks and has_full:
        results = (x for sheet, given in tried for x in mark_sheet(sheet, given).parts if x.label in given)
        if sum(x.verdict == "correct" or bool(x.mistake) for x in results) < _MOST_RIGHT * len(marks):
            labels = ["the parts"]
    if labels:
        raise QuizgenError(
            f"The cells under {', '.join(labels)} look like marks, not answers, so nothing was read. {_CURE} "
            "If they are answers, add that word to a heading, as in 'Q1a answer'.",
            rows[0].file,
        )


def _as_mark(cell: str, out_of: Fraction) -> Fraction | None:
    """Returns the mark that a cell such as 1.5 or 2/3 could be: quarters of a mark or of the part."""
    if not (written := _MARK.fullmatch(cell.strip())):
        return None
    mark, shown = Fraction(written[1].replace(",", ".")), round_half_away(out_of, 2)
    if written[2] and Fraction(written[2]) != shown:
        return None
    if round_half_away(mark, 2) == shown:
        return out_of
    is_share = any(round_half_away(out_of * n / 4, 2) == round_half_away(mark, 2) for n in range(4))
    return mark if mark <= out_of and (is_share or (4 * mark).denominator == 1) else None

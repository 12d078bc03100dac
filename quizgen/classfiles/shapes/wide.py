"""A row for each student and a column for each part: answers.csv, Google Forms and Microsoft Forms."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from quizgen.classfiles.cells import is_number
from quizgen.classfiles.headings import is_about, is_of_marks, label_in, simplify
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.collector import (
    NOT_ON_SHEET,
    Collector,
    Intake,
    no_such_part,
    resolve,
    response,
)
from quizgen.classfiles.shapes.grids import cell_in, with_cells
from quizgen.classfiles.shapes.identity import Identity, heads_students
from quizgen.classfiles.tables.table import Row, Table, excerpt
from quizgen.support.text import count


def read_wide(table: Table, directory: Directory) -> Intake | None:
    if (header := _header(table, directory)) is None:
        return None
    identity, collector = Identity(header, table, directory), Collector(table, directory)
    columns = _answer_columns(table.place(header), header, directory, collector)
    for notice in identity.notices:
        collector.notice(table.place(header), notice)
    shifts = _Shifts(table, header, [at for ats in columns.values() for at in ats], identity.columns)
    for row in table.below(header) if columns else ():
        place = table.place(row)
        if row.fault:
            collector.refuse(place, row.fault)
            continue
        clues = identity.clues(row)
        is_nobodys = not "".join(clues).strip() or directory.is_set_aside(clues[0])
        cells = (row.cell(at).strip() for ats in columns.values() for at in ats)
        if is_nobodys and all(cell in ("", NOT_ON_SHEET) for cell in cells):
            continue
        if (code := collector.sheet(place, clues)) is None:
            continue
        if sign := shifts.sign(row):
            who = directory.describe(code)
            collector.notice(
                place, f"{sign}, so the answers of {who} may be under the wrong parts. Check them."
            )
        labels, responses = directory.labels(code), []
        for label, ats in columns.items():
            if len(ats) == 1:
                answer = response(label, row.cell(ats[0]))
            else:
                answer = with_cells(label, [(header.cells[at], row.cell(at)) for at in ats])
            if label in labels:
                responses.append(answer)
            else:
                collector.refuse_stray(place, code, label, answer.text)
        collector.add(place, code, responses, identity.time(row))
    says_answers = any("answer" in simplify(header.cells[at]) for ats in columns.values() for at in ats)
    intake = collector.finish(one_typist=not identity.is_form)
    return replace(intake, may_be_marks=not (identity.is_form or says_answers))


def _header(table: Table, directory: Directory) -> Row | None:
    """Returns the row of labels that also heads a column of students. A title may mention a label too."""
    labelled = [row for row in table.head() if any(map(label_in, row.cells))]
    if headed := next((row for row in labelled if heads_students(row, table)), None):
        return headed
    best = max(
        labelled,
        key=lambda row: (sum(bool(label_in(x)) for x in row.cells), sum(map(bool, row.cells))),
        default=None,
    )
    if best is None or any(directory.owners(cell) for cell in best.cells if not label_in(cell)):
        return None
    return best if Identity(best, table, directory).who else None


class _Shifts:
    """Looks for signs that a row's cells have moved sideways."""

    def __init__(self, table: Table, header: Row, answers: list[int], identity: Collection[int]) -> None:
        self._header, self._answers = header, answers
        self._after = max(answers, default=0) + 1
        rows = [row for row in islice(table.below(header), 300) if not row.fault]
        self._is_text = bool(table.separator)  # a workbook does not store the empty cells that end a row
        self._is_ragged = 2 * sum(row.missing > 0 for row in rows) > len(rows)
        numbers = sum(is_number(row.cell(self._after).strip()) for row in rows)
        self._takes_numbers = (
            self._after in identity
            or (numbers > 1 and 2 * numbers > len(rows))
            or is_of_marks(header.cell(self._after))
        )

    def sign(self, row: Row) -> str:
        if not self._takes_numbers and is_number(spilt := row.cell(self._after).strip()):
            return f"The number {excerpt(spilt)} stands in the column after the last part"
        if not (self._is_text and row.missing and any(row.cell(at).strip() for at in self._answers)):
            return ""
        if self._is_ragged and len(self._header.cells) - row.missing >= self._after:
            return ""  # only notes are left off, as on most rows
        return f"This row is {count(row.missing, 'cell')} short"


def _answer_columns(
    place: str, header: Row, directory: Directory, collector: Collector
) -> dict[str, list[int]]:
    found = sorted(
        (seen.distance, at, seen.text) for at, cell in enumerate(header.cells) if (seen := label_in(cell))
    )
    titles = {text: [header.cells[at] for _, at, same in found if same == text] for _, _, text in found}
    found = [x for x in found if not any(is_about(header.cells[x[1]], title) for title in titles[x[2]][:10])]
    columns: dict[str, list[int]] = {}
    distances: dict[str, int] = {}
    for distance, at, text in found:
        if (label := resolve(text, directory.all_labels)) is None:
            collector.refuse(place, f"The column {no_such_part(header.cells[at], directory.all_labels)}")
        elif cell_in(header.cells[at]) or distances.setdefault(label, distance) == distance:
            columns.setdefault(label, []).append(at)
        else:
            chosen = excerpt(header.cells[columns[label][0]])
            collector.notice(place, f"{label} was read from {chosen}, not from {excerpt(header.cells[at])}.")
    if columns and (missing := [label for label in directory.all_labels if label not in columns]):
        collector.notice(place, f"There is no column for {', '.join(missing)}.")
    return {label: columns[label] for label in directory.all_labels if label in columns}

"""A row for each answer: student, part, answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from quizgen.classfiles.headings import columns_by_role, is_of_marks, label_in, role_of
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.collector import Collector, Intake, no_such_part, resolve, response
from quizgen.classfiles.shapes.grids import Position, cell_in, grid_response
from quizgen.classfiles.shapes.identity import Identity
from quizgen.classfiles.tables.table import Row, Table, excerpt
from quizgen.model.submission import Response

_Columns = tuple[Row, list[int], int]  # the header, the columns of the part, and that of the answer


@dataclass(slots=True)
class _AnswerGroup:
    place: str  # of its first row
    responses: dict[str, Response] = field(default_factory=dict)
    cells: dict[str, dict[Position, str]] = field(default_factory=dict)  # of tables, by label

    def has(self, label: str, cell: Position | None) -> bool:
        return cell in self.cells[label] if cell and label in self.cells else label in self.responses

    def add(self, label: str, cell: Position | None, text: str) -> None:
        if cell:
            self.cells.setdefault(label, {})[cell] = text
        self.responses[label] = grid_response(label, self.cells[label]) if cell else response(label, text)


def read_long(table: Table, directory: Directory) -> Intake | None:
    if (found := _by_headings(table) or _by_cells(table, directory)) is None:
        return None
    header, part_columns, answer_column = found
    identity = Identity(header, table, directory, [*part_columns, answer_column])
    collector = Collector(table, directory)
    for notice in identity.notices:
        collector.notice(table.place(header), notice)
    if role_of(header.cells[answer_column]) != "answer":
        collector.notice(
            table.place(header),
            f"The column {excerpt(header.cells[answer_column])} was taken as the answers.",
        )
    sheets: dict[tuple[str, ...], str | None] = {}  # so that each student is looked up, and reported, once
    attempts: dict[tuple[str, str], list[_AnswerGroup]] = {}  # by code and time
    for row in table.below(header):
        if row.fault:
            collector.refuse(table.place(row), row.fault)
            continue
        part, text = tuple(map(row.cell, part_columns)), row.cell(answer_column)
        if not text.strip() and not "".join(part).strip():
            continue
        if (clues := identity.clues(row)) not in sheets or not any(clues):
            sheets[clues] = collector.sheet(table.place(row), clues)
        if (code := sheets[clues]) is None:
            continue
        written = _label(part)
        if label := resolve(written, directory.labels(code)):
            earlier = attempts.setdefault((code, identity.time(row)), [])
            cell = next(filter(None, map(cell_in, part)), None)
            if not earlier or earlier[-1].has(label, cell):  # a part given again starts another submission
                earlier.append(_AnswerGroup(table.place(row)))
            earlier[-1].add(label, cell, text)
        elif written in directory.all_labels:
            collector.refuse_stray(table.place(row), code, written, text)
        else:
            collector.refuse(table.place(row), no_such_part(" ".join(part), directory.all_labels))
    for (code, time), group in attempts.items():
        for attempt in group:
            collector.add(attempt.place, code, attempt.responses.values(), time)
    return collector.finish(one_typist=not identity.is_form)


def _by_headings(table: Table) -> _Columns | None:
    for row in table.head():
        roles = columns_by_role(row.cells)
        if "part" in roles and "answer" in roles and not any(map(label_in, row.cells)):
            return row, sorted(roles["part"]), roles["answer"][0]
    return None


def _by_cells(table: Table, directory: Directory) -> _Columns | None:
    """Finds a column of labels beside students, if that leaves just one column to be the answers."""
    for header, row in pairwise(table.head()):
        parts = [at for at, cell in enumerate(row.cells) if (label := label_in(cell)) and not label.distance]
        if not parts:
            continue
        if any(map(label_in, header.cells)) or not any(map(directory.owners, row.cells)):
            return None
        named = Identity(header, table, directory, parts[:1]).columns
        rest = [
            at for at, heading in enumerate(header.cells) if heading.strip() and at not in {*named, parts[0]}
        ]
        is_clear = named and len(rest) == 1 and not is_of_marks(header.cells[rest[0]])
        return (header, parts[:1], rest[0]) if is_clear else None
    return None


@lru_cache(maxsize=1024)
def _label(cells: Sequence[str]) -> str:
    """Returns the label in one of the cells, or across them, as with question `1` and part `a`."""
    labels = [label.text for text in (*cells, "".join(cells)) if (label := label_in(text))]
    lettered = (label for label in labels if label[-1].isalpha())
    return next(lettered, labels[0] if labels else "")

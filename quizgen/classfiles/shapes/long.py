"""A row for each answer: student, part, answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from quizgen.classfiles.headings import columns_by_role, label_in
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.collector import Collector, Identity, Intake, no_such_part, resolve, response
from quizgen.classfiles.tables.table import Row, Table
from quizgen.model.submission import Response


@dataclass(slots=True)
class _AnswerGroup:
    place: str  # of its first row
    responses: dict[str, Response] = field(default_factory=dict)


def read_long(table: Table, directory: Directory) -> Intake | None:
    if (header := next(filter(_is_header, table.head()), None)) is None:
        return None
    roles = columns_by_role(header.cells)
    part_columns, answer_column = sorted(roles["part"]), roles["answer"][0]
    identity, collector = Identity(header, table), Collector(table, directory)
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
            if not earlier or label in earlier[-1].responses:  # a part given again starts another submission
                earlier.append(_AnswerGroup(table.place(row)))
            earlier[-1].responses[label] = response(label, text)
        elif written in directory.all_labels:
            collector.refuse_stray(table.place(row), code, written, text)
        else:
            collector.refuse(table.place(row), no_such_part(" ".join(part), directory.all_labels))
    for (code, time), group in attempts.items():
        for attempt in group:
            collector.add(attempt.place, code, attempt.responses.values(), time)
    return collector.finish(one_typist=not identity.is_form)


def _is_header(row: Row) -> bool:
    roles = columns_by_role(row.cells)
    return "part" in roles and "answer" in roles and not any(map(label_in, row.cells))


@lru_cache(maxsize=1024)
def _label(cells: Sequence[str]) -> str:
    """Returns the label in one of the cells, or across them, as with question `1` and part `a`."""
    labels = [label.text for text in (*cells, "".join(cells)) if (label := label_in(text))]
    lettered = (label for label in labels if label[-1].isalpha())
    return next(lettered, labels[0] if labels else "")

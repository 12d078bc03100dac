"""A row for each student and a column for each part: answers.csv, Google Forms and Microsoft Forms."""

from quizgen.classfiles.headings import label_in, simplify
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.collector import (
    NOT_ON_SHEET,
    Collector,
    Identity,
    Intake,
    no_such_part,
    one_response,
    resolve,
    response,
)
from quizgen.classfiles.tables.table import Row, Table, excerpt
from quizgen.support.errors import QuizgenError


def read_wide(table: Table, directory: Directory) -> Intake | None:
    if (header := next((row for row in table.head() if _is_header(row, table)), None)) is None:
        return None
    if {"total", "outof", "status"} <= set(map(simplify, header.cells)):
        raise QuizgenError("This file holds marks, not answers. Give the file of answers.", table.file)
    identity, collector = Identity(header, table), Collector(table, directory)
    columns = _answer_columns(table.place(header), header, directory, collector)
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
        labels, responses = directory.labels(code), []
        for label, ats in columns.items():
            answer = (
                response(label, row.cell(ats[0]))
                if len(ats) == 1
                else one_response(label, map(row.cell, ats))
            )
            if label in labels:
                responses.append(answer)
            else:
                collector.refuse_stray(place, code, label, answer.text)
        collector.add(place, code, responses, identity.time(row))
    return collector.finish(one_typist=not identity.is_form)


def _is_header(row: Row, table: Table) -> bool:
    """Returns whether a row is the header.

    A title may mention a label, but it does not also head a column of students.
    """
    return any(map(label_in, row.cells)) and (
        Identity(row).names_anybody or table.options.is_header(row.cells)
    )


def _answer_columns(
    place: str, header: Row, directory: Directory, collector: Collector
) -> dict[str, list[int]]:
    found = sorted(
        (seen.distance, at, seen.text) for at, cell in enumerate(header.cells) if (seen := label_in(cell))
    )
    columns: dict[str, list[int]] = {}
    distances: dict[str, int] = {}
    for distance, at, text in found:
        if (label := resolve(text, directory.all_labels)) is None:
            collector.refuse(place, f"The column {no_such_part(header.cells[at], directory.all_labels)}")
        elif distances.setdefault(label, distance) == distance:
            columns.setdefault(label, []).append(at)
        else:
            chosen = excerpt(header.cells[columns[label][0]])
            collector.notice(place, f"{label} was read from {chosen}, not from {excerpt(header.cells[at])}.")
    if columns and (missing := [label for label in directory.all_labels if label not in columns]):
        collector.notice(place, f"There is no column for {', '.join(missing)}.")
    return {label: columns[label] for label in directory.all_labels if label in columns}

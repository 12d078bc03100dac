"""Prints a class's marks, for people or as JSON. The JSON's field names are public."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from quizgen.api.review import unmarked_answers
from quizgen.classfiles.marks import MARKS_FILE
from quizgen.cli.console import command_line, print_table, say
from quizgen.model.exam import Student
from quizgen.model.results import PartResult, Score, SheetResult
from quizgen.store.marks import Graded
from quizgen.support.numbers import json_number, marks_number
from quizgen.support.text import count

_SIGNS = {"correct": "+", "follow_through": "f", "partial": "p", "wrong": "x", "blank": ".", "review": "?"}
VERDICTS = {
    "correct": "correct",
    "follow_through": "follow-through",
    "partial": "partly right",
    "wrong": "wrong",
    "blank": "blank",
    "review": "awaits review",
}
_LEGEND = "+ correct   f follow-through   p partial   x wrong   . blank   ? to review or mark"


def total_text(result: SheetResult | Score) -> str:
    return "absent" if result.total is None else f"{marks_number(result.total)}/{marks_number(result.out_of)}"


def score_text(part: PartResult) -> str:
    return f"{'?' if part.marks is None else marks_number(part.marks)}/{marks_number(part.out_of)}"


def typed_text(typed: str, max_length: int = 60) -> str:
    """Quotes an answer on one line, shortened if it is long."""
    text = " ".join(typed[:max_length].split())
    return f"'{text}{'...' * (len(typed) > max_length)}'" if text else "(nothing)"


def print_marks(graded: Graded, folder: Path, is_trial: bool = False, dry_run: bool = False) -> None:
    present, absent = ([x for x in graded.scores if x.absent == wanted] for wanted in (False, True))
    rows = [
        [
            *_id_name_and_sheet(result),
            total_text(result),
            _verdict_signs(result),
            f"provisional: {result.pending} to review or mark" if result.pending else "",
        ]
        for result in (*present, *absent)
    ]
    named = any(result.student for result in (*present, *absent))
    first = 0 if named else 2
    print_table(
        ["Student", "Name", "Sheet", "Total", "Parts", ""][first:], [row[first:] for row in rows], ["Total"]
    )
    has_dropped = any(not place.out_of for places in {x.places for x in present} for place in places)
    say(f"\n{_LEGEND}{'   - dropped' * has_dropped}")
    where = "These marks are a trial, and are not" if is_trial else "Marks are"
    say(f"{len(present):,} marked, {len(absent):,} absent. {where} in {folder / MARKS_FILE}.")
    if not present:
        say("No answers have come in. Fill them in, save the file, and grade it.")
    print_pending(present, folder, dry_run)


def print_pending(scores: Sequence[Score], folder: Path, dry_run: bool) -> None:
    pending = sum(score.pending for score in scores)
    unmarked = pending and unmarked_answers(folder, scores)
    if dry_run:  # nothing is stored, so there is no command to suggest
        if pending > unmarked:
            say(f"{count(pending - unmarked, 'answer')} would await your review.")
        if unmarked:
            say(f"{count(unmarked, 'written answer')} would await marking.")
        return
    if pending > unmarked:
        say(f"{count(pending - unmarked, 'answer')} for you to decide: {command_line('review', folder)}")
    print_unmarked(unmarked, folder)


def print_unmarked(unmarked: int, folder: Path) -> None:
    if unmarked:
        name, number = "marking.xlsx", 1
        while Path(name).exists():  # `mark` never writes over a file
            number += 1
            name = f"marking-{number}.xlsx"
        command = command_line("mark", folder, "-o", name)
        say(f"{count(unmarked, 'written answer')} for you to mark: {command}")


def _id_name_and_sheet(result: Score) -> tuple[str, str, str]:
    student = result.student
    return (student.id, student.name, result.sheet) if student else ("", "", result.sheet)


def _verdict_signs(result: Score) -> str:
    if result.absent:
        return ""
    signs = (
        " " * place.label.endswith("a") + (_SIGNS[verdict] if place.out_of else "-")
        for place, verdict in zip(result.places, result.verdicts, strict=True)
    )
    return "".join(signs).lstrip()


def print_marks_json(graded: Graded) -> None:
    """Prints the marks as JSON, a student to a line, so that a large class is never held as one text."""
    click.echo('{"students": [', nl=False)
    for position, result in enumerate(graded.students):
        student = identity_json(result.student, result.sheet) | result_json(result, result.parts)
        click.echo(f"{',' if position else ''}\n{json.dumps(student)}", nl=False)
    rest = {
        "absent": [identity_json(result.student, result.sheet) for result in graded.absent],
        "problems": [asdict(problem) for problem in graded.problems],
        "notices": [asdict(notice) for notice in graded.notices],
        "replaced": [
            identity_json(x.student, x.sheet) | {"label": x.label, "before": x.before, "after": x.after}
            for imported in graded.imports
            for x in imported.replaced
        ],
        "fallen": [
            identity_json(x.student, x.sheet)
            | {"before": number_json(x.before), "after": number_json(x.after)}
            for imported in graded.imports
            for x in imported.fallen
        ],
    }
    click.echo(f"\n], {json.dumps(rest)[1:]}")


def identity_json(student: Student | None, sheet: str) -> dict[str, Any]:
    return {"student": student and student.id, "sheet": sheet}


def result_json(result: SheetResult, parts: Sequence[PartResult]) -> dict[str, Any]:
    """Returns a sheet's total, with the marks of the given parts."""
    return {
        "total": number_json(result.total),
        "out_of": json_number(result.out_of),
        "pending": result.pending,
        "parts": [_part_json(part) for part in parts],
    }


def number_json(marks: Fraction | None) -> int | float | None:
    return None if marks is None else json_number(marks)


def _part_json(part: PartResult) -> dict[str, Any]:
    hand = part.hand_mark
    by_hand = {"rubric": hand.rubric, "comment": hand.comment, "marker": hand.marker} if hand else {}
    return {
        "label": part.label,
        "typed": part.typed,
        "read_as": part.read_as,
        "verdict": part.verdict,
        "marks": number_json(part.marks),
        "out_of": json_number(part.out_of),
        "mistake": part.mistake,
        "note": part.override.reason if part.override and not part.note else part.note,
        "suggestions": part.suggestions,
        **by_hand,
    }

"""Shows the answers that await review, and takes decisions on them a key at a time."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from quizgen.cli.console import printable, say, warn
from quizgen.cli.results import VERDICTS, number_json, typed_text
from quizgen.documents.explanations import plain_key, plain_question
from quizgen.model.exam import name_of
from quizgen.reviewing.queue import BLANK, FULL, Case, Decision, Group, Pending, decide, pending_groups
from quizgen.reviewing.spreadsheet import save_picture
from quizgen.support.errors import Problem
from quizgen.support.numbers import json_number, marks_number
from quizgen.support.text import count, first_few

_NAMES_SHOWN = 6
_KEYS_SHOWN = 5
_DIGITS = "123456789"


def print_group(folder: Path, group: Group, heading: str) -> None:
    first = group.cases[0]
    say(f"\n{heading}{group.name}: {count(len(group.answers), 'answer')}, from {_names(group.answers)}")
    say(indent(plain_question(first.question, first.part), "  | ", lambda line: True))
    say(f"  Typed:    {typed_text(group.typed, 500)}")
    if picture := save_picture(folder, group):
        say(f"  Picture:  {picture}")
    say(f"  Doubt:    {group.reason}")
    for case in group.cases[:_KEYS_SHOWN]:
        whose = f", for {_names(case.answers)}" if len(group.cases) > 1 else ""
        say(f"  Key:      {plain_key(case.key, case.part)}, worth {marks_number(case.part.marks)}{whose}")
    if len(group.cases) > _KEYS_SHOWN:
        say(f"            and {len(group.cases) - _KEYS_SHOWN:,} more")
    for each in first.earlier if len(group.cases) == 1 else ():
        say(f"  Earlier:  {each.label} was {typed_text(each.typed)} ({VERDICTS[each.verdict]})")
    for digit, text in zip(_DIGITS, _readings(group), strict=False):
        say(f"  [{digit}] read as {text}: {_outcomes(group, text)}")


def _names(answers: Sequence[Pending]) -> str:
    return first_few([f"{name_of(x.student, x.sheet)} {x.label}" for x in answers], _NAMES_SHOWN)


def _readings(group: Group) -> list[str]:
    return list(dict.fromkeys(each.text for case in group.cases for each in case.suggestions))


def _outcomes(group: Group, text: str) -> str:
    verdicts = [
        x.verdict for case in group.cases for x in case.suggestions if x.text == text for _ in case.answers
    ]
    if len(set(verdicts)) == 1:
        return VERDICTS[verdicts[0]]
    return ", ".join(f"{VERDICTS[each]} for {verdicts.count(each)}" for each in dict.fromkeys(verdicts))


def review_interactively(folder: Path) -> tuple[Problem, ...]:
    """Each decision is saved at once. Returns what kept marks.csv from being written."""
    try:
        for heading, group in _current_groups(folder):
            if not _ask(folder, group, heading):
                break
    finally:
        problems = decide(folder, ()).problems
    return problems


def _current_groups(folder: Path) -> Iterator[tuple[str, Group]]:
    """Each is looked up again just before it is shown, since a decision can settle or raise another."""
    shown: set[tuple[str, str]] = set()
    while waiting := deque(x for x in pending_groups(folder) if not _identities(x) <= shown):
        while waiting:
            wanted = waiting.popleft()
            for group in pending_groups(folder, dict.fromkeys(x.sheet for x in wanted.answers)):
                if (_identities(group) - shown) & _identities(wanted, group.reason):
                    shown |= _identities(group)
                    yield f"({len(waiting) + 1} to go) ", group


def _identities(group: Group, reason: str | None = None) -> set[tuple[str, str]]:
    return {(token, group.reason if reason is None else reason) for token in group.tokens}


def _ask(folder: Path, group: Group, heading: str) -> bool:
    """False if the teacher wants to stop."""
    print_group(folder, group, heading)
    has_one_key = len(group.cases) == 1
    readings = dict(zip(_DIGITS, _readings(group), strict=False))
    marking = "[c] correct  [w] wrong  [m] other mark" if has_one_key else "[e] mark each key in turn"
    while True:
        click.echo(f"  [r] read as...  [b] blank  {marking}  [s] skip  [q] quit ", nl=False)
        key = click.getchar().lower()
        click.echo(printable(key))
        if key in ("s", "q", ""):
            return key == "s"
        if key == "e" and not has_one_key:
            return all(_ask(folder, replace(group, cases=(case,)), heading) for case in group.cases)
        if decision := _decision(key, group, readings):
            decided = decide(folder, [decision], write_marks=False)
            warn(decided.problems)
            if not decided.problems:
                say(f"  Saved for {count(len(group.answers), 'answer')}.")
                return True


def _decision(key: str, group: Group, readings: dict[str, str]) -> Decision | None:
    if key == "r":
        text = _line("Read as")
        return Decision(group.tokens, read_as=text) if text else None
    if key == "b" or key in readings:
        return Decision(group.tokens, read_as=readings.get(key, BLANK))
    if len(group.cases) > 1 or key not in ("c", "w", "m"):
        return None
    if key != "m":
        return Decision(group.tokens, marks=FULL if key == "c" else "0")
    marks = _line(f"Mark, from 0 to {marks_number(group.cases[0].part.marks)}")
    return Decision(group.tokens, marks=marks, reason=_line("Reason (optional)")) if marks else None


def _line(prompt: str) -> str:
    return str(click.prompt(f"  {prompt}", default="", show_default=False)).strip()


def group_json(folder: Path, group: Group) -> dict[str, Any]:
    """The field names are public."""
    picture = save_picture(folder, group)
    return {
        "part": group.name,
        "typed": group.typed,
        "doubt": group.reason,
        "picture": picture and str(picture),
        "cases": [_case_json(case) for case in group.cases],
    }


def _case_json(case: Case) -> dict[str, Any]:
    return {
        "question": plain_question(case.question, case.part),
        "key": case.key.plain,
        "out_of": json_number(case.part.marks),
        "suggestions": [
            {"read_as": x.text, "verdict": x.verdict, "marks": number_json(x.marks)} for x in case.suggestions
        ],
        "answers": [
            {"student": x.student and x.student.id, "sheet": x.sheet, "label": x.label} for x in case.answers
        ],
    }

"""Shows the answers that await review, and takes decisions on them a key at a time."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from quizgen.api.review import decide, pending_groups
from quizgen.cli.console import printable, say, warn
from quizgen.cli.marks import VERDICTS, identity_json, number_json, typed_text
from quizgen.documents.explanations import plain_key, plain_question
from quizgen.model.exam import name_of
from quizgen.reviewing.queue import BLANK, FULL, Case, Decision, Group, Pending
from quizgen.reviewing.spreadsheet import save_picture
from quizgen.support.errors import Problem
from quizgen.support.numbers import json_number, marks_number
from quizgen.support.text import count, first_few

_NAMES_SHOWN = 6
_KEYS_SHOWN = 5
_DIGITS = "123456789"


def print_group(folder: Path, group: Group, heading: str) -> None:
    first = group.cases[0]
    names = _student_names(group.answers)
    say(f"\n{heading}{group.name}: {count(len(group.answers), 'answer')}, from {names}")
    say(indent(plain_question(first.question, first.part), "  | ", lambda line: True))
    say(f"  Typed:    {typed_text(group.typed, 500)}")
    if picture := save_picture(folder, group):
        say(f"  Picture:  {picture}")
    say(f"  Doubt:    {group.reason}")
    for case in group.cases[:_KEYS_SHOWN]:
        whose = f", for {_student_names(case.answers)}" if len(group.cases) > 1 else ""
        say(f"  Key:      {plain_key(case.key, case.part)}, worth {marks_number(case.part.marks)}{whose}")
    if len(group.cases) > _KEYS_SHOWN:
        say(f"            and {len(group.cases) - _KEYS_SHOWN:,} more")
    for earlier in first.earlier if len(group.cases) == 1 else ():
        say(f"  Earlier:  {earlier.label} was {typed_text(earlier.typed)} ({VERDICTS[earlier.verdict]})")
    for digit, text in zip(_DIGITS, _suggested_readings(group), strict=False):
        say(f"  [{digit}] read as {text}: {_verdicts_if_read_as(group, text)}")


def _student_names(answers: Sequence[Pending]) -> str:
    names = [f"{name_of(answer.student, answer.sheet)} {answer.label}" for answer in answers]
    return first_few(names, _NAMES_SHOWN)


def _suggested_readings(group: Group) -> list[str]:
    return list(dict.fromkeys(suggestion.text for case in group.cases for suggestion in case.suggestions))


def _verdicts_if_read_as(group: Group, text: str) -> str:
    verdicts = [
        suggestion.verdict
        for case in group.cases
        for suggestion in case.suggestions
        if suggestion.text == text
        for _ in case.answers
    ]
    if len(set(verdicts)) == 1:
        return VERDICTS[verdicts[0]]
    return ", ".join(
        f"{VERDICTS[verdict]} for {verdicts.count(verdict)}" for verdict in dict.fromkeys(verdicts)
    )


def review_interactively(folder: Path) -> tuple[Problem, ...]:
    """Asks about each group, saving each decision at once. Returns what kept marks.csv from being written."""
    try:
        for heading, group in _current_groups(folder):
            if not _ask_about(folder, group, heading):
                break
    finally:
        problems = decide(folder, ()).problems
    return problems


def _current_groups(folder: Path) -> Iterator[tuple[str, Group]]:
    """Yields each pending group with a heading.

    Each is looked up again just before it is shown, since a decision can settle or raise another.
    """
    shown: set[tuple[str, str]] = set()
    while waiting := deque(
        group for group in pending_groups(folder, pictures=False) if not _answer_ids(group) <= shown
    ):
        while waiting:
            wanted = waiting.popleft()
            for group in pending_groups(folder, dict.fromkeys(answer.sheet for answer in wanted.answers)):
                if (_answer_ids(group) - shown) & _answer_ids(wanted, group.reason):
                    shown |= _answer_ids(group)
                    yield f"({len(waiting) + 1} to go) ", group


def _answer_ids(group: Group, reason: str | None = None) -> set[tuple[str, str]]:
    return {(token, group.reason if reason is None else reason) for token in group.tokens}


def _ask_about(folder: Path, group: Group, heading: str) -> bool:
    """Shows a group and takes a decision on it. Returns False if the teacher wants to stop."""
    print_group(folder, group, heading)
    has_one_key = len(group.cases) == 1
    readings = dict(zip(_DIGITS, _suggested_readings(group), strict=False))
    marking = "[c] correct  [w] wrong  [m] other mark" if has_one_key else "[e] mark each key in turn"
    while True:
        click.echo(f"  [r] read as...  [b] blank  {marking}  [s] skip  [q] quit ", nl=False)
        key = click.getchar().lower()
        click.echo(printable(key))
        if key in ("s", "q", ""):
            return key == "s"
        if key == "e" and not has_one_key:
            return all(_ask_about(folder, replace(group, cases=(case,)), heading) for case in group.cases)
        if decision := _decision_for_key(key, group, readings):
            decided = decide(folder, [decision], write_marks=False)
            warn(decided.problems)
            if not decided.problems:
                say(f"  Saved for {count(len(group.answers), 'answer')}.")
                return True


def _decision_for_key(key: str, group: Group, readings: dict[str, str]) -> Decision | None:
    if key == "r":
        text = _prompt_line("Read as")
        return Decision(group.tokens, read_as=text) if text else None
    if key == "b" or key in readings:
        return Decision(group.tokens, read_as=readings.get(key, BLANK))
    if len(group.cases) > 1 or key not in ("c", "w", "m"):
        return None
    if key != "m":
        return Decision(group.tokens, marks=FULL if key == "c" else "0")
    marks = _prompt_line(f"Mark, from 0 to {marks_number(group.cases[0].part.marks)}")
    return Decision(group.tokens, marks=marks, reason=_prompt_line("Reason (optional)")) if marks else None


def _prompt_line(prompt: str) -> str:
    return str(click.prompt(f"  {prompt}", default="", show_default=False)).strip()


def group_json(folder: Path, group: Group) -> dict[str, Any]:
    """Returns a group as JSON. The field names are public."""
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
            {"read_as": reading.text, "verdict": reading.verdict, "marks": number_json(reading.marks)}
            for reading in case.suggestions
        ],
        "answers": [
            identity_json(answer.student, answer.sheet) | {"label": answer.label} for answer in case.answers
        ],
    }

"""Prints one student's marks part by part: what was right, what went wrong and why."""

from pathlib import Path
from textwrap import indent

import click

from quizgen.api.feedback import explain
from quizgen.cli.console import command_line, printable, say
from quizgen.cli.marks import VERDICTS, print_pending, score_text, total_text, typed_text
from quizgen.documents.explanations import ExplainedPart
from quizgen.model.exam import name_of
from quizgen.model.results import Score, SheetResult

_COLOURS = {"correct": "green", "follow_through": "green", "wrong": "red"}
_MARGIN = " " * 5


def print_explanation(result: SheetResult, folder: Path, dry_run: bool = False) -> None:
    explained = explain(folder, result)
    for part in explained.parts:
        if part.result.label.endswith("a"):
            click.secho(printable(f"{part.result.label[:-1]}  {part.title}\n"), bold=True)
        _print_part(part)
    provisional = " (provisional)" if result.pending else ""
    say(f"Total for {name_of(result.student, result.sheet)}: {total_text(result)}{provisional}")
    print_pending([Score.of(result)], folder, dry_run)
    if explained.solutions:
        say(f"Worked solutions: {', '.join(map(str, explained.solutions))}")
    else:
        command = command_line("export", folder, "--format", "pdf", "--student", result.sheet)
        say(f"For worked solutions, run: {command}")


def _print_part(part: ExplainedPart) -> None:
    result = part.result
    say(f"{result.label:<4} {indent(part.ask, _MARGIN).lstrip()}")
    is_reread = result.read_as not in (None, result.typed.strip())
    read_as = f", read as {result.read_as}" if is_reread else ""
    say(f"{_MARGIN}You typed:  {typed_text(result.typed, 200)}{read_as}")
    verdict = click.style(VERDICTS[result.verdict], fg=_COLOURS.get(result.verdict, "yellow"))
    click.echo(f"{_MARGIN}Verdict:    {verdict}, {score_text(result)}")
    say(f"{_MARGIN}Answer:     {indent(part.answer, _MARGIN + ' ' * 12).lstrip()}")
    reason = f"Decided by hand: {result.override.reason}" if result.override else ""
    comment = result.hand_mark.comment if result.hand_mark else ""
    sections = {"Rubric:": part.rubric, "Why:": (*part.why, result.note, reason), "Comment:": (comment,)}
    for heading, texts in sections.items():
        for index, text in enumerate(filter(None, texts)):
            say(f"{_MARGIN}{'' if index else heading:<12}{indent(text, _MARGIN + ' ' * 12).lstrip()}")
    say()

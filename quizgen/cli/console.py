"""Results go to standard output; progress and warnings go to standard error."""

import json
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import click

from quizgen.support.errors import Problem

_MOST_MESSAGES = 50
_QUIET_SECONDS = 0.7  # work that is over sooner needs no progress bar
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Returns the text without the characters by which a student could steer the terminal."""
    return _CONTROL.sub(" ", text)


def say(text: str = "") -> None:
    click.echo(printable(text))


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def warn(notices: Iterable[Problem]) -> None:
    notices = list(notices)
    for notice in notices[:_MOST_MESSAGES]:
        click.echo(f"{click.style('Note:', fg='yellow')} {printable(str(notice))}", err=True)
    if len(notices) > _MOST_MESSAGES:
        click.echo(f"... and {len(notices) - _MOST_MESSAGES:,} more notes.", err=True)


def exit_if_refused(problems: Collection[Problem]) -> None:
    for problem in problems:
        click.echo(f"{click.style('Error:', fg='red')} {printable(str(problem))}", err=True)
    if problems:
        click.get_current_context().exit(1)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str] = ()) -> None:
    """Prints plain columns, the same in a terminal and in a pipe. rich's tables are too slow."""
    from rich.cells import cell_len

    table = [list(headings), *([printable(cell).replace("\n", " ") for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    lines = []
    for row in table:
        cells = []
        for cell, width, heading in zip(row, widths, headings, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if heading in right else cell + padding)
        lines.append("  ".join(cells).rstrip())
    click.echo("\n".join([click.style(lines[0], bold=True), *lines[1:]]))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    )
    task, started = bar.add_task(""), time.monotonic()
    with ExitStack() as showing:

        def show(stage: str, done: int, total: int) -> None:
            if stage != bar.tasks[0].description:
                bar.reset(task, description=stage)
            bar.update(task, completed=done, total=total)
            if not bar.live.is_started and time.monotonic() - started > _QUIET_SECONDS:
                showing.enter_context(bar)

        yield show


def is_interactive() -> bool:
    """Returns whether somebody is there to read a question and answer it."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def command_line(*arguments: object) -> str:
    """Returns a quizgen command that can be pasted into this system's shell."""
    words = ["quizgen", *map(str, arguments)]
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(f'"{word}"' if set(word) & set(" &()^;,'") else word for word in words)

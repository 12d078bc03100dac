from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import say
from quizgen.cli.terminal import command_line


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=options.PATH, default=".")
def command(folder: Path) -> None:
    """Write an exam file and a roster to start from."""
    exam, roster = quizgen.init(folder)
    say(f"Wrote {exam} and {roster}. Edit them, then run:")
    say(f"  {command_line('generate', exam, '--roster', roster)}")

from pathlib import Path

import click

from quizgen.cli import options
from quizgen.cli.console import say


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=options.PATH, default=".")
def command(folder: Path) -> None:
    """Write an exam file and a roster to start from."""
    from quizgen.operations.starter import init

    exam, roster = init(folder)
    say(f"Wrote {exam} and {roster}. Edit them, then run:")
    say(f"  quizgen generate {exam} --roster {roster}")

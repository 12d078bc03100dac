from pathlib import Path

import click

from quizgen.cli import options
from quizgen.cli.console import say
from quizgen.cli.terminal import command_line


@click.command("new")
@click.argument("question_id", metavar="[ID]", default="my-question")
@click.option(
    "--bank", "-o", "folder", type=options.PATH, default=".", metavar="DIR", help="The folder to put it in."
)
def command(question_id: str, folder: Path) -> None:
    """Write a commented question file to start from."""
    from quizgen.api.authoring import new_question

    path = new_question(question_id, folder)
    say(f"Wrote {path}. Edit it, then run:")
    say(f"  {command_line('preview', path)}")
    say(f"  {command_line('check', path)}")

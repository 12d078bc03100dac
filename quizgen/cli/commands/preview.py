from pathlib import Path
from typing import Any

import click

from quizgen.cli import options
from quizgen.cli.console import say, warn


@click.command("preview")
@click.argument("questions", metavar="[ID]...", nargs=-1)
@click.option(
    "--draws",
    type=click.IntRange(1, 100),
    default=3,
    show_default=True,
    metavar="N",
    help="Variants to show.",
)
@click.option("--format", type=click.Choice(["pdf", "html", "md"]), default="pdf", show_default=True)
@click.option("--seed", metavar="S", help="Draw the same variants each time.")
@options.banks
@click.option("-o", "--out", type=options.PATH, default="preview", show_default=True, metavar="DIR")
def command(questions: tuple[str, ...], out: Path, **settings: Any) -> None:
    """Show a few variants of a question, with solutions. An ID can also be a file or a folder."""
    from quizgen.api.authoring import preview

    previewed = preview(questions, out, **settings)
    warn(previewed.notices)
    for path in previewed.paths:
        say(f"Wrote {path}")

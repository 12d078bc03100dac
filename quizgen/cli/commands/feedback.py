from pathlib import Path
from typing import Any

import click

from quizgen.cli import options
from quizgen.cli.commands.generate import _formats
from quizgen.cli.console import count, progress_bar, say, warn


@click.command("feedback")
@options.exam_folder
@click.option(
    "--format",
    "formats",
    default="pdf",
    show_default=True,
    callback=_formats,
    metavar="LIST",
    help="Any of md, pdf and html.",
)
@click.option("--practice", is_flag=True, help="Add a fresh sheet on the questions where marks were lost.")
@options.students
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="The size of the page."
)
@click.option("--large-print", is_flag=True, help="Set the pages in large type.")
@options.templates
@options.fonts
@options.jobs
def command(folder: Path, **settings: Any) -> None:
    """Write each student's feedback.

    It shows what they typed, how it was read, the verdict, the mistake they made, and the worked solution
    for their own numbers. DIR/results/feedback/index.csv says which files are whose.
    """
    from quizgen.operations.feedback import feedback

    with progress_bar() as progress:
        written = feedback(folder, **settings, progress=progress)
    warn(written.notices)
    say(f"Wrote feedback on {count(len(written.sheets), 'sheet')} in {written.folder}")

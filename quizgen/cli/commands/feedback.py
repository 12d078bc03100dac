from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import progress_bar, say, warn
from quizgen.support.text import count


@click.command("feedback")
@options.exam_folder
@options.formats("pdf")
@click.option("--practice", is_flag=True, help="Add a fresh sheet on the questions where marks were lost.")
@options.students
@options.paper
@options.large_print
@options.templates
@options.fonts
@options.jobs
def command(folder: Path, **settings: Any) -> None:
    """Write each student's feedback.

    It shows what they typed, how it was read, the verdict, the mistake they made, and the worked solution
    for their own numbers. DIR/results/feedback/index.csv says which files are whose.
    """
    with progress_bar() as progress:
        written = quizgen.feedback(folder, **settings, progress=progress)
    warn(written.notices)
    say(f"Wrote feedback on {count(len(written.sheets), 'sheet')} in {written.folder}")

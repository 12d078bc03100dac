from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import exit_if_refused, progress_bar, say, warn


@click.command("report")
@options.exam_folder
@options.templates
def command(folder: Path, templates: Path | None) -> None:
    """Write the class report, and the marks as a spreadsheet.

    DIR/results/report.html shows what to teach next, the spread of marks, the commonest mistakes and
    any key that looks wrong. DIR/results/marks.xlsx holds each student's marks and grade.
    """
    with progress_bar() as progress:
        reported = quizgen.report(folder, templates=templates, progress=progress)
    for path in reported.files:
        say(f"Wrote {path}")
    warn(reported.notices)
    exit_if_refused(reported.problems)

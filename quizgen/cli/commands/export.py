from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import progress_bar, say, warn


@click.command("export")
@options.exam_folder
@click.option("--format", "name", required=True, metavar="FORMAT", help="One of the formats above.")
@click.option(
    "-o", "--out", type=options.PATH, metavar="PATH", help="The file or folder to write. [default: in DIR]"
)
@options.students
@options.paper
@options.large_print
@options.templates
@options.fonts
@click.option(
    "--pending",
    type=click.Choice(["skip", "zero", "full"]),
    help="Gradebooks: how to treat answers that await review.",
)
@options.jobs
def command(folder: Path, name: str, out: Path | None, **settings: Any) -> None:
    """Write an issued exam, or its marks, in another format.

    \b
    md, pdf, html    each sheet and its solutions
    print            all sheets in one PDF, padded for double-sided printing
    key              a compact answer key for the marker
    answer-sheets    sheets to fill in by hand and scan
    answers          empty answers.csv and answers.xlsx
    links            each student's private link, once the exam has been served
    json             every value and key, on standard output unless -o is given
    moodle, canvas   the questions, to import into a quiz
    xlsx             the marks as a spreadsheet
    moodle-grades, canvas-grades
                     the marks, to import into a gradebook
    """
    from quizgen.api.export import EXPORTERS
    from quizgen.support.arguments import check_format

    try:
        check_format(name, EXPORTERS)
    except quizgen.QuizgenError as error:
        raise click.BadParameter(str(error), param_hint="--format") from None
    if name == "json" and out is None:
        from quizgen.api.export import stream_json

        for piece in stream_json(folder, settings["students"]):
            click.echo(piece, nl=False)
        return
    with progress_bar() as progress:
        exported = quizgen.export(folder, name, out, **settings, progress=progress)
    warn(exported.notices)
    for path in exported.paths:
        say(f"Wrote {path}")

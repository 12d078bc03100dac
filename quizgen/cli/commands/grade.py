from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import exit_if_refused, progress_bar, warn


@click.command("grade")
@options.exam_folder
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.PATH)
@click.option(
    "--tolerance", type=options.AMOUNT, metavar="X", help="Try an absolute tolerance, for this run only."
)
@options.as_json
def command(folder: Path, files: tuple[Path, ...], tolerance: float | None, as_json: bool) -> None:
    """Mark the answers in class files. With no file, mark what is stored.

    A file can be CSV, TSV, xlsx, xls or ods, a Google Forms, Microsoft Forms or Moodle export, or one
    student's text form, which is explained part by part. Marks are written to DIR/results/marks.csv.
    """
    from quizgen.cli.results import print_marks, print_marks_json

    with progress_bar() as progress:
        graded = quizgen.grade(folder, *files, tolerance=tolerance, progress=progress)
    if as_json:
        print_marks_json(graded)
    elif graded.own:
        from quizgen.cli.explaining import print_explained

        print_explained(graded.own, folder)
    else:
        print_marks(graded, folder)
    warn(graded.notices)
    exit_if_refused(graded.problems)

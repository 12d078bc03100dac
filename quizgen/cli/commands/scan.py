from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import exit_if_refused, progress_bar, say, warn
from quizgen.support.text import count


@click.command("scan")
@options.exam_folder
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--assign",
    multiple=True,
    metavar="FILE:PAGE=CODE",
    help="The printed code of a page whose QR code is damaged, such as scans.pdf:3=K7M3PXD/1.",
)
@options.jobs
@options.as_json
def command(folder: Path, files: tuple[Path, ...], assign: tuple[str, ...], jobs: int, as_json: bool) -> None:
    """Mark scans or photos of answer sheets.

    A file can be PDF, TIFF, JPEG or PNG, with its pages in any order and any way up. Make the sheets with
    `quizgen export DIR --format answer-sheets`. Doubtful answers go to `quizgen review`.
    """
    from quizgen.cli.results import print_marks, print_marks_json

    with progress_bar() as progress:
        scanned = quizgen.scan(folder, *files, assign=assign, jobs=jobs, progress=progress)
    if as_json:
        print_marks_json(scanned.graded)
    else:
        print_marks(scanned.graded, folder)
        known = f" {scanned.known_pages:,} had been stored before." if scanned.known_pages else ""
        say(f"Read {count(scanned.new_pages, 'new page')}.{known}")
    warn(scanned.graded.notices)
    exit_if_refused(scanned.graded.problems)

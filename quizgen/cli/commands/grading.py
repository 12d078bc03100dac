"""The commands that mark answers and show results: grade, scan, imports, feedback, report and copying."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import exit_if_refused, print_json, progress_bar, say, warn
from quizgen.support.text import count

commands = click.Group()


@commands.command("grade")
@options.exam_folder
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.PATH)
@click.option(
    "--tolerance", type=options.AMOUNT, metavar="X", help="Try an absolute tolerance, for this run only."
)
@options.reading
@click.option("--dry-run", is_flag=True, help="Show what the files would do, and store nothing.")
@options.as_json
def grade_command(
    folder: Path,
    files: tuple[Path, ...],
    tolerance: float | None,
    dry_run: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Mark the answers in class files. With no file, mark what is stored.

    A file can be CSV, TSV, xlsx, xls or ods, a Google Forms, Microsoft Forms or Moodle export, or one
    student's text form, which is explained part by part. Marks are written to DIR/results/marks.csv.
    """
    from quizgen.cli.imports import print_imported
    from quizgen.cli.marks import print_marks, print_marks_json
    from quizgen.store.database import without_upkeep

    with without_upkeep(dry_run):  # printing opens the exam too
        with progress_bar() as progress:
            graded = quizgen.grade(
                folder,
                *files,
                tolerance=tolerance,
                dry_run=dry_run,
                with_parts=as_json,
                **reading,
                progress=progress,
            )
        if as_json:
            print_marks_json(graded)
        elif graded.own:
            from quizgen.cli.explanation import print_explanation

            print_explanation(graded.own, folder, dry_run)
        else:
            print_marks(graded, folder, dry_run or tolerance is not None, dry_run)
    if not as_json:
        print_imported(graded.imports, folder, dry_run)
    warn(graded.notices)
    exit_if_refused(graded.problems)


@commands.command("scan")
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
def scan_command(
    folder: Path, files: tuple[Path, ...], assign: tuple[str, ...], jobs: int, as_json: bool
) -> None:
    """Mark scans or photos of answer sheets and scripts.

    A file can be PDF, TIFF, JPEG or PNG, with its pages in any order and any way up. Make the sheets with
    `quizgen export DIR --format answer-sheets` or `--format scripts`. Doubtful answers and handwriting go
    to `quizgen review`.
    """
    from quizgen.cli.imports import print_imported
    from quizgen.cli.marks import print_marks, print_marks_json

    with progress_bar() as progress:
        scanned = quizgen.scan(folder, *files, assign=assign, jobs=jobs, progress=progress)
    if as_json:
        print_marks_json(scanned.graded)
    else:
        print_marks(scanned.graded, folder)
        known = f" {scanned.known_pages:,} had been stored before." if scanned.known_pages else ""
        say(f"Read {count(scanned.new_pages, 'new page')}.{known}")
        print_imported(scanned.graded.imports, folder)
    warn(scanned.graded.notices)
    exit_if_refused(scanned.graded.problems)


@commands.command("imports")
@options.exam_folder
@click.option("--undo", type=int, metavar="N", help="Take back import N, and restore what it replaced.")
@options.as_json
def imports_command(folder: Path, undo: int | None, as_json: bool) -> None:
    """List the files and scans that were imported, or undo one.

    An undone import stays on record, and its file can be imported again.
    """
    from quizgen.cli.imports import print_effect, print_imports

    with progress_bar() as progress:
        graded = None if undo is None else quizgen.undo_import(folder, undo, progress=progress)
    if as_json:
        print_json([asdict(each) for each in quizgen.imports(folder)])
    elif graded:
        print_effect(f"Undid import {undo}, {graded.imports[0].file}", graded.imports[0], "taken back")
    else:
        print_imports(quizgen.imports(folder), folder)
    if graded:
        warn(graded.notices)
        exit_if_refused(graded.problems)


@commands.command("feedback")
@options.exam_folder
@options.formats("pdf")
@click.option("--practice", is_flag=True, help="Add a fresh sheet on the questions where marks were lost.")
@click.option("--scripts", is_flag=True, help="Add their scanned pages, with the marks beside each part.")
@options.students
@options.paper
@options.large_print
@options.templates
@options.fonts
@options.jobs
def feedback_command(folder: Path, **settings: Any) -> None:
    """Write each student's feedback.

    It shows what they typed, how it was read, the verdict, the mistake they made, and the worked solution
    for their own numbers. DIR/results/feedback/index.csv says which files are whose.
    """
    with progress_bar() as progress:
        written = quizgen.feedback(folder, **settings, progress=progress)
    warn(written.notices)
    say(f"Wrote feedback on {count(len(written.sheets), 'sheet')} in {written.folder}")


@commands.command("report")
@options.exam_folder
@options.templates
def report_command(folder: Path, templates: Path | None) -> None:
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


@commands.command("copying")
@options.exam_folder
@options.as_json
def copying_command(folder: Path, as_json: bool) -> None:
    """List answers that fit another student's numbers.

    This is evidence for you to weigh, with its chance of coincidence, and changes no mark. The desk of
    `quizgen serve DIR` shows both sheets side by side.
    """
    from quizgen.cli.copying import print_resemblances, print_resemblances_json

    with progress_bar() as progress:
        found = quizgen.copying(folder, progress=progress)
    if as_json:
        print_resemblances_json(found)
    else:
        print_resemblances(found, folder)

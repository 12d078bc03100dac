from pathlib import Path

import click

from quizgen.cli import options
from quizgen.cli.console import exit_if_refused, progress_bar, say, warn
from quizgen.cli.terminal import command_line
from quizgen.support.text import count


@click.command("add")
@options.exam_folder
@click.argument("student_id", metavar="[ID]", required=False)
@click.option("--name", default="", metavar="NAME", help="The student's name.")
@click.option("--email", default="", metavar="ADDRESS", help="The student's email.")
@click.option("--roster", type=options.PATH, metavar="FILE", help="Add all on this list who have no sheet.")
@click.option("--copies", type=click.IntRange(1), metavar="N", help="Add N sheets with no name on them.")
@options.jobs
def command(
    folder: Path,
    student_id: str | None,
    name: str,
    email: str,
    roster: Path | None,
    copies: int | None,
    jobs: int,
) -> None:
    """Give a late student a sheet. Nobody else's changes.

    \b
    quizgen add midterm 00127 --name "New Student" --email new@example.edu
    quizgen add midterm --roster class.csv
    quizgen add midterm --copies 5
    """
    if sum(each is not None for each in (student_id, roster, copies)) != 1:
        raise click.UsageError("Give one of an id, --roster and --copies.")
    if student_id is None and (name or email):
        raise click.UsageError("--name and --email go with an id.")
    from quizgen.api.add import add
    from quizgen.model.exam import Student, name_of

    student = None if student_id is None else Student(student_id, name, email)
    with progress_bar() as progress:
        added = add(folder, student=student, roster=roster, copies=copies, jobs=jobs, progress=progress)
    warn(added.notices)
    if added.answers:
        say(f"Added {count(len(added.sheets), 'sheet')} to {folder}")
        for code, who in added.sheets:
            files = ", ".join(str(folder / "sheets" / f"{code}.{ending}") for ending in added.formats)
            say(f"  {name_of(who, code)}: {files or code}")
        for path in added.answer_sheets:
            say(f"Their answer sheets are in {path}.")
        if added.links:
            say(f"Their links are in {added.links}.")
        say(
            f"Type the answers into {added.answers}, then run: {command_line('grade', folder, added.answers)}"
        )
    elif not added.problems:
        say("Everyone on that list has a sheet already.")
    exit_if_refused(added.problems)

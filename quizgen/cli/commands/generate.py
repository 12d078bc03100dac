from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import progress_bar, say, warn
from quizgen.cli.terminal import command_line
from quizgen.support.text import count


@click.command("generate")
@click.argument("exam_file", metavar="[EXAM.toml]", type=options.PATH, required=False)
@click.option("--topic", "topics", multiple=True, metavar="T", help="A topic to practise.")
@click.option("--questions", type=click.IntRange(1), metavar="N", help="How many questions to practise.")
@click.option("--roster", type=options.PATH, metavar="FILE", help="The class list: a sheet for each student.")
@click.option(
    "--copies", type=click.IntRange(1), metavar="N", help="How many different sheets, without a roster."
)
@click.option(
    "--seed", metavar="S", help="Makes the same sheets again. Whoever knows it can work out the keys."
)
@options.formats("md,pdf")
@options.banks
@options.templates
@options.fonts
@options.jobs
@click.option(
    "-o",
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="The folder to make. [default: named after the exam file]",
)
def command(exam_file: Path | None, **settings: Any) -> None:
    """Make sheets and worked solutions, for a class or for practice.

    \b
    quizgen generate
    quizgen generate --topic roc --topic f1 --questions 6
    quizgen generate midterm.toml --roster class.csv
    """
    if settings["roster"] and settings["copies"]:
        raise click.UsageError("Give --roster or --copies, not both.")
    if exam_file and (settings["topics"] or settings["questions"]):
        raise click.UsageError(
            "The exam file says which questions to set. Leave out --topic and --questions."
        )
    with progress_bar() as progress:
        made = quizgen.generate(exam_file, **settings, progress=progress)
    warn(made.notices)
    folder = made.folder
    one = f"{made.sheets[0]}.{settings['formats'][-1]}" if len(made.sheets) == 1 else ""
    answers = folder / ("answers.txt" if (folder / "answers.txt").exists() else "answers.csv")
    say(f"Made {count(len(made.sheets), 'sheet')} in {folder}")
    say(f"  Questions:  {folder / 'sheets' / one}")
    say(f"  Solutions:  {folder / 'solutions' / one}")
    say(f"Type the answers into {answers}, then run: {command_line('grade', folder, answers)}")
    if answers.suffix == ".csv":
        say("In a spreadsheet, use answers.xlsx instead, which keeps 3/4 from becoming a date.")

from pathlib import Path

import click

from quizgen.cli import options
from quizgen.cli.console import print_json


@click.command("history")
@options.exam_folder
@click.argument("student", required=False)
@click.argument("part", required=False)
@options.as_json
def command(folder: Path, student: str | None, part: str | None, as_json: bool) -> None:
    """Show how a mark came to be.

    \b
    quizgen history midterm              the regrades
    quizgen history midterm 00124        all that happened to one student's marks
    quizgen history midterm 00124 Q2c    the same for one part
    """
    from quizgen.api.review import history, regrades
    from quizgen.cli.changes import history_json, print_history, print_regrades, regrades_json

    if student is None and as_json:
        print_json(regrades_json(regrades(folder)))
    elif student is None:
        print_regrades(regrades(folder))
    elif as_json:
        print_json(history_json(history(folder, student, part)))
    else:
        print_history(history(folder, student, part))

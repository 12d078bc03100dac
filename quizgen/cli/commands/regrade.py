from pathlib import Path
from typing import Any

import click

from quizgen.cli import options, terminal
from quizgen.cli.console import exit_if_refused, print_json, progress_bar, say, warn


@click.command("regrade")
@options.exam_folder
@click.argument("parts", metavar="[PART]...", nargs=-1)
@click.option("--tolerance", metavar="X", help="Accept numbers within X of the key.")
@click.option("--relative-tolerance", metavar="X", help="Accept numbers within this share of the key.")
@click.option("--places", type=click.IntRange(0, 12), metavar="N", help="Mark to N decimal places.")
@click.option(
    "--significant-figures", type=click.IntRange(1, 12), metavar="N", help="Mark to N significant figures."
)
@click.option("--corrected", type=options.PATH, metavar="FILE", help="Take keys from a corrected question.")
@click.option(
    "--accept", metavar="ANSWER", help="Also accept a value, a formula, a named mistake, a term or an option."
)
@click.option("--drop", is_flag=True, help="Count the part for nobody.")
@click.option("--credit", is_flag=True, help="Give the part's marks to all who sat the exam.")
@click.option("--grades", metavar="LIST", help="New grade boundaries, such as A=70,B=50,F=0.")
@click.option("--undo", type=click.IntRange(1), metavar="N", help="Take back regrade N of `quizgen history`.")
@click.option("--reason", default="", metavar="TEXT", help="Why, for the history.")
@click.option("--apply", is_flag=True, help="Make the change without asking.")
@options.as_json
def command(folder: Path, apply: bool, as_json: bool, **asked: Any) -> None:
    """Change how the exam is marked, for the whole class.

    It shows whose marks would change, and changes nothing until you agree or give --apply. A PART is a
    label (Q2c, or Q2 for the question) or a name (f1-score.f1, or f1-score).

    \b
    quizgen regrade midterm --tolerance 0.01
    quizgen regrade midterm --corrected bank/f1-score.md
    quizgen regrade midterm Q2c --accept "(precision + recall) / 2"
    quizgen regrade midterm f1-score.f1 --drop
    """
    from quizgen.api.review import regrade
    from quizgen.cli.changes import print_changes, regraded_json
    from quizgen.reviewing.proposals import Request

    request = Request(**asked)
    if misuse := request.misuse():
        raise click.UsageError(misuse)
    with progress_bar() as progress:
        done = regrade(folder, request, apply=apply, progress=progress)
    if as_json:
        print_json(regraded_json(done))
    else:
        print_changes(done)
    warn(done.notices)
    may_ask = not (apply or as_json or done.is_redundant) and terminal.is_interactive()
    if may_ask and click.confirm("Apply this?"):
        with progress_bar() as progress:
            done = regrade(folder, request, apply=True, previewed=done, progress=progress)
    if done.number and not as_json:
        undo = terminal.command_line("regrade", folder, "--undo", done.number)
        say(f"Applied as regrade {done.number}." + ("" if request.undo else f" To take it back: {undo}"))
    elif not as_json and not done.is_redundant:
        say("Nothing has been changed." + ("" if may_ask else " To apply this, add --apply."))
    exit_if_refused(done.problems)

from pathlib import Path

import click

from quizgen.cli import options
from quizgen.cli.console import exit_if_refused, say, warn
from quizgen.support.errors import Problem


@click.command("override")
@options.exam_folder
@click.argument("student")
@click.argument("part")
@click.argument("marks", metavar="[MARK]", required=False)
@click.option("--withdraw", is_flag=True, help="Take back a mark or a reading, and let the rules decide.")
@click.option("--reason", required=True, metavar="TEXT", help="Why. It is kept in the history.")
def command(folder: Path, student: str, part: str, marks: str | None, withdraw: bool, reason: str) -> None:
    """Set one student's mark for one part by hand.

    STUDENT is an id, an email or a sheet code. The mark survives every regrade.

    \b
    quizgen override midterm 00124 Q2a 0.5 --reason "Right method on paper"
    quizgen override midterm 00124 Q2a --withdraw --reason "Wrong student"
    """
    if withdraw == (marks is not None):
        raise click.UsageError("Give either a mark or --withdraw.")
    from quizgen.api.review import override
    from quizgen.cli.results import score_text, total_text
    from quizgen.model.exam import name_of

    done = override(folder, student, part, marks, reason)
    say(name_of(done.after.student, done.after.sheet))
    for before, after in zip(done.before.parts, done.after.parts, strict=True):
        if after.label == done.label or before.marks != after.marks:
            say(f"  {after.label}: {score_text(before)} -> {score_text(after)}")
    say(f"  Total: {total_text(done.before)} -> {total_text(done.after)}")
    if done.before.absent and not done.after.absent:
        warn([Problem("This student gave no answers, but now has a total and no longer counts as absent.")])
    exit_if_refused(done.problems)

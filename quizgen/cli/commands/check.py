from dataclasses import asdict
from typing import Any

import click

from quizgen.cli import options
from quizgen.cli.console import print_json, print_table, progress_bar, say
from quizgen.support.text import count


@click.command("check")
@click.argument("questions", metavar="[ID]...", nargs=-1)
@click.option(
    "--draws",
    type=click.IntRange(1, 100_000),
    default=200,
    show_default=True,
    metavar="N",
    help="Variants of each.",
)
@options.banks
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too.")
@options.jobs
@options.as_json
def command(questions: tuple[str, ...], strict: bool, as_json: bool, **settings: Any) -> None:
    """Draw many variants of questions, and report what is wrong. Exits 1 on a fault.

    An ID can also be a file or a folder. With none, it checks every question of --bank, or else the
    built-in bank.
    """
    from quizgen.api.authoring import check

    with progress_bar() as progress:
        checked = check(questions, **settings, progress=progress)
    faults = [fault for each in checked for fault in each.faults]
    warnings = [warning for each in checked for warning in each.warnings]
    if as_json:
        print_json([asdict(each) for each in checked])
    else:
        rows = [
            (
                x.id,
                f"{x.distinct:,} of {x.draws:,}",
                f"{x.acceptance:.0%}",
                "FAULT" if x.faults else "warning" if x.warnings else "ok",
            )
            for x in checked
        ]
        print_table(("Question", "Different", "Usable", ""), rows, right=("Different", "Usable"))
        say()
        for word, problems in (("Fault", faults), ("Warning", warnings)):
            for problem in problems:
                say(f"{word}: {problem}")
        found = f"{count(len(faults), 'fault')}, {count(len(warnings), 'warning')}"
        say(f"{count(len(checked), 'question')}: {found}.")
    if faults or (strict and warnings):
        click.get_current_context().exit(1)

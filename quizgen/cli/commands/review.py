from pathlib import Path

import click

from quizgen.cli import options, terminal
from quizgen.cli.console import exit_if_refused, print_json, say
from quizgen.support.errors import Problem
from quizgen.support.text import count


@click.command("review")
@options.exam_folder
@click.argument("file", metavar="[FILE]", type=options.PATH, required=False)
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write a CSV file to fill in.")
@options.as_json
def command(folder: Path, file: Path | None, out: Path | None, as_json: bool) -> None:
    """Decide the answers that quizgen was unsure about.

    Identical answers come up together. Say how one is to be read, or give it a mark.

    \b
    quizgen review midterm                  one by one; only lists them when piped
    quizgen review midterm -o review.csv    write them to a file to fill in
    quizgen review midterm review.csv       take the decisions from that file
    """
    from dataclasses import asdict

    from quizgen.cli.reviewing import group_json, print_group, review_interactively
    from quizgen.reviewing.queue import pending_groups
    from quizgen.reviewing.spreadsheet import DECISIONS, read_review_file, write_review_file

    problems: tuple[Problem, ...] = ()
    is_listing = not (file or out or as_json)
    if file:
        decided = read_review_file(folder, file)
        problems = decided.problems
        if not as_json:
            say(f"Decided {count(decided.answers, 'answer')}.")
    elif is_listing and terminal.is_interactive():
        problems, is_listing = review_interactively(folder), False
    groups = pending_groups(folder)
    if out and groups:
        write_review_file(folder, groups, out)
    if as_json:
        print_json(
            {"groups": [group_json(folder, x) for x in groups], "problems": list(map(asdict, problems))}
        )
    elif not groups:
        say("No answers await review.")
    else:
        for group in groups if is_listing else ():
            print_group(folder, group, "")
        say(f"\n{count(sum(len(group.answers) for group in groups), 'answer')} for you to decide.")
        if out:
            say(f"Under 'decision' in {out}, write {DECISIONS}.")
            say(f"Then run: {terminal.command_line('review', folder, out)}")
        elif is_listing:
            say(f"Run this on a terminal, or: {terminal.command_line('review', folder, '-o', 'review.csv')}")
    exit_if_refused(problems)

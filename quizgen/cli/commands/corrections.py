"""The commands that decide, change and explain marks: review, mark, override, regrade and history."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from quizgen.cli import console, options
from quizgen.cli.console import command_line, exit_if_refused, print_json, progress_bar, say, warn
from quizgen.support.errors import Problem
from quizgen.support.text import count

commands = click.Group()


@commands.command("review")
@options.exam_folder
@click.argument("file", metavar="[FILE]", type=options.PATH, required=False)
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write a CSV file to fill in.")
@options.as_json
def review_command(folder: Path, file: Path | None, out: Path | None, as_json: bool) -> None:
    """Decide the answers that quizgen was unsure about.

    Identical answers come up together. Say how one is to be read, or give it a mark.

    \b
    quizgen review midterm                  one by one; only lists them when piped
    quizgen review midterm -o review.csv    write them to a file to fill in
    quizgen review midterm review.csv       take the decisions from that file
    """
    from quizgen.api.review import pending_groups, read_review_file, unmarked_answers
    from quizgen.cli.marks import print_unmarked
    from quizgen.cli.review_prompts import group_json, print_group, review_interactively
    from quizgen.reviewing.spreadsheet import DECISIONS, write_review_file

    problems: tuple[Problem, ...] = ()
    is_listing = not (file or out or as_json)
    if file:
        decided = read_review_file(folder, file)
        problems = decided.problems
        if not as_json:
            say(f"Decided {count(decided.answers, 'answer')}.")
    elif is_listing and console.is_interactive():
        problems, is_listing = review_interactively(folder), False
    groups = pending_groups(folder, check_all=not file)
    if out and groups:
        write_review_file(folder, groups, out)
    if as_json:
        print_json(
            {
                "groups": [group_json(folder, group) for group in groups],
                "problems": list(map(asdict, problems)),
                "unmarked": unmarked_answers(folder),
            }
        )
    elif not groups:
        say("No answers await review.")
    else:
        for group in groups if is_listing else ():
            print_group(folder, group, "")
        say(f"\n{count(sum(len(group.answers) for group in groups), 'answer')} for you to decide.")
        if out:
            say(f"Under 'decision' in {out}, write {DECISIONS}.")
            say(f"Then run: {command_line('review', folder, out)}")
        elif is_listing:
            say(f"Run this on a terminal, or: {command_line('review', folder, '-o', 'review.csv')}")
    if not as_json:
        print_unmarked(unmarked_answers(folder), folder)
    exit_if_refused(problems)


@commands.command("mark")
@options.exam_folder
@click.argument("names", metavar="[FILE | PART...]", nargs=-1)
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write a .csv or .xlsx file to mark in.")
@click.option("--marker", default="", metavar="NAME", help="Who gave the file's marks, for the history.")
def mark_command(folder: Path, names: tuple[str, ...], out: Path | None, marker: str) -> None:
    """Mark written answers, or give method marks, in a spreadsheet.

    Under 'rubric', write the names of the items earned, or - for none. Or give a 'mark' directly. The
    student sees the 'comment'.

    \b
    quizgen mark midterm -o marking.xlsx              every written part
    quizgen mark midterm -o marking.xlsx Q2c Q3       these parts, of any kind
    quizgen mark midterm marking.xlsx --marker Ann    take the marks from that file
    """
    if not out and len(names) != 1:
        raise click.UsageError("Give -o FILE to write a spreadsheet, or the one FILE that was filled in.")
    from quizgen.api.mark import read_mark_file, write_mark_file
    from quizgen.api.review import unmarked_answers
    from quizgen.cli.marks import print_unmarked

    if out:
        say(f"Wrote {count(write_mark_file(folder, out, names), 'row')} to {out}.")
        say("Under 'rubric', write the names of the items earned, or - for none. Or give a 'mark'.")
        say(f"Then run: {command_line('mark', folder, out, *(['--marker', marker] if marker else []))}")
        return
    stored = read_mark_file(folder, names[0], marker)
    say(f"Marked {count(stored.answers, 'answer')}.")
    print_unmarked(unmarked_answers(folder), folder)
    warn(stored.notices)
    exit_if_refused(stored.problems)


@commands.command("override")
@options.exam_folder
@click.argument("student")
@click.argument("part")
@click.argument("marks", metavar="[MARK]", required=False)
@click.option("--withdraw", is_flag=True, help="Take back the mark set by hand, or else the reading.")
@click.option("--reason", required=True, metavar="TEXT", help="Why. It is kept in the history.")
def override_command(
    folder: Path, student: str, part: str, marks: str | None, withdraw: bool, reason: str
) -> None:
    """Set one student's mark for one part by hand.

    STUDENT is an id, an email or a sheet code. MARK may be a percentage of the part. It survives every
    regrade.

    \b
    quizgen override midterm 00124 Q2a 0.5 --reason "Right method on paper"
    quizgen override midterm 00124 Q2a --withdraw --reason "Wrong student"
    """
    if withdraw == (marks is not None):
        raise click.UsageError("Give either a mark or --withdraw.")
    from quizgen.api.review import override
    from quizgen.cli.marks import score_text, total_text
    from quizgen.model.exam import name_of

    overridden = override(folder, student, part, marks, reason)
    say(name_of(overridden.after.student, overridden.after.sheet))
    for before, after in zip(overridden.before.parts, overridden.after.parts, strict=True):
        if after.label == overridden.label or before.marks != after.marks:
            say(f"  {after.label}: {score_text(before)} -> {score_text(after)}")
    say(f"  Total: {total_text(overridden.before)} -> {total_text(overridden.after)}")
    if overridden.before.absent and not overridden.after.absent:
        warn([Problem("This student gave no answers, but now has a total and no longer counts as absent.")])
    exit_if_refused(overridden.problems)


@commands.command("regrade")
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
@click.option("--remark", is_flag=True, help="Replace recorded marks with those of this release's rules.")
@click.option("--undo", type=click.IntRange(1), metavar="N", help="Take back regrade N of `quizgen history`.")
@click.option("--reason", default="", metavar="TEXT", help="Why, for the history.")
@click.option("--apply", is_flag=True, help="Make the change without asking.")
@options.as_json
def regrade_command(folder: Path, apply: bool, as_json: bool, **settings: Any) -> None:
    """Change how the exam is marked, for the whole class.

    It shows whose marks would change, and changes nothing until you agree or give --apply. A PART is a
    label (Q2c, or Q2 for the question) or a name (f1-score.f1, or f1-score).

    \b
    quizgen regrade midterm --tolerance 0.01
    quizgen regrade midterm --corrected bank/f1-score.md
    quizgen regrade midterm Q2c --accept "(precision + recall) / 2"
    quizgen regrade midterm f1-score.f1 --drop
    """
    from quizgen.api.regrade import run_regrade
    from quizgen.cli.changes import print_changes, regraded_json
    from quizgen.reviewing.proposals import Request

    request = Request(**settings)
    if misuse := request.misuse():
        raise click.UsageError(misuse)
    with progress_bar() as progress:
        regraded = run_regrade(folder, request, apply=apply, progress=progress)
    if as_json:
        print_json(regraded_json(regraded))
    else:
        print_changes(regraded)
    warn(regraded.notices)
    may_ask = not (apply or as_json or regraded.is_redundant) and console.is_interactive()
    if may_ask and click.confirm("Apply this?"):
        with progress_bar() as progress:
            regraded = run_regrade(folder, request, apply=True, previewed=regraded, progress=progress)
    if regraded.number and not as_json:
        undo = command_line("regrade", folder, "--undo", regraded.number)
        say(f"Applied as regrade {regraded.number}." + ("" if request.undo else f" To take it back: {undo}"))
    elif not as_json and not regraded.is_redundant:
        say("Nothing has been changed." + ("" if may_ask else " To apply this, add --apply."))
    exit_if_refused(regraded.problems)


@commands.command("history")
@options.exam_folder
@click.argument("student", required=False)
@click.argument("part", required=False)
@options.as_json
def history_command(folder: Path, student: str | None, part: str | None, as_json: bool) -> None:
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

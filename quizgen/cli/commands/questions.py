"""The commands for browsing and writing questions: list, solve, site, new, preview and check."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import command_line, print_json, print_table, progress_bar, say, warn
from quizgen.support.text import count

if TYPE_CHECKING:
    from quizgen.bank.library import QuestionInfo

commands = click.Group()


@commands.command("list")
@click.option("--topic", "topics", multiple=True, metavar="T", help="Only this topic.")
@options.banks
@options.as_json
def list_command(topics: tuple[str, ...], banks: tuple[Path, ...], as_json: bool) -> None:
    """List the questions in the bank."""
    questions = quizgen.list_questions(topics, banks=banks)
    if as_json:
        print_json([asdict(question) for question in questions])
    else:
        rows = [
            (question.id, question.topic, str(question.difficulty), question.title) for question in questions
        ]
        print_table(("Id", "Topic", "Level", "Title"), rows)
        _print_needs(questions)


def _print_needs(questions: Sequence["QuestionInfo"]) -> None:
    words = sorted({word for x in questions for word in (*x.needs, *x.partly_needs)})
    rows = [
        (
            word,
            str(sum(word in (x.topic, *x.needs) for x in questions)),
            str(sum(word in x.partly_needs for x in questions)),
        )
        for word in words
    ]
    if rows:
        say("\nAn exam's `without` takes any topic, and these words:")
        print_table(("Word", "Questions left out", "Questions trimmed"), rows)


@commands.command("solve")
@click.argument("question_id", metavar="ID")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="A value to use, written as in TOML."
)
@click.option("--seed", metavar="S", help="Draw the same other values each time.")
@options.banks
@options.as_json
def solve_command(
    question_id: str, settings: tuple[str, ...], seed: str | None, banks: tuple[Path, ...], as_json: bool
) -> None:
    """Work out one question, for your numbers or random ones.

    \b
    quizgen solve f1-score --set tp=27 --set fn=4 --set fp=1 --set tn=18
    quizgen solve softmax-probabilities --set "logits=[2, 1, 0]"
    """
    solved = quizgen.solve(question_id, dict(map(_parse_setting, settings)), seed=seed, banks=banks)
    warn(solved.notices)
    if as_json:
        print_json(
            {"values": solved.values, "parts": {name: asdict(part) for name, part in solved.parts.items()}}
        )
        return
    from quizgen.documents.markup import to_plain
    from quizgen.documents.notebook import without_pictures

    say(to_plain(without_pictures(solved.markdown)[0]) + "\n")
    rows = [
        (name, "" if part.value is None else f"{part.value:.6g}", part.exact)
        for name, part in solved.parts.items()
    ]
    print_table(("Part", "Value", "Exact"), rows)


def _parse_setting(written: str) -> tuple[str, object]:
    """Parses one NAME=VALUE of --set."""
    from quizgen.bank.toml import parse_toml

    name, _, value = map(str.strip, written.partition("="))
    try:
        return name, parse_toml(f"value = {value}")["value"]
    except quizgen.QuizgenError:
        if value[:1].isalpha():  # a word whose quotes the shell took
            return name, value
        cure = 'Write NAME=VALUE, such as tp=27, bias=0.5 or "logits=[2, 1, 0]".'
        raise click.BadParameter(f"'{written}' cannot be read. {cure}", param_hint="--set") from None


@commands.command("site")
@click.argument("exam_file", metavar="[EXAM.toml]", type=options.PATH, required=False)
@click.option("--topic", "topics", multiple=True, metavar="T", help="Only this topic.")
@click.option("--without", multiple=True, metavar="WORD", help="Leave out what needs this.")
@click.option("--variants", type=int, default=20, show_default=True, metavar="N", help="Of each question.")
@click.option("--seed", metavar="S", help="Draw the same variants each time.")
@click.option(
    "--avoid", type=options.PATH, multiple=True, metavar="DIR", help="An exam whose variants to pass over."
)
@options.banks
@options.templates
@click.option("-o", "--out", type=options.PATH, default="site", show_default=True, metavar="DIR")
def site_command(exam_file: Path | None, out: Path, **settings: Any) -> None:
    """Write a practice site that marks answers with no server.

    The keys are in its files, so it draws its own variants and never uses an issued exam's.
    """
    with progress_bar() as progress:
        site = quizgen.site(exam_file, out, **settings, progress=progress)
    warn(site.notices)
    say(f"Wrote {site.index}: {count(len(site.questions), 'question')}, {count(site.variants, 'variant')}.")
    say("Open it in a browser, or put the whole folder on the web.")
    say("The keys are in its files. Its variants are drawn apart from any exam's, even with the same seed.")


@commands.command("new")
@click.argument("question_id", metavar="[ID]", default="my-question")
@click.option(
    "--bank", "-o", "folder", type=options.PATH, default=".", metavar="DIR", help="The folder to put it in."
)
def new_command(question_id: str, folder: Path) -> None:
    """Write a commented question file to start from."""
    path = quizgen.new(question_id, folder)
    say(f"Wrote {path}. Edit it, then run:")
    say(f"  {command_line('preview', path)}")
    say(f"  {command_line('check', path)}")


@commands.command("preview")
@click.argument("questions", metavar="[ID]...", nargs=-1)
@click.option(
    "--draws",
    type=click.IntRange(1, 100),
    default=3,
    show_default=True,
    metavar="N",
    help="Variants to show.",
)
@click.option("--format", type=click.Choice(["pdf", "html", "md"]), default="pdf", show_default=True)
@click.option("--seed", metavar="S", help="Draw the same variants each time.")
@options.banks
@click.option("-o", "--out", type=options.PATH, default="preview", show_default=True, metavar="DIR")
def preview_command(questions: tuple[str, ...], out: Path, **settings: Any) -> None:
    """Show a few variants of a question, with solutions. An ID can also be a file or a folder."""
    previewed = quizgen.preview(questions, out, **settings)
    warn(previewed.notices)
    for path in previewed.paths:
        say(f"Wrote {path}")


@commands.command("check")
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
def check_command(questions: tuple[str, ...], strict: bool, as_json: bool, **settings: Any) -> None:
    """Draw many variants of questions, and report what is wrong. Exits 1 on a fault.

    An ID can also be a file or a folder. With none, it checks every question of --bank, or else the
    built-in bank.
    """
    with progress_bar() as progress:
        checked = quizgen.check(questions, **settings, progress=progress)
    faults = [fault for question in checked for fault in question.faults]
    warnings = [warning for question in checked for warning in question.warnings]
    if as_json:
        print_json([asdict(question) for question in checked])
    else:
        rows = [
            (
                question.id,
                f"{question.distinct:,} of {question.draws:,}",
                f"{question.acceptance:.0%}",
                "FAULT" if question.faults else "warning" if question.warnings else "ok",
            )
            for question in checked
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

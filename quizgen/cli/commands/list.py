from dataclasses import asdict
from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import print_json, print_table


@click.command("list")
@click.option("--topic", "topics", multiple=True, metavar="T", help="Only this topic.")
@options.banks
@options.as_json
def command(topics: tuple[str, ...], banks: tuple[Path, ...], as_json: bool) -> None:
    """List the questions in the bank."""
    questions = quizgen.list_questions(topics, banks=banks)
    if as_json:
        print_json([asdict(question) for question in questions])
    else:
        rows = [(each.id, each.topic, str(each.difficulty), each.title) for each in questions]
        print_table(("Id", "Topic", "Level", "Title"), rows)

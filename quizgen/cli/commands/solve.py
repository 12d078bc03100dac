from dataclasses import asdict
from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import print_json, print_table, say, warn


@click.command("solve")
@click.argument("question_id", metavar="ID")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="A value to use, written as in TOML."
)
@click.option("--seed", metavar="S", help="Draw the same other values each time.")
@options.banks
@options.as_json
def command(
    question_id: str, settings: tuple[str, ...], seed: str | None, banks: tuple[Path, ...], as_json: bool
) -> None:
    """Work out one question, for your numbers or random ones.

    \b
    quizgen solve f1-score --set tp=27 --set fn=4 --set fp=1 --set tn=18
    quizgen solve softmax-probabilities --set "logits=[2, 1, 0]"
    """
    solved = quizgen.solve(question_id, dict(map(_setting, settings)), seed=seed, banks=banks)
    warn(solved.notices)
    if as_json:
        print_json({"values": solved.values, "parts": {name: asdict(x) for name, x in solved.parts.items()}})
        return
    from quizgen.documents.markup import to_plain

    say(to_plain(solved.markdown) + "\n")
    rows = [(name, "" if x.value is None else f"{x.value:.6g}", x.exact) for name, x in solved.parts.items()]
    print_table(("Part", "Value", "Exact"), rows)


def _setting(written: str) -> tuple[str, object]:
    from quizgen.bank.toml import parse_toml

    name, _, value = map(str.strip, written.partition("="))
    try:
        return name, parse_toml(f"value = {value}")["value"]
    except quizgen.QuizgenError:
        if value[:1].isalpha():  # a word whose quotes the shell took
            return name, value
        cure = 'Write NAME=VALUE, such as tp=27, bias=0.5 or "logits=[2, 1, 0]".'
        raise click.BadParameter(f"'{written}' cannot be read. {cure}", param_hint="--set") from None

"""Arguments and options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path

import click

# Whether a path exists is left to the operation, so that a missing file is refused input (exit 1).
PATH = click.Path(path_type=Path, readable=False)
AMOUNT = click.FloatRange(min=0)


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _parse_formats(context: click.Context, parameter: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    choice = click.Choice(["md", "pdf", "html"], case_sensitive=False)
    names = (name.strip() for written in lists for name in written.split(","))
    return list(dict.fromkeys(choice.convert(name, parameter, context) for name in names))


def formats(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Returns the --format option, which takes a list and may be repeated."""
    return click.option(
        "--format",
        "formats",
        default=[default],
        multiple=True,
        show_default=True,
        callback=_parse_formats,
        metavar="LIST",
        help="Any of md, pdf and html.",
    )


def reading(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that say how to read a roster or a class file."""
    for role, what in (("email", "emails"), ("name", "names, or several joined by +"), ("id", "student ids")):
        help = f"The heading or number of the column of {what}."
        command = click.option(f"--{role}-column", metavar="H", help=help)(command)
    help = "The file's text encoding, such as cp1252. [default: detected]"
    return click.option("--encoding", metavar="E", help=help)(command)


exam_folder = click.argument("folder", metavar="DIR", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
banks = click.option(
    "--bank", "banks", type=PATH, multiple=True, metavar="DIR", help="A folder of your own questions."
)
templates = click.option(
    "--templates", type=PATH, metavar="DIR", help="A folder of your own layouts and wording."
)
fonts = click.option(
    "--fonts", type=PATH, multiple=True, metavar="DIR", help="A folder of fonts, for names in other scripts."
)
paper = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="The size of the page."
)
large_print = click.option("--large-print", is_flag=True, help="Set the pages in large type.")
students = click.option(
    "--student", "students", multiple=True, metavar="ID", help="Only this student (id, email or sheet code)."
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 60),
    default=lambda: min(_available_cores(), 8),
    metavar="N",
    help="Processes to use. [default: one a core, up to 8]",
)

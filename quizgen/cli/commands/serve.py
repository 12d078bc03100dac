from pathlib import Path

import click

from quizgen.cli import options
from quizgen.cli.console import say, warn
from quizgen.support.errors import Problem

_UNENCRYPTED = "Other machines can reach this server, and nothing is encrypted. Put it behind an HTTPS proxy."


@click.command("serve")
@click.argument("folder", metavar="[DIR]", type=options.PATH, required=False)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="H", help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="P",
    help="0 takes any free one. [default: 8000]",
)
@click.option("--url", metavar="URL", help="The address that visitors use, when there is a proxy in front.")
@click.option(
    "--progress",
    type=options.PATH,
    metavar="FILE",
    help="Where practice is remembered. [default: in your own data folder]",
)
@options.banks
@options.templates
@options.fonts
def command(
    folder: Path | None,
    host: str,
    port: int,
    url: str | None,
    progress: Path | None,
    banks: tuple[Path, ...],
    templates: Path | None,
    fonts: tuple[Path, ...],
) -> None:
    """Practise in the browser, or let a class sit the exam in DIR there.

    With DIR, each student has a private link, and you run the exam from the desk whose address is printed.
    """
    if folder is not None and (banks or progress):
        raise click.UsageError("--bank and --progress are for practice. An exam holds its own questions.")
    from quizgen.documents.options import PrintOptions
    from quizgen.online.practice import usual_progress_file
    from quizgen.web import server

    look = PrintOptions(templates, fonts)
    with server.listening(host, port, url) as place:
        if not place.is_private and not place.address.startswith("https:"):
            _warn(Problem(_UNENCRYPTED))
        if folder is None:
            app = server.practice(place, banks, look, progress or usual_progress_file(), _warn)
            server.run(app, place, lambda: say(f"Practise at {place.address}/\nPress Ctrl+C to stop."))
            return
        with server.exam(place, folder, look, _warn) as exam:
            news = (
                f"Your desk (keep this address secret): {exam.desk}\n"
                f"Students' links, for a mail merge: {exam.links}\n"
                "Open and close the exam from the desk. Press Ctrl+C to stop the server."
            )
            server.run(exam.app, place, lambda: say(news))


def _warn(problem: Problem) -> None:
    warn([problem])

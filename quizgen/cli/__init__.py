"""The command line. Each module of `commands` holds one `command`, which imports its operation when run."""

import errno
import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from quizgen import __version__
from quizgen.cli import commands
from quizgen.cli.console import printable
from quizgen.support.errors import QuizgenError
from quizgen.support.process import collect_garbage_rarely


class _Quizgen(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(
            f"{commands.__name__}.{cmd_name.replace('-', '_')}"
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # Windows gives a pipe its legacy code page, which cannot hold every student's name.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except QuizgenError as error:
            raise click.ClickException(printable(str(error))) from None
        except OSError as error:  # such as a full disk under `> marks.json`
            if error.errno == errno.EPIPE:
                raise  # the reader has seen enough, and click ends quietly
            from quizgen.support.files import os_refusal

            raise click.ClickException(printable(str(os_refusal(error)))) from None


@click.group(cls=_Quizgen, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="quizgen")
def main() -> None:
    """Make a different exam sheet for every student, and mark the answers.

    Start with `quizgen demo`, or with `quizgen generate` for a practice sheet.
    """
    collect_garbage_rarely()

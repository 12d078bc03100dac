"""The command line. Each command imports its operation when it runs, so that `--help` stays quick."""

import errno
import io
import sys
from typing import Any

import click

from quizgen import __version__
from quizgen.cli.commands import corrections, exams, grading, questions
from quizgen.cli.console import printable
from quizgen.support.errors import QuizgenError
from quizgen.support.process import collect_garbage_rarely


class _MainGroup(click.CommandCollection):
    def invoke(self, ctx: click.Context) -> Any:
        """Runs a command with UTF-8 output, and shows its error as a message and not a traceback."""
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


@click.group(
    cls=_MainGroup,
    sources=[exams.commands, questions.commands, grading.commands, corrections.commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="quizgen")
def main() -> None:
    """Make a different exam sheet for every student, and mark the answers.

    Start with `quizgen demo`, or with `quizgen generate` for a practice sheet.
    """
    collect_garbage_rarely()

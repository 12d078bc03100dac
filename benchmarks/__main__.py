import compileall
import platform
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import psutil

import quizgen
from benchmarks import (
    changes,
    copying,
    documents,
    exports,
    grading,
    honest,
    marking,
    scanning,
    scripts,
    serving,
)

USUAL: dict[str, Callable[[Path], None]] = {
    "startup": documents.startup,
    "markdown": documents.markdown,
    "pdf": documents.pdf,
    "grade": grading.grade,
    "scale": grading.scale,
    "honest": honest.honest,
    "copying": copying.copying,
    "changes": changes.one_change,
    "moodle": exports.moodle_memory,
    "scan": scanning.scan,
    "scripts": scripts.scripts,
    "serve": serving.serve,
    "site": exports.site,
    "marking": marking.marking,
}
SLOW: dict[str, Callable[[Path], None]] = {
    "scale-pdf": partial(grading.scale, formats="pdf"),
    "print": exports.print_memory,
    "scan-limits": scanning.limits,
    "scripts-memory": scripts.memory,
}
ALL = USUAL | SLOW


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(ALL)))
def main(names: tuple[str, ...]) -> None:
    """Measure quizgen. With no names, everything but scale-pdf, print, scan-limits and scripts-memory."""
    compileall.compile_dir(Path(quizgen.__file__).parent, quiet=1)  # as an install does
    load = psutil.getloadavg()[0]
    print(f"Python {platform.python_version()}, {psutil.cpu_count()} cores, load {load:.1f}")
    for name in names or USUAL:
        with tempfile.TemporaryDirectory() as scratch:
            ALL[name](Path(scratch))


if __name__ == "__main__":
    main()

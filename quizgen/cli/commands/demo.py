from pathlib import Path

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import print_table, progress_bar, say


@click.command("demo")
@click.option(
    "-o", "--out", type=options.PATH, metavar="DIR", help="The folder to make. [default: quizgen-demo]"
)
def command(out: Path | None) -> None:
    """Set an exam for a small invented class, and grade simulated answers."""
    from quizgen.api.demo import ANSWERS_FILE
    from quizgen.cli.results import print_marks

    with progress_bar() as progress:
        made = quizgen.demo(out, progress=progress)
    say("The students below are invented, and their answers are simulated.\n")
    print_marks(made.graded, made.folder)
    code = made.graded.students[0].sheet
    places = {
        f"sheets/{code}.pdf": "a student's sheet (there is Markdown beside it)",
        f"solutions/{code}.pdf": "its worked solutions",
        ANSWERS_FILE: "the simulated answers",
        "results/marks.csv": "the marks",
        f"results/feedback/{code}.pdf": "that student's feedback",
        "results/report.html": "the class report",
    }
    say()
    print_table(("Where to look", ""), [(str(made.folder / name), what) for name, what in places.items()])
    say("\nFor an exam of your own, run: quizgen init")

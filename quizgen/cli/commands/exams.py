"""The commands that make an exam and hand it out: init, demo, generate, add, export and serve."""

import textwrap
from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli import options
from quizgen.cli.console import command_line, exit_if_refused, print_table, progress_bar, say, warn
from quizgen.support.errors import Problem
from quizgen.support.text import count

commands = click.Group()


@commands.command("init")
@click.argument("folder", metavar="[DIR]", type=options.PATH, default=".")
def init_command(folder: Path) -> None:
    """Write an exam file and a roster to start from."""
    exam, roster = quizgen.init(folder)
    say(f"Wrote {exam} and {roster}. Edit them, then run:")
    say(f"  {command_line('generate', exam, '--roster', roster)}")


@commands.command("demo")
@click.option(
    "-o", "--out", type=options.PATH, metavar="DIR", help="The folder to make. [default: quizgen-demo]"
)
def demo_command(out: Path | None) -> None:
    """Set an exam for a small invented class, and grade simulated answers."""
    from quizgen.api.demo import ANSWERS_FILE
    from quizgen.cli.marks import print_marks

    with progress_bar() as progress:
        demo = quizgen.demo(out, progress=progress)
    say("The students below are invented, and their answers are simulated.\n")
    print_marks(demo.graded, demo.folder)
    code = demo.graded.students[0].sheet
    places = {
        f"sheets/{code}.pdf": "a student's sheet (there is Markdown beside it)",
        f"solutions/{code}.pdf": "its worked solutions",
        ANSWERS_FILE: "the simulated answers",
        "results/marks.csv": "the marks",
        f"results/feedback/{code}.pdf": "that student's feedback",
        "results/report.html": "the class report",
    }
    say()
    print_table(("Where to look", ""), [(str(demo.folder / name), what) for name, what in places.items()])
    say("\nFor an exam of your own, run: quizgen init")


@commands.command("generate")
@click.argument("exam_file", metavar="[EXAM.toml]", type=options.PATH, required=False)
@click.option("--topic", "topics", multiple=True, metavar="T", help="A topic to practise.")
@click.option("--questions", type=click.IntRange(1), metavar="N", help="How many questions to practise.")
@click.option("--without", multiple=True, metavar="WORD", help="Leave out whatever needs this. See `list`.")
@click.option("--roster", type=options.PATH, metavar="FILE", help="The class list: a sheet for each student.")
@click.option(
    "--copies", type=click.IntRange(1), metavar="N", help="How many different sheets, without a roster."
)
@click.option(
    "--seed", metavar="S", help="Makes the same sheets again. Whoever knows it can work out the keys."
)
@options.reading
@options.formats("md,pdf")
@options.banks
@options.templates
@options.fonts
@options.jobs
@click.option(
    "-o",
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="The folder to make. [default: named after the exam file]",
)
def generate_command(exam_file: Path | None, **settings: Any) -> None:
    """Make sheets and worked solutions, for a class or for practice.

    \b
    quizgen generate
    quizgen generate --topic roc --topic f1 --questions 6
    quizgen generate midterm.toml --roster class.csv
    """
    from quizgen.generation.timing import RULE
    from quizgen.support.numbers import marks_number

    if settings["roster"] and settings["copies"]:
        raise click.UsageError("Give --roster or --copies, not both.")
    if exam_file and (settings["topics"] or settings["questions"]):
        raise click.UsageError(
            "The exam file says which questions to set. Leave out --topic and --questions."
        )
    with progress_bar() as progress:
        generated = quizgen.generate(exam_file, **settings, progress=progress)
    if generated.roster_reading:
        say(generated.roster_reading)
    warn(generated.notices)
    folder = generated.folder
    only_sheet = f"{generated.sheets[0]}.{settings['formats'][-1]}" if len(generated.sheets) == 1 else ""
    answers = folder / ("answers.txt" if (folder / "answers.txt").exists() else "answers.csv")
    say(f"Made {count(len(generated.sheets), 'sheet')} in {folder}")
    say(f"  Marks:      {marks_number(generated.marks)}")
    estimate = f"about {generated.minutes}, by a rule of thumb: {RULE}"
    say(textwrap.fill(estimate, 100, initial_indent="  Minutes:    ", subsequent_indent=" " * 14))
    if generated.candidates:
        say(f"  Candidates: {generated.candidates}")
    say(f"  Questions:  {folder / 'sheets' / only_sheet}")
    say(f"  Solutions:  {folder / 'solutions' / only_sheet}")
    say(f"Type the answers into {answers}, then run: {command_line('grade', folder, answers)}")
    if answers.suffix == ".csv":
        say("In a spreadsheet, use answers.xlsx instead, which keeps 3/4 from becoming a date.")


@commands.command("add")
@options.exam_folder
@click.argument("student_id", metavar="[ID]", required=False)
@click.option("--name", default="", metavar="NAME", help="The student's name.")
@click.option("--email", default="", metavar="ADDRESS", help="The student's email.")
@click.option("--roster", type=options.PATH, metavar="FILE", help="Add all on this list who have no sheet.")
@click.option("--copies", type=click.IntRange(1), metavar="N", help="Add N sheets with no name on them.")
@options.reading
@options.jobs
def add_command(
    folder: Path,
    student_id: str | None,
    name: str,
    email: str,
    roster: Path | None,
    copies: int | None,
    jobs: int,
    **reading: Any,
) -> None:
    """Give a late student a sheet. Nobody else's changes.

    \b
    quizgen add midterm 00127 --name "New Student" --email new@example.edu
    quizgen add midterm --roster class.csv
    quizgen add midterm --copies 5
    """
    if sum(given is not None for given in (student_id, roster, copies)) != 1:
        raise click.UsageError("Give one of an id, --roster and --copies.")
    if student_id is None and (name or email):
        raise click.UsageError("--name and --email go with an id.")
    from quizgen.model.exam import name_of

    with progress_bar() as progress:
        added = quizgen.add(
            folder,
            student_id,
            name=name,
            email=email,
            roster=roster,
            copies=copies,
            **reading,
            jobs=jobs,
            progress=progress,
        )
    if added.roster_reading:
        say(added.roster_reading)
    warn(added.notices)
    if added.answers:
        say(f"Added {count(len(added.sheets), 'sheet')} to {folder}")
        for code, added_student in added.sheets:
            files = ", ".join(str(folder / "sheets" / f"{code}.{suffix}") for suffix in added.formats)
            say(f"  {name_of(added_student, code)}: {files or code}")
        for path in added.answer_sheets:
            say(f"Their {'scripts' if path.name.startswith('scripts') else 'answer sheets'} are in {path}.")
        if added.links:
            say(f"Their links are in {added.links}.")
        say(
            f"Type the answers into {added.answers}, then run: {command_line('grade', folder, added.answers)}"
        )
    elif not added.problems:
        say("Everyone on that list has a sheet already.")
    exit_if_refused(added.problems)


@commands.command("export")
@options.exam_folder
@click.option("--format", "name", required=True, metavar="FORMAT", help="One of the formats above.")
@click.option(
    "-o", "--out", type=options.PATH, metavar="PATH", help="The file or folder to write. [default: in DIR]"
)
@options.students
@options.paper
@options.large_print
@options.templates
@options.fonts
@click.option(
    "--pending",
    type=click.Choice(["skip", "zero", "full"]),
    help="Gradebooks: how to treat answers that await review.",
)
@options.jobs
def export_command(folder: Path, name: str, out: Path | None, **settings: Any) -> None:
    """Write an issued exam, or its marks, in another format.

    \b
    md, pdf, html    each sheet and its solutions
    print            all sheets in one PDF, padded for double-sided printing
    key              a compact answer key for the marker
    answer-sheets    sheets to fill in by hand and scan
    scripts          the question papers, to be written on and scanned
    spare-pages      a leaf for extra working, to go with scripts
    answers          empty answers.csv and answers.xlsx
    links            each student's private link, once the exam has been served
    json             every value and key, on standard output unless -o is given
    moodle, canvas   the questions, to import into a quiz
    xlsx             the marks as a spreadsheet
    moodle-grades, canvas-grades
                     the marks, to import into a gradebook
    """
    from quizgen.api.export import EXPORTERS
    from quizgen.support.arguments import check_format

    try:
        check_format(name, EXPORTERS)
    except quizgen.QuizgenError as error:
        raise click.BadParameter(str(error), param_hint="--format") from None
    if name == "json" and out is None:
        from quizgen.api.export import stream_json

        for piece in stream_json(folder, settings["students"]):
            click.echo(piece, nl=False)
        return
    with progress_bar() as progress:
        exported = quizgen.export(folder, name, out, **settings, progress=progress)
    warn(exported.notices)
    for path in exported.paths:
        say(f"Wrote {path}")


@commands.command("serve")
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
def serve_command(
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
        warn(place.notices)
        if folder is None:
            app = server.practice(place, banks, look, progress or usual_progress_file(), _warn_one)
            server.run(app, place, lambda: say(f"Practise at {place.address}/\nPress Ctrl+C to stop."))
            return
        with server.exam(place, folder, look, _warn_one) as exam:
            announcement = (
                f"Your desk (keep this address secret): {exam.desk}\n"
                f"Students' links, for a mail merge: {exam.links}\n"
                "Open and close the exam from the desk. Press Ctrl+C to stop the server."
            )
            server.run(exam.app, place, lambda: say(announcement))


def _warn_one(problem: Problem) -> None:
    warn([problem])

"""Prints imports, and what one did."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from quizgen.cli.console import command_line, print_table, say
from quizgen.cli.marks import typed_text
from quizgen.model.exam import name_of
from quizgen.model.imports import Import, Imported
from quizgen.support.numbers import marks_number
from quizgen.support.text import count

_MOST_LISTED = 3  # of one student's answers that are taken back and leave nothing in their place


def print_imports(imports: Sequence[Import], folder: Path) -> None:
    if not imports:
        say("Nothing has been imported.")
        return
    rows = (
        [str(x.number), x.file, _minute(x.received), f"{x.students:,}", f"{x.answers:,}", "undone" * x.undone]
        for x in imports
    )
    numbers = ["Import", "Students", "Answers"]
    print_table(["Import", "File", "Received (UTC)", "Students", "Answers", ""], rows, numbers)
    say(f"\nTo take one back: {command_line('imports', folder, '--undo', 'N')}")


def _minute(time: str) -> str:
    return time[:16].replace("T", " ")


def print_imported(imports: Sequence[Imported], folder: Path, dry_run: bool = False) -> None:
    for imported in imports:
        print_effect(
            f"Import {imported.number}, {imported.file}" if imported.number else imported.file, imported
        )
    if dry_run:
        say("This was a dry run: nothing was stored or written.")
    elif numbers := [x.number for x in imports if x.number]:
        number = numbers[0] if len(numbers) == 1 else "N"
        say(f"To undo: {command_line('imports', folder, '--undo', number)}")


def print_effect(title: str, imported: Imported, changed_how: str = "replaced") -> None:
    changed = (
        f"{count(imported.students, 'student')}, {count(imported.new_answers, 'new answer')}, "
        f"{len(imported.replaced):,} {changed_how}"
    )
    refused = f", {imported.refused:,} refused" if imported.refused else ""
    say(f"{title}: {changed if imported.students else 'no answer changed'}{refused}.")
    for name, group in groupby(imported.replaced, lambda x: name_of(x.student, x.sheet)):
        answers = list(group)
        if len(gone := [x.label for x in answers if not x.after]) > _MOST_LISTED:
            say(f"  {name}: {len(gone):,} answers taken back ({', '.join(gone)})")
            answers = [x for x in answers if x.after]
        for x in answers:
            say(f"  {name}, {x.label}: {typed_text(x.before)} -> {typed_text(x.after)}")
    if imported.fallen:
        say(f"{count(len(imported.fallen), 'mark')} fell:")
    for fall in imported.fallen:
        after = "absent" if fall.after is None else marks_number(fall.after)
        pending = f", with {fall.pending} to review or mark" if fall.pending else ""
        say(f"  {name_of(fall.student, fall.sheet)}: {marks_number(fall.before)} -> {after}{pending}")

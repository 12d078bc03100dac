"""Prints the evidence of copying, for people or as JSON. The JSON's field names are public."""

from collections.abc import Sequence
from pathlib import Path

from quizgen.cli.console import command_line, print_json, print_table, say
from quizgen.cli.marks import identity_json
from quizgen.model.exam import name_of
from quizgen.reviewing.copying import Resemblance, chance_text


def print_resemblances(found: Sequence[Resemblance], folder: Path) -> None:
    if not found:
        say("No student's answers fit another sheet better than coincidence would.")
        say("Only numbers are compared, and it takes two questions to tell, or three in a small class.")
        return
    rows = (
        [
            name_of(x.student, x.sheet),
            name_of(x.source, x.source_sheet),
            chance_text(x.chance),
            " ".join(x.parts),
        ]
        for x in found
    )
    print_table(["Answers of", "Fit the sheet of", "Chance", "Parts"], rows)
    say("\nThe chance is that of so close a fit for anyone in this class, if all worked alone.")
    say("This is evidence, not proof: swapped sheets look the same, and the source may have known nothing.")
    say(f"No mark has changed. The desk shows both sheets side by side: {command_line('serve', folder)}")


def print_resemblances_json(found: Sequence[Resemblance]) -> None:
    print_json(
        [
            identity_json(x.student, x.sheet)
            | {
                "source": x.source and x.source.id,
                "source_sheet": x.source_sheet,
                "parts": x.parts,
                "source_parts": x.source_parts,
                "chance": x.chance,
            }
            for x in found
        ]
    )

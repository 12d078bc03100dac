"""The files in an exam's results/ folder."""

from dataclasses import replace
from pathlib import Path

from quizgen.errors import Problem
from quizgen.operations.paths import os_refusal
from quizgen.output.files import write_file

RESULTS_FOLDER = Path("results")
MARKS_FILE = RESULTS_FOLDER / "marks.csv"
SPREADSHEET_FILE = RESULTS_FOLDER / "marks.xlsx"
REPORT_FILE = RESULTS_FOLDER / "report.html"


def write_or_report(path: Path, content: bytes) -> tuple[Problem, ...]:
    """For a file that is often open in a spreadsheet, which should not cost the rest of the work."""
    try:
        write_file(path, content)
    except OSError as error:
        return (replace(os_refusal(error).problem, file=str(path)),)
    return ()

"""The memory that the exports of a whole class into one file need."""

from pathlib import Path

from benchmarks.grading import STUDENTS
from benchmarks.measuring import quizgen, report
from quizgen import generate


def moodle_memory(scratch: Path) -> None:
    _export(scratch, "moodle")


def print_memory(scratch: Path) -> None:
    _export(scratch, "print")


def _export(scratch: Path, format: str) -> None:
    generate(None, scratch / "exam", questions=8, copies=STUDENTS, seed="benchmark", formats=())
    cost = quizgen("export", scratch / "exam", "--format", format, watch_memory=True)
    report(f"export {format}, {STUDENTS:,} students: largest process", cost.memory, "MB")

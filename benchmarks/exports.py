"""What the largest exports need: a whole class in one file, and the whole bank as a site."""

import re
from pathlib import Path

from benchmarks.grading import STUDENTS
from benchmarks.measuring import quizgen, report
from quizgen import generate
from quizgen.offline.pages import FILES


def moodle_memory(scratch: Path) -> None:
    _export(scratch, "moodle")


def print_memory(scratch: Path) -> None:
    _export(scratch, "print")


def site(scratch: Path) -> None:
    cost = quizgen("site", "--variants", 20, "--seed", "benchmark", "-o", scratch)
    files = scratch / FILES
    variants = list(files.glob("questions/*/*.js"))
    shared = _size([scratch / "index.html", *files.glob("*.*")])

    def needed(variant: Path) -> float:
        pictures = set(re.findall(r"pictures/[\w.-]+", variant.read_text(encoding="utf-8")))
        return shared + _size([variant, *(files / name for name in pictures)])

    report(
        f"site, {len({x.parent for x in variants})} questions, {len(variants):,} variants: CPU", cost.cpu, "s"
    )
    report("the largest question, with all that it loads", max(map(needed, variants)), "kB")
    report("the whole folder", _size([x for x in scratch.rglob("*") if x.is_file()]) / 1000, "MB")


def _size(paths: list[Path]) -> float:
    return sum(path.stat().st_size for path in paths) / 1000


def _export(scratch: Path, format: str) -> None:
    generate(None, scratch / "exam", questions=8, copies=STUDENTS, seed="benchmark", formats=())
    cost = quizgen("export", scratch / "exam", "--format", format, watch_memory=True)
    report(f"export {format}, {STUDENTS:,} students: largest process", cost.memory, "MB")

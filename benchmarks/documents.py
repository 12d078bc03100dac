"""Start-up, and sheets with their solutions as PDF and as Markdown."""

import statistics
import time
from pathlib import Path

from benchmarks.measuring import generate, quizgen, report
from quizgen.documents.printer import Printer
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets

STUDENTS = 200
_REPEATS = 7


def startup(scratch: Path) -> None:
    report("--help", statistics.median(quizgen("--help").wall for _ in range(_REPEATS)), "s")
    first = (quizgen("generate", "-o", scratch / f"practice-{run}").wall for run in range(_REPEATS))
    report("A first practice sheet, PDF and Markdown", statistics.median(first), "s")


def markdown(scratch: Path) -> None:
    cost = generate(scratch / "md", STUDENTS, "md")
    report("Markdown, CPU a student", 1000 * cost.cpu / STUDENTS, "ms")


def pdf(scratch: Path) -> None:
    one, two = (generate(scratch / f"pdf-{jobs}", STUDENTS, "pdf", jobs) for jobs in (1, 2))
    bare = _bare_compile_seconds(scratch / "pdf-1")
    report("Two PDFs, CPU a student", 1000 * one.cpu / STUDENTS, "ms")
    report("  Typst's bare compile of the same documents", 1000 * bare / STUDENTS, "ms")
    report("  quizgen over Typst", one.cpu / bare, "times")
    report("  Speed with two processes", one.wall / two.wall, "times")
    paths = [path.relative_to(scratch / "pdf-1") for path in (scratch / "pdf-1").rglob("*.pdf")]
    changed = sum((scratch / "pdf-1" / x).read_bytes() != (scratch / "pdf-2" / x).read_bytes() for x in paths)
    report(f"  Of {len(paths)} files, those that then differ", changed, "files")


def _bare_compile_seconds(folder: Path) -> float:
    with open_store(folder) as store:
        printer = Printer(store.exam)
        documents = [files for sheet in all_sheets(store) for files in printer.typst_sources(sheet)]
    import typst

    compiler = typst.Compiler(font_paths=typst.Fonts(include_system_fonts=False))
    started = time.process_time()
    for files in documents:
        compiler.compile(files, pdf_standards=["ua-1"], timestamp=0)  # type: ignore[type-var]
    return time.process_time() - started

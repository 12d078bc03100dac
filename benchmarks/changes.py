"""What one small change to a marked exam costs, in a small class and in a large one."""

import csv
import shutil
import statistics
from pathlib import Path

from benchmarks.grading import _answer
from benchmarks.measuring import quizgen, report
from quizgen import generate
from quizgen.store.database import open_store
from quizgen.store.sheets import sheet_codes

_SIZES = (200, 2_000)
_RUNS = 5


def one_change(scratch: Path) -> None:
    for size in _SIZES:
        generate(None, scratch / f"e{size}", questions=8, copies=size, seed="benchmark", formats=())
        _answer(scratch / f"e{size}")
        quizgen("grade", scratch / f"e{size}", scratch / f"e{size}" / "typed.csv")
    compare_sizes(scratch, _RUNS)


def compare_sizes(scratch: Path, runs: int) -> None:
    costs = [[_costs(scratch / f"e{size}", scratch / "copy") for size in _SIZES] for _ in range(runs)]
    for name in costs[0][0]:
        small, large = (statistics.median(run[at][name] for run in costs) for at in (0, 1))
        report(f"{name}: CPU among {_SIZES[1]:,} students", large, "s")
        report(f"  Over that among {_SIZES[0]}", large / small, "times")


def _costs(exam: Path, folder: Path) -> dict[str, float]:
    shutil.copytree(exam, folder)
    with open_store(folder) as store:
        code = sheet_codes(store)[100]
    row, review = folder / "row.csv", folder / "review.csv"
    row.write_text(f"sheet,Q1a\n{code},0.5 or 0.6\n", encoding="utf-8")
    costs = {"One-row import": quizgen("grade", folder, row).cpu}
    quizgen("review", folder, "-o", review)
    _decide_first(review)
    costs["Review decision"] = quizgen("review", folder, review).cpu
    costs["Override"] = quizgen("override", folder, code, "Q1b", "0.5", "--reason", "Method").cpu
    costs["add"] = quizgen("add", folder, "--copies", 1).cpu
    shutil.rmtree(folder)
    return costs


def _decide_first(path: Path) -> None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerow(next(row for row in rows if "0.5 or 0.6" in row.values()) | {"decision": "right"})

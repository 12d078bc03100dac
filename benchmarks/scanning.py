"""How well and how fast `quizgen scan` reads simulated answer sheets, and where it stops working.

Every page is a real exported sheet, filled in and captured by the simulator in the tests.
"""

import importlib
import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.measuring import report
from quizgen.paper.scan.reader import PageReader
from quizgen.paper.scan.types import PageReading, PageSource
from quizgen.paper.storage import load_printed
from quizgen.store.database import open_store

# Imported by name because test code has no type annotations.
devices, exams, students = (
    importlib.import_module(f"tests.paper.simulator.{name}") for name in ("devices", "exams", "students")
)

SEED = 80_001  # not one that the reader was tuned on; change it after tuning
PAGES = 500
SWEEP_PAGES = 8
QUESTIONS = ["confusion-metrics", "f1-score", "roc-auc", "softmax-probabilities", "other-kinds"] * 2
# Each row changes one thing about an office scan.
SWEEP: dict[str, Sequence[float]] = {
    "dpi": (600, 300, 150, 75, 45),
    "blur": (0.2, 0.3, 0.4),
    "turn": (10, 45),
    "perspective": (0.3, 0.6, 0.9),
    "curl": (1, 1.5, 2),
    "shrink": (0.7, 0.5),
    "shadow": (0.4, 0.6, 0.8),
    "noise": (10, 20),
    "quality": (20, 5),
    "exposure": (1.2, 1.5, 2),
    "threshold": (0.7, 0.5),
    "pencil": (0.3, 0.2, 0.1),
    "untidiness": (20,),
}


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    misread: list[str] = field(default_factory=list)

    def add(self, reading: object, meant: dict[str, Any], name: str) -> None:
        self.counts["pages"] += 1
        if not isinstance(reading, PageReading):
            self.counts["refused"] += 1
            return
        for response in reading.responses:
            truth = meant[response.label]
            if truth.slip == "written" and response.doubt:
                continue  # handwriting always goes to review, and is no fault of the scan
            self.counts["answers"] += 1
            self.counts["review"] += bool(response.doubt)
            self.counts["needless"] += bool(response.doubt and not truth.slip)
            if not response.doubt and response.text != truth.text:
                self.misread.append(f"{name} {response.label}: {response.text!r} for {truth}")

    def row(self, name: str) -> str:
        counts = self.counts
        shares = (
            f"{counts[x] / counts['answers']:.2%}" if counts["answers"] else "-"
            for x in ("review", "needless")
        )
        cells = (counts["pages"], counts["refused"], counts["answers"], len(self.misread), *shares)
        return f"| {name} | {' | '.join(map(str, cells))} | {np.mean(self.seconds):.3f} |"


class Bench:
    def __init__(self, folder: Path, seed: int, pages: int) -> None:
        self._folder, self._seed, self._made = folder, seed, 0
        self._pages = exams.issue(folder / "exam", QUESTIONS, math.ceil(pages / 3), seed, shuffle=True)
        with open_store(folder / "exam") as store:
            self._reader = PageReader(load_printed(store), {}, {})

    def run(self, pages: int, device: Any, as_pdf: bool = False, **changes: float) -> Tally:
        tally = Tally()
        pencil, untidiness = changes.pop("pencil", None), changes.pop("untidiness", 1)
        for _ in range(pages):
            self._made += 1
            random = np.random.default_rng([self._seed, self._made])
            page = self._pages[self._made % len(self._pages)]
            hand = students.some_hand(*page.on_paper(), random, pencil)
            meant = students.fill_page(hand, page.fields, untidiness)
            source = self._saved(
                devices.capture(hand.paper, replace(device(random), **changes), random), as_pdf
            )
            started = time.process_time()
            result = self._reader(source).result
            tally.seconds.append(time.process_time() - started)
            if isinstance(result, PageReading) and (result.page.sheet, result.page.page) != (
                page.code,
                page.number,
            ):
                tally.misread.append(f"page {self._made} was taken for {result.page}")
            else:
                tally.add(result, meant, f"page {self._made}")
        return tally

    def _saved(self, picture: bytes, as_pdf: bool) -> PageSource:
        path = self._folder / "page"
        path.write_bytes(picture)
        if as_pdf:
            with Image.open(path) as image:
                path = path.with_suffix(".pdf")
                image.save(path, resolution=200)
        return PageSource(path, 1)


def _print_table(trials: Iterable[tuple[str, Tally]]) -> None:
    print("| Capture | Pages | Refused | Answers | Misread | Review | Review with no slip | CPU s a page |")
    print("|---" * 8 + "|")
    misread = []
    for name, tally in trials:
        print(tally.row(name), flush=True)
        misread += [f"{name}: {each}" for each in tally.misread[:3]]
    print(*misread, sep="\n")


def scan(scratch: Path) -> None:
    bench = Bench(scratch, SEED, PAGES)
    office = bench.run(PAGES, devices.office_scanner)
    in_pdf = bench.run(PAGES // 10, devices.office_scanner, as_pdf=True)
    phone = bench.run(PAGES // 5, devices.phone)
    _print_table([("office scanner, 200 dpi JPEG", office), ("the same in a PDF", in_pdf), ("phone", phone)])
    report("Office scans, answers misread without a flag", len(office.misread), "answers")
    report("  Sent to review", 100 * office.counts["review"] / office.counts["answers"], "%")
    report("  CPU a page", float(np.mean(office.seconds)), "s")


def limits(scratch: Path) -> None:
    bench = Bench(scratch, SEED + 1, 60)
    _print_table(
        (f"{name} {value}", bench.run(SWEEP_PAGES, devices.office_scanner, False, **{name: value}))
        for name, values in SWEEP.items()
        for value in values
    )

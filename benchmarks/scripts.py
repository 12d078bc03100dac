"""How well `quizgen scan` reads simulated scripts, and what their pages cost.

Every page is a real exported script, written on and captured on both sides by the simulator in the tests.
"""

import importlib
import io
import math
import re
import shutil
import sqlite3
import subprocess
import sys
import timeit
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import numpy as np
from PIL import Image

from benchmarks.measuring import quizgen, report
from quizgen.paper.scan.filters import Array, local_max
from quizgen.paper.scripts.flatten import pixels
from quizgen.paper.scripts.pictures import answer_picture
from quizgen.paper.scripts.places import around, grown
from quizgen.paper.storage import scans_of
from quizgen.store.database import FILE_NAME, open_store
from quizgen.store.recording import stored_answers

# Imported by name because test code has no type annotations.
devices, simulator = (importlib.import_module(f"tests.paper.simulator.{x}") for x in ("devices", "scripts"))

SEED = 90_001  # not one that the reader was tuned on; change it after tuning
PAGES = 504
QUESTIONS = [
    "confusion-metrics",
    "other-kinds",
    "in-words",
    "other-kinds",
    "f1-score",
    "roc-auc",
    "other-kinds",
]
PHONE_SHARE = 0.2
_PAGES_EACH = 4  # at least


@dataclass(frozen=True)
class Written:
    page: Any
    meant: dict[str, tuple[str, str]]  # the text and the slip, by label
    worked: set[int]
    ink: dict[str, Array]  # where each handwritten answer's picture must show ink


def simulate(folder: Path, seed: int, count: int, jobs: int | None = None) -> list[Written]:
    """Makes an exam in `folder`, and a picture of each side of each leaf in its folder `scans`."""
    pages = simulator.issue(folder, QUESTIONS, math.ceil(count / _PAGES_EACH), seed, "shuffle = true")
    codes = {page.code for page in pages[:count]}
    pages = [page for page in pages if page.code in codes]
    (folder / "scans").mkdir()
    names = np.random.default_rng(seed).permutation(len(pages))
    paths = [folder / "scans" / f"{name}.jpg" for name in names]
    leaves = [(seed, pages[n : n + 2], paths[n : n + 2]) for n in range(0, len(pages), 2)]
    with ProcessPoolExecutor(jobs) as pool:
        return [side for leaf in pool.map(_simulate_leaf, *zip(*leaves, strict=True)) for side in leaf]


def _simulate_leaf(seed: int, leaf: list[Any], paths: list[Path]) -> list[Written]:
    random = np.random.default_rng([seed, leaf[0].position])
    faint = random.uniform(0.25, 0.4) if random.random() < simulator.FAINT_PENCIL else None
    hands = [page.hand(random, faint) for page in leaf]
    written = list(map(_write, leaf, hands))
    for path, hand, back in zip(paths, hands, reversed(hands), strict=True):
        device = devices.phone if random.random() < PHONE_SHARE else devices.office_scanner
        how = replace(device(random), show_through=random.uniform(0.01, 0.07))
        path.write_bytes(simulator.photograph(hand, how, back.paper))
    return written


def _write(page: Any, hand: Any) -> Written:
    blank = hand.paper[::2, ::2].copy()
    meant, worked = simulator.fill_page(hand, page)
    added = (blank > 0.95) & (blank - hand.paper[::2, ::2] > 0.7 * hand.darkness)
    boxes = {
        x: [place.box for place in page.of(x, "box")] for x, (_, slip) in meant.items() if slip == "written"
    }
    ink = {label: np.argwhere(added[pixels(grown(around(own), 8, 3))]) for label, own in boxes.items()}
    return Written(page, meant, worked, ink)


def tally(folder: Path, written: list[Written]) -> tuple[Counter[str], list[str]]:
    """Compares what is stored with what was meant. Also returns a line about each fault."""
    counts: Counter[str] = Counter()
    faults = []
    with open_store(folder) as store:
        for each in written:
            page, answers = each.page, stored_answers(store, each.page.code)
            counts["pages"] += 1
            if page.number not in {scan.reading.page.page for scan in scans_of(store, page.code)}:
                counts["pages refused"] += 1
                faults.append(f"page {page.position} was refused")
                continue
            for label, (text, slip) in each.meant.items():
                read = answers[label]
                if slip == "written":
                    kind, fault = "inked boxes", "" if read.doubt else "taken for blank"
                    if not _shows(answer_picture(store, page.code, label), each.ink[label]):
                        fault = "with a picture of something else"
                elif text:
                    kind = "ticked parts with a slip" if slip else "ticked parts"
                    fault = "sent to a person" if read.doubt else "" if read.text == text else "misread"
                elif page.of(label, "part")[0].question in each.worked:
                    kind, fault = "empty parts with working", "" if read.doubt else "taken for blank"
                else:
                    kind, fault = "empty parts", "misread" if read.text and not read.doubt else ""
                    fault = "sent to a person" if read.doubt else fault
                counts.update([kind, *([f"{kind} {fault}"] if fault else [])])
                if fault and not (slip and fault == "sent to a person"):
                    faults.append(f"page {page.position} {label}: {kind} {fault}: {text} {slip} {read.doubt}")
    return counts, faults


def _shows(picture: bytes | None, ink: Array) -> bool:
    """Returns whether a picture has the very strokes that the student wrote, within 1.5 mm of their place."""
    if picture is None:
        return False
    dark = np.pad(local_max(255 - np.asarray(Image.open(io.BytesIO(picture))), 1) > 12, 12)
    return any(dark[tuple((ink + 12 + shift).T)].mean() > 0.9 for shift in product(range(-9, 10), repeat=2))


def scripts(scratch: Path) -> None:
    folder = scratch / "exam"
    written = simulate(folder, SEED, PAGES)
    cost = quizgen("scan", folder, *(folder / "scans").iterdir(), "--jobs", 1, watch_memory=True, check=False)
    counts, faults = tally(folder, written)
    print(*faults, sep="\n")
    for name, count in sorted(counts.items()):
        print(f"{name:<52}{count:>9,}")
    report("CPU a page, for the whole command", cost.cpu / len(written), "s")
    report("Memory", cost.memory, "MB")
    report("All of exam.db, a page", (folder / FILE_NAME).stat().st_size / 1000 / len(written), "kB")
    _report_use("Then", folder)
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript("UPDATE pictures SET content = x''; VACUUM")
    _report_use("With every picture emptied,", folder)


def _report_use(when: str, folder: Path) -> None:
    """Times `grade` and the desk's pages about the whole class, at the best of a few tries."""
    report(f"{when} grade", min(quizgen("grade", folder).cpu for _ in range(3)), "s")
    command = [sys.executable, "-m", "quizgen", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = server.stdout and re.search(r"(http\S+/desk)/\S+", server.stdout.readline())
            assert link, "the server did not start"
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            browser.open(link[0]).read()
            pages = [f"{link[1]}/{page}" for page in ("", "marks", "marking", "scans")]
            seconds = timeit.repeat(lambda: [browser.open(x).read() for x in pages], number=1, repeat=3)
        finally:
            server.terminate()
    report(f"{when} four pages of the desk", min(seconds), "s")


def memory(scratch: Path, sizes: tuple[int, ...] = (300, 3000)) -> None:
    """Scans blank scripts, straight from the exported PDF."""
    for size in sizes:
        folder = scratch / f"exam-{size}"
        pages = simulator.issue(folder, QUESTIONS, size // _PAGES_EACH, SEED)
        files = sorted(scratch.glob(f"{folder.name}*.pdf"))
        cost = quizgen("scan", folder, *files, "--jobs", 1, watch_memory=True)
        report(f"Memory to scan {len(pages):,} pages of scripts", cost.memory, "MB")
        shutil.rmtree(folder)

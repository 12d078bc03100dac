"""Markers work through a class's written answers on a real `quizgen serve`, on loopback."""

import csv
import random
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil

import quizgen
from benchmarks.measuring import report
from benchmarks.serving import percentile_95
from quizgen.online.links import new_secret
from quizgen.store.database import open_store
from quizgen.store.markers import Marker, add_marker

STUDENTS = 1_000
TIMED_SAVES = 400
KILL_AFTER = (50, 20, 80)  # acknowledged saves, one number for each kill
PART = "screening.why"
QUESTION = """+++
title = "Screening"
topic = "benchmark"
draw = { sick = "integer(5, 60)", healthy = "integer(700, 990)" }
parts.accuracy = { ask = "What does *always healthy* score?", answer = "healthy / (sick + healthy)" }

[parts.why]
kind = "written"
ask = "Why does that mislead?"
marks = 3
model_answer = "It finds none of the << sick >> sick patients."
rubric.one = { text = "The classes are imbalanced.", marks = 1 }
rubric.two = { text = "All << sick >> are missed.", marks = 2 }
+++
A clinic screens << sick >> sick patients and << healthy >> healthy ones.
"""
WORDS = re.findall(r"[a-z]+", (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8"))


@dataclass
class Screen:
    """One marker's page."""

    address: str
    fields: dict[str, str] = field(default_factory=dict)
    acknowledged: dict[str, str] = field(default_factory=dict)  # each sheet's comment

    def load(self, body: bytes | None = None) -> None:
        with build_opener(ProxyHandler({})).open(self.address, body, timeout=120) as reply:
            form = reply.read().decode().partition('id="decision"')[2]
        self.fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))

    def save(self) -> None:
        sheet, comment = self.fields["sheet"], f"Comment {random.randrange(40)}."
        self.load(urlencode(self.fields | {"item": "two", "comment": comment}).encode())
        self.acknowledged[sheet] = comment


def make_exam(root: Path) -> Path:
    """Returns an exam of eight questions, every part answered, with 20 to 120 words in the written one."""
    (root / "bank").mkdir()
    (root / "bank" / "screening.md").write_text(QUESTION, encoding="utf-8")
    entries = "".join(f'[[questions]]\nid = "{name}"\n' for name in ["screening", *["f1-score"] * 7])
    (root / "exam.toml").write_text(f'title = "Benchmark"\n{entries}', encoding="utf-8")
    folder = quizgen.generate(
        root / "exam.toml", root / "exam", banks=[root / "bank"], copies=STUDENTS, seed=1, formats=()
    ).folder
    sheets = quizgen.grade(folder).absent
    with (root / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sheet", *(part.label for part in sheets[0].parts)])
        for sheet in sheets:
            cells = [f"0.{random.randrange(1000):03}" for _ in sheet.parts]
            cells[1] = " ".join(random.choices(WORDS, k=random.randint(20, 120)))
            writer.writerow([sheet.sheet, *cells])
    quizgen.grade(folder, root / "answers.csv")
    return folder


@contextmanager
def serving(folder: Path, markers: list[Marker]) -> Iterator[tuple[psutil.Process, list[Screen]]]:
    command = [sys.executable, "-m", "quizgen", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            origin = server.stdout and re.search(r"http://[^/]+", server.stdout.readline())
            assert origin, "the server did not start"
            screens = [Screen(f"{origin[0]}/marker/{x.secret}/marking/{PART}") for x in markers]
            yield psutil.Process(server.pid), screens
        finally:
            server.terminate()


@contextmanager
def timed(server: psutil.Process, costs: list[tuple[float, float]]) -> Iterator[None]:
    """Notes the seconds that pass, and those of the server's CPU."""
    started, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
    yield
    costs.append((time.perf_counter() - started, sum(server.cpu_times()[:2]) - cpu))


def speed(server: psutil.Process, screens: list[Screen]) -> None:
    costs: list[tuple[float, float]] = []
    for screen in screens:
        with timed(server, costs):
            screen.load()
    for turn in range(TIMED_SAVES):
        with timed(server, costs):
            screens[turn % len(screens)].save()
    for at, clock in enumerate(("wall", "server CPU")):
        saves = [1000 * cost[at] for cost in costs[len(screens) :]]
        report(f"marking, {STUDENTS:,} students: first opening, {clock}", costs[0][at], "s")
        report(f"  A save and the next answer, p95, {clock}", percentile_95(saves), "ms")


def save_until_killed(server: psutil.Process, screens: list[Screen], after: int) -> None:
    saves = threading.Semaphore(0)

    def work(screen: Screen) -> None:
        with suppress(OSError, HTTPException):
            screen.load()
            while screen.fields:
                screen.save()
                saves.release()

    with ThreadPoolExecutor(len(screens)) as pool:
        working = pool.map(work, screens)
        is_working = all(saves.acquire(timeout=120) for _ in range(after))
        time.sleep(random.uniform(0, 0.05))  # so that the kill can fall anywhere in a save
        server.kill()
        list(working)
    assert is_working, "saves stopped before the kill"


def marking(scratch: Path) -> None:
    random.seed(1)
    folder, markers = make_exam(scratch), [Marker(f"Marker {n}", new_secret()) for n in range(4)]
    with open_store(folder) as store:
        for marker in markers:
            add_marker(store, marker)
    with serving(folder, markers) as (server, screens):
        speed(server, screens)
    acknowledged: list[tuple[str, str]] = []
    for after in KILL_AFTER:
        with serving(folder, markers) as (server, screens):
            save_until_killed(server, screens, after)
        acknowledged += [save for screen in screens for save in screen.acknowledged.items()]
    parts = {x.sheet: x.parts[1] for x in quizgen.grade(folder).students}
    stored = {(code, x.hand_mark.comment) for code, x in parts.items() if x.hand_mark and x.marks == 2}
    report(f"marking, killed {len(KILL_AFTER)} times: acknowledged", len(acknowledged), "marks")
    report("  Acknowledged and then lost", sum(save not in stored for save in acknowledged), "marks")

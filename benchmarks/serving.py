"""A class sits an exam on a real `quizgen serve`, on loopback.

A request is timed from when it was due, so a slow server cannot hide by holding its clients back.
"""

import asyncio
import csv
import json
import math
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import quizgen
from benchmarks.measuring import report
from quizgen.online.controls import attendance, open_exam
from quizgen.store.database import open_store

STUDENTS = 300
SECONDS = 60
SAVE_EVERY = 5.0
TIMEOUT = 30.0
KILL_AFTER = (1.3, 0.7, 2.1)  # seconds from the first acknowledgement, one for each kill
QUESTIONS = 8
LABELS = [f"Q{number}{letter}" for number in range(1, QUESTIONS + 1) for letter in "abc"]
FAILURES = (OSError, EOFError, TimeoutError)


@dataclass
class Student:
    """One browser, with one connection that is kept alive."""

    code: str
    port: int
    path: str
    acknowledged: dict[str, str] = field(default_factory=dict)
    in_flight: dict[str, str] = field(default_factory=dict)
    streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def request(self, method: str, suffix: str, body: bytes = b"") -> bytes:
        async with asyncio.timeout(TIMEOUT):
            self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
            reader, writer = self.streams
            kind = "application/json" if body else "application/x-www-form-urlencoded"
            head = (
                f"{method} {self.path}{suffix} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
                f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
            )
            writer.write(head.encode() + body)
            reply = await reader.readuntil(b"\r\n\r\n")
            length = int(reply.lower().partition(b"content-length:")[2].split()[0])
            content = await reader.readexactly(length)
        if not reply.startswith(b"HTTP/1.1 200"):
            raise ConnectionError(reply.split(b"\r\n")[0].decode())
        return content

    async def save(self) -> None:
        label, text = random.choice(LABELS), f"{random.randrange(1, 10**6)}/1000003"
        self.in_flight = {label: text}
        stamp = time.time_ns() // 1_000_000
        reply = await self.request(
            "POST", "/answers", json.dumps({label: {"text": text, "stamp": stamp}}).encode()
        )
        if json.loads(reply)["answers"][label]["text"] != text:
            raise ConnectionError("a save was not taken")
        self.acknowledged[label], self.in_flight = text, {}

    async def do(self, action: str) -> None:
        if action == "save":
            await self.save()
        else:
            await self.request(*{"open": ("GET", ""), "hand_in": ("POST", "/hand-in")}[action])

    def hang_up(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None


def make_exam(root: Path, name: str, students: int) -> Path:
    exam_file = root / f"{name}.toml"
    questions = '[[questions]]\nid = "f1-score"\n[[questions]]\nid = "softmax-probabilities"\n'
    exam_file.write_text(f'title = "Benchmark"\n{questions * (QUESTIONS // 2)}', encoding="utf-8")
    return quizgen.generate(exam_file, root / name, copies=students, seed=1, formats=()).folder


@contextmanager
def serving(folder: Path) -> Iterator[tuple["subprocess.Popen[bytes]", list[Student]]]:
    command = [sys.executable, "-m", "quizgen", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline(), "the server did not start"
            with (folder / "links.csv").open(encoding="utf-8-sig", newline="") as links:
                rows = [(row["sheet"], urlsplit(row["link"])) for row in csv.DictReader(links)]
            with open_store(folder) as store:
                open_exam(store)
            yield server, [Student(code, link.port or 0, link.path) for code, link in rows]
        finally:
            server.terminate()


def lost_answers(folder: Path, students: list[Student]) -> int:
    """By what `quizgen grade` sees. A save that was cut off may or may not have been stored."""
    typed = {(x.sheet, part.label): part.typed for x in quizgen.grade(folder).students for part in x.parts}
    return sum(
        typed.get((student.code, label)) not in (text, student.in_flight.get(label, text))
        for student in students
        for label, text in student.acknowledged.items()
    )


async def sit(students: list[Student], seconds: float) -> tuple[dict[str, list[float]], list[str]]:
    timings: dict[str, list[float]] = defaultdict(list)
    errors: list[str] = []
    rounds, start = max(round(seconds / SAVE_EVERY), 1), time.monotonic()
    arriving = 2 * SAVE_EVERY

    async def one(student: Student) -> None:
        arrives, phase = random.uniform(0, arriving), random.uniform(0, SAVE_EVERY)
        saves = [("save", arriving + phase + SAVE_EVERY * turn) for turn in range(rounds)]
        for action, due in [("open", arrives), *saves, ("hand_in", arriving + SAVE_EVERY * rounds)]:
            await asyncio.sleep(start + due - time.monotonic())
            try:
                await student.do(action)
            except FAILURES as error:
                errors.append(f"{action}: {error!r}")
                student.hang_up()
            timings[action].append(1000 * (time.monotonic() - start - due))

    await asyncio.gather(*map(one, students))
    for student in students:
        student.hang_up()
    return timings, errors


def percentile_95(times: list[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def load(folder: Path) -> None:
    """Each student opens their sheet and saves an answer every few seconds. Then all hand in at once."""
    with serving(folder) as (_, students):
        timings, errors = asyncio.run(sit(students, SECONDS))
    with open_store(folder) as store:
        missing = sum(row.seat.handed_in is None for row in attendance(store))
    every = [x for each in timings.values() for x in each]
    report(f"serve, {len(every):,} requests, 95th percentile", percentile_95(every), "ms")
    for action, times in timings.items():
        report(f"  Of the {len(times):,} to {action.replace('_', ' ')}", percentile_95(times), "ms")
    report(f"  Errors {errors[:1] or ''}", len(errors), "requests")
    report("  Lost", lost_answers(folder, students) + missing, "answers")


async def save_until_killed(
    server: "subprocess.Popen[bytes]", students: list[Student], after: float
) -> Counter[str]:
    counts: Counter[str] = Counter()
    under_way = asyncio.Event()

    async def one(student: Student) -> None:
        try:
            while server.returncode is None:
                await student.save()
                counts["saved"] += 1
                under_way.set()
                await asyncio.sleep(0.002)  # so that no two of its stamps are equal
        except FAILURES:
            counts["errors" if server.returncode is None else "cut_off"] += 1
            under_way.set()
        student.hang_up()

    async def kill() -> None:
        await under_way.wait()
        await asyncio.sleep(after)
        server.kill()
        server.wait()

    await asyncio.gather(kill(), *map(one, students))
    return counts


def kill(folder: Path) -> None:
    """The class saves as fast as it can, and the server is killed in the middle of it."""
    counts: Counter[str] = Counter()
    for after in KILL_AFTER:
        with serving(folder) as (server, students):
            counts += asyncio.run(save_until_killed(server, students, after))
        with serving(folder):
            counts["lost"] += lost_answers(folder, students)
    report(f"serve, killed {len(KILL_AFTER)} times: acknowledged", counts["saved"], "saves")
    report("  Cut off by a kill", counts["cut_off"], "saves")
    report("  Errors before a kill", counts["errors"], "requests")
    report("  Acknowledged and then lost", counts["lost"], "answers")


def serve(scratch: Path) -> None:
    random.seed(1)
    load(make_exam(scratch, "load", STUDENTS))
    kill(make_exam(scratch, "kill", STUDENTS))

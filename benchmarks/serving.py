"""A class sits an exam on a real `quizgen serve`, on loopback.

    python benchmarks/serving.py [--students 300] [--seconds 60] [--only load|kill]

load  Each student opens their sheet, saves an answer every 5 seconds, and then all hand in at one instant.
      The target is no error, and 95% of the requests answered within 200 ms. That is of all requests:
      the hand-ins queue behind one another and weigh more in a short run, so they are also shown apart.
kill  The class saves as fast as it can, and the server is killed in the middle of it and started again.
      The target is that no acknowledged answer is lost.

A request is timed from when it was due, so a slow server cannot hide by holding its clients back.
Prints JSON, and exits with 1 if a target is missed.
"""

import argparse
import asyncio
import csv
import json
import math
import os
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import quizgen
from quizgen.operations.online.controls import attendance, open_exam
from quizgen.store.database import open_store

SAVE_EVERY = 5.0
TARGET_MS = 200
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


def summary(times: list[float]) -> dict[str, float]:
    ordered = sorted(times)
    shares = {"median_ms": 0.5, "p95_ms": 0.95, "slowest_ms": 1}
    return {
        "requests": len(times),
        **{name: round(ordered[math.ceil(share * len(times)) - 1], 1) for name, share in shares.items()},
        "percent_under_target": round(100 * sum(each < TARGET_MS for each in times) / len(times), 1),
    }


def load(folder: Path, seconds: float) -> dict[str, object]:
    with serving(folder) as (_, students):
        before = os.times()
        timings, errors = asyncio.run(sit(students, seconds))
    after = os.times()
    with open_store(folder) as store:
        missing = sum(row.seat.handed_in is None for row in attendance(store))
    lost, overall = lost_answers(folder, students), summary([x for each in timings.values() for x in each])
    return {
        "all": overall,
        **{action: summary(times) for action, times in timings.items()},
        "errors": len(errors),
        "first_errors": errors[:3],
        "lost_answers": lost,
        "not_handed_in": missing,
        "server_cpu_seconds": round(sum(after[2:4]) - sum(before[2:4]), 1),
        "met": not (errors or lost or missing) and overall["p95_ms"] < TARGET_MS,
    }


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


def kill(folder: Path) -> dict[str, object]:
    rounds, lost = [], 0
    for after in KILL_AFTER:
        with serving(folder) as (server, students):
            rounds.append(asyncio.run(save_until_killed(server, students, after)))
        with serving(folder):
            lost += lost_answers(folder, students)
    saved, errors = [each["saved"] for each in rounds], sum(each["errors"] for each in rounds)
    return {
        "acknowledged_before_each_kill": saved,
        "cut_off_by_each_kill": [each["cut_off"] for each in rounds],
        "errors_before_the_kills": errors,
        "lost_answers": lost,
        "met": all(saved) and not (errors or lost),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60, help="how long the class saves answers")
    parser.add_argument("--only", choices=["load", "kill"])
    options = parser.parse_args()
    random.seed(1)
    results = {}
    with TemporaryDirectory() as root:
        if options.only != "kill":
            results["load"] = load(make_exam(Path(root), "load", options.students), options.seconds)
        if options.only != "load":
            results["kill"] = kill(make_exam(Path(root), "kill", options.students))
    busy = round(os.getloadavg()[0], 2) if hasattr(os, "getloadavg") else None
    print(
        json.dumps(
            {"students": options.students, "cores": os.cpu_count(), "load_average": busy, **results}, indent=2
        )
    )
    return 0 if all(each["met"] for each in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

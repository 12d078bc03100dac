"""Times whole quizgen processes, and prints the figures."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, worker processes included (which Windows does not report)
    memory: float  # MB, of the largest process


def quizgen(*arguments: object, watch_memory: bool = False, check: bool = True) -> Cost:
    command = [sys.executable, "-m", "quizgen", *map(str, arguments)]
    before, started, peak = os.times(), time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, *(member.memory_info().rss for member in (parent, *parent.children())))
            time.sleep(_POLL_SECONDS)
    if check and process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.perf_counter() - started, cpu, peak / 2**20)


def generate(out: Path, students: int, formats: str, jobs: int = 1, watch_memory: bool = False) -> Cost:
    """Times the eight-question sheet: the four headline questions, twice each."""
    settings = ("--questions", 8, "--copies", students, "--seed", "benchmark", "--format", formats)
    return quizgen("generate", *settings, "--jobs", jobs, "-o", out, watch_memory=watch_memory)


def report(what: str, value: float, unit: str) -> None:
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"{what:<52}{figure:>9} {unit}", flush=True)

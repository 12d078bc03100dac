"""Grading beside its peers, and how the whole job grows with the class."""

import csv
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.measuring import Cost, generate, quizgen, report
from quizgen.kinds import KINDS
from quizgen.model.question import Part
from quizgen.model.sheet import Key
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets

STUDENTS = 2_000
_PEER_ANSWERS = {"sympify": 5_000, "math-verify": 1_000}  # the first of the class's, as the peers are slow

Pair = tuple[str, str]  # what was typed, and the key


def _typed(part: Part, key: Key, rng: random.Random) -> str:
    """A fifth wrong (half of those named mistakes), a fifth exact, and the rest rounded decimals."""
    style = rng.random()
    (number,) = key.answer.numbers
    if style < 0.1:
        (number,) = rng.choice(list(key.mistakes.values())).numbers
    elif style < 0.2:
        return (
            str(rng.randrange(40, 60))
            if not KINDS[part.kind].is_rounded
            else f"{(number + rng.uniform(0.05, 0.9)) % 1:.3f}"
        )
    elif style < 0.4:
        return key.answer.exact
    return f"{float(number):g}" if not KINDS[part.kind].is_rounded else f"{float(number):.3f}"


def _answer(folder: Path) -> list[Pair]:
    rng, pairs = random.Random(1), []
    with open_store(folder) as store, (folder / "typed.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for position, sheet in enumerate(all_sheets(store)):
            if not position:
                writer.writerow(["sheet", *(label for label, _, _ in sheet.parts())])
            row = [(_typed(part, key, rng), key.answer.exact) for _, part, key in sheet.parts()]
            writer.writerow([sheet.code, *(typed for typed, _ in row)])
            pairs += row
    return pairs


def _with_sympify() -> Callable[[str, str], object]:
    import sympy

    def value(text: str) -> float:
        return float(sympy.sympify(text, {"e": sympy.E}))  # safe only because this file wrote the text

    return lambda typed, key: abs(value(typed) - value(key)) <= 0.001


def _with_math_verify() -> Callable[[str, str], object]:
    from math_verify import parse, verify

    return lambda typed, key: verify(parse(f"${key}$"), parse(f"${typed}$"), float_rounding=3)


def _rate(mark: Callable[[str, str], object], pairs: Sequence[Pair]) -> float:
    mark("1", "1")  # so that imports are not charged to the peer
    started = time.process_time()
    for pair in pairs:
        mark(*pair)
    return len(pairs) / (time.process_time() - started)


def grade(scratch: Path) -> None:
    folder = scratch / "grade"
    generate(folder, STUDENTS, "md", jobs=2)
    pairs = _answer(folder)
    rate = len(pairs) / quizgen("grade", folder, folder / "typed.csv").cpu
    report(f"grade, whole process, {len(pairs):,} answers", rate, "a CPU-s")
    for name, mark in (("sympify", _with_sympify()), ("math-verify", _with_math_verify())):
        peer = _rate(mark, pairs[: _PEER_ANSWERS[name]])
        report(f"  {name}", peer, "a CPU-s")
        report(f"  quizgen over {name}", rate / peer, "times")


def scale(scratch: Path, formats: str = "md") -> None:
    costs: dict[str, list[Cost]] = {f"generate ({formats})": [], "grade": [], "report": []}
    for students in (1_000, 10_000):
        folder = scratch / f"scale-{formats}-{students}"
        costs[f"generate ({formats})"].append(generate(folder, students, formats, jobs=2, watch_memory=True))
        _answer(folder)
        costs["grade"].append(quizgen("grade", folder, folder / "typed.csv", watch_memory=True))
        costs["report"].append(quizgen("report", folder, watch_memory=True))
    for name, (small, large) in costs.items():
        report(f"{name}: CPU for 10,000 students", large.cpu, "s")
        report("  Over that for 1,000", large.cpu / small.cpu, "times")
        report("  Memory of the largest process", large.memory, "MB")

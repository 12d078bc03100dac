"""How often `copying` finds a copier, and names an honest student, in simulated classes."""

import csv
import math
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from benchmarks.measuring import quizgen, report
from quizgen.api.generate import generate
from quizgen.formula.values import FormulaError
from quizgen.kinds import KINDS
from quizgen.marking.follow_through import parents, supposing
from quizgen.marking.mark import mark_sheet
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import Key, Sheet, SheetQuestion
from quizgen.model.submission import Response
from quizgen.reviewing.copying import find_copying
from quizgen.reviewing.fitting import Keys, keys_of
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets

SHEETS = 2_000
CLASSES = {30: 200, 200: 200, 2_000: 40}  # of each size, with copiers and as many again without
COPIERS = 0.02
_SKILLS = (0.5, 0.7, 0.8, 0.9, 0.95)  # the share of steps done right


@dataclass(frozen=True, slots=True)
class Attempt:
    """One question, answered and marked."""

    question: SheetQuestion
    parts: tuple[PartResult, ...]
    keys: Keys


def _marked(question: SheetQuestion, typed: Sequence[str]) -> Attempt:
    sheet = Sheet("", None, (question,))
    responses = {x: Response(x, text) for (x, _, _), text in zip(question.parts(), typed, strict=True)}
    return Attempt(question, mark_sheet(sheet, responses).parts, keys_of(sheet))


def _written(number: float, part: Part, rng: random.Random) -> str:
    if not KINDS[part.kind].is_rounded:
        return f"{number:g}"
    styles = (f"{number:.3f}", f"{number:.2f}", f"{number:.4f}", f"{math.trunc(number * 1000) / 1000:.3f}")
    return rng.choices((*styles, f"{number:.1%}"), (70, 10, 10, 5, 5))[0]


def _mistyped(text: str, rng: random.Random) -> str:
    at = rng.choice([digit.start() for digit in re.finditer(r"\d", text)][-3:])
    return f"{text[:at]}{(int(text[at]) + rng.randrange(1, 10)) % 10}{text[at + 1 :]}"


def _honest(question: SheetQuestion, skill: float, rng: random.Random) -> Iterator[str]:
    """Of slips, half are named mistakes, a fifth typos, a fifth guesses and a tenth blanks."""
    variant = question.variant
    slips: dict[str, tuple[Part, Key, tuple[Fraction, ...]]] = {}
    for _, part, key in question.parts():
        answer, slip = key.answer, rng.random() if rng.random() > skill else None
        if slip is not None and slip < 0.5 and key.mistakes:
            answer = rng.choice(list(key.mistakes.values()))
        elif part.answer and slips.keys() & parents(variant.question)[part.name]:
            with suppress(FormulaError):
                scope = supposing(variant.question.scope(variant.values), list(slips.values()))
                answer = KINDS[part.kind].answer(part.answer, part, scope) or answer
        text = _written(float(answer.numbers[0]), part, rng)
        if slip is not None and slip >= 0.9:
            text = ""
        elif slip is not None and slip >= 0.7:
            guess = rng.choice((0.5, round(rng.random(), 1), round(rng.random(), 2), round(rng.random(), 3)))
            text = str(guess if KINDS[part.kind].is_rounded else rng.randrange(1, 40))
        elif slip is not None and slip >= 0.5:
            text = _mistyped(text, rng)
        if text and (slip is not None or answer is not key.answer):
            slips[part.name] = (part, key, (_value(text),))
        yield text


def _value(text: str) -> Fraction:
    return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)


def _copied(own: Attempt, source: Attempt, rng: random.Random) -> Attempt:
    """The source's answers, slips and all. A third are rounded afresh, and one in fifty is mistyped."""
    typed = []
    for part, seen in zip(own.question.variant.question.parts, source.parts, strict=True):
        text = seen.typed
        if text and rng.random() < 1 / 3:
            text = _written(float(_value(text)), part, rng)
        typed.append(_mistyped(text, rng) if text and rng.random() < 0.02 else text)
    return _marked(own.question, typed)


def attempts_at(sheets: Sequence[Sheet], rng: random.Random) -> list[list[list[Attempt]]]:
    """Returns honest attempts by skill and question."""
    return [
        [
            [_marked(x, list(_honest(x, skill, rng))) for x in questions]
            for questions in zip(*(sheet.questions for sheet in sheets[at :: len(_SKILLS)]), strict=True)
        ]
        for at, skill in enumerate(_SKILLS)
    ]


def deal(
    attempts: list[list[list[Attempt]]], size: int, copiers: int, rng: random.Random
) -> tuple[list[list[Attempt]], dict[int, int]]:
    """Returns a class, dealt afresh among students of like skill, and the source of each copier."""
    students = [
        list(student)
        for questions in attempts
        for student in zip(*(rng.sample(x, size // len(attempts)) for x in questions), strict=True)
    ]
    rng.shuffle(students)
    order = rng.sample(range(size), size)
    sources = {at: rng.choice(order[copiers:]) for at in order[:copiers]}
    for at, source in sources.items():
        answered = [q for q, x in enumerate(students[source]) if any(part.typed for part in x.parts)]
        for q in rng.sample(answered, 2):
            students[at][q] = _copied(students[at][q], students[source][q], rng)
    return students, sources


def named(exam: Exam, students: list[list[Attempt]]) -> dict[int, int]:
    blank = SheetResult("", None, (), Fraction(0), Fraction(0), 0)
    results = [
        replace(blank, sheet=str(at), parts=tuple(part for x in student for part in x.parts))
        for at, student in enumerate(students)
    ]
    keys = [{label: key for x in student for label, key in x.keys.items()} for student in students]
    return {int(x.sheet): int(x.source_sheet) for x in find_copying(exam, results, keys)}


def accuracy(
    exam: Exam, attempts: list[list[list[Attempt]]], size: int, classes: int, rng: random.Random
) -> None:
    copiers = math.ceil(COPIERS * size)
    found = wrong_source = beside_copiers = alone = 0
    for _ in range(classes):
        students, sources = deal(attempts, size, copiers, rng)
        pairs = named(exam, students)
        found += len(pairs.items() & sources.items())
        wrong_source += sum(at in sources and sources[at] != source for at, source in pairs.items())
        beside_copiers += bool(pairs.keys() - sources.keys())
        alone += bool(named(exam, deal(attempts, size, 0, rng)[0]))
    report(f"copying, {size:,} students: found, with the source", 100 * found / (copiers * classes), "%")
    report("  Found with another source", 100 * wrong_source / (copiers * classes), "%")
    report("  Classes that name an honest student", beside_copiers, f"of {classes}")
    report("  The same, where nobody copied", alone, f"of {classes}")


def copying(scratch: Path, seed: str = "final") -> None:
    rng = random.Random(seed)
    folder = generate(out=scratch / "copying", questions=8, copies=SHEETS, seed=seed, formats=()).folder
    with open_store(folder) as store:
        exam, sheets = store.exam, list(all_sheets(store))
    attempts = attempts_at(sheets, rng)
    for size, classes in CLASSES.items():
        accuracy(exam, attempts, size, classes, random.Random(f"{seed} {size}"))
    with (folder / "typed.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sheet", *(label for label, _, _ in sheets[0].parts())])
        for at, sheet in enumerate(sheets):
            band, row = attempts[at % len(_SKILLS)], at // len(_SKILLS)
            writer.writerow([sheet.code, *(part.typed for x in band for part in x[row].parts)])
    grading = quizgen("grade", folder, folder / "typed.csv").cpu
    report("copying's CPU over grade's", quizgen("copying", folder).cpu / grading, "times")

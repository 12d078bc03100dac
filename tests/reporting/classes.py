"""Invented exams and classes, built straight from the data model."""

from fractions import Fraction
from string import ascii_lowercase

import numpy as np

from quizgen.model.exam import Entry, Exam, Paper, Student
from quizgen.model.question import Part, Question, Source, Text, Tolerance
from quizgen.model.results import Item, PartResult, SheetResult

PENDING, BLANK, DROPPED = "pending", "blank", "dropped"


def blank_of(kind, /, **given):
    """A dataclass with only the fields that the statistics read."""
    return kind(**{name: given.get(name) for name in kind.__dataclass_fields__})


def question(name, marks=(1,), topic="topic", title=None):
    parts = tuple(
        blank_of(
            Part, kind="number", name=letter, marks=Fraction(worth), ask=Text("", ""), tolerance=Tolerance()
        )
        for letter, worth in zip(ascii_lowercase, marks, strict=False)
    )
    return blank_of(Question, source=Source(name, "", "", {}), title=title or name, topic=topic, parts=parts)


def exam_of(*entries, title="Test", **settings):
    entries = tuple(entry if isinstance(entry, Entry) else Entry((entry,)) for entry in entries)
    return Exam(Paper(title), entries, **settings)


def answer(label, item, out_of, given):
    """`given` is a mark, the name of a mistake, PENDING, BLANK or DROPPED."""
    if given == PENDING:
        return PartResult(label, item, "1 or 2", None, "review", None, out_of)
    if given == BLANK:
        return PartResult(label, item, "", None, "blank", Fraction(0), out_of)
    if given == DROPPED:
        return PartResult(label, item, "1", "1", "wrong", Fraction(0), Fraction(0), "on_dropped_part")
    if isinstance(given, str):
        return PartResult(label, item, "2", "2", "wrong", Fraction(0), out_of, given)
    verdict = "correct" if given == out_of else "partial" if given else "wrong"
    return PartResult(label, item, "3", "3", verdict, Fraction(given), out_of)


def result_of(code, parts):
    total = sum((part.marks or 0 for part in parts), Fraction(0))
    out_of = sum((part.out_of for part in parts), Fraction(0))
    pending = sum(part.marks is None for part in parts)
    return SheetResult(code, Student(f"id-{code}", f"Name {code}"), tuple(parts), total, out_of, pending)


def sheet(code, questions):
    """`questions` holds (entry, question, what was given for each part), in the sheet's order."""
    parts = [
        answer(f"Q{number}{part.name}", Item(entry, asked.id, part.name), part.marks, given)
        for number, (entry, asked, answers) in enumerate(questions, 1)
        for part, given in zip(asked.parts, answers, strict=True)
    ]
    return result_of(code, parts)


def results_of(exam, rows):
    """A class that was set the first question of each entry, from a row of answers for each student."""
    results = []
    for number, row in enumerate(rows):
        given = iter(row.tolist() if isinstance(row, np.ndarray) else row)
        asked = [(position, entry.questions[0]) for position, entry in enumerate(exam.entries)]
        results.append(
            sheet(f"S{number}", [(at, posed, [next(given) for _ in posed.parts]) for at, posed in asked])
        )
    return results


def absent(code="ABSENT"):
    return SheetResult(code, None, (), None, Fraction(10), 0)


def simulate(random, students, questions=8, parts=3, difficulty=None):
    """Each student's chance on each part, by a two-parameter logistic model.

    A student has a knack for each question as well as an ability, so its parts are not independent.
    """
    count = questions * parts
    ability = random.normal(size=(students, 1))
    knack = np.repeat(random.normal(scale=0.8, size=(students, questions)), parts, axis=1)
    if difficulty is None:
        difficulty = random.normal(-0.6, 1.0, size=count)
    return 1 / (1 + np.exp(-random.lognormal(0.2, 0.3, size=count) * (ability + knack - difficulty)))


def toss(random, chances):
    return (random.random(chances.shape) < chances).astype(int)


def plain_exam(questions=8, parts=3, **settings):
    asked = (question(f"q{number}", [1] * parts, f"topic-{number % 4}") for number in range(questions))
    return exam_of(*asked, **settings)

"""Whatever happens to an exam, in any order, its recorded marks are those of a fresh marking."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

import quizgen
from quizgen.api.regrade import run_regrade
from quizgen.api.review import history, override, regrades
from quizgen.classfiles.marks import marks_csv
from quizgen.marking.mark import mark_sheet
from quizgen.online.controls import open_exam
from quizgen.online.links import publish
from quizgen.online.storage import Typed, all_seats
from quizgen.online.student_actions import save
from quizgen.online.writer import AnswerWriter
from quizgen.reviewing.proposals import Request
from quizgen.store.database import open_store
from quizgen.store.marks import mark_class, stored_answers, stored_overrides
from quizgen.store.recording import outdated_codes
from quizgen.store.sheets import all_sheets
from quizgen.support.errors import QuizgenError
from tests.reviewing.course import PINNED, Course, write_rows

EXAM = Path("e")
STUDENTS = ("s1", "s2", "s3", "s4")
LABELS = ("Q1a", "Q1b", "Q1c", "Q2a", "Q2b")
ANSWERS = ("0.25", "0.26", "25", "26", "1/3", "33.333", "0.2 or 0.3", "A", "-", "")
REGRADES = (
    Request(tolerance="0.02"),
    Request(("Q1a",), credit=True),
    Request(("Q2b",), drop=True),
    Request(("Q2a",), accept="1/3"),
    Request(grades="A=30,F=0"),
    Request(remark=True),
)


def recorded():
    with open_store(EXAM, verify=False) as store:
        assert not outdated_codes(store)
        return list(mark_class(store))


def fresh():
    with open_store(EXAM) as store, store.transaction(write=False):
        return [
            mark_sheet(x, stored_answers(store, x.code), stored_overrides(store, x.code))
            for x in all_sheets(store)
        ]


def import_a_file(rng):
    labels = rng.sample(LABELS, 3)
    rows = [{"student": who} | {x: rng.choice(ANSWERS) for x in labels} for who in rng.sample(STUDENTS, 2)]
    write_rows(name := f"tutor{rng.randrange(3)}.csv", rows)
    return quizgen.grade(EXAM, name).imports[0].number


def import_and_undo(rng):
    before = recorded()
    if number := import_a_file(rng):
        assert recorded() == fresh()
        quizgen.undo_import(EXAM, number)
    assert recorded() == before


def undo_any_import(rng):
    if standing := [x.number for x in quizgen.imports(EXAM) if not x.undone]:
        quizgen.undo_import(EXAM, rng.choice(standing))


def save_online(rng):
    with AnswerWriter(EXAM) as writer:
        seat = rng.choice(list(writer.run(all_seats).values()))
        typed = {rng.choice(LABELS): Typed(rng.choice(ANSWERS), rng.randrange(1000))}
        assert writer.run(lambda store: save(store, seat.secret, typed)).state == "open"


def set_a_mark(rng):
    with suppress(QuizgenError):  # the part was dropped, or there is nothing to withdraw
        override(EXAM, rng.choice(STUDENTS), rng.choice(LABELS), rng.choice(("0", "1/2", "1", None)), "Seen")


def change_the_rules(rng):
    made = regrades(EXAM)
    standing = [x.number for x in made if not x.undoes and x.number not in {y.undoes for y in made}]
    run_regrade(EXAM, rng.choice([*REGRADES, *(Request(undo=number) for number in standing)]), apply=True)


@pytest.mark.parametrize("seed", range(4))
def test_recorded_marks_equal_a_fresh_marking(run, seed):
    Course(run, PINNED * 2)
    with open_store(EXAM) as store:
        publish(store, "http://localhost")
        open_exam(store)
    rng = random.Random(seed)
    steps = [import_a_file, import_and_undo, undo_any_import, save_online, set_a_mark, change_the_rules] * 5
    rng.shuffle(steps)
    for step in steps:
        step(rng)
        results = fresh()
        assert recorded() == results, step.__name__
        if step in (import_a_file, change_the_rules):
            with open_store(EXAM) as store:
                assert (EXAM / "results/marks.csv").read_bytes() == marks_csv(results, store.exam)
    assert sum(not result.absent for result in results) > 2
    for result in results:
        events = history(EXAM, result.sheet).events
        assert not events or events[-1].after == result

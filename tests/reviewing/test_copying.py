import csv
import itertools
import json
import random
from fractions import Fraction

import pytest

import quizgen
from quizgen.documents.options import PrintOptions
from quizgen.kinds import KINDS
from quizgen.marking.mark import mark_sheet
from quizgen.model.submission import Response
from quizgen.reviewing.copying import _Clue, _coincidences, chance_text, find_copying
from quizgen.reviewing.fitting import Fit, keys_of
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets
from quizgen.web import server
from tests.web.hall import Hall, words

SIZE = 40
TWO = ("confusion-metrics", "softmax-probabilities")
EXAM = """title = "Midterm"
shuffle = true
questions = [
    { id = "confusion-metrics" },
    { id = "softmax-probabilities" },
    { id = "f1-score", set = { tp = 27, fn = 18, fp = 3, tn = 52 } },
    { id = "roc-points" },
    { topic = "cross-entropy", count = 1, marks = 4 },
]
"""


class Course:
    """A class that has every answer right, until a test changes some."""

    def __init__(self, folder):
        self.folder = folder
        with open_store(folder) as store:
            self.exam, self.sheets = store.exam, list(all_sheets(store))
        self.typed = [
            {label: KINDS[part.kind].simulated(key.answer, part, 5) for label, part, key in sheet.parts()}
            for sheet in self.sheets
        ]

    def labels(self, student, *ids):
        questions = {x.variant.question.id: x for x in self.sheets[student].questions}
        return [label for id in ids for label, _, _ in questions[id].parts()]

    def copy(self, student, source, *ids, written=str):
        for mine, theirs in zip(self.labels(student, *ids), self.labels(source, *ids), strict=True):
            self.typed[student][mine] = written(self.typed[source][theirs])

    def write(self, student, id, *texts):
        self.typed[student].update(zip(self.labels(student, id), texts, strict=False))

    def pairs(self):
        results = [
            mark_sheet(sheet, {label: Response(label, text) for label, text in typed.items()})
            for sheet, typed in zip(self.sheets, self.typed, strict=True)
        ]
        found = find_copying(self.exam, results, list(map(keys_of, self.sheets)))
        return {(int(x.student.id[1:]), int(x.source.id[1:])) for x in found}

    def grade(self):
        labels = sorted({label for typed in self.typed for label in typed})
        with (self.folder / "typed.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["student", *labels])
            writer.writeheader()
            writer.writerows({"student": f"s{at}", **typed} for at, typed in enumerate(self.typed))
        return quizgen.grade(self.folder, self.folder / "typed.csv")


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copying")
    (folder / "exam.toml").write_text(EXAM, encoding="utf-8")
    rows = "".join(f"s{at},<i>Name</i> {at}\n" for at in range(SIZE))
    (folder / "roster.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
    made = quizgen.generate(
        folder / "exam.toml", folder / "exam", roster=folder / "roster.csv", seed=1, formats=()
    )
    return (made.folder / "exam.db").read_bytes()


@pytest.fixture
def course(issued, tmp_path):
    (tmp_path / "exam.db").write_bytes(issued)
    return Course(tmp_path)


@pytest.mark.parametrize(
    "written", [str, lambda x: f"{float(x):.2f}", lambda x: f"{float(x):.1%}", lambda x: str(Fraction(x))]
)
def test_two_copied_questions_are_found_however_they_are_written(course, written):
    course.copy(3, 7, *TWO, written=written)
    assert course.pairs() == {(3, 7)}


def test_one_question_is_not_enough(course):
    course.copy(3, 7, TWO[0])
    assert course.pairs() == set()


def test_lists_are_compared(course):
    course.copy(3, 7, TWO[0], "roc-points")
    assert course.pairs() == {(3, 7)}


def test_a_source_is_not_named_for_the_slips_that_were_copied(course):
    course.write(7, TWO[1], "0.111", "0.232", "0.913")
    course.copy(3, 7, *TWO)
    assert course.pairs() == {(3, 7)}


def test_the_keys_of_an_absent_student_count(course):
    course.copy(3, 7, *TWO)
    course.typed[7] = {}
    assert course.pairs() == {(3, 7)}


def test_many_copiers_do_not_hide_each_other(course):
    for student in range(6):
        course.copy(student, student + 10, *TWO)
    assert course.pairs() == {(student, student + 10) for student in range(6)}


def test_swapped_sheets_show_both_ways(course):
    before = course.typed[3].copy()
    course.copy(3, 7, *TWO)
    course.typed[7].update(zip(course.labels(7, *TWO), map(before.get, course.labels(3, *TWO)), strict=True))
    assert course.pairs() == {(3, 7), (7, 3)}


def test_the_same_guesses_and_the_same_error_on_shared_numbers_are_no_evidence(course):
    for student in (3, 7):
        course.typed[student] = dict.fromkeys(course.typed[student], "0.5")
        course.write(student, "f1-score", "0.123", "0.456", "0.789")
    assert course.pairs() == set()


def test_the_chance_is_the_mean_over_every_deal():
    """Against a count of the sheets that fit both questions, over all orders of the second."""
    first, second = {0, 1}, {1, 2, 4}
    both = [
        sum(at in first and dealt in second for at, dealt in enumerate(order))
        for order in itertools.permutations(range(5))
    ]
    fit = Fit("", "whole", 1, 0, 0, 0b11111, (), ())
    clues = [[_Clue(fit, sum(1 << at for at in sheets), 10)] for sheets in (first, second)]
    assert _coincidences(clues) == {20: pytest.approx(sum(both) / len(both))}


def test_honest_students_who_misread_their_numbers_are_seldom_named(course):
    """The hardest honest case: whole questions that are right for numbers which another sheet has."""
    rng, right, named = random.Random(1), course.typed, 0
    for _ in range(10):
        course.typed = [typed.copy() for typed in right]
        for student, id in itertools.product(range(SIZE // 2), TWO):
            other = rng.randrange(SIZE // 2, SIZE)
            course.write(student, id, *map(right[other].get, course.labels(other, id)))
        named += bool(course.pairs())
    assert named <= 1


@pytest.mark.parametrize(
    ("chance", "text"), [(1 / 39, "1 in 39"), (1 / 1999, "1 in 1,900"), (1e-30, "under 1 in a million")]
)
def test_a_chance_in_words(chance, text):
    assert chance_text(chance) == text


def test_the_command_names_both_and_changes_nothing(course, run):
    assert json.loads(run("copying", course.folder, "--json").stdout) == []
    course.copy(3, 7, *TWO)
    course.grade()
    stored = (course.folder / "exam.db").read_bytes()
    (found,) = json.loads(run("copying", course.folder, "--json").stdout)
    assert dict(zip(found.pop("parts"), found.pop("source_parts"), strict=True)) == dict(
        zip(course.labels(3, *TWO), course.labels(7, *TWO), strict=True)
    )
    sheets = {"sheet": course.sheets[3].code, "source_sheet": course.sheets[7].code}
    assert found == {"student": "s3", "source": "s7", "chance": pytest.approx(1 / (SIZE - 1)), **sheets}
    assert "(s7)  1 in 39" in run("copying", course.folder).stdout
    assert (course.folder / "exam.db").read_bytes() == stored
    assert "copying" not in quizgen.report(course.folder).files[0].read_text(encoding="utf-8").lower()


def test_grade_gives_a_notice_with_no_names(course, run):
    assert not [x for x in course.grade().notices if "copying" in x.message]
    for student in range(4):
        course.copy(student, student + 10, *TWO)
    (notice,) = [x for x in course.grade().notices if "copying" in x.message]
    assert "Name" not in str(notice)
    assert notice.message in run("grade", course.folder).stderr


def test_the_desk_shows_both_sheets(course):
    course.copy(3, 7, *TWO)
    course.grade()
    path = f"/desk/copying/{course.sheets[3].code}"
    with (
        server.listening("127.0.0.1", 0, None) as place,
        server.exam(place, course.folder, PrintOptions(), print) as running,
    ):
        hall = Hall(course.folder, running, [])
        assert path in hall.teacher.get("/desk/copying").text
        page = hall.teacher.get(path)
        assert "<i>Name</i> 3 fit the sheet of <i>Name</i> 7 Chance of coincidence: 1 in 39" in words(page)
        assert page.text.count('class="side-by-side"') == 2
        assert hall.teacher.get(f"/desk/copying/{course.sheets[7].code}").status_code == 404
        assert {hall.students.get(x).status_code for x in (path, "/desk/copying")} == {403}

"""Takes every registered kind of part through every route. Two invented students sit the exam: one gives
only right answers, and one only wrong ones. A new kind needs a sample in kind_samples.py."""

import csv
import json
import re
import shutil
from contextlib import closing
from dataclasses import dataclass
from html import unescape
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

import quizgen
from quizgen.api.authoring import check
from quizgen.api.regrade import run_regrade
from quizgen.documents.options import PrintOptions
from quizgen.kinds import KINDS
from quizgen.lms.moodle.codes import variant_code
from quizgen.reviewing.proposals import Request
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets
from quizgen.web import server
from tests.kind_samples import SAMPLES, THROWAWAY
from tests.lms.canvas_rules import read_canvas
from tests.lms.moodle_rules import read_moodle
from tests.paper.simulator.devices import Capture, capture
from tests.paper.simulator.exams import export_pages
from tests.paper.simulator.pens import Hand
from tests.paper.simulator.students import fill_field
from tests.questions import question_text
from tests.web.hall import Hall

STUDENTS = ("right", "wrong")
UNMARKED = {(student, "written"): None for student in STUDENTS}  # until a person marks them
RELEASED = Path(__file__).parents[1] / "data" / "released-templates"


@dataclass(frozen=True)
class Given:
    """One student's answer to the question of one kind."""

    student: str
    kind: str
    sheet: str
    label: str
    variant: str  # its code in an LMS
    typed: str
    picks: list  # the positions of options


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    """The folder of an exam with a question named after each kind, the throwaway ones included."""
    root = tmp_path_factory.mktemp("kinds")
    (root / "bank").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        for name, kind in THROWAWAY.items():
            patch.setitem(KINDS, name, kind)
        for name in KINDS:
            assert name in SAMPLES, f"Give the kind '{name}' a sample in kind_samples.py."
            front = (
                '[draw]\na = "integer(101, 400)"\nb = "integer(501, 900)"\n'
                f'[parts.it]\nkind = "{name}"\nask = "Give the {name} now."\n{SAMPLES[name].table}'
            )
            text = question_text(front, "Take << a >> and << b >>.\n\n## Solution\n\nWorking.")
            (root / "bank" / f"{name}.md").write_text(text, encoding="utf-8")
        entries = "".join(f'[[questions]]\nid = "{name}"\n' for name in KINDS)
        (root / "exam.toml").write_text(f'title = "Kinds"\nbank = "bank"\n{entries}', encoding="utf-8")
        people = [(x, x.title(), f"{x}@example.edu") for x in STUDENTS]
        roster = save(root / "roster.csv", [("id", "name", "email"), *people])
        yield quizgen.generate(root / "exam.toml", root / "exam", roster=roster, seed=1, formats=()).folder


@pytest.fixture(scope="module")
def answers(issued):
    found = []
    with open_store(issued) as store:
        for sheet in all_sheets(store):
            for placed in sheet.questions:
                ((label, part, key),) = placed.parts()
                student, values = sheet.student.id, placed.variant.values
                typed = getattr(SAMPLES[part.kind], student)(values["a"], values["b"])
                picks = [at for at, option in enumerate(key.options) if option.text in typed]
                typed = ",".join("ABCD"[at] for at in picks) or typed
                code = variant_code(store.seed, placed)
                found.append(Given(student, part.kind, sheet.code, label, code, typed, picks))
    assert {(x.student, x.kind) for x in found} == {(x, kind) for x in STUDENTS for kind in KINDS}
    return found


@pytest.fixture
def folder(issued, tmp_path):
    return shutil.copytree(issued, tmp_path / "exam")


def marks(graded):
    assert not graded.problems
    return {(x.student.id, part.item.question): part.marks for x in graded.students for part in x.parts}


def fair_marks():
    return {(student, kind): int(student == "right") for student in STUDENTS for kind in KINDS} | UNMARKED


def grade_class_file(folder, answers):
    labels = [x.label for x in answers if x.student == "right"]
    rows = [[student, *(x.typed for x in answers if x.student == student)] for student in STUDENTS]
    return quizgen.grade(folder, save(folder.parent / "class.csv", [["student", *labels], *rows]))


def words_of(path):
    if path.suffix == ".pdf":
        with closing(pypdfium2.PdfDocument(path)) as document:
            text = " ".join(page.get_textpage().get_text_range() for page in document)
    else:
        text = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        text = unescape(re.sub(r"<[^>]+>", " ", text))
    return " ".join(text.replace("\\", "").split())


def documents(folder, format, name, **options):
    """Returns the right student's sheet and solutions."""
    out = folder.parent / name
    quizgen.export(folder, format, out, students=["right"], **options)
    return [next((out / x).glob(f"*.{format}")) for x in ("sheets", "solutions")]


def test_check(issued):
    checked = check(banks=[issued.parent / "bank"], draws=12)
    assert {x.id: (x.draws, x.faults) for x in checked} == dict.fromkeys(KINDS, (12, ()))


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_documents(folder, answers, format):
    sheet, solutions = map(words_of, documents(folder, format, "out"))
    for given in (x for x in answers if x.student == "right"):
        assert f"Give the {given.kind} now." in sheet
        shown = solutions.partition(f"Give the {given.kind} now.")[2].partition("Working")[0]
        for piece in re.findall(r"[\d.]+\d|[A-Za-z]{2,}|[A-D]", given.typed):
            assert piece.rstrip("0") in shown.replace(" ", ""), given
    assert re.search(r"Give the span now.*From (<|&lt;)here> #1.*Until.*Give the remark", sheet)


def test_keys_as_json(folder, answers):
    sheets = json.loads(quizgen.export(folder, "json").paths[0].read_text(encoding="utf-8"))["sheets"]
    parts = {(x["code"], y["id"]): y["parts"][0] for x in sheets for y in x["questions"]}
    assert all(parts[x.sheet, x.kind]["kind"] == x.kind for x in answers)
    rows = [[x["student"], *(y["parts"][0]["exact"] for y in x["questions"])] for x in sheets]
    labels = [y["parts"][0]["label"] for y in sheets[0]["questions"]]
    graded = quizgen.grade(folder, save(folder.parent / "keys.csv", [["student", *labels], *rows]))
    assert {mark for (_, kind), mark in marks(graded).items() if kind != "written"} == {1}


def test_class_file_feedback_and_report(folder, answers):
    assert marks(grade_class_file(folder, answers)) == fair_marks()
    quizgen.feedback(folder, formats=["md"])
    for student, total in zip(STUDENTS, (len(KINDS) - 1, 0), strict=True):
        code = next(x.sheet for x in answers if x.student == student)
        text = words_of(folder / "results" / "feedback" / f"{code}.md")
        assert f"Your result: {total} out of {len(KINDS)}" in text
    quizgen.report(folder)
    report = words_of(folder / "results" / "report.html")
    assert all(f"Give the {kind} now. Correct: 1 Wrong: 1" in report for kind in KINDS if kind != "written")


@pytest.mark.parametrize("templates", [None, RELEASED], ids=["built-in", "released"])
def test_browser(folder, answers, templates):
    with (
        server.listening("127.0.0.1", 0, None) as place,
        server.exam(place, folder, PrintOptions(templates), print) as running,
    ):
        hall = Hall(folder, running, [])
        hall.desk("open")
        for student in STUDENTS:
            own = [x for x in answers if x.student == student]
            assert hall.save(student, **{x.label: x.typed for x in own}).status_code == 200
            page = hall.look(student).text
            for given in own:
                if given.picks:
                    inputs = re.findall(rf'type="(\w+)" name="{given.label}" value="(\w)" checked', page)
                    assert ",".join(letter for _, letter in inputs) == given.typed
                    assert inputs[0][0] == ("checkbox" if given.kind == "multiple" else "radio")
                else:
                    box = r"[^>]*>\n" if given.kind in ("remark", "written") and not templates else ' value="'
                    assert re.search(rf'name="{given.label}"{box}{re.escape(given.typed)}["<]', page), given
            hall.hand_in(student)
    assert marks(quizgen.grade(folder)) == fair_marks()


def test_answer_sheet(folder, answers):
    random, photographs, expected = np.random.default_rng(0), [], fair_marks()
    for page in export_pages(folder, folder.parent / "blank.pdf"):
        hand = Hand(*page.on_paper(), random)
        for field in page.fields:
            (given,) = (x for x in answers if (x.sheet, x.label) == (page.code, field.label))
            if fill_field(hand, field, given.typed).slip == "written":
                expected[given.student, given.kind] = None  # a person reads it
        photographs.append(folder.parent / f"{page.position}.jpg")
        photographs[-1].write_bytes(capture(hand.paper, Capture(dpi=120), random))
    assert marks(quizgen.scan(folder, *photographs).graded) == expected
    assert all(expected["right", kind] == 1 for kind in ("number", "count", "choice", "multiple"))


def test_moodle_out_and_back(folder, answers):
    questions = {x.code: x for x in read_moodle(quizgen.export(folder, "moodle").paths[0])}
    in_moodle, cells = {}, {student: [] for student in STUDENTS}
    for given in answers:
        question = questions[given.variant]
        if given.kind == "written":
            in_moodle[given.student, given.kind] = None
            cells[given.student] += [f"Variant code: {given.variant}", given.typed]
            continue
        fields = question.fields
        boxes = [given.picks] if given.picks else SAMPLES[given.kind].boxes(given.typed, question.text)
        earned = sum(field.weight * field.credit(box) for field, box in zip(fields, boxes, strict=True))
        in_moodle[given.student, given.kind] = earned / sum(field.weight for field in fields)
        if given.picks:
            boxes = ["; ".join(fields[0].alternatives[at].answer for at in given.picks)]
        reply = "; ".join(f"part {number}: {box}" for number, box in enumerate(boxes, 1))
        cells[given.student] += [f"Variant code: {given.variant}", reply]
    assert in_moodle == fair_marks()
    columns = [f"{x} {number}" for number in range(1, len(KINDS) + 1) for x in ("Question", "Response")]
    time = "4 March 2020  2:30 PM"
    rows = [
        [
            "Last name",
            "First name",
            "Email address",
            "Status",
            "Started",
            "Completed",
            "Grade/10.00",
            *columns,
        ],
        *([x.title(), "", f"{x}@example.edu", "Finished", time, time, "5.00", *cells[x]] for x in STUDENTS),
    ]
    assert marks(quizgen.grade(folder, save(folder.parent / "report.csv", rows))) == fair_marks()


def test_canvas(folder, answers):
    package = read_canvas(quizgen.export(folder, "canvas").paths[0])
    for given in answers:
        items = [x for group in package.groups for x in group.items if x.code == given.variant]
        assert items, given
        if given.kind == "written":
            assert [(x.kind, x.right, x.ranges) for x in items] == [("essay_question", [], [])]
            assert "Names both." in items[0].feedback["general_fb"] and "Names" not in items[0].html
            continue
        boxes = [given.picks] if given.picks else SAMPLES[given.kind].boxes(given.typed, items[0].html)
        credits = {item.credit(box) for item, box in zip(items, boxes[-len(items) :], strict=True)}
        assert credits == {given.student == "right"}, given


def test_regrade(folder, answers):
    grade_class_file(folder, answers)
    for given in (x for x in answers if x.student == "wrong" and x.kind != "written"):
        with open_store(folder) as store:
            (sheet,) = (x for x in all_sheets(store) if x.code == given.sheet)
        values = sheet.questions[list(KINDS).index(given.kind)].variant.values
        sample = SAMPLES[given.kind]
        accept = sample.accept.format(wrong=given.typed, right=sample.right(values["a"], values["b"]))
        run_regrade(folder, Request((f"{given.kind}.it",), accept=accept), apply=True)
    # One accepted tick is a third of what is then right.
    expected = dict.fromkeys(fair_marks(), 1) | {("wrong", "multiple"): pytest.approx(1 / 3)} | UNMARKED
    assert marks(quizgen.grade(folder)) == expected


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_the_released_templates_still_print(folder, answers, format):
    sheet, solutions = map(words_of, documents(folder, format, "out", templates=RELEASED))
    assert all(f"Give the {kind} now." in text for kind in KINDS for text in (sheet, solutions))
    assert "Give the choice now. " in sheet and "Choose all that apply." in sheet
    grade_class_file(folder, answers)
    quizgen.feedback(folder, formats=[format], students=["wrong"], templates=RELEASED)
    (feedback,) = (folder / "results" / "feedback").glob(f"*.{format}")
    assert f"Your result: 0 out of {len(KINDS)}" in words_of(feedback)


@pytest.mark.parametrize("name", ["typst/style.typ", "typst/sheet.typ"])
def test_one_released_template_works_among_the_built_in_ones(folder, name):
    (own := folder.parent / "own" / name).parent.mkdir(parents=True)
    shutil.copy(RELEASED / name, own)
    sheet = words_of(documents(folder, "pdf", "out", templates=folder.parent / "own")[0])
    assert all(f"Give the {kind} now." in sheet for kind in KINDS)


def test_the_released_templates_still_export(folder):
    for format, read in (("moodle", read_moodle), ("canvas", lambda path: read_canvas(path).groups)):
        path = quizgen.export(folder, format, folder.parent / format, templates=RELEASED).paths[0]
        assert len(read(path)) == len(KINDS) * (len(STUDENTS) if format == "moodle" else 1)
    pages = export_pages(folder, folder.parent / "blank.pdf", templates=RELEASED)
    assert "choose all that apply" in words_of(pages[0].pdf)

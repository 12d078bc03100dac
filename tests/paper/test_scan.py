import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import quizgen
from quizgen.api.scan import scan
from quizgen.model.submission import Override
from quizgen.store.database import open_store
from quizgen.store.marks import stored_answers
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import add_override
from quizgen.support.errors import QuizgenError
from tests.paper.simulator.devices import Capture, capture
from tests.paper.simulator.exams import export_pages, issue
from tests.paper.simulator.pens import Hand
from tests.paper.simulator.students import fill_field

QUESTIONS = ["confusion-metrics", "f1-score", "roc-auc", "softmax-probabilities", "other-kinds"]


def right_answers(folder, code):
    with open_store(folder) as store:
        parts = list(one_sheet(store, code).parts())
    return {label: written(part.kind, key.answer) for label, part, key in parts}


def written(kind, answer):
    if kind in ("number", "count"):
        return f"{float(answer.numbers[0]):.3f}".rstrip("0").rstrip(".")
    return "" if kind == "term" else answer.exact


def photograph(page, answers, path, slips=(), smear=False, turn=1):
    random = np.random.default_rng(0)
    hand = Hand(*page.on_paper(), random)
    for field in page.fields:
        fill_field(hand, field, answers.get(field.label, ""), dict(slips).get(field.label, ""))
    if smear:
        hand.cover(150, 11, 29, 22, 0.1)
    path.write_bytes(capture(hand.paper, Capture(dpi=120, turn=turn), random))
    return path


@pytest.fixture(scope="module")
def sat(tmp_path_factory):
    """Two sheets of two pages. The first is filled in rightly, but for its write-in box."""
    root = tmp_path_factory.mktemp("sat")
    pages = issue(root / "exam", QUESTIONS, 2, "paper")
    code = pages[0].code
    answers = right_answers(root / "exam", code)
    first, second = (photograph(page, answers, root / f"{page.number}.jpg", turn=179) for page in pages[:2])
    smeared = photograph(pages[1], answers, root / "smeared.jpg", smear=True)
    return SimpleNamespace(**locals())


@pytest.fixture
def folder(sat, tmp_path):
    return shutil.copytree(sat.root / "exam", tmp_path / "exam")


def contents(folder):
    with closing(sqlite3.connect(folder / "exam.db")) as connection:
        return list(connection.iterdump())


def verdicts(scanned):
    [student] = scanned.graded.students
    return {part.label: part.verdict for part in student.parts}


def all_right(sat):
    return {label: "correct" if text else "blank" for label, text in sat.answers.items()}


def said(messages):
    return "\n".join(map(str, messages))


@pytest.mark.parametrize("name", ["pile.pdf", "pile.tiff"])
def test_a_pile_in_any_order_gets_the_marks_that_typing_it_would(sat, folder, tmp_path, name):
    pile = [Image.open(sat.second), Image.new("L", (600, 850), 240), Image.open(sat.first)]
    pile[0].save(tmp_path / name, save_all=True, append_images=pile[1:])
    scanned = scan(folder, tmp_path / name)
    assert verdicts(scanned) == all_right(sat)
    assert (scanned.new_pages, scanned.graded.problems) == (2, ())
    assert said(scanned.graded.notices) == f"{name}: page 2: Passed over as bare paper."
    assert [each.sheet for each in scanned.graded.absent] == [sat.pages[2].code]


def test_scanning_again_changes_nothing_whatever_the_file_is_called(sat, folder, tmp_path):
    scan(folder, sat.first, sat.second)
    before = contents(folder)
    again = scan(folder, shutil.copy(sat.first, tmp_path / "copy.jpg"), sat.second)
    assert (again.new_pages, again.known_pages, again.graded.notices) == (0, 2, ())
    assert contents(folder) == before


def test_a_missing_page_is_named_and_waits_until_it_is_scanned(sat, folder):
    scanned = scan(folder, sat.first)
    waiting = [label for label, verdict in verdicts(scanned).items() if verdict == "review"]
    assert waiting == [field.label for field in sat.pages[1].fields]
    assert f"Page 2 ({sat.code}/2) is missing" in said(scanned.graded.problems)
    assert verdicts(scan(folder, sat.second)) == all_right(sat)


def test_the_teacher_can_settle_a_missing_page_and_is_told_if_it_turns_up(sat, folder, tmp_path):
    scan(folder, sat.first)
    with open_store(folder) as store:
        for field in sat.pages[1].fields:
            add_override(store, Override(sat.code, field.label, "Not handed in.", "", Fraction(0)))
    graded = scan(folder, sat.first).graded
    assert (graded.problems, graded.students[0].pending) == ((), 0)
    last = sat.pages[1].fields[-1].label
    found = photograph(sat.pages[1], {last: "handwriting"}, tmp_path / "found.jpg")
    assert f"new marks for {last}, which you had already decided" in said(scan(folder, found).graded.notices)


def test_typed_answers_outlast_a_missing_page_and_are_not_replaced_in_silence(sat, folder, tmp_path):
    last = sat.pages[1].fields[-1].label
    typed = tmp_path / "typed.csv"
    typed.write_text(f"sheet,Q1a,{last}\n{sat.code},0.00001,false positive\n", encoding="utf-8")
    quizgen.grade(folder, typed)
    scanned = scan(folder, sat.first)
    assert verdicts(scanned)["Q1a"] == verdicts(scanned)[last] == "correct"
    assert "replaces different answers to Q1a," in said(scanned.graded.notices)
    assert verdicts(scan(folder, sat.second))[last] == "correct"


def test_a_row_deleted_from_a_class_file_plays_no_part_in_a_scan(sat, folder, tmp_path):
    last = sat.pages[1].fields[-1].label
    typed, kept = tmp_path / "typed.csv", f"sheet,Q1a,{last}\n{sat.code},1,false positive\n"
    for rows in (f"{kept}{sat.code},2,\n", kept):
        typed.write_text(rows, encoding="utf-8")
        quizgen.grade(folder, typed)
    assert verdicts(scan(folder, sat.first, sat.second))[last] == "correct"


def test_a_page_scanned_twice_is_named_and_a_disagreement_goes_to_review(sat, folder, tmp_path):
    other = photograph(sat.pages[0], sat.answers | {"Q1b": "7"}, tmp_path / "other.jpg")
    scanned = scan(folder, sat.first, sat.second, other)
    assert "other.jpg: page 1: Page 1 of" in said(scanned.graded.notices)
    assert "twice: it is also 1.jpg, page 1" in said(scanned.graded.notices)
    assert "disagree on Q1b" in said(scanned.graded.problems)
    assert verdicts(scanned) == all_right(sat) | {"Q1b": "review"}


def test_a_doubt_is_stored_with_its_picture(sat, folder, tmp_path):
    page = photograph(sat.pages[0], sat.answers, tmp_path / "slip.jpg", {"Q2a": "corrected"})
    assert verdicts(scan(folder, page, sat.second)) == all_right(sat) | {"Q2a": "review"}
    with open_store(folder) as store:
        assert stored_answers(store, sat.code)["Q2a"].picture.startswith(b"\x89PNG")


def test_an_unused_sheet_leaves_its_student_absent(sat, folder):
    graded = scan(folder, sat.pages[0].pdf).graded
    assert (len(graded.absent), graded.problems) == (2, ())
    assert said(graded.notices).count("Nothing is marked") == 2


def test_refused_pages_are_named_and_the_rest_are_kept(sat, folder, tmp_path):
    # Even with the same seed, and so the same codes, this is another exam.
    foreign = issue(tmp_path / "resit", QUESTIONS[:1], 1, "paper")[0].pdf
    Image.effect_noise((500, 700), 90).save(tmp_path / "noise.png")
    scanned = scan(folder, foreign, sat.first, tmp_path / "noise.png", tmp_path / "gone.pdf", sat.second)
    assert [problem.file for problem in scanned.graded.problems] == ["gone.pdf", "resit.pdf", "noise.png"]
    assert "another exam" in scanned.graded.problems[1].message
    assert verdicts(scanned) == all_right(sat)


def test_a_damaged_code_is_assigned_remembered_and_can_be_corrected(sat, folder):
    assert f'--assign "{sat.smeared}:1=CODE"' in said(scan(folder, sat.first, sat.smeared).graded.problems)
    wrong = sat.pages[2].code
    scan(folder, sat.smeared, assign=[f"1={wrong}/2"])
    scan(folder, sat.smeared, assign=[f"smeared.jpg={sat.code.lower()}/2"])
    graded = scan(folder, sat.smeared).graded
    assert graded.problems == ()
    results = {each.sheet: {part.label: part.verdict for part in each.parts} for each in graded.students}
    assert results[sat.code] == all_right(sat)
    assert set(results[wrong].values()) == {"review"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{code}", "Write FILE:PAGE=CODE"),
        ("smeared.jpg:2={code}/2", "no such page"),
        ("1={code}/2", "any of 2 pages"),
        ("smeared.jpg={code}", "Give the whole code"),
        ("smeared.jpg={code}/3", "Give the whole code"),
        ("smeared.jpg={code}X/2", "Did you mean"),
    ],
)
def test_a_bad_assignment_is_refused_before_anything_is_stored(sat, folder, text, message):
    before = contents(folder)
    with pytest.raises(QuizgenError, match=message):
        scan(folder, sat.first, sat.smeared, assign=[text.format(code=sat.code)])
    assert contents(folder) == before


def test_sheets_of_an_earlier_export_are_read_beside_a_later_one(sat, folder, tmp_path):
    pages = export_pages(folder, tmp_path / "large.pdf", large_print=True, paper="letter")
    large = [page for page in pages if page.code == sat.code]
    assert len(large) > 2
    last = photograph(large[-1], sat.answers, tmp_path / "last.jpg")
    assert verdicts(scan(folder, last, sat.first, sat.second)) == all_right(sat)


def test_the_same_export_gives_the_same_bytes(sat, folder):
    [path] = quizgen.export(folder, "answer-sheets").paths
    assert path == folder / "answer-sheets.pdf"
    assert path.read_bytes() == sat.pages[0].pdf.read_bytes()


def test_an_exam_without_answer_sheets_says_how_to_make_them(sat, tmp_path):
    quizgen.generate(out=tmp_path / "exam", formats=(), topics=["f1"])
    with pytest.raises(QuizgenError, match="--format answer-sheets"):
        scan(tmp_path / "exam", sat.first)


def test_several_processes_read_as_one_does(sat, folder, monkeypatch):
    monkeypatch.setattr("quizgen.api.scan._PAGES_WORTH_A_PROCESS", 1)
    steps = []
    scanned = scan(folder, sat.first, sat.second, jobs=2, progress=lambda *step: steps.append(step))
    assert verdicts(scanned) == all_right(sat)
    assert steps[:2] == [("Reading pages", 1, 2), ("Reading pages", 2, 2)]


DYING = """
import os, sys
from quizgen.api import scan
from quizgen.paper import store_scans as scans
name, *arguments = sys.argv[1:]
module = scan if hasattr(scan, name) else scans
step = getattr(module, name)
setattr(module, name, lambda *given, **named: (step(*given, **named), os._exit(9)))
scan.scan(*arguments)
"""


@pytest.mark.parametrize(("step", "kept"), [("put_scan", 0), ("finish_import", 0), ("update_marks", 2)])
def test_a_killed_scan_stores_all_or_nothing_and_can_be_run_again(sat, folder, step, kept):
    before = contents(folder)
    killed = subprocess.run([sys.executable, "-c", DYING, step, folder, sat.first, sat.second], check=False)
    assert killed.returncode == 9
    assert (contents(folder) == before) == (not kept)
    again = scan(folder, sat.first, sat.second)
    assert (again.known_pages, verdicts(again)) == (kept, all_right(sat))
    assert (folder / "results" / "marks.csv").exists()


def test_the_command_prints_marks_and_exits_by_what_was_refused(sat, folder, run):
    report = json.loads(run("scan", folder, sat.first, "--json", status=1).stdout)
    assert len(report["problems"]) == 1
    assert report["students"][0]["parts"][0]["typed"] == sat.answers["Q1a"]
    wholly = run("scan", folder, sat.smeared, "--assign", f"1={sat.code}/2")
    assert "Read 1 new page." in wholly.stdout


def test_a_scan_can_be_undone_in_any_order_and_scanned_again(sat, folder):
    half = scan(folder, sat.first).graded
    whole = scan(folder, sat.second).graded
    assert quizgen.undo_import(folder, 2).students == half.students
    assert scan(folder, sat.second).graded.students == whole.students
    (left,) = quizgen.undo_import(folder, 1).students
    assert left.pending >= len(sat.pages[0].fields)
    assert quizgen.undo_import(folder, 3).students == ()
    assert scan(folder, sat.first, sat.second).graded.students == whole.students
    assert quizgen.imports(folder)[-1].file == "1.jpg and 1 more"

import io
import re
from base64 import b64encode
from datetime import datetime
from fractions import Fraction

import openpyxl
import pytest

import quizgen
from quizgen.documents.options import PrintOptions
from quizgen.model.submission import Response, Submission
from quizgen.store.database import open_store
from quizgen.store.submissions import add_submissions
from quizgen.web import server
from tests.web.hall import ANN, JOSE, SAM, ZOE, Hall, marked, words


def queued(hall):
    return re.search(r'name="answers" value="([^"]+)"', hall.teacher.get("/desk/review").text)[1]


def test_the_desk_says_who_is_where(hall):
    hall.save(ZOE, Q1a="1", Q1b="2")
    hall.hand_in(ZOE)
    hall.save(SAM, Q1a="1", Q1b=" ")
    page = words(hall.teacher.get("/desk/"))
    assert "Handed in 1 of 4 Writing 1 Not started 2" in page
    assert re.search(r"Zoë Müller .* Handed in .* 2/13 O'Neil, Sam .* Writing .* 1/13 José", page)


def test_one_decision_settles_identical_answers(hall):
    for student in (ZOE, SAM):
        hall.save(student, Q1a="0.964 or 0.5")
    assert "Nothing awaits review" in words(hall.desk("review", answers=queued(hall), read_as="0.964"))
    assert [marked(hall.folder, student)["Q1a"].verdict for student in (ZOE, SAM)] == ["correct", "correct"]


def test_a_decision_on_an_answer_that_has_since_changed_is_refused(hall):
    hall.save(ZOE, Q1a="0.964 or 0.5")
    seen = queued(hall)
    hall.save(ZOE, Q1a="0.1 or 0.5")
    assert "has changed" in words(hall.desk("review", 400, answers=seen, marks="full"))


def test_a_scanned_answer_is_shown_with_its_picture(hall):
    doubt = Response("Q1a", "0.96", "A bubble is faint.", picture=b"\x89PNG of the box")
    with open_store(hall.folder) as store:
        add_submissions(store, [Submission(hall.code(ANN), "scan", "scans.pdf", "page 1", (doubt,))])
    for path in ("/desk/review", f"/desk/sheets/{hall.code(ANN)}"):
        page = hall.teacher.get(path).text
        assert b64encode(doubt.picture).decode() in page and doubt.doubt in page


def test_an_override_needs_a_reason_and_can_be_undone(hall):
    hall.save(ZOE, Q1a="0.1")
    action = f"sheets/{hall.code(ZOE)}/parts/Q1a"
    hall.desk(action, 400, marks="0.5", reason=" ")
    hall.desk(action, 400, marks="7", reason="Too many")
    assert "Good working" in words(hall.desk(action, marks="0.5", reason="Good working"))
    assert marked(hall.folder, ZOE)["Q1a"].marks == Fraction(1, 2)
    hall.desk(action, withdraw="1", reason="Second thoughts")
    assert marked(hall.folder, ZOE)["Q1a"].marks == 0


def test_an_upload_is_marked_and_the_marks_download(hall, data):
    content = (data / "class-files" / "clean.csv").read_bytes()
    assert "clean.csv was read" in words(hall.desk("upload", file=(io.BytesIO(content), "../../clean.csv")))
    assert [path.name for path in (hall.folder / "uploads").iterdir()] == ["clean.csv"]
    assert marked(hall.folder, JOSE)["Q2c"].mistake
    assert hall.teacher.get("/desk/marks.csv").data == (hall.folder / "results" / "marks.csv").read_bytes()
    book = openpyxl.load_workbook(io.BytesIO(hall.teacher.get("/desk/marks.xlsx").data))
    assert any("Ann Lee" in row for row in book.active.values)
    assert "1 answer awaits your review" in words(hall.teacher.get("/desk/marks"))
    assert "4 students sat the exam" in words(hall.teacher.get("/desk/report"))


def test_an_upload_that_cannot_be_read_is_named(hall):
    page = words(hall.desk("upload", file=(io.BytesIO(b"\x00\x01\x02"), "exam.db")))
    assert "exam.db was refused" in page and "Error:" in page
    hall.desk("upload", 400)


@pytest.mark.parametrize("minutes", ["0", "-5", "ten", "1.5", "9" * 30])
def test_senseless_minutes_are_refused(waiting_hall, minutes):
    assert "whole number" in words(waiting_hall.desk("open", 400, minutes=minutes))
    assert waiting_hall.save(ZOE).json["state"] == "waiting"


def test_undoing_a_mark_leaves_the_reading_beneath_it(hall, run):
    hall.save(ZOE, Q1a="0.964 or 0.5")
    hall.desk("review", answers=queued(hall), read_as="0.964")
    action = f"sheets/{hall.code(ZOE)}/parts/Q1a"
    hall.desk(action, marks="0", reason="A slip")
    assert "Undo the reading" in words(hall.desk(action, withdraw="1", reason="Wrong student"))
    assert marked(hall.folder, ZOE)["Q1a"].verdict == "correct"
    for verdict, *change in [("wrong", "0"), ("correct", "--withdraw"), ("review", "--withdraw")]:
        run("override", hall.folder, ZOE, "Q1a", *change, "--reason", "Why")
        assert marked(hall.folder, ZOE)["Q1a"].verdict == verdict


def test_a_students_sheet_shows_the_answers_that_count(every_kind_exam, place, tmp_path):
    with server.exam(place, every_kind_exam, PrintOptions(), print) as running:
        hall = Hall(every_kind_exam, running, [])
        hall.desk("open")
        hall.save(ZOE, Q1a="0.111", Q1b="7", Q1f="B")
        (file := tmp_path / "late.csv").write_text(f"student,Q1a,Q1f\n{ZOE},0.222,c a\n", encoding="utf-8")
        quizgen.grade(hall.folder, file)
        page = hall.look(ZOE).text
        assert 'value="0.222"' in page and 'value="0.111"' not in page and 'value="7"' in page
        assert re.findall(r'name="Q1f" value="(\w)" checked', page) == ["A", "C"]
        assert "are the ones that count: Q1a 0.222" in words(hall.look(ZOE))
        assert "Q1a 0.222" in words(hall.look(ZOE, "/check"))
        hall.save(ZOE, Q1a="0.111")
        assert 'value="0.111"' in hall.look(ZOE).text
        assert marked(hall.folder, ZOE)["Q1a"].typed == "0.111"


def test_the_online_sheet_gives_the_clocks_time_and_not_the_papers(tmp_path, data, place):
    text = 'title = "T"\ntime_allowed = "45 minutes"\n[[questions]]\nid = "f1-score"\n'
    (file := tmp_path / "timed.toml").write_text(text, encoding="utf-8")
    roster = data / "class-files" / "roster.csv"
    folder = quizgen.generate(file, tmp_path / "timed", roster=roster, seed=1, formats=()).folder
    with server.exam(place, folder, PrintOptions(), print) as running:
        hall = Hall(folder, running, [])
        hall.desk("open", minutes="20")
        page, deadline = hall.look(ZOE).text, hall.save(ZOE).json["deadline"]
    shown = re.search(r'closes for you at <time datetime="([^"]+)"', page)[1]
    assert "45 minutes" not in page and datetime.fromisoformat(shown).timestamp() == deadline // 1000


def test_the_report_leads_back_to_the_desk(hall):
    page = hall.teacher.get("/desk/report").text
    assert all(f'href="/desk/{tab}"' in page for tab in ("", "review", "marks"))

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import permutations

import pytest

import quizgen
from quizgen.online import storage as online
from quizgen.online import student_actions
from quizgen.store.database import open_store
from quizgen.store.moodle import add_attempt_sheet, put_in_force
from quizgen.store.sheets import one_sheet
from tests.web.hall import ANN, JOSE, SAM, ZOE, links, marked, words


def test_saved_answers_are_marked_by_the_command_line_without_handing_in(hall, run):
    hall.save(ZOE, Q1a="27/28", Q1b="0.5")
    parts = marked(hall.folder, ZOE)
    assert [parts[label].verdict for label in ("Q1a", "Q1b", "Q1c")] == ["correct", "wrong", "blank"]
    assert 'value="27/28"' in hall.look(ZOE).text
    assert "web" in run("history", hall.folder, ZOE).output


def test_the_answer_typed_last_wins_in_whatever_order_saves_arrive(hall):
    edits = [(10, "0.1"), (20, "0.2"), (30, "0.3")]
    labels = ["Q1a", "Q1b", "Q1c", "Q2a", "Q2b", "Q2c"]
    for label, order in zip(labels, permutations(edits), strict=True):
        for stamp, text in (*order, order[0]):  # the first is retried
            reply = hall.save(ZOE, stamp, **{label: text}).json
        assert reply["answers"][label] == {"text": "0.3", "stamp": 30}
    assert {marked(hall.folder, ZOE)[label].typed for label in labels} == {"0.3"}


def test_saves_from_many_threads_leave_the_latest(hall):
    path = hall.path(ZOE) + "/answers"

    def save(stamp):
        return (
            hall.app.test_client().post(path, json={"Q1a": {"text": str(stamp), "stamp": stamp}}).status_code
        )

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(save, [(7 * n) % 41 for n in range(41)])) == {200}
    assert marked(hall.folder, ZOE)["Q1a"].typed == "40"


def test_a_cleared_answer_stays_cleared(hall):
    hall.save(ZOE, 1, Q1a="27/28", Q1b="1")
    hall.save(ZOE, 3, Q1a="")
    hall.save(ZOE, 2, Q1a="0.9")
    assert marked(hall.folder, ZOE)["Q1a"].verdict == "blank"


def test_a_stale_form_saves_only_what_was_changed_on_it_and_owns_up_to_the_rest(hall):
    hall.save(ZOE, 500, Q1a="0.9", Q1b="0.8")
    form = {"stamp": 100, "was-Q1a": "", "Q1a": "", "was-Q1b": "", "Q1b": "0.1", "was-Q1c": "", "Q1c": "0.7"}
    response = hall.students.post(hall.path(ZOE), data=form)
    assert response.status_code == 409
    assert "not saved" in words(response) and "Q1b 0.1" in words(response)
    assert [marked(hall.folder, ZOE)[label].typed for label in ("Q1a", "Q1b", "Q1c")] == ["0.9", "0.8", "0.7"]


def test_nothing_is_shown_or_saved_before_the_exam_opens(waiting_hall):
    assert "has not opened" in words(waiting_hall.look(ZOE))
    assert "precision" not in waiting_hall.look(ZOE).text + waiting_hall.look(ZOE, "/check").text
    assert waiting_hall.save(ZOE, Q1a="1").json["answers"] == {}
    assert waiting_hall.hand_in(ZOE).status_code == 409
    assert not quizgen.grade(waiting_hall.folder).students


def test_the_server_keeps_the_time_and_extra_time_is_one_students_alone(hall, wait):
    hall.desk("open", minutes="60")
    hall.desk(f"sheets/{hall.code(SAM)}/extra-time", minutes="15")
    wait(59.9)
    hall.save(ZOE, Q1a="in time")
    wait(0.2)
    assert hall.save(ZOE, Q1a="late").json["state"] == "closed"
    assert hall.save(SAM, Q1a="extra").json["state"] == "open"
    assert "Extra time is still running" in words(hall.desk("release", 400))
    wait(15)
    hall.save(SAM, Q1a="late")
    assert [marked(hall.folder, student)["Q1a"].typed for student in (ZOE, SAM)] == ["in time", "extra"]


def test_extra_time_given_after_the_close_starts_then(hall, wait):
    hall.desk("close")
    wait(120)
    hall.desk(f"sheets/{hall.code(SAM)}/extra-time", minutes="10")
    wait(9)
    assert hall.save(SAM, Q1a="1").json["state"] == "open"
    wait(2)
    assert hall.save(SAM, Q1a="2").json["answers"]["Q1a"]["text"] == "1"


def test_handing_in_is_final_until_the_teacher_hands_back(hall):
    hall.save(ZOE, Q1a="0.9")
    assert "with 1 answer." in words(hall.hand_in(ZOE))
    assert hall.hand_in(ZOE).status_code == 200  # a second click
    assert hall.save(ZOE, Q1a="0.5").json["answers"]["Q1a"]["text"] == "0.9"
    hall.desk(f"sheets/{hall.code(ZOE)}/hand-back")
    hall.save(ZOE, Q1a="27/28")
    assert marked(hall.folder, ZOE)["Q1a"].verdict == "correct"


def test_an_empty_hand_in_is_a_zero_but_wipes_out_nothing(hall, tmp_path):
    (paper := tmp_path / "paper.csv").write_text(f"student,Q1a\n{SAM},27/28\n", encoding="utf-8")
    quizgen.grade(hall.folder, paper)
    hall.hand_in(ZOE)
    hall.hand_in(SAM)
    assert {result.student.id: result.total for result in quizgen.grade(hall.folder).students} == {
        ZOE: 0,
        SAM: 1,
    }


def test_unreadable_answers_are_flagged_before_handing_in(hall):
    assert hall.save(ZOE, Q1a="0.9 or 0.8", Q1b="3/4").json["readings"]["Q1a"]["state"] == "unsure"
    page = words(hall.look(ZOE, "/check"))
    assert "1 answer cannot be read" in page and "11 parts have no answer" in page and "0.75" in page


def test_feedback_comes_with_release_and_not_to_the_absent(hall):
    hall.save(ZOE, Q1a="27/31")
    assert "still open" in words(hall.desk("release", 400))
    hall.desk("close")
    assert "precision" not in hall.look(JOSE).text
    hall.desk("release")
    page = words(hall.look(ZOE))
    assert "Your result: 0 out of" in page and "What went wrong" in page and "0.964" in page
    assert hall.look(ZOE, "/feedback.pdf").data.startswith(b"%PDF")
    assert "precision" not in hall.look(JOSE).text
    assert hall.look(JOSE, "/feedback.pdf").status_code == 404
    hall.desk("open", 400)
    hall.desk(f"sheets/{hall.code(ZOE)}/extra-time", 400, minutes="5")
    hall.desk("withdraw")
    assert "0.964" not in hall.look(ZOE).text


def test_a_student_added_from_the_command_line_gets_a_link(hall, run):
    before = links(hall.folder)
    run("add", hall.folder, "777", "--name", "Late Comer")
    assert before.items() < links(hall.folder).items()
    assert "Late Comer" in words(hall.look("777"))
    exported = quizgen.export(hall.folder, "links", hall.folder / "one.csv", students=["777"]).paths[0]
    assert len(exported.read_text(encoding="utf-8-sig").splitlines()) == 2


def test_changes_to_a_sheet_are_bounded(hall, monkeypatch):
    monkeypatch.setattr(student_actions, "MAX_CHANGES", 2)
    assert [hall.save(ANN, Q1a=text).status_code for text in "123"] == [200, 200, 400]


@pytest.mark.parametrize("failure", ["a full disk", "a bug"])
def test_a_save_that_fails_is_not_acknowledged_and_the_next_one_works(hall, monkeypatch, failure, caplog):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error") if failure == "a full disk" else KeyError

    with monkeypatch.context() as patch:
        patch.setattr(online, "update_seat", fail)
        assert hall.save(ZOE, Q1a="0.1").status_code in (500, 503)
    told = caplog.text + "".join(map(str, hall.warnings))
    assert told and hall.path(ZOE).rpartition("/")[2] not in told
    assert list(hall.save(ZOE, Q1b="0.2").json["answers"]) == ["Q1b"]


def test_a_command_that_is_reading_does_not_hold_up_a_save(hall):
    with closing(sqlite3.connect(hall.folder / "exam.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM submissions").fetchall()
        assert hall.save(ZOE, Q1a="1").json["answers"]["Q1a"]["text"] == "1"


def test_a_sheet_that_moodle_has_replaced_takes_no_more_answers(hall):
    with open_store(hall.folder) as store, store.transaction():
        attempt = replace(one_sheet(store, hall.code(ZOE)), code="MOODLE1")
        add_attempt_sheet(store, attempt, ["a variant"])
        put_in_force(store, ZOE, attempt.code)
    assert hall.save(ZOE, Q1a="27/28").status_code == 404
    assert hall.save(SAM, Q1a="27/28").status_code == 200
    assert hall.teacher.get("/desk/sheets/MOODLE1").status_code == 200

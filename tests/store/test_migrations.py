"""An old file is upgraded whole or not at all, and is backed up first."""

import json
import re
import shutil
import sqlite3
from contextlib import chdir, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import quizgen
from quizgen.bank import part_table, question_file, toml
from quizgen.bank.library import load_question
from quizgen.store import schema
from quizgen.store.database import open_store
from quizgen.store.migrations import Step, open_database
from quizgen.store.practice import PracticeAttempt, attempts_of, open_progress
from quizgen.store.sheets import all_sheets
from quizgen.store.submissions import submissions_of
from quizgen.support.errors import QuizgenError
from tests.faults import victims
from tests.faults.test_damage import DAMAGED, check_refused, edit
from tests.faults.test_interruptions import needs_permissions, needs_size_limits, while_read_only
from tests.faults.victims import command, suffer
from tests.test_format_1 import marks

GRADE = ("grade", "exam", "--json")
DATABASE, BACKUP = Path("exam/exam.db"), Path("exam/exam.format-1.db")
NEWEST = len(schema.EXAM.steps)


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def names():
    return sorted(path.name for path in Path("exam").iterdir() if path.is_file())


class OldExam:
    """The format-1 fixture, copied into the working folder."""

    def __init__(self, source):
        self.source = source
        self.reset()
        self.bytes, self.contents = DATABASE.read_bytes(), contents(DATABASE)
        self.marks = json.loads((source / "expected.json").read_text(encoding="utf-8"))

    def reset(self):
        shutil.rmtree("exam", ignore_errors=True)
        shutil.copytree(self.source / "exam", "exam")

    def check_upgrades(self):
        assert marks(json.loads(command(*GRADE).output)) == self.marks
        assert names() == ["exam.db", "exam.format-1.db"]
        assert contents(BACKUP) == self.contents
        assert contents(DATABASE)[0] == NEWEST


@pytest.fixture
def old(data, tmp_path):
    with chdir(tmp_path):
        yield OldExam(data / "format-1")


def test_an_upgrade_happens_once_and_keeps_a_backup_as_private_as_the_exam(old):
    DATABASE.chmod(0o600)
    old.check_upgrades()
    upgraded = DATABASE.read_bytes()
    old.check_upgrades()
    assert DATABASE.read_bytes() == upgraded
    assert BACKUP.stat().st_mode == DATABASE.stat().st_mode


def test_an_upgraded_exam_has_the_schema_of_a_new_one(old):
    def definitions(path, create):
        with open_database(path, schema.EXAM, create) as connection:
            rows = connection.execute("SELECT name, coalesce(sql, '') FROM sqlite_master")
            return {name: re.sub(r"--.*", "", sql).split() for name, sql in rows}

    assert definitions(DATABASE, False) == definitions(Path("new.db"), True)


def test_every_stored_answer_is_carried_over(old):
    with closing(sqlite3.connect(DATABASE)) as connection:
        rows = connection.execute("SELECT * FROM responses ORDER BY submission, position").fetchall()
    with open_store(Path("exam")) as store:
        history = [
            x for sheet in all_sheets(store, set_aside_too=True) for x in submissions_of(store, sheet.code)
        ]
    assert rows == [
        (received.id, position, x.label, x.text, x.doubt, x.decimal_mark, x.picture)
        for received in sorted(history, key=lambda received: received.id)
        for position, x in enumerate(received.submission.responses)
    ]


def test_a_stricter_check_on_question_files_does_not_lock_out_an_issued_exam(old, monkeypatch):
    def refuse(*_):
        raise QuizgenError("this is no longer allowed")

    monkeypatch.setattr("quizgen.store.exams._remembered", {})  # as in a new process
    question_file.split_file.cache_clear()
    monkeypatch.setattr(question_file, "MAX_PARTS", 1)
    monkeypatch.setattr(question_file, "_NEARLY_SOLUTION", re.compile(""))
    monkeypatch.setattr(part_table, "MAX_MARKS", 0)
    monkeypatch.setattr(part_table, "_ALWAYS", set())
    for module in (question_file, toml):
        for name in [name for name in vars(module) if name.startswith("_check_")]:
            monkeypatch.setattr(module, name, refuse)
    with pytest.raises(QuizgenError):
        load_question(old.source / "bank/seedlings.md")
    old.check_upgrades()
    assert command("regrade", "exam", "--undo", 2, "--apply").status == 0  # which applies a correction again


def test_a_kill_at_any_step_leaves_the_old_exam_whole(old, tmp_path):
    steps = suffer(tmp_path, GRADE).steps
    first_drop, commit = next(at for at, x in enumerate(steps) if x.startswith("DROP")), steps.index("COMMIT")
    half_written = 0
    for step in (*range(first_drop + 1), *range(first_drop + 1, commit, 7), commit):
        old.reset()
        assert suffer(tmp_path, GRADE, step=step, fault=victims.die) is None
        half_written += DATABASE.read_bytes() != old.bytes
        shutil.copytree("exam", f"killed-{step}")  # so that quizgen too is left the journal to recover from
        assert contents(f"killed-{step}/exam.db") == old.contents
        old.check_upgrades()
    assert half_written


@needs_size_limits
def test_a_disk_too_full_for_the_backup_stops_the_upgrade(old, tmp_path):
    ended = suffer(tmp_path, GRADE, first=partial(victims.limit_files, len(old.bytes) // 2, False))
    assert ended.output.startswith("Error: exam/exam.db: ") and "space" in ended.output
    assert (names(), DATABASE.read_bytes()) == (["exam.db"], old.bytes)


def test_a_backup_of_something_else_is_not_replaced(old):
    BACKUP.write_bytes(b"earlier")
    assert command(*GRADE).status == 0
    assert BACKUP.read_bytes() == b"earlier"
    assert contents("exam/exam.format-1-2.db") == old.contents


def test_two_commands_that_open_an_old_exam_upgrade_it_once(old, tmp_path):
    steps = suffer(tmp_path, GRADE).steps
    for step, said in ((steps.index("BEGIN IMMEDIATE"), "0 "), (steps.index("os.rename"), "is in use")):
        old.reset()
        ended = suffer(tmp_path, GRADE, step=step, fault=partial(victims.let_in, *GRADE))
        assert marks(json.loads(ended.output)) == old.marks
        assert said in Path("rival.txt").read_text(encoding="utf-8")[:40]
        old.check_upgrades()


def test_an_exam_that_an_older_release_is_serving_is_not_upgraded(old, monkeypatch):
    monkeypatch.setattr("quizgen.store.connection._BUSY_SECONDS", 0)
    with closing(sqlite3.connect(DATABASE)) as server:
        server.executescript("PRAGMA journal_mode = WAL; SELECT * FROM exam")
        assert "is in use" in command(*GRADE).output
    old.check_upgrades()


@needs_permissions
def test_a_read_only_old_exam_opens_and_is_not_changed(old, tmp_path):
    shown = while_read_only(tmp_path, GRADE).output
    assert marks(json.JSONDecoder().raw_decode(shown, shown.index("{"))[0]) == old.marks
    ended = while_read_only(tmp_path, ("override", "exam", "001", "Q1a", "1", "--reason", "Smudged."))
    assert (ended.status, "exam.db: is read-only" in ended.output) == (1, True)
    assert (names(), DATABASE.read_bytes()) == (["exam.db"], old.bytes)


@needs_permissions
@pytest.mark.parametrize("locked", [DATABASE, DATABASE.parent])
def test_it_is_enough_that_the_file_or_its_folder_is_read_only(old, tmp_path, locked):
    mode = locked.stat().st_mode
    locked.chmod(mode & ~0o222)
    ended = suffer(tmp_path, ("history", "exam", "002"), first=victims.obey_permissions)
    locked.chmod(mode)
    assert (ended.status, names(), DATABASE.read_bytes()) == (0, ["exam.db"], old.bytes)


@pytest.mark.parametrize(
    "text", ["student,Q1a,Q1b\n006,0.5,1 or 2\n", "Sheet: K9JDTN3\nQ1a: 0.5\nQ1b: 1 or 2\n"]
)
def test_a_dry_run_does_not_upgrade_an_old_exam(old, text):
    Path("late.txt").write_text(text, encoding="utf-8")
    said = command("grade", "exam", "late.txt", "--dry-run").output
    assert "late.txt: 1 student, 2 new answers" in said and "would await your review" in said
    assert "quizgen review" not in said
    assert (names(), DATABASE.read_bytes()) == (["exam.db"], old.bytes)
    old.check_upgrades()


def test_a_dry_run_in_python_leaves_an_old_exam_and_its_results_alone(old):
    (results := Path("exam/results")).mkdir()
    (results / "marks.csv").write_text("sheet,total\n", encoding="utf-8")
    assert quizgen.grade("exam", old.source / "class.csv", dry_run=True).students
    assert (names(), DATABASE.read_bytes()) == (["exam.db"], old.bytes)
    assert [path.name for path in results.iterdir()] == ["marks.csv"]
    quizgen.grade("exam")
    assert (results / "marks.format-1.csv").exists()


def test_a_damaged_old_exam_is_refused_and_not_upgraded(old):
    DATABASE.write_bytes(old.bytes.replace(b"The method is right", b"The method is wrong", 1))
    check_refused(DATABASE, DAMAGED, [GRADE])


def test_a_later_step_with_sql_and_python_is_all_or_nothing_and_its_table_is_checked(old, monkeypatch):
    Path("later.sql").write_text("CREATE TABLE notes (\n sheet TEXT NOT NULL, -- a;\n text\n);", "utf-8")

    def add_step(then):
        steps = (*schema.EXAM.steps[:NEWEST], Step(Path("later.sql"), (then,)))
        monkeypatch.setattr(schema, "EXAM", replace(schema.EXAM, steps=steps))

    def fail(connection, path):
        raise QuizgenError("the step failed")

    add_step(fail)
    assert "the step failed" in command(*GRADE).output
    assert contents(DATABASE) == old.contents

    add_step(lambda connection, path: connection.execute("INSERT INTO notes SELECT code, name FROM sheets"))
    with open_store(Path("exam")) as store, store.transaction():
        assert store.connection.execute("UPDATE notes SET text = 'seen'").rowcount
    assert marks(json.loads(command(*GRADE).output)) == old.marks
    edit(DATABASE, "UPDATE notes SET text = 'unseen'")
    check_refused(DATABASE, DAMAGED, [GRADE])


RELEASED_PRACTICE = """
    PRAGMA application_id = 1903194721; PRAGMA user_version = 1;
    CREATE TABLE attempts (id INTEGER PRIMARY KEY, browser TEXT NOT NULL, question TEXT NOT NULL,
        seed TEXT NOT NULL, attempt TEXT NOT NULL, UNIQUE (browser, question, seed));
    INSERT INTO attempts VALUES (1, 'b', 'f1-score', '7', '{"question":"f1-score","seed":"7",
        "answers":{"Q1a":"0.5"},"first_tries":{"Q1a":[0.0,1.0]},"revealed":true}');
"""


def test_released_practice_opens_is_upgraded_by_a_later_step_and_is_then_too_new(tmp_path, monkeypatch):
    def attempts():
        with open_progress(path) as connection:
            return attempts_of(connection, "b")

    edit(path := tmp_path / "practice.db", RELEASED_PRACTICE)
    released, expected = (
        contents(path),
        [PracticeAttempt("f1-score", "7", {"Q1a": "0.5"}, {"Q1a": (0, 1)}, True)],
    )
    assert attempts() == expected
    (later := tmp_path / "later.sql").write_text("ALTER TABLE attempts ADD COLUMN note;", "utf-8")
    with monkeypatch.context() as patch:
        steps = (*schema.PRACTICE.steps, Step(later))
        patch.setattr(schema, "PRACTICE", replace(schema.PRACTICE, steps=steps))
        assert attempts() == expected
    assert contents(tmp_path / "practice.format-1.db") == released
    with pytest.raises(QuizgenError, match="from a newer quizgen"):
        attempts()

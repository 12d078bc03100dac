"""A damaged exam.db is refused and left as it is. It never gives another mark."""

import random
import shutil
import sqlite3
from contextlib import chdir, closing
from fractions import Fraction

import pytest

from quizgen.model.submission import Override
from quizgen.store.database import open_store
from quizgen.store.integrity import Checksums
from quizgen.store.sheets import sheet_codes
from quizgen.store.submissions import add_override
from quizgen.support.errors import QuizgenError
from tests.faults.conftest import COMMANDS
from tests.faults.victims import command

PAGE = 4096
DAMAGED = "exam.db: is damaged, or was not made by quizgen"
USES = [
    *(COMMANDS[name] for name in ("grade", "scan", "regrade")),
    ("override", "e", "s1", "Q1a", "0", "--reason", "Copied."),
    ("export", "e", "--format", "answer-sheets"),
    ("history", "e", "s1"),
    *((name, "e") for name in ("review", "feedback", "report")),
]


@pytest.fixture(scope="module")
def lived_in(graded, tmp_path_factory):
    """An exam with edited answers, a scan, a regrade and an override."""
    work = shutil.copytree(graded, tmp_path_factory.mktemp("lived-in") / "work")
    with chdir(work):
        for arguments in USES[:3]:
            assert command(*arguments).status == 0
        assert command("override", "e", "s1", "Q1b", "3/4", "--reason", "Smudged.").status == 0
    return work


@pytest.fixture
def database(lived_in, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(lived_in, tmp_path / "work"))
    return tmp_path / "work" / "e" / "exam.db"


def check_refused(database, words=DAMAGED, uses=USES[:1]):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in database.parent.rglob("*")}

    before = contents()
    for arguments in uses:
        ended = command(*arguments)
        assert (ended.status, words in ended.output) == (1, True), ended.output
    assert contents() == before


def edit(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize("kept", [0, 10, 100, PAGE, 20 * PAGE + 7, -PAGE, -5])
def test_a_truncated_file(database, kept):
    database.write_bytes(database.read_bytes()[:kept])
    check_refused(database)


def test_a_file_that_is_not_a_database(database):
    database.write_text("student,Q1a\n" * 500, encoding="utf-8")
    check_refused(database, uses=USES)


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_another_programs_database(database, mode):
    database.unlink()
    edit(database, f"PRAGMA journal_mode = {mode}; PRAGMA user_version = 1; CREATE TABLE exam (name);")
    check_refused(database)


def test_a_newer_format(database):
    edit(database, "PRAGMA user_version = 3; ALTER TABLE sheets RENAME TO papers;")
    check_refused(database, "has format 3, from a newer quizgen", USES)


def test_every_command_checks_the_values_first(database):
    database.write_bytes(database.read_bytes().replace(b"0.915", b"0.815", 1))
    check_refused(database, uses=USES)


@pytest.mark.parametrize(
    ("stored", "garbled"),
    [
        (b"0.915", b"0.815"),  # an answer
        (b"27/28", b"27/38"),  # a key
        (b'"tp":27', b'"tp":37'),
        (b'"marks":"2"', b'"marks":"3"'),
        (b"3/4", b"1/4"),  # an override
        (b"Invented One", b"Invented Two"),
        (b"Smudged", b"Smud\xffed"),
        (b"CREATE TABLE overrides", b"CREATE \xff\xfeBLE overrides"),
    ],
)
def test_one_garbled_value_wherever_it_is_kept(database, stored, garbled):
    # Without this, old copies would linger in unused space, where they harm nothing.
    edit(database, "PRAGMA secure_delete = ON; VACUUM")
    sound, at = database.read_bytes(), -1
    assert stored in sound
    while (at := sound.find(stored, at + 1)) >= 0:
        database.write_bytes(sound[:at] + garbled + sound[at + len(stored) :])
        check_refused(database)


@pytest.mark.parametrize(
    "script",
    [
        "DELETE FROM exam",
        "DELETE FROM sheets WHERE student = 's1'",
        "DELETE FROM submissions WHERE route = 'scan'",
        "DELETE FROM withdrawals",
        "DELETE FROM overrides",
        "DELETE FROM checksums WHERE owner != ''",
        "UPDATE overrides SET sheet = (SELECT code FROM sheets WHERE student = 's2')",
        "DROP TABLE variants",
        "PRAGMA user_version = 0",
        "UPDATE exam SET settings = '{'",
        "UPDATE sources SET text = replace(text, 'tp + fp', 'tp + fn')",
    ],
)
def test_a_file_broken_in_a_database_editor(database, script, monkeypatch):
    monkeypatch.setattr("quizgen.store.exams._remembered", {})  # as in a new process
    edit(database, script)
    check_refused(database)


def test_one_student_is_read_without_the_others_and_damage_is_not_written_over(database):
    edit(database, """UPDATE submissions SET responses = replace(responses, '"0.3"', '"0.4"')""")
    assert command("history", "e", "s1").status == 0
    with open_store(database.parent) as store:
        store.records_marks = False  # as in a server; marking the sheet would find the damage at once
        add_override(store, Override(sheet_codes(store)[1], "Q1a", "Smudged.", "0.2", Fraction(1)))
    check_refused(database, uses=[("history", "e", "s2"), *USES[:5]])


def test_a_student_whose_questions_are_lost_is_not_taken_for_a_stranger(database):
    edit(database, "DELETE FROM variants WHERE sheet = (SELECT code FROM sheets WHERE student = 's1')")
    check_refused(database, uses=[("history", "e", "s1")])


def test_a_write_that_the_checksums_would_miss_is_refused(database):
    with pytest.raises(QuizgenError, match="read-only"), open_store(database.parent) as store:
        store.connection.execute("DELETE FROM overrides")


def test_checking_one_sheet_reads_only_its_rows(database):
    with closing(sqlite3.connect(database)) as connection:
        queries = [table.rows_of_sheet for table in Checksums(connection).tables if table.link]
        plans = [row[3] for x in queries for row in connection.execute(f"EXPLAIN QUERY PLAN {x}", ("",))]
    assert plans and not [plan for plan in plans if plan.startswith("SCAN")]


@pytest.mark.parametrize(
    ("use", "share_refused"), [(("grade", "e"), 1 / 2), (("history", "e", "s1"), 1 / 4)], ids=["class", "one"]
)
def test_random_damage_is_refused_or_changes_no_mark(database, use, share_refused):
    sound, marks = database.read_bytes(), command(*use, "--json")
    chance, used = random.Random(0), [at for at, byte in enumerate(sound) if byte]
    harms = [(at, bytes([sound[at] ^ 1 << chance.randrange(8)])) for at in chance.sample(used, 120)]
    for start in range(0, len(sound), PAGE):
        harms.append((start, chance.choice([bytes(PAGE), chance.randbytes(PAGE)])))
    refusals = 0
    for at, garbled in harms:
        database.write_bytes(damaged := sound[:at] + garbled + sound[at + len(garbled) :])
        ended = command(*use, "--json")
        assert ended == marks or (ended.status == 1 and "exam.db: " in ended.output), (at, ended.output)
        assert database.read_bytes() == damaged
        refusals += ended.status
    assert refusals > len(harms) * share_refused

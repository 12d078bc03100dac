"""Two commands on one folder act as if one had come after the other."""

import sqlite3
import threading
from contextlib import chdir, closing
from functools import partial

import pytest

from tests.faults.jobs import ALREADY_ISSUED, GENERATE, files, rows
from tests.faults.victims import command, let_in, suffer


def overtaken(job, work, step, rival):
    ended = suffer(job.copy(work), job.arguments, step=step, fault=partial(let_in, *rival))
    said = (work / "rival.txt").read_text(encoding="utf-8")
    (work / "rival.txt").unlink()
    return ended, said


@pytest.mark.parametrize("name", ["generate", "generate-into-a-folder"])
def test_one_of_two_different_exams_gets_the_folder_whole(jobs, name, tmp_path):
    job, rival = jobs(name), (*GENERATE, "--seed", "2")
    with chdir(theirs := job.copy(tmp_path / "theirs")):
        assert command(*rival).status == 0
    winners = set()
    for step in job.telling_steps()[::-3]:
        ended, said = overtaken(job, work := tmp_path / f"at-{step}", step, rival)
        if ended.status == 0:
            assert ALREADY_ISSUED in said
            assert (rows(work), files(work)) == (job.new, job.files)
        else:
            assert ALREADY_ISSUED in ended.output
            assert said.startswith("0 ")
            assert (rows(work), files(work)) == (rows(theirs), files(theirs))
        winners.add(ended.status)
    assert winners == ({0, 1} if "os.link" in job.steps else {1})  # a new folder appears in one move


def count_rows(work):
    """Leaves out replaced marks: a regrade replaces some only if the answers came first."""
    return sum(not row.startswith('INSERT INTO "earlier_marks"') for row in rows(work))


@pytest.mark.parametrize(("name", "other"), [("grade", "regrade"), ("regrade", "grade"), ("scan", "scan")])
def test_neither_change_is_lost_and_the_marks_file_has_both(jobs, name, other, tmp_path):
    job, rival = jobs(name), jobs(other).arguments
    with chdir(in_turn := job.copy(tmp_path / "in-turn")):
        assert command(*job.arguments).status == command(*rival).status == 0
    waited = set()
    for step in (0, job.steps.index("COMMIT"), job.steps.index("os.rename")):
        ended, said = overtaken(job, work := tmp_path / f"at-{step}", step, rival)
        assert ended.status == 0, ended.output
        waited.add(had_to_wait := "is in use by another command" in said)
        if had_to_wait:
            with chdir(work):
                assert command(*rival).status == 0
        assert files(work) == files(in_turn)
        assert count_rows(work) == count_rows(in_turn)
    assert waited == {False, True}


def test_a_command_waits_for_its_turn(jobs, tmp_path):
    job = jobs("grade")
    work = job.copy(tmp_path / "work")
    with closing(sqlite3.connect(work / "e" / "exam.db", check_same_thread=False)) as holder, chdir(work):
        holder.execute("BEGIN EXCLUSIVE")
        threading.Timer(0.3, holder.rollback).start()
        assert command(*job.arguments).status == 0
    assert rows(work) == job.new


def test_two_commands_can_write_the_same_file(jobs, tmp_path):
    job = jobs("grade")
    work = job.copy(tmp_path / "work")
    # By another path, so that the rival clears the folder of half-written files as a new process would.
    rival = ("grade", work / "e" / ".." / "e")
    ended = suffer(work, job.arguments, step=job.steps.index("os.rename"), fault=partial(let_in, *rival))
    assert ended.status == 0, ended.output
    assert (work / "rival.txt").read_text(encoding="utf-8").startswith("0 ")
    assert files(work) == job.files | {"rival.txt": False}

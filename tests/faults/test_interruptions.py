"""Whatever stops a command, exam.db is as before or as after, and running it again finishes the job."""

import os
import sys
from contextlib import chdir
from functools import partial

import pytest

from tests.faults import victims
from tests.faults.jobs import Job, files, rows
from tests.faults.victims import command, suffer

needs_size_limits = pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")


def leftovers(work):
    return [name for name in files(work) if "partial" in name]


def test_a_kill_at_each_step(job, tmp_path):
    outcomes = set()
    for step in job.telling_steps():
        work = job.copy(tmp_path / f"at-{step}")
        assert suffer(work, job.arguments, step=step, fault=victims.die) is None
        outcomes.add(job.check_recovery(work))
    # A new folder appears in one move, which is the last step.
    assert outcomes == ({False, True} if (job.start / "e").exists() else {False})


def test_repeating_a_killed_undo_brings_the_marks_file_up_to_date(jobs, tmp_path):
    with chdir(start := jobs("regrade").copy(tmp_path / "start")):
        assert command("regrade", "e", "Q1b", "--credit", "--apply").status == 0
    job = Job(start, ("regrade", "e", "--undo", "1", "--apply"))
    with chdir(work := job.copy(tmp_path / "work")):
        assert suffer(work, job.arguments, step=job.steps.index("os.rename"), fault=victims.die) is None
        assert "has been undone already" in command(*job.arguments).output
    assert files(work) == job.files != files(start)


@needs_size_limits
def test_a_kill_in_the_middle_of_writing(job, tmp_path):
    for size in (3_000, job.size // 2):
        work = job.copy(tmp_path / f"at-{size}")
        assert suffer(work, job.arguments, first=partial(victims.limit_files, size, True)) is None
        assert list(work.rglob("exam.db-journal"))
        assert not job.check_recovery(work)


def test_ctrl_c_ends_quietly_and_tidily(job, tmp_path):
    last_rename = len(job.steps) - 1 - job.steps[::-1].index("os.rename")
    for step in (job.steps.index("COMMIT") - 1, last_rename):
        work = job.copy(tmp_path / f"at-{step}")
        ended = suffer(work, job.arguments, step=step, fault=victims.press_ctrl_c)
        assert (ended.status, ended.output.strip(), leftovers(work)) == (1, "Aborted!", [])
        job.check_recovery(work)


@needs_size_limits
def test_a_disk_that_fills_under_the_database(job, tmp_path):
    for size in (0, job.size // 2):
        work = job.copy(tmp_path / f"at-{size}")
        ended = suffer(work, job.arguments, first=partial(victims.limit_files, size, False))
        assert (ended.status, leftovers(work)) == (1, [])
        assert ended.output.startswith("Error: e/exam.db: ")
        assert "space" in ended.output
        assert not job.check_recovery(work)


def test_a_disk_that_fills_under_another_file(job, tmp_path):
    work = job.copy(tmp_path / "work")
    ended = suffer(work, job.arguments, step=job.steps.index("open"), fault=victims.fill_the_disk)
    assert (ended.status, leftovers(work)) == (1, [])
    assert ".csv: No space left on device. Free some space" in ended.output
    job.check_recovery(work)


def test_an_exam_can_be_made_on_a_disk_without_links(jobs, tmp_path):
    job = jobs("generate-into-a-folder")
    work = job.copy(tmp_path / "work")
    assert suffer(work, job.arguments, first=victims.forbid_links).status == 0
    assert (rows(work), files(work)) == (job.new, job.files)


def while_read_only(work, arguments):
    modes = {path: path.stat().st_mode for path in (work, *work.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        return suffer(work, arguments, first=victims.obey_permissions)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


needs_permissions = pytest.mark.skipif(
    os.name != "posix" or (os.geteuid() == 0 and sys.platform != "linux"), reason="needs Unix permissions"
)


@needs_permissions
def test_a_read_only_folder_is_refused_and_unchanged(job, tmp_path):
    work = job.copy(tmp_path / "work")
    ended = while_read_only(work, job.arguments)
    assert (ended.status, files(work)) == (1, files(job.start))
    assert ended.output.startswith(("Error: e: ", "Error: e/exam.db: "))
    assert "writable" in ended.output
    assert not job.check_recovery(work)


@needs_permissions
def test_the_marks_in_a_read_only_folder_can_still_be_seen(jobs, tmp_path):
    ended = while_read_only(jobs("grade").copy(tmp_path / "work"), ("grade", "e"))
    assert "Invented One" in ended.output
    assert "marks.csv: Permission denied" in ended.output

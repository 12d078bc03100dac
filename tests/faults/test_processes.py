"""Real signals and real pipes."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals")

PATIENCE = 120  # seconds, after which a hang fails the test
# A worker runs this file too, as it starts. Each says when it has got as far as the test asks.
POOL = """
import itertools, os, sys, time
from quizgen.support.errors import QuizgenError
from quizgen.support.workers import in_parallel

def report(stage):
    if stage == sys.argv[1]:
        os.write(1, b"%d\\n" % os.getpid())
        time.sleep(0.3)

def make_worker():
    report("working")
    return time.sleep

if __name__ == "__main__":
    try:
        for _ in in_parallel(make_worker, itertools.repeat(0.01), 2):
            pass
    except (KeyboardInterrupt, QuizgenError) as error:
        print(repr(error))
else:
    report("starting")
"""


@pytest.fixture
def pool(tmp_path):
    """Starts an endless job, and gives its process and a worker's id."""
    (script := tmp_path / "pool.py").write_text(POOL, encoding="utf-8")
    started = []

    def start(stage):
        parent = subprocess.Popen(
            [sys.executable, script, stage],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        started.append(parent)
        return parent, max(int(parent.stdout.readline()) for _ in range(2))

    yield start
    for parent in started:
        with parent, suppress(ProcessLookupError, PermissionError):
            os.killpg(parent.pid, signal.SIGKILL)


@pytest.mark.parametrize("stage", ["starting", "working"])
def test_workers_end_with_a_killed_parent(pool, stage):
    parent, _ = pool(stage)
    parent.kill()
    _, errors = parent.communicate(timeout=PATIENCE)  # the pipes close when the last worker has gone
    assert (parent.returncode, b"Traceback" in errors) == (-signal.SIGKILL, False)


@pytest.mark.parametrize("stage", ["starting", "working"])
def test_ctrl_c_is_answered_by_the_parent_alone(pool, stage):
    parent, _ = pool(stage)
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.communicate(timeout=PATIENCE) == (b"KeyboardInterrupt()\n", b"")


def test_a_killed_worker_is_reported(pool):
    parent, worker = pool("working")
    os.kill(worker, signal.SIGKILL)
    assert b"a worker process stopped" in parent.communicate(timeout=PATIENCE)[0]


def printing_to(output):
    command = [sys.executable, "-m", "quizgen", "list", "--json"]
    ended = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, encoding="utf-8", check=False)
    return ended.returncode, ended.stderr


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as output:
        assert printing_to(output) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_output_is_reported():
    with Path("/dev/full").open("wb") as output:
        assert printing_to(output) == (1, "Error: No space left on device. Free some space and try again.\n")

import shutil
from contextlib import chdir
from functools import cache

import numpy as np
import pytest

from quizgen.support.resources import QUESTION_BANK
from tests.faults.jobs import EXAM, GENERATE, HEADINGS, ROSTER, Job
from tests.faults.victims import command
from tests.paper.simulator.devices import Capture, capture
from tests.paper.simulator.exams import export_pages
from tests.paper.simulator.pens import Hand
from tests.paper.simulator.students import fill_field

COMMANDS = {
    "generate": GENERATE,
    "generate-into-a-folder": GENERATE,
    "grade": ("grade", "e", "e/class.csv"),
    "scan": ("scan", "e", "page.jpg"),
    "regrade": ("regrade", "e", "--corrected", "f1-score.md", "--apply"),
}


@pytest.fixture(scope="session")
def unissued(tmp_path_factory):
    work = tmp_path_factory.mktemp("unissued")
    (work / "exam.toml").write_text(EXAM, encoding="utf-8")
    (work / "roster.csv").write_text(ROSTER, encoding="utf-8")
    return work


@pytest.fixture(scope="session")
def graded(unissued, tmp_path_factory):
    """An exam that was graded once, with a newer class file, a scan and a corrected question beside it."""
    work = shutil.copytree(unissued, tmp_path_factory.mktemp("graded") / "work")
    with chdir(work):
        assert command(*GENERATE).status == 0
        (work / "e/class.csv").write_text(f"{HEADINGS}s1,0.964,0.5,0.1\n", encoding="utf-8")
        assert command("grade", "e", "e/class.csv").status == 0
    (work / "e/class.csv").write_text(f"{HEADINGS}s1,0.964,0.871,0.915\ns2,0.2,0.871,0.3\n", encoding="utf-8")

    page, random = export_pages(work / "e", work.parent / "pages.pdf")[1], np.random.default_rng(0)
    hand = Hand(*page.on_paper(), random)
    for field in page.fields:
        fill_field(hand, field, "0.964", "")
    (work / "page.jpg").write_bytes(capture(hand.paper, Capture(dpi=100), random))

    source = next(QUESTION_BANK.rglob("f1-score.md")).read_text(encoding="utf-8")
    head, part, tail = source.partition("[parts.f1]")
    corrected = head + part + tail.replace('answer = "', 'answer = "0.1 + 0 * ', 1)
    (work / "f1-score.md").write_text(corrected, encoding="utf-8")
    return work


@pytest.fixture(scope="session")
def jobs(unissued, graded, tmp_path_factory):
    @cache
    def job(name):
        start = tmp_path_factory.mktemp(name) / "start"
        shutil.copytree(unissued if name.startswith("generate") else graded, start)
        if name == "generate-into-a-folder":
            (start / "e").mkdir()
        return Job(start, COMMANDS[name])

    return job


@pytest.fixture(params=COMMANDS)
def job(request, jobs):
    return jobs(request.param)

"""The whole job on a small invented class."""

from dataclasses import dataclass
from pathlib import Path

from quizgen.api.feedback import feedback
from quizgen.api.generate import generate
from quizgen.api.grade import grade
from quizgen.api.report import report
from quizgen.authoring.files import EXAM_FILE, ROSTER_FILE, STARTER
from quizgen.classfiles.tables.output import csv_bytes
from quizgen.formula.chance import Stream
from quizgen.generation.simulation import simulated_answers
from quizgen.store.database import open_store
from quizgen.store.marks import Graded
from quizgen.store.sheets import all_sheets
from quizgen.support.files import AnyPath, refusing_os_errors, unused_name, write_file
from quizgen.support.progress import Progress

ANSWERS_FILE = "simulated-answers.csv"


@dataclass(frozen=True, slots=True)
class Demo:
    folder: Path
    graded: Graded


@refusing_os_errors
def demo(out: AnyPath | None = None, *, progress: Progress | None = None) -> Demo:
    """Issues the starter exam to invented students, grades simulated answers and writes the report."""
    folder = unused_name("quizgen-demo") if out is None else Path(out)
    generate(STARTER / EXAM_FILE, folder, roster=STARTER / ROSTER_FILE, seed="demo", progress=progress)
    with open_store(folder) as store:
        *present, _absent = all_sheets(store)
    stream = Stream("demo")
    answers = [simulated_answers(sheet, 55 + stream.below(45), stream) for sheet in present]
    answers[1]["Q1a"] += " or 0.5"  # so that there is something to review
    rows = [["Simulated answers from invented students"], ["student", *answers[0]]]
    rows += [
        [sheet.student.id, *own.values()]
        for sheet, own in zip(present, answers, strict=True)
        if sheet.student
    ]
    write_file(folder / ANSWERS_FILE, csv_bytes(rows))
    graded = grade(folder, folder / ANSWERS_FILE)
    feedback(folder, students=[graded.students[0].sheet])
    report(folder)
    return Demo(folder, graded)

"""Writes the sheets and solutions of an exam."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from quizgen.bank.exam import Exam
from quizgen.errors import Problem
from quizgen.operations.exporting import Exported, ExportRequest, Look
from quizgen.operations.parallel import in_parallel
from quizgen.operations.progress import Progress, tracked
from quizgen.output.documents import Printer
from quizgen.output.files import write_file
from quizgen.store.database import Store, open_store
from quizgen.store.sheets import one_sheet

_SHEETS_WORTH_A_PROCESS = 15


def write_documents(
    store: Store,
    codes: Sequence[str],
    formats: Collection[str],
    out: Path,
    look: Look,
    jobs: int,
    progress: Progress | None,
) -> tuple[Problem, ...]:
    make_writer = partial(_writer, store.folder, formats, out, look)
    written = in_parallel(make_writer, codes, min(jobs, len(codes) // _SHEETS_WORTH_A_PROCESS))
    notices = (notice for each in tracked(written, len(codes), "Writing sheets", progress) for notice in each)
    return tuple(dict.fromkeys(notices))


def export_documents(store: Store, request: ExportRequest) -> Exported:
    out = request.out or store.folder
    notices = write_documents(
        store, request.codes, [request.format], out, request.look, request.jobs, request.progress
    )
    return Exported((out / "sheets", out / "solutions"), notices)


def _writer(
    folder: Path, formats: Collection[str], out: Path, look: Look
) -> Callable[[str], tuple[Problem, ...]]:
    with open_store(folder, verify=False) as store:
        exam: Exam = look.applied(store.exam)
    printer = Printer(exam)

    def write(code: str) -> tuple[Problem, ...]:
        with open_store(folder, verify=False) as store:
            sheet = one_sheet(store, code)
        printed = printer.files(sheet, formats)
        for name, content in printed.files.items():
            write_file(out / name, content)
        return printed.notices

    return write

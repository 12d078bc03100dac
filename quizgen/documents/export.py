"""Writes the documents of an exam: sheets and solutions, the print room's file and the marker's key."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from quizgen.documents.marker_key import marker_key
from quizgen.documents.options import Exported, ExportRequest, PrintOptions
from quizgen.documents.printer import SHEETS_FOLDER, SOLUTIONS_FOLDER, Printed, Printer
from quizgen.model.sheet import Sheet
from quizgen.store.database import Store, open_store
from quizgen.store.sheets import one_sheet
from quizgen.support.errors import Problem
from quizgen.support.files import write_file
from quizgen.support.progress import Progress, tracked
from quizgen.support.workers import in_parallel

PRINT_FILE = "print.pdf"
KEY_FILE = "answer-key.pdf"

_PDFS_WORTH_A_PROCESS = 15
_PAGES_WORTH_A_PROCESS = 100  # of Markdown or HTML, which are several times quicker
_SHEETS_AT_ONCE = 5  # for each opening of exam.db
_KEYS_AT_ONCE = 100  # Typst needs memory in proportion to a document's length

# What to print for one sheet. It is sent to other processes, so it must pickle.
Job: TypeAlias = Callable[[Printer, Store, Sheet], Printed]


def print_each(
    store: Store, codes: Sequence[str], job: Job, formats: Collection[str], look: PrintOptions, jobs: int
) -> Iterator[Printed]:
    """Yields each sheet's files, in order. They are the same for any number of processes."""
    worth = len(codes) // (_PDFS_WORTH_A_PROCESS if "pdf" in formats else _PAGES_WORTH_A_PROCESS)
    batches = (codes[at : at + _SHEETS_AT_ONCE] for at in range(0, len(codes), _SHEETS_AT_ONCE))
    for printed in in_parallel(partial(_worker, store.folder, look, job), batches, min(jobs, worth)):
        yield from printed


def _worker(folder: Path, look: PrintOptions, job: Job) -> Callable[[Sequence[str]], list[Printed]]:
    with open_store(folder, verify=False) as store:
        printer = Printer(look.applied(store.exam))

    def print_one(store: Store, code: str) -> Printed:
        with store.transaction(write=False):
            return job(printer, store, one_sheet(store, code))

    def work(codes: Sequence[str]) -> list[Printed]:
        with open_store(folder, verify=False) as store:
            return [print_one(store, code) for code in codes]

    return work


def save(batches: Iterable[Printed], out: Path) -> tuple[Problem, ...]:
    """Writes the files and returns their notices. One process does it, as sheets can share a picture."""
    notices: dict[Problem, None] = {}
    for printed in batches:
        for name, content in printed.files.items():
            write_file(out / name, content)
        notices |= dict.fromkeys(printed.notices)
    return tuple(notices)


def write_documents(
    store: Store,
    codes: Sequence[str],
    formats: Collection[str],
    out: Path,
    look: PrintOptions,
    jobs: int,
    progress: Progress | None,
) -> tuple[Problem, ...]:
    printed = print_each(store, codes, partial(_sheet_and_solutions, formats), formats, look, jobs)
    return save(tracked(printed, len(codes), "Writing sheets", progress), out)


def _sheet_and_solutions(formats: Collection[str], printer: Printer, _store: Store, sheet: Sheet) -> Printed:
    return printer.files(sheet, formats)


def export_documents(store: Store, request: ExportRequest) -> Exported:
    out = request.out or store.folder
    notices = write_documents(
        store, request.codes, [request.format], out, request.look, request.jobs, request.progress
    )
    return Exported((out / SHEETS_FOLDER, out / SOLUTIONS_FOLDER), notices)


def export_print(store: Store, request: ExportRequest) -> Exported:
    printed = print_each(store, request.codes, _sheet_alone, ["pdf"], request.look, request.jobs)
    batches = tracked(printed, len(request.codes), "Writing sheets", request.progress)
    return _merged(batches, request.file(store.folder / PRINT_FILE), double_sided=True)


def _sheet_alone(printer: Printer, _store: Store, sheet: Sheet) -> Printed:
    return printer.paper(sheet, ["pdf"])


def export_key(store: Store, request: ExportRequest) -> Exported:
    printer, codes = Printer(request.look.applied(store.exam)), request.codes
    starts = range(0, len(codes), _KEYS_AT_ONCE)
    batches = (
        marker_key(printer, [one_sheet(store, code) for code in codes[start : start + _KEYS_AT_ONCE]])
        for start in tracked(starts, len(starts), "Writing the key", request.progress)
    )
    return _merged(batches, request.file(store.folder / KEY_FILE), double_sided=False)


def _merged(batches: Iterable[Printed], path: Path, double_sided: bool) -> Exported:
    from quizgen.documents.pdf import merge

    notices: dict[Problem, None] = {}

    def pdfs() -> Iterator[bytes]:
        for printed in batches:
            notices.update(dict.fromkeys(printed.notices))
            yield from printed.files.values()

    write_file(path, merge(pdfs(), double_sided))
    return Exported((path,), tuple(notices))

"""Reads scanned answer sheets, stores their answers and marks the class."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from quizgen.classfiles.marks import update_marks
from quizgen.classfiles.matching import directory_of
from quizgen.model.imports import Imported
from quizgen.paper.scan.assignments import read_assignments
from quizgen.paper.scan.images import list_pages
from quizgen.paper.scan.reader import PageOutcome, PageReader
from quizgen.paper.scan.types import PageReading, PageSource, PrintedCode
from quizgen.paper.storage import load_printed, scanned_pages
from quizgen.paper.store_scans import file_pages
from quizgen.store.database import open_store
from quizgen.store.import_effects import finish_import, misfit_notices
from quizgen.store.imports import begin_import
from quizgen.store.marks import Graded
from quizgen.support.arguments import listed
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress, tracked
from quizgen.support.workers import in_parallel

_PAGES_WORTH_A_PROCESS = 15


@dataclass(frozen=True, slots=True)
class Scanned:
    graded: Graded  # the whole class, with what was refused and noticed in scanning
    new_pages: int
    known_pages: int  # stored by an earlier scan of the same picture


@refusing_os_errors
def scan(
    folder: AnyPath,
    *files: AnyPath,
    assign: Iterable[str] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> Scanned:
    """Stores the answers on scanned answer sheets, then marks everything stored.

    Each of `assign` gives the printed code of a page with a damaged QR code: "scans.pdf:3=K7M3PXD/1".
    """
    with open_store(Path(folder)) as store:
        store.check_all()
        printed = load_printed(store)
        if not printed.layouts:
            message = (
                "this exam has no answer sheets. Make them with `quizgen export --format answer-sheets`."
            )
            raise QuizgenError(message, folder)
        directory = directory_of(store)
        sources, problems = _sources(dict.fromkeys(map(Path, files)))
        assigned = read_assignments(listed(assign), sources, directory, printed)
        jobs = min(jobs, len(sources) // _PAGES_WORTH_A_PROCESS)
        reading = in_parallel(partial(_reader, store.folder, assigned), sources, jobs)
        outcomes = list(tracked(reading, len(sources), "Reading pages", progress))
        problems += [outcome.result for outcome in outcomes if isinstance(outcome.result, Problem)]
        with store.trial(keep=lambda: bool(imported.number)):
            name = _name([source.path for source in sources] or list(map(Path, files)))
            filed = file_pages(store, begin_import(store, name), outcomes, directory)
            imported: Imported = finish_import(store, filed.number, name, len(problems))
        graded = update_marks(store, progress=progress)
    graded = replace(
        graded,
        problems=(*problems, *filed.problems, *graded.problems),
        notices=(*_about_pictures(outcomes), *filed.notices, *misfit_notices(imported), *graded.notices),
        imports=(imported,),
    )
    return Scanned(graded, filed.new, filed.known)


def _name(paths: Sequence[Path]) -> str:
    """Returns what the import is listed as."""
    first, *others = list(dict.fromkeys(paths)) or [Path("scans")]
    return f"{first.name} and {len(others):,} more" if others else first.name


def _sources(paths: Iterable[Path]) -> tuple[list[PageSource], list[Problem]]:
    sources, problems = [], []
    for path in paths:
        try:
            sources += list_pages(path)
        except QuizgenError as error:
            problems.append(error.problem)
    return sources, problems


def _reader(folder: Path, assigned: Mapping[PageSource, PrintedCode]) -> PageReader:
    with open_store(folder, verify=False) as store, store.transaction(write=False):
        return PageReader(load_printed(store), scanned_pages(store), assigned)


def _about_pictures(outcomes: Sequence[PageOutcome]) -> Iterator[Problem]:
    blanks: dict[Path, list[str]] = {}
    for outcome in outcomes:
        if outcome.result is None:
            blanks.setdefault(outcome.source.path, []).append(str(outcome.source.number))
    for path, numbers in blanks.items():
        place = f"page{'s' * (len(numbers) > 1)} {', '.join(numbers[:10])}{', ...' * (len(numbers) > 10)}"
        yield Problem("Passed over as bare paper.", path.name, place)
    harsh = [x.source.path.name for x in outcomes if x.black_and_white and isinstance(x.result, PageReading)]
    if harsh:
        yield Problem(
            "Scanning in black and white can wipe out light pencil without a trace. Scan in grey if you can.",
            harsh[0] + (" and others" if len(set(harsh)) > 1 else ""),
        )

"""Reads scanned answer sheets and scripts, stores their answers and marks the class."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from quizgen.api.uploads import safe_name
from quizgen.classfiles.marks import update_marks
from quizgen.classfiles.matching import directory_of
from quizgen.model.imports import Imported
from quizgen.paper.geometry import PageId
from quizgen.paper.scan.assignments import find_printed_code, read_assignments
from quizgen.paper.scan.images import PageImage, list_pages
from quizgen.paper.scan.reader import PageOutcome, PageReader
from quizgen.paper.scan.types import PageReading, PageSource, PrintedCode
from quizgen.paper.scripts.places import Script
from quizgen.paper.storage import load_printed, loose_pages, scanned_pages, scripts_of
from quizgen.paper.store_scans import file_pages
from quizgen.store.database import Store, open_store
from quizgen.store.import_effects import finish_import, misfit_notices
from quizgen.store.imports import begin_import
from quizgen.store.marks import Graded
from quizgen.store.pictures import picture_of
from quizgen.support.arguments import listed
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors, write_file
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
    """Stores the answers on scanned answer sheets and scripts, then marks everything stored.

    Each of `assign` gives the printed code of a page with a damaged QR code: "scans.pdf:3=K7M3PXD/1".
    With "K7M3PXD/Q2" it attaches a page of extra working to a question.
    """
    with open_store(Path(folder)) as store, ExitStack() as stack:
        store.check_all()
        printed = load_printed(store)
        if not printed.layouts:
            message = (
                "this exam has no answer sheets or scripts. Make them with "
                "`quizgen export --format answer-sheets` or `--format scripts`."
            )
            raise QuizgenError(message, folder)
        sources, problems = _sources(dict.fromkeys(map(Path, files)))
        assigned = read_assignments(listed(assign), sources, directory_of(store), printed)
        jobs = min(jobs, len(sources) // _PAGES_WORTH_A_PROCESS)
        # The pictures of scripts wait on the disk, or memory would grow with the number of pages.
        scratch = Path(stack.enter_context(TemporaryDirectory())) if printed.scripts else None
        reading = in_parallel(partial(_reader, store.folder, assigned, scratch), sources, jobs)
        outcomes = list(tracked(reading, len(sources), "Reading pages", progress))
        name = _name([source.path for source in sources] or list(map(Path, files)))
        return _store(store, name, outcomes, problems, progress)


@refusing_os_errors
def scan_uploads(folder: Path, files: Sequence[tuple[str, bytes]]) -> Scanned:
    """Scans the files that were sent from the desk, each given by its name and content."""
    with TemporaryDirectory() as scratch:
        # A folder for each, since a phone may call every picture image.jpg.
        paths = [Path(scratch, str(number), safe_name(name)) for number, (name, _) in enumerate(files)]
        for path, (_, content) in zip(paths, files, strict=True):
            write_file(path, content)
        scanned = scan(folder, *paths)
    inside = re.compile(re.escape(scratch) + r"\W\d+\W")
    problems = tuple(replace(x, message=inside.sub("", x.message)) for x in scanned.graded.problems)
    return replace(scanned, graded=replace(scanned.graded, problems=problems))


@refusing_os_errors
def place_page(folder: Path, digest: str, code: str) -> Scanned:
    """Reads a loose page as the one with this printed code, or attaches it to a question: K7M3PXD/Q2."""
    with open_store(folder) as store, TemporaryDirectory() as scratch:
        page = next((page for page in loose_pages(store) if page.digest == digest), None)
        if page is None:
            raise QuizgenError("That page is no longer waiting. Reload the list.")
        source = PageSource(Path(page.file), int(page.place.removeprefix("page ")))
        assigned = {source: find_printed_code(code, directory_of(store), load_printed(store))}
        image = PageImage(Image.open(io.BytesIO(picture_of(store, page.picture))), black_and_white=False)
        outcome = _reader(folder, assigned, Path(scratch)).read(source, image, digest)
        if isinstance(outcome.result, Problem):
            message = f"{outcome.loose} Attach it to a question instead, as in {assigned[source].sheet}/Q2."
            raise QuizgenError(message if outcome.loose else outcome.result.message)
        return _store(store, page.file, [outcome], [], None)


def _store(
    store: Store,
    name: str,
    outcomes: Sequence[PageOutcome],
    refused: list[Problem],
    progress: Progress | None,
) -> Scanned:
    problems = refused + [outcome.result for outcome in outcomes if isinstance(outcome.result, Problem)]
    with store.trial(keep=lambda: bool(imported.number)):
        filed = file_pages(store, begin_import(store, name), outcomes, directory_of(store))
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


def _reader(folder: Path, assigned: Mapping[PageSource, PrintedCode], scratch: Path | None) -> PageReader:
    with open_store(folder, verify=False) as store, store.transaction(write=False):
        return PageReader(
            load_printed(store), scanned_pages(store), assigned, partial(_script, folder), scratch
        )


def _script(folder: Path, page: PageId) -> tuple[Script, bytes]:
    with open_store(folder, verify=False) as store:
        script = scripts_of(store, page.sheet)[page.layout]
        return script, picture_of(store, script.blank)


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

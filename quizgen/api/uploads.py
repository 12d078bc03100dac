"""Previews and stores a class file that was sent from the desk.

An upload has no path to be known by, and two tutors may each send an answers.csv. So it is a file of its own
unless the teacher says which import it corrects.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from quizgen.api.grade import Stored, read_answers, store_intake
from quizgen.classfiles.marks import write_marks_file
from quizgen.classfiles.matching import Directory, directory_of
from quizgen.classfiles.shapes.collector import Intake
from quizgen.model.imports import Import
from quizgen.store.database import Store, open_store
from quizgen.store.imports import all_imports, series_of, standing_import
from quizgen.support.files import refusing_os_errors, write_file

UPLOADS_FOLDER = "uploads"
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")
_MOST_CORRECTIONS = 5  # each is tried out


@dataclass(frozen=True, slots=True)
class Preview:
    alone: Stored
    corrections: tuple[tuple[Import, Stored], ...]  # what it would do instead, as a version of each namesake


def safe_name(name: str) -> str:
    """Returns a plain file name, whatever the browser sent."""
    last = re.split(r"[/\\]", name)[-1]
    plain = re.sub(r"[^\w .()-]", "_", last)[-50:].strip(". ") or "upload"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain


@refusing_os_errors
def preview_upload(folder: Path, name: str, content: bytes) -> Preview:
    """Returns what storing the file would do. Nothing is stored or kept."""
    with open_store(folder) as store:
        directory = directory_of(store)
        intake, path = _read(directory, name, content), _place_for(folder, name, content)

        def attempt(corrects: int | None) -> Stored:
            with store.trial():
                return _store(store, directory, path, intake, corrects)

        alone = attempt(None)
        tried = [(x, attempt(x.number)) for x in _namesakes(store, path.name)] if intake.submissions else []
    different = [(x, stored) for x, stored in tried if stored.imported.replaced != alone.imported.replaced]
    return Preview(alone, tuple(different))


@refusing_os_errors
def store_upload(folder: Path, name: str, content: bytes, corrects: int | None = None) -> Stored:
    """Stores the file's answers, and keeps a copy of it if any were stored."""
    with open_store(folder) as store:
        directory = directory_of(store)
        intake = _read(directory, name, content)
        with store.transaction():  # which also keeps two uploads from choosing one place
            path = _place_for(folder, name, content)
            stored = _store(store, directory, path, intake, corrects)
            if stored.imported.number:
                write_file(path, content)
        return replace(stored, problems=(*stored.problems, *write_marks_file(store)))


def _read(directory: Directory, name: str, content: bytes) -> Intake:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, safe_name(name))
        path.write_bytes(content)
        return read_answers(path, directory)


def _store(store: Store, directory: Directory, path: Path, intake: Intake, corrects: int | None) -> Stored:
    series = series_of(store, standing_import(store, corrects).number) if corrects else None
    return store_intake(store, directory, path, intake, lambda *_: series)


def _place_for(folder: Path, name: str, content: bytes) -> Path:
    """Returns uploads/NAME, or uploads/2/NAME and so on if that holds another file."""
    uploads = folder / UPLOADS_FOLDER
    folders = itertools.chain([uploads], (uploads / str(number) for number in itertools.count(2)))
    paths = (place / safe_name(name) for place in folders if not place.is_file() or place == uploads)
    return next(x for x in paths if not x.exists() or (x.is_file() and x.read_bytes() == content))


def _namesakes(store: Store, name: str) -> Iterator[Import]:
    """Yields the latest version of each file of this name, the most recent file first."""
    latest = {series_of(store, x.number): x for x in all_imports(store) if x.file == name and not x.undone}
    yield from sorted(latest.values(), key=lambda x: -x.number)[:_MOST_CORRECTIONS]

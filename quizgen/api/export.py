"""Makes files from an issued exam. A new format is one line in EXPORTERS."""

import pkgutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from quizgen.api.replacing import refuse_to_replace
from quizgen.classfiles.matching import find_sheets
from quizgen.documents.keys_json import keys_json
from quizgen.documents.options import Exported, ExportRequest, PrintOptions
from quizgen.store.database import FILE_NAME, open_store
from quizgen.support.arguments import check_format, listed, listed_paths
from quizgen.support.errors import QuizgenError
from quizgen.support.files import AnyPath, optional_path, refusing_os_errors
from quizgen.support.progress import Progress

# Each takes (Store, ExportRequest) and returns Exported. Named, so that only the one in use is imported.
EXPORTERS = {
    "md": "documents.export:export_documents",
    "pdf": "documents.export:export_documents",
    "html": "documents.export:export_documents",
    "print": "documents.export:export_print",
    "key": "documents.export:export_key",
    "answer-sheets": "paper.printer:export_answer_sheets",
    "scripts": "paper.scripts.printer:export_scripts",
    "spare-pages": "paper.scripts.printer:export_spare_pages",
    "answers": "classfiles.answer_files:export_answer_files",
    "links": "online.links:export_links",
    "json": "documents.keys_json:export_json",
    "moodle": "lms.export:export_moodle",
    "canvas": "lms.export:export_canvas",
    "xlsx": "classfiles.gradebooks:export_xlsx",
    "moodle-grades": "classfiles.gradebooks:export_moodle_grades",
    "canvas-grades": "classfiles.gradebooks:export_canvas_grades",
}


@refusing_os_errors
def export(
    folder: AnyPath,
    format: str,
    out: AnyPath | None = None,
    *,
    students: Iterable[str] = (),
    templates: AnyPath | None = None,
    fonts: Iterable[AnyPath] = (),
    paper: Literal["a4", "letter"] | None = None,
    large_print: bool = False,
    pending: str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Exported:
    """Writes an exam in some format, for all sheets or for the given students (ids, emails or codes)."""
    check_format(format, EXPORTERS)
    if out is not None and Path(out).name.lower() == FILE_NAME:
        raise QuizgenError("an export must not replace an exam. Choose another name.", out)
    look = PrintOptions(optional_path(templates), listed_paths(fonts), paper, large_print)
    with open_store(Path(folder)) as store:
        store.check_all()
        if out is not None:
            refuse_to_replace(Path(out), store.exam.paper.title)
        named = listed(students)
        request = ExportRequest(
            format, find_sheets(store, named), optional_path(out), look, pending, jobs, progress, bool(named)
        )
        exported: Exported = pkgutil.resolve_name(f"quizgen.{EXPORTERS[format]}")(store, request)
    return exported


def stream_json(folder: Path, students: Iterable[str]) -> Iterator[bytes]:
    with open_store(folder) as store:
        yield from keys_json(store, find_sheets(store, students))

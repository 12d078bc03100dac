"""Writes each student's feedback, and on request a practice sheet aimed at their mistakes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from quizgen.classfiles.matching import find_sheets
from quizgen.classfiles.tables.output import csv_bytes
from quizgen.documents.explanations import ExplainedPart, _parts
from quizgen.documents.export import print_each, save
from quizgen.documents.formats import FORMATS
from quizgen.documents.options import PrintOptions
from quizgen.documents.printer import FEEDBACK_FOLDER, Printed, Printer, who
from quizgen.generation.practice import revision_sheet
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.reviewing.hand_marking import answers_on
from quizgen.reviewing.readings import is_unread
from quizgen.store.database import Store, open_store
from quizgen.store.marks import mark_stored
from quizgen.store.sheets import one_sheet, sheet_rows
from quizgen.support.arguments import check_format, listed, listed_paths
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, optional_path, refusing_os_errors, write_file
from quizgen.support.progress import Progress, tracked

INDEX_FILE = "index.csv"


@dataclass(frozen=True, slots=True)
class Feedback:
    folder: Path
    sheets: tuple[str, ...]  # the codes that got feedback; a student with no answers gets none
    notices: tuple[Problem, ...]


@refusing_os_errors
def feedback(
    folder: AnyPath,
    *,
    formats: Iterable[str] = ("pdf",),
    students: Iterable[str] = (),
    practice: bool = False,
    scripts: bool = False,
    templates: AnyPath | None = None,
    fonts: Iterable[AnyPath] = (),
    paper: Literal["a4", "letter"] | None = None,
    large_print: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Feedback:
    """Writes results/feedback/, for all sheets or for the given students (ids, emails or codes).

    With `scripts`, PDF and HTML feedback ends with the student's scanned pages.
    """
    formats = [check_format(name, FORMATS) for name in listed(formats)]
    if scripts and set(formats) == {"md"}:
        raise QuizgenError("Markdown feedback cannot hold scanned pages. Choose the format pdf or html.")
    look = PrintOptions(optional_path(templates), listed_paths(fonts), paper, large_print)
    out = Path(folder, FEEDBACK_FOLDER)
    written: list[str] = []

    def noted(codes: Iterable[str], batches: Iterable[Printed]) -> Iterator[Printed]:
        for code, printed in zip(codes, batches, strict=True):
            if printed.files:
                written.append(code)
            _remove_earlier(out, code)
            yield printed

    with open_store(Path(folder)) as store:
        codes = find_sheets(store, students)
        job = partial(_one_student, formats, practice, scripts)
        batches = print_each(store, codes, job, formats, look, jobs)
        notices = save(noted(codes, tracked(batches, len(codes), "Writing feedback", progress)), store.folder)
        if not written:
            raise QuizgenError("there are no answers to give feedback on. Run `quizgen grade` first.", folder)
        write_file(out / INDEX_FILE, csv_bytes(_index(store, out)))
    return Feedback(out, tuple(written), notices)


def _one_student(
    formats: Collection[str], practice: bool, scripts: bool, printer: Printer, store: Store, sheet: Sheet
) -> Printed:
    result = mark_stored(store, sheet)
    if result.absent:
        return Printed({})
    revision = revision_sheet(sheet, result, store.seed) if practice else None
    pages = []
    if scripts:
        from quizgen.paper.scripts.feedback import pages_with_pictures  # which loads the image libraries

        pages = pages_with_pictures(store, sheet.code)
    printed = [printer.feedback(sheet, result, formats, revision is not None, pages)]
    if pages:
        printed.append(Printed({}, tuple(_left_out(printer, formats))))
    if revision:
        printed.append(printer.practice(revision, formats))
    if result.pending:
        message = "the feedback is provisional. Run `quizgen review` or `quizgen mark`, then write it again."
        printed.append(Printed({}, (Problem(message, place=who(sheet)),)))
    elif any(x.hand_mark or x.override for x in result.parts) and (
        unread := [x.label for x in answers_on(store, result, result.parts) if is_unread(store, x)]
    ):
        message = f"a mark may rise once {', '.join(unread)} is read. Open Marking at the desk."
        printed.append(Printed({}, (Problem(message, place=who(sheet)),)))
    return Printed.together(printed)


def _left_out(printer: Printer, formats: Collection[str]) -> Iterator[Problem]:
    """Yields a warning for each of the teacher's own templates that has no place for the scanned pages."""
    own = printer.layouts.own
    for form in (FORMATS[name] for name in formats if name != "md"):
        template, pages = form.template.format("feedback"), form.template.format("script-pages")
        users = [own[x] for x in own if x != pages and x.endswith(Path(pages).suffix) and "web/" not in x]
        if template in own and not any(re.search(rf"{re.escape(pages)}|\bin script\b", x) for x in users):
            yield Problem(
                "the scanned pages are left out, as your own template has no place for them. Add this line "
                f'after the worked solutions: {{% if script %}}{{% include "{pages}" %}}{{% endif %}}',
                template,
            )


def _remove_earlier(out: Path, code: str) -> None:
    """Deletes a sheet's files from earlier runs, whose marks may since have changed."""
    for stem in (code, f"{code}-practice", f"{code}-practice-solutions"):
        for suffix in FORMATS:
            (out / f"{stem}.{suffix}").unlink(missing_ok=True)


def _index(store: Store, out: Path) -> Iterator[list[str]]:
    """Yields the rows that say which files are whose, for a mail merge."""
    files = defaultdict(list)
    for path in sorted(out.iterdir(), key=lambda path: (path.stem, path.suffix)):
        files[path.stem.partition("-")[0]].append(path.name)
    yield ["student", "name", "email", "sheet", "files"]
    for code, student, _ in sheet_rows(store):
        if code in files:
            identity = (student.id, student.name, student.email) if student else ("", "", "")
            yield [*identity, code, " ".join(files[code])]


@dataclass(frozen=True, slots=True)
class Explained:
    parts: tuple[ExplainedPart, ...]
    solutions: tuple[Path, ...]  # those that have been written


@refusing_os_errors
def explain(folder: AnyPath, result: SheetResult) -> Explained:
    with open_store(Path(folder), verify=False) as store:
        sheet = one_sheet(store, result.sheet)
    solutions = sorted(x for x in Path(folder).glob(f"solutions/{sheet.code}.*") if x.is_file())
    return Explained(tuple(_parts(sheet, result)), tuple(solutions))

"""Marks the class, and writes results/report.html and results/marks.xlsx."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from quizgen.bank.exam_file import read_templates
from quizgen.classfiles.marks import REPORT_FILE, SPREADSHEET_FILE, marks_xlsx, write_or_report
from quizgen.documents import notebook
from quizgen.model.exam import Exam
from quizgen.model.results import SheetResult
from quizgen.reporting.page import name_items, report_page
from quizgen.reporting.statistics.summary import Summary, summarise
from quizgen.store.database import Store, open_store
from quizgen.store.marks import mark_class
from quizgen.store.sheets import one_sheet, sheet_codes
from quizgen.support.errors import Problem
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress, tracked


@dataclass(frozen=True, slots=True)
class Reported:
    files: tuple[Path, ...]
    problems: tuple[Problem, ...]  # files that could not be written
    notices: tuple[Problem, ...]
    _page: str = field(default="", repr=False, compare=False)

    def _repr_html_(self) -> str:
        return notebook.report_html(self._page)


@refusing_os_errors
def report_html(folder: AnyPath, tabs: Mapping[str, str] | None = None) -> str:
    """Returns the report as it stands now, under `tabs`: addresses by name. Nothing is written."""
    with open_store(Path(folder)) as store, store.transaction(write=False):
        summary = summarise(store.exam, _marked(store, None))
        return report_page(store.exam, summary, partial(one_sheet, store), tabs)


@refusing_os_errors
def report(
    folder: AnyPath, *, templates: AnyPath | None = None, progress: Progress | None = None
) -> Reported:
    """Writes the class report and the marks spreadsheet. `templates` applies to this run alone."""
    own = {} if templates is None else read_templates(Path(templates))
    with open_store(Path(folder)) as store, store.transaction(write=False):
        exam = replace(store.exam, templates={**store.exam.templates, **own})
        results = _marked(store, progress)
        summary = summarise(exam, results)
        page = report_page(exam, summary, partial(one_sheet, store))
    contents = {
        Path(folder, REPORT_FILE): page.encode(),
        Path(folder, SPREADSHEET_FILE): marks_xlsx(results, exam),
    }
    refusals = {path: write_or_report(path, content) for path, content in contents.items()}
    files = tuple(path for path, refused in refusals.items() if not refused)
    problems = tuple(problem for refused in refusals.values() for problem in refused)
    return Reported(files, problems, tuple(_notices(exam, summary)), page)


def _marked(store: Store, progress: Progress | None) -> list[SheetResult]:
    return list(tracked(mark_class(store), len(sheet_codes(store)), "Marking", progress))


def _notices(exam: Exam, summary: Summary) -> Iterator[Problem]:
    if not summary.sat:
        yield Problem("No answers have been handed in yet. Bring them in with `quizgen grade`.")
    if summary.pending:
        yield Problem(f"The report is provisional. Answers awaiting {summary.awaited}: {summary.pending:,}.")
    names = name_items(exam)
    for suspect in summary.keys.suspects:
        name = names[suspect.item]
        message = "stronger students missed this part. Check its key before you return marks."
        yield Problem(message, place=f"{name.label} ({suspect.item.name})")

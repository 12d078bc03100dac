"""Prints scripts and spare pages, and stores each script's places for `scan`.

A script is made by the exam's ordinary templates. The texts that they are given note where they land.
"""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, islice
from pathlib import Path

import msgspec

from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.layouts import Layouts
from quizgen.documents.options import Exported, ExportRequest, PrintOptions
from quizgen.documents.pdf import MAIN_FILE, Typesetter, merge
from quizgen.documents.printer import Draft, Printed, Printer
from quizgen.documents.views import PaperView, PartView, QuestionView
from quizgen.documents.wording import load_wording
from quizgen.generation.texts import QuestionText
from quizgen.model.exam import Exam, Paper, Student
from quizgen.model.sheet import Sheet
from quizgen.paper import geometry
from quizgen.paper.geometry import Box, PageId
from quizgen.paper.printer import SHEETS_IN_A_FILE, SHEETS_WORTH_A_PROCESS, qr_svg, volumes
from quizgen.paper.scripts.places import A4, FOOT, LETTER, SPARE, from_frame, qr_code
from quizgen.paper.scripts.survey import Survey, survey
from quizgen.paper.storage import add_script, claim_exam_id
from quizgen.store.database import Store, open_store
from quizgen.store.sheets import one_sheet
from quizgen.support.errors import Problem
from quizgen.support.files import write_file
from quizgen.support.progress import tracked
from quizgen.support.workers import in_parallel

_LIBRARY, _SETTINGS = "scripts/script.typ", "typst/settings.typ"
_OPENING = '#import "script.typ"\n#show: script.scannable.with(json("script.json"))\n'
_LAST_PAGE = '\n#script.last-page(json("script.json").words, json("script.json").questions)\n'
_DEEPER_FOOT = f"""
#let text-height = text-height + margins.bottom - {FOOT + 3}mm
#let margins = margins + (bottom: {FOOT + 3}mm)
"""


@dataclass(frozen=True, slots=True)
class PrintedScript:
    layout: str
    survey: Survey
    pdf: bytes
    notices: tuple[Problem, ...]


class _NotingComposer(Composer):
    def paper(
        self, paper: Paper, code: str, student: Student | None, questions: Sequence[QuestionText]
    ) -> PaperView:
        view = super().paper(paper, code, student, questions)
        has_ticks = any(part.options for question in questions for part in question.parts)
        rules = (self.text(self._wording["script"][key]) for key in ["ticks"] * has_ticks + ["keep_clear"])
        is_named = bool(view.name or view.student)  # or else the student writes both in
        name, number = (f"#script.name[{x}];" if x or not is_named else x for x in (view.name, view.student))
        return replace(view, name=name, student=number, rules=(*view.rules, *rules))

    def question(self, question: QuestionText) -> QuestionView:
        view = super().question(question)
        heading = f"#script.question({question.number});{view.heading}"
        return replace(view, heading=heading, parts=tuple(map(_noted_part, view.parts)))

    def formulas(self, questions: Sequence[QuestionText]) -> tuple[str, ...]:
        formulas = super().formulas(questions)
        return (f'#script.note("end");{formulas[0]}', *formulas[1:]) if formulas else ()


def _noted_part(part: PartView) -> PartView:
    return replace(
        part,
        ask=f'#script.part("{part.label}", {"true" if part.options else "false"});{part.ask}',
        options=tuple(replace(x, letter=f'#script.option("{x.letter}");') for x in part.options),
    )


class ScriptPrinter(Printer):
    """Keep one for a whole class, and use it from one thread."""

    def __init__(self, exam: Exam, exam_id: str) -> None:
        layouts = Layouts(exam.templates)
        own = {
            _SETTINGS: layouts.source(_SETTINGS) + _DEEPER_FOOT,
            "typst/script.typ": layouts.source(_LIBRARY),
        }
        super().__init__(replace(exam, templates={**exam.templates, **own}))
        self._exam_id = exam_id
        self._data: dict[str, object] = {}
        self._ending = ""

    def script(self, sheet: Sheet) -> PrintedScript:
        """Typesets twice: the codes name the layout, and there is one for each page."""
        common = _common_data(self.exam) | {"questions": [question.number for question in sheet.questions]}
        self._data, self._ending = common | {"codes": []}, ""
        bare, found, _ = self._typeset(sheet)
        self._ending = _LAST_PAGE * (found.pages % 2)
        layout = hashlib.sha256(bare + msgspec.json.encode(common)).hexdigest()[:6].upper()
        pages = range(1, found.pages + found.pages % 2 + 1)
        self._data = common | {"codes": [_code(PageId(self._exam_id, sheet.code, layout, x)) for x in pages]}
        pdf, found, notices = self._typeset(sheet)
        return PrintedScript(layout, found, pdf, notices)

    def _typeset(self, sheet: Sheet) -> tuple[bytes, Survey, tuple[Problem, ...]]:
        printed, paper = self.paper(sheet, ["pdf"]), self.exam.paper
        (pdf,) = printed.files.values()
        return pdf, survey(pdf, sheet, _size(self.exam), 18 if paper.large_print else 10.5), printed.notices

    def composer(self, form: str) -> Composer:
        return _NotingComposer(self.exam, FORMATS[form], self.layouts, self.wording)

    def finish(self, draft: Draft, stem: str, whose: str) -> Printed:
        files = {**draft.pictures, "script.json": msgspec.json.encode(self._data)}
        return super().finish(Draft(draft.format, _OPENING + draft.text + self._ending, files), stem, whose)


def _size(exam: Exam) -> tuple[float, float]:
    return LETTER if exam.paper.size == "letter" else A4


def _code(page: PageId) -> tuple[str, str]:
    return qr_svg(page, "M"), SPARE if page.sheet == SPARE else f"{page.sheet}/{page.page}"


def _common_data(exam: Exam) -> dict[str, object]:
    size, wording = _size(exam), load_wording(Layouts(exam.templates))
    marks = [from_frame(Box(x, y, 0, 0), size) for x, y in geometry.MARK_CENTRES]
    return {
        "words": {**wording["paper"], **wording["script"]},
        "mark_centres": [(mark.x, mark.y) for mark in marks],
        "mark_radii": geometry.MARK_RADII,
        "bars": [from_frame(x, size) for x in compress(geometry.UPRIGHT_CELLS, geometry.UPRIGHT_PATTERN)],
        "qr_code": qr_code(size),
        "caption": Box(size[0] - 80, marks[2].y - 2, 60, 4),
    }


def export_scripts(store: Store, request: ExportRequest) -> Exported:
    with store.transaction():
        exam_id = claim_exam_id(store)
    codes = request.codes
    paths = volumes(request.file(store.folder / "scripts.pdf"), math.ceil(len(codes) / SHEETS_IN_A_FILE))
    jobs = min(request.jobs, len(codes) // SHEETS_WORTH_A_PROCESS)
    printing = in_parallel(partial(_printer, store.folder, request.look, exam_id), codes, jobs)
    results = zip(codes, tracked(printing, len(codes), "Writing scripts", request.progress), strict=True)
    notices: list[Problem] = []
    for path in paths:
        volume = list(islice(results, SHEETS_IN_A_FILE))
        with store.transaction():  # first, so that no script can be printed that cannot be read
            for code, script in volume:
                found = script.survey
                add_script(store, code, script.layout, found.pages, found.size, found.places, script.pdf)
                notices += script.notices
        write_file(path, merge((script.pdf for _, script in volume), double_sided=True))
    return Exported(paths, tuple(dict.fromkeys(notices)))


def _printer(folder: Path, look: PrintOptions, exam_id: str) -> Callable[[str], PrintedScript]:
    with open_store(folder, verify=False) as store:
        printer = ScriptPrinter(look.applied(store.exam), exam_id)

    def print_script(code: str) -> PrintedScript:
        with open_store(folder, verify=False) as store, store.transaction(write=False):
            sheet = one_sheet(store, code)
        return printer.script(sheet)

    return print_script


def export_spare_pages(store: Store, request: ExportRequest) -> Exported:
    with store.transaction():
        exam_id = claim_exam_id(store)
    exam = request.look.applied(store.exam)
    layouts = Layouts(exam.templates)
    data = _common_data(exam) | {
        "title": exam.paper.title,
        "paper": "us-letter" if exam.paper.size == "letter" else "a4",
        "codes": [_code(PageId(exam_id, SPARE, exam.paper.size.upper(), side)) for side in (1, 2)],
    }
    files = {
        MAIN_FILE: layouts.source("scripts/spare.typ").encode(),
        "script.typ": layouts.source(_LIBRARY).encode(),
        "script.json": msgspec.json.encode(data),
    }
    typeset, path = Typesetter(exam.fonts).pdf(files), request.file(store.folder / "spare-pages.pdf")
    write_file(path, typeset.pdf)
    return Exported((path,), typeset.notices("spare pages"))

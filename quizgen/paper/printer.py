"""Prints the answer sheets of an exam, and stores their layouts for `scan`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cache, partial
from itertools import compress, islice
from pathlib import Path

import msgspec
import segno

from quizgen.documents.layouts import Layouts
from quizgen.documents.options import Exported, ExportRequest, PrintOptions
from quizgen.documents.pdf import MAIN_FILE, TypesetPdf, Typesetter, merge
from quizgen.documents.wording import load_wording
from quizgen.model.exam import Exam, Student, as_printed
from quizgen.paper import geometry
from quizgen.paper.geometry import Layout, PageId, Shape, layout_id
from quizgen.paper.layout import COLUMNS, lay_out, plan_shapes
from quizgen.paper.storage import add_layout, claim_exam_id
from quizgen.store.database import Store, open_store
from quizgen.store.sheets import all_sheets, one_sheet
from quizgen.support.errors import Problem
from quizgen.support.files import write_file
from quizgen.support.progress import tracked
from quizgen.support.workers import in_parallel

_TEMPLATE = "answer_sheets/page.typ"

_FILE_NAME = "answer-sheets.pdf"
SHEETS_WORTH_A_PROCESS = 15
SHEETS_IN_A_FILE = 500  # a file is put together in memory

_Order = tuple[str, Student | None, Layout, Mapping[str, str]]


class AnswerSheetPrinter:
    """Keep one for a whole class, and use it from one thread."""

    def __init__(self, exam: Exam, exam_id: str) -> None:
        layouts = Layouts(exam.templates)
        wording = load_wording(layouts)
        self._exam_id = exam_id
        self._words = {**wording["paper"], **wording["answer_sheet"]}
        if exam.paper.candidate_numbers:
            self._words["name"] = self._words["candidate"]  # the caption of the line to write on
        self._files = {MAIN_FILE: layouts.source(_TEMPLATE).encode("utf-8")}
        self._typesetter = Typesetter(exam.fonts)
        self._common = {
            "title": exam.paper.title,
            "paper": "us-letter" if exam.paper.size == "letter" else "a4",
            "words": self._words,
            "frame": geometry.FRAME,
            "header": geometry.HEADER,
            "qr_code": geometry.QR_CODE,
            "mark_centres": geometry.MARK_CENTRES,
            "mark_radii": geometry.MARK_RADII,
            "bars": list(compress(geometry.UPRIGHT_CELLS, geometry.UPRIGHT_PATTERN)),
        }

    def pdf(
        self, code: str, student: Student | None, layout: Layout, units: Mapping[str, str] | None = None
    ) -> TypesetPdf:
        """`units` has the unit of each part that states one, by its label."""
        shapes = list(dict.fromkeys(field.shape for page in layout for field in page))
        pages = [
            {
                "caption": self._words["page"].format(page=number, pages=len(layout)),
                "qr": qr_svg(PageId(self._exam_id, code, layout_id(layout), number)),
                "fields": [asdict(field) | {"shape": shapes.index(field.shape)} for field in page],
            }
            for number, page in enumerate(layout, 1)
        ]
        who = " · ".join(dict.fromkeys(filter(None, as_printed(student))))
        data = self._common | {
            "code": code,
            "student": f"{self._words['candidate']}: {who}" if student and student.candidate else who,
            "shapes": [_described(shape) for shape in shapes],
            "pages": pages,
            "units": units or {},
        }
        return self._typesetter.pdf(self._files, {"data": msgspec.json.encode(data).decode("utf-8")})


@cache
def _described(shape: Shape) -> dict[str, object]:
    names = ("kind", "scale", "is_grid", "radius", "bubbles", "digit_boxes", "free_box")
    return {name: getattr(shape, name) for name in names}


def qr_svg(page: PageId, error: str = "Q") -> str:
    """Draws a QR code as one filled path.

    Segno's own SVG is made of strokes, which leave hairlines between rows.
    """
    rows = segno.make_qr(str(page), error=error).matrix
    squares = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    side = len(rows)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}"><path d="{squares}"/></svg>'


def export_answer_sheets(store: Store, request: ExportRequest) -> Exported:
    # The layouts are stored first, so that no sheet can be printed that cannot be read.
    with store.transaction():
        exam_id = claim_exam_id(store)
        plan = plan_shapes(all_sheets(store), request.look.applied(store.exam).paper.large_print)
        orders: list[_Order] = []
        for code in request.codes:
            sheet = one_sheet(store, code)
            layout = lay_out(sheet, plan)
            add_layout(store, code, layout)
            units = {label: part.unit for label, part, _ in sheet.parts() if part.unit}
            orders.append((code, sheet.student, layout, units))
    notices = [
        Problem(
            f"On some sheets the answer needs more than {COLUMNS[-1]} columns. Those students must write "
            "it in the dashed box, which goes to review.",
            place=f"{item.question}, part {item.part}",
        )
        for item in plan.overlong
    ]
    paths = volumes(request.file(store.folder / _FILE_NAME), math.ceil(len(orders) / SHEETS_IN_A_FILE))
    make_printer = partial(_printer, store.folder, request.look, exam_id)
    jobs = min(request.jobs, len(orders) // SHEETS_WORTH_A_PROCESS)
    results = tracked(in_parallel(make_printer, orders, jobs), len(orders), "Writing", request.progress)
    for path in paths:
        volume = list(islice(results, SHEETS_IN_A_FILE))
        notices += (notice for _, warnings in volume for notice in warnings)
        write_file(path, merge(pdf for pdf, _ in volume))
    return Exported(paths, tuple(dict.fromkeys(notices)))


def volumes(path: Path, count: int) -> tuple[Path, ...]:
    if count == 1:
        return (path,)
    return tuple(path.with_stem(f"{path.stem}-{number}") for number in range(1, count + 1))


def _printer(
    folder: Path, look: PrintOptions, exam_id: str
) -> Callable[[_Order], tuple[bytes, tuple[Problem, ...]]]:
    with open_store(folder, verify=False) as store:
        printer = AnswerSheetPrinter(look.applied(store.exam), exam_id)

    def print_sheet(order: _Order) -> tuple[bytes, tuple[Problem, ...]]:
        code, student, layout, units = order
        typeset = printer.pdf(code, student, layout, units)
        return typeset.pdf, typeset.notices(student.id if student else code)

    return print_sheet

"""Prints a layout as one student's answer sheets."""

from dataclasses import asdict
from functools import cache
from itertools import compress

import msgspec
import segno

from quizgen.bank.exam import Exam, Student
from quizgen.intake.scan import geometry
from quizgen.intake.scan.geometry import Layout, PageId, Shape, layout_id
from quizgen.output.layouts import Layouts
from quizgen.output.pdf import MAIN_FILE, Typeset, Typesetter
from quizgen.output.wording import load_wording

_TEMPLATE = "answer_sheets/page.typ"


class AnswerSheetPrinter:
    """Keep one for a whole class, and use it from one thread."""

    def __init__(self, exam: Exam, exam_id: str) -> None:
        layouts = Layouts(exam.templates)
        wording = load_wording(layouts)
        self._exam_id = exam_id
        self._words = {**wording["paper"], **wording["answer_sheet"]}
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

    def pdf(self, code: str, student: Student | None, layout: Layout) -> Typeset:
        shapes = list(dict.fromkeys(field.shape for page in layout for field in page))
        pages = [
            {
                "caption": self._words["page"].format(page=number, pages=len(layout)),
                "qr": _qr_svg(PageId(self._exam_id, code, layout_id(layout), number)),
                "fields": [asdict(field) | {"shape": shapes.index(field.shape)} for field in page],
            }
            for number, page in enumerate(layout, 1)
        ]
        data = self._common | {
            "code": code,
            "student": " · ".join(dict.fromkeys(filter(None, (student.name, student.id)))) if student else "",
            "shapes": [_described(shape) for shape in shapes],
            "pages": pages,
        }
        return self._typesetter.pdf(self._files, {"data": msgspec.json.encode(data).decode("utf-8")})


@cache
def _described(shape: Shape) -> dict[str, object]:
    names = ("kind", "scale", "is_grid", "radius", "bubbles", "digit_boxes", "free_box")
    return {name: getattr(shape, name) for name in names}


def _qr_svg(page: PageId) -> str:
    """One filled path. Segno's own SVG is made of strokes, which leave hairlines between rows."""
    rows = segno.make_qr(str(page), error="Q").matrix
    squares = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    side = len(rows)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}"><path d="{squares}"/></svg>'

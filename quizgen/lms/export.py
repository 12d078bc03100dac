"""Exports an exam's variants as questions for Moodle and Canvas."""

from collections.abc import Callable, Sequence
from itertools import count

from quizgen.documents.options import Exported, ExportRequest
from quizgen.lms.canvas import canvas_zip
from quizgen.lms.moodle.questions import moodle_xml
from quizgen.lms.pools import Pool, gather
from quizgen.model.exam import Exam
from quizgen.store.database import Store
from quizgen.store.moodle import issued_codes
from quizgen.store.sheets import one_sheet, sheet_codes
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import write_file

Write = Callable[[Exam, Sequence[Pool], Callable[[], object]], tuple[bytes | str, tuple[Problem, ...]]]


def export_moodle(store: Store, request: ExportRequest) -> Exported:
    return _export(store, request, "moodle.xml", moodle_xml)


def export_canvas(store: Store, request: ExportRequest) -> Exported:
    return _export(store, request, "canvas.zip", canvas_zip)


def _export(store: Store, request: ExportRequest, name: str, write: Write) -> Exported:
    with store.transaction(write=False):
        exam = request.look.applied(store.exam)
        # The whole exam is what was issued, not the Moodle attempts that have since taken its place.
        codes = issued_codes(store) if list(request.codes) == sheet_codes(store) else request.codes
        sheets = (one_sheet(store, code) for code in codes)
        pools = gather(store.seed, [entry.questions for entry in exam.entries], sheets)
    if not any(drawn.question.marks for pool in pools for drawn in pool.usual):
        raise QuizgenError("no question is worth any marks, so there is nothing to export.", store.folder)
    total, written = sum(len(x.variants) for pool in pools for x in (*pool.usual, *pool.others)), count(1)
    content, notices = write(
        exam, pools, lambda: request.progress and request.progress("Writing variants", next(written), total)
    )
    if len(codes) == 1:
        message = "There is one sheet, so everyone will have the same numbers. Generate more with --copies."
        notices += (Problem(message),)
    path = request.file(store.folder / name)
    write_file(path, content)
    return Exported((path,), notices)

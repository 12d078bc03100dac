"""Writes the answer sheets of an exam, and stores their layouts for `scan`."""

import math
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from quizgen.bank.exam import Student
from quizgen.errors import Problem
from quizgen.intake.scan.geometry import Layout
from quizgen.operations.exports.request import Exported, ExportRequest, Look
from quizgen.operations.parallel import in_parallel
from quizgen.operations.progress import tracked
from quizgen.output.answer_sheets.pdf import AnswerSheetPrinter
from quizgen.output.answer_sheets.planning import COLUMNS, lay_out, plan_shapes
from quizgen.output.files import write_file
from quizgen.output.pdf import merge
from quizgen.store.database import Store, open_store
from quizgen.store.paper import add_layout, claim_exam_id
from quizgen.store.sheets import all_sheets, one_sheet

_FILE_NAME = "answer-sheets.pdf"
_SHEETS_WORTH_A_PROCESS = 15
_SHEETS_IN_A_FILE = 500  # a file is put together in memory

_Order = tuple[str, Student | None, Layout]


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
            orders.append((code, sheet.student, layout))
    notices = [
        Problem(
            f"On some sheets the answer needs more than {COLUMNS[-1]} columns. Those students must write "
            "it in the dashed box, which goes to review.",
            place=f"{item.question}, part {item.part}",
        )
        for item in plan.overlong
    ]
    paths = _volumes(request.file(store.folder / _FILE_NAME), math.ceil(len(orders) / _SHEETS_IN_A_FILE))
    make_printer = partial(_printer, store.folder, request.look, exam_id)
    jobs = min(request.jobs, len(orders) // _SHEETS_WORTH_A_PROCESS)
    results = tracked(in_parallel(make_printer, orders, jobs), len(orders), "Writing", request.progress)
    for path in paths:
        volume = list(islice(results, _SHEETS_IN_A_FILE))
        notices += (notice for _, warnings in volume for notice in warnings)
        write_file(path, merge(pdf for pdf, _ in volume))
    return Exported(paths, tuple(dict.fromkeys(notices)))


def _volumes(path: Path, count: int) -> tuple[Path, ...]:
    if count == 1:
        return (path,)
    return tuple(path.with_stem(f"{path.stem}-{number}") for number in range(1, count + 1))


def _printer(folder: Path, look: Look, exam_id: str) -> Callable[[_Order], tuple[bytes, tuple[Problem, ...]]]:
    with open_store(folder, verify=False) as store:
        printer = AnswerSheetPrinter(look.applied(store.exam), exam_id)

    def print_sheet(order: _Order) -> tuple[bytes, tuple[Problem, ...]]:
        code, student, layout = order
        typeset = printer.pdf(code, student, layout)
        return typeset.pdf, typeset.notices(student.id if student else code)

    return print_sheet

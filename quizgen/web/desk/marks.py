"""The desk's pages for marks: the class's, one student's, overrides and the report."""

from flask import Response, abort, g, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.api.report import report_html
from quizgen.api.review import override, unmarked_answers
from quizgen.classfiles.marks import marks_csv, marks_xlsx
from quizgen.documents.pictures import data_address
from quizgen.model.results import SheetResult
from quizgen.online import controls
from quizgen.online.links import sheet_link
from quizgen.store.marks import mark_class, mark_stored, stored_answers
from quizgen.store.sheets import one_sheet
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.security import DOCUMENT_POLICY, MAX_UPLOAD_BYTES
from quizgen.web.site import (
    ServedExam,
    Site,
    current_exam,
    current_site,
    download,
    on_engine_thread,
    redirect_to,
)
from quizgen.web.views import inline_answer, solution_views

_SPREADSHEETS = {
    "csv": (marks_csv, "text/csv"),
    "xlsx": (marks_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


def _class_results(exam: ServedExam) -> list[SheetResult]:
    with exam.store() as store:
        return list(mark_class(store))


@pages.get("/marks")
def marks() -> Response:
    results = on_engine_thread(_class_results, current_exam())
    unmarked = on_engine_thread(unmarked_answers, current_exam().folder)
    return desk_page("marks", results=results, unmarked=unmarked, most_bytes=MAX_UPLOAD_BYTES)


@pages.get("/marks.<any(csv, xlsx):format>")
def marks_file(format: str) -> Response:
    write, media_type = _SPREADSHEETS[format]
    with current_exam().store() as store:
        results = on_engine_thread(_class_results, current_exam())
        return download(write(results, store.exam), f"marks.{format}", media_type)


@pages.get("/report")
def report() -> Response:
    tabs = {
        "Exam": ".overview",
        "Review": ".review",
        "Marking": ".marking",
        "Marks": ".marks",
        "Imports": ".import_list",
        "Scans": ".scans",
        "Copying": ".resemblances",
        "Report": ".report",
    }
    links = {name: url_for(endpoint) for name, endpoint in tabs.items()}
    text = on_engine_thread(report_html, current_exam().folder, links)
    return Response(text, mimetype="text/html", headers={"Content-Security-Policy": DOCUMENT_POLICY})


@pages.get("/sheets/<code>")
def student(code: str) -> Response:
    with current_exam().store() as store:
        row = next((row for row in controls.attendance(store) if row.seat.sheet == code), None)
    if row is None:
        abort(404, "There is no such sheet in this exam.")
    variables = on_engine_thread(_student_variables, current_site(), current_exam(), code)
    link, has_time = sheet_link(g.sitting, row.seat), controls.can_hand_back(g.sitting, row.seat)
    return desk_page("student", row=row, link=link, has_time=has_time, **variables)


def _student_variables(site: Site, exam: ServedExam, code: str) -> dict[str, object]:
    """Returns one student's marks, scans and solutions, for the template."""
    with exam.store() as store, store.transaction(write=False):
        sheet = one_sheet(store, code)
        result, answers = mark_stored(store, sheet), stored_answers(store, code)
        return {
            "total": result,
            "parts": {part.label: part for part in result.parts},
            "pictures": {
                label: data_address(answer.picture, "image/png")
                for label, answer in answers.items()
                if answer.picture
            }
            | {label: inline_answer(store, code, label) for label, x in answers.items() if x.scan},
            "solutions": solution_views(site, store.exam, sheet, result),
        }


@pages.post("/sheets/<code>/parts/<label>")
def set_mark(code: str, label: str) -> BaseResponse:
    given = None if "withdraw" in request.form else request.form.get("marks", "")
    reason = request.form.get("reason", "")
    done = on_engine_thread(override, current_exam().folder, code, label, given, reason)
    if done.problems:
        return desk_page("outcome", summary="The mark was stored.", problems=done.problems, notices=())
    return redirect_to(".student", code=code, _anchor=done.label)

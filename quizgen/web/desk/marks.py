"""Marks: the class's, one student's, overrides, class files in, and the report."""

from flask import Response, abort, g, request
from werkzeug.wrappers import Response as Reply

from quizgen.api.grade import grade_upload, safe_name
from quizgen.api.report import report_html
from quizgen.api.review import override
from quizgen.classfiles.marks import marks_csv, marks_xlsx
from quizgen.documents.pictures import data_address
from quizgen.model.results import SheetResult
from quizgen.online import controls
from quizgen.online.links import sheet_link
from quizgen.store.marks import mark_class, mark_stored, stored_answers
from quizgen.store.sheets import one_sheet
from quizgen.web.desk.door import desk_page, pages
from quizgen.web.guards import DOCUMENT_POLICY, MOST_UPLOAD_BYTES
from quizgen.web.served import ServedExam, served
from quizgen.web.site import Site, download, in_engine, see, site
from quizgen.web.views import solution_views

_SPREADSHEETS = {
    "csv": (marks_csv, "text/csv"),
    "xlsx": (marks_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


def _results(exam: ServedExam) -> list[SheetResult]:
    with exam.store() as store:
        return list(mark_class(store))


@pages.get("/marks")
def marks() -> Response:
    return desk_page("marks", results=in_engine(_results, served()), most_bytes=MOST_UPLOAD_BYTES)


@pages.get("/marks.<any(csv, xlsx):format>")
def marks_file(format: str) -> Response:
    write, media_type = _SPREADSHEETS[format]
    with served().store() as store:
        return download(write(in_engine(_results, served()), store.exam), f"marks.{format}", media_type)


@pages.get("/report")
def report() -> Response:
    text = in_engine(report_html, served().folder)
    return Response(text, mimetype="text/html", headers={"Content-Security-Policy": DOCUMENT_POLICY})


@pages.post("/upload")
def upload() -> Response:
    if not (sent := request.files.get("file")):
        abort(400, "Choose a class file first.")
    name = safe_name(sent.filename or "")
    graded = in_engine(grade_upload, served().folder, name, sent.read())
    summary = f"Some or all of {name} was refused." if graded.problems else f"{name} was read."
    return desk_page("outcome", summary=summary, problems=graded.problems, notices=graded.notices)


@pages.get("/sheets/<code>")
def student(code: str) -> Response:
    with served().store() as store:
        row = next((row for row in controls.attendance(store) if row.seat.sheet == code), None)
    if row is None:
        abort(404, "There is no such sheet in this exam.")
    script = in_engine(_script, site(), served(), code)
    return desk_page("student", row=row, link=sheet_link(g.sitting, row.seat), **script)


def _script(here: Site, exam: ServedExam, code: str) -> dict[str, object]:
    with exam.store() as store, store.transaction(write=False):
        sheet = one_sheet(store, code)
        result, answers = mark_stored(store, sheet), stored_answers(store, code)
        return {
            "total": result,
            "parts": {part.label: part for part in result.parts},
            "pictures": {
                label: data_address(x.picture, "image/png") for label, x in answers.items() if x.picture
            },
            "solutions": solution_views(here, store.exam, sheet, result),
        }


@pages.post("/sheets/<code>/parts/<label>")
def set_mark(code: str, label: str) -> Reply:
    given = None if "withdraw" in request.form else request.form.get("marks", "")
    done = in_engine(override, served().folder, code, label, given, request.form.get("reason", ""))
    if done.problems:
        return desk_page("outcome", summary="The mark was stored.", problems=done.problems, notices=())
    return see(".student", code=code, _anchor=done.label)

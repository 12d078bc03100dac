"""The desk's pages for typing in paper scripts."""

from collections.abc import Mapping
from dataclasses import fields

from flask import abort, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.classfiles.marks import write_marks_file
from quizgen.classfiles.matching import directory_of
from quizgen.documents.printer import texts_of
from quizgen.reviewing.scripts import Boxes, RefusedPartError, script_boxes, store_script
from quizgen.store.marks import class_scores, mark_stored
from quizgen.store.sheets import is_in_force, one_sheet
from quizgen.support.errors import Problem, QuizgenError
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.site import ServedExam, Site, current_exam, current_site, on_engine_thread, redirect_to
from quizgen.web.views import composer_for


@pages.get("/scripts")
def find_script() -> BaseResponse:
    who, error = request.args.get("who", "").strip(), ""
    if who:
        with current_exam().store() as store:
            try:
                return redirect_to(".script", code=directory_of(store).find(student=who).code)
            except QuizgenError as refusal:
                error = refusal.problem.message
    variables = on_engine_thread(_progress, current_exam(), request.args.get("saved", ""))
    return desk_page("scripts", 404 if error else 200, wanted=who, error=error, **variables)


def _progress(exam: ServedExam, saved: str) -> dict[str, object]:
    with exam.store() as store, store.transaction(write=False):
        last = mark_stored(store, one_sheet(store, saved)) if is_in_force(store, saved) else None
        return {"scores": class_scores(store), "last": last}


@pages.route("/scripts/<code>", methods=["GET", "POST"])
def script(code: str) -> BaseResponse:
    exam = current_exam()
    with exam.store() as store:
        if not is_in_force(store, code):
            abort(404, "There is no such sheet in this exam.")
        labels = [label for label, _, _ in one_sheet(store, code).parts()]
    refusal, typed = None, None
    if request.method == "POST":
        typed = {label: _typed_boxes(label) for label in labels}
        try:
            problems = on_engine_thread(_store, exam, code, typed)
        except RefusedPartError as error:
            refusal = error.problem
        else:
            if problems:
                return desk_page("outcome", summary="The script was stored.", problems=problems, notices=())
            return redirect_to(".find_script", saved=code)
    variables = on_engine_thread(_script_variables, current_site(), exam, code, typed)
    return desk_page("script", 400 if refusal else 200, refusal=refusal, **variables)


def _typed_boxes(label: str) -> Boxes:
    if f"{label}-version" not in request.form:
        abort(400, "The form could not be read. Reload the page.")
    return Boxes(*(" ".join(request.form.get(f"{label}-{x.name}", "").split()) for x in fields(Boxes)))


def _store(exam: ServedExam, code: str, typed: Mapping[str, Boxes]) -> tuple[Problem, ...]:
    with exam.store() as store:
        store_script(store, code, typed)
        return write_marks_file(store)


def _script_variables(
    site: Site, exam: ServedExam, code: str, typed: Mapping[str, Boxes] | None
) -> dict[str, object]:
    with exam.store() as store, store.transaction(write=False):
        sheet = one_sheet(store, code)
        result = mark_stored(store, sheet)
        composer = composer_for(site, store.exam)
        questions, solutions = texts_of(sheet)
        return {
            "total": result,
            "parts": {part.label: part for part in result.parts},
            "boxes": typed or script_boxes(store, code),
            "solutions": composer.solutions(sheet, questions, solutions, None),
            "rubrics": {key.label: composer.rubric(key) for x in solutions for key in x.keys},
        }

"""The desk's pages for answers that fit another student's sheet."""

from flask import Response, abort

from quizgen.api.copying import copying
from quizgen.documents.views import SolutionView
from quizgen.reviewing.copying import chance_text
from quizgen.store.marks import mark_stored
from quizgen.store.sheets import one_sheet
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.site import ServedExam, Site, current_exam, current_site, on_engine_thread
from quizgen.web.views import solution_views


@pages.get("/copying")
def resemblances() -> Response:
    found = on_engine_thread(copying, current_exam().folder)
    return desk_page("copying", found=found, odds=chance_text)


@pages.get("/copying/<code>")
def resemblance(code: str) -> Response:
    site, exam = current_site(), current_exam()
    pair = next((x for x in on_engine_thread(copying, exam.folder) if x.sheet == code), None)
    if pair is None:
        abort(404, "No other sheet fits this one's answers better than coincidence would.")
    own = on_engine_thread(_questions, site, exam, pair.sheet)
    other = on_engine_thread(_questions, site, exam, pair.source_sheet)
    labels = zip(pair.parts, pair.source_parts, strict=True)
    questions = {own[mine].question.heading: (own[mine], other[theirs]) for mine, theirs in labels}
    return desk_page("resemblance", pair=pair, questions=list(questions.values()), odds=chance_text)


def _questions(site: Site, exam: ServedExam, code: str) -> dict[str, SolutionView]:
    """Returns a sheet's marked questions, by the label of each of their parts."""
    with exam.store() as store, store.transaction(write=False):
        sheet = one_sheet(store, code)
        solutions = solution_views(site, store.exam, sheet, mark_stored(store, sheet))
    return {
        label: solution
        for question, solution in zip(sheet.questions, solutions, strict=True)
        for label, _, _ in question.parts()
    }

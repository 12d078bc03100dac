"""The desk's page for students' queries."""

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.online import queries
from quizgen.store.marks import mark_stored
from quizgen.store.sheets import one_sheet
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.site import ServedExam, current_exam, on_engine_thread, redirect_to, whole_number


@pages.get("/queries")
def query_list() -> Response:
    return desk_page("queries", rows=on_engine_thread(_rows, current_exam()), longest=queries.MAX_QUERY)


def _rows(exam: ServedExam) -> list[dict[str, object]]:
    """Returns each query with its student and the part as it is now marked."""
    with exam.store() as store, store.transaction(write=False):
        found = queries.all_queries(store)
        results = {code: mark_stored(store, one_sheet(store, code)) for code in {x.sheet for x in found}}
    return [
        {
            "query": query,
            "student": results[query.sheet].student,
            "part": next(part for part in results[query.sheet].parts if part.label == query.label),
        }
        for query in found
    ]


@pages.post("/queries")
def reply_to_query() -> BaseResponse:
    with current_exam().store() as store:
        id = whole_number(request.form.get("query", ""), "The query")
        queries.reply(store, id, request.form.get("reply", ""))
    return redirect_to(".query_list", done="reply")

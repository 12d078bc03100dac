"""The desk's pages for running the exam: attendance, opening and closing, links and extra time."""

from flask import Response, g, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.online import controls, timing
from quizgen.online.links import links_csv
from quizgen.support.files import refusing_os_errors
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.site import current_exam, download, redirect_to, whole_number


@pages.get("/")
def overview() -> Response:
    with current_exam().store() as store:
        rows = controls.attendance(store)
    return desk_page(
        "overview",
        rows=rows,
        state=timing.exam_state(g.sitting, timing.clock()),
        closes=g.sitting.closes,
        address=g.sitting.address,
    )


@pages.post("/open")
def open_exam() -> BaseResponse:
    minutes = request.form.get("minutes", "").strip()
    with current_exam().store() as store:
        controls.open_exam(store, whole_number(minutes, "The minutes") if minutes else None)
    return redirect_to(".overview")


@pages.post("/close")
def close_exam() -> BaseResponse:
    with current_exam().store() as store:
        controls.close_exam(store)
    return redirect_to(".overview")


@pages.post("/<any(release, withdraw):action>")
def release(action: str) -> BaseResponse:
    with current_exam().store() as store:
        controls.set_released(store, action == "release")
    return redirect_to(".overview")


@pages.get("/links.csv")
def links() -> Response:
    with current_exam().store() as store:
        return download(links_csv(store), "links.csv", "text/csv")


@pages.post("/sheets/<code>/extra-time")
def extra_time(code: str) -> BaseResponse:
    minutes = whole_number(request.form.get("minutes", "").strip() or "0", "The minutes")
    with current_exam().store() as store:
        controls.give_extra_time(store, code, minutes)
    return redirect_to(".student", code=code, done="extra_time")


@pages.post("/sheets/<code>/hand-back")
def hand_back(code: str) -> BaseResponse:
    with current_exam().store() as store:
        controls.hand_back(store, code)
    return redirect_to(".student", code=code, done="hand_back")


@pages.post("/sheets/<code>/replace-link")
@refusing_os_errors
def replace_link(code: str) -> BaseResponse:
    with current_exam().store() as store:
        controls.replace_link(store, code)
    return redirect_to(".student", code=code, done="replace_link")

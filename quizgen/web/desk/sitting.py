"""Running the exam: who is where, and the teacher's controls."""

from flask import Response, g, request
from werkzeug.wrappers import Response as Reply

from quizgen.online import controls, timing
from quizgen.online.links import links_csv
from quizgen.support.files import refusing_os_errors
from quizgen.web.desk.door import desk_page, pages
from quizgen.web.forms import whole_number
from quizgen.web.served import served
from quizgen.web.site import download, see


@pages.get("/")
def overview() -> Response:
    with served().store() as store:
        rows = controls.attendance(store)
    return desk_page(
        "overview",
        rows=rows,
        state=timing.exam_state(g.sitting, timing.clock()),
        closes=g.sitting.closes,
        address=g.sitting.address,
    )


@pages.post("/open")
def open_exam() -> Reply:
    minutes = request.form.get("minutes", "").strip()
    with served().store() as store:
        controls.open_exam(store, whole_number(minutes, "The minutes") if minutes else None)
    return see(".overview")


@pages.post("/close")
def close_exam() -> Reply:
    with served().store() as store:
        controls.close_exam(store)
    return see(".overview")


@pages.post("/<any(release, withdraw):action>")
def release(action: str) -> Reply:
    with served().store() as store:
        controls.set_released(store, action == "release")
    return see(".overview")


@pages.get("/links.csv")
def links() -> Response:
    with served().store() as store:
        return download(links_csv(store), "links.csv", "text/csv")


@pages.post("/sheets/<code>/extra-time")
def extra_time(code: str) -> Reply:
    minutes = whole_number(request.form.get("minutes", "").strip() or "0", "The minutes")
    with served().store() as store:
        controls.give_extra_time(store, code, minutes)
    return see(".student", code=code, done="extra_time")


@pages.post("/sheets/<code>/hand-back")
def hand_back(code: str) -> Reply:
    with served().store() as store:
        controls.hand_back(store, code)
    return see(".student", code=code, done="hand_back")


@pages.post("/sheets/<code>/replace-link")
@refusing_os_errors
def replace_link(code: str) -> Reply:
    with served().store() as store:
        controls.replace_link(store, code)
    return see(".student", code=code, done="replace_link")

"""The desk's pages for running the exam: attendance, opening and closing, links and extra time."""

from flask import Response, abort, g, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.api.review import pending_groups, unmarked_answers
from quizgen.online import controls, timing
from quizgen.online.links import links_csv
from quizgen.online.queries import open_count
from quizgen.support.files import refusing_os_errors
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.site import current_exam, download, on_engine_thread, redirect_to, whole_number


def _ask_first(warnings: list[str]) -> None:
    """Stops the request with a page of warnings, whose button sends the form again without `ask`."""
    if warnings and "ask" in request.form:
        fields = {name: value for name, value in request.form.items() if name not in ("ask", "token")}
        code = (request.view_args or {}).get("code")
        back = url_for(".student", code=code) if code else url_for(".overview")
        action = request.script_root + request.path
        abort(desk_page("confirm", warnings=warnings, action=action, fields=fields, back=back))


def _minutes() -> int | None:
    minutes = request.form.get("minutes", "").strip()
    return whole_number(minutes, "The minutes") if minutes else None


@pages.get("/")
def overview() -> Response:
    with current_exam().store() as store:
        rows, queries = controls.attendance(store), open_count(store)
    return desk_page(
        "overview",
        queries=queries,
        rows=rows,
        state=timing.exam_state(g.sitting, timing.clock()),
        closes=g.sitting.closes,
        address=g.sitting.address,
        opens=g.sitting.opened,
        minutes_each=g.sitting.minutes_each,
        was_released=g.sitting.was_released,
        zone=g.sitting.zone,
        zones=timing.zone_names(),
        local_text=timing.local_text,
    )


@pages.post("/open")
def open_exam() -> BaseResponse:
    with current_exam().store() as store:
        controls.open_exam(store, _minutes(), _ask_first)
    return redirect_to(".overview")


@pages.post("/times")
def set_times() -> BaseResponse:
    opens, closes, zone = (request.form.get(name, "").strip() for name in ("opens", "closes", "zone"))
    with current_exam().store() as store:
        controls.set_times(store, opens, closes, zone, _minutes(), _ask_first)
    return redirect_to(".overview")


@pages.post("/close")
def close_exam() -> BaseResponse:
    with current_exam().store() as store:
        controls.close_exam(store)
    return redirect_to(".overview")


@pages.post("/<any(release, withdraw):action>")
def release(action: str) -> BaseResponse:
    if action == "release" and "ask" in request.form:
        groups = on_engine_thread(pending_groups, current_exam().folder, pictures=False)
        waiting = {
            "Answers awaiting your review": sum(len(group.answers) for group in groups),
            "Written answers awaiting marking": on_engine_thread(unmarked_answers, current_exam().folder),
        }
        if any(waiting.values()):
            _ask_first(
                [f"{x}: {n:,}. Their marks will show as provisional." for x, n in waiting.items() if n]
            )
    with current_exam().store() as store:
        controls.set_released(store, action == "release")
    return redirect_to(".overview")


@pages.get("/links.csv")
def links() -> Response:
    with current_exam().store() as store:
        return download(links_csv(store), "links.csv", "text/csv")


@pages.post("/sheets/<code>/extra-time")
def extra_time(code: str) -> BaseResponse:
    with current_exam().store() as store:
        controls.give_extra_time(store, code, _minutes() or 0, _ask_first)
    return redirect_to(".student", code=code, done="extra_time")


@pages.post("/sheets/<code>/hand-back")
def hand_back(code: str) -> BaseResponse:
    with current_exam().store() as store:
        controls.hand_back(store, code, _ask_first)
    return redirect_to(".student", code=code, done="hand_back")


@pages.post("/sheets/<code>/replace-link")
@refusing_os_errors
def replace_link(code: str) -> BaseResponse:
    with current_exam().store() as store:
        controls.replace_link(store, code)
    return redirect_to(".student", code=code, done="replace_link")

"""A student's pages. The secret in the address is all that says who they are."""

import hashlib
from collections.abc import Mapping
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.documents.printer import Printer
from quizgen.documents.script_pages import ScannedPage, page_views
from quizgen.model.results import SheetResult
from quizgen.online import queries, student_actions
from quizgen.online.storage import Typed
from quizgen.online.student_actions import Reading, Visit, read_answers
from quizgen.web.site import (
    ServedExam,
    current_exam,
    current_site,
    download,
    form_answer,
    json_body,
    on_engine_thread,
    redirect_to,
    render_page,
)
from quizgen.web.views import sheet_view, solution_views

_ANSWERS_DECODER = msgspec.json.Decoder(dict[str, Typed])

pages = Blueprint("sheets", __name__)


def _load_visit(secret: str) -> Visit:
    with current_exam().store() as store:
        return student_actions.visit(store, secret)


def _readings(visit: Visit, texts: Mapping[str, str]) -> dict[str, Reading]:
    return read_answers(visit.sheet, texts, visit.exam.decimal_mark)


def _sheet_page(template: str, visit: Visit, status: int = 200, **variables: object) -> Response:
    """Renders a student's page. A template gets no `Sheet`, so not even a teacher's own can print a key."""
    storage_key = hashlib.sha256(visit.seat.secret.encode()).hexdigest()[:16]
    return render_page(
        f"sheet/{template}",
        status,
        paper=visit.exam.paper,
        student=visit.sheet.student,
        seat=visit.seat,
        state=visit.state,
        deadline=visit.deadline,
        opens=visit.sitting.opened,
        minutes=visit.sitting.minutes_each and visit.sitting.minutes_each + visit.seat.extra_minutes,
        live=_live_state(visit) | {"drawer": storage_key},  # teachers' copies of sheet.js use this name
        **variables,
    )


def _live_state(visit: Visit) -> dict[str, object]:
    """Returns the state, times and saved answers that the page's script shows."""
    return {
        "state": visit.state,
        "now": int(visit.now * 1000),
        "deadline": visit.deadline and int(visit.deadline * 1000),
        # A page with no questions on it prints these, and reloads when they change.
        "times": f"{visit.sitting.opened} {visit.sitting.minutes_each} {visit.deadline}",
        "answers": msgspec.to_builtins(visit.answers),
    }


@pages.get("/")
def home() -> Response:
    return render_page("sheet/home")


@pages.get("/sheet/<secret>")
def sheet(secret: str) -> Response:
    visit = _load_visit(secret)
    if visit.state == "released" and (result := on_engine_thread(_released_result, current_exam(), secret)):
        solutions = on_engine_thread(solution_views, current_site(), visit.exam, visit.sheet, result)
        script = page_views(_script(visit), solutions)
        return _sheet_page(
            "feedback", visit, total=result, solutions=solutions, script=script, **_queries(visit)
        )
    if visit.state == "ready":
        return _sheet_page("start", visit)
    if not visit.may_see_questions:
        return _sheet_page("shut", visit)
    return _sheet_page(
        "sheet",
        visit,
        view=on_engine_thread(sheet_view, current_site(), visit.exam, visit.sheet),
        texts=visit.texts,
        readings=_readings(visit, visit.texts),
        stamp=visit.next_stamp,
        from_elsewhere=visit.from_elsewhere,
    )


def _script(visit: Visit) -> list[tuple[ScannedPage, str]]:
    """Returns the student's scanned pages, each with its picture's address."""
    from quizgen.paper.scripts.feedback import outline, own_pages  # which loads the image libraries

    with current_exam().store() as store:
        pages = own_pages(store, visit.sheet.code)
    return [
        (outline(page), url_for(".script_page", secret=visit.seat.secret, number=number))
        for number, page in enumerate(pages, 1)
    ]


@pages.get("/sheet/<secret>/script/<int:number>")
def script_page(secret: str, number: int) -> Response:
    from quizgen.paper.scripts.feedback import own_pages
    from quizgen.paper.scripts.pictures import page_picture

    visit = _load_visit(secret)
    with current_exam().store() as store:
        scanned = own_pages(store, visit.sheet.code) if visit.state == "released" else []
        if not 1 <= number <= len(scanned):
            abort(404, "There is no such page to show.")
        return Response(page_picture(store, scanned[number - 1], named=True), mimetype="image/jpeg")


def _queries(visit: Visit) -> dict[str, Any]:
    with current_exam().store() as store:
        asked = queries.queries_of(store, visit.sheet.code)
    by_label = {label: [x for x in asked if x.label == label] for label in visit.labels}
    return {"queries": by_label, "may_query": queries.may_query, "longest_query": queries.MAX_QUERY}


@pages.post("/sheet/<secret>/queries")
def query(secret: str) -> BaseResponse:
    label, text = request.form.get("part", ""), request.form.get("text", "")
    if on_engine_thread(_released_result, current_exam(), secret) is None:
        abort(404, "There is no feedback for this sheet yet.")
    current_exam().writer.run(lambda store: queries.ask(store, secret, label, text))
    return redirect_to(".sheet", secret=secret, _anchor=label)


def _released_result(exam: ServedExam, secret: str) -> SheetResult | None:
    with exam.store() as store:
        return student_actions.released_result(store, secret)


@pages.post("/sheet/<secret>/start")
def start(secret: str) -> BaseResponse:
    """Starts the student's clock. It takes a POST, since mail scanners fetch every link that they see."""
    current_exam().writer.run(lambda store: student_actions.start(store, secret))
    return redirect_to(".sheet", secret=secret)


@pages.post("/sheet/<secret>/answers")
def autosave(secret: str) -> Response:
    """Replies with the answers that are on the disk, from which the page works out what is saved."""
    typed = json_body(_ANSWERS_DECODER)
    visit = current_exam().writer.run(lambda store: student_actions.save(store, secret, typed))
    texts = {label: visit.answers[label].text for label in typed if label in visit.answers}
    reply = _live_state(visit) | {"readings": _readings(visit, texts)}
    return Response(msgspec.json.encode(reply), mimetype="application/json")


@pages.post("/sheet/<secret>")
def save_form(secret: str) -> BaseResponse:
    """Saves a form sent without a script. A changed box counts as typed when its page was sent."""
    if not (stamp := request.form.get("stamp", "")).isdecimal() or len(stamp) > 16:
        abort(400, "The form could not be read. Reload the page.")
    shown = {name.removeprefix("was-"): form_answer(name) for name in request.form if name.startswith("was-")}
    typed = {
        label: Typed(form_answer(label), int(stamp))
        for label, text in shown.items()
        if form_answer(label) != text
    }
    visit = current_exam().writer.run(lambda store: student_actions.save(store, secret, typed))
    saved = visit.texts
    if lost := {label: answer.text for label, answer in typed.items() if answer.text != saved.get(label)}:
        return _sheet_page("unsaved", visit, 409, lost=lost)
    if "finish" in request.form:
        return redirect_to(".check", secret=secret)
    return redirect_to(".sheet", secret=secret, _anchor=request.form.get("at"))


@pages.get("/sheet/<secret>/check")
def check(secret: str) -> BaseResponse:
    visit = _load_visit(secret)
    if visit.state != "open":
        return redirect_to(".sheet", secret=secret)
    return _sheet_page("check", visit, texts=visit.texts, readings=_readings(visit, visit.texts))


@pages.post("/sheet/<secret>/hand-in")
def hand_in(secret: str) -> Response:
    """Hands in, and returns the receipt: a class that finishes together should not queue for its sheets."""
    receipt = current_exam().writer.run(lambda store: student_actions.hand_in(store, secret))
    status = 409 if receipt.seat.handed_in is None else 200
    return render_page(
        "sheet/receipt", status, paper=receipt.paper, seat=receipt.seat, answered=receipt.answered
    )


@pages.get("/sheet/<secret>/feedback.pdf")
def feedback_pdf(secret: str) -> Response:
    from quizgen.paper.scripts.feedback import pages_with_pictures

    visit, exam = _load_visit(secret), current_exam()
    if (result := on_engine_thread(_released_result, exam, secret)) is None:
        abort(404, "There is no feedback for this sheet yet.")
    with exam.store() as store:
        script = pages_with_pictures(store, visit.sheet.code)
    printed = on_engine_thread(
        lambda: Printer(exam.look.applied(visit.exam)).feedback(visit.sheet, result, ["pdf"], False, script)
    )
    (content,) = printed.files.values()
    return download(content, f"feedback-{visit.sheet.code}.pdf", "application/pdf")

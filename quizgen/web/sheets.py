"""A student's pages. The secret in the address is all that says who they are."""

import hashlib
from collections.abc import Mapping

import msgspec
from flask import Blueprint, Response, abort, request
from werkzeug.wrappers import Response as Reply

from quizgen.documents.printer import Printer
from quizgen.model.results import SheetResult
from quizgen.online import answering
from quizgen.online.answering import Reading, Visit, read_answers
from quizgen.online.storage import Typed
from quizgen.web.forms import form_answer, json_body
from quizgen.web.served import ServedExam, served
from quizgen.web.site import download, in_engine, page, see, site
from quizgen.web.views import sheet_view, solution_views

_TYPED = msgspec.json.Decoder(dict[str, Typed])

pages = Blueprint("sheets", __name__)


def _visit(secret: str) -> Visit:
    with served().store() as store:
        return answering.visit(store, secret)


def _readings(visit: Visit, texts: Mapping[str, str]) -> dict[str, Reading]:
    return read_answers(visit.sheet, texts, visit.exam.decimal_mark)


def _page(template: str, visit: Visit, status: int = 200, **variables: object) -> Response:
    """A template is handed no `Sheet`, so not even a teacher's own can print a key."""
    return page(
        f"sheet/{template}",
        status,
        paper=visit.exam.paper,
        student=visit.sheet.student,
        seat=visit.seat,
        state=visit.state,
        deadline=visit.deadline,
        live=_standing(visit) | {"drawer": hashlib.sha256(visit.seat.secret.encode()).hexdigest()[:16]},
        **variables,
    )


def _standing(visit: Visit) -> dict[str, object]:
    """What the page's script needs in order to tell the truth."""
    return {
        "state": visit.state,
        "now": int(visit.now * 1000),
        "deadline": visit.deadline and int(visit.deadline * 1000),
        "answers": msgspec.to_builtins(visit.answers),
    }


@pages.get("/")
def home() -> Response:
    return page("sheet/home")


@pages.get("/sheet/<secret>")
def sheet(secret: str) -> Response:
    visit = _visit(secret)
    if visit.state == "released" and (result := in_engine(_result, served(), secret)):
        solutions = in_engine(solution_views, site(), visit.exam, visit.sheet, result)
        return _page("feedback", visit, total=result, solutions=solutions)
    if not visit.may_see_questions:
        return _page("shut", visit)
    return _page(
        "sheet",
        visit,
        view=in_engine(sheet_view, site(), visit.exam, visit.sheet),
        texts=visit.texts,
        readings=_readings(visit, visit.texts),
        stamp=visit.next_stamp,
    )


def _result(exam: ServedExam, secret: str) -> SheetResult | None:
    with exam.store() as store:
        return answering.released_result(store, secret)


@pages.post("/sheet/<secret>/answers")
def autosave(secret: str) -> Response:
    """Replies with the answers that are on the disk, from which the page works out what is saved."""
    typed = json_body(_TYPED)
    visit = served().writer.run(lambda store: answering.save(store, secret, typed))
    texts = {label: visit.answers[label].text for label in typed if label in visit.answers}
    reply = _standing(visit) | {"readings": _readings(visit, texts)}
    return Response(msgspec.json.encode(reply), mimetype="application/json")


@pages.post("/sheet/<secret>")
def save_form(secret: str) -> Reply:
    """Without a script, a changed box is taken to have been typed when its page was sent."""
    if not (stamp := request.form.get("stamp", "")).isdecimal() or len(stamp) > 16:
        abort(400, "The form could not be read. Reload the page.")
    shown = {
        name.removeprefix("was-"): text for name, text in request.form.items() if name.startswith("was-")
    }
    typed = {x: Typed(form_answer(x), int(stamp)) for x, text in shown.items() if form_answer(x) != text}
    visit = served().writer.run(lambda store: answering.save(store, secret, typed))
    held = visit.texts
    if lost := {label: x.text for label, x in typed.items() if x.text != held.get(label)}:
        return _page("unsaved", visit, 409, lost=lost)
    if "finish" in request.form:
        return see(".check", secret=secret)
    return see(".sheet", secret=secret, _anchor=request.form.get("at"))


@pages.get("/sheet/<secret>/check")
def check(secret: str) -> Reply:
    visit = _visit(secret)
    if visit.state != "open":
        return see(".sheet", secret=secret)
    return _page("check", visit, texts=visit.texts, readings=_readings(visit, visit.texts))


@pages.post("/sheet/<secret>/hand-in")
def hand_in(secret: str) -> Response:
    """The receipt comes straight back: a class that finishes together should not queue for its sheets."""
    receipt = served().writer.run(lambda store: answering.hand_in(store, secret))
    status = 409 if receipt.seat.handed_in is None else 200
    return page("sheet/receipt", status, paper=receipt.paper, seat=receipt.seat, answered=receipt.answered)


@pages.get("/sheet/<secret>/feedback.pdf")
def feedback_pdf(secret: str) -> Response:
    visit, exam = _visit(secret), served()
    if (result := in_engine(_result, exam, secret)) is None:
        abort(404, "There is no feedback for this sheet yet.")
    printed = in_engine(
        lambda: Printer(exam.look.applied(visit.exam)).feedback(visit.sheet, result, ["pdf"], False)
    )
    (content,) = printed.files.values()
    return download(content, f"feedback-{visit.sheet.code}.pdf", "application/pdf")

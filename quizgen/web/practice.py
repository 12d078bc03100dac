"""The practice pages."""

import re
import secrets

import msgspec
from flask import Blueprint, Response, abort, current_app, g, jsonify, request, url_for
from werkzeug.wrappers import Response as Reply

from quizgen.model.sheet import Sheet
from quizgen.online.answering import LONGEST_ANSWER, read_answers
from quizgen.online.practice import Practice
from quizgen.store.online_practice import Attempt
from quizgen.web.forms import form_answer, json_body, whole_number
from quizgen.web.site import download, in_engine, page, see, set_cookie, site
from quizgen.web.views import sheet_view, solution_views

MOST_PRINTED_QUESTIONS = 20
_COOKIE = "quizgen_practice"
_COOKIE_DAYS = 400  # the most that browsers allow
_TOKEN = re.compile("[0-9a-f]{1,32}")
_MEDIA_TYPES = {"pdf": "application/pdf", "md": "text/markdown"}
_ANSWERS = msgspec.json.Decoder(dict[str, str])

pages = Blueprint("practice", __name__)


def _practice() -> Practice:
    practice: Practice = current_app.extensions["practice"]
    return practice


@pages.before_request
def _recognise_browser() -> None:
    sent = request.cookies.get(_COOKIE, "")
    g.is_known = bool(_TOKEN.fullmatch(sent))
    g.browser = sent if g.is_known else secrets.token_hex(16)


@pages.after_request
def _remember_browser(response: Response) -> Response:
    if "browser" in g and (not g.is_known or request.endpoint == "practice.home"):
        set_cookie(response, _COOKIE, g.browser, url_for(".home"), _COOKIE_DAYS)
    return response


@pages.get("/")
def home() -> Response:
    return page("practice/home", topics=_practice().progress(g.browser), most=MOST_PRINTED_QUESTIONS)


@pages.get("/next")
def another() -> Reply:
    """A fresh variant: of one question, from one topic, of something missed, or of anything."""
    practice, asked = _practice(), request.args
    if asked.get("topic") not in (None, *practice.topics):
        abort(404, "There is no such topic.")
    question = asked.get("question") or practice.next_question(
        g.browser, asked.get("topic"), "missed" in asked, asked.get("after")
    )
    if question is None:
        return see(".home")
    return see(".question", question=question, seed=secrets.token_hex(5), **_course())


def _course() -> dict[str, str]:
    """What the student chose to practise, which the next question keeps to."""
    return {name: request.args[name] for name in ("topic", "missed", "mixed") if name in request.args}


def _sheet(question: str, seed: str) -> Sheet:
    if question not in _practice().questions or not _TOKEN.fullmatch(seed):
        abort(404, "There is no such question.")
    return in_engine(_practice().sheet, question, seed)


@pages.get("/practice/<question>/<seed>")
def question(question: str, seed: str) -> Response:
    return _question_page(_sheet(question, seed), _practice().attempt(g.browser, question, seed))


@pages.post("/practice/<question>/<seed>")
def check(question: str, seed: str) -> Reply:
    practice, sheet = _practice(), _sheet(question, seed)
    answers = {label: form_answer(label)[:LONGEST_ANSWER] for label, _, _ in sheet.parts()}
    before = practice.attempt(g.browser, question, seed)
    attempt = in_engine(practice.check, g.browser, before, answers, "reveal" in request.form)
    if not g.is_known:  # cookies are refused, so the next request would find nothing
        return _question_page(sheet, attempt)
    return see(".question", question=question, seed=seed, **_course())


def _question_page(sheet: Sheet, attempt: Attempt) -> Response:
    practice = _practice()
    info = practice.questions[attempt.question]
    result = in_engine(practice.marked, attempt) if attempt.answers else None
    return page(
        "practice/question",
        info=info,
        attempt=attempt,
        course=_course(),
        view=in_engine(sheet_view, site(), practice.exam, sheet),
        readings=read_answers(sheet, attempt.answers),
        result=result,
        solution=result and in_engine(solution_views, site(), practice.exam, sheet, result)[0],
    )


@pages.post("/practice/<question>/<seed>/readings")
def readings(question: str, seed: str) -> Response:
    answers = {label: text[:LONGEST_ANSWER] for label, text in json_body(_ANSWERS).items()}
    return jsonify(read_answers(_sheet(question, seed), answers))


@pages.get("/download")
def printed() -> Response:
    format = request.args.get("format", "pdf")
    count = whole_number(request.args.get("questions", "4"), "The number of questions")
    if format not in _MEDIA_TYPES or not 1 <= count <= MOST_PRINTED_QUESTIONS:
        abort(400, f"Ask for 1 to {MOST_PRINTED_QUESTIONS} questions, as pdf or md.")
    content = in_engine(_practice().printed, request.args.getlist("topic"), count, format)
    return download(content, f"practice.{format}", _MEDIA_TYPES[format])


@pages.post("/forget")
def forget() -> Reply:
    _practice().forget(g.browser)
    return see(".home")

"""The practice pages."""

import re
import secrets
from dataclasses import replace

import msgspec
from flask import Blueprint, Response, abort, current_app, g, jsonify, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.model.results import PartResult
from quizgen.model.sheet import Sheet
from quizgen.online.practice import WHOLE, Practice
from quizgen.online.student_actions import LONGEST_ANSWER, RefusedAnswerError, check_lengths, read_answers
from quizgen.store.practice import PracticeAttempt
from quizgen.web.site import (
    current_site,
    download,
    form_answer,
    json_body,
    on_engine_thread,
    redirect_to,
    render_page,
    set_cookie,
    whole_number,
)
from quizgen.web.views import sheet_view, solution_views

MAX_PRINTED_QUESTIONS = 20
_COOKIE = "quizgen_practice"
_COOKIE_DAYS = 400  # the most that browsers allow
_TOKEN = re.compile("[0-9a-f]{1,32}")
_MEDIA_TYPES = {"pdf": "application/pdf", "md": "text/markdown", "zip": "application/zip"}
_LABEL = re.compile(r"\bQ1([a-z])\b")
_ANSWERS_DECODER = msgspec.json.Decoder(dict[str, str])

pages = Blueprint("practice", __name__)


def _current_practice() -> Practice:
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
    return render_page(
        "practice/home",
        topics=_current_practice().progress(g.browser),
        most=MAX_PRINTED_QUESTIONS,
        seed=secrets.token_hex(5),  # so that the page's downloads are all of one sheet
        ticked=request.args.getlist("topic"),
        how_many=request.args.get("questions", "4"),
    )


@pages.get("/next")
def another() -> BaseResponse:
    """Redirects to a fresh variant: of one question, from one topic, of something missed, or of anything."""
    practice, query = _current_practice(), request.args
    if query.get("topic") not in (None, *practice.topics):
        abort(404, "There is no such topic.")
    question = query.get("question") or practice.next_question(
        g.browser, query.get("topic"), "missed" in query, query.get("after")
    )
    if question is None:
        return redirect_to(".home")
    return redirect_to(".question", question=question, seed=secrets.token_hex(5), **_practice_choice())


def _practice_choice() -> dict[str, str]:
    """Returns what the student chose to practise, which the next question keeps to."""
    return {name: request.args[name] for name in ("topic", "missed", "mixed") if name in request.args}


def _draw_sheet(question: str, seed: str) -> Sheet:
    if question not in _current_practice().questions or not _TOKEN.fullmatch(seed):
        abort(404, "There is no such question.")
    return on_engine_thread(_current_practice().sheet, question, seed)


@pages.get("/practice/<question>/<seed>")
def question(question: str, seed: str) -> Response:
    sheet = _draw_sheet(question, seed)
    return _question_page(
        sheet, *on_engine_thread(_current_practice().attempts_at, g.browser, question, seed)
    )


@pages.post("/practice/<question>/<seed>")
def check(question: str, seed: str) -> BaseResponse:
    practice, sheet = _current_practice(), _draw_sheet(question, seed)
    answers = {label: form_answer(label) for label, _, _ in sheet.parts()}
    try:
        check_lengths(sheet, answers)
    except RefusedAnswerError as error:
        abort(400, _lettered(error.problem.message))
    before = on_engine_thread(practice.attempt, g.browser, question, seed)
    attempt = on_engine_thread(practice.check, g.browser, before, answers, "reveal" in request.form)
    if not g.is_known:  # cookies are refused, so the next request would find nothing
        return _question_page(sheet, attempt)
    return redirect_to(".question", question=question, seed=seed, **_practice_choice())


@pages.post("/practice/<question>/<seed>/ticks")
def tick(question: str, seed: str) -> BaseResponse:
    practice, _ = _current_practice(), _draw_sheet(question, seed)
    before = on_engine_thread(practice.attempt, g.browser, question, seed)
    on_engine_thread(practice.tick, g.browser, before, request.form.to_dict(flat=False))
    return redirect_to(".question", question=question, seed=seed, **_practice_choice())


def _lettered(text: str) -> str:
    """Names parts as the page does, which has no question number."""
    return _LABEL.sub(r"(\1)", text)


def _with_page_note(part: PartResult) -> PartResult:
    note = part.note_phrase.text(current_site().words) if part.note_phrase else part.note
    return replace(part, note=_lettered(note), note_phrase=None)


def _question_page(
    sheet: Sheet, attempt: PracticeAttempt, earlier: PracticeAttempt | None = None
) -> Response:
    practice = _current_practice()
    info = practice.questions[attempt.question]
    result = on_engine_thread(practice.marked, attempt) if attempt.answers else None
    if result:
        result = replace(result, parts=tuple(map(_with_page_note, result.parts)))
    return render_page(
        "practice/question",
        info=info,
        attempt=attempt,
        earlier={label: text for label, text in earlier.answers.items() if text} if earlier else {},
        course=_practice_choice(),
        view=on_engine_thread(sheet_view, current_site(), practice.exam, sheet),
        readings=read_answers(sheet, attempt.answers),
        result=result,
        written=on_engine_thread(practice.written, attempt),
        whole=WHOLE,
        solution=result and on_engine_thread(solution_views, current_site(), practice.exam, sheet, result)[0],
    )


@pages.post("/practice/<question>/<seed>/readings")
def readings(question: str, seed: str) -> Response:
    answers = {label: text[:LONGEST_ANSWER] for label, text in json_body(_ANSWERS_DECODER).items()}
    return jsonify(read_answers(_draw_sheet(question, seed), answers))


@pages.get("/download")
def printed() -> Response:
    format, topics = request.args.get("format", "pdf"), request.args.getlist("topic")
    count = whole_number(request.args.get("questions", "4"), "The number of questions")
    if format not in _MEDIA_TYPES or not 1 <= count <= max(MAX_PRINTED_QUESTIONS, len(set(topics))):
        abort(400, f"Ask for 1 to {MAX_PRINTED_QUESTIONS} questions, as pdf, md or zip.")
    seed = request.args.get("seed") or secrets.token_hex(5)
    content = on_engine_thread(_current_practice().printed, topics, count, format, seed)
    return download(content, f"practice.{format}", _MEDIA_TYPES[format])


@pages.post("/forget")
def forget() -> BaseResponse:
    _current_practice().forget(g.browser)
    return redirect_to(".home")

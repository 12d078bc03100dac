"""Builds the Flask apps for practice and for an exam. Practice shows solutions, so no server offers both."""

from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from quizgen.online.practice import Practice
from quizgen.online.student_actions import RefusedAnswerError, UnknownLinkError
from quizgen.support.errors import QuizgenError
from quizgen.web import desk, marking, practice, security, sheets
from quizgen.web.marking.room import MarkingRoom
from quizgen.web.site import MEDIA_TYPES, ServedExam, Site, current_site, render_page

_ERROR_HEADINGS = {403: "Not allowed", 404: "Not found", 413: "Too large", 500: "Something went wrong"}


class _App(Flask):
    def log_exception(self, exc_info: Any) -> None:
        # Flask would log the path, which holds the secret.
        self.logger.error("Exception on %s %s", request.method, request.url_rule, exc_info=exc_info)


def practice_app(site: Site, offered: Practice) -> Flask:
    app = _base_app(site)
    app.extensions["practice"] = offered
    app.register_blueprint(practice.pages)
    return app


def exam_app(site: Site, exam: ServedExam) -> Flask:
    app = _base_app(site)
    app.extensions["exam"] = exam
    app.extensions["marking"] = MarkingRoom(exam.folder, site.warn)
    site.layouts.compile("web/*.html")  # or, when a class asks for a page at once, every thread compiles it
    app.register_blueprint(sheets.pages)
    app.register_blueprint(desk.pages)
    app.register_blueprint(marking.pages)
    return app


def _base_app(site: Site) -> Flask:
    app = _App("quizgen", static_folder=None, template_folder=None)
    app.extensions["site"] = site
    app.add_url_rule("/static/<name>", "static_file", _static_file)
    app.before_request(security.check_request)
    app.after_request(security.add_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(QuizgenError, _quizgen_error)
    return app


def _static_file(name: str) -> Response:
    if name not in current_site().static:
        abort(404)
    cache_control = (
        "max-age=31536000, immutable"
        if request.args.get("v") == current_site().static_version
        else "no-cache"
    )
    return Response(
        current_site().static[name],
        mimetype=MEDIA_TYPES[Path(name).suffix],
        headers={"Cache-Control": cache_control},
    )


def _http_error(error: HTTPException) -> Response:
    return _error_response(error.code or 500, error.description or "")


def _quizgen_error(error: QuizgenError) -> Response:
    if isinstance(error, UnknownLinkError | RefusedAnswerError):
        return _error_response(404 if isinstance(error, UnknownLinkError) else 400, str(error))
    if request.blueprint in ("sheets", "marker"):
        # The message is for the teacher: it may name files, or quote a question's formulas.
        current_site().warn(error.problem)
        return _error_response(503, "The server cannot do this just now. Try again, and tell your teacher.")
    return _error_response(400, str(error))


def _error_response(status: int, message: str) -> Response:
    message = message[:1].upper() + message[1:]
    if request.is_json:
        response = jsonify(error=message)
        response.status_code = status
        return response
    heading = _ERROR_HEADINGS.get(status, "That did not work")
    try:
        return render_page("error", status, heading=heading, message=message)
    except QuizgenError as error:  # the fault is in the teacher's own layout
        current_site().warn(error.problem)
        return Response(f"{heading}. {message}", status, mimetype="text/plain")

"""What the pages share: the server's site and exam, and helpers that read requests and make responses."""

import hashlib
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlsplit

import msgspec
from flask import Response, abort, current_app, redirect, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.documents.layouts import Layouts
from quizgen.documents.options import PrintOptions
from quizgen.documents.wording import load_wording
from quizgen.model.slots import MAX_PROSE
from quizgen.online.student_actions import LONGEST_ANSWER, with_plain_line_ends
from quizgen.online.writer import AnswerWriter
from quizgen.store.database import Store, open_store
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.numbers import marks_number
from quizgen.support.resources import TEMPLATES

P = ParamSpec("P")
T = TypeVar("T")

MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATIC_FILES = {"markup.css": "html/markup.css"} | {
    path.name: f"web/static/{path.name}"
    for path in sorted((TEMPLATES / "web" / "static").iterdir())
    if path.suffix in MEDIA_TYPES
}

# sympy's precision is global and a Typst compiler belongs to one thread, so one thread does all such work.
# Saving an answer needs neither, and never waits here.
_ENGINE_THREAD = ThreadPoolExecutor(1, "engine")


def on_engine_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs `work` on the one thread that draws, marks and typesets, and returns its result."""
    return _ENGINE_THREAD.submit(work, *args, **kwargs).result()


class Site:
    """Holds a server's address, templates, wording and static files."""

    def __init__(
        self, address: str, layouts: Layouts, warn: Callable[[Problem], None], *, any_host: bool = False
    ) -> None:
        self.warn = warn  # tells whoever runs the server
        self.address = urlsplit(address)  # as visitors see it
        self.any_host = any_host
        self.layouts = layouts
        self.words = load_wording(layouts)
        self.static = {name: layouts.source(template) for name, template in _STATIC_FILES.items()}
        for_scripts = {table: self.words[table] for table in ("reading", "saving")}
        self.static["words.js"] = f"export default {json.dumps(for_scripts)};\n"
        # Their addresses change when they do, so that browsers can keep them.
        self.static_version = hashlib.sha256("".join(self.static.values()).encode()).hexdigest()[:10]
        urls = {name: f"{self.address.path}/static/{name}?v={self.static_version}" for name in self.static}
        # As globals, they let Jinja keep the macros of pieces.html from one page to the next.
        layouts.environment.globals.update(
            url=lambda endpoint, **values: url_for(endpoint, **values),
            static=urls,
            words=self.words,
            longest_answer=LONGEST_ANSWER,
            longest_prose=MAX_PROSE,
            marks=marks_number,
            moment=lambda seconds: datetime.fromtimestamp(seconds, UTC).astimezone(),
        )


def current_site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def render_page(template: str, status: int = 200, /, **variables: object) -> Response:
    """Returns the page made from `web/TEMPLATE.html`."""
    text = current_site().layouts.render(f"web/{template}.html", **variables)
    return Response(text, status, mimetype="text/html")


def redirect_to(endpoint: str, **values: Any) -> BaseResponse:
    """Returns a 303 redirect, which a browser follows with GET."""
    return redirect(url_for(endpoint, **values), 303)


def download(content: bytes, name: str, media_type: str) -> Response:
    """Returns a file for the browser to save."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=media_type, headers=headers)


def set_cookie(response: BaseResponse, name: str, value: str, path: str, days: int | None = None) -> None:
    seconds = None if days is None else days * 24 * 3600
    is_https = current_site().address.scheme == "https"
    response.set_cookie(name, value, seconds, path=path, secure=is_https, httponly=True, samesite="Lax")


@dataclass(frozen=True, slots=True)
class ServedExam:
    """The exam that a server is running."""

    folder: Path
    look: PrintOptions
    writer: AnswerWriter

    def store(self) -> AbstractContextManager[Store]:
        """Opens the store. Each request does so afresh, so that a command's changes show at once."""
        return open_store(self.folder, verify=False)


def current_exam() -> ServedExam:
    exam: ServedExam = current_app.extensions["exam"]
    return exam


def json_body(decoder: msgspec.json.Decoder[T]) -> T:
    """Decodes the request's JSON, or refuses the request."""
    if not request.is_json:
        abort(415, "Send this as JSON.")
    try:
        return decoder.decode(request.get_data())
    except (msgspec.MsgspecError, UnicodeDecodeError):
        abort(400, "The request could not be read. Reload the page.")


def form_answer(label: str) -> str:
    """Returns the form's answer to a part. Ticked options are joined as a student would type them: A,C."""
    return with_plain_line_ends(",".join(request.form.getlist(label)))


def whole_number(text: str, what: str) -> int:
    """Parses a whole number from a form. `what` names it in the error."""
    if not (text := text.strip()).isdecimal() or len(text) > 16:
        raise QuizgenError(f"{what} must be a whole number, not '{text[:40]}'.")
    return int(text)

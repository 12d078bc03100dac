"""What every page of one server shares."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlsplit

from flask import Response, current_app, redirect, url_for
from werkzeug.wrappers import Response as Reply

from quizgen.documents.layouts import Layouts
from quizgen.documents.wording import load_wording
from quizgen.online.answering import LONGEST_ANSWER
from quizgen.support.errors import Problem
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
_ENGINE = ThreadPoolExecutor(1, "engine")


def in_engine(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For anything that draws, marks or typesets."""
    return _ENGINE.submit(work, *args, **kwargs).result()


class Site:
    def __init__(
        self, address: str, layouts: Layouts, warn: Callable[[Problem], None], *, any_host: bool = False
    ) -> None:
        self.warn = warn  # tells whoever runs the server
        self.address = urlsplit(address)  # as visitors see it
        self.any_host = any_host
        self.layouts = layouts
        self.words = load_wording(layouts)
        self.static = {name: layouts.source(template) for name, template in _STATIC_FILES.items()}
        # Their addresses change when they do, so that browsers can keep them.
        self.edition = hashlib.sha256("".join(self.static.values()).encode()).hexdigest()[:10]
        urls = {x: f"{self.address.path}/static/{x}?v={self.edition}" for x in self.static}
        # As globals, they let Jinja keep the macros of pieces.html from one page to the next.
        layouts.environment.globals.update(
            url=lambda endpoint, **values: url_for(endpoint, **values),
            static=urls,
            words=self.words,
            longest_answer=LONGEST_ANSWER,
            marks=marks_number,
            moment=lambda seconds: datetime.fromtimestamp(seconds, UTC).astimezone(),
        )


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def page(template: str, status: int = 200, /, **variables: object) -> Response:
    text = site().layouts.render(f"web/{template}.html", **variables)
    return Response(text, status, mimetype="text/html")


def see(endpoint: str, **values: Any) -> Reply:
    return redirect(url_for(endpoint, **values), 303)


def download(content: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=media_type, headers=headers)


def set_cookie(reply: Reply, name: str, value: str, path: str, days: int | None = None) -> None:
    seconds = None if days is None else days * 24 * 3600
    is_https = site().address.scheme == "https"
    reply.set_cookie(name, value, seconds, path=path, secure=is_https, httponly=True, samesite="Lax")

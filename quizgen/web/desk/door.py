"""Who may use the desk. Its secret is traded for a cookie, so that it is not on show in the address bar."""

import hmac

from flask import Blueprint, Response, abort, g, request, url_for
from werkzeug.wrappers import Response as Reply

from quizgen.online import controls
from quizgen.online.links import current_sitting, desk_link
from quizgen.web.served import served
from quizgen.web.site import page, see, set_cookie

pages = Blueprint("desk", __name__, url_prefix="/desk")


def _derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()


def _cookie_name(secret: str) -> str:
    # A browser shares cookies between ports, and a teacher may serve two exams.
    return f"quizgen_desk_{_derived(secret, 'name')[:8]}"


def _is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


@pages.before_request
def _admit() -> None:
    with served().store() as store:
        g.sitting, g.paper = current_sitting(store), store.exam.paper
    secret = g.sitting.desk_secret
    if request.endpoint == "desk.enter":
        is_teacher = _is_same((request.view_args or {})["secret"], secret)
    else:
        is_teacher = _is_same(request.cookies.get(_cookie_name(secret), ""), _derived(secret, "cookie"))
    if not is_teacher:
        abort(403, "This is the teacher's desk. Open the address that was printed when the server started.")
    if request.method == "POST" and not _is_same(request.form.get("token", ""), _derived(secret, "form")):
        abort(403, "This form did not come from the desk, so nothing was done. Reload the page.")


def desk_page(template: str, status: int = 200, /, **variables: object) -> Response:
    token = _derived(g.sitting.desk_secret, "form")
    done = request.args.get("done", "")
    return page(f"desk/{template}", status, paper=g.paper, token=token, done=done, **variables)


def _let_in(reply: Reply, secret: str) -> Reply:
    set_cookie(reply, _cookie_name(secret), _derived(secret, "cookie"), url_for(".overview"))
    return reply


@pages.get("/enter/<secret>")
def enter(secret: str) -> Reply:
    return _let_in(see(".overview"), secret)


@pages.post("/leave")
def leave() -> Reply:
    reply = see("sheets.home")
    set_cookie(reply, _cookie_name(g.sitting.desk_secret), "", url_for(".overview"), days=0)
    return reply


@pages.post("/replace-secret")
def replace_secret() -> Reply:
    with served().store() as store:
        g.sitting = controls.replace_desk_secret(store)
    return _let_in(desk_page("address", address=desk_link(g.sitting)), g.sitting.desk_secret)

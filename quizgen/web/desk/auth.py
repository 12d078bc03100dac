"""Signs the teacher in to the desk. Its secret is traded for a cookie, to keep it out of the address bar."""

import hmac

from flask import Blueprint, Response, abort, g, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.online import controls
from quizgen.online.links import current_sitting, desk_link
from quizgen.web.site import current_exam, redirect_to, render_page, set_cookie

pages = Blueprint("desk", __name__, url_prefix="/desk")


def _derive_token(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()


def _cookie_name(secret: str) -> str:
    # A browser shares cookies between ports, and a teacher may serve two exams.
    return f"quizgen_desk_{_derive_token(secret, 'name')[:8]}"


def _tokens_match(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


@pages.before_request
def _require_teacher() -> None:
    """Refuses a request without the desk's secret or cookie, and a POST without its CSRF token."""
    with current_exam().store() as store:
        g.sitting, g.paper = current_sitting(store), store.exam.paper
    secret = g.sitting.desk_secret
    if request.endpoint == "desk.enter":
        is_teacher = _tokens_match((request.view_args or {})["secret"], secret)
    else:
        is_teacher = _tokens_match(
            request.cookies.get(_cookie_name(secret), ""), _derive_token(secret, "cookie")
        )
    if not is_teacher:
        abort(403, "This is the teacher's desk. Open the address that was printed when the server started.")
    if request.method == "POST" and not _tokens_match(
        request.form.get("token", ""), _derive_token(secret, "form")
    ):
        abort(403, "This form did not come from the desk, so nothing was done. Reload the page.")


def desk_page(template: str, status: int = 200, /, **variables: object) -> Response:
    """Renders a page of the desk, with the CSRF token for its forms."""
    token = _derive_token(g.sitting.desk_secret, "form")
    done = request.args.get("done", "")
    return render_page(f"desk/{template}", status, paper=g.paper, token=token, done=done, **variables)


def _sign_in(response: BaseResponse, secret: str) -> BaseResponse:
    set_cookie(response, _cookie_name(secret), _derive_token(secret, "cookie"), url_for(".overview"))
    return response


@pages.get("/enter/<secret>")
def enter(secret: str) -> BaseResponse:
    return _sign_in(redirect_to(".overview"), secret)


@pages.post("/leave")
def leave() -> BaseResponse:
    response = redirect_to("sheets.home")
    set_cookie(response, _cookie_name(g.sitting.desk_secret), "", url_for(".overview"), days=0)
    return response


@pages.post("/replace-secret")
def replace_secret() -> BaseResponse:
    with current_exam().store() as store:
        g.sitting = controls.replace_desk_secret(store)
    return _sign_in(desk_page("address", address=desk_link(g.sitting)), g.sitting.desk_secret)

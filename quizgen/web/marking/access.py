"""Who is marking, and what they may reach. A marker's link has its secret in the path, as a student's has."""

import hmac
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, current_app, g, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.classfiles.headings import label_order
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.reviewing.marking_queue import Selection
from quizgen.reviewing.part_names import exam_parts, full_name
from quizgen.reviewing.readings import is_built_on
from quizgen.store.database import Store
from quizgen.store.markers import TEACHER, Marker, all_markers
from quizgen.web.desk import auth
from quizgen.web.marking.room import MarkingRoom
from quizgen.web.site import current_exam, on_engine_thread, render_page

pages = Blueprint("marker", __name__, url_prefix="/marker/<secret>")

View = Callable[..., BaseResponse]


@pages.url_value_preprocessor
def _take_secret(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.secret = (values or {}).pop("secret")


@pages.url_defaults
def _give_secret(endpoint: str, values: dict[str, Any]) -> None:
    if "secret" not in values:
        values["secret"] = g.secret


@pages.before_request
def _require_marker() -> None:
    with current_exam().store() as store:
        g.paper, markers = store.exam.paper, all_markers(store)
    found = [x for x in markers if hmac.compare_digest(x.secret.encode(), g.secret.encode(errors="replace"))]
    if not found:
        abort(404, "This link does not work, or has been withdrawn. Ask the teacher for a new one.")
    g.marker = found[0]


def route(method: str, rule: str, for_markers: bool = True) -> Callable[[View], View]:
    """Adds a page to the desk and to markers' links. It runs on the engine thread, and is given the store."""

    def add(view: View) -> View:
        def with_store(**values: str) -> BaseResponse:
            with current_exam().store() as store:
                return view(store, **values)

        def run(**values: str) -> BaseResponse:
            request.form  # noqa: B018 (read here, so that a slow sender cannot hold the engine up)
            return on_engine_thread(copy_context().run, partial(with_store, **values))

        for blueprint in (auth.pages, pages) if for_markers else (auth.pages,):
            blueprint.add_url_rule(f"/marking{rule}", view.__name__, run, methods=[method])
        return view

    return add


def current_marker() -> Marker:
    marker: Marker = g.marker if request.blueprint == pages.name else TEACHER
    return marker


def current_room() -> MarkingRoom:
    room: MarkingRoom = current_app.extensions["marking"]
    return room


def markable_parts(store: Store) -> dict[str, tuple[Item, Part]]:
    """Returns the parts that this marker may mark or read, by the name in their address."""
    parts, marker = exam_parts(store.exam), current_marker()
    return {
        full_name(x, parts): (x, part)
        for x, part in parts.items()
        if marker.may_mark(x) and (part.marks or is_built_on(store, x))
    }


def find_part(store: Store, name: str) -> tuple[Item, Part]:
    if not (found := markable_parts(store).get(name)):
        abort(404, "There is no such part for you to mark.")
    return found


def part_label(labels: set[str]) -> str:
    """Returns what sheets call a part, or nothing if they differ."""
    return min(labels, key=label_order) if len(labels) == 1 else ""


def view_options() -> dict[str, str]:
    """Returns the marker's choices, which every link between the pages carries. Names are for the teacher."""
    allowed = ("shuffled", "every") if current_marker().name else ("shuffled", "every", "names")
    return {name: "1" for name in allowed if request.args.get(name)}


def current_selection() -> Selection:
    options = view_options()
    return Selection("shuffled" in options, "every" in options)


def marking_page(template: str, status: int = 200, /, **variables: object) -> Response:
    variables |= {"me": current_marker().name, "options": view_options()}
    if current_marker() is TEACHER:
        return auth.desk_page(f"marking/{template}", status, **variables)
    return render_page(f"desk/marking/{template}", status, paper=g.paper, token="", done="", **variables)

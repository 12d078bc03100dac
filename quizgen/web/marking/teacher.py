"""What only the teacher does: gives and withdraws links, sets a sample, and changes a rubric."""

from collections import Counter
from dataclasses import dataclass

from flask import abort, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.api.regrade import run_regrade
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.online.links import new_secret
from quizgen.reviewing.hand_marking import marker_name
from quizgen.reviewing.proposals import Request
from quizgen.reviewing.regrade import Regraded
from quizgen.reviewing.rubrics import RubricEdit, change_rubric
from quizgen.store.database import Store
from quizgen.store.markers import Marker, add_marker, all_markers, set_sample_size, withdraw_marker
from quizgen.store.revisions import Revision, all_revisions, amendments_in_force
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import marks_number
from quizgen.web.marking.access import current_room, find_part, marking_page, route, view_options
from quizgen.web.marking.overview import question_title
from quizgen.web.marking.views import rubric_digest
from quizgen.web.site import redirect_to, whole_number


@dataclass(frozen=True, slots=True)
class RubricRow:
    """A row of the rubric's form. A new item has no name."""

    name: str
    text: str
    marks: str
    is_removed: bool = False


@route("POST", "/markers/add", for_markers=False)
def new_marker(store: Store) -> BaseResponse:
    name = marker_name(request.form.get("name", ""))
    entries = tuple(sorted({whole_number(x, "A question") for x in request.form.getlist("entry")}))
    if name.casefold() in ("", "teacher", "the teacher"):
        raise QuizgenError("give the marker's own name. History shows it beside each of their marks.")
    if any(entry >= len(store.exam.entries) for entry in entries):
        raise QuizgenError("this exam has no such question. Reload the page.")
    with store.transaction():
        if any(x.name.casefold() == name.casefold() for x in all_markers(store)):
            raise QuizgenError(f"{name} has a link already. Withdraw it first, or give another name.")
        add_marker(store, Marker(name, new_secret(), entries))
    return redirect_to(".marking", _anchor="markers")


@route("POST", "/markers/withdraw", for_markers=False)
def withdraw_link(store: Store) -> BaseResponse:
    if name := request.form.get("name"):
        withdraw_marker(store, name)
        current_room().release(name)
    return redirect_to(".marking", done="withdrawn", _anchor="markers")


@route("POST", "/<part>/sample", for_markers=False)
def set_sample(store: Store, part: str) -> BaseResponse:
    set_sample_size(
        store, find_part(store, part)[0], whole_number(request.form.get("size", ""), "The sample")
    )
    return redirect_to(".part_summary", part=part, _anchor="twice", **view_options())


@route("GET", "/<part>/rubric", for_markers=False)
def edit_rubric(store: Store, part: str) -> BaseResponse:
    return _rubric_page(store, part)


@route("POST", "/<part>/rubric", for_markers=False)
def save_rubric(store: Store, part: str) -> BaseResponse:
    """Previews the edits, or the undoing of earlier ones. With `apply`, it makes the change."""
    (item, definition), form = find_part(store, part), request.form
    if form.get("rubric_version") != rubric_digest(definition):
        return _rubric_page(store, part, alert="The rubric has changed since you opened it. Here it is now.")
    columns = zip(form.getlist("name"), form.getlist("text"), form.getlist("marks"), strict=False)
    rows = [RubricRow(*row, row[0] in form.getlist("remove")) for row in columns if any(map(str.strip, row))]
    try:
        regraded = _regrade(store, item, rows, apply="apply" in form)
    except QuizgenError as error:
        return _rubric_page(store, part, rows, alert=f"Nothing was changed: {error}")
    if "apply" not in form:
        return _rubric_page(store, part, rows, regraded)
    current_room().note_change()
    current_room().write_marks()
    return redirect_to(
        ".mark_part", part=part, sheet=request.args.get("sheet"), done="rubric", **view_options()
    )


def _regrade(store: Store, item: Item, rows: list[RubricRow], apply: bool) -> Regraded:
    if undone := request.form.get("undo", type=int):
        if undone not in (x.number for x in _changes(store, item)):
            abort(404, "This rubric has no such change.")
        return run_regrade(store.folder, Request(undo=undone), apply=apply)
    edits = [RubricEdit(x.name, x.text, x.marks.strip() or None, x.is_removed) for x in rows]
    return change_rubric(store, item, edits, apply=apply)


def _changes(store: Store, item: Item) -> list[Revision]:
    in_force = amendments_in_force(store).items()
    numbers = {number for number, x in in_force if x.action == "rubric" and item in x.items}
    return [x for x in all_revisions(store) if x.number in numbers]


def _rows(part: Part) -> list[RubricRow]:
    return [RubricRow(x.name, x.text.source, str(marks_number(x.credit * part.marks))) for x in part.rubric]


def _rubric_page(
    store: Store,
    part: str,
    rows: list[RubricRow] | None = None,
    preview: Regraded | None = None,
    alert: str = "",
) -> BaseResponse:
    item, definition = find_part(store, part)
    changes = [(x, *pair) for x in preview.changes for pair in x.parts] if preview else []
    return marking_page(
        "rubric",
        409 if alert else 200,
        part=part,
        title=question_title(store.exam, item),
        definition=definition,
        rows=rows or _rows(definition),
        rubric_version=rubric_digest(definition),
        sheet=request.args.get("sheet"),
        undo=request.form.get("undo", "") if preview else "",
        preview=preview,
        changes=changes,
        moves=Counter((before.marks, after.marks) for _, before, after in changes).most_common(),
        earlier=_changes(store, item),
        alert=alert,
    )

"""Serves a script's pictures to whoever may mark the question, with the printed name covered."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from flask import Response, abort, url_for
from werkzeug.wrappers import Response as BaseResponse

from quizgen.model.results import Item
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.store.database import Store
from quizgen.store.sheets import is_in_force, one_sheet
from quizgen.web.marking.access import current_marker, find_part, route, view_options

if TYPE_CHECKING:  # the image libraries load only for an exam that is being marked
    from quizgen.paper.scripts.pictures import ScriptPage

_NO_PICTURE = "There is no such picture."


@dataclass(frozen=True, slots=True)
class ScriptLinks:
    """The addresses of a question's pictures on one script."""

    working: str
    pages: list[str]


def script_links(store: Store, part: str, code: str) -> ScriptLinks | None:
    sheet = one_sheet(store, code)
    if not (pages := _pages(store, sheet, _question(sheet, find_part(store, part)[0]))):
        return None
    working, *whole = (
        url_for(".script_picture", part=part, sheet=code, which=which, names=view_options().get("names"))
        for which in ("working", *range(1, len(pages) + 1))
    )
    return ScriptLinks(working, whole)


@route("GET", "/<part>/script/<sheet>/<which>")
def script_picture(store: Store, part: str, sheet: str, which: str) -> BaseResponse:
    """Returns the question with its `working`, or one of the pages that it is on, counted from 1."""
    from quizgen.paper.scripts.pictures import page_picture, working_picture

    item, _ = find_part(store, part)
    if not is_in_force(store, sheet):
        abort(404, _NO_PICTURE)
    its_sheet, picture = one_sheet(store, sheet), None
    placed = _question(its_sheet, item)
    pages = {str(n): page for n, page in enumerate(_pages(store, its_sheet, placed), 1)}
    if which == "working":
        picture = working_picture(store, sheet, placed.number)
    elif which in pages:
        picture = page_picture(store, _for_marker(pages[which], its_sheet), named="names" in view_options())
    return Response(picture, mimetype="image/jpeg") if picture else abort(404, _NO_PICTURE)


def _question(sheet: Sheet, item: Item) -> SheetQuestion:
    found = (x for x in sheet.questions if (x.entry, x.variant.question.id) == (item.entry, item.question))
    return next(found, None) or abort(404, _NO_PICTURE)


def _pages(store: Store, sheet: Sheet, placed: SheetQuestion) -> "list[ScriptPage]":
    from quizgen.paper.scripts.pictures import script_pages
    from quizgen.paper.scripts.places import ANY_QUESTION

    return [
        page
        for page in script_pages(store, sheet.code)
        if any((x.kind, x.question) == ("question", placed.number) for x in page.places)
        or (page.is_extra and {placed.number, ANY_QUESTION} & set(page.worked))
    ]


def _for_marker(page: "ScriptPage", sheet: Sheet) -> "ScriptPage":
    """Has the questions that are not this marker's covered, as the name is."""
    others = {x.number for x in sheet.questions if not current_marker().may_mark(Item(x.entry, "", ""))}
    covers = (replace(x, kind="name") for x in page.places if x.kind == "question" and x.question in others)
    return replace(page, places=(*page.places, *covers))

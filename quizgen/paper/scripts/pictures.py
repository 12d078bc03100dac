"""Pictures of what a student wrote: an answer, a question with its working, or a whole page.

Each is cut from a stored page when it is asked for. The printed name is hidden unless `named` is set.
"""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from quizgen.paper.geometry import Box
from quizgen.paper.scripts.places import ANY_QUESTION, Place, around, grown, working_label
from quizgen.paper.storage import scans_of, scripts_of
from quizgen.store.database import Store
from quizgen.store.pictures import picture_of

_STRAY = (8, 3)  # millimetres kept across and down from a box, for writing that runs over
_HEADINGS = (26, 11)  # and from the cells of a table, whose headings say which cell is which
_COVER = 225


@dataclass(frozen=True, slots=True)
class ScriptPage:
    """One stored picture of a page of a script, or of a page that is attached to it."""

    number: int | None  # as printed; None if it is attached
    key: str  # of the picture
    file: str
    place: str
    size: tuple[float, float]  # in millimetres, as `places` are
    places: tuple[Place, ...]
    worked: tuple[int, ...]  # the questions that it has working for. ANY_QUESTION if the student did not say.

    @property
    def is_extra(self) -> bool:
        return self.number is None or any(x.kind == "question" and not x.question for x in self.places)


def script_pages(store: Store, code: str) -> list[ScriptPage]:
    """Returns a sheet's pages in order, with attached ones last. A page scanned twice is there twice."""
    scripts, pages = scripts_of(store, code), []
    for scan in scans_of(store, code):
        page = scan.reading.page
        if script := scripts.get(page.layout):
            labels = {response.label for response in scan.reading.responses}
            questions = sorted({ANY_QUESTION, *(place.question for place in script.places)})
            worked = tuple(number for number in questions if working_label(number) in labels)
            number, places = page.page if page.page > 0 else None, tuple(script.on_page(page.page))
            pages.append(ScriptPage(number, scan.picture, scan.file, scan.place, script.size, places, worked))
    return sorted(pages, key=lambda page: (page.number is None, page.number))


def page_picture(store: Store, page: ScriptPage, named: bool = False) -> bytes:
    """Returns a JPEG of a whole page."""
    if named or not any(place.kind == "name" for place in page.places):
        return picture_of(store, page.key)
    return _encoded(_opened(store, page), "JPEG")


def answer_picture(store: Store, code: str, label: str, with_words: bool = False) -> bytes | None:
    """Returns a PNG of a part's boxes, or None if no page of it is stored.

    Options come with their words, and `with_words` gives any part so, across the whole page.
    """
    cuts = []
    for page in script_pages(store, code):
        own = [place for place in page.places if place.label == label]
        if answers := [place for place in own if place.is_answer]:
            boxes = [grown(place.box, *_STRAY) for place in answers]
            if len({round(place.box.x) for place in answers}) > 1:
                (across, down), cells = _HEADINGS, around([place.box for place in answers])
                boxes.append(Box(cells.x - across, cells.y - down, across, down))
            if with_words or any(place.kind != "box" for place in answers):
                boxes += [place.box for place in own]
            cuts.append((page, around(boxes)))
    return _stacked(store, cuts, "PNG")


def working_picture(store: Store, code: str, question: int) -> bytes | None:
    """Returns a JPEG of a question from edge to edge, with its room to work and any extra pages for it."""
    cuts: list[tuple[ScriptPage, Box | None]] = []
    for page in script_pages(store, code):
        if page.is_extra and {question, ANY_QUESTION} & set(page.worked):
            cuts.append((page, None))
        cuts += [
            (page, grown(x.box, 5, 2)) for x in page.places if (x.kind, x.question) == ("question", question)
        ]
    return _stacked(store, cuts, "JPEG")


def _opened(store: Store, page: ScriptPage) -> Image.Image:
    picture = Image.open(io.BytesIO(picture_of(store, page.key))).convert("L")
    for place in page.places:
        if place.kind == "name":
            ImageDraw.Draw(picture).rectangle(_in_pixels(place.box, picture, page), _COVER)
    return picture


def _in_pixels(box: Box, picture: Image.Image, page: ScriptPage) -> tuple[int, int, int, int]:
    scale = picture.width / int(page.size[0])
    left, top, right, bottom = (
        round(x * scale) for x in (box.x, box.y, box.x + box.width, box.y + box.height)
    )
    return max(left, 0), max(top, 0), min(right, picture.width), min(bottom, picture.height)


def _stacked(store: Store, cuts: Iterable[tuple[ScriptPage, Box | None]], form: str) -> bytes | None:
    pieces: list[Image.Image] = []
    for page, box in cuts:
        picture = _opened(store, page)
        pieces.append(picture.crop(_in_pixels(box, picture, page)) if box else picture)
    return _encoded(_column(pieces), form) if pieces else None


def _column(pieces: Sequence[Image.Image], gap: int = 6) -> Image.Image:
    height = sum(piece.height + gap for piece in pieces) - gap
    column, top = Image.new("L", (max(piece.width for piece in pieces), height), _COVER), 0
    for piece in pieces:
        column.paste(piece, (0, top))
        top += piece.height + gap
    return column


def _encoded(picture: Image.Image, form: str) -> bytes:
    file = io.BytesIO()
    picture.save(file, form, quality=80)
    return file.getvalue()

"""Reads one page: finds the sheet in the picture, learns which page it is, and reads its answers."""

import hashlib
import io
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import zxingcpp
from msgspec.structs import replace
from PIL import Image, ImageFilter, ImageOps

from quizgen.model.submission import Response
from quizgen.paper.geometry import QR_CODE, Box, Field, PageId
from quizgen.paper.scan.corners import LocatedPage, is_blank, locate_page
from quizgen.paper.scan.images import PageImage, load_page
from quizgen.paper.scan.ink import measure_ink
from quizgen.paper.scan.responses import read_responses
from quizgen.paper.scan.types import HIDDEN_DOUBT, PageReading, PageSource, PrintedCode, PrintedLayouts
from quizgen.paper.scripts.flatten import as_script
from quizgen.paper.scripts.pages import extra_picture, is_unused_spare, read_script
from quizgen.paper.scripts.places import A4, SPARE, Script, qr_code, working_label
from quizgen.paper.scripts.reader import WORKING
from quizgen.support.errors import Problem, QuizgenError

_CROP_PIXELS_PER_MM = 7
_CROP_MARGIN = 2.5
_ASSIGN = "Read the code at the foot of the page, and scan the file again with"
_ATTACH = "To attach it to a student's question, scan the file again with"
_ATTACH_PLAIN = "If it is a student's extra working, attach it to their question with"


class LoosePageError(QuizgenError):
    """Raised for a page that a person can still give to a student. `hint` is the form of the code to give."""

    def __init__(self, reason: str, advice: str, hint: str = "CODE") -> None:
        super().__init__(reason)
        self.advice, self.hint = advice, hint


# Gives a script's places and its blank PDF, for one of its pages.
ScriptSource = Callable[[PageId], tuple[Script, bytes]]


def read_page(
    image: Image.Image,
    printed: PrintedLayouts,
    code: PrintedCode | None = None,
    scripts: ScriptSource | None = None,
) -> PageReading | None:
    """Reads the answers in a picture of a page. Returns None for bare paper.

    Raises `QuizgenError`, with no file or place, for a page that cannot be used.
    """
    located = locate_page(image)
    page = _read_located_qr_code(located) if located else _read_qr_code(image)
    if page and page.exam != printed.exam:
        found = PrintedCode(page.sheet, page.page)
        raise QuizgenError(f"This page ({found}) belongs to another exam. Scan it into that exam's folder.")
    if scripts and code and code.page < 1:
        return _attach(image, located, page, code, printed, scripts)
    if page and page.sheet == SPARE:
        if located and is_unused_spare(located, page):
            return None
        raise LoosePageError("It is a spare page.", _ATTACH, "CODE/Q2")
    if located is None:
        if is_blank(image):
            return None
        seen = (
            f"The corners of {PrintedCode(page.sheet, page.page)} cannot" if page else "No answer sheet can"
        )
        message = (
            f"{seen} be seen. Scan it again, flat and in focus, with the four corner marks and the bars at "
            "its foot in view."
        )
        if printed.scripts and not page:
            raise LoosePageError(message.replace("sheet", "sheet or script", 1), _ATTACH_PLAIN, "CODE/Q2")
        raise QuizgenError(message)
    candidates = _candidate_pages(page, printed, code)
    bubbles = [x for x in candidates if (x.sheet, x.layout) not in printed.scripts]
    if scripts and (written := [(x, *scripts(x)) for x in candidates if x not in bubbles]):
        if read := read_script(located, written):
            return read
        if not bubbles:
            raise QuizgenError(
                f"This does not look like {PrintedCode(candidates[0].sheet, candidates[0].page)} as it was "
                f"printed. Scan it again, whole, flat and in focus{', or check the code' if code else ''}."
            )
    return _read_bubbles(located, bubbles, printed, code)


def _attach(
    image: Image.Image,
    located: LocatedPage | None,
    page: PageId | None,
    code: PrintedCode,
    printed: PrintedLayouts,
    scripts: ScriptSource,
) -> PageReading:
    """Takes any page that has no student's code as extra working."""
    if page and page.sheet != SPARE:
        found = PrintedCode(page.sheet, page.page)
        raise QuizgenError(f"It was assigned to {code}, but its QR code says {found}. Check the page number.")
    layout = next(x for x in printed.layouts[code.sheet] if (code.sheet, x) in printed.scripts)
    attached = PageId(printed.exam, code.sheet, layout, code.page)
    script, _ = scripts(attached)
    if code.page == 0 or not any(place.question == -code.page for place in script.places):
        raise QuizgenError(f"Sheet {code.sheet} has no question {-code.page}. Check the number.")
    working = Response(working_label(-code.page), "", WORKING)
    return PageReading(attached, (working,), extra_picture(image, located, script.size))


def _read_bubbles(
    located: LocatedPage, candidates: list[PageId], printed: PrintedLayouts, code: PrintedCode | None
) -> PageReading:
    readings = [
        PageReading(page, responses)
        for page in candidates
        if (responses := read_responses(measure_ink(located, printed.fields(page))))
    ]
    if not readings:
        raise QuizgenError(
            f"The bubbles of {PrintedCode(candidates[0].sheet, candidates[0].page)} are too blurred, bent or "
            f"faint to read. Scan it again, flat and in focus{', or check the code' if code else ''}."
        )
    best = min(
        readings, key=lambda reading: sum(response.doubt == HIDDEN_DOUBT for response in reading.responses)
    )
    pictured = (
        replace(response, picture=_crop(located, field)) if response.doubt else response
        for field, response in zip(printed.fields(best.page), best.responses, strict=True)
    )
    return PageReading(best.page, tuple(pictured))


def _candidate_pages(
    page: PageId | None, printed: PrintedLayouts, assigned: PrintedCode | None
) -> list[PageId]:
    """Returns the pages that this may be: a printed code does not say which export it came from."""
    if page is None:
        if assigned is None:
            raise LoosePageError("Its QR code cannot be read.", _ASSIGN)
        return [
            PageId(printed.exam, assigned.sheet, name, assigned.page)
            for name, layout in printed.layouts[assigned.sheet].items()
            if assigned.page <= len(layout)
        ]
    code = PrintedCode(page.sheet, page.page)
    if page.page > len(printed.layouts.get(page.sheet, {}).get(page.layout, ())):
        raise QuizgenError(
            f"This page ({code}) was exported from another copy of this exam. Scan it into that copy."
        )
    if assigned and assigned != code:
        raise QuizgenError(
            f"It was assigned to {assigned}, but its QR code says {code}. Check the page number."
        )
    return [page]


def _read_located_qr_code(located: LocatedPage) -> PageId | None:
    # On Letter paper a script's code lies within this margin of where it does on A4.
    places = (
        (located, _add_margin(QR_CODE, 4), 1),
        (as_script(located, A4), _add_margin(qr_code(A4), 4), 1.6),
    )
    for (per_mm, sharpen), (paper, area, zoom) in product(((6, False), (8, True), (4, True)), places):
        view = ImageOps.autocontrast(paper.view(area, per_mm * zoom))
        if sharpen:
            view = view.filter(ImageFilter.UnsharpMask(per_mm / 2, 200, 0))
        if page := _read_qr_code(view):
            return page
    return None


def _read_qr_code(image: Image.Image) -> PageId | None:
    codes = zxingcpp.read_barcodes(image, formats=zxingcpp.BarcodeFormat.QRCode)
    return next(filter(None, (PageId.parse(code.text) for code in codes)), None)


def _crop(located: LocatedPage, field: Field) -> bytes:
    """Returns a PNG of one field, for the teacher to review."""
    area = _add_margin(Box(field.x, field.y, field.shape.width, field.shape.height), _CROP_MARGIN)
    grey = ImageOps.autocontrast(located.view(area, _CROP_PIXELS_PER_MM), cutoff=(0, 20))
    file = io.BytesIO()
    ImageOps.posterize(grey, 5).save(file, "PNG", compress_level=2)
    return file.getvalue()


def _add_margin(box: Box, margin: float) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


@dataclass(frozen=True, slots=True)
class PageOutcome:
    """What came of reading one page."""

    source: PageSource
    # A page that is already stored has only its id, and bare paper has nothing.
    result: PageReading | PageId | Problem | None
    digest: str = ""
    black_and_white: bool = False
    picture: Path | None = None  # the JPEG to keep. It waits on the disk, as a class's would fill the memory.
    loose: str = ""  # why a person must place it


@dataclass(frozen=True, slots=True)
class PageReader:
    """Takes one page from its file to its reading. This is the work that is spread over processes."""

    printed: PrintedLayouts
    stored: Mapping[str, PageId]  # by digest
    assigned: Mapping[PageSource, PrintedCode]
    scripts: ScriptSource | None = None
    scratch: Path | None = None  # a folder for the pictures to keep

    def __call__(self, source: PageSource) -> PageOutcome:
        try:
            page = load_page(source)
        except QuizgenError as error:
            return PageOutcome(source, Problem(error.problem.message, source.path.name, source.place))
        return self.read(source, page, hashlib.sha256(page.image.tobytes()).hexdigest())

    def read(self, source: PageSource, page: PageImage, digest: str) -> PageOutcome:
        known, code = self.stored.get(digest), self.assigned.get(source)
        if known and code in (None, PrintedCode(known.sheet, known.page)):
            return PageOutcome(source, known, digest)
        where = source.path.name, source.place
        try:
            reading = read_page(page.image, self.printed, code, self.scripts)
        except LoosePageError as error:
            option = f'--assign "{source.path}:{source.number}={error.hint}"'
            problem = Problem(f"{error} {error.advice} {option}, or place it at the desk.", *where)
            file = io.BytesIO()
            page.image.save(file, "JPEG", quality=75)  # good enough to read once it is placed
            return PageOutcome(source, problem, digest, False, self._set_down(file.getvalue()), str(error))
        except QuizgenError as error:
            return PageOutcome(source, Problem(error.problem.message, *where))
        if reading is None:
            return PageOutcome(source, None, digest)
        answers = PageReading(reading.page, reading.responses)
        return PageOutcome(source, answers, digest, page.black_and_white, self._set_down(reading.picture))

    def _set_down(self, picture: bytes | None) -> Path | None:
        if picture is None or self.scratch is None:
            return None
        path = self.scratch / f"{uuid.uuid4().hex}.jpg"
        path.write_bytes(picture)
        return path

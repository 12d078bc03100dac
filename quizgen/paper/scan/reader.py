"""Reads one page: finds the sheet in the picture, learns which page it is, and reads its answers."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass

import zxingcpp
from msgspec.structs import replace
from PIL import Image, ImageFilter, ImageOps

from quizgen.paper.geometry import QR_CODE, Box, Field, PageId
from quizgen.paper.scan.corners import LocatedPage, is_blank, locate_page
from quizgen.paper.scan.images import load_page
from quizgen.paper.scan.ink import measure_ink
from quizgen.paper.scan.responses import read_responses
from quizgen.paper.scan.types import HIDDEN_DOUBT, PageReading, PageSource, PrintedCode, PrintedLayouts
from quizgen.support.errors import Problem, QuizgenError

_CROP_PIXELS_PER_MM = 7
_CROP_MARGIN = 2.5


class DamagedCodeError(QuizgenError):
    """Raised for a page whose QR code is unreadable, and whose printed code was not given."""


def read_page(
    image: Image.Image, printed: PrintedLayouts, code: PrintedCode | None = None
) -> PageReading | None:
    """Reads the answers in a picture of a page. Returns None for bare paper.

    Raises `QuizgenError`, with no file or place, for a page that cannot be used.
    """
    located = locate_page(image)
    if located is None:
        if is_blank(image):
            return None
        page = _read_qr_code(image)
        seen = (
            f"The corners of {PrintedCode(page.sheet, page.page)} cannot" if page else "No answer sheet can"
        )
        raise QuizgenError(
            f"{seen} be seen. Scan it again, flat and in focus, with the four corner marks and the bars at "
            "its foot in view."
        )
    candidates = _candidate_pages(_read_located_qr_code(located), printed, code)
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
            raise DamagedCodeError("Its QR code cannot be read.")
        return [
            PageId(printed.exam, assigned.sheet, name, assigned.page)
            for name, layout in printed.layouts[assigned.sheet].items()
            if assigned.page <= len(layout)
        ]
    code = PrintedCode(page.sheet, page.page)
    if page.exam != printed.exam:
        raise QuizgenError(f"This page ({code}) belongs to another exam. Scan it into that exam's folder.")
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
    area = _add_margin(QR_CODE, 4)
    for per_mm, sharpen in ((6, False), (8, True), (4, True)):
        view = ImageOps.autocontrast(located.view(area, per_mm))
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


@dataclass(frozen=True, slots=True)
class PageReader:
    """Takes one page from its file to its reading. This is the work that is spread over processes."""

    printed: PrintedLayouts
    stored: Mapping[str, PageId]  # by digest
    assigned: Mapping[PageSource, PrintedCode]

    def __call__(self, source: PageSource) -> PageOutcome:
        try:
            return self._read(source)
        except DamagedCodeError as error:
            option = f'--assign "{source.path}:{source.number}=CODE"'
            message = f"{error} Read the code at the foot of the page, and scan the file again with {option}."
        except QuizgenError as error:
            message = error.problem.message
        return PageOutcome(source, Problem(message, source.path.name, source.place))

    def _read(self, source: PageSource) -> PageOutcome:
        page = load_page(source)
        digest = hashlib.sha256(page.image.tobytes()).hexdigest()
        known, code = self.stored.get(digest), self.assigned.get(source)
        if known and code in (None, PrintedCode(known.sheet, known.page)):
            return PageOutcome(source, known, digest)
        return PageOutcome(source, read_page(page.image, self.printed, code), digest, page.black_and_white)

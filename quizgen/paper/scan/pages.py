"""Reads one page: finds the sheet in the picture, learns which page it is, and reads its answers."""

import io

import zxingcpp
from msgspec.structs import replace
from PIL import Image, ImageFilter, ImageOps

from quizgen.paper.geometry import QR_CODE, Box, Field, PageId
from quizgen.paper.scan.corners import Located, is_blank, locate
from quizgen.paper.scan.deciding import decide
from quizgen.paper.scan.measuring import measure
from quizgen.paper.scan.readings import HIDDEN, PageReading, PrintedCode, PrintedLayouts
from quizgen.support.errors import QuizgenError

_CROP_PER_MM = 7
_CROP_MARGIN = 2.5


class DamagedCodeError(QuizgenError):
    """The page could be read, if only its printed code were given."""


def read_page(
    image: Image.Image, printed: PrintedLayouts, code: PrintedCode | None = None
) -> PageReading | None:
    """None for bare paper. Raises `QuizgenError`, with no file or place, for a page that cannot be used."""
    located = locate(image)
    if located is None:
        if is_blank(image):
            return None
        page = _decode(image)
        seen = (
            f"The corners of {PrintedCode(page.sheet, page.page)} cannot" if page else "No answer sheet can"
        )
        raise QuizgenError(
            f"{seen} be seen. Scan it again, flat and in focus, with the four corner marks and the bars at "
            "its foot in view."
        )
    candidates = _candidates(_identify(located), printed, code)
    readings = [
        PageReading(page, responses)
        for page in candidates
        if (responses := decide(measure(located, printed.fields(page))))
    ]
    if not readings:
        raise QuizgenError(
            f"The bubbles of {PrintedCode(candidates[0].sheet, candidates[0].page)} are too blurred, bent or "
            f"faint to read. Scan it again, flat and in focus{', or check the code' if code else ''}."
        )
    best = min(readings, key=lambda reading: sum(each.doubt == HIDDEN for each in reading.responses))
    pictured = (
        replace(response, picture=_crop(located, field)) if response.doubt else response
        for field, response in zip(printed.fields(best.page), best.responses, strict=True)
    )
    return PageReading(best.page, tuple(pictured))


def _candidates(page: PageId | None, printed: PrintedLayouts, assigned: PrintedCode | None) -> list[PageId]:
    """A printed code does not say which export its page came from, so it may stand for several."""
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


def _identify(located: Located) -> PageId | None:
    area = _widened(QR_CODE, 4)
    for per_mm, sharpen in ((6, False), (8, True), (4, True)):
        view = ImageOps.autocontrast(located.view(area, per_mm))
        if sharpen:
            view = view.filter(ImageFilter.UnsharpMask(per_mm / 2, 200, 0))
        if page := _decode(view):
            return page
    return None


def _decode(image: Image.Image) -> PageId | None:
    codes = zxingcpp.read_barcodes(image, formats=zxingcpp.BarcodeFormat.QRCode)
    return next(filter(None, (PageId.parse(code.text) for code in codes)), None)


def _crop(located: Located, field: Field) -> bytes:
    area = _widened(Box(field.x, field.y, field.shape.width, field.shape.height), _CROP_MARGIN)
    grey = ImageOps.autocontrast(located.view(area, _CROP_PER_MM), cutoff=(0, 20))
    file = io.BytesIO()
    ImageOps.posterize(grey, 5).save(file, "PNG", compress_level=2)
    return file.getvalue()


def _widened(box: Box, margin: float) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)

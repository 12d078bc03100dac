"""Gets the pages out of PDF, TIFF, JPEG and PNG files, as grey pictures of a bounded size."""

import math
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, UnidentifiedImageError

from quizgen.paper.scan.types import PageSource
from quizgen.support.errors import QuizgenError

MAX_PIXELS = 80_000_000  # A3 at 600 dpi has 70 million
MAX_PAGES = 20_000
_ENOUGH_SIDE = 1600  # pixels along the longer side; more only cost time
_PDF_SIDE = 1800
_FORMATS = ("JPEG", "PNG", "TIFF")
_FAX_FILTERS = {"CCITTFaxDecode", "JBIG2Decode"}
# Decoders report a damaged file in many ways.
_DECODER_ERRORS = (OSError, EOFError, SyntaxError, ValueError, TypeError, KeyError, pypdfium2.PdfiumError)


@dataclass(frozen=True, slots=True)
class PageImage:
    image: Image.Image
    black_and_white: bool  # the scanner kept no greys


def list_pages(path: Path) -> list[PageSource]:
    with _explain_errors(path, ""):
        if _is_pdf(path):
            with closing(pypdfium2.PdfDocument(path)) as document:
                count = len(document)
        else:
            with Image.open(path, formats=_FORMATS) as image:
                # The further frames of a phone's JPEG are previews and depth maps, not pages.
                count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if count > MAX_PAGES:
        raise QuizgenError(
            f"It has {count:,} pages, and the limit is {MAX_PAGES:,}. Split the file.", path.name
        )
    return [PageSource(path, number) for number in range(1, count + 1)]


def load_page(source: PageSource) -> PageImage:
    with _explain_errors(source.path, source.place):
        return _render_pdf(source) if _is_pdf(source.path) else _decode_image(source)


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(1024)


def _decode_image(source: PageSource) -> PageImage:
    with Image.open(source.path, formats=_FORMATS) as image:
        image.seek(source.number - 1)
        _check_size(image.width * image.height, source)
        factor = max(1, max(image.size) // _ENOUGH_SIDE)
        image.draft("L", (max(1, image.width // factor), max(1, image.height // factor)))
        grey = _to_grey(image)
    return PageImage(_shrink(grey), grey.getcolors(2) is not None)


def _to_grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these deep greys to white
        levels = np.asarray(image, dtype=np.float32)
        return Image.fromarray(
            (levels * (255 / max(float(levels.max()), 1e-6))).clip(0, 255).astype(np.uint8)
        )
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def _render_pdf(source: PageSource) -> PageImage:
    with closing(pypdfium2.PdfDocument(source.path)) as document:
        page = document[source.number - 1]
        seen = [item for item in page.get_objects() if not _is_hidden_text(item)]
        images = [item for item in seen if item.type == pdfium.FPDF_PAGEOBJ_IMAGE]
        _check_size(sum(math.prod(image.get_px_size()) for image in images), source)
        if len(seen) == len(images) == 1 and _is_whole_page(images[0], page):
            # This takes a quarter of the time that drawing the page does.
            return PageImage(_shrink(images[0].get_bitmap().to_pil().convert("L")), black_and_white=False)
        picture = page.render(_PDF_SIDE / max(page.get_size()), grayscale=True).to_pil().copy()
        faxed = [not _FAX_FILTERS.isdisjoint(image.get_filters()) for image in images]
        return PageImage(picture, bool(faxed) and all(faxed))


def _is_hidden_text(item: pypdfium2.PdfObject) -> bool:
    """Returns whether this is the invisible text that a scanner adds to make its PDF searchable."""
    return bool(pdfium.FPDFTextObj_GetTextRenderMode(item) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_whole_page(image: pypdfium2.PdfImage, page: pypdfium2.PdfPage) -> bool:
    """Returns whether this JPEG is just what the page shows: not cropped, mirrored or written over."""
    a, b, c, d, _, _ = image.get_matrix().get()
    fills_page = np.allclose(image.get_bounds(), page.get_bbox(), atol=5)
    is_plain = a * d > b * c and not pdfium.FPDFPage_GetAnnotCount(page)
    return fills_page and is_plain and "DCTDecode" in image.get_filters()


def _shrink(image: Image.Image) -> Image.Image:
    return image.reduce(max(1, max(image.size) // _ENOUGH_SIDE))


def _check_size(pixels: int, source: PageSource) -> None:
    if pixels > MAX_PIXELS:
        raise _too_large(source.path, source.place)


def _too_large(path: Path, place: str) -> QuizgenError:
    message = f"The picture has more than {MAX_PIXELS // 10**6} million pixels. Scan at 200 or 300 dpi."
    return QuizgenError(message, path.name, place)


@contextmanager
def _explain_errors(path: Path, place: str) -> Iterator[None]:
    """Turns the errors of opening and decoding a file into messages for the teacher."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about sizes, which we check, and about metadata
            yield
    except Image.DecompressionBombError as error:
        raise _too_large(path, place) from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise QuizgenError(f"Cannot open it: {error.strerror}. Check the name.", path.name) from error
    except UnidentifiedImageError as error:
        message = "This is not a PDF, TIFF, JPEG or PNG file. Save it as one of those (a HEIC photo as JPEG)."
        raise QuizgenError(message, path.name) from error
    except _DECODER_ERRORS as error:
        message = f"The file is damaged or locked ({error}). Copy or scan it again, with no password."
        raise QuizgenError(message, path.name, place) from error

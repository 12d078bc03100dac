"""Takes a page of a script, or of extra working, from where it lies in a picture to what is stored of it."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps

from quizgen.paper.geometry import Box, PageId
from quizgen.paper.scan.corners import LocatedPage
from quizgen.paper.scan.types import PageReading
from quizgen.paper.scripts.flatten import PER_MM, as_script, compact, darkness, flatten, printed_page, strokes
from quizgen.paper.scripts.places import A4, FOOT, LETTER, Script
from quizgen.paper.scripts.reader import has_writing, read_script_page

_MIN_FIT = 0.85  # the share of the print that must be where it was printed
_SPARE_HEAD = 50  # millimetres, above which a spare page has print


def read_script(
    located: LocatedPage, candidates: Sequence[tuple[PageId, Script, bytes]]
) -> PageReading | None:
    """Reads the picture as the page that it fits best, if it fits any. Each comes with its blank PDF."""
    tried = []
    for page, script, pdf in candidates:
        flat = flatten(as_script(located, script.size), printed_page(pdf, page.page, script.size))
        tried.append((flat.shown(Box(0, 17, script.size[0], script.size[1] - 17 - FOOT)), page, script, flat))
    fit, page, script, flat = max(tried, key=lambda each: each[0])
    if fit < _MIN_FIT:
        return None
    return PageReading(page, read_script_page(flat, script.on_page(page.page)), compact(flat.seen))


def is_unused_spare(located: LocatedPage, page: PageId) -> bool:
    width, height = size = LETTER if page.layout == "LETTER" else A4
    seen = darkness(_square_on(located, size))
    _, ink = strokes(seen, np.zeros_like(seen))
    return not has_writing(ink, Box(8, _SPARE_HEAD, width - 16, height - _SPARE_HEAD - FOOT))


def extra_picture(image: Image.Image, located: LocatedPage | None, size: tuple[float, float]) -> bytes:
    """Returns the JPEG to keep of a spare page, or of plain paper."""
    longest = int(max(size)) * PER_MM
    return compact(
        darkness(_square_on(located, size) if located else ImageOps.contain(image, (longest, longest)))
    )


def _square_on(located: LocatedPage, size: tuple[float, float]) -> Image.Image:
    return as_script(located, size).view(Box(0, 0, int(size[0]), int(size[1])), PER_MM)

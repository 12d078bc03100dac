"""Lays the picture of a script's page exactly over what was printed, and finds the ink that was added."""

import io
from dataclasses import dataclass

import numpy as np
import pypdfium2
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from quizgen.paper.geometry import Box
from quizgen.paper.scan.corners import LocatedPage
from quizgen.paper.scan.filters import Array, enlarge, local_max, local_mean, paper_white
from quizgen.paper.scripts.places import stretch

PER_MM = 6  # pixels, about 150 dpi
MOST_BYTES = 110_000  # of a stored page

_COARSE = 3  # the search for curl looks at pixels this many times as large
_TILE, _STEP, _SEARCH = 64, 40, 7  # in those pixels
_SPREAD = 3  # pixels by which blur and misfit may widen print
# Of 255. The back of the paper shows through a little: seldom in any one box, but often somewhere on a page.
_MIN_INK, _MIN_WORKING = 20, (26, 32)
_STROKE = 20  # pixels of ink within 3 mm by 3 mm: more than a speck of dust, and fewer than a minus sign


@dataclass(frozen=True, slots=True)
class FlatPage:
    """Darkness runs from 0, bare paper, to 255."""

    seen: Array
    printed: Array
    near_print: Array  # the darkest print close to each pixel
    strokes: Array  # for each square millimetre, its pixels of added ink, with dust left out
    clear_strokes: Array  # the same without the faintest

    def shown(self, box: Box) -> float:
        """Returns the share of the print in a box that can be seen. Glare, a fold or a tear lowers it."""
        window = pixels(box)
        printed = self.printed[window] > 50
        if not printed.any():
            return 1.0
        least = np.maximum(self.printed[window][printed] // 8, 10)
        return float((local_max(self.seen[window], _SPREAD)[printed] > least).mean())


def pixels(box: Box, per_mm: int = PER_MM) -> tuple[slice, slice]:
    def span(start: float, length: float) -> slice:
        return slice(max(0, round(start * per_mm)), max(0, round((start + length) * per_mm)))

    return span(box.y, box.height), span(box.x, box.width)


def as_script(located: LocatedPage, size: tuple[float, float]) -> LocatedPage:
    """Returns the same picture, measured from the corner of a script's page."""
    (across, left), (down, top) = stretch(size)
    to_page = np.array([[across, 0, left], [0, down, top], [0, 0, 1]])
    return LocatedPage(located.image, located.perspective @ np.linalg.inv(to_page))


def printed_page(pdf: bytes, number: int, size: tuple[float, float]) -> Image.Image:
    with pypdfium2.PdfDocument(pdf) as document:
        page: Image.Image = document[number - 1].render(PER_MM * 25.4 / 72, grayscale=True).to_pil()
        return page.crop((0, 0, int(size[0]) * PER_MM, int(size[1]) * PER_MM))


def flatten(located: LocatedPage, blank: Image.Image) -> FlatPage:
    """`located` is measured from the corner of the page, and `blank` is that page as it was printed."""
    seen = darkness(_uncurled(located, blank))
    printed = 255 - np.asarray(blank)
    near_print = local_max(printed, _SPREAD)
    return FlatPage(seen, printed, near_print, *strokes(seen, near_print))


def darkness(picture: Image.Image) -> Array:
    """Returns how much darker each pixel is than the paper round it."""
    white = enlarge(paper_white(picture, 6, 4), 6, picture.size, Image.Resampling.BILINEAR)
    light = np.asarray(picture, dtype=np.float32)
    light *= 255
    light /= np.maximum(white, 1)
    dark: Array = 255 - np.minimum(light, 255, out=light).astype(np.uint8)
    return dark


def strokes(seen: Array, near_print: Array) -> tuple[Array, Array]:
    """Counts the pixels in each square millimetre that print does not explain: all, and the clear ones."""
    smooth = np.pad(seen, ((0, 1), (0, 1))).astype(np.int16)
    smooth = smooth[1:] + smooth[:-1]
    smooth = smooth[:, 1:] + smooth[:, :-1]  # four pixels, which halves the noise
    sample = smooth[::7, ::7][near_print[::7, ::7] == 0]
    low, middle = np.percentile(sample, (16, 50)) if sample.size else (0, 0)
    smooth -= near_print * np.int16(6)
    rows, columns = np.divmod(
        np.flatnonzero(smooth > round(middle + max(4 * _MIN_INK, 4.5 * (middle - low)))), seen.shape[1]
    )
    levels = (smooth[rows, columns] - middle) / 4
    pen = np.percentile(levels, 80) if levels.size else 0  # the darker it is, the more of it shows through
    is_clear = levels > np.clip(pen / 4, *_MIN_WORKING)

    def count(rows: Array, columns: Array) -> Array:
        counts = np.zeros([-(-length // PER_MM) for length in seen.shape], np.int32)
        np.add.at(counts, (rows // PER_MM, columns // PER_MM), 1)
        kept: Array = counts * (local_max(local_mean(counts, 1), 1) >= _STROKE / 9)
        return kept

    return count(rows, columns), count(rows[is_clear], columns[is_clear])


def compact(seen: Array) -> bytes:
    """Returns a JPEG of the page, on evenly white paper. Only a very full page loses quality to fit."""
    picture = Image.fromarray(seen).point([255 - max(0, round((x - 8) * 255 / 247)) for x in range(256)])
    for quality in (45, 30, 20, 12, 6):
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=quality, optimize=True)
        if file.tell() <= MOST_BYTES:
            break
    return file.getvalue()


def _uncurled(located: LocatedPage, blank: Image.Image) -> Image.Image:
    shifts = _shifts(located, blank) * _COARSE
    rows, columns = shifts.shape[:2]
    # The mesh has a knot in the middle of each tile, and its border moves with the nearest.
    xs, ys = (
        np.array([0, *((np.arange(count) * _STEP + _STEP // 2) * _COARSE), length])
        for count, length in ((columns, blank.width), (rows, blank.height))
    )
    knots = np.stack(np.meshgrid(xs, ys), axis=-1) + np.pad(shifts, ((1, 1), (1, 1), (0, 0)), mode="edge")
    points = np.dstack([knots / PER_MM, np.ones(knots.shape[:2])]) @ located.perspective.T
    points = points[..., :2] / points[..., 2:]
    mesh = [
        (
            (xs[x], ys[y], xs[x + 1], ys[y + 1]),
            points[[y, y + 1, y + 1, y], [x, x, x + 1, x + 1]].ravel().tolist(),
        )
        for y in range(rows + 1)
        for x in range(columns + 1)
    ]
    return located.image.transform(
        blank.size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=255
    )


def _shifts(located: LocatedPage, blank: Image.Image) -> Array:
    """Returns the (x, y) by which the print in each tile lies away from where the corner marks put it."""
    halved = LocatedPage(located.image.reduce(2), np.diag([0.5, 0.5, 1]) @ located.perspective)
    view = halved.view(Box(0, 0, blank.width / PER_MM, blank.height / PER_MM), PER_MM / _COARSE)
    seen, printed = (_tiles(picture) for picture in (view, blank.reduce(_COARSE)))
    inner = np.zeros((_TILE, _TILE), np.float32)
    inner[_SEARCH:-_SEARCH, _SEARCH:-_SEARCH] = 1  # so that no shift wraps round
    printed = printed * inner
    has_print, reach = printed.any(axis=(2, 3)), np.arange(-_SEARCH, _SEARCH + 1)
    match = np.zeros((*has_print.shape, len(reach), len(reach)))
    spectra = np.fft.rfft2(seen[has_print]) * np.fft.rfft2(printed[has_print]).conj()
    match[has_print] = np.fft.irfft2(spectra)[:, reach[:, None], reach]
    # Sparse print counts as much as dense. A tile with none, or with only lines, follows its neighbours.
    match /= (printed**2).sum(axis=(2, 3))[..., None, None] + 20_000
    # Dashes and rulings also fit a period away, so each tile is held near where the wider page lies.
    rough_y, rough_x = _peaks(_pooled(match, 0.6))
    steps = np.arange(2 * _SEARCH + 1)
    away = (steps[:, None] - rough_y[..., None, None]) ** 2 + (steps - rough_x[..., None, None]) ** 2
    match = _pooled(match, 0.25)
    y, x = _peaks(match * np.exp(-away / 80))
    row, column = np.indices(y.shape)

    def refined(dy: int, dx: int) -> Array:
        before, peak, after = (match[row, column, y + k * dy, x + k * dx] for k in (-1, 0, 1))
        offset: Array = ((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-9)).clip(-1, 1)
        return offset

    shifts: Array = np.dstack([x + refined(0, 1), y + refined(1, 0)]) - _SEARCH
    return shifts


def _pooled(match: Array, share: float) -> Array:
    """Adds to each tile's scores this share of its neighbours', and so on outwards."""
    down, across = (share ** np.abs(np.arange(n)[:, None] - np.arange(n)) for n in match.shape[:2])
    pooled: Array = np.einsum("ia,jb,abyx->ijyx", down, across, match, optimize=True)
    return pooled


def _peaks(match: Array) -> tuple[Array, Array]:
    """Returns the row and column of each tile's best score, leaving out its border."""
    inner = match[..., 1:-1, 1:-1]
    y, x = np.divmod(inner.reshape(*match.shape[:2], -1).argmax(axis=2), inner.shape[-1])
    return y + 1, x + 1


def _tiles(picture: Image.Image) -> Array:
    """Returns overlapping squares in which thin lines stand out, and broad shade does not."""
    grey = np.asarray(picture, dtype=np.float32)
    padded = np.pad(grey, 2, mode="edge")
    level, upright = padded[4:, 2:-2] + padded[:-4, 2:-2], padded[2:-2, 4:] + padded[2:-2, :-4]
    lines = (level + 3 * upright) / 8 - grey  # a box has far less upright line to go by
    margin = (_TILE - _STEP) // 2
    framed = np.pad(lines.clip(-40, 40), (margin, margin + _STEP // 2 - 1))
    tiles: Array = sliding_window_view(framed, (_TILE, _TILE))[::_STEP, ::_STEP]
    return tiles

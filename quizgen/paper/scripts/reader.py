"""Reads a flattened page of a script: its ticks, which boxes have ink, and where there is working."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from quizgen.model.submission import Response
from quizgen.paper.geometry import Box
from quizgen.paper.scan.filters import Array, local_max
from quizgen.paper.scan.types import HIDDEN_DOUBT
from quizgen.paper.scripts.flatten import PER_MM, FlatPage, pixels
from quizgen.paper.scripts.places import ANY_QUESTION, TICKS, Place, around, grown, working_label

HANDWRITTEN = "This answer is handwritten."
WORKING = "The box is empty, but there is working for this question."
_DRAWING = "Print covers too much of this answer's place to be sure that it is empty."
_CORRECTED = "There is writing in the dashed box, which replaces the ticks."
_FAINT = "A tick is faint, stray or rubbed out."
_CROSSED = "A square seems to be filled in, crossed out or ringed."
_DOUBLE = "More than one option is ticked."
_UNLIKE = "The marks in the squares are not alike, so one may mean 'not this one'."
_NOTES = "There is writing among the options."

_MIN_SHOWN = 0.9
_MAX_PRINTED = 0.03  # the share of a box that may lie close to print
_BOX_INK, _WORKING_INK = 8, 40  # pixels
_EDGE = (2.5, 0)  # millimetres across and down by which ink may miss a box and still be in it
_THICKER = 110  # darkness, summed across a line
_OVERFLOW = (14, 3.5)  # millimetres across and down by which an answer may stray from its box
_TAIL = 2.6  # and a tick from its square
_INSET, _SLACK = 3, 3  # pixels: inside a square's line, and by which it may be out of place
_MIN_LIKENESS = 0.79  # between a tick and a cross it is less
_MIN_TRACE, _MIN_TICK = 18, 50  # darkness


@dataclass(frozen=True, slots=True)
class _Square:
    place: Place
    peak: float  # the darkness of the strokes inside it
    cover: float  # the share of it that they cover
    is_central: bool  # they cross its middle, as the tail of a neighbour's tick does not
    spill: int  # how many of its corners have ink well outside them
    shape: Array

    @property
    def has_trace(self) -> bool:
        return self.peak > _MIN_TRACE


def read_script_page(page: FlatPage, places: Sequence[Place]) -> tuple[Response, ...]:
    """Returns an answer for each part on the page, and a `working_label` for each question worked on."""
    squares = [_measure_square(page, place) for place in places if place.kind in TICKS]
    inked = [x for x in places if x.kind == "box" and _is_inked(page, x.box)]
    loose = page.clear_strokes.copy()  # the ink that belongs to no answer
    for place in inked:
        loose[pixels(grown(place.box, *_OVERFLOW), 1)] = 0
    for square in squares:
        if square.has_trace:
            loose[pixels(grown(square.place.box, _TAIL, _TAIL), 1)] = 0
    pen = max((square.peak for square in squares), default=0)
    responses = []
    for label in dict.fromkeys(place.label for place in places if place.is_answer):
        own = [place for place in places if place.label == label and place.is_answer]
        ticks = [square for square in squares if square.place.label == label]
        text, doubt = _read_ticks(ticks, pen, loose) if ticks else ("", "")
        if any(place in inked for place in own):
            doubt = _CORRECTED if ticks else HANDWRITTEN
        elif any(page.shown(grown(place.box, 1, 1)) < _MIN_SHOWN for place in own):
            doubt = HIDDEN_DOUBT
        elif any(
            (page.near_print[pixels(grown(x.box, -1, -1))] > 20).mean() > _MAX_PRINTED
            for x in own
            if x.kind == "box"
        ):
            doubt = _DRAWING
        responses.append(Response(label, text, doubt))
    worked = [x.question for x in places if x.kind == "question" and _ink(loose, x.box) >= _WORKING_INK]
    if ANY_QUESTION in worked:  # the last page, where students tick the questions that they worked on
        worked = [int(x.place.symbol) for x in squares if x.peak > _MIN_TICK] or worked
    return (*responses, *(Response(working_label(question), "", WORKING) for question in worked))


def has_writing(strokes: Array, box: Box) -> bool:
    return _ink(strokes, box) >= _WORKING_INK


def _is_inked(page: FlatPage, box: Box) -> bool:
    if _ink(page.strokes, grown(box, *_EDGE)) >= _BOX_INK:
        return True
    # A 1 that lies along a side is too close to print to count as a stroke, but it thickens the line.
    for x in (box.x, box.x + box.width):
        side = pixels(Box(x - 1, box.y + 1, 2, box.height - 2))
        seen, printed = (layer[side].sum(axis=1, dtype=np.int32) for layer in (page.seen, page.printed))
        if len(seen) > 4 * PER_MM and np.ptp(printed) < _THICKER / 2:
            stretches = sliding_window_view(seen, 2 * PER_MM).mean(axis=1)
            if stretches.max() - np.percentile(seen, 15) > _THICKER:
                return True
    return False


def _ink(strokes: Array, box: Box) -> int:
    return int(strokes[pixels(box, 1)].sum())


def _measure_square(page: FlatPage, place: Place) -> _Square:
    side, rim = round(place.box.width * PER_MM), round(_TAIL * PER_MM)
    top, left = round(place.box.y * PER_MM) - rim, round(place.box.x * PER_MM) - rim
    length = side + 2 * rim
    window = (slice(top, top + length), slice(left, left + length))
    wider = page.seen[top - _SLACK : top + length + _SLACK, left - _SLACK : left + length + _SLACK]
    views = sliding_window_view(wider.astype(np.float32), (length, length))
    fits = np.einsum("yxij,ij->yx", views, page.printed[window].astype(np.float32))
    seen = views[np.unravel_index(fits.argmax(), fits.shape)]
    inner = (slice(rim + _INSET + 1, -rim - _INSET),) * 2
    inside = seen[inner]
    inside = inside - min(float(np.percentile(inside, 25)), 12)
    peak = float(np.sort(inside, axis=None)[-14])  # darker than this is only a speck
    shape = inside > peak / 2
    quarter = len(shape) // 4
    outside = (seen > max(peak / 2, _MIN_TICK)) & (page.near_print[window] < 20)
    outside[rim - 4 : 4 - rim, rim - 4 : 4 - rim] = False
    halves = (slice(None, length // 2), slice(length // 2, None))
    spill = sum(int(outside[down, across].sum() > 3) for down in halves for across in halves)
    is_central = shape[quarter:-quarter, quarter:-quarter].sum() >= 10
    return _Square(place, peak, float(shape.mean()), bool(is_central), spill, shape)


def _read_ticks(squares: Sequence[_Square], pen: float, loose: Array) -> tuple[str, str]:
    """Returns the letters ticked, and any doubt. `pen` is the darkness of the page's darkest tick."""
    traced = [square for square in squares if square.has_trace]
    ticked = [x for x in traced if x.peak >= max(_MIN_TICK, 0.6 * pen) and x.cover > 0.08 and x.is_central]
    rows = replace(grown(around([x.place.box for x in squares]), 0, 1), x=7, width=loose.shape[1] - 14)
    checks = {
        _CROSSED: any(square.cover > 0.72 or square.spill > 2 for square in traced),
        _FAINT: len(traced) > len(ticked),
        _DOUBLE: len(ticked) > 1 and squares[0].place.kind == "choice",
        _UNLIKE: any(not _are_alike(*pair) for pair in combinations(ticked, 2)),
        _NOTES: _ink(loose, rows) >= 3 * _BOX_INK,
    }
    text = "" if checks[_DOUBLE] else ",".join(square.place.symbol for square in ticked)
    return text, next((doubt for doubt, applies in checks.items() if applies), "")


def _are_alike(first: _Square, second: _Square) -> bool:
    return min(_covered(first.shape, second.shape), _covered(second.shape, first.shape)) > _MIN_LIKENESS


def _covered(mark: Array, other: Array) -> float:
    """Returns the share of a mark that another, a little thickened, covers where it fits best."""
    size = (2 * len(mark) + 4,) * 2
    spectrum = np.fft.rfft2(mark, size) * np.fft.rfft2(local_max(np.pad(other, 1), 1), size).conj()
    return float(np.fft.irfft2(spectrum).max() / mark.sum())

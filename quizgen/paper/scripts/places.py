"""Says where everything is on a script, in millimetres from the top left of its page.

The corner marks, bars and code are an answer sheet's frame stretched to the corners of the page, so one
search finds both. Paper outlives a release: no distance here may change.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from quizgen.paper.geometry import MARK_CENTRES, Box

A4, LETTER = (210.0, 297.0), (215.9, 279.4)
SPARE = "SPARE"  # in the code of a spare page, in place of a sheet's
FOOT = 26.0  # the height of the strip that the bars and the code take
_MARK_INSET = 11.5
_QR_SIDE = 17.0

# "choice" and "multiple" are squares to tick, and a "box" is written or drawn in. A "part" is the strip of
# the page with a part's words and boxes, a "question" that of a question, and "working" its room below them.
PlaceKind = Literal["box", "choice", "multiple", "part", "question", "working", "name"]
TICKS = ("choice", "multiple")
ANY_QUESTION = 0  # the question of the page for extra working


@dataclass(frozen=True, slots=True)
class Place:
    kind: PlaceKind
    page: int  # from 1
    box: Box
    question: int = ANY_QUESTION
    label: str = ""  # of its part
    symbol: str = ""  # what a tick here says

    @property
    def is_answer(self) -> bool:
        return bool(self.label) and self.kind != "part"


@dataclass(frozen=True, slots=True)
class Script:
    """One printing of one sheet."""

    size: tuple[float, float]
    places: tuple[Place, ...]
    blank: str  # the key of the stored PDF, which shows what was printed

    def on_page(self, number: int) -> list[Place]:
        return [place for place in self.places if place.page == number]

    def labels_on(self, number: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(place.label for place in self.on_page(number) if place.is_answer))


def working_label(question: int) -> str:
    """Returns the label under which a page's reading says that it has working for a question."""
    return f"working {question}"


def stretch(size: tuple[float, float]) -> Iterator[tuple[float, float]]:
    """Yields the scale and shift, across and then down, that take an answer sheet's frame to this page."""
    for length, first, last in zip(size, MARK_CENTRES[0], MARK_CENTRES[2], strict=True):
        scale = (length - 2 * _MARK_INSET) / (last - first)
        yield scale, _MARK_INSET - scale * first


def from_frame(box: Box, size: tuple[float, float]) -> Box:
    (across, left), (down, top) = stretch(size)
    return Box(left + across * box.x, top + down * box.y, across * box.width, down * box.height)


def qr_code(size: tuple[float, float]) -> Box:
    return Box((size[0] - _QR_SIDE) / 2, size[1] - 7 - _QR_SIDE, _QR_SIDE, _QR_SIDE)


def grown(box: Box, across: float, down: float) -> Box:
    return Box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down)


def around(boxes: list[Box]) -> Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
    return Box(left, top, right - left, bottom - top)

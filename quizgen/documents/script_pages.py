"""Cuts a student's scanned pages into strips, so that feedback can stand beside each part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from quizgen.documents.views import ResultView, SolutionView


@dataclass(frozen=True, slots=True)
class ScannedPage:
    size: tuple[float, float]  # in millimetres
    tops: tuple[tuple[float, str], ...]  # how far down each part begins, with its label


@dataclass(frozen=True, slots=True)
class StripView:
    """A band across a page. Its lengths are shares of the page's width."""

    top: float
    height: float
    result: ResultView | None  # of the part that begins here


@dataclass(frozen=True, slots=True)
class PageView:
    address: str  # of the whole page's picture
    height: float
    strips: tuple[StripView, ...]  # none if no part begins on it


def page_views(pages: Iterable[tuple[ScannedPage, str]], solutions: Sequence[SolutionView]) -> list[PageView]:
    """Takes each page with its picture's address. A part's result stands beside its first appearance."""
    results = {key.part.label: key.result for solution in solutions for key in solution.keys}
    views = []
    for page, address in pages:
        width, height = page.size
        starts = [(top, results.pop(label)) for top, label in sorted(page.tops) if label in results]
        edges = [(0.0, None), *starts] if starts else []
        bottoms = [*(top for top, _ in starts), height]
        strips = tuple(
            StripView(round(top / width, 4), round((bottom - top) / width, 4), result)
            for (top, result), bottom in zip(edges, bottoms, strict=False)
        )
        views.append(PageView(address, round(height / width, 4), strips))
    return views

"""The types that go into and come out of the scan reader. This module loads no image library."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from quizgen.model.submission import Response
from quizgen.paper.geometry import Layout, Page, PageId

# The one doubt that is about the scan and not about the paper, so a better scan removes it.
HIDDEN_DOUBT = "Part of this answer cannot be seen on the scan."


@dataclass(frozen=True, slots=True)
class PageSource:
    """One page of a file that is to be scanned."""

    path: Path
    number: int  # from 1

    @property
    def place(self) -> str:
        return f"page {self.number}"


@dataclass(frozen=True, slots=True)
class PrintedLayouts:
    """All the answer sheets and scripts that were ever exported for an exam."""

    exam: str
    layouts: Mapping[str, Mapping[str, Layout]]  # by the sheet's code, then by the layout's id, newest first
    scripts: frozenset[tuple[str, str]] = frozenset()  # the sheet and the layout of each script

    def fields(self, page: PageId) -> Page:
        return self.layouts[page.sheet][page.layout][page.page - 1]


@dataclass(frozen=True, slots=True)
class PrintedCode:
    """The code at the foot of a page, such as K7M3PXD/1, or K7M3PXD/Q2 for extra working on question 2."""

    sheet: str
    page: int  # minus the question's number, for extra working

    def __str__(self) -> str:
        return f"{self.sheet}/{self.page}" if self.page > 0 else f"{self.sheet}/Q{-self.page}"


@dataclass(frozen=True, slots=True)
class PageReading:
    """The answers that were read from one page."""

    page: PageId
    responses: tuple[Response, ...]
    picture: bytes | None = None  # a JPEG of a script's page, on its way to be stored


@dataclass(frozen=True, slots=True)
class Scan:
    """One picture of one page, as it is stored."""

    digest: str  # of its pixels, so that it is known again under any file name
    file: str
    place: str
    reading: PageReading
    picture: str = ""  # the key of the stored page, if it is part of a script


@dataclass(frozen=True, slots=True)
class LoosePage:
    """A stored picture that a person must give to a student."""

    digest: str
    file: str
    place: str
    reason: str
    picture: str  # its key

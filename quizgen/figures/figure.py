"""The two kinds of picture that a question can hold."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figure:
    """A drawing, laid out but not yet turned into SVG, so that a teacher's templates can restyle it."""

    template: str  # under templates/, such as "figures/plot.svg"
    alt: str  # says what a sighted student sees, and no more
    layout: Mapping[str, object]  # the template's variables


@dataclass(frozen=True, slots=True)
class Image:
    """An author's own picture, frozen with the question."""

    data: bytes
    media_type: str

"""The types that readers take and return. A reading never depends on the key."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import msgspec


# Context and Number are structs because every answer makes one, and a dataclass is slow to make.
class Context(msgspec.Struct, frozen=True, gc=False):
    """What a reader may know about the part and the exam."""

    decimal_mark: Literal[".", ","] | None = None  # if the exam or the file settles it
    low: Fraction | None = None  # the part's range
    high: Fraction | None = None
    log_base: Literal["e", 2, 10] | None = None  # of a bare `log`, if the question states it
    whole: bool = False  # the part asks for a count
    unit: str = ""  # that the part states
    nouns: frozenset[str] = frozenset()  # the question's own words, which may follow a number
    in_percent: bool = False  # the part asks for a percentage, so 54% is 54


@dataclass(frozen=True, slots=True)
class Blank:
    """No answer was given."""


@dataclass(frozen=True, slots=True)
class Unsure:
    """The answer cannot be read for certain, so a person must review it."""

    reason: str
    suggestions: tuple[str, ...] = ()  # each can be typed, and then reads without doubt


class Number(msgspec.Struct, frozen=True, gc=False):
    """One number, and the text that shows how it was read."""

    value: Fraction | None  # None for "undefined"; an irrational number has at least 30 digits
    shown: str


@dataclass(frozen=True, slots=True)
class Numbers:
    """A list of numbers or of points."""

    items: tuple[tuple[Fraction, ...], ...]  # each has the number of coordinates that was asked for
    shown: str


@dataclass(frozen=True, slots=True)
class Grid:
    """The cells of a table."""

    cells: tuple[Number | None, ...]  # row by row, with None for one that was left empty
    shown: str


@dataclass(frozen=True, slots=True)
class Picks:
    """The options that were chosen."""

    positions: frozenset[int]  # among the sheet's options, from 0
    shown: str


@dataclass(frozen=True, slots=True)
class Term:
    """A short term."""

    words: str  # as `normalise_term` gives them
    shown: str
    sign: str = ""  # that stands before a word, as in -recall


@dataclass(frozen=True, slots=True)
class Expression:
    """A formula in the question's symbols."""

    at: Callable[[Mapping[str, Fraction]], Fraction | None]  # None where it has no value
    shown: str

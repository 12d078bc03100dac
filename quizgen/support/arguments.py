"""Takes the arguments that several operations share, as a caller of the API gives them."""

import numbers
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TypeVar, cast

from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.files import AnyPath

T = TypeVar("T")


def listed(several: Iterable[T]) -> list[T]:
    """Forgives one thing in place of several: students="12" must not pick the students 1 and 2."""
    return cast(list[T], [several]) if isinstance(several, str | os.PathLike) else list(several)


def listed_paths(paths: Iterable[AnyPath]) -> tuple[Path, ...]:
    return tuple(map(Path, listed(paths)))


def check_format(name: str, known: Collection[str]) -> str:
    if name not in known:
        raise QuizgenError(f"there is no format '{name}'. {suggest(name, known)}")
    return name


def in_range(number: object, name: str, least: int, most: int) -> int:
    if not isinstance(number, numbers.Integral) or not least <= int(number) <= most:
        raise QuizgenError(f"give a whole number from {least:,} to {most:,}.", place=name)
    return int(number)

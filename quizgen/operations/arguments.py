"""Forgives a caller of the API who gives one thing where several are allowed."""

import os
from collections.abc import Iterable
from typing import TypeVar, cast

T = TypeVar("T")


def listed(several: Iterable[T]) -> list[T]:
    """Iterating over students="12" would otherwise pick the students 1 and 2."""
    return cast(list[T], [several]) if isinstance(several, str | os.PathLike) else list(several)

"""Reports the progress of long work."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

# Called with what is being done, how much of it is done, and how much there is.
Progress: TypeAlias = Callable[[str, int, int], None]


def tracked(items: Iterable[T], total: int, stage: str, progress: Progress | None) -> Iterator[T]:
    """Yields the items, and calls `progress` after each has been dealt with."""
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(stage, done, total)

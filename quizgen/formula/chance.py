"""Random streams, and the functions that a question's [draw] table can call."""

import hashlib
import itertools
import json
import secrets
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from quizgen.formula.arithmetic import approximate
from quizgen.formula.values import MAX_ITEMS, FormulaError, Value, need_list, need_whole, rational

T = TypeVar("T")


def new_seed() -> str:
    """Returns a seed that cannot be guessed."""
    return secrets.token_hex(16)


class Stream:
    """Random numbers that depend on nothing but the given words."""

    def __init__(self, *words: str | int) -> None:
        from numpy.random import PCG64, SeedSequence  # grading draws nothing, and should not pay for numpy

        digest = hashlib.sha256(json.dumps(words).encode("ascii")).digest()
        self._source = PCG64(SeedSequence(int.from_bytes(digest, "big")))

    def below(self, limit: int) -> int:
        """Draws a whole number from 0 to `limit` - 1."""
        # numpy promises that raw output never changes between releases, but not that of its Generator.
        if not 0 < limit <= 2**63:
            raise FormulaError("there is nothing to draw from, or too much. Check the limits.")
        fair = 2**64 - 2**64 % limit
        while (raw := self._source.random_raw()) >= fair:
            pass
        return raw % limit

    def sample(self, items: Sequence[T], count: int) -> tuple[T, ...]:
        moved: dict[int, int] = {}  # a shuffle that touches only the places it needs
        picked = []
        for position in range(count):
            other = position + self.below(len(items) - position)
            picked.append(items[moved.get(other, other)])
            moved[other] = moved.get(position, position)
        return tuple(picked)

    def shuffle(self, items: Sequence[T]) -> tuple[T, ...]:
        return self.sample(items, len(items))


def integer(stream: Stream, low: Value, high: Value, step: Value = 1) -> Value:
    """A whole number from low to high, both included, going up in steps."""
    return decimal(stream, need_whole(low), need_whole(high), need_whole(step))


def decimal(stream: Stream, low: Value, high: Value, step: Value) -> Value:
    """A number from low to high, both included, going up in steps: `decimal(-2, 2, 0.1)`."""
    start, end, stride = (x if type(x) is int else approximate(x) for x in (low, high, step))
    if stride <= 0 or end < start:
        raise FormulaError("the limits must come lowest first, and the step must be above 0.")
    return rational(start + stride * stream.below((end - start) // stride + 1))


def _pool(items: Value) -> Sequence[Value]:
    """Returns a list, or the rows of a data file, which are too many to be one."""
    return items if isinstance(items, Sequence) and type(items) is not str else need_list(items)


def choice(stream: Stream, items: Value) -> Value:
    """One item of a list, or one row of a data file. Repeat an item to make it likelier."""
    return items[stream.below(len(_pool(items)))]


def sample(stream: Stream, items: Value, count: Value) -> Value:
    """Several items from different places of a list or a data file, in random order."""
    if not 0 <= need_whole(count) <= len(_pool(items)):
        raise FormulaError(f"{count} items cannot be taken from a list of {len(items)}.")
    return stream.sample(items, min(count, MAX_ITEMS + 1))  # one past the limit is enough to be refused


def shuffle(stream: Stream, items: Value) -> Value:
    """A list in random order."""
    return stream.shuffle(need_list(items))


def chance(stream: Stream, probability: Value) -> Value:
    """True with the given probability."""
    return Fraction(stream.below(10**9), 10**9) < approximate(probability)


def partition(stream: Stream, total: Value, count: Value, least: Value = 1) -> Value:
    """Whole numbers, each at least `least`, that add up to the total. Divide by it for probabilities."""
    spare = need_whole(total) - need_whole(count) * need_whole(least)
    if not (1 <= count <= MAX_ITEMS and 0 <= spare < 10**18):
        raise FormulaError(f"{total} cannot be split into {count} numbers of at least {least}.")
    bars = sorted(stream.sample(range(spare + count - 1), count - 1))
    return tuple(least + b - a - 1 for a, b in itertools.pairwise([-1, *bars, spare + count - 1]))


RANDOM_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "integer": integer,
    "decimal": decimal,
    "choice": choice,
    "sample": sample,
    "shuffle": shuffle,
    "chance": chance,
    "partition": partition,
}

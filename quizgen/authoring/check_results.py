"""The types in which `check` reports."""

from dataclasses import dataclass

from quizgen.support.errors import Problem


@dataclass(frozen=True, slots=True)
class Finding:
    place: str
    message: str
    is_fault: bool = True  # otherwise a warning


@dataclass(frozen=True, slots=True)
class Checked:
    id: str
    faults: tuple[Problem, ...]
    warnings: tuple[Problem, ...] = ()
    draws: int = 0  # usable variants that were examined
    distinct: int = 0  # different ones among them
    acceptance: float = 0  # the share of attempts that were usable

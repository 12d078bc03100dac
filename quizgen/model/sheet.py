"""What was issued to a student: drawn values and keys, frozen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

import msgspec

from quizgen.formula.values import Value
from quizgen.model.exam import Student
from quizgen.model.question import Part, Question

OPTION_LETTERS = ascii_uppercase


@lru_cache(maxsize=4096)
def part_labels(number: int, question: Question) -> tuple[str, ...]:
    return tuple(f"Q{number}{letter}" for letter in ascii_lowercase[: len(question.parts)])


@lru_cache(maxsize=16_384)
def _parsed(digits: tuple[str, ...]) -> tuple[Fraction, ...]:
    # Fraction's own parser is several times slower.
    ratios = (Decimal(x).as_integer_ratio() if "." in x else map(int, x.split("/")) for x in digits)
    return tuple(Fraction(*ratio) for ratio in ratios)


# Answer, Option and Key are structs because a class has hundreds of thousands.
class Answer(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    exact: str  # text that a student could type
    # Each number as a ratio, or to 30 digits if it is irrational. A number or a count has one, a list
    # has its coordinates in order, and a formula has its value at each sample point.
    digits: tuple[str, ...] = ()
    width: int = 1  # coordinates per item of a list

    @property
    def numbers(self) -> tuple[Fraction, ...]:
        return _parsed(self.digits)


class Option(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    text: str  # Markdown, as the sheet shows it
    correct: bool = False
    statement: int | None = None  # its position in Part.statements; None for a number
    mistake: str | None = None


class Key(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    answer: Answer
    mistakes: dict[str, Answer] = msgspec.field(default_factory=dict)
    options: tuple[Option, ...] = ()  # in the sheet's order
    labels: tuple[str, ...] = ()  # Part.labels, as the sheet shows them


@dataclass(frozen=True, slots=True)
class Variant:
    question: Question
    values: Mapping[str, Value]  # what was drawn or pinned; all else follows from these
    keys: tuple[Key, ...]  # one for each of question.parts


@dataclass(frozen=True, slots=True)
class SheetQuestion:
    number: int  # as printed, from 1
    entry: int  # its position in Exam.entries, which is the same on every sheet
    variant: Variant

    def parts(self) -> Iterator[tuple[str, Part, Key]]:
        """Yields each part with its label and key."""
        question = self.variant.question
        return zip(part_labels(self.number, question), question.parts, self.variant.keys, strict=True)


@dataclass(frozen=True, slots=True)
class Sheet:
    code: str
    student: Student | None
    questions: tuple[SheetQuestion, ...]

    def parts(self) -> Iterator[tuple[str, Part, Key]]:
        for question in self.questions:
            yield from question.parts()

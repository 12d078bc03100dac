"""What every kind of part does: make a key, vet it, read an answer, and judge it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from quizgen.bank.question import Part
from quizgen.bank.text.page import Page
from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import FormulaError, Value, describe
from quizgen.marking.reading.readings import Blank, Context, Unsure
from quizgen.marking.results import Verdict
from quizgen.marking.sheet import Answer, Key

R = TypeVar("R")  # the reading of an answer of this kind

# clash: the variant would not tell right from wrong. wrong: the key makes no sense, and is never issued.
FlawKind = Literal["clash", "undefined", "wrong"]

NO_CREDIT = Fraction(0)
FULL_CREDIT = Fraction(1)


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    credit: Fraction = NO_CREDIT  # the share of the part's marks
    mistake: str | None = None
    note: str = ""
    suggestions: tuple[str, ...] = ()


CORRECT = Judgement("correct", FULL_CREDIT)
WRONG = Judgement("wrong")


@dataclass(frozen=True, slots=True)
class Flaw:
    """Why a key should not be issued."""

    message: str
    mistake: str | None = None  # the named mistake that would score, if that is the flaw
    kind: FlawKind = "clash"


class PartKind(ABC, Generic[R]):
    @abstractmethod
    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        """The formula's value as an answer, or None if it is undefined."""

    @abstractmethod
    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | R:
        """May look at the options that the sheet shows, but not at what is right."""

    @abstractmethod
    def accepts(self, reading: R, answer: Answer, part: Part) -> bool: ...

    @abstractmethod
    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        """Whether a student who worked out `other` might be taken to have found `answer`."""

    @abstractmethod
    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        """The answer in Markdown, and short without markup."""

    def display_mistake(self, answer: Answer, formula: Formula, part: Part, scope: Scope) -> str:
        """In Markdown, and as short as a student would have written it."""
        return self.display(answer, scope.evaluate(formula), part)[0]

    def key(self, part: Part, page: Page, stream: Stream) -> Key:
        assert part.answer is not None
        answer = self.answer(part.answer, part, page.scope)
        return Key(answer or Answer("undefined"), self.mistakes(part, page.scope))

    def corrected_key(self, issued: Key, part: Part, page: Page) -> Key:
        """The key under a corrected question, for the numbers and options that were issued."""
        return self.key(part, page, Stream())

    def mistakes(self, part: Part, scope: Scope) -> dict[str, Answer]:
        """A mistake whose value is undefined does not apply to this variant."""
        answers = ((mistake.name, self.answer(mistake.answer, part, scope)) for mistake in part.mistakes)
        return {name: answer for name, answer in answers if answer}

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if key.answer.exact == "undefined" and not key.answer.digits and not part.allow_undefined:
            yield Flaw("the key is undefined", kind="undefined")
            return
        for name, answer in key.mistakes.items():
            if self.confusable(key.answer, answer, part):
                yield Flaw(f"the mistake '{name}' would be marked right", name)

    def judge(self, reading: R, part: Part, key: Key) -> Judgement:
        if self.accepts(reading, key.answer, part):
            return CORRECT
        return self.judge_mistakes(reading, part, key.mistakes)

    def judge_mistakes(self, reading: R, part: Part, mistakes: Mapping[str, Answer]) -> Judgement:
        matched = [
            mistake
            for mistake in part.mistakes
            if mistake.name in mistakes and self.accepts(reading, mistakes[mistake.name], part)
        ]
        if not matched:
            return WRONG
        credit = min(mistake.credit for mistake in matched)
        verdict: Verdict = "partial" if credit else "wrong"
        if len(matched) > 1:
            return Judgement(verdict, credit, note="More than one known mistake gives this answer.")
        return Judgement(verdict, credit, matched[0].name)


def misfit(formula: Formula, value: Value, needed: str) -> FormulaError:
    error = FormulaError(f"this gives {describe(value)}, but the part needs {needed}. Check its 'kind'.")
    error.place = formula.place
    return error

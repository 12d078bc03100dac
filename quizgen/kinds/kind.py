"""What every kind of part does: read its file keys, make a key, ask for an answer, read it and judge it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Generic, Literal, TypeVar

import msgspec

from quizgen.bank.text.page import Page
from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import FormulaError, Value, describe
from quizgen.kinds.boxes import EXACT, Box, LmsForm, TextBox, number_boxes, typeable
from quizgen.kinds.context import reading_context
from quizgen.kinds.lookup import Lookup
from quizgen.model.question import Part
from quizgen.model.results import Verdict
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import LINE, Phrase, Slot, as_one
from quizgen.model.submission import Response
from quizgen.reading import Blank, Context, Number, Unsure, read_number
from quizgen.support.errors import QuizgenError

R = TypeVar("R")  # the reading of an answer of this kind

# clash: the variant would not tell right from wrong. wrong: the key makes no sense, and is never issued.
FlawKind = Literal["clash", "undefined", "wrong"]

NO_CREDIT = Fraction(0)
FULL_CREDIT = Fraction(1)

ANSWER_KEYS = frozenset({"answer", "mistakes"})


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    credit: Fraction = NO_CREDIT  # the share of the part's marks
    mistake: str | None = None
    note: Phrase | str = ""  # a Phrase if feedback shows it; a reason for review is plain English
    suggestions: tuple[str, ...] = ()
    # The value that the answer matched by follow-through, or as an extra accepted answer.
    unrounded: tuple[Fraction, ...] = field(default=(), compare=False)


CORRECT = Judgement("correct", FULL_CREDIT)
WRONG = Judgement("wrong")
UNKNOWN = Judgement("review", note=Phrase("offline", "unknown"))  # to a page with no server


@dataclass(frozen=True, slots=True)
class Flaw:
    """Why a key should not be issued."""

    message: str
    mistake: str | None = None  # the named mistake that would score, if that is the flaw
    kind: FlawKind = "clash"


class NoKeys(msgspec.Struct, frozen=True):
    pass


class PartKind(ABC, Generic[R]):
    """The abstract methods are enough for a kind that is answered in one line of text."""

    shared_keys = ANSWER_KEYS  # the file keys that it takes, of those that any `Part` can hold
    own_keys: type[msgspec.Struct] = NoKeys  # its further file keys, which become `Part.own`
    slot = LINE
    is_rounded = False  # whether a tolerance applies
    is_calculated = False  # whether the student needs room to work
    is_marked_by_hand = False  # whether every answer but a blank waits for a person
    # The share of sheets on which one fixed guess may score before `check` warns, and then fails.
    # None if it cannot be guessed without being known.
    guess_limits: tuple[float, float] | None = (0.5, 0.8)

    @abstractmethod
    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        """Returns the formula's value as an answer, or None if it is undefined."""

    @abstractmethod
    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | R:
        """Reads an answer. It may look at the options that the sheet shows, but not at what is right."""

    @abstractmethod
    def accepts(self, reading: R, answer: Answer, part: Part) -> bool: ...

    @abstractmethod
    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        """Returns whether a student who worked out `other` might be taken to have found `answer`."""

    @abstractmethod
    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        """Returns the answer in Markdown, and short without markup."""

    def display_mistake(self, answer: Answer, formula: Formula, part: Part, scope: Scope) -> str:
        """Returns a mistaken answer in Markdown, as short as a student would have written it."""
        return self.display(answer, scope.evaluate(formula), part)[0]

    def display_cells(self, answer: Answer, part: Part) -> tuple[str, ...]:
        """Returns the answer in each slot, in Markdown, if the slots have headings."""
        return ()

    def complete(self, part: Part, given: Collection[str]) -> Part:
        """Returns the part with this kind's defaults, or refuses it. `given` are the keys in its file."""
        if part.answer is None:
            raise QuizgenError("'answer' is missing. Add it.", place=f"parts.{part.name}")
        return part

    def key(self, part: Part, page: Page, stream: Stream) -> Key:
        assert part.answer is not None
        answer = self.answer(part.answer, part, page.scope)
        labels = tuple(" ".join(page.render(text).split()) for text in part.labels)
        return Key(answer or Answer("undefined"), self.mistakes(part, page.scope), labels=labels)

    def corrected_key(self, issued: Key, part: Part, page: Page) -> Key:
        """Returns the key under a corrected question, for the numbers and options that were issued."""
        return self.key(part, page, Stream())

    def mistakes(self, part: Part, scope: Scope) -> dict[str, Answer]:
        """Returns each mistake's answer. One whose value is undefined does not apply to this variant."""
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
            return Judgement(verdict, credit, note=Phrase("note", "several_mistakes"))
        return Judgement(verdict, credit, matched[0].name)

    def is_answered_by(self, names: Sequence[str], formula: str, ask: str, part: Part, key: Key) -> bool:
        """Returns whether a formula sheet defining `names` as `formula`, in plain text, answers the part."""
        return False

    def slots(self, part: Part, key: Key) -> tuple[Slot, ...]:
        """Returns where the answer goes, in the order of its numbers. May look at the key's shape alone."""
        return (replace(self.slot, unit=part.unit) if part.unit else self.slot,)

    def is_one_number(self, part: Part, key: Key) -> bool:
        return as_one(self.slots(part, key)).type == "number"

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        """Returns how to answer, apart from the rounding rule. May look at the key's shape alone."""
        return ()

    def simulated(self, answer: Answer, part: Part, style: int) -> str:
        """Returns the answer as a student might type it, in one of ten styles."""
        return answer.exact

    def accepted(self, written: str, part: Part, keys: Sequence[Key]) -> tuple[str, str | None]:
        """Returns the formula that `regrade --accept` means, and the one key that it stands for, if any."""
        if re.search("[%,−]", written) and not any(letter.isalpha() for letter in written):  # 85% or 0,85
            reading = read_number(written, reading_context(part))
            if isinstance(reading, Number) and reading.value is not None:
                return str(reading.value), None
        return written, None

    def lookup(self, part: Part, key: Key) -> Lookup:
        """Returns the answers that a page with no server knows, each with its judgement."""
        texts = (text for x in (key.answer, *key.mistakes.values()) for text in self.spellings(x, part))
        return Lookup("text", UNKNOWN, self.judge_texts(texts, part, key))

    def judge_texts(self, texts: Iterable[str], part: Part, key: Key) -> dict[str, Judgement]:
        """Judges those of the texts that can be read."""
        readings = ((text, self.read(text, part, key, reading_context(part))) for text in texts)
        return {text: self.judge(x, part, key) for text, x in readings if not isinstance(x, Blank | Unsure)}

    def lms_form(self, part: Part, key: Key) -> LmsForm:
        """Returns how an LMS asks for the answer."""
        return LmsForm(self.slots(part, key), self.hint(part, key), self.is_rounded)

    def lms_boxes(self, part: Part, key: Key, scope: Scope) -> Sequence[Box]:
        """Returns what is right in each slot of `lms_form`. Options have no box, nor has an essay."""
        if key.options:
            return ()
        if key.answer.digits and self.lms_form(part, key).slots[0].type == "number":
            mistakes = {name: answer.numbers for name, answer in key.mistakes.items()}
            return number_boxes(key.answer.numbers, part.tolerance if self.is_rounded else EXACT, mistakes)

        def texts(answer: Answer) -> tuple[str, ...]:
            return tuple({text.casefold(): text for text in self.spellings(answer, part)}.values())

        clashes = tuple(name for name, x in key.mistakes.items() if self.confusable(key.answer, x, part))
        apart = {name: texts(answer) for name, answer in key.mistakes.items() if name not in clashes}
        return [TextBox(texts(key.answer), apart, clashes)]

    def spellings(self, answer: Answer, part: Part) -> Sequence[str]:
        """Returns the texts that an LMS should take for the answer."""
        return [answer.exact]

    def lms_response(self, label: str, texts: Sequence[str], part: Part, key: Key) -> Response:
        """Returns the one answer that the texts in the fields of `lms_form` make together."""
        width = key.answer.width
        if len(texts) > 1 and width > 1:
            texts = [f"({'; '.join(texts[at : at + width])})" for at in range(0, len(texts), width)]
        text = "; ".join(texts)
        is_rounded = any(typeable(part.tolerance, x) != part.tolerance for x in key.answer.numbers)
        doubt = "Moodle asked for a rounded answer, but this part's tolerance is 0." if is_rounded else ""
        # The question asks for a decimal point, whatever the exam's own decimal mark is.
        return Response(label, text, doubt, decimal_mark=None if "," in text else ".")


def misfit(formula: Formula, value: Value, needed: str) -> FormulaError:
    error = FormulaError(f"this gives {describe(value)}, but the part needs {needed}. Check its 'kind'.")
    error.place = formula.place
    return error
